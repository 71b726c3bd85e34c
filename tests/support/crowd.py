"""Simulated annotators who note every save that is acknowledged, and the check of a database against their notes."""

import json
import random
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from tests.support.services import until

SLUG, OVERLAP, PEOPLE = "crowd", 2, 20
LABELS = ["positive"] * 4 + ["negative"]

_STATE = """
import json
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.exchange.models import Import
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Sentence
print(json.dumps({name: list(rows) for name, rows in {
    "saves": Annotation.objects.order_by("id").values_list("id", "assignment", "revision", "answer"),
    "assignments": Assignment.objects.values_list("id", "item", "member", "state", "revision"),
    "items": Item.objects.values_list("id", "free", "state", "pending"),
    "gold": Gold.objects.filter(current=True).values_list("item", "value", "sources"),
    "texts": Sentence.objects.values_list("text", flat=True),
    "imports": [(each.files[0], each.status) for each in Import.objects.all()],
    "jobs": Job.objects.exclude(state="done").values_list("kind", "state", "error"),
}.items()}))
"""


class Crowd:
    def __init__(self, hakam, items, thinking=0.3):
        self.hakam, self.thinking = hakam, thinking
        self.saves, self.repeats, self.imports, self.accepted = [], 0, {"first": items}, set()
        self._stopping = threading.Event()
        (hakam.folder / "first.txt").write_text(self.lines("first", items))
        self._clients = hakam.annotators(
            SLUG,
            ["lead", *(f"student{number}" for number in range(PEOPLE))],
            before=[
                ["project", "create", SLUG, "--template", "sentiment", "--overlap", str(OVERLAP)],
                ["import", SLUG, "first.txt"],
                ["user", "add", "lead", "--admin"],
            ],
        )
        self.lead = self._clients.pop(0)

    @staticmethod
    def lines(name, count):
        return "".join(f"{name} gap {number}\n" for number in range(count))

    def upload(self, lines):
        """Sent once, since a second upload would be a second import."""
        name = f"upload{len(self.imports)}"
        self.imports[name] = lines
        try:
            reply = self.lead.post(
                f"projects/{SLUG}/imports/", files={"file": (f"{name}.txt", self.lines(name, lines))}
            )
        except requests.RequestException:
            return None
        if not reply.ok:
            return None
        self.accepted.add(name)
        return reply.json()["id"]

    @contextmanager
    def working(self):
        with ThreadPoolExecutor(PEOPLE) as pool:
            self._people = [pool.submit(self._work, each, random.Random(n)) for n, each in enumerate(self._clients)]
            try:
                yield
            finally:
                self._stopping.set()
        for each in self._people:
            each.result()

    def goes_on(self, saves=PEOPLE):
        """Waits for more saves."""
        goal = len(self.saves) + saves
        until(lambda: len(self.saves) >= goal or any(each.done() and each.result() for each in self._people), 120)

    def _call(self, client, path, body):
        """Repeated until it is answered, as the editors do."""
        while not self._stopping.is_set():
            try:
                reply = client.post(path, json=body)
                if reply.status_code < 500:
                    assert reply.ok, (path, reply.status_code, reply.text)
                    return reply.json() if reply.content else {}
            except requests.RequestException:
                pass
            self.repeats += 1
            self._stopping.wait(0.3)
        return None

    def _work(self, client, dice):
        held = last = None
        while not self._stopping.wait(dice.uniform(0, 2 * self.thinking)):
            if not (held := held or self._call(client, f"projects/{SLUG}/next/", {})):
                continue
            if last and dice.random() < 0.1:  # a change of mind, which gold has to follow
                key, revision, answer = last[0], last[1], {"sentiment": "neutral"}
            else:
                key, revision, answer = held["id"], 0, {"sentiment": dice.choice(LABELS)}
            if reply := self._call(client, f"assignments/{key}/submit/", {"revision": revision, "answer": answer}):
                self.saves.append((key, revision + 1, answer))
                held, last = reply["next"], None if revision else self.saves[-1]


def state_of(hakam):
    return json.loads(hakam.python(_STATE))


def faults_in_saves(state, saves):
    """These hold at every moment, and so in any backup."""
    stored = Counter((key, revision, str(answer)) for _id, key, revision, answer in state["saves"])
    yield from (f"lost: {each}" for each in saves if (*each[:2], str(each[2])) not in stored)
    answers = Counter((key, answer) for key, _revision, answer in stored.elements())
    yield from (f"saved twice: {each}" for each, times in answers.items() if times > 1)
    revisions, seated = Counter(key for key, _answer in answers.elements()), defaultdict(list)
    for key, item, member, status, revision in state["assignments"]:
        seated[item] += [member] * (status in ("held", "submitted"))
        if revisions[key] != revision or (status == "submitted") != bool(revision):
            yield f"half saved: assignment {key}"
    for item, free, *_rest in state["items"]:
        if not len(set(seated[item])) == len(seated[item]) == OVERLAP - free <= OVERLAP:
            yield f"wrong seats: item {item} has {seated[item]} and {free} free"


def faults_at_rest(state, crowd):
    """These hold once the jobs have caught up."""
    texts, statuses = (
        Counter(text.split()[0] for text in state["texts"]),
        {"first.txt": "done", **dict(state["imports"])},
    )
    for name, lines in crowd.imports.items():
        status = statuses.get(f"{name}.txt")
        ended = status in ("done", "failed") or (status is None and name not in crowd.accepted)
        if not ended or texts[name] != lines * (status == "done"):
            yield f"half imported: {name} is {status} with {texts[name]} of {lines} lines"
    if len(state["items"]) != len(state["texts"]):
        yield "some texts have no item"
    item_of, latest = {key: item for key, item, *_rest in state["assignments"]}, defaultdict(dict)
    for key, assignment, _revision, answer in state["saves"]:
        latest[item_of[assignment]][assignment] = key, answer["sentiment"]
    gold = {item: (value, sorted(sources)) for item, value, sources in state["gold"]}
    for item, _free, status, pending in state["items"]:
        keys, labels = (
            sorted(key for key, _label in latest[item].values()),
            {each for _key, each in latest[item].values()},
        )
        right = "open" if len(keys) < OVERLAP else "gold" if len(labels) == 1 else "disputed"
        if pending or status != right or gold.get(item) != ((*labels, keys) if right == "gold" else None):
            yield f"wrong gold: item {item} is {status}, pending {pending}, with {gold.get(item)} from {latest[item]}"
    yield from (f"silent failure: {kind}" for kind, status, error in state["jobs"] if status == "failed" and not error)
