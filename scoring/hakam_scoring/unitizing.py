"""Alpha for unitizing: Krippendorff (2004), Content Analysis, section 11.6.

The items are laid end to end. Where annotators vary, each one's continuum is the shared items that they answered.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from itertools import count

import numpy as np

from hakam_scoring.estimate import NOTHING_SHARED, Blocks, Estimate, Floats, Ints, Reason, bootstrap, ranges
from hakam_scoring.matches import Span
from hakam_scoring.ratings import groups


class Unitizing:
    def __init__(self) -> None:
        self._labels: dict[Hashable, int] = defaultdict(count().__next__)
        self._raters: dict[Hashable, int] = defaultdict(count().__next__)
        self._items = array("q")  # for each: its length, and how many answered it
        self._answers = array("q")  # item, rater
        self._spans = array("q")  # answer, start, end, label

    def add(self, length: int, answers: Mapping[Hashable, Collection[Span]]) -> None:
        """Count one item of this length, given each annotator's (start, end, label) by name."""
        if len(answers) < 2:
            return
        for rater, spans in answers.items():
            for start, end, label in spans:
                self._spans.extend((len(self._answers) // 2, start, end, self._labels[label]))
            self._answers.extend((len(self._items) // 2, self._raters[rater]))
        self._items.extend((length, len(answers)))

    def alphas(self) -> tuple[Estimate, dict[Hashable, Estimate]]:
        """For all labels together, and for each."""
        if not self._spans:
            return Estimate(None, 0, reason=Reason.NO_SPANS) if self._items else NOTHING_SHARED, {}
        spans, blocks = np.reshape(self._spans, (-1, 4)), Blocks(np.arange(len(self._items) // 2))
        labels, by_label, joint = list(self._labels), {}, np.zeros((2, blocks.count))
        for code, rows in groups(spans[:, 3]).items():
            item, *parts = self._disagreements(*spans[rows, :3].T)
            totals = [blocks.total(part, item) for part in parts]
            by_label[labels[code]] = bootstrap(_alpha, totals, len(rows), Reason.ONE_CATEGORY)
            joint += totals
        return bootstrap(_alpha, list(joint), len(spans), Reason.ONE_CATEGORY), by_label

    def _disagreements(self, answer: Ints, start: Ints, end: Ints) -> tuple[Ints, Floats, Floats]:
        """For each unit of one label: its item, and its part of the observed and of the expected disagreement."""
        (length, answered), (item, rater) = (np.reshape(each, (-1, 2)).T for each in (self._items, self._answers))
        # One line holds each annotator's continuum in turn.
        order = np.argsort(rater, kind="stable")
        place = np.empty_like(item)
        place[order] = np.cumsum(length[item[order]]) - length[item[order]]
        start, end, answer = _merged(start + place[answer], end + place[answer], answer)
        edges = np.cumsum(np.bincount(rater, length[item])).astype(np.int64)
        gaps = np.sort(np.r_[start, edges]) - np.sort(np.r_[end, 0, edges[:-1]])
        expected = _expected((end - start).astype(np.float64), gaps, float(edges[-1]))

        shift = (np.cumsum(length) - length)[item[answer]] - place[answer]
        others = answered[item[answer]] - 1
        return item[answer], _observed(start + shift, end + shift, answer, others) / edges[-1], expected


def _alpha(observed: Floats, expected: Floats) -> Floats:
    return 1 - observed / expected


def _merged(start: Ints, end: Ints, answer: Ints) -> tuple[Ints, Ints, Ints]:
    """The definition knows no nesting, so one annotator's overlapping spans of a label count as one unit."""
    order = np.argsort(start, kind="stable")
    start, reach = start[order], np.maximum.accumulate(end[order])
    first = np.flatnonzero(np.r_[True, start[1:] >= reach[:-1]])
    return start[first], reach[np.r_[first[1:], 0] - 1], answer[order][first]


def _expected(size: Floats, gaps: Ints, whole: float) -> Floats:
    gaps = np.sort(gaps)
    shorter = np.searchsorted(gaps, size)
    places = gaps.sum() - np.r_[0, gaps.cumsum()][shorter] - (len(gaps) - shorter) * (size - 1)
    ways = (len(size) - 1) / 3 * (2 * size**3 - 3 * size**2 + size) + size**2 * places
    return np.asarray(2 * ways / (whole * (whole - 1) - (size * (size - 1)).sum()))


def _observed(start: Ints, end: Ints, answer: Ints, others: Ints) -> Floats:
    """Units that meet differ by their edges. A unit in another annotator's gap differs by its length."""
    order = np.argsort(start, kind="stable")
    following = np.arange(1, len(order) + 1)
    later = np.searchsorted(start[order], end[order]) - following
    first, second = order.repeat(later), order[ranges(following, later)]
    edges = np.bincount(first, (start[first] - start[second]) ** 2.0 + (end[first] - end[second]) ** 2.0, len(order))
    width = int(answer.max()) + 1
    met = np.unique(np.r_[first, second] * width + answer[np.r_[second, first]]) // width
    alone = others - np.bincount(met, minlength=len(order))
    return np.asarray(2 * (edges + alone * (end - start) ** 2.0) / others)
