"""Each public corpus goes in with its published counts, and what is exported imports as the same annotations."""

import csv
import zipfile

import pytest

from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation.answers import current
from tests.projects.test_exporting import TREEBANKS

pytestmark = pytest.mark.long


def gold(made):
    return list(
        Gold.objects.filter(layer__project=made.project, current=True)
        .order_by("item__position", "layer__name")
        .values_list("layer__name", "value")
    )


def comes_back(study, made, template, *formats, prepare=lambda made: None):
    assert gold(made)
    for name in formats:
        again, path = study(template), made.write("between", "")
        prepare(again)
        made.hakam("export", made.slug, "--format", name, "--output", path)
        again.load(path, "--gold", "--format", name)
        assert gold(again) == gold(made), name


@pytest.mark.parametrize("name", TREEBANKS)
def test_treebanks_with_every_layer(study, data, name):
    [path], made = (data / "conllu" / name).glob("*.conllu"), study("treebank")
    made.add_layer("entities", "spans", ["PER"])
    made.add_layer("mood", "label", ["a"])
    made.load(path, "--gold")
    layers = "lemma,upos,xpos,feats,dependencies" + ",entities" * (name == "hebrew-iahltwiki")
    assert made.export("conllu", "--layers", layers).encode() == path.read_bytes()


def test_a_treebank_through_other_formats(study, data):
    made = study("treebank")
    assert "Sentences: 148, with 939 words" in made.load(data / "conllu/uzbek-tuecl/uz_tuecl-ud-test.conllu", "--gold")
    comes_back(study, made, "treebank", "conllx", "jsonl", "csv", "xlsx")


@pytest.mark.parametrize(
    "language, sentences, words, uas, las, disputed",
    [("da", 162, 2394, 0.96115, 0.90434, 110), ("en", 264, 5528, 0.93831, 0.88441, 165)],
)
def test_two_peoples_trees(study, data, language, sentences, words, uas, las, disputed):
    made, reports = study("treebank"), ""
    for name in ("lotte", "morten"):
        path = data / f"agreement/syn-cdt/{language}-{name}.conll"
        reports += made.load(path, "--annotator", name)
        assert made.export("conllx", "--annotator", name).strip() == path.read_text("utf-8").strip()
    assert "dependencies: several roots" in reports and "dependencies: a cycle" in reports
    assert made.status() == (sentences, 2 * sentences, sentences - disputed, disputed)
    found = made.agreement()["dependencies"]
    assert [found["units"], found["measures"]["uas"]["value"], found["measures"]["las"]["value"]] == pytest.approx(
        [words, uas, las], abs=1e-5
    )
    assert f"<strong>{las:.3f}</strong>" in made.lead.page(f"agreement/{made.layer('dependencies')['id']}/")


