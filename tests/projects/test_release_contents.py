"""What goes into a release, and what can be scored against it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from hakam_projects.adjudication import consensus
from tests.projects.conftest import run_jobs
from tests.projects.releasing import files, release, reviews, rows, sides, trial
from tests.support.files import jsonl, span


def test_file_names_do_not_name_annotators(study):
    made = study("sentiment")
    for name in ("Dilnoza", "Sardor"):
        made.load(reviews(range(30)), "--annotator", name, name=f"{name}.jsonl")
    assert [n for n, t in files(made.lead, release(made)).items() if "Dilnoza" in t] == []


def test_annotator_column_is_not_released(study):
    made = study("sentiment")
    made.load([e | {"annotator": "Dilnoza"} for e in reviews(range(30))], "--gold")
    assert [n for n, t in files(made.lead, release(made)).items() if "Dilnoza" in t] == []


def test_import_does_not_revive_aside(study):
    made = study("sentiment", ["Bir", "bir", "Ikki"], overlap=2)
    made.hakam("project", "check", made.slug, "--set-aside", "duplicate")
    made.load([{"text": t, "sentiment": "neutral"} for t in ("Bir", "bir", "Ikki")], "--gold")
    run_jobs()
    assert made.status("items", "gold") == (2, 2) and len(made.export("jsonl")) == 2


def test_held_item_set_aside(study):
    made = study("sentiment", ["Bir", "bir", "Ikki"], overlap=1)
    ali = made.person("ali")
    ali.answer({"sentiment": "neutral"})
    assert ali.next()["item"]["text"] == "bir"
    made.hakam("project", "check", made.slug, "--set-aside", "duplicate")
    assert ali.next()["item"]["text"] == "Ikki"


def test_table_test_input_has_documents_and_tokens(study):
    made = study("coreference")
    made.load(
        [
            {
                "document": f"d{d}",
                "text": f"Ali{d} keldi{s}.",
                "tokens": [f"Ali{d}", f"keldi{s}."],
                "coreference": [{"first": 0, "last": 0, "chain": "1"}],
            }
            for d in range(20)
            for s in range(2)
        ],
        "--gold",
    )
    header = files(made.lead, release(made, formats=["csv"], sharing="sealed"), "")["test-input.csv"].splitlines()[0]
    assert "document" in header and "tokens" in header


@pytest.mark.parametrize(
    "shape",
    ["text,sentiment", "text,label", "text,prediction", "id,prediction", "id,sentiment", "jsonl-label", "jsonl-id"],
)
def test_sentiment_predictions(study, shape):
    made = study("sentiment")
    made.load([e | {"id": f"r{n}"} for n, e in enumerate(reviews(range(40)))], "--gold")
    found = release(made, sharing="sealed")
    blind = rows(files(ali := made.person("ali"), found, "")["test-input.jsonl"])
    if shape.startswith("jsonl"):
        done = trial(
            ali,
            found,
            "evaluate",
            jsonl(*((e if shape == "jsonl-label" else {"id": e["id"]}) | {"label": "neutral"} for e in blind)),
            "p.jsonl",
        )
    else:
        done = trial(
            ali,
            found,
            "evaluate",
            shape + "\n" + "".join(f"{e[shape.split(',')[0]]},neutral\n" for e in blind),
            "p.csv",
        )
    gold = [each["sentiment"] for each in rows(files(made.lead, found)["test.jsonl"])]
    [layer] = done["result"]["layers"].values()
    assert layer["measures"]["accuracy"]["value"] == pytest.approx(gold.count("neutral") / len(gold))


def test_manifest_names_carried_annotations(study):
    made = study("ner")
    made.load(
        [
            {
                "text": f"Toshkent w{n}x",
                "tokens": ["Toshkent", f"w{n}x"],
                "upos": ["X", "X"],
                "entities": [span(0, 8, "LOC")],
            }
            for n in range(20)
        ],
        "--gold",
    )
    got = files(made.lead, release(made))
    assert "upos" in got["test.jsonl"] and "are not gold: upos" in got["README.md"]


def test_aside_sentence_and_later_document_task(study):
    made = study("ner")
    made.load("".join(f"-DOCSTART- O\n\nSalom O\n\nGap O\nw{d}x O\n\n" for d in range(3)), name="g.conll")
    made.hakam("project", "check", made.slug, "--set-aside", "duplicate")
    made.add_layer("coreference", "coreference", [])

    consensus.catch_up(made.project)
    states = list(made.project.tasks.get(name="coreference").items.values_list("document__name", "state"))
    assert [state for _name, state in states] == ["open"] * 3, states


def test_first_sentence_aside_keeps_newdoc(study):
    made, row = study("pos"), "# text = {0}\n1\t{0}\t_\tX\t_\t_\t_\t_\t_\t_\n\n"
    made.load(
        "".join(f"# newdoc id = d{d}\n" + row.format("Salom") + row.format(f"w{d}") for d in range(20)),
        "--gold",
        name="g.conllu",
    )
    ids = [e["id"] for e in made.lead.call("get", "check/")["findings"]]
    made.lead.call("post", "check/aside/", {"problem": "duplicate", "aside": True, "findings": ids})
    got = files(made.lead, release(made, formats=["conllu"]))
    assert sum(got[f"{s}.conllu"].count("# newdoc id") for s in ("train", "dev", "test")) == 20


def test_bad_uploads_do_not_crash(study):

    made = study("sentiment")
    made.load(reviews(range(30)), "--gold")
    found = release(made, sharing="sealed")
    for kind in ("evaluate", "leaks", "fertility"):
        for name, body in [
            ("a.jsonl", b'{"text":"a\\u0000b","sentiment":"x"}\n'),
            ("a.csv", b"text,sentiment\na\0b,x\n"),
            ("a.zip", b"PK\3\4zz"),
            ("a.xlsx", b"zz"),
            ("a", b"\xff\xfe\0"),
            ("a.jsonl", b'{"text":"a","x\\u0000y":"x"}\n'),
            ("a.json", b"{}"),
        ]:
            r = made.lead.post(
                f"/api/v1/projects/{made.slug}/releases/{found['id']}/trials/",
                {"kind": kind, "file": SimpleUploadedFile(name, body), "vocab_size": 300},
                format="multipart",
            )
            assert r.status_code in (202, 400)
            run_jobs()
    made.lead.page(f"releases/{found['id']}/")
    made.lead.call("get", f"releases/{found['id']}/")


def test_groups_use_the_match_key(study):
    made = study("sentiment")
    made.load(
        [e | {"author": ["G‘ulom", "G'ulom"][n % 2] + str(n // 2)} for n, e in enumerate(reviews(range(60)))], "--gold"
    )
    assert release(made, groups=["author"])["result"]["counts"]["groups"] == 30


def test_unmarked_conllu_does_not_join_a_document(hakam, write, tmp_path):
    row = "# text = {0}\n1\t{0}\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    first = write("a.conllu", "".join(f"# newdoc id = d{n}\n" + row.format(f"w{n}") for n in range(20)))
    second = write("b.conllu", "".join(row.format(f"v{n}") for n in range(20)))
    hakam("split", first, second, "--output", tmp_path / "o")
    last = (tmp_path / "o" / "test.conllu").read_text().split("# newdoc id")[-1]
    assert "text = v" not in last.split("# newdoc")[0]


def test_a_best_worst_study_has_no_releases(study):
    made = study("bws", [f"matn {n}" for n in range(20)])
    assert "scores" in str(made.lead.call("post", "releases/", {"name": "v1", "formats": ["jsonl"]}, 400))
    assert "scores" in str(made.lead.call("post", "check/", {}, 400))
    assert "/releases/" not in made.lead.page("")


def test_a_large_plain_text_file_is_split_by_sentence_and_small_ones_stay_whole(study):
    made = study("ner", overlap=1)
    made.load("".join(f"katta w{n}x\n" for n in range(30)), name="all.txt")
    for file in range(10):
        made.load("".join(f"kichik{file} v{n}x\n" for n in range(3)), name=f"{file}.txt")
    made.person("ali").answer(*[{"entities": []}] * 60)
    found = sides(made, release(made))
    assert {side for text, side in found.items() if text.startswith("katta")} == {"train", "dev", "test"}
    assert len({(text.split()[0], side) for text, side in found.items() if text.startswith("kichik")}) == 10
    assert sides(made, release(made, "v2", seed=5)) == found
