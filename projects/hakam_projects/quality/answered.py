"""Reads a task's blind answers for measuring, item by item."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

from django.db.models import Min

from hakam_corpus.document import Passage, Words
from hakam_corpus.progress import Progress
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import items
from hakam_projects.annotation.blindness import Revision, Sightings
from hakam_projects.annotation.models import Annotation, Assignment
from hakam_projects.projects.models import Task
from hakam_projects.quality.selection import Selection

BATCH = 2000
_UNREAD = Passage("", Words((), (), ()))


@dataclass(slots=True)
class Answered:
    key: int
    compared_at: float  # when its second answer came
    answers: dict[str, Revision]  # by name
    gold: dict[int, Any]  # by layer id: what was adjudicated or imported
    text: Passage = _UNREAD


class Reading:
    def __init__(self, task: Task, selection: Selection, progress: Progress, *, texts: bool) -> None:
        self._task, self._selection, self._texts = task, selection, texts
        self._progress = progress
        self._sightings = Sightings(task)
        self._names: dict[int, str] = {}
        self._submitted: dict[int, list[float]] = defaultdict(list)

    def __iter__(self) -> Iterator[Answered]:
        for batch in items.batches(self._selection.items(self._task), size=BATCH, progress=self._progress):
            found = self._read([row[0] for row in batch])
            wanted = [(found[row[0]], row[2:]) for row in batch if self._texts and row[0] in found]
            wanted = [(each, text) for each, text in wanted if len(each.answers) > 1 or each.gold]
            for (each, _ids), text in zip(wanted, items.passages([ids for _each, ids in wanted]), strict=True):
                each.text = text
            yield from (found[row[0]] for row in batch if row[0] in found)

    def pace(self) -> dict[str, float]:
        """Each person's median seconds from one submission to the next. Breaks hardly move a median."""
        return {
            self._names[member]: median(later - earlier for earlier, later in pairwise(sorted(times)))
            for member, times in self._submitted.items()
            if len(times) > 2
        }

    def _read(self, keys: list[int]) -> dict[int, Answered]:
        revisions: dict[int, list[Revision]] = defaultdict(list)
        rows = Annotation.objects.filter(
            self._selection.annotations(), assignment__item__in=keys, assignment__state=Assignment.State.SUBMITTED
        )
        columns = ("assignment__item", "assignment__member", "created_at", "answer", "carried", "accepted", "source")
        for item, member, at, answer, carried, accepted, source in rows.order_by("id").values_list(*columns):
            if (
                source in Annotation.BY_HAND
                and self._selection.covers(at)
                and all(each.member != member for each in revisions[item])
            ):
                self._submitted[member].append(at.timestamp())
            revisions[item].append(Revision(member, at, answer if carried is None else carried, accepted is not None))
        self._names |= self._task.project.members.values_list("id", "name")
        history = Gold.objects.filter(item__in=revisions if self._sightings.any_download else []).values_list("item")
        gold_since = dict(history.annotate(Min("created_at")).order_by())
        found = {}
        for key, own in revisions.items():
            blind = self._sightings.blind_answers(key, own, gold_since.get(key))
            answers = self._selection.answers({self._names[member]: each for member, each in blind.items()})
            if answers and self._selection.covers(at := sorted([each.created_at for each in answers.values()])[:2][-1]):
                found[key] = Answered(key, at.timestamp(), answers, {})
        decided = Gold.objects.filter(item__in=found, current=True, how__in=Gold.DECIDED)
        for key, layer, value in decided.values_list("item", "layer", "value"):
            found[key].gold[layer] = value
        return found
