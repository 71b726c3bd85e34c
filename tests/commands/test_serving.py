"""The real server and its worker."""

import json
import stat
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import requests

from tests.support.installation import Installation, stack_under_test
from tests.support.main_job import main_job
from tests.support.services import until

GOOD = {"revision": 0, "answer": {"sentiment": "positive"}}


def test_the_main_job_through_commands_and_the_api(installation):
    main_job(installation)


@pytest.mark.long
def test_the_first_start_is_private_and_offers_one_link(tmp_path):
    installation = Installation(tmp_path)
    with installation.serving():
        session = requests.Session()
        session.trust_env = False
        assert "Welcome" in session.get(installation.setup_link()).text
        assert "URLconf" not in session.get(f"{installation.url}/nothing/").text
        assert session.get(installation.url, headers={"Host": "example.org"}).status_code == 400
        assert "already in use" in installation.run("serve", "--port", installation.port, status=2).stderr
        if stack_under_test():
            ping = [sys.executable, "-m", "celery", "-A", "hakam", "inspect", "ping"]
            until(lambda: b"pong" in subprocess.run(ping, env=installation.environment, capture_output=True).stdout)
    home = installation.folder / "home"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, home / "secret-key")] == [0o700, 0o600]
    assert installation.python("from hakam_projects.accounts.models import User; print(User.objects.count())") == "0\n"


def project(installation, write, items, people):
    installation.run("project", "create", "p", "--template", "sentiment")
    installation.run("import", "p", write("a.txt", "".join(f"Gap {number}\n" for number in range(items))))
    return installation.annotators("p", [f"student{number}" for number in range(people)])


def status(installation):
    return json.loads(installation.run("project", "status", "p", "--json").stdout)


@pytest.mark.long
def test_twenty_people_ask_at_once_for_five_items(installation, write):
    people, start = project(installation, write, 5, 20), Barrier(20)

    def ask(person):
        start.wait()
        response = person.post("projects/p/next/")
        assert response.status_code in (200, 204)
        return response.json()["item"]["text"] if response.status_code == 200 else None

    with installation.serving(), ThreadPoolExecutor(20) as pool:
        assert Counter(pool.map(ask, people)) == {None: 10} | {f"Gap {number}": 2 for number in range(5)}


@pytest.mark.long
def test_a_race_of_submits_skips_and_second_tabs_fills_every_seat_once(installation, write):
    people = project(installation, write, 120, 6)

    def work(person, skips):
        done = set()
        while (response := person.post("projects/p/next/")).status_code == 200:
            held = response.json()
            skip = skips and held["id"] % 5 == 0
            response = person.post(
                f"assignments/{held['id']}/{'skip' if skip else 'submit'}/", json={"reason": "x"} | GOOD
            )
            assert response.status_code == 200, response.text
            done |= set() if skip else {held["item"]["text"]}
        assert response.status_code == 204
        return done

    with installation.serving(), ThreadPoolExecutor(8) as pool:
        tabs = [*people, *people[:2]]
        answered = list(pool.map(work, tabs, [False, False, False, True, True, True, False, False]))
        by_person = [answered[n] | (answered[6 + n] if n < 2 else set()) | work(people[n], False) for n in range(6)]
    assert Counter(text for texts in by_person for text in texts) == {f"Gap {number}": 2 for number in range(120)}
    assert status(installation).items() >= {"annotations": 240, "gold": 120}.items()


@pytest.mark.long
def test_after_the_server_is_killed_everyone_resumes_with_no_repeat_and_no_gap(installation, write):
    [person] = project(installation, write, 3, 1)
    with installation.serving() as server:
        first = person.post("projects/p/next/").json()
        second = person.post(f"assignments/{first['id']}/submit/", json=GOOD).json()["next"]
        server.kill()
    with installation.serving():
        assert person.post("projects/p/next/").json() == second
        assert person.post(f"assignments/{second['id']}/submit/", json=GOOD).json()["next"]["item"]["text"] == "Gap 2"
        lead = installation.run("user", "add", "lead", "--admin") and installation.api("lead")
        until(lambda: lead.get("projects/p/status/").json()["annotations"] == 2)
