"""Takes a new item for a person, for each purpose. `leases` has locked their standing, and passes the SQL's values."""

from typing import Any

from django.db import connection
from django.utils.crypto import salted_hmac

from hakam_projects.annotation import sharing
from hakam_projects.database import query
from hakam_projects.projects.models import Task

Row = tuple[Any, ...]  # as for a held assignment

# "+ 0" and "OFFSET 0" leave the planner only the lookup by item, whatever its statistics say about the person.
_UNASKED = """NOT EXISTS (SELECT 1 FROM annotation_assignment WHERE item_id = i.id AND member_id + 0 = %(member)s
                          AND state <> 'lapsed' AND {} LIMIT 1 OFFSET 0)"""
_UNSEEN = """NOT EXISTS (SELECT 1 FROM annotation_exposure
                         WHERE item_id = i.id AND member_id + 0 = %(member)s LIMIT 1 OFFSET 0)"""
_ITEM = "i.id, i.sentence_id, i.document_id"
_ADVANCE = """UPDATE annotation_standing SET taken = taken + %(took)s, left_from = %(left_from)s,
              position = CASE WHEN position < %(position)s THEN %(position)s ELSE position END
              WHERE id = %(standing)s"""


def _assign(values: dict[str, Any], purpose: str, item: int, sentence: int | None, document: int | None) -> Row:
    [(key, revision, draft)] = query(
        """INSERT INTO annotation_assignment
               (item_id, member_id, purpose, round, state, expires_at, revision, draft, suggestion, skip_reason)
           VALUES (%(item)s, %(member)s, %(purpose)s, %(round)s, 'held', %(expires)s, 0, 'null', 'null', '')
           ON CONFLICT (item_id, member_id, purpose, round) DO UPDATE SET state = 'held', expires_at = %(expires)s
           WHERE annotation_assignment.state = 'lapsed' RETURNING id, revision, draft""",
        values | {"item": item, "purpose": purpose},
    )
    return key, item, sentence, document, revision, draft, purpose, False


def training(values: dict[str, Any]) -> Row | None:
    """Practice first, then the test."""
    found = query(
        f"""SELECT k.use, {_ITEM} FROM annotation_key k JOIN annotation_item i ON i.id = k.item_id
            WHERE k.task_id = %(task)s AND k.use IN ('practice', 'test')
              AND {_UNASKED.format("purpose = k.use AND round = %(round)s")}
              AND (k.use = 'practice' OR NOT k.from_gold OR {_UNSEEN} AND {_UNASKED.format("purpose = 'main'")})
            ORDER BY k.use, i.position LIMIT 1""",
        values,
    )
    return _assign(values, *found[0]) if found else None


def pilot(values: dict[str, Any]) -> Row | None:
    found = query(
        f"""SELECT {_ITEM} FROM annotation_round r JOIN annotation_round_items s ON s.round_id = r.id
            JOIN annotation_item i ON i.id = s.item_id
            WHERE r.task_id = %(task)s AND r.number = %(round)s AND {_UNSEEN}
              AND {_UNASKED.format("purpose = 'pilot' AND round = %(round)s")}
            ORDER BY i.position LIMIT 1""",
        values,
    )
    return _assign(values, "pilot", *found[0]) if found else None


def _secret(*parts: object) -> int:
    return int(salted_hmac("checks", repr(parts)).hexdigest()[:12], 16)


