"""Keeps a row for each open point, so that the queue can be counted, filtered and ordered without comparing answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw

from hakam_corpus import patterns
from hakam_corpus.comparison import Point
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication import evidence
from hakam_projects.adjudication.models import Dispute
from hakam_projects.annotation import items
from hakam_projects.bulk import insert
from hakam_projects.database import chunks, pack
from hakam_projects.projects.models import Task

_COMPARED = ["item_id", "digest", "pattern", "status", "certainty", "authors", "shown"]
_SHOWN = _COMPARED.index("shown")


@dataclass(slots=True)
class Case:
    """An item that waits for an adjudicator."""

    item: int
    position: int
    text: items.Text
    status: str
    authors: str
    certainty: float = 1
    points: list[tuple[int, Scheme, Point, int]] = field(default_factory=list)  # with its layer, and how many answered


def pattern_key(layer_id: int, pattern: patterns.Pattern) -> int:
    return patterns.digest(layer_id, pattern.words, pattern.competing)


def listed(values: Iterable[object]) -> str:
    """A list as one text, in which the database finds a value by looking for `listed([value])`."""
    return "".join(f"\n{value}" for value in values) + "\n"


def update(task: Task, item_ids: Sequence[int], cases: Sequence[Case], texts: Mapping[int, Passage]) -> None:
    """A point that has not changed keeps its row, by whose id an open concordance names it."""
    stored = Dispute.objects.filter(item__in=item_ids).values_list("id", *_COMPARED)
    before = {(*row[1:-1], pack(row[-1])): row[0] for row in stored}
    unread = [case for case in cases if case.points and case.item not in texts]
    read = {case.item: text for case, text in zip(unread, items.passages([case.text for case in unread]), strict=True)}
    read |= texts
    rows = [row for case in cases for row in _rows(case, read.get(case.item), task.project.language)]
    fresh = [row for row in rows if not before.pop(row[: len(_COMPARED)], None)]
    for keys in chunks(before.values()):
        Dispute.objects.filter(pk__in=keys).delete()
    starts = task.project.sentences.filter(position__in={case.position for case in cases} if fresh else ())
    names = {
        at: listed(rest)
        for at, *rest in starts.values_list("position", "document__origin__file", "document__name", "name")
    }
    columns = [*_COMPARED, "position", "layer_id", "kind", "labels", "names"]
    whole = ((*row[:_SHOWN], Raw(row[_SHOWN]), *row[_SHOWN + 1 :], names.get(row[_SHOWN + 1], "")) for row in fresh)
    insert(Dispute, columns, whole, project_id=task.project_id)


def _rows(case: Case, text: Passage | None, language: str) -> Iterator[tuple[Any, ...]]:
    own = (str(case.status), case.certainty, case.authors)
    if text is None or not case.points:
        yield case.item, 0, 0, *own, pack([None, "", []]), case.position, None, Dispute.REVIEW, ""
        return
    for layer, scheme, point, answered in case.points:
        found = patterns.of(point, text, scheme, language)
        votes = [sum(voter < answered for voter in option.voters) for option in point.options]
        shown = pack([found.extent, found.words, list(zip(found.sides, votes, strict=True))])
        keys = (case.item, evidence.place(layer, point), pattern_key(layer, found))
        yield *keys, *own, shown, case.position, layer, found.difference, listed(found.labels)
