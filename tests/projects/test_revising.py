"""Changing and removing a layer that may be in use."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hakam_corpus.progress import silent
from hakam_projects.annotation.models import Item
from hakam_projects.audit.models import Record
from hakam_projects.jobs import running
from hakam_projects.projects.models import Task
from hakam_projects.workspace import revising, stranding
from tests.projects.conftest import run_jobs
from tests.support.files import span

NESTED = {"entities": [span(0, 10, "ORG"), span(0, 4, "LOC")]}


@pytest.fixture
def large(study, monkeypatch):
    """Its last item alone has nested spans, in two answers and their gold."""
    monkeypatch.setattr(revising, "AT_ONCE", 2)
    monkeypatch.setattr(stranding, "STRETCH", 2)
    made = study("ner", ["Ha", "Yoq", "Bor", "Kel", "Xiva banki"])
    for name in "ab":
        made.person(name).answer(*[{"entities": []}] * 4, NESTED)
    run_jobs()
    return made


def test_it_is_the_annotated_items_that_send_a_change_to_a_job(study, monkeypatch):
    monkeypatch.setattr(revising, "ANSWERED_AT_ONCE", 1)
    made = study("ner", ["Ha", "Yoq", "Bor"])
    ali, path = made.person("ali"), f"layers/{made.layer('entities')['id']}/"
    for labels, status in ((["PER", "LOC"], 200), (["PER"], 202)):
        ali.answer({"entities": []})
        made.lead.call("patch", path, {"labels": [{"name": name} for name in labels]}, status)


def followed(made, mend):
    run_jobs()
    return made.lead.call("get", f"mends/{mend['id']}/")


@pytest.mark.parametrize(
    "change, count",
    [
        ({"labels": [{"name": "PLACE"}, {"name": "ORG"}]}, 3),
        ({"options": []}, 3),
        ({"name": "names"}, 6),
        ({"labels": [{"name": "LOC", "key": "1"}, {"name": "ORG"}]}, 0),
    ],
)
def test_a_change_that_would_strand_annotations_is_refused_with_their_count(study, change, count):
    made = study("ner", ["Xiva banki", "Ha"])
    for name in "ab":
        made.person(name).answer(NESTED, {"entities": []})
    before, gold = made.layer("entities"), made.export("jsonl")
    outcome = made.change_layer("entities", status=400 if count else 200, **change)
    assert (f"affect {count} stored annotations" in str(outcome)) == bool(count)
    assert (made.layer("entities") == before) == bool(count) and made.export("jsonl") == gold


def test_counting_what_stands_in_the_way_stops_at_a_limit(study, monkeypatch):
    monkeypatch.setattr(stranding, "MOST_COUNTED", 2)
    made = study("sentiment")
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(3)], "--gold")
    for change in ({"name": "mood"}, {"labels": [{"name": "positive"}]}, {"options": ["multiple"]}):
        assert "affect over 2 stored annotations" in str(made.change_layer("sentiment", status=400, **change))


@pytest.mark.parametrize("stretch", [2000, 1])
def test_answers_that_come_while_the_others_are_checked_are_checked_too(study, monkeypatch, stretch):
    monkeypatch.setattr(stranding, "STRETCH", stretch)
    made, check = study("ner", [f"Xiva banki {number}" for number in range(11)]), stranding.Check.everything
    late = [made.person("a")]

    def then_answers(*arguments):
        check(*arguments)
        while late:
            late.pop().answer(*[NESTED] * 11)

    monkeypatch.setattr(stranding.Check, "everything", then_answers)
    assert "affect 11 stored annotations." in str(made.change_layer("entities", status=400, options=[]))
    assert "nested" in made.layer("entities")["options"]


def test_a_removed_task_is_gone_at_once_though_a_job_deletes_its_items(study, hakam, tmp_path):
    made = study("pos", ["Bir. Ikki.", "Uch."])
    layer, ali = made.add_layer("mood", "label", "a"), made.person("ali")
    run_jobs()
    held = ali.next(task="mood")
    made.lead.call("delete", f"layers/{layer['id']}/", status=204)
    assert Item.objects.count() == 6 and [each["name"] for each in made.lead.call("get", "")["tasks"]] == ["pos"]
    ali.submit(held, {"mood": "a"}, status=404)
    made.lead.call("get", f"disputes/{held['item']['id']}/", status=404)
    hakam("mend", "text", made.slug, "Bir", "join_sentences")
    hakam("backup", tmp_path / "a.zip", "--project", made.slug)
    hakam("restore", tmp_path / "a.zip", "--as", "copy")
    made.add_layer("mood", "label", "b")
    run_jobs()
    assert made.status("items") == (4,) and Item.objects.count() == 6 and Task._base_manager.count() == 3


def test_allowing_more_reads_no_annotations(study):
    made = study("ner", ["Xiva banki"])
    made.person("a").answer({"entities": [span(0, 4, "LOC")]})
    with CaptureQueriesContext(connection) as asked:
        made.change_layer("entities", options=["nested", "crossing", "partial_words"])
    assert "crossing" in made.layer("entities")["options"]
    assert not any("annotation_annotation" in str(each["sql"]) for each in asked)


@pytest.mark.parametrize(
    "change, count", [({"options": []}, 3), ({"labels": ["PER", "LOC"]}, 3), ({"name": "names"}, 15)]
)
def test_in_a_large_task_a_job_refuses_what_would_strand_annotations(large, change, count):
    before = large.layer("entities")
    mend = followed(large, large.change_layer("entities", status=202, **change))
    assert f"affect {count} stored annotations" in mend["error"] and mend["affected"] is None
    assert large.layer("entities") == before
    assert "Nothing was changed." in large.lead.page(f"settings/mends/{mend['id']}/")


def test_in_a_large_task_a_job_makes_the_change_once_in_the_leads_name(large):
    before = large.layer("entities")
    with CaptureQueriesContext(connection) as asked:
        mend = large.change_layer("entities", status=202, labels=["LOC", "ORG"])
    assert not any("annotation_assignment" in str(each["sql"]) for each in asked)
    assert large.layer("entities") == before
    assert "Changing a layer" in large.lead.page(f"settings/mends/{mend['id']}/")
    assert followed(large, mend)["affected"] is not None
    revising.layer_job(mend["id"], silent)  # as after a crash
    assert not followed(large, mend)["error"] and "Done." in large.lead.page(f"settings/mends/{mend['id']}/")
    assert [each["name"] for each in large.layer("entities")["labels"]] == ["LOC", "ORG"]
    assert Record.objects.get(detail__contains="labels = ['LOC', 'ORG']").actor == large.lead.user


def test_a_job_does_not_undo_a_later_change_of_its_layer(large):
    mend = large.change_layer("entities", status=202, labels=["LOC", "ORG"])
    later = large.change_layer("entities", labels=[*large.layer("entities")["labels"], "DATE"])
    assert "has changed" in followed(large, mend)["error"] and large.layer("entities") == later


def test_a_change_of_a_layer_can_be_cancelled_while_it_is_checked(large, monkeypatch):
    before, check = large.layer("entities"), stranding.Check.everything
    mend = large.change_layer("entities", status=202, labels=["LOC", "ORG"])
    [job] = large.lead.call("get", "jobs/")

    def cancelled(*arguments):
        large.lead.call("delete", f"jobs/{job['id']}/", status=204)
        check(*arguments)

    monkeypatch.setattr(stranding.Check, "everything", cancelled)
    monkeypatch.setattr("hakam_projects.jobs.progress.INTERVAL", 0)
    running.run(job["id"])
    assert "cancelled" in large.lead.call("get", f"mends/{mend['id']}/")["error"] and large.layer("entities") == before


def test_a_job_removes_the_unused_layer_of_a_large_task_with_the_task(large):
    layer = large.add_layer("mood", "label", "a")
    assert not followed(large, large.lead.call("delete", f"layers/{layer['id']}/", status=202))["error"]
    assert Task._base_manager.count() == 1 and Item.objects.count() == 5


def test_what_is_wrong_in_itself_is_refused_at_once_in_a_large_task(large):
    assert "needs at least one label" in str(large.change_layer("entities", status=400, labels=[]))
    assert "needs a layer" in str(large.lead.call("delete", f"layers/{large.layer('entities')['id']}/", status=400))


@pytest.mark.parametrize("labels, status", [(["0", "5"], 400), (["8", "10"], 400), (["1", "7"], 200)])
def test_a_numeric_scale_keeps_its_values_within_its_ends(study, labels, status):
    made = study("sentiment")
    made.add_layer("score", "scale", ["0", "10"], size="document", options=["numeric"])
    made.load([{"text": "Yaxshi", "score": 7}], "--gold")
    outcome = made.change_layer("score", status=status, labels=labels)
    assert ("affect 1 stored annotation." in str(outcome)) == (status == 400)
