"""Settings, upgrades and the files of deploy/."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from hashlib import sha256
from itertools import compress
from runpy import run_path

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured

import hakam.settings
from tests.conftest import ROOT
from tests.support.deployment import DEPLOY, command_of
from tests.support.files import jsonl
from tests.support.installation import Installation, stack_under_test

__test__ = not stack_under_test()  # one stack is enough for these

OIDC = {"OIDC_ISSUER": "https://login.example.edu", "OIDC_CLIENT_ID": "hakam"}


@pytest.mark.parametrize(
    "name, given",
    [
        ("HAKAM_URL", "hakam.example.edu"),
        ("HAKAM_URL", "https://example.edu/hakam"),
        ("DATABASE_URL", "mysql://user:SECRET@host/name"),
        ("DATABASE_URL", "postgres://user:SECRET@host:port/name"),
        ("DATABASE_URL", "postgres://user:SECRET@host"),
        ("REDIS_URL", "localhost:6379"),
        ("EMAIL_URL", "user:SECRET@mail.example.edu"),
        ("HAKAM_MAIL_FROM", "Hakam"),
        ("HAKAM_SECRET_KEY", "SECRET"),
        ("HAKAM_TIME_ZONE", "Tashkent"),
        ("HAKAM_DEBUG", "maybe"),
        ("HAKAM_DEBUG", {"HAKAM_DEBUG": "yes", "HAKAM_URL": "https://hakam.example.edu"}),
        ("HAKAM_RATE", "0"),
        ("OIDC_CLIENT_SECRET", OIDC),
        ("OIDC_ISSUER", OIDC | {"OIDC_ISSUER": "http://login.example.edu"}),
        ("LDAP_BASE", {"LDAP_URL": "ldaps://ldap.example.edu"}),
        ("LDAP_URL", {"LDAP_BASE": "dc=edu"}),
        ("DATABSE_URL", "postgres://user:SECRET@host/name"),
    ],
)
def test_a_wrong_setting_is_named_and_not_repeated(monkeypatch, name, given):
    for variable, value in (given if isinstance(given, dict) else {name: given}).items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name} ") as refusal:
        run_path(hakam.settings.__file__)
    assert "SECRET" not in str(refusal.value).removeprefix(name)


def test_the_example_settings_pass_the_deployment_check_and_a_wrong_one_stops_the_start(tmp_path):
    site = Installation(tmp_path, {})
    site.environment |= dict(re.findall(r"(?m)^(\w+)=(.*)$", (DEPLOY / "settings.env").read_text()))
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(check, env=site.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    site.environment["HAKAM_TIME_ZONE"] = "Tashkent"
    assert (
        site.run("upgrade", status=2).stderr == "Error: HAKAM_TIME_ZONE must name a time zone, such as Asia/Tashkent.\n"
    )


def test_compose_runs_the_commands_of_the_units():
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    for name, command in (
        ("worker", command_of("worker")),
        ("beat", command_of("beat")),
        ("upgrade", command_of("web", "ExecStartPre")),
        ("backup", command_of("backup")),
    ):
        assert " ".join(command[1:]) in str(services[name]["command"])
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


def test_systemd_accepts_the_units(tmp_path):
    command = shutil.which("systemd-analyze") or pytest.skip("this test needs systemd-analyze")
    for unit in (DEPLOY / "systemd").glob("hakam-*"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/hakam/bin", f"{sys.prefix}/bin"))
    done = subprocess.run([command, "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "hakam" in line]) == (0, [])


def cut_down(today, then, migrations, present):
    """An archive as the Hakam with only those migrations wrote it. `present` has its tables' columns."""
    with zipfile.ZipFile(today) as whole, zipfile.ZipFile(then, "w") as part:
        manifest, tables = json.loads(whole.read("manifest.json")), {}
        for label, table in manifest["tables"].items():
            kept = [(label.replace(".", "_"), name) in present for name in table["columns"]]
            if any(kept):
                rows = map(json.loads, whole.read(f"tables/{label}.jsonl").splitlines())
                content = jsonl(*(list(compress(row, kept)) for row in rows)).encode()
                part.writestr(f"tables/{label}.jsonl", content)
                columns = list(compress(table["columns"], kept))
                tables[label] = table | {"columns": columns, "sha256": sha256(content).hexdigest()}
        known = [each for each in manifest["migrations"] if each in migrations]
        part.writestr("manifest.json", json.dumps(manifest | {"migrations": known, "tables": tables}))


@pytest.mark.long
def test_an_older_database_is_copied_before_it_is_upgraded_and_an_older_archive_loads(tmp_path):
    old, new = Installation(tmp_path / "old", {}), Installation(tmp_path / "new")
    old.python(
        "from django.core.management import call_command\n"
        "from hakam.cli import main\n"
        "for command in ('project create pilot --template ner', 'user add ali', 'backup all.zip'):\n"
        "    main(command.split(), standalone_mode=False)\n"
        "call_command('migrate', 'accounts', '0001', skip_checks=True)\n"
        "call_command('migrate', 'audit', 'zero', skip_checks=True)\n"
    )
    assert "A copy of it as it was" in old.run("upgrade").stderr
    [copy] = (old.folder / "home/before-upgrade").iterdir()
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT slug FROM projects_project").fetchall() == [("pilot",)]
        assert not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'audit_record'").fetchall()
        applied = [list(row) for row in database.execute("SELECT app, name FROM django_migrations")]
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        present = set(database.execute(columns))

    cut_down(old.folder / "all.zip", new.folder / "then.zip", applied, present)
    new.run("restore", "then.zip")
    new.run("project", "member", "pilot", "ali", "--role", "lead")

    with closing(sqlite3.connect(old.folder / "home/hakam.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', '9999_later', '2100-01-01')"
        )
    assert "A newer Hakam" in old.run("upgrade", status=2).stderr
