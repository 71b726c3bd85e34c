"""Asking people to look at their answers again. An answer counts as it is until they have."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from hakam_projects.annotation import items
from hakam_projects.annotation.models import Assignment, Exposure, Item, Standing
from hakam_projects.projects.models import Task


def _working(task: Task) -> Q:
    stopped = task.standings.filter(gate__in=Standing.STOPPED).values("member")
    return (
        Q(member__annotator=True)
        & ~Q(member__in=stopped)
        & (Q(member__in=task.annotators.all()) if task.restricted else Q())
    )


def recall(task: Task, locked: Sequence[int], comment: str, *, revealing: bool) -> int:
    """How many answers go back. A `revealing` comment is about the item itself, so what follows it is not blind."""
    given = Assignment.objects.filter(
        _working(task),
        item__in=locked,
        item__sealed=False,
        purpose=Assignment.Purpose.MAIN,
        state=Assignment.State.SUBMITTED,
    )
    if revealing:
        seen = [Exposure(item_id=item, member_id=member) for item, member in given.values_list("item", "member")]
        Exposure.objects.bulk_create(seen, ignore_conflicts=True)
    Item.objects.filter(pk__in=given.values("item")).update(pending=True)
    return given.update(recalled=True, final=False, comment=comment)


def outstanding(task: Task) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=task.project_id, item__task=task, recalled=True)


def release_abandoned(task: Task) -> None:
    """Nobody waits for a person who has left the task, or is stopped in it."""
    abandoned = outstanding(task).exclude(_working(task))
    if keys := list(abandoned.values_list("item", flat=True)):
        with transaction.atomic():
            Item.objects.filter(pk__in=items.lock(keys)).update(pending=True)
            abandoned.update(recalled=False)
