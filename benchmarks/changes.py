"""The calls that change something, in the project that is 95% done. A page's form calls the same function."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from PIL import Image

from benchmarks import jobs
from benchmarks.department import Department, Reply
from benchmarks.results import Row

RUNS = 5
PROJECT = "projects/{slug}/"
_POTATO = """
annotation_task_name: Sizes
data_files: [items.csv]
item_properties: {id_key: id, text_key: text}
bws_config: {tuple_size: 4}
annotation_schemes: [{annotation_type: bws, name: size}]
"""


class _Calls:
    """Fills a route from `values`, and keeps its replies."""

    def __init__(self, department: Department, slug: str) -> None:
        self.clients = {name: department.api(name) for name in ("lead", "judge", "student0")}
        self.values: dict[str, Any] = department.inside("values", slug)[0]
        self.replies: dict[str, list[Reply]] = defaultdict(list)

    def __call__(self, method: str, route: str, body: Any = None, *, by: str = "lead", case: str = "") -> Any:
        route = route[1:] if route.startswith("/") else PROJECT + route
        reply = self.clients[by].call(method, route.format(**self.values), body or {}, count=True)
        self.replies[f"`{method} /api/v1/{route}`{case and ', '}{case}"].append(reply)
        return reply.json()

    def rows(self, target: float) -> Iterator[Row]:
        for work, replies in self.replies.items():
            milliseconds = 1000 * statistics.median(each.seconds for each in replies)
            yield Row(work, milliseconds, "ms", target, queries=replies[-1].queries)


def _annotating(call: _Calls) -> None:
    held = call("POST", "next/", by="student0")
    call.values["assignment_id"] = held["id"]
    body = {"revision": 0, "answer": {"entities": []}}
    call("PUT", "/assignments/{assignment_id}/draft/", body, by="student0")
    call.values["thread_id"] = call("POST", "/assignments/{assignment_id}/flag/", {"text": "?"}, by="student0")["id"]
    call.values["assignment_id"] = call("POST", "/assignments/{assignment_id}/submit/", body, by="student0")["next"][
        "id"
    ]
    call("POST", "/assignments/{assignment_id}/skip/", {"reason": "Unclear."}, by="student0")
    call("POST", "threads/{thread_id}/", {"step": "comment", "text": "See the guidelines."})


def _adjudicating(call: _Calls, order: str) -> None:
    def at(route: str, body: Any = None) -> Any:
        return call("POST", f"disputes/{route}/?order={order}", body, by="judge")

    dispute = at("next")
    call.values["item_id"] = dispute["item"]["id"]
    call("PUT", "disputes/holds/", {"items": [dispute["item"]["id"]]}, by="judge")
    dispute = at("{item_id}/refer", {"action": "deferred", "comment": "Later."})["next"]
    call.values["item_id"] = dispute["item"]["id"]
    at("{item_id}/decide", {"version": dispute["version"], "answer": dispute["agreed"]})


def _reviewing(call: _Calls) -> None:
    judge = call.clients["judge"]
    call("POST", "items/{item_id}/flag/", {"text": "A hard one."}, by="judge")
    history = judge.get((PROJECT + "items/{item_id}/history/").format(**call.values))
    call(
        "POST",
        "items/{item_id}/revert/",
        {"version": history["version"], "gold": history["layers"][0]["gold"][0]["id"]},
    )
    first = judge.get((PROJECT + "disputes/?order=frequency").format(**call.values))["first"][0]
    call.values["pattern"] = first["pattern"]
    points = [each["id"] for each in judge.get((PROJECT + "patterns/{pattern}/").format(**call.values))["points"]]
    settled = call("POST", "patterns/{pattern}/", {"side": first["options"][0], "points": points}, by="judge")
    call.values["batch_id"] = settled["id"]
    call("POST", "batches/{batch_id}/undo/", by="judge")


def _leading(call: _Calls, department: Department) -> None:
    values, lead = call.values, call.clients["lead"]
    slug = values["slug"]
    values["slug"] = call("POST", "/projects/", {"template": "ner", "name": "For a moment"})["slug"]
    call("DELETE", "?confirm={slug}")
    values |= {"slug": slug} | department.inside("to_dismiss", slug)[0]
    call("DELETE", "alerts/{alert_id}/")
    call("DELETE", "flagged/{assignment_id}/")
    call("PATCH", "", {"name": "Names"})
    call("POST", "invitations/", {"role": "annotator"})
    call("POST", "members/", {"name": "student1", "role": "adjudicator"})
    call("PUT", "members/{member_id}/", {"roles": ["annotator"]})
    call("POST", "class/", {"people": "\n".join(f"student{number}" for number in range(30))})
    call("POST", "team/{member_id}/", {"task": values["task_id"], "action": "quota", "quota": 100_000})
    Image.new("RGB", (600, 400)).save(picture := department.folder / "picture.png")
    call("POST", "guidelines/images/", {"image": picture})
    call("PUT", "guidelines/draft/", {"text": "# Names\n\n" + "A name is a proper noun with its parts.\n\n" * 200})
    values["version"] = call("PUT", "guidelines/", {"text": "# Names\n\n" + "Mark whole names.\n\n" * 200})["version"]
    call("POST", "guidelines/acknowledge/", by="student0")
    call("POST", "items/{item_id}/use/", {"use": "example"})
    call("POST", "tasks/{task_id}/keys/", {"use": "check", "count": 20})
    values["key_id"] = lead.get((PROJECT + "tasks/{task_id}/keys/?use=check").format(**values))["results"][0]["id"]
    call("PATCH", "keys/{key_id}/", {"explanation": "A place."})
    call("DELETE", "keys/{key_id}/")
    call("PUT", "tasks/{task_id}/rules/", {"rules": []})
    call("POST", "tasks/{task_id}/pilot/", {"size": 10})
    call("DELETE", "tasks/{task_id}/pilot/")
    call("POST", "layers/{layer_id}/relabel/", {"label": "MISC", "to": "OTHER", "preview": True}, case="a preview")
    labels = [{"name": name} for name in ("PER", "LOC", "ORG", "MISC", "DATE")]
    call("PATCH", "layers/{layer_id}/", {"labels": labels})
    [sentence, *_rest] = lead.get((PROJECT + "sentences/").format(**values))["sentences"]
    values["sentence_id"], word = sentence["id"], sentence["tokens"][0]["id"]
    call("POST", "sentences/{sentence_id}/mend/", {"action": "respell", "word": word, "text": "Xiva"})
    for aside in (True, False):
        call("POST", "check/aside/", {"problem": "duplicate", "aside": aside})
    call("PATCH", "releases/{release_id}/", {"sharing": "leads"})
    call("PATCH", "tasks/{task_id}/", {"quota": 200_000})
    kept = values["layer_id"]
    values["layer_id"] = call("POST", "layers/", {"name": "tone", "kind": "label", "labels": labels})["id"]
    if call("DELETE", "layers/{layer_id}/"):
        jobs.asked(department, "layer change", "")
    values["layer_id"] = kept


def _starting_jobs(call: _Calls, department: Department) -> None:
    """Nothing runs them here. Their own times are with the jobs."""
    values = call.values
    values["import_id"] = call("POST", "imports/", {"file": department.folder / "items.txt", "preview": "true"})["id"]
    values["export_id"] = call("POST", "exports/", {"format": "jsonl"})["id"]
    call("POST", "check/")
    call("POST", "layers/{layer_id}/consistency/")
    call("POST", "layers/{layer_id}/resend/", {"labels": ["DATE"]})
    call("POST", "tasks/{task_id}/screening/")
    call("POST", "releases/{release_id}/trials/", {"kind": "verify", "file": department.folder / "items.txt"})
    call("POST", "releases/", {"name": "v2", "formats": ["jsonl"]})
    waiting = call.clients["lead"].get((PROJECT + "jobs/").format(**values))
    values["job_id"] = next(each["id"] for each in waiting if each["kind"] == "import")
    call("DELETE", "jobs/{job_id}/")
    call("POST", "imports/{import_id}/", {"preview": True})
    (config := department.folder / "config.yaml").write_text(_POTATO)
    (items := department.folder / "items.csv").write_text("id,text\n" + "".join(f"{n},Gap {n}\n" for n in range(100)))
    call("POST", "/studies/", {"config": config, "file": items})


def measure(department: Department, known: dict[str, dict[str, Any]]) -> Iterator[Row]:
    """Leaves in `known` the ids of what it has made, for the pages."""
    call = _Calls(department, "names")
    for _ in range(RUNS):
        _annotating(call)
        for order in ("position", "frequency"):
            _adjudicating(call, order)
    _reviewing(call)
    _leading(call, department)
    _starting_jobs(call, department)
    known["names"] = {name: call.values[name] for name in ("thread_id", "version", "import_id", "export_id")}
    call.values["slug"] = "study"
    call("POST", "study/")
    call("PATCH", "design/", {"appearances": 24})
    yield from call.rows(department.page_target)


def of_the_scheme(department: Department) -> Iterator[Row]:
    """Changes whose cost may depend on how much is stored."""
    call = _Calls(department, "names")
    route = "layers/{layer_id}/"

    def checked(method: str, body: Any, case: str, *, refused: bool = False) -> Iterator[Row]:
        if mend := call(method, route, body, case=case):
            yield jobs.asked(department, "layer change", case)
            if bool(call.clients["lead"].get(f"projects/names/mends/{mend['id']}/")["error"]) != refused:
                raise SystemExit(f"a change of a layer did not end as expected: {case}")

    call("PATCH", route, {"options": ["nested", "crossing"]}, case="allowing more")
    yield from checked("PATCH", {"labels": ["PER"]}, "refused, since the labels are in use", refused=True)
    yield from checked("PATCH", {"options": ["nested"]}, "allowing less, when every answer still fits")
    project = department.inside("projects")[0]["names"]
    yield jobs.started(department, "refresh", project, "NER, after all those calls")
    call.values["layer_id"] = call("POST", "layers/", {"name": "tone", "kind": "text"})["id"]
    yield jobs.started(department, "refresh", project, "giving a new task its items")
    yield from checked("DELETE", None, "with its task and an item for each sentence")
    yield from (row for row in call.rows(department.page_target) if ", " in row.work)
