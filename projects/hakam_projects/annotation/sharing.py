"""How work is shared out: which items get several annotators or an audit, and who meets whom."""

import random
from typing import Any

from django.db.models import BigIntegerField, Case, ExpressionWrapper, F, QuerySet, When

from hakam_corpus.patterns import digest
from hakam_projects.annotation.models import Item
from hakam_projects.database import query
from hakam_projects.projects.models import STEP, Task

_WHOLE = 2**32
_GOLDEN = 2_654_435_769  # _WHOLE over the golden ratio

RUN = 8  # items, on average, before a person moves on to another partner
MOST_LEFT = 200  # items that one person leaves behind for others to complete


def drawn(task: Task, items: QuerySet[Item]) -> tuple[QuerySet[Item], dict[str, Any]]:
    """Those of the items whose overlap or audit is not what the task asks for, and the update that makes it so.

    Each item has a lot from 0 to 1. Steps of the golden ratio from a seeded start spread the lots evenly over any
    stretch of the corpus, and so over each person's work. A larger share keeps what a smaller one drew.
    """
    lot = (F("position") / STEP * _GOLDEN + digest(task.seed) % _WHOLE) % _WHOLE
    shared = task.overlap_share if task.overlap > 1 else 0
    wanted = {
        "overlap": Case(When(lot__lt=int(shared * _WHOLE), then=task.overlap), default=1),
        "audit": Case(When(lot__gte=int(_WHOLE * (1 - task.audit_share * (1 - shared))), then=True), default=False),
    }
    # Taken for a 32-bit number, as on PostgreSQL, a lot's comparisons past 2**31 would be decided without a query.
    return items.alias(lot=ExpressionWrapper(lot, BigIntegerField())).exclude(**wanted), wanted


def passing_over(task: Task, member_id: int, taken: int, passed: int) -> tuple[int, int] | None:
    """Now and then, a stretch of half-answered items that a person leaves to others: where it starts and ends.

    Taking items strictly in order would pair the same people for ever. Nothing is left once no untouched item
    lies ahead, and then each person goes back for what nobody else took.
    """
    dice = random.Random(f"{task.seed} {member_id} {taken}") if task.overlap > 1 and taken >= RUN else None
    if not dice or dice.random() > 1 / RUN:
        return None
    values = {"task": task.pk, "project": task.project_id, "passed": passed, "restricted": task.restricted}
    free = "FROM annotation_item WHERE task_id = %(task)s AND free > 0"
    [(people, behind, untouched)] = query(
        f"""SELECT (SELECT count(*) FROM projects_member m WHERE project_id = %(project)s AND annotator
                    AND (NOT %(restricted)s OR EXISTS (SELECT 1 FROM projects_task_annotators
                                                       WHERE task_id = %(task)s AND member_id = m.id))),
                   (SELECT count(*) FROM (SELECT 1 {free} AND position <= %(passed)s
                                          ORDER BY position LIMIT {MOST_LEFT}) AS behind),
                   (SELECT free = overlap {free} ORDER BY position DESC LIMIT 1)""",
        values,
    )
    if people <= task.overlap or behind >= MOST_LEFT or not untouched:
        return None
    values["most"] = min(dice.randint(1, 2 * RUN * (people - task.overlap)), MOST_LEFT - behind)
    ahead = query(f"SELECT position, free < overlap {free} AND position > %(passed)s ORDER BY 1 LIMIT %(most)s", values)
    started = next((index for index, (_position, begun) in enumerate(ahead) if not begun), len(ahead))
    return (passed, ahead[started - 1][0]) if started else None
