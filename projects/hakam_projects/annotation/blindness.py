"""Who may see what of an item, and which answers were given blind."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q

from hakam_projects.annotation.models import Assignment, Exposure, Key, Round
from hakam_projects.projects.access import unsealed
from hakam_projects.projects.models import Member, Task


class Revision(NamedTuple):
    member: int
    created_at: datetime
    answer: dict[str, Any]
    assisted: bool


def visible(member: Member, item: str) -> Q:
    """Rows whose item, under that field name, this person cannot be asked to answer blind, now or later.

    The seal on a test set holds here too.
    """
    if not member.annotator:
        return unsealed(member, item)
    seen = Exposure.objects.filter(member=member, item=OuterRef(item))
    changeable = member.assignments.filter(item=OuterRef(item), final=False).exclude(
        purpose=Assignment.Purpose.PILOT, state=Assignment.State.SKIPPED
    )
    if member.may_adjudicate and member.project.self_adjudication:
        changeable = changeable.exclude(Exists(Exposure.objects.filter(member=member, item=OuterRef("item"))))
    secret = Key.objects.filter(item=OuterRef(item), use__in=[Key.Use.CHECK, Key.Use.TEST])
    piloted = Round.objects.filter(items=OuterRef(item), number=F("task__pilot"))
    unneeded = Q(~Exists(secret), ~Exists(piloted), **{f"{item}__free": 0})
    return unsealed(member, item) & Q(~Exists(changeable)) & (unneeded | Q(Exists(seen)))


def saw_items(member: Member, item_ids: Iterable[int]) -> None:
    Exposure.objects.bulk_create([Exposure(member=member, item_id=key) for key in item_ids], ignore_conflicts=True)


def saw_gold(member: Member, item_ids: Sequence[int]) -> None:
    """An annotator is shown the gold only of what they cannot answer any more, so their answers become final."""
    saw_items(member, item_ids)
    given_up = Q(state__in=[Assignment.State.SKIPPED, Assignment.State.LAPSED], purpose__in=Assignment.WORK)
    own = member.assignments.filter(Q(state=Assignment.State.SUBMITTED) | given_up, item__in=item_ids, recalled=False)
    own.update(final=True, draft=None)


def saw_download(member: Member, made_at: datetime, work_of: Member | None) -> None:
    if work_of != member:
        Exposure.objects.create(member=member, as_of=made_at, work_of=work_of)


class Sightings:
    """When each person in a task's project saw what."""

    def __init__(self, task: Task) -> None:
        self._items: dict[tuple[int, int], datetime] = {}
        self._downloads: dict[int, list[tuple[datetime, datetime, int | None]]] = defaultdict(list)
        exposures = Exposure.objects.filter(member__project=task.project_id)
        for member, item, at, as_of, work_of in exposures.values_list("member", "item", "first_at", "as_of", "work_of"):
            if item:
                self._items[item, member] = at
            else:
                self._downloads[member].append((at, as_of or at, work_of))
        self._quoted = dict(task.keys.exclude(quoted_at=None).values_list("item", "quoted_at"))
        self.any_download = bool(self._downloads)

    def blind_answers(
        self, item: int, revisions: Sequence[Revision], gold_since: datetime | None
    ) -> dict[int, Revision]:
        """Each person's last answer from before they saw another's. `revisions` are the item's, oldest first."""
        answers = {}
        for revision in revisions:
            member, created_at = revision.member, revision.created_at
            seen = self._items.get((item, member))
            quoted = self._quoted.get(item)
            blind = (not seen or created_at <= seen) and (not quoted or created_at <= quoted)
            for at, as_of, work_of in self._downloads.get(member, ()):
                since = (
                    next((each.created_at for each in revisions if each.member == work_of), None)
                    if work_of
                    else gold_since
                )
                blind = blind and not (since and since < as_of and at < created_at)
            if blind:
                answers[member] = revision
        return answers
