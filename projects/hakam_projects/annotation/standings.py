"""Whether a person may work in a task: the test that lets them in, and the checks that warn and pause them."""

from statistics import mean

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Avg, Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_projects.annotation.models import Assignment, Event, Key, Standing
from hakam_projects.projects.models import Member, Task

WINDOW = 20  # the checks that make a person's running accuracy
FEWEST = 5

Gate = Standing.Gate


class Stopped(PermissionDenied):
    """The person gets no new item until something is done. `code` tells a script what."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def refusal(gate: str) -> Stopped:
    if gate == Gate.PAUSED:
        return Stopped(gate, _("Too many of your recent answers were wrong, so this task is paused until you retrain."))
    return Stopped(gate, _("You did not pass this task's test. A lead can let you train again."))


def has_material(task: Task) -> bool:
    return task.keys.exclude(use__in=[Key.Use.CHECK, Key.Use.EXAMPLE]).exists()


def check_training(task: Task, wanted: bool) -> None:
    if wanted and not task.training and not has_material(task):
        raise ValidationError({"training": _("Add practice or test items first.")})


def _own(standing: Standing, purpose: str) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=standing.member_id, purpose=purpose, item__task=standing.task_id)


def _locked(member: Member, task: Task) -> Standing:
    return Standing.objects.select_for_update().get_or_create(member=member, task=task)[0]


def _record(standing: Standing, kind: str, figure: float | None = None) -> None:
    standing.save()
    Event.objects.create(member_id=standing.member_id, task_id=standing.task_id, kind=kind, figure=figure)


def graduate(member: Member, task: Task) -> float | None:
    """For someone who has done all of the training. Gives the test's result, or None where there is no test."""
    standing = _locked(member, task)
    taken = _own(standing, Assignment.Purpose.TEST).filter(round=standing.attempt)
    result: float | None = taken.aggregate(mean=Avg("score"))["mean"]
    taken.update(final=True, draft=None)
    standing.gate = Gate.QUALIFIED if result is None or round(result, 9) >= task.pass_mark else Gate.FAILED
    _record(standing, standing.gate, result)
    return result


@transaction.atomic
def judge(member: Member, task: Task) -> None:
    """After a hidden check. Nobody is paused without a warning first."""
    standing = _locked(member, task)
    checks = _own(standing, Assignment.Purpose.CHECK).filter(pk__gt=standing.checks_after).exclude(score=None)
    scores = [each or 0 for each in checks.order_by("-id").values_list("score", flat=True)[:WINDOW]]
    if len(scores) < FEWEST or standing.gate not in (Gate.NEW, Gate.QUALIFIED):
        return
    accuracy = round(mean(scores), 9)
    if standing.warned and accuracy < task.pause_below:
        standing.gate = Gate.PAUSED
        _record(standing, Gate.PAUSED, accuracy)
        _let_go(standing)
    elif standing.warned != (accuracy < max(task.warn_below, task.pause_below)):
        standing.warned = not standing.warned
        _record(standing, Event.Kind.WARNED if standing.warned else Event.Kind.RECOVERED, accuracy)


def _let_go(standing: Standing) -> None:
    """The next refresh frees their seats."""
    held = Assignment.objects.filter(
        member=standing.member_id, item__task=standing.task_id, state=Assignment.State.HELD
    )
    held.update(expires_at=timezone.now())


@transaction.atomic
def restart(member: Member, task: Task, *, train: bool) -> None:
    """Send a person through the training again, or let them in without it. Earlier checks no longer count."""
    standing = _locked(member, task)
    if train and standing.gate == Gate.TRAINING:
        return
    standing.gate, standing.warned = Gate.TRAINING if train else Gate.QUALIFIED, False
    standing.attempt += 1
    standing.checks_after = member.assignments.aggregate(last=Max("id", default=0))["last"]
    _record(standing, Gate.TRAINING if train else Event.Kind.ADMITTED)
    _let_go(standing)
