"""Pilot rounds: everyone annotates one sample, until agreement is high enough to open the main phase."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from hakam_projects.annotation import items, leases
from hakam_projects.annotation.models import Assignment, Item, Round
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Task
from hakam_projects.quality import agreement, wording
from hakam_projects.quality.selection import Selection

MOST_ITEMS = 2000
MOST_ROUNDS = 10  # that are reported
PAIRS = 5


def start(task: Task, size: int, threshold: float, seed: int = 0) -> Round:
    """Each round draws items that no earlier one had and that nobody has been shown the answer to."""
    with transaction.atomic():
        corpus.lock(task.project)
        items.sync(task)
        found = items.sample(task, task.items.filter(closed=False, rounds=None, key=None), size, seed)
        if len(found) < size:
            cause = _("Only %(count)d items are left that have no decided gold and were in no earlier round.")
            raise ValidationError({"size": cause % {"count": len(found)}})
        task.pilot = task.rounds.count() + 1
        task.save(update_fields=["pilot"])
        made = task.rounds.create(
            number=task.pilot, seed=seed, threshold=threshold, guideline_version=task.project.guideline_version
        )
        made.items.set(found)
    _end_rounds(task)
    enqueue("refresh", task.project_id)
    return made


def open_main(task: Task) -> None:
    """Pilot answers make no gold. Their items are annotated again, under the final guidelines."""
    if Task.objects.filter(pk=task.pk).exclude(pilot=0).update(pilot=0):
        task.pilot = 0
        _end_rounds(task)


def _end_rounds(task: Task) -> None:
    """An earlier round's report never changes."""
    leases.release_all(task)
    over = Assignment.objects.filter(item__in=task.items.filter(rounds__task=task), purpose=Assignment.Purpose.PILOT)
    over.exclude(round=task.pilot).update(final=True, draft=None)


def reports(task: Task) -> list[dict[str, Any]]:
    """Newest first."""
    rounds = task.rounds.annotate(size=Count("items")).order_by("-number")[:MOST_ROUNDS]
    return [_report(task, each, each.size) for each in rounds]


def _report(task: Task, round: Round, size: int) -> dict[str, Any]:
    measured, refreshing = agreement.latest(task.project, Selection(round=round.number))
    given = Assignment.objects.filter(
        item__in=Item.objects.filter(rounds=round), purpose=Assignment.Purpose.PILOT, state=Assignment.State.SUBMITTED
    )
    people = task.annotators if task.restricted else task.project.members
    done = dict.fromkeys(people.filter(annotator=True).order_by("name").values_list("name", flat=True), 0)
    done |= given.values_list("member__name").annotate(Count("id")).order_by()
    layers = []
    for layer in task.layers.all():
        found = wording.detail(layer, measured.layers.get(layer.name))
        figure = found.get("main")
        verdict = _verdict(figure, round.threshold)
        pairs = [
            {name: each[name] for name in ("labels", "count", "share", "query")} for each in found.get("costliest", [])
        ]
        layers.append(
            {"id": layer.pk, "name": layer.name, "figure": figure, "verdict": verdict, "pairs": pairs[:PAIRS]}
        )
    # A layer on which everyone always gives one answer, such as an unused column, has no figure and holds nothing up.
    verdicts = [each["verdict"] for each in layers if each["verdict"] != "undefined"]
    return {
        "number": round.number,
        "open": round.number == task.pilot,
        "size": size,
        "seed": round.seed,
        "threshold": round.threshold,
        "guideline_version": round.guideline_version,
        "done": done,
        "layers": layers,
        "passed": bool(verdicts) and "below" not in verdicts,
        "refreshing": refreshing,
    }


def _verdict(figure: dict[str, Any] | None, threshold: float) -> str:
    if not figure or figure["value"] is None:
        return "undefined"
    if figure["value"] < threshold:
        return "below"
    return "clear" if figure["low"] is not None and figure["low"] >= threshold else "narrow"
