import pytest

from hakam_corpus import formats
from hakam_corpus.convert import convert
from tests.support.files import jsonl, read_jsonl, span

CLEAN = "Amir\tB-PER\nTemur\tI-PER\nXiva\tB-LOC\nBuxoro\tB-LOC\n#\tO\n\nHa\tO\n\n"


@pytest.mark.parametrize(
    "name, counts",
    [
        ("wnut17/emerging.dev.conll", (1009, 1009, 15733)),
        ("wnut17/wnut17train.conll", (3394, 3394, 62730)),
        ("wikigold/wikigold.conll.txt", (145, 1696, 39007)),
    ],
)
def test_public_corpora_have_their_counts_and_survive_a_round_trip(data, tmp_path, name, counts):
    convert(data / "bio" / name, tmp_path / "out.conll")
    first, second = (list(formats.read(formats.Source(path))) for path in (data / "bio" / name, tmp_path / "out.conll"))
    sentences = [sentence for document in first for sentence in document.sentences]
    assert (len(first), len(sentences), sum(len(each.words.forms) for each in sentences)) == counts
    assert [each.joined().markup for each in first] == [each.joined().markup for each in second]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\t", " "),
        CLEAN.replace("\t", "   ").replace("\n", " \r\n"),
        "\ufeff\n\n" + CLEAN.replace("\n\n", "\n\t\n\n").rstrip(),
        CLEAN.replace("B-PER", "I-PER").replace("Xiva\tB", "Xiva\tI"),
        CLEAN.replace("I-PER", "E-PER").replace("B-LOC", "S-LOC"),
        CLEAN.replace("B-", "b-").replace("\tO", "\to"),
        "# sent_id = 1\n" + CLEAN,
        "Token\tNER\n" + CLEAN,
        "1\tAmir\tB-PER\n2\tTemur\tI-PER\n3\tXiva\tB-LOC\n4\tBuxoro\tB-LOC\n5\t#\tO\n\n1\tHa\tO\n",
    ],
)
def test_files_as_people_save_them(write, tmp_path, text):
    convert(write("a.conll", text), tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_text() == CLEAN


def test_other_columns_are_carried(write, tmp_path):
    text = "-DOCSTART-\t-X-\t-X-\tO\n\nEU\tNNP\tI-NP\tB-ORG\nsaid\tVBD\tI-VP\tO\n\n"
    convert(write("a.txt", text), tmp_path / "b.conll")
    assert (tmp_path / "b.conll").read_text() == text


@pytest.mark.parametrize("line, cause", [("Xiva", "Expected 2 columns"), ("Xiva\tLOC", "“LOC” is not a span tag")])
def test_a_broken_line_is_named(write, hakam, tmp_path, line, cause):
    result = hakam("convert", write("a.conll", CLEAN.replace("Xiva\tB-LOC", line)), tmp_path / "b.jsonl", status=2)
    assert f"a.conll, line 3: {cause}" in result.stderr


def test_prose_is_not_taken_for_columns(write, tmp_path):
    convert(write("a.txt", "He works at NASA\n\nSo do I\nWe like it a lot.\n"), tmp_path / "b.jsonl")
    assert read_jsonl(tmp_path / "b.jsonl")[0]["text"] == "He works at NASA"


@pytest.mark.parametrize(
    "text, spans, lost, kept",
    [
        (
            "Samarqand davlat universiteti",
            [span(0, 29, "ORG"), span(0, 9, "LOC")],
            "LOC “Samarqand” overlaps",
            ["B-ORG", "I-ORG", "I-ORG"],
        ),
        ("Toshkentda qoldi", [span(0, 8, "LOC")], "LOC “Toshkent” covers part of a word", ["B-LOC", "O"]),
    ],
)
def test_what_tags_cannot_hold_stops_the_file_unless_loss_is_allowed(write, hakam, tmp_path, text, spans, lost, kept):
    source, out = write("a.jsonl", jsonl({"text": text, "entities": spans})), write("b.conll", "as it was")
    assert lost in hakam("convert", source, out, status=1).stderr
    assert out.read_text() == "as it was" and len(list(tmp_path.iterdir())) == 2
    assert lost in hakam("convert", source, out, "--allow-loss").stderr
    assert out.read_text().split()[1::2] == kept
