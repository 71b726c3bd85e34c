"""Measures that are the share of things that match: F1 on spans and relations, and attachment scores.

F1 between two annotators (Hripcsak and Rothschild 2005) is the share of all their marks that the other also has.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import combinations, count
from typing import Any, ClassVar

import numpy as np

from hakam_scoring.estimate import NOTHING_SHARED, Blocks, Estimate, Ints, Reason, bootstrap, ranges
from hakam_scoring.ratings import groups

Span = tuple[int, int, str]
Arc = tuple[Hashable, Hashable]  # head, relation


class Matches:
    """Pools over items and over every pair of an item's annotators. Pairs are numbered in the order added."""

    names: ClassVar[tuple[str, ...]]
    prefix: ClassVar[str] = ""  # of its precision and recall, if it has them

    def __init__(self) -> None:
        self._labels: dict[Hashable, int] = defaultdict(count().__next__)
        self._label, self._matched = array("i"), array("B")  # a row for each thing compared; a bit for each measure
        self._pairs = array("i")  # for each: its item, where its rows start, and how many things the first marked
        self._items = self._units = 0

    def _compare(self, first: Any, second: Any) -> Iterable[tuple[Hashable, int]]:
        """The label of each thing compared, and the measures by which it matches. The first's things come first."""
        raise NotImplementedError

    def _count(self, answers: Sequence[Any]) -> int:
        return sum(map(len, answers))

    def add(self, answers: Sequence[Any]) -> None:
        """Count one item, given each annotator's answer. An item with one answer says nothing and is passed over."""
        for first, second in combinations(answers, 2):
            self._pairs.extend((self._items, len(self._label), len(first)))
            for label, matched in self._compare(first, second):
                self._label.append(self._labels[label])
                self._matched.append(matched)
        self._items += 1
        self._units += self._count(answers) if len(answers) > 1 else 0

    def estimates(self) -> dict[str, Estimate]:
        return self._estimates(*self._rows(), self.names, self._units)

    def headline(self, pairs: Ints) -> Estimate:
        """The first measure, on some of the pairs."""
        return self._estimates(*self._rows(pairs), self.names[:1])[self.names[0]]

    def by_label(self) -> dict[Hashable, dict[str, Estimate]]:
        (item, rows), labels = self._rows(), list(self._labels)
        return {
            labels[code]: self._estimates(item[own], rows[own], self.names)
            for code, own in groups(np.asarray(self._label)).items()
        }

    def directed(self) -> dict[str, Estimate]:
        """Precision and recall of each pair's second answer against its first."""
        if not self.prefix:
            return {}
        (item, rows), (_item, starts, marked) = self._rows(), np.reshape(self._pairs, (-1, 3)).T.astype(np.intp)
        first = np.zeros(len(rows), dtype=bool)
        first[ranges(starts, marked)] = True
        sides = {f"{self.prefix}_precision": ~first, f"{self.prefix}_recall": first}
        return {name: self._estimates(item[own], rows[own], [name])[name] for name, own in sides.items()}

    def _rows(self, pairs: Ints | None = None) -> tuple[Ints, Ints]:
        table = np.asarray(self._pairs).reshape(-1, 3)
        pairs = np.arange(len(table)) if pairs is None else pairs
        starts = table[pairs, 1]
        sizes = np.where(pairs + 1 < len(table), table[(pairs + 1) % max(len(table), 1), 1], len(self._label)) - starts
        return table[pairs, 0].repeat(sizes), ranges(starts, sizes)

    def _estimates(self, item: Ints, rows: Ints, names: Sequence[str], units: int = 0) -> dict[str, Estimate]:
        if not len(rows):
            unmarked = self._pairs and self.prefix
            return dict.fromkeys(names, Estimate(None, 0, reason=Reason.NO_SPANS) if unmarked else NOTHING_SHARED)
        blocks, matched = Blocks(item), np.asarray(self._matched)[rows]
        return {
            name: bootstrap(
                np.divide, (blocks.total(matched >> bit & 1), blocks.total()), units or len(rows), Reason.NO_SPANS
            )
            for bit, name in enumerate(names)
        }


class RelationCounts(Matches):
    """An answer is a set of tuples that end in a label. They match when they are equal."""

    names = ("relation_f1",)
    prefix = "relation"

    def _compare(self, first: Collection[Any], second: Collection[Any]) -> Iterable[tuple[Hashable, int]]:
        return [(each[-1], each in other) for own, other in ((first, second), (second, first)) for each in own]


class SpanCounts(Matches):
    """An answer is a set of (start, end, label). For overlap F1 a shared character and the label are enough."""

    names = ("span_f1", "span_f1_overlap")
    prefix = "span"

    def _compare(self, first: Collection[Span], second: Collection[Span]) -> Iterable[tuple[Hashable, int]]:
        if first == second:
            return [(span[2], 3) for span in first] * 2
        sides = set(first), set(second)
        paired = _overlapping(sides)
        return [
            (span[2], (span in sides[1 - side]) | ((side, span) in paired) << 1)
            for side, own in enumerate((first, second))
            for span in own
        ]


def _overlapping(sides: Sequence[set[Span]]) -> set[tuple[int, Span]]:
    """The most pairs that use no span twice. Pairing the spans that end first leaves the most for the rest."""
    waiting = sorted(((side, span) for side, own in enumerate(sides) for span in own), key=lambda each: each[1][1::-1])
    paired = set()
    while waiting:
        side, span = waiting.pop(0)
        for index, (other_side, other) in enumerate(waiting):
            if other[0] < span[1] and other[2] == span[2] and other_side != side:
                paired |= {(side, span), waiting.pop(index)}
                break
    return paired


class AttachmentCounts(Matches):
    """Buchholz and Marsi (2006), with punctuation. An answer maps each word to its (head, relation)."""

    names = ("las", "uas", "label_agreement")

    def _compare(self, first: Mapping[Any, Arc], second: Mapping[Any, Arc]) -> Iterable[tuple[Hashable, int]]:
        return [
            (None, 7 if a == b else (a[0] == b[0]) << 1 | (a[1] == b[1]) << 2)
            for word, a in first.items()
            if (b := second.get(word))
        ]

    def _count(self, answers: Sequence[Any]) -> int:
        return len(set().union(*(first.keys() & second.keys() for first, second in combinations(answers, 2))))
