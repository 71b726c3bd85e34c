import re

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from hakam_projects.accounts.models import User
from hakam_projects.annotation import items
from hakam_projects.projects.models import Project, Sentence
from tests.projects.conftest import run_jobs

MARKUP = "<script>alert(1)</script>"


def label_form(name, labels):
    rows = {f"labels-{n}-{key}": value for n, label in enumerate(labels) for key, value in label.items()}
    return {"name": name, "labels-TOTAL_FORMS": len(labels), "labels-INITIAL_FORMS": len(labels), **rows}


def test_a_lead_edits_labels_on_the_page(study):
    made = study("sentiment")
    layer = made.layer("sentiment")
    new = {"name": "mixed", "description": "Both", "colour": "#112233", "key": "M"}
    made.lead.page(
        f"settings/layers/{layer['id']}/", label_form("mood", [layer["labels"][0], {"colour": "#000000"}, new])
    )
    assert made.layer("mood")["labels"] == [layer["labels"][0], new | {"key": "m"}]
    page = made.lead.page(f"settings/layers/{layer['id']}/", label_form("mood", [new, new | {"name": "other"}]))
    assert "Its key is also that of mixed" in page


def test_a_second_task_covers_the_corpus_and_can_be_given_to_chosen_people(study, monkeypatch):
    monkeypatch.setattr(items, "SYNCED_AT_ONCE", 1)  # so that a document lies in several stretches
    made = study("pos", ["Bir. Ikki.", "Uch."])
    ali, vali = made.person("ali"), made.person("vali")
    ali.answer({"upos": ["NUM", "PUNCT"]})
    assert "1 item of this task is already annotated" in str(
        made.add_layer("mood", "label", "a", status=400, task="pos")
    )
    layer = made.add_layer("mood", "label", "a", size="document")
    made.lead.call(
        "patch", f"tasks/{made.project.tasks.get(name='mood').pk}/", {"restricted": True, "annotators": ["vali"]}
    )
    assert made.status("items") == (5,)
    assert vali.next(task="mood")["item"]["text"] == "Bir. Ikki."
    ali.next(task="mood", status=403)
    made.lead.call("delete", f"layers/{made.layer('upos')['id']}/", status=400)
    made.lead.call("delete", f"layers/{layer['id']}/", status=204)
    assert made.status("items") == (3,)


@pytest.mark.parametrize("name", ["text", "UPOS", "a,b", "a=b", ""])
def test_a_layer_cannot_take_a_name_that_files_could_not_hold(study, name):
    assert "name" in study("pos").add_layer(name, "label", "a", status=400, task="pos")


def test_users_text_stays_text_on_every_page(study):
    made = study("sentiment")
    made.load([{"id": MARKUP, "text": MARKUP, "sentiment": MARKUP}], "--annotator", MARKUP)
    made.lead.call("patch", "", {"name": MARKUP})
    made.lead.call(
        "put", "guidelines/", {"text": f"# Rules\n{MARKUP} [x](javascript:alert(1)) ![x](http://example.org/x.png)"}
    )
    person = made.person("lead", "annotator")
    person.answer({"sentiment": "positive"})
    run_jobs()
    task, layer = made.project.tasks.get().pk, made.project.layers.get().pk
    for path in [
        "",
        "guidelines/",
        "guidelines/edit/",
        "people/",
        "work/",
        "export/",
        "settings/",
        f"settings/layers/{layer}/",
        f"annotate/{task}/",
        "adjudicate/",
    ]:
        page = person.page(path)
        assert (
            "&lt;script&gt;" in page
            and MARKUP not in page
            and 'href="javascript' not in page
            and 'src="http' not in page
        )
    assert "<h1>Rules</h1>" in person.page("guidelines/")


def test_deleting_needs_the_name_and_leaves_other_projects_alone(study):
    made, other = study("sentiment", ["Bir"], overlap=1), study("sentiment", ["Ikki"])
    made.person("a").answer({"sentiment": "positive"})
    made.lead.call("post", "exports/", {"format": "csv"}, 202)
    run_jobs()
    made.lead.call("delete", "?confirm=yes", status=400)
    made.lead.call("delete", f"?confirm={made.slug}", status=204)
    made.lead.call("get", "", status=404)
    run_jobs()
    assert (Project.objects.get().slug, Sentence.objects.get().text) == (other.slug, "Ikki")
    connection.check_constraints()


