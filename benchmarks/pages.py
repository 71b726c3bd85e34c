"""Every page and every call that reads, in each kind of project, as whoever may open it."""

import re
import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.department import Client, Department, Reply
from benchmarks.results import Row

RUNS = 5
PROJECTS = {"names": "NER, 95% done", "new": "new", "parsing": "treebank", "chains": "coreference", "study": "study"}
# Their cost is the file's size, so they have no target. Each is timed once, in this project.
DOWNLOADS = {"/file/": "names", "decisions.": "parsing", "tuples.csv": "study"}
# Beside the plain address: a rare or absent word is the worst case of a search.
QUERIES = {
    "disputes/": [
        "order=frequency",
        "order=certainty",
        "first=PER&second=ORG",
        "first=absent",
        "annotator=second",
        "document=d999",
        "status=deferred",
    ],
    "search/": ["words=ta", "words=absent", "label=PER", "words=ta&label=absent", "words=ta&within=own"],
    "text/": ["q=ta", "q=absent"],
    "sentences/": ["q=ta", "q=absent"],
    "items/": ["first=PER&second=ORG"],
}
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def plain(route: str) -> str:
    return _PARAMETER.sub(r"{\1}", route)


def _first_served(clients: list[Client], address: str) -> tuple[Client, Reply] | None:
    for client in clients:
        reply = client.send("GET", address, count=True)
        if reply.status >= 500:
            raise SystemExit(f"{address} answered {reply.status}")
        if reply.status == 200:
            return client, client.send("GET", address, count=True)
    return None


def _timed(department: Department, address: str) -> tuple[float, int] | None:
    """The slower of a lead's or adjudicator's view and an annotator's."""
    part = {"HX-Request": "true"} if address.startswith("/p/") and address.endswith("/jobs/") else {}
    client = department.api if address.startswith("/api/") else partial(department.browser, **part)
    found = []
    for names in (("judge", "lead"), ("student0",)):
        if served := _first_served(list(map(client, names)), address):
            seconds = statistics.median(served[0].send("GET", address).seconds for _ in range(RUNS))
            found.append((1000 * seconds, served[1].queries))
    return max(found, default=None)


def _download(department: Department, address: str, values: dict[str, Any]) -> Row:
    client = department.api("lead") if address.startswith("/api/") else department.browser("lead")
    reply = client.send("GET", address.format(**values, extension="csv"))
    if reply.status != 200:
        raise SystemExit(f"{address} answered {reply.status}")
    return Row(f"`GET {address}`", reply.seconds, "s", note=f"{len(reply.body) / 1e6:.1f} MB sent")


def measure(department: Department, known: dict[str, dict[str, Any]]) -> Iterator[Row]:
    """`known` has more values for each project's routes. A row is the worst of the projects."""
    values = {slug: department.inside("values", slug)[0] | known.get(slug, {}) for slug in PROJECTS}
    for slug, own in values.items():
        own["file"] = "ranking.svg" if slug == "study" else "figures.csv"
        if "item_id" in own:
            own["pattern"] = department.api("judge").get(f"projects/{slug}/disputes/?order=frequency")["first"][0][
                "pattern"
            ]
    for method, route in department.inside("routes")[0]:
        if method != "GET":
            continue
        if slug := next((slug for part, slug in DOWNLOADS.items() if part in route), ""):
            yield _download(department, plain(route), department.exported if "export" in route else values[slug])
            continue
        for query in ["", *QUERIES.get("/".join(route.split("/")[-2:]), [])]:
            address, found = plain(route) + "?" * bool(query) + query, []
            for slug, own in list(values.items())[: None if "{" in address else 1]:
                if own.keys() >= set(_PARAMETER.findall(route)) and (
                    timing := _timed(department, address.format(**own))
                ):
                    found.append((*timing, PROJECTS[slug] * ("{" in address)))
            if found:
                milliseconds, queries, project = max(found)
                yield Row(f"`GET {address}`", milliseconds, "ms", department.page_target, queries=queries, note=project)
