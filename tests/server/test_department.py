"""What needs PostgreSQL and Redis. It is collected with --server."""

import shutil
import zipfile
from contextlib import ExitStack, contextmanager

import pytest
import requests

from tests.support import crowd, deployment
from tests.support.installation import Installation, stack_under_test
from tests.support.main_job import main_job
from tests.support.services import until

__test__ = bool(stack_under_test())

_SEEN = """
import json, sys
from hakam.cli import main
from hakam_projects.accounts.models import User
from hakam_projects.adjudication import provenance
from hakam_projects.annotation.models import Item
from hakam_projects.projects import access
from hakam_projects.quality import agreement, progress
from hakam_projects.quality.models import Measurement
lead = access.enter(User.objects.get(username="lead"), "crowd")
progress.refresh(lead.project)
agreement.agreement_job(lead.project_id, lambda share: None)
print(json.dumps(Measurement.objects.get().layers, sort_keys=True))
for item in Item.objects.filter(version__gt=0).exclude(state="open").order_by("position"):
    print(json.dumps(provenance.history(lead, item), default=str))
for whose in ([], ["--annotator", "student0"], ["--annotator", "student7"]):
    main(["export", "crowd", "--output", "out.jsonl", *whose], standalone_mode=False)
    print(open("out.jsonl").read())
"""


class Deployed(Installation):
    """Its web server, worker and beat are those of the systemd units, behind the Caddyfile."""

    @contextmanager
    def serving(self):
        with ExitStack() as stack:
            for unit in ("web", "worker", "beat"):
                stack.enter_context(deployment.service(self, unit))
            yield

    def api(self, name):
        client = super().api(name)
        client.base, client.verify = f"{self.public}/api/v1/", self.authority
        return client

    def setup_link(self):
        return self.run(*deployment.command_of("web", "ExecStartPre")[1:]).stdout.strip()


def test_the_main_job_behind_the_proxy(tmp_path, monkeypatch):
    shutil.which("caddy") or pytest.skip("this test needs caddy")
    site = Deployed(tmp_path)
    with deployment.proxy(site) as proxy:
        site.url = site.public = site.environment["HAKAM_URL"]
        site.authority = proxy.authority
        monkeypatch.setattr(requests.adapters, "DEFAULT_CA_BUNDLE_PATH", proxy.authority)
        with site.serving():
            monkeypatch.setattr(site, "serving", ExitStack)
            main_job(site)
            visitor, link = requests.Session(), site.setup_link()
            visitor.trust_env = False
            assert "max-age" in visitor.get(link).headers["Strict-Transport-Security"]
            form = {"username": "root", "password1": "correct horse", "password2": "correct horse"}
            form["csrfmiddlewaretoken"] = visitor.cookies["csrftoken"]
            assert "New project" in visitor.post(link, form, headers={"Origin": site.url}).text
            assert [each.secure for each in visitor.cookies] == [True, True]
            assert visitor.get(f"{site.url}/ready/").json() == dict.fromkeys(
                ["database", "files", "worker", "redis"], True
            )
            assert visitor.get(f"http://127.0.0.1:{site.port}/", allow_redirects=False).status_code == 301
            site.run("backup", tmp_path, *deployment.command_of("backup")[3:])
            assert "no backup" not in visitor.get(f"{site.url}/administration/").text
    logs = "".join(each.read_text() for each in tmp_path.glob("*.log"))
    assert not any(each in logs for each in ("Traceback", "Temur", "correct horse", link.split("/")[-2]))


def test_a_backup_under_load_goes_from_sqlite_to_postgresql_and_back(tmp_path):
    laptop, direct, back = (Installation(tmp_path / name, {}).prepared() for name in ("laptop", "direct", "back"))
    server, people = Installation(tmp_path / "server"), crowd.Crowd(laptop, 800, thinking=0.4)
    with laptop.serving(), people.working():
        people.goes_on(60)
        until(lambda: people.lead.post("projects/crowd/disputes/next/").content)
        before = list(people.saves)
        laptop.run("backup", tmp_path / "first.zip")
        assert len(people.saves) > len(before) and not people.repeats
    server.run("restore", tmp_path / "first.zip")
    server.run("backup", tmp_path / "second.zip")
    assert list(crowd.faults_in_saves(crowd.state_of(server), before)) == []
    with zipfile.ZipFile(tmp_path / "first.zip") as first, zipfile.ZipFile(tmp_path / "second.zip") as second:
        differing = {name for name in first.namelist() if first.read(name) != second.read(name)}
    assert differing == {"manifest.json", "tables/audit.record.jsonl"}  # which has the restore

    direct.run("restore", tmp_path / "first.zip")
    back.run("restore", tmp_path / "second.zip")
    # Gold that was still to be made when the backup was taken is dated by each installation's clock.
    frozen = "from django.utils import timezone\nfrom hakam_projects.adjudication.models import Gold\n"
    frozen += "Gold._meta.get_field('created_at').__dict__['_get_default'] = lambda: '2100-01-01T00:00Z'\n"
    seen = [each.python(frozen + _SEEN) for each in (direct, server, back)]
    assert seen[0] == seen[1] == seen[2] and "unanimous" in seen[0] and "alpha" in seen[0]
