"""The trend, people, confusions, filters and downloads."""

import csv
import json
from datetime import timedelta
from urllib.parse import urlencode
from xml.etree import ElementTree

import krippendorff
import numpy as np
import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from hakam_projects.annotation.models import Annotation
from hakam_projects.jobs.models import Job
from tests.projects.conftest import run_jobs
from tests.support.files import span

LABELS = ["negative", "neutral", "positive"]
CODES = np.random.default_rng(3).choice(3, size=(25, 3), p=[0.2, 0.2, 0.6])


@pytest.fixture
def made(study):
    made = study("sentiment", overlap=3)
    for name, codes in zip("abc", CODES.T, strict=True):
        records = [
            {"id": f"{'news' if n < 10 else 'wiki'}-{n}", "text": f"Gap {n}", "sentiment": LABELS[code]}
            for n, code in enumerate(codes)
        ]
        made.load(records, "--annotator", name)
    return made


def alpha(codes):
    return pytest.approx(krippendorff.alpha(codes.T, level_of_measurement="nominal"))


def filtered(made, query):
    """The first call starts the job."""
    run_jobs()
    assert made.lead.call("get", f"agreement/?{query}") == {"layers": {}, "computed_at": None, "refreshing": True}
    run_jobs()
    return made.lead.call("get", f"agreement/?{query}")["layers"]["sentiment"]


def test_each_point_of_the_trend_is_its_own_items(made, hakam):
    hakam("project", "set", made.slug, "trend_step=10")
    trend = made.agreement()["sentiment"]["trend"]
    assert [(each["items"], each["value"]) for each in trend] == [
        (10, alpha(CODES[:10])),
        (20, alpha(CODES[10:20])),
        (25, alpha(CODES[20:])),
    ]


def test_the_matrix_counts_pairs_and_each_cell_opens_its_items(made):
    found = made.agreement()["sentiment"]["confusion"]
    counts = sum(confusion_matrix(CODES[:, a], CODES[:, b]) for a, b in ((0, 1), (0, 2), (1, 2)))
    counts = counts + counts.T - np.diag(counts.diagonal())
    assert (found["labels"], found["counts"]) == (LABELS, counts.tolist())
    assert found["costliest"][0]["share"] == np.triu(counts, 1).max() / np.triu(counts, 1).sum()
    path = f"agreement/{made.layer('sentiment')['id']}/items/?first=positive&second=negative"
    cell = made.lead.call("get", path)
    assert {item["places"][0]["after"] for item in cell["items"]} == {
        f"Gap {n}" for n, row in enumerate(CODES) if {0, 2} <= set(row)
    }
    assert [vote["annotator"] for vote in cell["items"][0]["places"][0]["labels"]] == ["a", "b", "c"]
    judge = made.person("judge", "adjudicator")
    assert {vote["annotator"] for vote in judge.call("get", path)["items"][0]["places"][0]["labels"]} == {None}
    assert cell["items"][0]["places"][0]["after"] in judge.page(path)


def test_a_span_that_one_person_marked_is_confused_with_nothing(study):
    made = study("ner", ["Amir Temur Xivaga keldi"])
    made.person("a").answer({"entities": [span(0, 10, "PER"), span(11, 17, "LOC")]})
    made.person("b").answer({"entities": [span(0, 10, "ORG")]})
    assert [each["labels"] for each in made.agreement()["entities"]["confusion"]["costliest"]] == [
        ["PER", "ORG"],
        ["LOC", None],
    ]
    assert "<mark>Xivaga</mark>" in made.lead.page(f"agreement/{made.layer('entities')['id']}/items/?first=LOC")


def test_looking_at_a_cell_ends_blindness_and_a_held_item_is_not_shown(study):
    made = study("sentiment", ["Bir.", "Ikki.", "Uch."], overlap=3)
    for name, label in (("a", "positive"), ("b", "negative")):
        made.person(name).answer(*[{"sentiment": label}] * 3)
    both = made.person("both", "annotator", "adjudicator")
    held = both.next()
    made.agreement()
    cell = both.call("get", f"agreement/{made.layer('sentiment')['id']}/items/?first=positive&second=negative")
    assert [item["places"][0]["after"] for item in cell["items"]] == ["Uch.", "Ikki."]
    assert both.submit(held, {"sentiment": "positive"})["next"] is None


