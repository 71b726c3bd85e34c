"""Each reader answers any bytes with a result or a clear error."""

import json
import resource
import shutil
import subprocess
import sys
import traceback
import zipfile
from io import BytesIO

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from openpyxl import Workbook
from PIL import Image

from hakam.cli import main
from hakam_corpus.formats import FORMATS
from tests.support import fuzzing
from tests.support.files import jsonl, span, tabbed
from tests.support.installation import Installation

TREE = tabbed("""
    # newdoc id = d1
    # sent_id = s1
    # text = Amir keldimi?
    1 Amir Amir PROPN _ Case=Nom 2 nsubj _ Entity=(e1-person-1)
    2-3 keldimi _ _ _ _ _ _ _ SpaceAfter=No
    2 keldi kel VERB _ _ 0 root _ _
    3 mi mi PART _ _ 2 aux _ _
    4 ? ? PUNCT _ _ 2 punct _ _
""")
RECORDS = jsonl(
    {"id": "a", "text": "Amir Temur keldi.", "sentiment": "positive", "entities": [span(0, 10, "PER")]},
    {"id": "b", "text": "Xiva go‘zal.", "sentiment": "negative", "entities": [span(0, 4, "LOC")]},
)
_SPAN = {"start": 0, "end": 4, "text": "Amir", "labels": ["PER"]}
_RESULTS = [{"id": "r", "from_name": "entities", "to_name": "text", "type": "labels", "value": _SPAN}]
THEIRS = {
    "doccano": jsonl({"id": 1, "text": "Amir keldi.", "label": [[0, 4, "PER"]], "Comments": []}),
    "label-studio": json.dumps(
        [{"id": 1, "data": {"text": "Amir keldi."}, "annotations": [{"completed_by": 1, "result": _RESULTS}]}], indent=1
    ),
}
BRAT = {"a.txt": "Amir Xivaga keldi.", "a.ann": "T1\tPER 0 4\tAmir\nT2\tLOC 5 11\tXivaga\nR1\tin Arg1:T1 Arg2:T2\n"}
VOTES = "item,annotator,label\n" + "".join(
    f"{n},{who},{(n + (who == 'b') * n) % 3}\n" for n in range(6) for who in "ab"
)
ITEMS = "id,text\n" + "".join(f"{name},Gap {name}\n" for name in "abcdef")
JUDGMENTS = "annotator,item1,item2,item3,item4,best,worst\nx,a,b,c,d,a,d\ny,b,c,d,e,b,e\nx,a,c,e,f,c,f\ny,a,b,e,f,a,f\n"
CONFIG = """annotation_task_name: Study
data_files: [items.csv]
item_properties: {id_key: id, text_key: text}
bws_config: {tuple_size: 4, num_tuples: 6, seed: 1, scoring: {method: counting}}
annotation_schemes:
  - {annotation_type: bws, name: valence, description: Valence, best_description: Most, worst_description: Least}
"""


def zipped(files):
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook():
    book = Workbook()
    for row in (["id", "text", "sentiment"], [1, "Zo‘r.", "positive"], [2.5, "Yomon.", None]):
        book.active.append(row)
    book.save(out := BytesIO())
    return out.getvalue()


def crashes(path, sample, *commands):
    """Where each kind of crash happened, with the file that caused it."""
    found = {}
    for content in (sample, *fuzzing.near(sample)):
        path.write_bytes(content)
        for command in commands:
            with transaction.atomic():
                result = CliRunner().invoke(main, list(map(str, command)))
                transaction.set_rollback(True)
            shutil.rmtree(path.parent / "made", ignore_errors=True)  # `split` needs an empty folder
            assert content is not sample or result.exit_code == 0, result.output
            if not isinstance(result.exception, SystemExit | None):
                place = [each for each in traceback.extract_tb(result.exc_info[2]) if "/hakam" in each.filename][-1]
                where = f"{place.filename.rpartition('/hakam')[2]}:{place.lineno} {type(result.exception).__name__}"
                found.setdefault(where, f"{command[0]} {result.exception!s:.100} {content!r:.700}")
            else:
                assert result.exit_code == 0 or result.output.strip()
    return "\n".join(f"{where}\n    {example}" for where, example in found.items())


@pytest.mark.parametrize("name", FORMATS)
def test_corpus_formats(study, hakam, write, tmp_path, name):
    made = study("treebank" if name in ("conllu", "conllx") else "coreference" if "2012" in name else "ner")
    path, options = tmp_path / f"fuzzed{(FORMATS[name].extensions or ['.json'])[0]}", []
    if name == "brat":
        path, sample = tmp_path / "fuzzed.zip", zipped(BRAT)
    elif name in THEIRS:
        sample, options = THEIRS[name].encode(), ["--format", name]
    elif name in ("xlsx", "text"):
        sample = workbook() if name == "xlsx" else b"Amir keldi. Xiva.\n\nU ketdi."
    else:
        source = (
            write("a.conllu", TREE) if name.startswith("conll") and "2003" not in name else write("a.jsonl", RECORDS)
        )
        hakam("convert", source, path, "--to", name, "--allow-loss")
        sample, options = path.read_bytes(), ["--format", name]
    outputs = [("convert", path, tmp_path / f"out.{to}", "--allow-loss") for to in ("jsonl", "conllu")]
    gold = [] if name in ("xlsx", "text") else ["--gold"]
    assert not (found := crashes(path, sample, *outputs, ("import", made.slug, path, *options, *gold))), found