def test_the_demo_has_something_on_every_page_and_is_made_once(db, hakam):
    slugs = hakam("demo").stdout.splitlines()[:3]
    client = Client()
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    client.post("/demo/")
    assert Project.objects.count() == 3
    for slug in slugs:
        assert b"95% interval" in client.get(f"/p/{slug}/").content
        assert b"model-made" in client.get(f"/p/{slug}/guidelines/").content
        assert client.post(f"/api/v1/projects/{slug}/disputes/next/", content_type="application/json").json()["points"]
        assert client.post(f"/api/v1/projects/{slug}/next/", content_type="application/json").status_code == 200


def test_pages_make_as_many_queries_for_much_as_for_little(study):
    def queries(size):
        made = study("sentiment")
        person = made.person("lead", "annotator")
        for name in ("lead", *(f"p{n}" for n in range(size))):
            made.load([{"text": f"Gap {n}", "sentiment": "positive"} for n in range(size * 10)], "--annotator", name)
        run_jobs()
        with CaptureQueriesContext(connection) as captured:
            for path in ("", "work/", "people/", "import/", "export/", "settings/", "adjudicate/"):
                person.page(path)
            person.get("/")
        return len(captured)

    assert queries(1) == queries(6)


def test_models_migrations_and_the_openapi_schema_are_in_order(db, tmp_path):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/assignments/{assignment_id}/submit/" in (tmp_path / "schema.yaml").read_text()


def test_a_draft_follows_its_renamed_layer(study):
    made = study("sentiment", ["Bir"])
    ali = made.person("ali")
    held = ali.next()
    ali.put(f"/api/v1/assignments/{held['id']}/draft/", {"revision": 0, "answer": {"sentiment": "neutral"}})
    made.lead.call("patch", f"layers/{made.layer('sentiment')['id']}/", {"name": "mood"})
    assert ali.next()["answer"] == {"mood": "neutral"}


def test_the_overview_names_the_next_step(study):
    made = study("sentiment")

    def step():
        run_jobs()
        return re.search(r'<h2 id="next">(.*?)</h2>', made.lead.page(""))[1]

    assert step() == "This project has no text yet."
    made.load([{"text": "Bir"}, {"text": "Ikki"}])
    assert step() == "Bring in annotators"
    made.lead.call("post", "invitations/", {"role": "annotator"}, 201)
    assert step() == "Send the link, and wait for people to join"
    ali, vali = made.person("ali"), made.person("vali")
    assert step() == "Tell the annotators what you want"
    ali.answer({"sentiment": "positive"}, {"sentiment": "neutral"})
    assert step() == "Wait for 2 more answers"
    vali.answer({"sentiment": "positive"})
    vali.call("post", f"assignments/{vali.next()['id']}/skip/", {"reason": "Unclear"})
    assert step() == "Look at the skipped items"
    made.person("soli").answer({"sentiment": "negative"})
    assert step() == "Settle 1 disputed item"
    made.load([{"text": "Ikki", "sentiment": "neutral"}], "--gold")
    assert step() == "Every item has gold."


@pytest.mark.parametrize("template", ["sentiment", "bws"])
@pytest.mark.parametrize("role", ["annotator", "adjudicator", "lead"])
def test_each_entry_of_the_menu_opens_and_is_then_the_current_one(study, template, role):
    made = study(template)
    person, home = made.person("ali", role), f"/p/{made.slug}/"
    paths = re.findall(rf'<li><a href="{home}([^"]*)"', person.page(""))
    assert len(paths) > 3
    for path in paths:
        assert re.findall(rf'<li><a href="{home}([^"]*)" aria-current', person.page(path)) == [path]


def test_an_administrator_adds_an_account_once_in_any_letter_case(db):
    client = Client()
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    assert b"/password/" in client.post("/administration/accounts/", {"username": "nodira"}).content
    assert b"already an account" in client.post("/administration/accounts/", {"username": "Nodira"}).content
    added = User.objects.get(is_superuser=False)
    assert added.may_create_projects and not added.has_usable_password()


def test_the_search_page_of_a_study_finds_ones_own_judgments(study):
    made = study("bws", ["anor", "behi", "gilos", "nok"])
    ali = made.person("ali")
    held = ali.next()
    best, worst, *_others = (unit["id"] for unit in held["item"]["units"])
    ali.submit(held, {"quality": {"best": best, "worst": worst}})
    run_jobs()
    assert "<mark>nok</mark>" in ali.page("search/?words=nok")
