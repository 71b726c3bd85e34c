import logging
import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from hakam.logs import Formatter
from hakam_projects.accounts import throttling
from hakam_projects.accounts.models import Attempt, User
from hakam_projects.administration.backups import tables
from hakam_projects.audit.models import Record
from hakam_projects.jobs import running
from hakam_projects.jobs.models import Job
from hakam_projects.projects import members
from hakam_projects.projects.models import Member, Project
from tests.projects.conftest import Person, run_jobs
from tests.support.files import tagged

PASSWORD = "correct horse"


@pytest.fixture
def admin(db):
    client = Client()
    client.force_login(User.objects.create_superuser("root"))
    return client


@pytest.fixture
def mails(settings, mailoutbox):
    settings.HAKAM_MAILS, settings.HAKAM_URL = True, "https://hakam.example"
    return lambda: (run_jobs(), mailoutbox)[1]


def sign_in(name, password=PASSWORD, address="10.0.0.1", **headers):
    return (
        Client(REMOTE_ADDR=address, **headers).post("/sign-in/", {"username": name, "password": password}).status_code
    )


def choose_password(link, password=PASSWORD):
    client = Client()
    opened = client.get(urlsplit(link).path)
    chosen = {"new_password1": password, "new_password2": password}
    return opened.status_code == 302 and client.post(opened.url, chosen).status_code == 302


def change(admin, name, what, **more):
    path = f"/administration/accounts/{User.objects.get(username=name).pk}/"
    return admin.post(path, {"change": what, **more}, follow=True).content.decode()


def test_guessing_stops_and_the_rest_of_the_lab_signs_in(db, monkeypatch):
    for name in ("ali", "vali"):
        User.objects.create_user(name, password=PASSWORD)
    assert [sign_in(name, "wrong") for name in ("ali", "ALI") * 6] == [200] * 10 + [429] * 2
    assert (sign_in("ali"), sign_in("vali"), sign_in("ali", address="10.0.0.2")) == (429, 302, 302)
    assert sign_in("ali", HTTP_X_FORWARDED_FOR="10.9.9.9") == 429
    monkeypatch.setattr(throttling, "SUSPECT", 5)
    assert [sign_in("other", "wrong") for _try in range(3)] == [200, 200, 429] and sign_in("vali") == 302
    monkeypatch.setattr(throttling, "TRIES_ANYWHERE", 10)
    assert sign_in("ali", address="10.0.0.3") == 429
    Attempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert sign_in("ali") == 302


