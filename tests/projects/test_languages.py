"""Who gets which language."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.humanize.templatetags.humanize import intcomma, naturaltime
from django.db import connection
from django.db.models import F
from django.template.defaultfilters import date, floatformat
from django.test import Client
from django.test.utils import CaptureQueriesContext

from hakam_projects.accounts.models import User
from hakam_projects.annotation.models import Annotation
from hakam_projects.jobs import running
from hakam_projects.jobs.models import Job
from hakam_projects.languages import speaking
from hakam_projects.projects import members
from hakam_projects.projects.models import Role
from tests.projects.conftest import run_jobs
from tests.projects.test_rules import NO_CASE, answer
from tests.support.pseudo import disguised, pseudo  # noqa: F401

pytestmark = pytest.mark.usefixtures("pseudo")
RUSSIAN = {"HTTP_ACCEPT_LANGUAGE": "ru"}


def spoken(response):
    return re.search(r'<html lang="(\w+)"', response.content.decode())[1]


def browser(person, language):
    client = Client()
    client.force_login(person.user)
    client.post("/language/", {"language": language})
    return client


@pytest.mark.parametrize("accepted, found", [("", "en"), ("de, uz-Latn-UZ;q=0.8, ru;q=0.5", "uz"), ("ar-EG", "ar")])
def test_the_browser_decides_until_someone_chooses(db, accepted, found):
    client = Client(HTTP_ACCEPT_LANGUAGE=accepted)
    assert spoken(client.get("/sign-in/")) == found
    assert spoken(client.post("/language/", {"language": "ru", "next": "/sign-in/"}, follow=True)) == "ru"


def test_the_picker_takes_only_our_languages_and_addresses(db, client):
    assert client.post("/language/", {"language": "de"}).status_code == 400
    for elsewhere in ("//example.org/", "https://example.org/", "/a\nb"):
        assert client.post("/language/", {"language": "uz", "next": elsewhere})["Location"] == "/"


def test_a_choice_on_an_invitation_goes_to_the_account_and_not_to_the_next_person(study, client):
    path = f"/join/{members.invite(study('sentiment').project, Role.ANNOTATOR).secret}/"
    assert spoken(client.post("/language/", {"language": "ar", "next": path}, follow=True)) == "ar"
    client.post(path, {"username": "layla", "password1": "qiyin-parol-7", "password2": "qiyin-parol-7"})
    client.post("/sign-out/")
    assert spoken(client.get("/sign-in/")) == "en"
    client.post("/language/", {"language": "uz"})
    assert spoken(client.post("/sign-in/", {"username": "layla", "password": "qiyin-parol-7"}, follow=True)) == "ar"
    client.post("/language/", {"language": ""})
    assert spoken(client.get("/account/", **RUSSIAN)) == "ru"


def test_a_program_gets_english_unless_it_asks_and_no_call_costs_a_query_more(study, settings):
    made = study("sentiment", ["Bir."])
    editor, url = browser(made.lead, "ru"), f"/api/v1/projects/{made.slug}/next/"
    english = "You are not an annotator in this project. A lead can give you that role."
    made.lead.cookies["language"] = "ru"
    assert made.lead.post(url).json() == {"detail": english}
    assert made.lead.post(url, **RUSSIAN).json() == editor.post(url).json() == {"detail": disguised(english)}

    def queries():
        with CaptureQueriesContext(connection) as seen:
            for client in (made.lead, editor):
                client.handler.load_middleware()
                client.post(url)
        return len(seen)

    with_languages = queries()
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "language" not in each]
    assert queries() == with_languages


def test_a_job_answers_in_the_language_of_its_request(study):
    made = study("sentiment")
    errors = []
    for headers in (RUSSIAN, {}):
        with made.write("a.jsonl", '{"text": "Bir."}\n[').open() as file:
            url = f"/api/v1/projects/{made.slug}/imports/"
            started = made.lead.post(url, {"file": file}, format="multipart", **headers).json()
        run_jobs()
        errors.append(made.lead.call("get", f"imports/{started['id']}/")["error"])
    assert "a.jsonl, жжжж 2" in errors[0] and "a.jsonl, line 2" in errors[1]


def test_a_shared_jobs_failure_is_worded_for_each_reader(study):
    made = study("sentiment", ["Bir."])
    run_jobs()
    job = Job.objects.create(kind="refresh", subject=made.project.pk, attempts=3, language="ru")
    running.run(job.pk)
    User.objects.update(is_superuser=True)
    assert "was interrupted 3 times" in browser(made.lead, "en").get("/administration/").content.decode()
    assert disguised("was interrupted 3 times") in browser(made.lead, "ru").get("/administration/").content.decode()


def test_a_broken_rule_is_worded_for_each_reader(study):
    made = study("treebank", ["U keldi"])
    rules = f"tasks/{made.project.tasks.get().pk}/rules/"
    made.lead.call("put", rules, {"rules": [NO_CASE]})
    ali = made.person("ali")
    ali.defaults.update(RUSSIAN)
    ali.submit(ali.next(), answer(features="Case=Nom"))
    made.lead.call("put", rules, {"rules": []})
    assert made.lead.call("get", "agenda/")["flagged"][0]["rules"] == ["“keldi”: VERB in upos rules out Case in feats."]
    page = browser(made.lead, "ru").get(f"/p/{made.slug}/cases/").content.decode()
    assert "“keldi”: VERB жж upos жжжжж жжж Case жж feats." in page


def test_files_are_the_same_whoever_asks_for_them(study):
    made = study("sentiment")
    texts = [{"text": f"Gap {n}", "sentiment": "neutral" if n % 3 else "positive", "kind": n % 5} for n in range(40)]
    made.work(ali=texts, vali=texts)
    run_jobs()
    made.lead.defaults.update(RUSSIAN)
    wanted = {"name": "v1", "formats": ["jsonl"], "sharing": "open", "groups": ["kind"], "ratios": [50, 25, 25]}
    release = made.lead.call("post", "releases/", wanted, 202)
    run_jobs()
    with zipfile.ZipFile(io.BytesIO(made.project.releases.get().archive(whole=True).read_bytes())) as archive:
        content = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "since tied items stay together" in content and "ж" not in content
    assert disguised("since tied items stay together") in made.lead.page(f"releases/{release['id']}/")
    folder = f"/p/{made.slug}/agreement/{made.layer('sentiment')['id']}"
    for url in (f"{folder}/{name}" for name in ("figures.csv", "figures.json", "measures.svg", "methods.tex")):
        replies = [browser(made.lead, language).get(url) for language in ("en", "ru")]
        assert replies[0].status_code == 200 and replies[0].content == replies[1].content


def test_mail_is_in_the_recipients_language(study, settings, mailoutbox):
    settings.HAKAM_MAILS, settings.HAKAM_URL = True, "http://testserver"
    made = study("sentiment", ["Bir.", "Ikki."])
    other = made.person("olga", "lead")
    other.user.set_password("qiyin-parol-7")
    other.user.save()
    Client(**RUSSIAN).post("/sign-in/", {"username": "olga", "password": "qiyin-parol-7"})
    for name in ("lead", "olga"):
        User.objects.filter(username=name).update(email=f"{name}@example.org")
    made.person("ali").answer({"sentiment": "neutral"})
    Annotation.objects.update(created_at=F("created_at") - timedelta(days=8))
    Client().post("/sign-in/forgotten/", {"email": "olga@example.org"})
    made.lead.post(f"/p/{made.slug}/people/class/", {"people": "new@example.org"}, format="multipart", **RUSSIAN)
    run_jobs()
    found = sorted((mail.to[0].partition("@")[0], "ж" in mail.subject, "ж" in mail.body) for mail in mailoutbox)
    assert found == [("lead", False, False), ("new", True, True), ("olga", True, True), ("olga", True, True)]


@pytest.mark.parametrize(
    "language, count, share, day",
    [
        ("uz", "12\xa0345", "0,50", "2027-yil 2-yanvar"),
        ("ru", "12\xa0345", "0,50", "2 января 2027 г."),
        ("ar", "12,345", "0.50", "2 يناير 2027"),
    ],
)
def test_numbers_and_dates(language, count, share, day):
    moment = datetime(2027, 1, 2, 14, 5, tzinfo=UTC)
    with speaking(language):
        assert (intcomma(12345), floatformat(0.5, 2), date(moment).lower()) == (count, share, day)
        assert "14:05" in date(moment, "DATETIME_FORMAT")
        assert "ago" not in naturaltime(datetime.now(UTC) - timedelta(hours=3))