def unused_check(task: Task, member_id: int, lot: int = 0) -> Row | None:
    """One whose answer the person cannot know. Where items come with imported suggestions, it must have one too."""
    unused = f"""SELECT {_ITEM} FROM annotation_key k JOIN annotation_item i ON i.id = k.item_id
                 WHERE k.task_id = %(task)s AND k.use = 'check' AND k.lot {{}} %(lot)s AND i.free = 0
                   AND {_UNSEEN} AND {_UNASKED.format("true")}
                   AND (NOT %(suggested)s OR EXISTS (SELECT 1 FROM annotation_suggestion WHERE item_id = i.id))
                   AND NOT (k.from_gold AND EXISTS (SELECT 1 FROM annotation_exposure
                                                    WHERE item_id IS NULL AND member_id = %(member)s))
                 ORDER BY k.lot LIMIT 1"""
    values = {
        "task": task.pk,
        "member": member_id,
        "lot": lot,
        "suggested": task.suggestions == Task.Suggestions.IMPORTED,
    }
    found = query(unused.format(">="), values) or query(unused.format("<"), values)
    return found[0] if found else None


def check(task: Task, values: dict[str, Any], taken: int) -> Row | None:
    """One in each stretch of a person's items, at a place and from a pool order that only the server can know."""
    if not task.check_rate:
        return None
    start, end = taken * task.check_rate, (taken + 1) * task.check_rate
    secrets = {stretch: _secret(task.pk, values["member"], stretch) for stretch in (int(start), int(end))}
    secret = next((each for stretch, each in secrets.items() if start <= stretch + each % 1000 / 1000 < end), None)
    if secret is None:
        return None
    found = unused_check(task, values["member"], secret // 1000 % 2**31)
    if not found:
        return None
    query("UPDATE annotation_standing SET taken = taken + 1 WHERE id = %(standing)s", values)
    return _assign(values, "check", *found)


def main(task: Task, values: dict[str, Any], taken: int, left_from: int | None) -> Row | None:
    """The first item past the person's bookmark that has a free seat."""
    values = values | {"left_from": left_from, "took": 1}
    if passed := sharing.passing_over(task, values["member"], taken, values["passed"]):
        values |= {"left_from": passed[0] if left_from is None else left_from, "passed": passed[1]}
    if found := _seat(values):
        return found
    if values["left_from"] is not None:
        values |= {"passed": values["left_from"], "left_from": None}
        query("UPDATE annotation_standing SET position = %(passed)s, left_from = NULL WHERE id = %(standing)s", values)
    # The end is read before a second look, so that the bookmark cannot pass what an import commits meanwhile.
    [(end,)] = query("SELECT coalesce(max(position), 0) FROM annotation_item WHERE task_id = %(task)s", values)
    if end > values["passed"] and not (found := _seat(values)):
        query(_ADVANCE, values | {"position": end, "took": 0})
    return found


def _seat(values: dict[str, Any]) -> Row | None:
    """Others claim at the same place, so locked items are passed over, unless there are no others."""
    # A whole team discusses a pilot's items, so having seen one bars nobody. Agreement leaves such answers out.
    first = f"""FROM annotation_item i WHERE task_id = %(task)s AND free > 0 AND {_UNASKED.format("purpose <> 'pilot'")}
        AND ({_UNSEEN} OR EXISTS (SELECT 1 FROM annotation_round_items WHERE item_id = i.id LIMIT 1 OFFSET 0))
        AND {{}} ORDER BY position LIMIT 1"""
    behind, ahead = first.format("returned AND position <= %(passed)s"), first.format("position > %(passed)s")
    locking = connection.features.has_select_for_update
    unlocked = f"(SELECT position {ahead})" if locking else "position"
    for lock in ("FOR NO KEY UPDATE SKIP LOCKED", "FOR NO KEY UPDATE") if locking else ("",):
        if taken := query(
            f"""UPDATE annotation_item SET free = free - 1
                WHERE id = coalesce((SELECT id {behind} {lock}), (SELECT id {ahead} {lock}))
                RETURNING position, {unlocked}, id, sentence_id, document_id""",
            values,
        ):
            position, earliest, *item = taken[0]
            found = _assign(values, "main", *item)
            # The bookmark stays before an item that was passed over, since it may still need this person.
            reached = position if earliest is None or earliest >= position else earliest - 1
            query(_ADVANCE, values | {"position": max(reached, values["passed"])})
            return found
    return None
