"""Submit-and-next with no think time, on two web workers and with the job worker running."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from benchmarks import corpora
from tests.support.installation import Installation
from tests.support.services import listening, until

ALONE = 400  # saves by one person
EACH = 100  # saves by each of twenty
WARM_UP = 20
MOST_SECONDS = 90


class _Annotator:
    def __init__(self, port: int, authorization: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {"Authorization": authorization, "Content-Type": "application/json"}
        self._held: Any = None

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        self._connection.request("POST", f"/api/v1/{path}", json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        if response.status != 200:
            raise SystemExit(f"{path} answered {response.status}: {response.read()[:300]!r}")
        return json.loads(response.read())

    def submit(self) -> None:
        self._held = self._held or self._post("projects/halfway/next/", {})
        tokens = self._held["item"]["tokens"]
        answer = {"entities": [{"start": each["start"], "end": each["end"], "label": "LOC"} for each in tokens[:3:2]]}
        self._held = self._post(f"assignments/{self._held['id']}/submit/", {"revision": 0, "answer": answer})["next"]

    def bare(self) -> None:
        self._post("bare/", {"revision": 0, "answer": {"entities": [{"start": 0, "end": 3, "label": "LOC"}] * 2}})


def _timed(save: Callable[[], None], count: int) -> list[float]:
    seconds = []
    for _ in range(count):
        started = time.perf_counter()
        save()
        seconds.append(time.perf_counter() - started)
        if sum(seconds) > MOST_SECONDS:
            raise SystemExit(f"{len(seconds)} saves took more than {MOST_SECONDS} s")
    return seconds


def _median(save: Callable[[], None]) -> float:
    return 1000 * statistics.median(_timed(save, WARM_UP + ALONE)[WARM_UP:])


def _rate(saves: list[Callable[[], None]]) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(len(saves)) as pool:
        list(pool.map(lambda save: _timed(save, EACH), saves))
    return len(saves) * EACH / (time.perf_counter() - started)


@contextmanager
def _running(hakam: Installation, *command: str) -> Iterator[None]:
    with subprocess.Popen(command, env=hakam.environment, cwd=Path(__file__).parents[1], stdout=sys.stderr) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def serving(hakam: Installation) -> Iterator[None]:
    gunicorn = [sys.executable, "-m", "gunicorn", "--workers=2", f"--bind=127.0.0.1:{hakam.port}", "--log-level=error"]
    with _running(hakam, *gunicorn, "benchmarks.wsgi"), _running(hakam, *hakam.command, "worker"):
        until(lambda: listening(hakam.port))
        time.sleep(3)  # until the job worker has finished starting
        yield


def _switch_everything_on(hakam: Installation) -> None:
    """The simulated people answer wrongly, so they are warned but never paused."""
    hakam.run("import", "halfway", corpora.write_columns(hakam.folder / "checks.conll", 200), "--checks")
    settings = ["check_rate=0.1", "pause_below=0", "quota=100000", "overlap_share=0.8", "audit_share=0.2"]
    hakam.run("project", "set", "halfway", *settings)
    hakam.run("project", "member", "halfway", "student0", "--role", "lead")
    lead = hakam.api("student0")
    rule = {"layer": "entities", "label": "LOC", "requires": False, "other": "entities", "labels": ["PER"]}
    [task] = lead.get("projects/halfway/").json()["tasks"]
    lead.put(
        f"projects/halfway/tasks/{task['id']}/rules/", json={"rules": [rule | {"blocking": True}]}
    ).raise_for_status()
    until(lambda: not lead.get("projects/halfway/status/").json()["refreshing"], 600)


def measure(hakam: Installation) -> Iterator[tuple[str, str, str]]:
    clients = hakam.annotators("halfway", [f"student{number}" for number in range(20)])
    people = [_Annotator(hakam.port, str(client.headers["Authorization"])) for client in clients]
    root = str(Path(__file__).parents[1])
    hakam.python(f"import sys; sys.path.append({root!r}); from benchmarks import yardstick; yardstick.create_table()")
    with serving(hakam):
        bare_median, bare_rate = _median(people[0].bare), _rate([each.bare for each in people])
        median, rate = _median(people[0].submit), _rate([each.submit for each in people])
        _switch_everything_on(hakam)
        watched_median, watched_rate = _median(people[0].submit), _rate([each.submit for each in people])
    yield "Yardstick: a bare DRF view, 1 and 20 clients", f"{bare_median:.1f} ms, {bare_rate:.0f}/s", ""
    yield (
        "Submit and next, 1 annotator, median",
        f"{median:.1f} ms",
        f"{median / bare_median:.2f} of the bare view's time",
    )
    yield "Submit and next, 20 annotators", f"{rate:.0f}/s", f"{rate / bare_rate:.2f} of the bare view's rate"
    yield (
        "The same with checks, rules, quotas, audits and partial overlap on",
        f"{watched_median:.1f} ms, {watched_rate:.0f}/s",
        f"{watched_median / median:.2f} of the time, {watched_rate / rate:.2f} of the rate",
    )
