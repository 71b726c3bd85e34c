"""Every URL has a rule here, and is tried by each kind of person."""

from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from hakam_projects.accounts import links
from hakam_projects.projects import members
from tests.projects.access import (
    ADJUDICATORS,
    ANNOTATORS,
    ANYONE,
    CREATORS,
    DENIED,
    HIDDEN,
    IN,
    LEADS,
    LEADS_AND_OWNER,
    MEMBERS,
    OWNER,
    PEOPLE,
    SIGN_IN,
    SIGNED_IN,
)
from tests.projects.furniture import PARTS, furnished, patterns

RULES = {
    **{name: rule for part in PARTS for name, rule in part.RULES.items()},
    "translations": {"get": ANYONE},
    "sign-in": {"get post": ANYONE},
    "language": {"post": ANYONE},
    "sign-out": {"post": SIGNED_IN},
    "setup": {"get post": ANYONE},  # with the link's secret, as the next two
    "choose-password": {"get post": ANYONE},
    "join": {"get post": ANYONE},
    "account": {"get post": SIGNED_IN},
    "new-token": {"post": SIGNED_IN},
    "revoke-token": {"post": OWNER},
    "home": {"get post": SIGNED_IN},
    "new-project": {"get post": CREATORS},
    "demo": {"post": CREATORS},
    "dashboard": {"get post": MEMBERS},
    "guidelines": {"get post": MEMBERS},
    "annotate": {"get post": ANNOTATORS},
    "own-work": {"get post": ANNOTATORS},
    "skipped": {"get post": ADJUDICATORS},
    "adjudicate": {"get post": ADJUDICATORS},
    **{name: {"get post": LEADS} for name in ["settings", "task", "new-layer", "layer", "edit-guidelines", "people"]},
    **{name: {"get post": LEADS} for name in ["imports", "import", "exports", "export", "download"]},
    **{
        name: {"post": LEADS} for name in ["delete-project", "add-member", "set-roles", "invite", "withdraw-invitation"]
    },
    **{name: {"get post": LEADS} for name in ["relabel", "mend", "sentences", "sentence"]},
    "api-relabel": {"post": LEADS},
    "api-mend": {"get": LEADS},
    "api-sentences": {"get": LEADS},
    "api-mend-sentence": {"post": LEADS},
    "api-schema": {"get": ANYONE},
    "api-docs": {"get": ANYONE},
    "api-projects": {"get": SIGNED_IN, "post": CREATORS},
    "api-project": {"get": MEMBERS, "patch delete": LEADS},
    "api-guidelines": {"get": MEMBERS, "put": LEADS},
    "api-task": {"patch": LEADS},
    "api-layers": {"post": LEADS},
    "api-layer": {"patch delete": LEADS},
    "api-members": {"get post": LEADS},
    "api-member": {"put": LEADS},
    "api-invitations": {"post": LEADS},
    "api-items": {"get": LEADS},
    "api-imports": {"post": LEADS},
    "api-import": {"get post": LEADS},
    "api-exports": {"post": LEADS},
    "api-export": {"get": LEADS},
    "api-download": {"get": LEADS},
    "api-next": {"post": ANNOTATORS},
    "api-assignments": {"get": ANNOTATORS},
    "api-assignment": {"get": ANNOTATORS},
    "api-draft": {"put": ANNOTATORS},
    "api-submit": {"post": ANNOTATORS},
    "api-skip": {"post": ANNOTATORS},
    "api-status": {"get": ADJUDICATORS},
    "api-agreement": {"get": ADJUDICATORS},
    "api-agreement-items": {"get": ADJUDICATORS},
    **{
        name: {"get post": ADJUDICATORS}
        for name in ["agreement", "layer-agreement", "agreement-items", "agreement-file"]
    },
    "api-next-dispute": {"post": ADJUDICATORS},
    "api-dispute": {"get": ADJUDICATORS},
    **{
        name: {"post": ADJUDICATORS}
        for name in ["api-decide", "api-refer", "api-revert", "api-undo-batch", "undo-batch"]
    },
    **{name: {"get": ADJUDICATORS} for name in ["api-disputes", "api-history", "api-precedent"]},
    **{name: {"get post": ADJUDICATORS} for name in ["disputes", "concordance", "history", "api-concordance"]},
    **{name: {"get post": ADJUDICATORS} for name in ["consistency", "layer-consistency", "api-consistency"]},
    **{name: {"get post": MEMBERS} for name in ["earlier-guidelines", "image", "cases"]},
    **{name: {"get post": LEADS} for name in ["label-guidelines", "guidelines-effect", "layer-guidelines-effect"]},
    **{name: {"get post": LEADS} for name in ["team", "training", "pilot", "rules"]},
    **{name: {"get post": LEADS} for name in ["api-keys", "api-screening", "api-resend"]},
    **{name: {"post": LEADS} for name in ["use-item", "dismiss-alert", "api-use-item", "api-images"]},
    **{name: {"get put": LEADS} for name in ["api-guidelines-draft", "api-rules"]},
    **{name: {"post": MEMBERS} for name in ["api-acknowledge", "case", "api-thread"]},
    **{name: {"get": MEMBERS} for name in ["api-team", "api-threads"]},
    **{name: {"post": ADJUDICATORS} for name in ["unflag", "api-flag-item"]},
    "person": {"get post": LEADS_AND_OWNER},
    "api-standing": {"post": LEADS_AND_OWNER},
    "api-key": {"patch delete": LEADS},
    "api-pilot": {"get post delete": LEADS},
    "api-alerts": {"get": LEADS},
    "api-alert": {"delete": LEADS},
    "api-flag": {"post": ANNOTATORS},
    "api-agenda": {"get": ADJUDICATORS},
    "api-flagged": {"delete": ADJUDICATORS},
    "api-holds": {"put": ADJUDICATORS},
    "api-decisions": {"get": LEADS},
    "feedback": {"get post": ANNOTATORS},
    "api-feedback": {"get": ANNOTATORS},
    "search": {"get post": MEMBERS},
    "api-search": {"get": MEMBERS},
}