def test_behind_a_proxy_only_its_own_word_on_the_address_counts(db, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    found = [sign_in("ali", "wrong", HTTP_X_FORWARDED_FOR=f"10.1.1.{n}, 10.0.0.7") for n in range(11)]
    assert found[-2:] == [200, 429] and sign_in("ali", "wrong", HTTP_X_FORWARDED_FOR="10.0.0.8") == 200


def test_a_forgotten_password_is_replaced_by_mail_once(db, mails):
    User.objects.create_user("ali", "ali@example.org", "the old one")
    pages = [Client().post("/sign-in/forgotten/", {"email": to}, follow=True) for to in ("ALI@example.org", "x@y.org")]
    assert all(b"a link is on its way" in each.content for each in pages)
    [mail] = mails()
    [link] = re.findall(r"https://hakam.example/\S+", mail.body)
    assert mail.to == ["ali@example.org"] and choose_password(link) and not choose_password(link)
    assert (sign_in("ali", "the old one"), sign_in("ali")) == (200, 302)
    for _try in range(5):
        Client().post("/sign-in/forgotten/", {"email": "ali@example.org"})
        mails()
    assert len(mails()) == 3


def test_without_mail_the_administrator_gives_a_link(admin):
    User.objects.create_user("ali", password="the old one")
    assert b"Ask its administrator" in Client().get("/sign-in/forgotten/").content
    assert choose_password(re.search(r'http://testserver/password/[^"]+', change(admin, "ali", "link"))[0])
    assert sign_in("ali") == 302


@pytest.mark.parametrize(
    "text",
    [
        "ali@example.org\nvali@example.org\nALI@example.org\n",
        '\ufeffGroup 4\r\n\r\nName;Mail\r\n"Aliyev, Ali";ali@example.org\r\n;\r\nVali;vali@example.org\r\n',
        '"Ali A" <ali@example.org>, Vali <vali@example.org>',
        "1\tAli\tali@example.org\t20\n2\tVali\tvali@example.org\t21",
        "Username\nali\n\n vali \n",
    ],
)
def test_a_class_list_as_people_have_it(study, text):
    made = study("sentiment", ["Bir."])
    invited = made.lead.call("post", "class/", {"people": text})
    assert [each["name"] for each in invited] == ["ali", "vali"] and choose_password(invited[0]["link"])
    assert Person("vali", made.slug).next()["item"]["text"] == "Bir."
    assert [(each["new"], each["link"]) for each in made.lead.call("post", "class/", {"people": text})] == [
        (False, "")
    ] * 2


@pytest.mark.parametrize("text", ["ali@example.org\nVali Valiyev", "ali\nVali Valiyev", "ali@example.org\nvali@"])
def test_a_class_list_with_a_fault_invites_nobody(study, text):
    assert "Line 2" in study("pos").lead.page("people/class/", {"people": text}) and User.objects.count() == 1


def test_new_people_who_share_the_start_of_an_address_get_names_of_their_own(study):
    made = study("pos")
    members.named(Project.objects.get(), "ali")  # imported work
    invited = made.lead.call("post", "class/", {"people": "ali@example.org, Ali@example.com"})
    assert [each["name"] for each in invited] == ["ali", "Ali2"]
    assert set(Member.objects.filter(annotator=True, lead=False).values_list("name", flat=True)) == {"ali (2)", "Ali2"}


def test_a_class_gets_its_links_by_mail_and_a_namesake_stays_apart(study, hakam, write, mails):
    made = study("pos")
    printed = hakam("project", "class", made.slug, write("class.csv", "lead@example.org")).stdout
    assert printed == "lead2\tlead@example.org\tmailed\n" and "Your name there is lead2" in mails()[0].body


def test_deactivating_shuts_every_door_at_once_and_keeps_the_work(study, admin, hakam):
    made = study("sentiment", ["Bir.", "Ikki."], overlap=1)
    ali = made.person("ali")
    ali.answer({"sentiment": "positive"})
    link = hakam("user", "link", "ali").stdout.strip()
    change(admin, "ali", "deactivate")
    ali.next(status=401)
    assert ali.get("/").status_code == 302 and not choose_password(link) and made.status("annotations") == (1,)
    hakam("user", "change", "ali", "reactivate")
    ali.next()
    change(admin, "ali", "revoke-tokens")
    ali.next(status=401)
    assert all("only administrator" in change(admin, "root", what) for what in ("deactivate", "demote"))


def test_anonymising_leaves_the_work_and_no_trace_of_the_name(study, admin):
    made = study("sentiment", ["Bir.", "Ikki.", "Uch."])
    for name in ("zulfiya", "ali"):
        made.person(name).answer({"sentiment": "positive"}, {"sentiment": "negative"})
    upload = {"file": made.write("a.csv", "text,sentiment\nUch.,neutral").open(), "annotator": "Zulfiya"}
    made.lead.post(f"/api/v1/projects/{made.slug}/imports/", upload, format="multipart")
    User.objects.filter(username="zulfiya").update(email="zulfiya@example.org")
    before = made.agreement()["sentiment"]["measures"], made.export("jsonl", "--annotator", "zulfiya")
    assert len(before[1]) == 3 and "type its name" in change(admin, "zulfiya", "anonymise")
    change(admin, "zulfiya", "anonymise", confirm="zulfiya")
    name = User.objects.get(is_active=False).username
    assert (made.agreement()["sentiment"]["measures"], made.export("jsonl", "--annotator", name)) == before
    stored = {label: str(list(tables.read(table._base_manager.all()))) for label, table in tables.every().items()}
    assert {label: rows for label, rows in stored.items() if "zulfiya" in rows.lower()} == {}


def test_anonymising_reaches_filtered_figures_and_the_findings_of_rules(study, hakam):
    made = study("pos")
    made.work(zulfiya=[{"tokens": ["Bir", "gap"], "upos": ["NUM", None]}], ali=tagged("Bir/NUM gap/NOUN"))
    screening = f"tasks/{made.project.tasks.get().pk}/screening/"
    made.person("zulfiya"), made.lead.call("post", screening, status=202)
    made.lead.call("get", "agreement/?annotator=zulfiya"), made.lead.call("get", "agreement/?since=2000-01-01")
    run_jobs()
    name = hakam("user", "anonymise", "zulfiya", "--yes").stdout.strip()
    run_jobs()
    stored = {label: str(list(tables.read(table._base_manager.all()))) for label, table in tables.every().items()}
    assert [label for label, rows in stored.items() if "zulfiya" in rows.lower()] == []
    assert [each["annotator"] for each in made.lead.call("get", screening)["findings"]] == [name]


def test_the_log_says_who_changed_whose_roles_and_a_lead_sees_only_their_project(study, admin):
    made, other = study("pos"), study("pos")
    other.person("elsewhere")
    made.person("ali")
    made.lead.call("put", f"members/{made.project.members.get(name='ali').pk}/", {"roles": ["adjudicator"]})
    last = Record.objects.values_list("actor_name", "person_name", "slug", "detail").last()
    assert last == ("lead", "ali", made.slug, "annotator → adjudicator")
    assert "annotator → adjudicator" in made.lead.page("log/") and "elsewhere" not in made.lead.page("log/")
    found = admin.get("/administration/log/?q=elsewhere&action=roles").content.decode()
    assert "A command" in found and "adjudicator" not in found


def test_the_administrator_sees_a_failed_job_and_runs_it_again(study, admin, monkeypatch):
    def full(*_arguments, **_options):
        raise OSError(28, "No space left on device")

    made = study("sentiment", ["Bir."])
    export = made.lead.call("post", "exports/", {"format": "csv"}, 202)
    with monkeypatch.context() as patch:
        patch.setattr("hakam_projects.exchange.exporting.run", full)
        running.run(job := Job.objects.get(kind="export").pk)
    page = admin.get("/administration/").content.decode()
    assert all(each in page for each in ("No space left on device", made.slug, "No worker", "no backup"))
    assert b"lead" in admin.get("/administration/accounts/?q=LEA").content
    admin.post(f"/administration/jobs/{job}/retry/")
    run_jobs()
    assert made.lead.call("get", f"exports/{export['id']}/")["state"] == "done"


def test_without_its_database_the_server_is_alive_but_not_ready_and_says_so(study, monkeypatch):
    def gone(*_arguments):
        raise OperationalError("connection refused")

    made = study("pos")
    made.lead.raise_request_exception = False
    assert Client().get("/ready/").status_code == 200
    with monkeypatch.context() as patch:
        patch.setattr("django.db.backends.utils.CursorWrapper._execute", gone)
        assert (Client().get("/health/").status_code, Client().get("/ready/").status_code) == (200, 503)
        assert "Saved work is safe" in made.lead.call("get", "", status=503)["detail"]


def test_a_crash_is_logged_with_its_place_but_without_its_link_or_its_text(db, monkeypatch, caplog):
    def crash():
        try:
            {}["corpus" + " text"]
        except KeyError as error:
            raise ValueError(f"near {error}") from error

    monkeypatch.setattr("hakam_projects.projects.members.open_invitations", crash)
    Client(raise_request_exception=False).get("/join/" + "hidden".upper() + "/")
    logging.getLogger("any").error("redis://:%s@host/0", "HIDDEN")
    logged = "\n".join(map(Formatter().format, caplog.records))
    assert "in crash" in logged and "KeyError" in logged and "HIDDEN" not in logged and "corpus text" not in logged


def test_pages_run_only_our_own_scripts(db):
    policy = Client().get("/sign-in/")["Content-Security-Policy"]
    assert "script-src 'self';" in policy and "default-src 'none'" in policy


def test_limits_on_depth_size_and_rate(study, settings, monkeypatch):
    made = study("pos")
    path = f"/api/v1/projects/{made.slug}/next/"

    def sent(body, **more):
        return made.lead.generic("PATCH", path[:-5], body, "application/json", **more)

    nested = [sent('{"x":' + "[" * depth + "]" * depth + "}") for depth in (49, 50, 1_000_000)]
    assert {each.status_code for each in nested} == {400}  # the first for its unknown key alone
    assert list(nested[0].json()) == ["x"] and "50 levels" in nested[1].json()["detail"]
    assert sent("{}", CONTENT_LENGTH=11 * 2**20).status_code == 413
    assert Client().post("/sign-in/", {}, CONTENT_LENGTH=11 * 2**20).status_code == 413
    assert made.lead.post(path, {"a": 1}, format="multipart", CONTENT_LENGTH=2**31 + 1).status_code == 413
    settings.HAKAM_RATE, now = 3, [0]
    monkeypatch.setattr("hakam.middleware.monotonic", lambda: now[0])
    client = Client()
    assert [client.get("/health/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert client.get("/health/", headers={"Authorization": "Token other"}).status_code == 200
    now[0] = 1
    assert client.get("/health/").status_code == 200
