"""Submit-and-next, with the job worker running: with no think time, and by a crowd at a human pace."""

import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks import corpora
from benchmarks.department import Client, Department
from benchmarks.results import Row

ALONE = 400  # saves by one person
EACH = 100  # saves by each of twenty
ROUNDS = 3  # of those, each beside a round of the bare view, since a machine's speed drifts
WARM_UP = 20
THINKING = 10  # seconds for an item, on average
CROWD_SECONDS = 30
ONE_PERSON = ("Submit and next, one person, in a new project", "Submit and next, one person, 95% done")
RELATIVE = "{}, over the bare view"
CONSTANT = (*ONE_PERSON, *map(RELATIVE.format, ONE_PERSON))


class Annotator:
    def __init__(self, client: Client, slug: str) -> None:
        self._client, self._slug = client, slug
        self._held: Any = None

    def _body(self) -> dict[str, Any]:
        self._held = self._held or self._client.call("POST", f"projects/{self._slug}/next/", {}).json()
        words = self._held["item"]["tokens"][:3:2]
        return {"revision": 0, "answer": {"entities": [each | {"label": "LOC"} for each in words]}}

    def draft(self) -> None:
        body = self._body()
        self._client.call("PUT", f"assignments/{self._held['id']}/draft/", body)

    def submit(self) -> float:
        body = self._body()
        reply = self._client.call("POST", f"assignments/{self._held['id']}/submit/", body)
        self._held = reply.json()["next"]
        return reply.seconds

    def bare(self) -> float:
        body = {"revision": 0, "answer": {"entities": [{"start": 0, "end": 3, "label": "LOC"}] * 2}}
        return self._client.call("POST", "bare/", body).seconds


def _alone(work: str, person: Annotator, count: int = ALONE) -> Iterator[Row]:
    """Saves take turns with the bare view."""
    pairs = [(person.submit(), person.bare()) for _ in range(count)][min(WARM_UP, count // 2) :]
    own, bare = (1000 * statistics.median(each) for each in zip(*pairs, strict=True))
    yield Row(work, own, "ms", 13)
    yield Row(RELATIVE.format(work), own / bare, "times", note=f"which took {bare:.1f} ms")


def _rate(saves: list[Callable[[], float]]) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(len(saves)) as pool:
        list(pool.map(lambda save: [save() for _ in range(EACH)], saves))
    return len(saves) * EACH / (time.perf_counter() - started)


def _together(department: Department, work: str, twenty: list[Annotator], least: float | None) -> Iterator[Row]:
    """The jobs that saves cause run during them, and have ended before the bare view's turn."""
    rounds = []
    for _ in range(ROUNDS):
        department.idle()
        rounds.append((_rate([each.bare for each in twenty]), _rate([each.submit for each in twenty])))
    bare, own = map(statistics.median, zip(*rounds, strict=True))
    shares = [saves / plain for plain, saves in rounds]
    yield Row(work, own, "/s", 160, note=f"the bare view {bare:.0f}/s")
    note = f"from {min(shares):.2f} to {max(shares):.2f}"
    yield Row(f"{work}, beside the bare view", statistics.median(shares), "of its rate", least, note=note)


def _crowd(work: str, people: list[Annotator], target: float, meanwhile: Callable[[], None]) -> Row:
    """Each person saves a draft halfway through each item."""
    over = threading.Event()

    def annotate(person: Annotator) -> list[float]:
        dice, seconds = random.Random(people.index(person)), list[float]()
        over.wait(dice.uniform(0, THINKING / 2))
        while not over.is_set():
            person.draft()
            if not over.wait(dice.uniform(0.1, 0.9) * THINKING):
                seconds.append(person.submit())
                over.wait(dice.uniform(0.1, 0.9) * THINKING)
        return seconds

    with ThreadPoolExecutor(len(people)) as pool:
        saved = pool.map(annotate, people)
        try:
            time.sleep(THINKING / 2)
            meanwhile()
        finally:
            over.set()
        seconds = [each for own in saved for each in own]
    note = f"{len(seconds):,} saves, the slowest {1000 * max(seconds):.0f} ms"
    return Row(work, 1000 * statistics.quantiles(seconds, n=20)[-1], "ms", target, note=note)


def _importing(department: Department) -> None:
    """One import after another, each of up to 100,000 sentences, and beside them the largest agreement refresh."""
    lead, end = department.api("lead"), time.monotonic() + CROWD_SECONDS
    names = department.inside("projects")[0]["names"]
    while time.monotonic() < end:
        department.inside("enqueue", "agreement", names)
        slug = lead.call("POST", "projects/", {"template": "ner", "name": "Meanwhile"}).json()["slug"]
        job = lead.call("POST", f"projects/{slug}/imports/", {"file": department.folder / "more.conll", "mode": "gold"})
        lead.finished(f"projects/{slug}/imports/{job.json()['id']}/")


def _switch_everything_on(department: Department) -> None:
    """The simulated people answer wrongly, so they are warned but never paused."""
    hakam, lead = department.hakam, department.api("lead")
    hakam.run("import", "new", corpora.file(hakam.folder / "checks.conll", 200), "--checks")
    settings = ["check_rate=0.1", "pause_below=0", "quota=100000", "overlap_share=0.8", "audit_share=0.2"]
    hakam.run("project", "set", "new", *settings)
    rule = {"layer": "entities", "label": "LOC", "requires": False, "other": "entities", "labels": ["PER"]}
    [task] = lead.get("projects/new/")["tasks"]
    lead.call("PUT", f"projects/new/tasks/{task['id']}/rules/", {"rules": [rule | {"blocking": True}]})
    department.inside("vacuum")


def measure(department: Department) -> Iterator[Row]:
    corpora.file(department.folder / "more.conll", min(department.size, 100_000))
    people = [Annotator(department.api(name), "new") for name in department.secrets if name.startswith("student")]
    with department.serving(worker=True):
        yield from _alone(ONE_PERSON[0], people[0])
        yield from _together(department, "Submit and next, 20 people", people[1:21], 0.5)
        late = Annotator(department.api("student0"), "names")
        yield from _alone(ONE_PERSON[1], late, min(ALONE, department.size // 50))
        yield _crowd("300 people at a human pace, p95", people, 100, lambda: time.sleep(CROWD_SECONDS))
        yield _crowd("The same during imports and an agreement refresh", people, 250, lambda: _importing(department))
        department.idle()
        _switch_everything_on(department)
        work = "Submit and next with checks, rules, quotas, audits and partial overlap"
        yield from _alone(f"{work}, one person", Annotator(department.api("student21"), "new"))
        again = [Annotator(department.api(f"student{number}"), "new") for number in range(22, 42)]
        yield from _together(department, f"{work}, 20 people", again, None)