def outcome(client, method, url):
    """The request leaves nothing behind, in the database or in the client."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    client.cookies = cookies
    if response.status_code == 401 or response.get("Location", "").startswith(reverse("sign-in") + "?"):
        return SIGN_IN
    assert response.status_code < 500
    return response.status_code if response.status_code in (DENIED, HIDDEN, 405) else IN


def test_each_url_has_a_rule():
    assert sorted(pattern.name or str(pattern) for pattern in patterns()) == sorted(RULES)


@pytest.mark.parametrize("stated", [True, pytest.param(False, marks=pytest.mark.long)], ids=["its methods", "others"])
def test_every_url_as_every_kind_of_person(study, stated):
    made, annotator, values = furnished(study)
    annotator.call("post", "guidelines/acknowledge/", status=204)
    users = [made.lead.user, made.person("judge", "adjudicator").user, annotator.user]
    users.append(study("ner").person("neighbour", "annotator", "adjudicator").user)
    secret_paths = {
        "setup": "/" + links.setup_path(),
        "choose-password": "/" + links.password_path(made.person("new").user),
    }
    clients = [Client() for _person in PEOPLE]
    for client, user in zip(clients, users, strict=False):
        client.force_login(user)
    for pattern in patterns():
        url = secret_paths.get(pattern.name) or reverse(
            pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters}
        )
        rules = {method: rule for methods, rule in RULES[pattern.name].items() for method in methods.split()}
        for index, client in enumerate(clients):
            for method in (each for each in ("get", "post", "put", "patch", "delete") if (each in rules) == stated):
                found = outcome(client, method, url)
                if stated:
                    assert found == rules[method][index], (pattern.name, method, PEOPLE[index])
                elif found == IN:  # a page that ignores the method must keep its rule, and a call must state one
                    assert not pattern.name.startswith("api-") and rules["get"][index] == IN, (pattern.name, method)


def test_a_lead_reaches_nothing_of_another_project_through_their_own(study):
    _theirs, _annotator, values = furnished(study)
    own = study("ner")
    client = Client()
    client.force_login(own.person("intruder", "lead", "annotator").user)
    tried = 0
    for pattern in patterns():
        names = set(pattern.pattern.converters)
        if any(name.endswith("_id") for name in names):
            url = reverse(pattern.name, kwargs={name: (values | {"slug": own.slug})[name] for name in names})
            for method in " ".join(RULES[pattern.name]).split():
                assert outcome(client, method, url) == HIDDEN, (pattern.name, method)
                tried += 1
    assert tried > 25


def test_an_annotator_gets_neither_a_colleagues_assignment_nor_hidden_annotations(study):
    made = study("sentiment", [{"text": "Zo‘r.", "sentiment": "positive", "note": "SECRET"}])
    [theirs] = made.person("first").answer({"sentiment": "negative"})
    second = made.person("second")
    second.call("get", f"assignments/{theirs['id']}/", status=404)
    second.submit(theirs, {"sentiment": "neutral"}, revision=1, status=404)
    seen = str(second.next())
    assert not any(word in seen for word in ("positive", "negative", "SECRET"))
    assert "Agreement" not in second.page("")


@pytest.mark.parametrize("change, status", [("--remove", 404), ("archived=yes", 403)])
def test_removing_a_person_or_archiving_takes_effect_at_once(study, hakam, change, status):
    made = study("sentiment", ["Bir."])
    person = made.person("ali")
    assignment = person.next()
    command = ["member", made.slug, "ali", "--role", "annotator"] if change == "--remove" else ["set", made.slug]
    hakam("project", *command, change)
    person.submit(assignment, {"sentiment": "positive"}, status=status)
    person.next(status=status)


def test_the_browsers_sign_in_needs_its_csrf_token(study):
    made = study("sentiment", ["Bir."])
    client = Client(enforce_csrf_checks=True)
    client.force_login(made.person("ali").user)
    assert client.post(f"/api/v1/projects/{made.slug}/next/").status_code == 403


def test_a_job_checks_the_role_again_when_it_runs(study):
    from hakam_projects.jobs import running

    made = study("sentiment", ["Bir."])
    other = made.person("other", "lead")
    export = other.call("post", "exports/", {"format": "csv"}, 202)
    members.set_roles(made.project.members.get(name="other"), [])
    for job in running.due():
        running.run(job)
    assert made.lead.call("get", f"exports/{export['id']}/")["state"] == "failed"
