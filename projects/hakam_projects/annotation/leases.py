"""Who gets which item. This runs on every submit, where building ORM queries would cost more than running them."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_projects.annotation import claims, items, standings
from hakam_projects.annotation.models import Assignment, Item, Standing
from hakam_projects.annotation.standings import Gate, Stopped
from hakam_projects.database import fetch, query, timestamp
from hakam_projects.projects.models import Member, Project, Task

LEASE = timedelta(minutes=30)

Purpose = Assignment.Purpose


@dataclass
class Lease:
    id: int
    task: Task
    item_id: int
    text: items.Text
    revision: int
    draft: Any
    purpose: str
    recalled: bool = False
    notice: str = ""


class _Standing(NamedTuple):
    id: int
    position: int
    taken: int
    left_from: int | None
    quota: int | None
    gate: str
    attempt: int
    warned: bool


def open_tasks(member: Member) -> dict[int, Task]:
    """The tasks that this annotator works on, by id and in order."""
    source = """projects_task t WHERE project_id = %s AND EXISTS (SELECT 1 FROM projects_layer WHERE task_id = t.id)
                AND (NOT restricted
                     OR EXISTS (SELECT 1 FROM projects_task_annotators WHERE task_id = t.id AND member_id = %s))
                ORDER BY id"""
    return {task.pk: task for (task,) in fetch(source, [member.project_id, member.pk], t=Task)}


def renew(member_id: int) -> None:
    """Any sign of life keeps all that a person holds, the item ahead too."""
    sql = "UPDATE annotation_assignment SET expires_at = %s WHERE member_id = %s AND state = 'held'"
    query(sql, [timestamp(timezone.now() + LEASE), member_id])


def next_lease(member: Member, tasks: dict[int, Task], after: int | None = None) -> Lease | None:
    """The item that the person holds, or else a new one. With `after`, any but that assignment.

    So a person holds at most two items of a task: the one on screen, and one that the browser can show at once.
    """
    if member.acknowledged is None:  # a newcomer has no earlier version to compare with
        member.acknowledged = member.project.guideline_version
        member.save(update_fields=["acknowledged"])
    if member.behind:
        raise Stopped("guidelines", _("The guidelines have changed. Read what is new before you go on."))
    stopped = []
    for task in tasks.values():
        found = _held_or_new(member, task, after)
        if found is None and release_expired(member.project):
            found = _held_or_new(member, task, after)
        if isinstance(found, Lease):
            return found
        stopped += [found] if found else []
    if stopped:
        raise stopped[0]
    return None


@transaction.atomic
def _held_or_new(member: Member, task: Task, after: int | None) -> Lease | Stopped | None:
    values: dict[str, Any] = {"task": task.pk, "member": member.pk, "expires": timestamp(timezone.now() + LEASE)}
    # This also locks the row, so that two tabs of one person take turns.
    [row] = query(
        f"""INSERT INTO annotation_standing (task_id, member_id, position) VALUES (%(task)s, %(member)s, 0)
            ON CONFLICT (task_id, member_id) DO UPDATE SET position = annotation_standing.position
            RETURNING {", ".join(_Standing._fields)}""",
        values,
    )
    standing = _Standing(*row)
    if standing.gate in Standing.STOPPED:
        return standings.refusal(standing.gate)
    training = standing.gate == Gate.TRAINING or (standing.gate == Gate.NEW and task.training)
    if training:
        purposes, values["round"] = (Purpose.PRACTICE, Purpose.TEST), standing.attempt
    else:
        purposes, values["round"] = (Purpose.PILOT,) * 2 if task.pilot else (Purpose.MAIN, Purpose.CHECK), task.pilot
    values |= {"standing": standing.id, "passed": standing.position, "purpose": purposes[0].value}
    held = _held(values | {"other": purposes[1].value})
    if found := next((row for row in held if row[0] != after), None):
        renew(member.pk)
    elif training:
        found = claims.training(values)
        if not found and not held:
            return _graduated(member, task, after)
    elif task.pilot:
        found = claims.pilot(values)
    elif _within_quota(member, task, standing):
        found = claims.check(task, values, standing.taken) or claims.main(
            task, values, standing.taken, standing.left_from
        )
    if not found:
        return None
    key, item_id, sentence, document, revision, draft, purpose, recalled = found
    notice = _("Several of your recent answers were wrong. Please reread the guidelines.") if standing.warned else ""
    text, draft = (sentence, document), msgspec.json.decode(draft)
    return Lease(key, task, item_id, text, revision, draft, purpose, bool(recalled), notice)


def _held(values: dict[str, Any]) -> list[tuple[Any, ...]]:
    """What was sent back comes first."""
    own = """SELECT a.id AS assignment, i.id, i.sentence_id, i.document_id, a.revision, a.draft, a.purpose, a.recalled
             FROM annotation_assignment a JOIN annotation_item i ON i.id = a.item_id
             WHERE a.member_id = %(member)s AND i.task_id + 0 = %(task)s
               AND a.purpose IN (%(purpose)s, %(other)s) AND a.round = %(round)s"""
    return query(
        f"""SELECT * FROM ({own} AND a.recalled AND a.state = 'submitted' ORDER BY a.id LIMIT 2) AS recalled
            UNION ALL SELECT * FROM ({own} AND a.state = 'held' ORDER BY a.id LIMIT 50) AS held""",
        values,
    )


def _graduated(member: Member, task: Task, after: int | None) -> Lease | Stopped | None:
    if not standings.has_material(task):
        return Stopped("training", _("This task's training has no items just now. A lead must add some."))
    result = standings.graduate(member, task)
    found = _held_or_new(member, task, after)
    if isinstance(found, Lease):
        passed = _("You passed the test with %(score)d%%.") % {"score": round(100 * (result or 0))}
        found.notice = _("Your training is complete.") if result is None else passed
    return found


def _within_quota(member: Member, task: Task, standing: _Standing) -> bool:
    """`taken` includes what was skipped or lapsed, so the count is needed only near the end."""
    quota = task.quota if standing.quota is None else standing.quota
    if quota is None or standing.taken < quota:
        return True
    own = member.assignments.filter(purpose__in=[Purpose.MAIN, Purpose.CHECK], state__in=Assignment.SEATED)
    return own.filter(item__task=task).count() < quota


def _leased(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=project, state=Assignment.State.HELD)


def release_expired(project: Project) -> int:
    """Free the seats of leases that have ended, or whose holders have left. Their drafts stay."""
    expired = _leased(project).filter(Q(expires_at__lte=timezone.now()) | Q(member__annotator=False))
    if not (item_ids := list(expired.values_list("item", flat=True))):
        return 0
    with transaction.atomic():
        locked = items.lock(item_ids)
        released = expired.filter(item__in=locked).update(state=Assignment.State.LAPSED)
        items.reseat(Item.objects.filter(pk__in=locked), returned=True)
    return released


def release_all(task: Task) -> None:
    """For when the task changes phase."""
    _leased(task.project).filter(item__task=task).update(expires_at=timezone.now())
    release_expired(task.project)


def held_by_others(member: Member, tasks: dict[int, Task]) -> int:
    """How many items could still come to this person, if those who hold them let their leases end."""
    mine = (
        Assignment.objects.filter(member=member).exclude(state=Assignment.State.LAPSED).exclude(purpose=Purpose.PILOT)
    )
    held = _leased(member.project).filter(item__task__in=tasks, item__closed=False, purpose=Purpose.MAIN)
    candidates = set(held.values_list("item", flat=True))
    return len(candidates - set(mine.filter(item__in=candidates).values_list("item", flat=True)))
