"""Follows a task's answers while agreement is measured: who disagrees when, and how each person fares against gold."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from django.utils import timezone

from hakam_corpus.comparison import likeness, score
from hakam_corpus.kinds import Scheme
from hakam_corpus.kinds.base import label_name
from hakam_projects.projects.models import Task
from hakam_projects.quality.answered import Answered
from hakam_projects.quality.models import Alert
from hakam_scoring import monitoring

RECENT = 200  # comparisons of one person, which are set against five times as many among the rest
MOST_COMPARED = 6  # answers to one item

Confusions = Counter[tuple[str, str | None, str | None]]  # the layer, their label and the right one


def confusions(answer: Mapping[str, Any], right: Mapping[str, Any], schemes: list[Scheme]) -> Confusions:
    found = Confusions()
    for scheme in (each for each in schemes if each.name in answer and each.name in right):
        if answer[scheme.name] != right[scheme.name]:
            given, wanted = (scheme.kind.labelling(each[scheme.name]) for each in (answer, right))
            pairs = ((given.get(at), wanted.get(at)) for at in {*given, *wanted})
            found.update((scheme.name, label_name(a), label_name(b)) for a, b in pairs if a != b)
    return found


class Watch:
    def __init__(self, task: Task) -> None:
        self.task = task
        self._schemes = {layer.pk: layer.scheme() for layer in task.layers.all()}
        self._audited = set(task.items.filter(audit=True).values_list("id", flat=True))
        self._pairs = {layer: array("d") for layer in self._schemes}  # rows of time, item, two members and disagreement
        self.audits: dict[int, list[tuple[datetime, float]]] = defaultdict(list)  # by member
        self.confusions: dict[int, Confusions] = defaultdict(Counter)
        self.pace: dict[str, float] = {}  # by name

    def add(self, item: Answered) -> None:
        given = list(item.answers.values())
        for layer, scheme in self._schemes.items() if len(given) > 1 else ():
            having = [each for each in given[:MOST_COMPARED] if scheme.name in each.answer]
            for first, second in combinations(having, 2):
                values = [first.answer[scheme.name], second.answer[scheme.name]]
                differs = 0 if values[0] == values[1] else 1 - likeness(*scheme.kind.aligned(values))
                self._pairs[layer].extend((item.compared_at, item.key, first.member, second.member, differs))
        if item.gold:
            schemes = list(self._schemes.values())
            right = {self._schemes[layer].name: value for layer, value in item.gold.items()}
            for each in given:
                self.confusions[each.member] += confusions(each.answer, right, schemes)
                if item.key in self._audited and (found := score(each.answer, right, schemes)) is not None:
                    self.audits[each.member].append((each.created_at, found))

    def _rows(self, layer: int) -> Any:
        rows = np.asarray(self._pairs[layer]).reshape(-1, 5)
        return rows[np.argsort(rows[:, 0], kind="stable")]

    def agreement(self) -> dict[int, list[float]]:
        """For each person, how alike their answer and the others' were on each shared item."""
        rows = np.concatenate([self._rows(layer) for layer in self._schemes] or [np.zeros((0, 5))])
        found = {}
        for member in np.unique(rows[:, 2:4]):
            own = rows[(rows[:, 2:4] == member).any(axis=1)]
            found[int(member)] = (1 - _by_item(own)[1]).tolist()
        return found

    def alerts(self) -> Iterator[Alert]:
        active = set(self.task.project.members.filter(annotator=True).values_list("id", flat=True))
        for layer in self._schemes:
            rows = self._rows(layer)
            # Imported work alone has no order in time.
            times, shares = _by_item(rows[np.isin(rows[:, 2:4], list(active)).any(axis=1)])
            for number, rise in enumerate(monitoring.rises(shares)):
                day = timezone.localdate(datetime.fromtimestamp(times[rise.start], UTC)).isoformat()
                figures = {"before": rise.before, "after": rise.after, "items": rise.end - rise.start, "since": day}
                figures["earlier"] = rise.start - rise.since
                yield Alert(kind=Alert.Kind.DROP, layer_id=layer, number=number, figures=figures)
            for member in active:
                theirs = (rows[:, 2:4] == member).any(axis=1)
                own, rest = (
                    _by_item(rows[which][-most:])[1] for which, most in ((theirs, RECENT), (~theirs, 5 * RECENT))
                )
                if monitoring.stands_out(own.tolist(), rest.tolist()):
                    figures = {"after": fmean(own), "items": len(own), "before": fmean(rest), "earlier": len(rest)}
                    yield Alert(kind=Alert.Kind.DRIFT, layer_id=layer, member_id=member, figures=figures)


def _by_item(rows: Any) -> tuple[Any, Any]:
    """Each item's time and mean disagreement, in the order of the rows."""
    _keys, first, which = np.unique(rows[:, 1], return_index=True, return_inverse=True)
    order = np.argsort(first)
    return rows[first[order], 0], (np.bincount(which, rows[:, 4]) / np.bincount(which))[order]
