"""Hakam as its users run it: real commands, a real server and its worker, with a data folder of their own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

import psycopg
import requests

from tests.support.services import INSTALLATION_VARIABLES, free_port, listening, until

_redis_databases = count(1)


def stack_under_test():
    return {name: url for name in ("DATABASE_URL", "REDIS_URL") if (url := os.environ.get(f"HAKAM_TEST_{name}"))}


class Installation:
    def __init__(self, folder, stack=None, command=(sys.executable, "-m", "hakam")):
        self.folder, self.command, self.port = Path(folder), list(command), free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {name: value for name, value in os.environ.items() if name not in INSTALLATION_VARIABLES}
        self.environment["PYTHONWARNINGS"] = "ignore:You're running the worker with superuser"
        self.environment["HAKAM_HOME"] = str(self.folder / "home")
        stack = stack_under_test() if stack is None else stack
        if stack:
            name = f"hakam_{uuid4().hex}"
            with psycopg.connect(stack["DATABASE_URL"], autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            self.environment["DATABASE_URL"] = f"{stack['DATABASE_URL'].rpartition('/')[0]}/{name}"
            self.environment["REDIS_URL"] = f"{stack['REDIS_URL'].rpartition('/')[0]}/{next(_redis_databases)}"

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
