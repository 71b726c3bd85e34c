"""The installation under measurement: its processes, and clients that add as little time as they can."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from tests.support.installation import Installation
from tests.support.services import Process, listening, until

ROOT = Path(__file__).parents[1]
LONGEST = 3600  # seconds that anything may take
# A child's peak memory starts from that of its parent, so a small process starts the command.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_pid, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", os.waitstatus_to_exitcode(status), time.perf_counter() - started, used.ru_maxrss, file=sys.stderr)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(hakam: Installation, *arguments: object, command: tuple[str, ...] = ()) -> Timing:
    """A whole process, with its start."""
    words = [sys.executable, "-S", "-c", _LAUNCHER, *(command or hakam.command), *map(str, arguments)]
    done = subprocess.run(words, env=hakam.environment, capture_output=True, encoding="utf-8", check=True)
    status, seconds, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    if status not in (0, 1) or "Traceback" in done.stderr:  # 1 says that a check found something
        raise SystemExit(f"{arguments} failed: {done.stderr[-3000:]}")
    return Timing(seconds, kilobytes / 1024, done.stdout)


class Reply(NamedTuple):
    status: int
    body: bytes
    seconds: float
    queries: int

    def json(self) -> Any:
        return json.loads(self.body or "null")


class Client:
    def __init__(self, port: int, credentials: Mapping[str, str]) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=LONGEST)
        self._credentials, self._used = credentials, 0.0

    def send(self, method: str, path: str, body: Any = None, *, count: bool = False) -> Reply:
        """A body with a `Path` in it goes as a form."""
        kind, content = "application/json", None if body is None else json.dumps(body, default=str).encode()
        if body and any(isinstance(each, Path) for each in body.values()):
            kind, content = _form(body)
        headers = {"Content-Type": kind, **self._credentials, **({"Count": "yes"} if count else {})}
        started = time.perf_counter()
        if started - self._used > 60:  # or the server may be the one to hang up
            self._connection.close()
        self._used = started
        self._connection.request(method, path, content, headers)
        response = self._connection.getresponse()
        received = response.read()
        return Reply(response.status, received, time.perf_counter() - started, int(response.getheader("Queries", 0)))

    def call(self, method: str, path: str, body: Any = None, *, count: bool = False) -> Reply:
        """A call under /api/v1/, which must succeed."""
        reply = self.send(method, f"/api/v1/{path}", body, count=count)
        if reply.status >= 300:
            raise SystemExit(f"{method} {path} answered {reply.status}: {reply.body[:500]!r}")
        return reply

    def get(self, path: str) -> Any:
        return self.call("GET", path).json()

    def finished(self, path: str) -> Any:
        """An import or export, once its job has ended."""
        found = until(lambda: (found := self.get(path))["state"] not in ("running", "previewing") and found, LONGEST)
        if found["state"] == "failed":
            raise SystemExit(f"{path} failed: {found['error']}")
        return found


def _form(fields: Mapping[str, Any]) -> tuple[str, bytes]:
    from urllib3 import encode_multipart_formdata

    parts = {name: (each.name, each.read_bytes()) if isinstance(each, Path) else each for name, each in fields.items()}
    content, kind = encode_multipart_formdata(parts, uuid4().hex)
    return kind, content


class Department:
    def __init__(self, hakam: Installation, size: int) -> None:
        self.hakam, self.size, self.folder = hakam, size, hakam.folder
        self.postgresql = "DATABASE_URL" in hakam.environment
        self.page_target = 100 if size <= 100_000 else 200
        self.secrets: dict[str, list[str]] = {}  # by name: a token and a session
        self.exported: dict[str, Any] = {}  # the slug and id of a finished export
        hakam.environment["DJANGO_SETTINGS_MODULE"] = "benchmarks.settings"
        hakam.environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])])

    def inside(self, function: str, *arguments: object) -> tuple[Any, Timing]:
        """The result of a function of `benchmarks.inside`, in a process of its own."""
        command = (sys.executable, "-m", "benchmarks.inside")
        timing = timed(self.hakam, function, json.dumps(arguments), command=command)
        return json.loads(timing.output), timing

    def api(self, name: str) -> Client:
        return Client(self.hakam.port, {"Authorization": f"Token {self.secrets[name][0]}"})

    def browser(self, name: str, **headers: str) -> Client:
        return Client(self.hakam.port, {"Cookie": f"sessionid={self.secrets[name][1]}", **headers})

    def idle(self) -> None:
        """Wait until the worker has done all that is due."""
        self.inside("idle", LONGEST)

    @contextmanager
    def _running(self, *command: object, **more: str) -> Iterator[Process]:
        log = self.folder / "server.log"
        with Process(command, log, env=self.hakam.environment | more, cwd=self.folder) as process:
            yield process
        if "Traceback" in (said := log.read_text()):
            raise SystemExit(said)

    @contextmanager
    def serving(self, *, worker: bool) -> Iterator[Process]:
        """On PostgreSQL, as `deploy/` runs it, with two web workers. On SQLite, `hakam serve`."""
        hakam = self.hakam
        command: list[object] = [*hakam.command, "serve", "--no-worker", "--port", hakam.port]
        if self.postgresql:
            command = [sys.executable, "-m", "gunicorn", "--config", ROOT / "deploy" / "gunicorn.conf.py"]
        with ExitStack() as stack:
            web = stack.enter_context(
                self._running(*command, HAKAM_BIND=f"127.0.0.1:{hakam.port}", WEB_CONCURRENCY="2")
            )
            if worker:
                stack.enter_context(self._running(*hakam.command, "worker", "--concurrency", 3))
            until(lambda: listening(hakam.port))
            time.sleep(3 if worker else 1)  # until every process has finished starting
            yield web


def peak(process: Process) -> float:
    """The megabytes of its largest member, on Linux."""
    found = [0.0]
    for each in process.family():
        with suppress(OSError, TypeError):
            found.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each}/status").read_text())[1]) / 1024)
    return max(found)
