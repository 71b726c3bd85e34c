"""What a researcher's script meets in the API, right and wrong."""

import json

import pytest
from rest_framework.test import APIClient

from hakam_projects.exchange import listing
from hakam_projects.projects.models import Project
from tests.projects.conftest import run_jobs

TEXTS = ["Bir.", "Ikki.", "Uch."]


def labelled(*labels):
    return [{"text": text, "sentiment": label} for text, label in zip(TEXTS, labels, strict=False)]


def create(person, status=201, **body):
    response = person.post("/api/v1/projects/", {"name": "Own", **body})
    assert response.status_code == status, response.content
    return response.json()


def upload(made, content, status=202, **form):
    form["file"] = made.write("given.csv", content).open()
    response = made.lead.post(f"/api/v1/projects/{made.slug}/imports/", form, format="multipart")
    assert response.status_code == status, response.content
    run_jobs()
    return made.lead.get(response.json()["url"]).json() if status == 202 else response.json()


def pages(person, query=""):
    found = [person.call("get", f"items/?{query}")]
    while found[-1]["next"]:
        found.append(person.get(found[-1]["next"]).json())
    return [[item["text"] for item in page["items"]] for page in found]


@pytest.mark.parametrize(
    "kinds, size",
    [("label", "document"), ("label spans", "sentence"), ("tags coreference", "document"), ("bestworst", "tuple")],
)
def test_a_project_starts_with_layers_of_its_own(study, kinds, size):
    layers = [{"name": f"my_{kind}", "kind": kind, "labels": ["spam", {"name": "ham"}]} for kind in kinds.split()]
    [task] = create(study("ner").lead, layers=layers, overlap=3)["tasks"]
    assert (task["size"], task["overlap"], [each["kind"] for each in task["layers"]]) == (size, 3, kinds.split())


@pytest.mark.parametrize(
    "body, said",
    [
        ({}, "one of these templates: sentiment, ner"),
        ({"template": "classes"}, "Choose one of: sentiment, ner"),
        ({"template": "ner", "labels": ["A"]}, "It takes: name, slug, language, template, layers"),
        ({"layers": [{"name": "a", "kind": "label", "labels": [{"name": "A", "color": "#000000"}]}]}, "colour"),
        ({"layers": [{"name": "a", "kind": "text"}, {"name": "b", "kind": "label"}]}, "at least one label"),
        ({"layers": [{"name": "a", "kind": "text"}, {"name": "b", "kind": "bestworst"}]}, "a project of its own"),
    ],
)
def test_a_wrong_project_is_refused_with_the_way_out(study, body, said):
    assert said in str(create(study("ner").lead, 400, **body))
    assert Project.objects.count() == 1


def test_what_was_read_can_be_sent_back_but_no_key_is_passed_over(study):
    made = study("ner")
    project = made.lead.call("get", "")
    assert made.lead.call("patch", "", project) == project
    [task] = project["tasks"]
    assert made.lead.call("patch", f"tasks/{task['id']}/", task) == task
    assert "no such field" in made.lead.call("patch", "", {"overlap": 3}, 400)["overlap"][0]


def test_slips_in_a_request_are_named(study):
    made = study("sentiment", TEXTS)
    assert (
        "Authorization: Token" in APIClient().get("/api/v1/projects/", HTTP_AUTHORIZATION="Bearer a").json()["detail"]
    )
    assert "Add a /" in made.lead.call("post", "exports", {"format": "csv"}, 400)["detail"]
    assert "multipart/form-data" in made.lead.call("post", "imports/", {"text": "To‘rt."}, 415)["detail"]
    assert "suggestions" in upload(made, "text\nBir.", 400, mode="predictions")["mode"][1]
    assert "columns" in upload(made, "text\nBir.", 400, columns="sentiment=guess")
    export = made.lead.call("post", "exports/", {"format": "csv"}, 202)
    assert "still being written" in made.lead.call("get", f"exports/{export['id']}/file/", status=409)["detail"]


def test_a_layer_whose_package_is_gone_is_named(study):
    made = study("sentiment", TEXTS)
    made.project.layers.update(kind="translation")
    assert "Install the package" in made.lead.page("", status=409)
    ali = made.person("ali")
    assert "translation" in ali.submit(ali.next(), {"sentiment": "neutral"}, status=409)["detail"]


@pytest.mark.parametrize("form", [{"columns": json.dumps({"sentiment": "guess"})}, {"columns.sentiment": "guess"}])
def test_predictions_come_from_a_named_column(study, form):
    made = study("sentiment", TEXTS)
    assert "Name the column" in upload(made, "text,guess\nBir.,neutral", mode="suggestions")["error"]
    assert upload(made, "text,sentiment,guess\nBir.,positive,neutral", mode="suggestions", **form)["state"] == "done"
    assert [item["suggestion"] for item in made.lead.call("get", "items/")["items"]] == [
        {"sentiment": "neutral"},
        {},
        {},
    ]


def test_items_have_the_latest_answers_and_the_gold_but_no_checks(study):
    made = study("sentiment", TEXTS)
    made.load([{"text": "Nazorat.", "sentiment": "neutral"}], "--checks")
    made.work(ali=labelled("negative", "negative"))
    made.work(ali=labelled("positive", "negative"))
    made.person("vali").answer({"sentiment": "positive"}, {"sentiment": "neutral"})
    assert made.lead.call("get", "items/")["refreshing"]
    run_jobs()
    found = made.lead.call("get", "items/")
    assert not found["refreshing"]
    assert [(item["state"], item["answers"], item["gold"]) for item in found["items"]] == [
        ("gold", {"ali": {"sentiment": "positive"}, "vali": {"sentiment": "positive"}}, {"sentiment": "positive"}),
        ("disputed", {"ali": {"sentiment": "negative"}, "vali": {"sentiment": "neutral"}}, {}),
        ("open", {}, {}),
    ]


def test_pages_are_bounded_by_items_and_by_text(study, monkeypatch, django_assert_max_num_queries):
    made = study("sentiment", TEXTS)
    assert pages(made.lead, "limit=2") == [TEXTS[:2], TEXTS[2:]]
    assert pages(made.lead, "limit=3") == [TEXTS]
    made.load([{"text": f"Gap {number}.", "sentiment": "neutral"} for number in range(50)], "--annotator", "ali")
    with django_assert_max_num_queries(16):
        assert len(made.lead.call("get", "items/")["items"]) == 53
    monkeypatch.setattr(listing, "MOST_CHARACTERS", 5)
    assert pages(made.lead)[0] == TEXTS[:2] and sum(map(len, pages(made.lead))) == 53


def test_one_of_several_tasks_is_named(study):
    made = study("corpus-extended", ["Bir. Ikki."])
    assert "words, ner, coreference" in made.lead.call("get", "items/", status=400)["task"][0]
    assert pages(made.lead, "task=ner&limit=1") == [["Bir."], ["Ikki."]]
    assert pages(made.lead, "task=coreference") == [["Bir. Ikki."]]


def test_reading_answers_ends_blindness_and_is_logged_once(study):
    made = study("sentiment", TEXTS)
    made.work(ali=labelled("positive", "negative", "neutral"))
    lead = made.person("lead", "annotator")
    lead.answer({"sentiment": "positive"})
    pages(lead, "limit=1")
    lead.answer({"sentiment": "negative"})
    assert made.agreement()["sentiment"]["items"] == 1
    assert lead.page("log/").count("read through the API") == 1
