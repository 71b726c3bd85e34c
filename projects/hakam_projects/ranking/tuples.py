"""A study's stored tuples. Each is an item of its task, about a document that lists the units."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Max

from hakam_corpus.document import Boundary
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.bulk import insert, reserve_ids
from hakam_projects.database import chunks
from hakam_projects.exchange.storing import Entry, ItemStore
from hakam_projects.projects.models import STEP, Document, Task

Units = tuple[int, ...]


class Stored(NamedTuple):
    item: int
    position: int
    units: Units


def stored(task: Task, **which: object) -> list[Stored]:
    rows = task.items.filter(**which).order_by("position").values_list("id", "position", "document__units")
    return [Stored(item, position, tuple(units)) for item, position, units in rows.iterator()]


def designed(task: Task) -> list[Stored]:
    """Those that people are asked. The others are checks, or came with judgments and do not fit the design."""
    return stored(task, closed=False)


def entries(task: Task, rows: Sequence[Units]) -> list[Entry]:
    """Store the tuples' documents. Their items, which come after all others, are left to a store."""
    last = task.items.aggregate(last=Max("position", default=0))["last"]
    ids = reserve_ids(Document, len(rows))
    insert(
        Document,
        ["id", "units"],
        zip(ids, rows, strict=True),
        project_id=task.project_id,
        origin=task.project.origins.order_by("id").last(),
        boundary=Boundary.TUPLE.value,
        fingerprint=0,
    )
    return [Entry(last + STEP * number, {}, document=key) for number, key in enumerate(ids, 1)]


def add(task: Task, rows: Sequence[Units], *, closed: bool = False) -> list[Stored]:
    if not rows:
        return []
    made = entries(task, rows)
    ItemStore(Counter()).add(task, made, [])
    added = task.items.filter(position__gte=made[0].position)
    if closed:
        added.update(closed=True, free=0, pending=True)
    elif task.overlap_share < 1:
        items.share_out(task, added)
    ids = added.order_by("position").values_list("id", flat=True)
    return [Stored(key, entry.position, units) for key, entry, units in zip(ids, made, rows, strict=True)]


def admit(task: Task, closed: Iterable[int]) -> None:
    """Let tuples that did not fit at first join the design, with any judgments that they have."""
    for some in chunks(sorted(closed)):
        joining = Item.objects.filter(pk__in=items.lock(some))
        items.share_out(task, joining)
        items.unclose(some)
        joining.update(state=Item.State.OPEN, pending=True)


def begun(task: Task) -> bool:
    """Whether anyone has been given one of the design's tuples. If not, nobody can be until the transaction ends."""
    given = Assignment.objects.filter(item__task=task, item__closed=False)
    if given.exists() or task.rounds.exists():
        return True
    list(task.items.select_for_update().filter(closed=False).order_by("id").values_list("id"))
    return given.exists()


def withdraw(task: Task, unjudged: Iterable[Stored]) -> None:
    for some in chunks(each.item for each in unjudged):
        documents = list(Item.objects.filter(pk__in=some).values_list("document", flat=True))
        Document.objects.filter(pk__in=documents).only("id").delete()
    task.standings.update(position=0, left_from=None)
