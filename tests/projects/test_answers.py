import pytest

from hakam_projects.annotation.models import Annotation
from hakam_projects.jobs.models import Job
from tests.projects.conftest import run_jobs
from tests.support.files import span

GOOD, BAD = {"sentiment": "positive"}, {"sentiment": "negative"}


def test_an_assignment_has_the_documented_shape(study):
    assignment = study("ner", ["🚀 Toshkent go‘zal"]).person("a").next()
    assert (assignment["revision"], assignment["answer"], assignment["item"]["text"]) == (0, {}, "🚀 Toshkent go‘zal")
    assert assignment["item"]["tokens"][1] == {"id": 2, "form": "Toshkent", "start": 2, "end": 10}


def test_a_retry_saves_once_and_a_stale_save_is_refused(study):
    made = study("sentiment", ["Bir.", "Ikki."])
    person = made.person("a")
    assignment = person.next()
    assert person.submit(assignment, GOOD) == person.submit(assignment, GOOD)
    person.submit(assignment, BAD, status=409)
    person.call("put", f"assignments/{assignment['id']}/draft/", {"revision": 0, "answer": BAD}, 409)
    assert [each.answer for each in Annotation.objects.all()] == [GOOD]


def test_every_revision_is_kept_with_its_guideline_version(study):
    made = study("sentiment", ["Bir."], overlap=1)
    person = made.person("a")
    [assignment] = person.answer(GOOD)
    made.lead.call("put", "guidelines/", {"text": "Think again."})
    person.call("post", "guidelines/acknowledge/", status=204)
    person.call("put", f"assignments/{assignment['id']}/draft/", {"revision": 1, "answer": BAD}, 204)
    assert made.export("jsonl")[0]["sentiment"] == "positive"
    assert person.submit(assignment, BAD, revision=1)["revision"] == 2
    assert list(Annotation.objects.order_by("id").values_list("answer", "guideline_version")) == [(GOOD, 0), (BAD, 1)]
    assert made.export("jsonl")[0]["sentiment"] == "negative"
    assert [each["answer"] for each in person.call("get", "assignments/")] == [BAD]


@pytest.mark.parametrize(
    "template, answer, field, cause",
    [
        ("sentiment", {"sentiment": "Positive"}, "sentiment", "not a label"),
        ("sentiment", {"sentiment": ["positive"]}, "sentiment", "not a label"),
        ("sentiment", {"sentiment": None}, "sentiment", "Give a value"),
        ("sentiment", {}, "sentiment", "needs an answer"),
        ("sentiment", {**GOOD, "mood": "x"}, "mood", "no such layer"),
        ("pos", {"upos": {"1": "NOUN"}}, "upos", "Give a value for “juda”"),
        ("pos", {"upos": {"9": "NOUN"}}, "upos", "no word with the id"),
        ("pos", {"upos": ["NOUN"]}, "upos", "list of 3 values"),
        ("ner", {"entities": [span(0, 99, "LOC")]}, "entities", "does not fit"),
        ("ner", {"entities": [span(4, 4, "LOC")]}, "entities", "does not fit"),
        ("ner", {"entities": [span(10, 11, "LOC")]}, "entities", "white space"),
        ("ner", {"entities": [span(0, 8, "LOC")]}, "entities", "part of a word"),
        ("ner", {"entities": [span(0, 15, "LOC"), span(11, 21, "LOC")]}, "entities", "crosses"),
        ("ner", {"entities": [span(False, 10, "LOC")]}, "entities", "whole-number"),
    ],
)
def test_an_answer_that_does_not_fit_names_its_field(study, template, answer, field, cause):
    person = study(template, ["Toshkentda juda issiq"]).person("a")
    assert cause in person.submit(person.next(), answer, status=400)[f"answer.{field}"][0]
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"[" * 100_000,
        b'{"revision": 1e99, "answer": {}}',
        b'{"revision": 0, "answer": {"\\ud800": 1}}',
        b"\xff",
    ],
    ids=range(6),
)
def test_a_body_that_makes_no_sense_gets_400(study, body):
    person = study("sentiment", ["Bir."]).person("a")
    response = person.post(f"/api/v1/assignments/{person.next()['id']}/submit/", body, content_type="application/json")
    assert response.status_code == 400


def test_a_span_on_part_of_a_word_where_the_layer_permits_it(study):
    made = study("ner", ["Toshkentda"], overlap=1)
    made.change_layer("entities", options=["partial_words"])
    made.person("a").answer({"entities": [span(0, 8, "LOC")]})
    assert made.export("jsonl")[0]["entities"] == [span(0, 8, "LOC")]
    made.export("conll", status=1)


def test_a_burst_of_submissions_causes_one_refresh(study):
    made = study("sentiment", ["Bir.", "Ikki.", "Uch."], overlap=1)
    run_jobs()
    made.person("a").answer(GOOD, GOOD, GOOD)
    assert list(Job.objects.filter(state="queued").values_list("kind", flat=True)) == ["refresh"]
    assert made.lead.call("get", "status/")["refreshing"]
    run_jobs()
    assert made.lead.call("get", "status/").items() >= {"gold": 3, "refreshing": False}.items()


def test_a_draft_does_not_overwrite_another_tabs(study):
    person = study("sentiment", ["Bir."]).person("a")
    path = f"assignments/{person.next()['id']}/draft/"
    for answer, replaces, status in ((GOOD, {}, 204), (GOOD, {}, 204), (BAD, {}, 409), (BAD, GOOD, 204)):
        person.call("put", path, {"revision": 0, "answer": answer, "replaces": replaces}, status)
