"""Judgments into a study and out of it, and studies from Potato."""

import csv
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from hakam_projects.exchange.models import Import
from hakam_projects.projects.models import Project
from tests.projects.best_worst import HEADER, judge, things, tuples
from tests.projects.conftest import Person, run_jobs

NAMED = HEADER[:-1] + ",Annotator\n"
CONFIG = """
annotation_task_name: Sizes
data_files: [{file}]
item_properties: {{id_key: key, text_key: words}}
bws_config: {{tuple_size: 3, num_tuples: 7, seed: 5, scoring: {{method: plackett_luce}}}}
port: 8000
annotation_schemes:
  - {{annotation_type: bws, name: size, best_description: "Largest?", label_requirement: {{required: true}}}}
"""
ITEMS = "key,words\n" + "".join(f"k{n},Thing {n}\n" for n in range(6))


def table(path, separator="\t"):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


@pytest.mark.parametrize(("method", "penalty"), [("counting", None), ("bradley_terry", 0.12), ("plackett_luce", 0.01)])
def test_the_potato_study_gives_potatos_scores(db, data, hakam, tmp_path, method, penalty):
    folder = data / "bws/potato-study"
    made = hakam("project", "create", "p", "--config", folder / "config.yaml")
    assert "adjudication, user_config" in made.stderr
    answers = folder / "export/annotations.jsonl"
    assert "--tuples" in hakam("import", "p", answers, status=2).output
    for _again in range(2):
        hakam("import", "p", answers, "--tuples", folder / "tuples.csv")
    options = ["--method", method, "--penalty", penalty] if penalty else []
    hakam("bws", "score", "--config", folder / "config.yaml", *options, "--output", tmp_path / "s.tsv")
    for name in ("valence", "arousal"):
        ours, theirs = table(tmp_path / f"s.{name}.tsv"), table(folder / f"scores/{name}/bws_scores.{method}.tsv")
        found, expected = ({row["item_id"]: float(row["score"]) for row in rows} for rows in (ours, theirs))
        assert found == pytest.approx(expected, abs=1e-4)
        assert penalty or [dict(list(row.items())[:7]) for row in ours] == theirs
    assert Project.objects.get().tasks.get().items.count() == 24


@pytest.mark.long
def test_ruddit_gives_its_published_scores(study, data, hakam, tmp_path):
    made = study("bws", data / "bws/ruddit/Ruddit_individual_annotations.csv")
    printed = hakam("bws", "score", "--project", made.slug, "--output", tmp_path / "s.tsv").stdout
    found = {row["item_id"]: float(row["score"]) for row in table(tmp_path / "s.tsv")}
    published = {
        row["comment_id"]: float(row["offensiveness_score"]) for row in table(data / "bws/ruddit/Ruddit.csv", ",")
    }
    assert {name: found[name] for name in published} == pytest.approx(published, abs=0.000501)
    assert "reliability 0.876" in printed
    made.person("ali").next(204)


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl"])
def test_an_export_comes_back_as_it_was(study, tmp_path, extension):
    rows = [
        {"items": ["=a", "b,", "ё"], "annotator": "kim", "size": {"best": "=a", "worst": "ё"}},
        {"items": ["b,", "ё", "=a"], "annotator": "kim", "size": {"best": "ё", "worst": "ё"}},
        {"items": ["x", "y"], "size": {"best": "y", "worst": "x"}, "age": {"best": "x", "worst": "y"}},
        {"items": ["x", "y"], "size": {"best": "y", "worst": "x"}, "age": {"best": "x", "worst": "y"}},
    ]
    first = study("bws", rows)
    first.export(extension)
    assert "Already in the study: 4" in first.load(tmp_path / f"exported.{extension}")
    assert study("bws", tmp_path / f"exported.{extension}").export("jsonl") == first.export("jsonl") == rows


def test_a_named_judgment_is_replaced_and_an_unnamed_one_never(study):
    made = study("bws", things(*range(6)))
    one, other = "n01,n02,n03,n04,n04,n01", "n04,n03,n02,n01,2,4"
    made.load(f"{NAMED}{one},kim\n", name="a.csv")
    assert "1 replace" in made.load(f"{NAMED}{other},KIM\n", name="a.csv")
    assert [row["quality"]["best"] for row in made.export("jsonl")] == ["n03"]
    batch = HEADER + f"{one}\n" * 2
    for text, total in [(batch, 3), (batch, 3), (f"{HEADER}{other}\n", 4), (batch + f"{one}\n", 5)]:
        made.load(text, name="a.csv")
        assert made.status("annotations") == (total,)
    many = "".join(f"a{n},b,c,d,b,c\n" for n in range(30))
    made.load(HEADER + many, name="a.csv")
    assert "repeats 29 of the 30" in made.load(HEADER + many.replace("b,c\n", "c,b\n", 1), name="a.csv", status=2)


def test_judgments_made_elsewhere_take_the_designs_seats(study):
    made = study("bws", things(*range(8)), overlap=1)
    designed = tuples(made)
    made.load(HEADER + "".join(f"{','.join(row)},1,2\n" for row in designed[:10]), "--annotator", "kim", name="a.csv")
    assert (tuples(made), len(judge(made.person("ali")))) == (designed, 6)


