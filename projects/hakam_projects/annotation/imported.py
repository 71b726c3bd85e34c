"""Stores answers that come from files."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F

from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.models import Annotation, Assignment
from hakam_projects.bulk import insert, reserve_ids
from hakam_projects.database import chunks


class Imported(NamedTuple):
    """An answer from a file. `assignment` is 0 where the person has none for that item and round."""

    assignment: int
    item: int
    member: int
    round: int
    revision: int  # the one that it builds on
    answer: Answer


def store_imported(given: Sequence[Imported], guideline_version: int) -> None:
    """The caller holds the items' locks, and recounts their seats."""
    for some in chunks(each.assignment for each in given if each.assignment):
        Assignment.objects.filter(pk__in=some).update(
            state=Assignment.State.SUBMITTED,
            revision=F("revision") + 1,
            draft=None,
            skip_reason="",
            recalled=False,
            flagged="",
        )
    fresh = iter(reserve_ids(Assignment, sum(not each.assignment for each in given)))
    keyed = [(each.assignment or next(fresh), each) for each in given]
    new = ((key, each.item, each.member, each.round) for key, each in keyed if not each.assignment)
    insert(Assignment, ["id", "item_id", "member_id", "round"], new, state=Assignment.State.SUBMITTED, revision=1)
    insert(
        Annotation,
        ["assignment_id", "revision", "answer"],
        ((key, each.revision + 1, each.answer) for key, each in keyed),
        source=Annotation.Source.IMPORTED,
        guideline_version=guideline_version,
    )
