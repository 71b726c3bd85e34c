"""Commands on files use the format that the package of `docs/architecture.md` adds."""

import pytest

from tests.manual.extension import BITEXT, install
from tests.support.installation import Installation


@pytest.fixture
def extended(tmp_path):
    site = Installation(tmp_path, {})
    site.entry_points = install(tmp_path / "packages") / "entry_points.txt"
    site.environment["PYTHONPATH"] = str(tmp_path / "packages")
    return site


def test_convert_reads_and_writes_it(extended, write):
    extended.run("convert", write("a.bitext", BITEXT), "b.csv")
    extended.run("convert", "b.csv", "c.txt", "--to", "bitext")
    assert "Thanks." in (extended.folder / "b.csv").read_text()
    assert (extended.folder / "c.txt").read_text() == BITEXT
    assert "line 2" in extended.run("convert", write("a.bitext", "Bir.\n||| Two."), "b.csv", status=2).stderr
    assert "left out" in extended.run("convert", write("a.txt", "Bir ||| ikki"), "b.bitext", status=1).stderr


@pytest.mark.parametrize(
    "entry, said",
    [
        ("bitext = absent:Bitext", "No module named 'absent'"),
        ("bitext = hakam_bitext:Translation", "a subclass of Format"),
        ("csv = hakam_corpus.formats.table:Csv", "This name is taken"),
    ],
)
def test_a_broken_package_is_named_when_it_is_needed_and_not_loaded_before(extended, write, entry, said):
    extended.entry_points.write_text(f"[hakam.formats]\n{entry}\n")
    extended.run("convert", write("a.txt", "Salom."), "b.txt", "--to", "jsonl")
    assert said in extended.run("convert", "a.txt", "b.bitext", status=2).stderr