def test_a_faulty_file_or_a_preview_changes_nothing(study):
    made = study("bws", things(*range(6)))
    before = (made.status(), tuples(made))
    assert "line 3" in made.load(HEADER + "a,b,c,d,a,b\na,b,c,d,a,e\n", name="a.csv", status=2)
    assert "1 are new" in made.load(things(7), "--preview")
    made.load([{"id": "z", "text": "a\0b"}], status=2)
    assert (made.status(), tuples(made), made.project.units.count()) == (*before, 6)
    made.export("xlsx", status=2)
    study("ner").load(["Bir."], "--group-column", "g", status=2)


def test_judgments_go_to_the_dimension_that_they_are_about(study):
    made = study("bws", [{"items": ["a", "b"], "annotator": "kim", "size": {"best": "a"}}])
    aged = [{"items": ["b", "a"], "annotator": "kim", "age": {"best": "b"}}]
    assert "no dimension “age”" in made.load(aged, status=2)
    made.add_layer("years", "bestworst", [])
    made.load(aged, "--column", "years=age")
    unnamed = "Item1,Item2,BestItem\na,b,b\n"
    assert "--dimension" in made.load(unnamed, name="a.csv", status=2)
    made.load(unnamed, "--dimension", "size", name="a.csv")
    assert [(row["items"], list(row)[-1]) for row in made.export("jsonl")] == [
        (["a", "b"], "size"),
        (["b", "a"], "years"),
        (["a", "b"], "size"),
    ]


def test_items_get_their_texts_after_their_judgments(study):
    made = study("bws")
    assert "no items yet" in made.lead.page("ranking/")
    made.load(HEADER + "n00,n01,n02,n03,n03,n00\n", name="a.csv")
    run_jobs()
    assert all("too few items have been judged twice" in made.lead.page(path) for path in ("", "ranking/"))
    made.load(things(*range(5)))
    assert {unit["text"][:6] for unit in made.person("ali").next()["item"]["units"]} == {"Number"}
    assert (made.project.units.count(), made.status("annotations")) == (5, (1,))


def test_the_pages_import_and_export(study):
    made = study("bws", things(*range(6)))
    files = [("t.csv", b"tuple,A,B,C,D\nt1,n01,n02,n03,n04\n"), ("a.csv", b"instance_id,best,worst\nt1,D,A\n")]
    made.lead.page("import/", {"mode": "text", "files": [SimpleUploadedFile(*each) for each in files]})
    run_jobs()
    path = f"import/{Import.objects.get().pk}/"
    assert "Import into the study" in made.lead.page(path)
    assert made.status("annotations") == (0,)
    made.lead.page(path, {"confirm": ""})
    run_jobs()
    export = made.lead.call("post", "exports/", {"format": "csv"}, 202)
    run_jobs()
    response = made.lead.get(f"/api/v1/projects/{made.slug}/exports/{export['id']}/file/")
    assert response.getvalue().decode().split() == [HEADER.strip(), "n01,n02,n03,n04,n04,n01"]


def test_a_config_gives_the_design_the_wording_and_the_method(db, hakam, write, tmp_path):
    config = write("config.yaml", CONFIG.format(file="items.csv"))
    assert "no file" in hakam("project", "create", "p", "--config", config, status=2).output
    assert "No project" in hakam("bws", "score", "--config", config, status=2).output
    write("items.csv", ITEMS)
    assert "not used: port." in hakam("project", "create", "p", "--config", config).stderr
    project = Project.objects.get()
    layer, task = project.layers.get(), project.tasks.get()
    assert (project.name, layer.wording, layer.options, task.items.count()) == ("Sizes", {"best": "Largest?"}, [], 7)
    hakam("import", "p", write("more.csv", "key,words\nk6,Thing 6\n"))
    hakam("import", "p", write("more.csv", "id,text\nk7,Thing 7\n"))
    assert sorted(project.units.values_list("name", flat=True)) == [f"k{n}" for n in range(8)]
    hakam("import", "p", write("a.csv", "Item1,Item2,Item3,BestItem,WorstItem\nk1,k2,k3,k3,k1\n"))
    moved = shutil.copy(config, tmp_path / "moved.yaml")
    assert "Penalty" in hakam("bws", "score", "--config", moved, "--output", tmp_path / "s.tsv").stderr
    hakam("project", "create", "q", "--config", config)
    assert "p, q" in hakam("bws", "score", "--config", config, status=2).output


def test_an_uploaded_config_opens_no_file_of_the_server(study, write):
    study("ner")
    config = CONFIG.format(file=write("private.csv", ITEMS.replace("Thing", "Secret")))

    def upload(text):
        files = {
            "config": SimpleUploadedFile("c.yaml", text.encode()),
            "file": SimpleUploadedFile("i.csv", ITEMS.encode()),
        }
        return Person("lead", "").post("/api/v1/studies/", files, format="multipart")

    assert upload(config.replace("name: size", "name: text")).status_code == 400
    assert "private.csv" in upload(config).json()["notes"][1]
    run_jobs()
    texts = Project.objects.get(slug="sizes").sentences.values_list("text", flat=True)
    assert sorted(texts) == [f"Thing {n}" for n in range(6)]
