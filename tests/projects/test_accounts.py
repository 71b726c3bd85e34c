from datetime import timedelta
from urllib.parse import urlsplit

from django.test import Client
from django.utils import timezone

from hakam_projects.accounts import links
from hakam_projects.accounts.models import Token, User
from hakam_projects.projects.models import Invitation


def sign_up(path, name):
    client = Client()
    return client, client.post(path, {"username": name, "password1": "correct horse", "password2": "correct horse"})


def test_the_setup_link_works_once_and_cannot_be_guessed(db):
    path = "/" + links.setup_path()
    assert sign_up(path[:-3] + "xx/", "eve")[1].status_code == 404
    client, _response = sign_up(path, "admin")
    assert b"New project" in client.get("/").content
    assert sign_up(path, "eve")[1].status_code == 404
    assert [(user.username, user.is_superuser) for user in User.objects.all()] == [("admin", True)]


def test_a_new_account_has_no_password_until_its_link_is_used(db, hakam):
    path = urlsplit(hakam("user", "add", "ali").stdout.strip()).path
    assert not User.objects.get().has_usable_password()
    client = Client()
    client.post(client.get(path).url, {"new_password1": "correct horse", "new_password2": "correct horse"})
    assert client.get("/").status_code == 200
    assert b"no longer works" in Client().get(path, follow=True).content
    assert "already an account" in hakam("user", "add", "ALI", status=2).stderr
    assert (
        b"Choose a password for ali"
        in Client().get(urlsplit(hakam("user", "link", "ali").stdout.strip()).path, follow=True).content
    )


def test_tokens_are_stored_hashed_and_can_be_revoked(db, hakam):
    hakam("user", "add", "ali")
    [secret] = hakam("user", "token", "ali").stdout.splitlines()
    script, browser = Client(headers={"Authorization": f"Token {secret}"}), Client()
    assert script.get("/api/v1/projects/").json() == []
    assert secret not in str(Token.objects.values().get())
    browser.force_login(User.objects.get())
    browser.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/v1/projects/").status_code == 401


def invitation(made, role):
    return urlsplit(made.lead.call("post", "invitations/", {"role": role}, 201)["link"]).path


def roles(made):
    return {member["name"]: member["roles"] for member in made.lead.call("get", "members/")}


def test_a_class_shares_one_link_and_an_adjudicators_works_once(study):
    made = study("pos")
    annotators, adjudicator = invitation(made, "annotator"), invitation(made, "adjudicator")
    for path, name in ((annotators, "ali"), (annotators, "Oʻgʻiloy"), (adjudicator, "judge"), (adjudicator, "late")):
        sign_up(path, name)
    assert roles(made) == {"lead": ["lead"], "ali": ["annotator"], "Oʻgʻiloy": ["annotator"], "judge": ["adjudicator"]}
    assert not User.objects.filter(username="late").exists()
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_up(annotators, "later")[1].status_code == 404


def test_only_a_lead_can_give_someone_the_work_imported_under_their_name(study):
    made = study("sentiment")
    for name in ("ali", "vali"):
        made.load([{"text": "Bir.", "sentiment": "positive"}], "--annotator", name)
    client, _response = sign_up(invitation(made, "annotator"), "ali")
    assert client.get(f"/api/v1/projects/{made.slug}/assignments/").json() == []
    assert len(made.person("vali").call("get", "assignments/")) == 1


def test_the_last_lead_stays(study):
    made = study("pos")
    [lead] = made.lead.call("get", "members/")
    assert "needs a lead" in str(made.lead.call("put", f"members/{lead['id']}/", {"roles": ["annotator"]}, 400))