def test_filters(made, hakam):
    assert filtered(made, "annotator=c&annotator=a")["measures"]["cohen_kappa"]["value"] == pytest.approx(
        cohen_kappa_score(CODES[:, 0], CODES[:, 2])
    )
    news = filtered(made, "document=news")
    assert news["measures"]["alpha_nominal"]["value"] == alpha(CODES[:10])
    assert (
        json.loads(hakam("project", "agreement", made.slug, "--document", "news", "--json").stdout)["layers"][
            "sentiment"
        ]
        == news
    )
    Annotation.objects.filter(assignment__item__document__name__startswith="news").update(
        created_at=F("created_at") - timedelta(days=9)
    )
    day = timezone.localdate() - timedelta(days=5)
    assert filtered(made, f"since={day}")["measures"]["alpha_nominal"]["value"] == alpha(CODES[10:])
    assert filtered(made, f"until={day}&annotator=b")["items"] == 10
    assert "annotator" in made.lead.call("get", "agreement/?annotator=nobody", status=400)
    assert "ends before it begins" in made.lead.page("agreement/?since=2026-02-01&until=2026-01-01")


def test_people_against_adjudicated_gold_and_their_pace(study):
    made, given = study("sentiment", [f"Gap {n}" for n in range(4)]), {"a": [0, 2, 0, 1], "b": [2, 0, 1, 1]}
    for name, codes in given.items():
        made.person(name).answer(*({"sentiment": LABELS[code]} for code in codes))
    start = timezone.now() - timedelta(hours=2)
    for row, seconds in zip(
        Annotation.objects.filter(assignment__member__name="a").order_by("id"), (0, 8, 20, 3600), strict=True
    ):
        Annotation.objects.filter(pk=row.pk).update(created_at=start + timedelta(seconds=seconds))
    for code in (0, 2, 1):
        made.lead.decide(made.lead.call("post", "disputes/next/"), {"sentiment": LABELS[code]})
    people = made.agreement()["sentiment"]["people"]
    for name, codes in given.items():
        assert (people[name]["gold"]["items"], people[name]["gold"]["value"]) == (
            3,
            pytest.approx(cohen_kappa_score(codes[:3], [0, 2, 1])),
        )
    assert people["a"]["seconds_per_item"] == pytest.approx(12)


def test_downloads_keep_names_as_text(study):
    made = study("sentiment")
    made.add_layer("my_layer", "label", ["=1+1", "<b>&"], task="sentiment")
    for name, labels in (("a", ["=1+1", "<b>&", "=1+1"]), ("b", ["=1+1", "<b>&", "<b>&"])):
        made.load([{"text": f"Gap {n}", "my_layer": label} for n, label in enumerate(labels)], "--annotator", name)
    stored, path = made.agreement()["my_layer"], f"agreement/{made.layer('my_layer')['id']}/"
    assert json.loads(made.lead.page(path + "figures.json")) == {"layers": {"my_layer": stored}}
    rows = list(csv.DictReader(made.lead.page(path + "figures.csv").removeprefix("\ufeff").splitlines()))
    assert float(rows[0]["value"]) == stored["measures"]["alpha_nominal"]["value"] and "'=1+1" in [
        row["of"] for row in rows
    ]
    charts = {
        name: list(ElementTree.fromstring(made.lead.page(f"{path}{name}.svg")).itertext())
        for name in ("trend", "measures", "confusion")
    }
    assert "<b>&" in charts["confusion"] and "0.444" in charts["trend"] and "0.400" in charts["measures"]
    assert all(
        part in made.lead.page(path + "methods.tex")
        for part in (r"my\_layer", r"was 0.444 (95\% interval", "Cohen's kappa & 0.400 &")
    )
    assert "| Cohen's kappa | 0.400 |" in made.lead.page(path + "methods.md")
    assert "<b>&" not in made.lead.page(path)


def test_the_page_reads_stored_results_and_a_burst_causes_one_refresh(study):
    made = study("sentiment", [f"Gap {n}" for n in range(12)])
    run_jobs()
    Job.objects.all().delete()
    for name in "ab":
        made.person(name).answer(*({"sentiment": LABELS[n % 3]} for n in range(12)))
    assert made.agreement()["sentiment"]["items"] == 12
    assert Job.objects.filter(kind="agreement").count() == 1
    queries = []
    with connection.execute_wrapper(lambda execute, sql, *rest: queries.append(sql) or execute(sql, *rest)):
        assert "almost perfect" in made.lead.page("agreement/")
    assert 0 < len(queries) < 14 and not any("annotation_" in sql for sql in queries)


