"""The package of `docs/architecture.md` adds a layer kind, its editor and a format from outside."""

import os

import pytest
from playwright.sync_api import expect

from tests.manual.extension import BITEXT, install
from tests.support.installation import Api, Installation
from tests.support.services import until


def sign_in(site, page, name):
    """The token of a new account, and the browser signed in to it."""
    token, cookie = site.python(
        "from django.test import Client\n"
        "from hakam_projects.accounts import models, tokens\n"
        f"user = models.User.objects.create(username={name!r}, is_superuser=True)\n"
        "(client := Client()).force_login(user)\n"
        "print(tokens.issue(user), client.cookies['sessionid'].value)"
    ).split()
    page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": site.url}])
    return Api(site.url, token)


@pytest.fixture
def served(tmp_path, chromium):
    site = Installation(tmp_path)
    install(tmp_path / "packages")
    site.environment["PYTHONPATH"] = str(tmp_path / "packages")
    with site.prepared().serving():
        yield site


@pytest.mark.long
def test_from_a_new_project_to_its_export(served, new_page):
    page = new_page()
    api = sign_in(served, page, "translator")
    layers = [{"name": "translation", "kind": "translation"}]
    assert api.post("projects/", json={"slug": "words", "layers": layers}).status_code == 201
    api.patch("projects/words/", json={"self_adjudication": True})
    api.post("projects/words/members/", json={"name": "translator", "role": "annotator"})
    started = api.post("projects/words/imports/", files={"file": ("a.bitext", BITEXT)}, data={"annotator": "ali"})
    assert api.finished(f"projects/words/imports/{started.json()['id']}/")["report"]["stored"] == 2

    submit = f"assignments/{api.post('projects/words/next/').json()['id']}/submit/"
    refused = api.post(submit, json={"revision": 0, "answer": {"translation": 7}})
    assert refused.json() == {"answer.translation": ["A translation is text."]}
    assert api.post(submit, json={"revision": 0, "answer": {"translation": " Hello. "}}).ok

    assert "export function create" in page.request.get(f"{served.url}/static/hakam_bitext/editor.js").text()
    page.goto(f"{served.url}/p/words/")
    page.locator("a[href*='/annotate/']").last.click()
    expect(page.locator(".text")).to_have_text("Rahmat.")
    page.get_by_role("textbox", name="translation").fill("Thank you.")
    page.keyboard.press("Enter")

    def measured():
        found = api.get("projects/words/agreement/").json()["layers"].get("translation", {})
        return found.get("items") == 2 and found["measures"][found["headline"]]["value"]

    assert until(measured) == 0.5
    assert "50" in page.request.get(f"{served.url}/p/words/agreement/").text()

    page.goto(f"{served.url}/p/words/adjudicate/")
    page.locator(".option", has_text="Thank you.").click()
    expect(page.get_by_role("textbox", name="translation")).to_have_value("Thank you.")
    page.keyboard.press("Enter")
    until(lambda: all(item["gold"] for item in api.get("projects/words/items/").json()["items"]))

    export = f"projects/words/exports/{api.post('projects/words/exports/', json={'format': 'bitext'}).json()['id']}/"
    api.finished(export)
    assert api.get(f"{export}file/").text == "Salom. ||| Hello.\nRahmat. ||| Thank you.\n"

    served.environment["PYTHONPATH"] = served.environment["PYTHONPATH"].partition(os.pathsep)[2]
    assert "Install the package" in served.run("export", "words", "--output", "a.csv", status=2).stderr
