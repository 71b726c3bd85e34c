"""Hakam as its users run it: real commands, a real server and its worker, with a data folder of their own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import redis
import requests
from filelock import FileLock

from tests.support.services import INSTALLATION_VARIABLES, free_port, listening, until

TEMPLATES = "HAKAM_TEST_TEMPLATES"  # names a folder that the workers of one run share


def stack_under_test():
    return {name: url for name in ("DATABASE_URL", "REDIS_URL") if (url := os.environ.get(f"HAKAM_TEST_{name}"))}


def _administer(stack, *statements):
    with psycopg.connect(stack["DATABASE_URL"], autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def migrated_template(stack):
    """An installation that has its tables, made once in a run: its SQLite file, or its database's name."""
    note = Path(os.environ[TEMPLATES], "postgresql" if stack else "sqlite")
    with FileLock(note.with_suffix(".lock")):
        if not note.exists():
            made = Installation(note.with_suffix(".folder"), stack)
            made.python("from django.db import connection\nconnection.close()")
            note.write_text(made.database)
    return note.read_text()


class Installation:
    """It starts as a user's does, with no data folder and no tables."""

    def __init__(self, folder, stack=None, command=(sys.executable, "-m", "hakam")):
        self.folder, self.command, self.port = Path(folder), list(command), free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {name: value for name, value in os.environ.items() if name not in INSTALLATION_VARIABLES}
        self.environment["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
        self.environment["HAKAM_HOME"] = str(self.folder / "home")
        self.stack = stack = stack_under_test() if stack is None else stack
        self.database = f"hakam_{uuid4().hex}" if stack else str(self.folder / "home/hakam.sqlite3")
        if stack:
            _administer(stack, f"CREATE DATABASE {self.database}")
            with redis.Redis.from_url(stack["REDIS_URL"]) as broker:  # it counts for all of pytest's workers
                number = broker.incr("installations")
            self.environment["DATABASE_URL"] = f"{stack['DATABASE_URL'].rpartition('/')[0]}/{self.database}"
            self.environment["REDIS_URL"] = f"{stack['REDIS_URL'].rpartition('/')[0]}/{number}"

    def prepared(self):
        """Saves a test some seconds: the tables are copied instead of migrated, and passwords are hashed cheaply."""
        template = migrated_template(self.stack)
        if self.stack:
            name = self.database
            _administer(self.stack, f"DROP DATABASE {name}", f"CREATE DATABASE {name} TEMPLATE {template}")
        else:
            (self.folder / "home").mkdir(mode=0o700)
            shutil.copy(template, self.database)
        paths = [self.environment.get("PYTHONPATH"), str(Path(__file__).parent / "settings")]
        self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.environment["DJANGO_SETTINGS_MODULE"] = "cheap_passwords"
        return self

    def run(self, *arguments, status=0):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def python(self, code):
        """What the code prints, run with Django set up."""
        prelude = "from hakam.cli.database import opened\nwith opened(): pass\n"
        command = [sys.executable, "-c", prelude + code]
        return subprocess.check_output(command, env=self.environment, cwd=self.folder, encoding="utf-8")

    def annotators(self, slug, names, before=()):
        """API clients of new accounts that annotate in the project, made in one process with the commands `before`."""
        tokens = self.python(
            "import contextlib, io\n"
            "from hakam.cli import main\n"
            f"for command in {list(before)!r}:\n"
            "    with contextlib.redirect_stdout(out := io.StringIO()), contextlib.redirect_stderr(out):\n"
            "        main(command, standalone_mode=False)\n"
            "from hakam_projects.accounts import models, tokens\n"
            "from hakam_projects.projects import members\n"
            "from hakam_projects.projects.models import Project, Role\n"
            f"for name in {list(names)!r}:\n"
            "    print(tokens.issue(models.User.objects.get_or_create(username=name)[0]))\n"
            f"    members.add(Project.objects.get(slug={slug!r}), name, Role.ANNOTATOR)\n"
        )
        return [Api(self.url, token) for token in tokens.split()]

    def api(self, name):
        return Api(self.url, self.run("user", "token", name).stdout.strip())

    @contextmanager
    def serving(self, *options):
        output, log = self.folder / "serve.out", self.folder / "serve.log"
        command = [*self.command, "serve", "--port", str(self.port), *options]
        with (
            output.open("w") as out,
            log.open("w") as err,
            subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=out, stderr=err) as server,
        ):
            try:
                until(lambda: server.poll() is not None or (output.read_text() and listening(self.port)))
                assert server.poll() is None, log.read_text()
                yield server
            finally:
                server.terminate()
        assert "Traceback" not in log.read_text(), log.read_text()

    def setup_link(self):
        return until(
            lambda: next((line for line in (self.folder / "serve.out").read_text().split() if "/setup/" in line), None)
        )


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.base, self.trust_env = f"{url}/api/v1/", False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, url, **options):
        return super().request(method, self.base + url, timeout=120, **options)

    def finished(self, path):
        """An import or export, once its job has ended."""
        return until(lambda: (found := self.get(path).json())["state"] not in ("running", "previewing") and found, 600)
