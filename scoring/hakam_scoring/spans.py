"""Agreement on spans, as F1 between annotators (Hripcsak and Rothschild 2005)."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from hakam_scoring.estimate import Blocks, Estimate, Reason, bootstrap

Span = tuple[int, int, str]


class SpanCounts:
    """Matches, pooled over items and over every pair of an item's annotators. A span is (start, end, label)."""

    def __init__(self) -> None:
        self._items: list[tuple[int, int, int]] = []
        self._spans = 0

    def add(self, answers: Sequence[Collection[Span]]) -> None:
        """Count one item, given each annotator's spans. An item with one answer says nothing and is passed over."""
        if len(answers) < 2:
            return
        marked = exact = overlapping = 0
        for first, second in combinations(map(set, answers), 2):
            marked += len(first) + len(second)
            exact += len(first & second)
            overlapping += len(first) if first == second else _overlapping_pairs(first, second)
        self._items.append((marked, exact, overlapping))
        self._spans += sum(map(len, answers))

    def f1(self, *, overlap: bool = False) -> Estimate:
        """Spans match when their labels and boundaries are equal; with `overlap`, sharing a character is enough."""
        if not self._items:
            return Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS)
        marked, exact, overlapping = np.array(self._items).T
        blocks = Blocks(np.arange(len(marked)))
        totals = blocks.total(2 * (overlapping if overlap else exact)), blocks.total(marked)
        return bootstrap(np.divide, totals, self._spans, Reason.NO_SPANS)


def _overlapping_pairs(first: set[Span], second: set[Span]) -> int:
    """The most pairs that use no span twice. Pairing the spans that end first leaves the most for the rest."""
    waiting = sorted(
        (end, start, label, side) for side, spans in enumerate((first, second)) for start, end, label in spans
    )
    pairs = 0
    while waiting:
        end, _, label, side = waiting.pop(0)
        for index, (_, other_start, other_label, other_side) in enumerate(waiting):
            if other_start < end and other_label == label and other_side != side:
                del waiting[index]
                pairs += 1
                break
    return pairs