def test_word_pair_ratings(study, data):
    with (data / "agreement/simreluz/results/data.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    made = study("sentiment")
    made.add_layer("similarity", "scale", ["0", "10"], size="document", options=["numeric"])
    for person in range(1, 12):
        made.load(
            [{"text": f"pair {n}", "similarity": row[f"s{person}"]} for n, row in enumerate(rows)],
            "--annotator",
            f"s{person}",
        )
    found = made.agreement()["similarity"]
    expected = {"alpha_interval": 0.70266, "alpha_ordinal": 0.70045, "pearson": 0.7134}
    assert {name: found["measures"][name]["value"] for name in expected} == pytest.approx(expected, abs=5e-5)
    page = made.lead.page(f"agreement/{made.layer('similarity')['id']}/")
    assert "1,418 items" in page and all(f"<strong>{value:.3f}</strong>" in page for value in expected.values())


def test_the_coreference_scorers_cases(study, data):
    """The responses spell some filler words otherwise, so they get the key's words."""
    folder, names, cases = data / "coref/reference-scorer", {"muc": "muc", "bcub": "b_cubed", "ceafe": "ceaf_e"}, {}
    for row in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        if row["metric"] in names:
            cases.setdefault((row["key"], row["response"]), {})[names[row["metric"]]] = float(row["f1"])
    assert sum(map(len, cases.values())) == 54
    for files, expected in cases.items():
        made = study("coreference")
        key, response = ([line.split() for line in (folder / name).read_text().strip().splitlines()] for name in files)
        made.load(folder / files[0], "--annotator", "key")
        lines = [a if not a or a[0][0] == "#" else [*a[:-1], b[-1]] for a, b in zip(key, response, strict=True)]
        made.load("\n".join(map(" ".join, lines)), "--annotator", "response", name="a.conll2012")
        found = made.agreement()["coreference"]["measures"]
        page = made.lead.page("agreement/")
        for name, value in expected.items():
            if found[name]["reason"] == "nobody linked two mentions":
                assert (name, value) == ("muc", 0)
            else:
                assert found[name]["value"] == pytest.approx(value, abs=1e-4), files
                assert f"<strong>{found[name]['value'] + 1e-12:.3f}</strong>" in page


@pytest.mark.parametrize(
    "name, counts",
    [
        ("wnut17/emerging.dev.conll", (1009, 15733)),
        ("wnut17/wnut17train.conll", (3394, 62730)),
        ("wikigold/wikigold.conll.txt", (1696, 39007)),
    ],
)
def test_columns(study, data, name, counts):
    made = study("ner")
    assert "Sentences: {}, with {} words".format(*counts) in made.load(data / "bio" / name, "--gold")
    comes_back(study, made, "ner", "conll2003")


def test_litbank(study, data):
    made, paths = study("coreference"), sorted((data / "coref/litbank").iterdir())
    assert "with 2269 words" in made.load(paths[0], "--gold")
    assert sum(map(len, gold(made)[0][1])) == 256
    made.load(*paths[1:], "--gold")
    comes_back(study, made, "coreference", "conll2012", "conll2012-extended", "conllu", "jsonl")


def test_the_scorers_files(study, data):
    made, paths = study("coreference"), sorted((data / "coref/reference-scorer/DataFiles").iterdir())
    made.load(*paths, "--gold")
    assert made.status("items", "gold") == (50, 50)
    made.hakam("export", made.slug, "--output", made.write("a.conll2012", ""))
    again = study("coreference")
    again.load(made.write("b", "").with_name("a.conll2012"), "--gold")
    assert gold(again) == gold(made)


def test_the_extended_layout(study, data):
    made, path = study("corpus-extended"), data / "coref/extended-example.tsv"
    made.load(path, "--gold")
    assert made.export("tsv", "--format", "conll2012-extended") == path.read_text("utf-8")
    comes_back(study, made, "corpus-extended", "conllu", "jsonl", "xlsx")


def test_label_studio_keeps_each_persons_work(study, data):
    def prepare(made):
        made.add_layer("Category", "label", ["x"], size="document", options=["multiple"])

    made, path = study("ner", overlap=3), data / "tool-exports/labelstudio-leoka/LEOKA_team_3.json"
    prepare(made)
    assert "several people" in made.load(path, "--gold", status=2)
    made.load(path, "--annotator", "team")
    work = list(current().values_list("assignment__member__name", "answer"))
    assert made.project.documents.count() == 130 and len({name for name, _answer in work}) == 3
    assert sum(len(answer.get("entities", [])) for _name, answer in work) == 3512
    assert sum("Category" in answer for _name, answer in work) == 387
    name, again = work[0][0], study("ner")
    prepare(again)
    again.load(made.export("jsonl", "--annotator", name, "--layers", "entities"), "--annotator", "one")
    assert again.export("jsonl", "--annotator", "one", "--layers", "entities") == made.export(
        "jsonl", "--annotator", name, "--layers", "entities"
    )


@pytest.mark.parametrize("pattern, rows", [("doccano-bsner/*.jsonl", 454), ("doccano-multileg/en/test/*.jsonl", 610)])
def test_doccano(study, data, pattern, rows):
    made = study("ner")
    made.load(*sorted((data / "tool-exports").glob(pattern)), "--gold")
    assert len(made.export("jsonl")) == rows
    comes_back(study, made, "ner", "jsonl", "csv")


@pytest.mark.parametrize("folder", ["entities", "coref"])
def test_brat_in_a_zip(study, data, tmp_path, folder):
    def prepare(made):
        made.add_layer("relations", "relations", ["cop"], size="document")

    made, paths = study("ner"), list((data / "tool-exports/brat-litbank" / folder / "brat").iterdir())
    prepare(made)
    with zipfile.ZipFile(tmp_path / "brat.zip", "w") as archive:
        for path in paths:
            archive.write(path, f"../corpus/{path.name}")
        archive.writestr("__MACOSX/._x.txt", "\0")
    made.load(tmp_path / "brat.zip", "--gold")
    lines = {
        (path, line.split("\t")[1]): line[0]
        for path in paths
        if path.suffix == ".ann"
        for line in path.read_text("utf-8").splitlines()
    }
    for layer, letter in (("entities", "T"), ("relations", "R")):
        assert sum(len(value) for name, value in gold(made) if name == layer) == list(lines.values()).count(letter)
    comes_back(study, made, "ner", "jsonl", prepare=prepare)