@pytest.mark.parametrize(
    "name, sample, command",
    [
        ("votes.csv", VOTES, "agree {}"),
        ("votes.csv", VOTES, "agree {} --level interval"),
        ("votes.csv", VOTES, "consensus {} --method dawid_skene --output out.csv"),
        ("predicted.jsonl", RECORDS, "evaluate gold.jsonl {}"),
        ("given.csv", ITEMS, "bws tuples {} --output out.csv"),
        ("judgments.csv", JUDGMENTS, "bws score {} --items items.csv"),
        ("config.yaml", CONFIG, "project create study --config {}"),
        ("corpus.jsonl", RECORDS, "check {}"),
        ("class.csv", "Name,Mail\nAli,ali@example.org\nVali,vali@example.org\n", "project class study1 {}"),
    ],
    ids=lambda value: value[:20],
)
def test_other_tables(study, write, tmp_path, monkeypatch, name, sample, command):
    study("pos")
    monkeypatch.chdir(tmp_path)
    write("gold.jsonl", RECORDS)
    write("items.csv", ITEMS)
    assert not (found := crashes(tmp_path / name, sample.encode(), command.format(name).split())), found


@pytest.mark.parametrize("name", ["conllu", "conll2003", "jsonl", "csv", "text"])
def test_splitting_and_leaks(db, hakam, write, tmp_path, name):
    source = write("a.jsonl", jsonl(*({"text": f"Amir{n} keldi.", "entities": [span(0, 5, "PER")]} for n in range(10))))
    path = tmp_path / f"fuzzed{FORMATS[name].extensions[0]}"
    hakam("convert", source, path, "--to", name, "--allow-loss")
    commands = ("split", path, "--output", tmp_path / "made"), ("leaks", write("other.txt", "Xiva"), path)
    assert not (found := crashes(path, path.read_bytes(), *commands)), found


@pytest.mark.parametrize("name", ["manifest.json", "items.jsonl", "test.txt"])
def test_releases(db, hakam, write, tmp_path, name):
    source, first = write("a.txt", "".join(f"gap {n}\n" for n in range(10))), tmp_path / "v1"
    hakam("split", source, "--output", first)
    commands = ("verify", first), ("split", source, "--earlier", first, "--output", first / "made")
    assert not (found := crashes(first / name, (first / name).read_bytes(), *commands)), found


def test_archives(study, hakam, tmp_path):
    made, path = study("sentiment", ["Bir.", "Ikki."]), tmp_path / "project.zip"
    made.person("ali").answer({"sentiment": "positive"})
    hakam("backup", path, "--project", made.slug)
    assert not (found := crashes(path, path.read_bytes(), ("restore", path, "--as", "copy"))), found


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp"])
def test_images(study, kind):
    made = study("pos")
    Image.radial_gradient("L").resize((16, 16)).save(out := BytesIO(), kind)
    path = f"/api/v1/projects/{made.slug}/guidelines/images/"
    statuses = {
        made.lead.post(path, {"image": SimpleUploadedFile("a.png", content)}, format="multipart").status_code
        for content in (out.getvalue(), *fuzzing.near(out.getvalue()))
    }
    assert statuses == {201, 400}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    made = Installation(tmp_path_factory.mktemp("limits"), {}).prepared()
    made.run("project", "create", "p", "--template", "sentiment")
    return made


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to its memory limit")
@pytest.mark.parametrize("name", ["bomb.zip", "line.txt", "item.jsonl", "deep.jsonl"])
@pytest.mark.long
def test_a_file_past_a_limit_is_refused_within_300_megabytes(site, write, name):
    path = write(name, "")
    if name == "bomb.zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.txt", "a")
            archive.infolist()[0].file_size = 5 * 2**30
    elif name == "line.txt":
        with path.open("wb") as file:  # a sparse gigabyte without a line end
            file.write(b"a" * 11_000_000)
            file.truncate(2**30)
    else:
        write(name, jsonl({"text": "a " * 600_000}) if name == "item.jsonl" else '{"text": "a", "b": ' + "[" * 10**6)
    done = subprocess.run(
        [sys.executable, "-m", "hakam", "import", "p", path],
        env=site.environment | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (300 * 2**20,) * 2),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and name in done.stderr and "Traceback" not in done.stderr, done.stderr
