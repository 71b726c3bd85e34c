"""How far a project has got. The refresh job follows every change to answers, gold or settings."""

from collections import Counter
from typing import Any

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from hakam_projects.adjudication import consensus
from hakam_projects.annotation import leases
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.jobs.progress import Progress
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Project
from hakam_projects.quality.models import Report

COUNTS = ("items", "annotations", "gold", "disputed", "skipped")
# Agreement waits this many times as long as it last took, so that a busy project cannot occupy the worker.
REST = 4


def stored(project: Project) -> Report:
    return getattr(project, "report", None) or Report(project=project, progress=_totals({}, {}))


def refresh(project: Project) -> Report:
    """Finish the consensus, count, and ask for new agreement figures."""
    leases.release_expired(project)
    consensus.catch_up(project)
    started = timezone.now()
    report, _made = Report.objects.update_or_create(
        project=project, defaults={"progress": _count(project), "counted_at": started}
    )
    rested = (started - report.measured_at).total_seconds() if report.measured_at else 0
    enqueue("agreement", project.pk, max(0, (1 + REST) * report.measuring_seconds - rested))
    return report


def refresh_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        refresh(project)
        if Item.objects.filter(task__project=project, pending=True).exists():
            enqueue("refresh", project_id, 1)


def _count(project: Project) -> dict[str, Any]:
    tasks: dict[str, dict[str, int]] = {}
    people: dict[str, Counter[str]] = {}
    for task in project.tasks.all():
        counts = task.items.aggregate(
            items=Count("id"),
            gold=Count("id", filter=Q(state=Item.State.GOLD)),
            disputed=Count("id", filter=Q(state=Item.State.DISPUTED)),
            started=Count("id", filter=Q(state=Item.State.OPEN, version__gt=0)),
            free=Sum(F("free"), default=0),
        )
        assignments = Assignment.objects.filter(item__task=task)
        counts["annotations"] = 0
        for member, state, count in assignments.values_list("member", "state").annotate(Count("id")).order_by():
            people.setdefault(str(member), Counter())[state] += count
            counts["annotations"] += count * (state == Assignment.State.SUBMITTED)
        skips = assignments.filter(state=Assignment.State.SKIPPED).exclude(item__state=Item.State.GOLD)
        tasks[task.name] = counts | {"skipped": skips.values("item").distinct().count()}
    return _totals(tasks, people)


def _totals(tasks: dict[str, dict[str, int]], people: dict[str, Counter[str]]) -> dict[str, Any]:
    totals = {name: sum(counts[name] for counts in tasks.values()) for name in (*COUNTS, "started", "free")}
    return totals | {"tasks": tasks, "people": {member: dict(counts) for member, counts in people.items()}}
