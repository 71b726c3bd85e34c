"""Who gets which item. This runs on every submit, where building ORM queries would cost more than running them."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from hakam_projects.annotation import items
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.database import fetch, query, timestamp
from hakam_projects.projects.models import Member, Project, Task

LEASE = timedelta(minutes=30)

_MOVE_BOOKMARK = (
    "UPDATE annotation_bookmark SET position = %(position)s WHERE id = %(bookmark)s AND position < %(position)s"
)


@dataclass
class Lease:
    id: int
    task: Task
    item_id: int
    text: items.Text
    revision: int
    draft: Any
    recalled: bool = False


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
    for task_id, task in tasks.items():
        found = _held_or_new(member, task_id, after)
        if found is None and release_expired(member.project):
            found = _held_or_new(member, task_id, after)
        if found:
            key, item_id, sentence, document, revision, draft, recalled = found
            return Lease(key, task, item_id, (sentence, document), revision, msgspec.json.decode(draft), bool(recalled))
    return None


@transaction.atomic
def _held_or_new(member: Member, task_id: int, after: int | None) -> tuple[Any, ...] | None:
    values = {"task": task_id, "member": member.pk, "expires": timestamp(timezone.now() + LEASE)}
    # This also locks the bookmark, so that two tabs of one person take turns.
    [(values["bookmark"], values["passed"])] = query(
        """INSERT INTO annotation_bookmark (task_id, member_id, position) VALUES (%(task)s, %(member)s, 0)
           ON CONFLICT (task_id, member_id) DO UPDATE SET position = annotation_bookmark.position
           RETURNING id, position""",
        values,
    )
    own = """SELECT a.id AS assignment, i.id, i.sentence_id, i.document_id, a.revision, a.draft, a.recalled
             FROM annotation_assignment a JOIN annotation_item i ON i.id = a.item_id
             WHERE a.member_id = %(member)s AND i.task_id + 0 = %(task)s"""
    held = query(
        f"""SELECT * FROM ({own} AND a.recalled ORDER BY a.id LIMIT 2) AS recalled
            UNION ALL SELECT * FROM ({own} AND a.state = 'held' ORDER BY a.id LIMIT 50) AS held""",
        values,
    )
    if waiting := [row for row in held if row[0] != after]:
        renew(member.pk)
        return waiting[0]
    if found := _claim(values):
        return found
    # The end is read before a second look, so that the bookmark cannot pass what an import commits meanwhile.
    [(values["position"],)] = query(
        "SELECT coalesce(max(position), 0) FROM annotation_item WHERE task_id = %(task)s", values
    )
    if values["position"] > values["passed"] and not (found := _claim(values)):
        query(_MOVE_BOOKMARK, values)
    return found


def _claim(values: dict[str, Any]) -> tuple[Any, ...] | None:
    # Waiting for a locked row, rather than skipping it, keeps the bookmark from passing an item with a seat left.
    # "+ 0" and "OFFSET 0" leave the planner only the lookup by item, whatever its statistics say about the person.
    first_free = f"""SELECT id FROM annotation_item i WHERE task_id = %(task)s AND free > 0 AND {{}}
        AND NOT EXISTS (SELECT 1 FROM annotation_assignment
                        WHERE item_id = i.id AND member_id + 0 = %(member)s AND state <> 'lapsed' LIMIT 1 OFFSET 0)
        AND NOT EXISTS (SELECT 1 FROM annotation_exposure
                        WHERE item_id = i.id AND member_id + 0 = %(member)s LIMIT 1 OFFSET 0)
        ORDER BY position LIMIT 1 {"FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""}"""
    taken = query(
        f"""UPDATE annotation_item SET free = free - 1
            WHERE id = coalesce(({first_free.format("returned AND position <= %(passed)s")}),
                                ({first_free.format("position > %(passed)s")}))
            RETURNING id, position, sentence_id, document_id""",
        values,
    )
    if not taken:
        return None
    values["item"], values["position"], sentence, document = taken[0]
    [(key, revision, draft)] = query(
        """INSERT INTO annotation_assignment
               (item_id, member_id, purpose, round, state, expires_at, revision, draft, suggestion, skip_reason)
           VALUES (%(item)s, %(member)s, 'main', 0, 'held', %(expires)s, 0, 'null', 'null', '')
           ON CONFLICT (item_id, member_id, purpose, round) DO UPDATE SET state = 'held', expires_at = %(expires)s
           WHERE annotation_assignment.state = 'lapsed' RETURNING id, revision, draft""",
        values,
    )
    query(_MOVE_BOOKMARK, values)
    return key, values["item"], sentence, document, revision, draft, False


def _held(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__project=project, state=Assignment.State.HELD)


def release_expired(project: Project) -> int:
    """Free the seats of leases that have ended. Their drafts stay, for if the person comes back in time."""
    expired = _held(project).filter(expires_at__lte=timezone.now())
    if not (item_ids := list(expired.values_list("item", flat=True))):
        return 0
    with transaction.atomic():
        locked = items.lock(item_ids)
        lapsed = Assignment.objects.filter(item__in=locked, state=Assignment.State.HELD, expires_at__lte=timezone.now())
        released = lapsed.update(state=Assignment.State.LAPSED)
        items.reseat(Item.objects.filter(pk__in=locked), returned=True)
    return released


def held_by_others(member: Member, tasks: dict[int, Task]) -> int:
    """How many items could still come to this person, if those who hold them let their leases end."""
    mine = Assignment.objects.filter(member=member).exclude(state=Assignment.State.LAPSED)
    held = _held(member.project).filter(item__task__in=tasks, item__closed=False).values_list("item", flat=True)
    candidates = set(held)
    return len(candidates - set(mine.filter(item__in=candidates).values_list("item", flat=True)))
