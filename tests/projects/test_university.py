"""Signing in with university accounts, against a real directory and a real provider."""

import html
import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from hakam import environment
from hakam_projects.accounts.models import User
from tests.projects.test_accounts import invitation, roles
from tests.support import university
from tests.support.installation import stack_under_test
from tests.support.services import free_port

__test__ = not stack_under_test()  # one stack is enough for these

RETURN = "/sign-in/university/return/"
SITE = "http://localhost"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    pytest.importorskip("ldap", reason="this test needs the extra “ldap”")
    with university.directory(tmp_path_factory.mktemp("directory")) as given:
        yield given


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with university.provider(tmp_path_factory.mktemp("provider"), SITE + RETURN) as made:
        yield made


@pytest.fixture
def configure(db, settings, monkeypatch):
    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        settings.HAKAM_LDAP, settings.HAKAM_OIDC, settings.HAKAM_URL = environment.ldap(), environment.oidc(), SITE

    return configure


def by_password(name, going_to="", password=university.PASSWORD):
    client = Client()
    client.page = client.post("/sign-in/", {"username": name, "password": password, "next": going_to}, follow=True)
    return client


@pytest.fixture
def by_provider(provider, configure):
    def sign_in(name, going_to=""):
        client = Client()
        address = client.get("/sign-in/university/", {"next": going_to}).url
        client.page = client.get(RETURN, provider.sign_in(name, address), follow=True)
        return client

    configure(**provider.settings)
    return sign_in


@pytest.fixture(params=["ldap", "oidc"])
def sign_in(request, configure):
    if request.param == "oidc":
        configure(**request.getfixturevalue("provider").settings, OIDC_NAME_CLAIM="preferred_username")
        return request.getfixturevalue("by_provider")
    configure(**request.getfixturevalue("directory"))
    return by_password


def who(client):
    return get_user(client).username


def test_only_the_invited_get_in_and_they_come_back_to_the_same_account(study, sign_in, hakam):
    made = study("pos")
    assert b"not been invited" in sign_in("ali", "/join/guessed/").page.content and User.objects.count() == 1
    link = invitation(made, "annotator")
    sign_in("ali", link).post(link)
    assert roles(made)["ali"] == ["annotator"] and who(client := sign_in("ali")) == "ali"
    hakam("user", "change", "ali", "deactivate")
    assert not who(client) and b"deactivated" in sign_in("ali").page.content


def test_a_class_list_is_an_invitation_and_its_password_link_then_stops(study, sign_in):
    [invited] = study("pos").lead.call("post", "class/", {"people": "vali"})
    assert who(sign_in("vali")) == "vali" and User.objects.count() == 2
    assert b"no longer works" in Client().get(invited["link"], follow=True).content


def test_an_invitation_to_an_address_is_not_for_a_namesake(study, sign_in):
    study("pos").lead.call("post", "class/", {"people": "vali@elsewhere.example"})
    assert not who(sign_in("vali"))


def test_a_namesake_at_the_university_does_not_get_the_administrators_account(sign_in, settings):
    User.objects.create_superuser("root", "root@example.edu", "a password of its own")
    settings.HAKAM_OPEN_SIGN_IN = True
    assert who(sign_in("root")) == "root2" and who(by_password("root", password="a password of its own")) == "root"


@pytest.mark.parametrize(
    "name, password",
    [("ali", "wrong"), ("ali", ""), ("nobody", None), ("guest", None), ("al*", None), ("ali)(uid=*", None)],
)
def test_the_directory_lets_nobody_else_in(directory, configure, settings, name, password):
    configure(**directory)
    settings.HAKAM_OPEN_SIGN_IN = True
    assert not who(by_password(name, password=university.PASSWORD if password is None else password))
    assert who(by_password("ALI")) == "ali" and User.objects.get().email == "ali@example.edu"


def test_an_administrator_connects_an_account_to_the_directory(directory, configure, hakam):
    configure(**directory)
    User.objects.create_user("pilot", password="a password of its own")
    hakam("user", "connect", "pilot", "vali")
    assert who(by_password("vali")) == "pilot"


def test_own_passwords_work_while_the_university_is_down(directory, provider, configure):
    nowhere = f"127.0.0.1:{free_port()}"
    configure(**directory | provider.settings | {"LDAP_URL": f"ldap://{nowhere}", "OIDC_ISSUER": f"http://{nowhere}"})
    User.objects.create_user("root", password="a password of its own")
    assert b"cannot be reached" in by_password("ali").page.content
    assert b"did not succeed" in Client().get("/sign-in/university/", follow=True).content
    assert who(by_password("root", password="a password of its own")) == "root"


def test_a_name_or_an_unverified_address_from_the_provider_claims_no_account(study, by_provider):
    study("pos").lead.call("post", "class/", {"people": "vali@example.edu"})
    assert not who(by_provider("vali"))


def test_the_providers_answer_serves_only_the_browser_that_asked(provider, by_provider, settings):
    settings.HAKAM_OPEN_SIGN_IN = True
    asker, other = Client(), Client()
    answer = provider.sign_in("ali", asker.get("/sign-in/university/?next=//elsewhere.example").url)
    other.get("/sign-in/university/")
    assert b"did not succeed" in other.get(RETURN, answer, follow=True).content and not who(other)
    assert asker.get(RETURN, answer).url == "/" and who(asker) == "ali"


def test_someone_connects_their_own_account_to_the_provider(provider, by_provider):
    client = Client()
    client.force_login(User.objects.create_user("pilot", password="a password of its own"))
    page = client.post("/sign-in/university/", {"csrfmiddlewaretoken": ""}).content.decode()
    client.get(RETURN, provider.sign_in("vali", html.unescape(re.search(r'href="(http[^"]+)"', page)[1])))
    assert who(by_provider("vali")) == "pilot"