@pytest.mark.long
def test_reference_vectors(study, data):
    for case in json.loads((data / "vectors/agreement.json").read_text())["cases"]:
        made, expected = (
            study("ner"),
            {name: each.get("value") for name, each in case["expected"].items() if name != "alpha_ratio"},
        )
        if case["kind"] == "unitizing":
            begin, name, expected = (
                case["continuum"]["begin"],
                "entities",
                {"alpha_unitizing": case["expected"]["all"]["alpha"]},
            )
            for rater in (0, 1):
                marked = [span(at - begin, at - begin + n, label) for at, n, by, label in case["spans"] if by == rater]
                made.load([{"text": "x" * case["continuum"]["length"], name: marked}], "--annotator", f"r{rater}")
        else:
            name, options = "rating", ["multiple"] * (case["kind"] == "sets")
            made.add_layer(
                name, "scale" if case["ordered"] else "label", map(str, case["categories"]), task="ner", options=options
            )
            for rater, cells in enumerate(zip(*case["ratings"], strict=True)):
                made.load(
                    [{"text": f"Gap {n}", name: cell} for n, cell in enumerate(cells) if cell is not None],
                    "--annotator",
                    f"r{rater}",
                )
        found = made.agreement()[name]["measures"]
        assert {each: found[each]["value"] for each in expected} == pytest.approx(expected, abs=1e-9), case["id"]
        page = made.lead.page(f"agreement/{made.layer(name)['id']}/")
        assert all(
            f"<strong>{value + 1e-12:.3f}</strong>" in page for value in expected.values() if value is not None
        ), case["id"]


@pytest.mark.parametrize("loads", [[], ["a"], ["a", "gold"], ["a", "b"], ["a", "b", "c", "gold"]])
@pytest.mark.long
def test_every_kind_of_layer_at_every_stage(study, loads):
    made = study("treebank")
    added = {
        "entities": "spans",
        "relations": "relations",
        "coreference": "coreference",
        "topics": "label",
        "rank": "scale",
    }
    for name, kind in added.items():
        labels = [] if kind == "coreference" else ["A", "B"]
        made.add_layer(name, kind, labels, size="document", options=["multiple"] * (name == "topics"))
    for person in loads:
        label, odd = ("B", 1) if person == "b" else ("A", 0)
        record = {
            "text": "Ali keldi",
            "tokens": ["Ali", "keldi"],
            "lemma": ["Ali", "kel" + "di" * odd],
            "upos": [["PROPN", "NOUN"][odd], "VERB"],
            "xpos": [label, "_"],
            "feats": [["Case=Nom", "_"][odd], "Tense=Past"],
            "head": ["2", "0"],
            "deprel": [["nsubj", "obj"][odd], "root"],
            "entities": [span(0, 3, label)],
            "relations": [{"source": [0, 3], "target": [4, 9], "label": label}],
            "coreference": [{"first": n, "last": n, "chain": "1"} for n in range(2 - odd)],
            "topics": ["A", label],
            "rank": label,
        }
        made.load([record], *(["--gold"] if person == "gold" else ["--annotator", person]))
    layers = made.agreement()
    assert len(layers) == 10
    for name, found in layers.items():
        path = f"agreement/{made.layer(name)['id']}/"
        assert ("No shared items" in made.lead.page(path)) == ("b" not in loads)
        assert ("gold" in loads) == bool(found["people"].get("a", {}).get("gold"))
        assert len(found["confusion"]["costliest"]) == found["disputed"] == ("b" in loads)
        for pair in found["confusion"]["costliest"]:
            query = urlencode(
                {side: label or "" for side, label in zip(("first", "second"), pair["labels"], strict=True)}
            )
            assert made.lead.call("get", f"{path}items/?{query}")["items"][0]["places"]
            for file in ("figures.csv", "methods.md", "measures.svg", "trend.svg", "confusion.svg"):
                assert name in made.lead.page(path + file)
