"""How far a project has got. The refresh job follows every change to answers, gold or settings."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Min, Q, Sum
from django.utils import timezone

from hakam_corpus.progress import Progress, silent
from hakam_projects.adjudication import consensus
from hakam_projects.annotation import leases, recalls
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.jobs.queue import enqueue, enqueue_rested
from hakam_projects.projects.models import Project, Task
from hakam_projects.quality.models import Report

COUNTS = ("items", "annotations", "gold", "disputed", "skipped", "review")
PACE_OVER = timedelta(days=7)
FEWEST_FOR_PACE = 10
COUNTING = ("refresh", "progress")  # the jobs that lead to new counts
MEASURING = (*COUNTING, "agreement")


def stored(project: Project) -> Report:
    return getattr(project, "report", None) or Report(project=project, progress=_totals({}, {}))


def refresh(project: Project, progress: Progress = silent) -> Report:
    """Do now what the refresh and progress jobs would do."""
    consensus.catch_up(project, progress)
    return count(project)


def refresh_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        leases.release_expired(project)
        for task in project.tasks.all():
            recalls.release_abandoned(task)
        consensus.catch_up(project, progress)
        enqueue_rested("progress", project_id)
        if any(task.items.filter(pending=True).exists() for task in project.tasks.all()):
            enqueue("refresh", project_id, 1)


def progress_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        count(project)


def count(project: Project) -> Report:
    """Store new counts, and ask for new agreement figures."""
    figures = {"counted_at": timezone.now(), "progress": _count(project)}
    report, _made = Report.objects.update_or_create(project=project, defaults=figures)
    enqueue_rested("agreement", project.pk)
    enqueue_rested("indexing", project.pk)
    if project.ranks:
        enqueue_rested("ranking", project.pk)
    if project.tasks.filter(suggestions=Task.Suggestions.FREQUENT).exists():
        enqueue_rested("analyses", project.pk)
    return report


def _count(project: Project) -> dict[str, Any]:
    tasks: dict[str, dict[str, Any]] = {}
    people: dict[str, Counter[str]] = {}
    for task in project.tasks.all():
        counts = task.items.exclude(state=Item.State.ASIDE).aggregate(
            items=Count("id"),
            gold=Count("id", filter=Q(state=Item.State.GOLD)),
            judged=Count("id", filter=Q(state=Item.State.JUDGED)),
            disputed=Count("id", filter=Q(state=Item.State.DISPUTED)),
            to_review=Count("id", filter=Q(review=True) & ~Q(state=Item.State.OPEN)),
            started=Count("id", filter=Q(state=Item.State.OPEN, version__gt=0)),
            free=Sum(F("free"), default=0),
        )
        assignments = Assignment.objects.filter(item__task=task, purpose__in=Assignment.WORK)
        held = 0
        counts["annotations"], counts["review"] = 0, counts.pop("to_review")
        for member, state, purpose, number in (
            assignments.values_list("member", "state", "purpose").annotate(Count("id")).order_by()
        ):
            people.setdefault(str(member), Counter())[state] += number
            if purpose == Assignment.Purpose.MAIN:
                counts["annotations"] += number * (state == Assignment.State.SUBMITTED)
                held += number * (state == Assignment.State.HELD)
        skips = assignments.filter(state=Assignment.State.SKIPPED, purpose=Assignment.Purpose.MAIN).exclude(
            item__state__in=Item.FINISHED
        )
        tasks[task.name] = counts | {
            "skipped": skips.values("item").distinct().count(),
            "awaited": counts["free"] + held,
            "finish": _finish(task, counts["free"] + held),
        }
    return _totals(tasks, people)


def _finish(task: Task, remaining: int) -> str | None:
    """The day on which the answers would be complete, at the pace of the last week."""
    now = timezone.now()
    recent = Annotation.objects.filter(
        assignment__item__task=task,
        assignment__purpose=Assignment.Purpose.MAIN,
        source__in=Annotation.BY_HAND,
        revision=1,
        created_at__gt=now - PACE_OVER,
    )
    found = (recent if remaining else recent.none()).aggregate(count=Count("id"), first=Min("created_at"))
    if found["count"] < FEWEST_FOR_PACE:
        return None
    days = max(now - found["first"], timedelta(days=1)) / timedelta(days=1) * remaining / found["count"]
    return timezone.localdate(now + timedelta(days=min(days, 36_500))).isoformat()


def _totals(tasks: dict[str, dict[str, Any]], people: dict[str, Counter[str]]) -> dict[str, Any]:
    names = (*COUNTS, "started", "free", "judged", "awaited")
    totals = {name: sum(counts[name] for counts in tasks.values()) for name in names}
    return totals | {"tasks": tasks, "people": {member: dict(counts) for member, counts in people.items()}}
