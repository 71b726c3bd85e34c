"""The adjudicator's pages and calls, on two simulated annotators' parts of speech."""

import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import requests

from benchmarks import corpora
from benchmarks.submitting import serving
from tests.support.installation import Installation
from tests.support.services import until

RUNS = 9
SLIPS = 0.05  # of words, so that about half of the sentences are disputed
_SIGN_IN = """
from django.test import Client
from hakam_projects.accounts.models import User
client = Client()
client.force_login(User.objects.get(username="judge"))
print(client.cookies["sessionid"].value)
"""


def _median(call: Callable[[], Any]) -> float:
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        call().raise_for_status()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def _timed(hakam: Installation, *command: object) -> str:
    started = time.perf_counter()
    hakam.run(*command)
    return f"{time.perf_counter() - started:.1f} s"


def prepare(hakam: Installation, size: int) -> Iterator[tuple[str, str, str]]:
    hakam.run("project", "create", "disputed", "--template", "pos", "--language", "uz")
    hakam.run("user", "add", "judge")
    hakam.run("project", "member", "disputed", "judge", "--role", "adjudicator")
    for name, slips in (("first", 0), ("second", SLIPS)):
        path = corpora.write_conllu(hakam.folder / "tagged.conllu", size, slips)
        seconds = _timed(hakam, "import", "disputed", path, "--annotator", name)
    yield "Import of the second annotator, with consensus and the queue", seconds, ""
    yield "Making the gold searchable", _timed(hakam, "search", "disputed", "absent"), ""
    yield (
        "A release of the gold, as CoNLL-U",
        _timed(hakam, "project", "release", "disputed", "v1", "--format", "conllu"),
        "",
    )


def measure(hakam: Installation) -> Iterator[tuple[str, str, str]]:
    api, browser = hakam.api("judge"), requests.Session()
    browser.trust_env, browser.cookies["sessionid"] = False, hakam.python(_SIGN_IN).strip()
    path = "projects/disputed/"
    with serving(hakam):
        until(lambda: not api.get(f"{path}status/").json()["refreshing"], 600)
        counts = api.get(f"{path}disputes/?order=frequency").json()
        common = counts["first"][0]
        word, pattern = common["words"], common["pattern"]
        yield "Waiting", f"{counts['items']:,} items, {counts['points']:,} points", ""
        bare = _median(lambda: browser.get(f"{hakam.url}/p/disputed/guidelines/"))
        for title, page in {
            "Queue": "disputes/",
            "Queue by frequency": "disputes/?order=frequency",
            "Queue by certainty, for a label pair": "disputes/?order=certainty&first=ADV&second=NUM",
            "Queue for an annotator": "disputes/?annotator=second",
            "Queue for a document": "disputes/?document=999",
            "Concordance of the commonest pattern": f"patterns/{pattern}/",
            "Search for a common word": f"search/?words={word}",
            "Search for an absent word": "search/?words=absent",
            "Search for a common word with a tag that it never has": f"search/?words={word}&label={_never(common)}",
        }.items():
            took = _median(lambda page=page: browser.get(f"{hakam.url}/p/disputed/{page}"))
            yield title, f"{took:.0f} ms", f"{took / bare:.1f} times a page with no list"
        for order in ("position", "frequency"):
            held = [api.post(f"{path}disputes/next/?order={order}").json()]

            def decide(held: list[Any] = held, order: str = order) -> Any:
                [dispute] = held
                for point in dispute["points"]:
                    dispute["agreed"]["upos"] |= point["options"][0]["value"]
                body = {"version": dispute["version"], "answer": dispute["agreed"]}
                reply = api.post(f"{path}disputes/{dispute['item']['id']}/decide/?order={order}", json=body)
                held[0] = reply.json()["next"]
                return reply

            yield f"Decide and next, by {order}", f"{_median(decide):.0f} ms", ""
        yield "Precedent", f"{_median(lambda: api.get(f'{path}patterns/{pattern}/precedent/')):.0f} ms", ""


def _never(point: dict[str, Any]) -> str:
    """A common tag that neither annotator gave at this point, and so is not the word's usual one."""
    return next(tag for tag in corpora.TAGS if tag not in point["options"])
