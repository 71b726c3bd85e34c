"""What each answer says of each unit, kept as integer codes so that memory is small and linear."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from hakam_scoring import Ratings
from hakam_scoring.estimate import Ints, ranges

_MISSING = object()


class Pairs(NamedTuple):
    """Pairs of answers to one item. `first` and `second` count within the item's answers."""

    number: Ints
    item: Ints
    first: Ints
    second: Ints

    @classmethod
    def within(cls, answered: Ints) -> Self:
        """All there are, in the order of `itertools.combinations`, given how many answers each item has."""
        position = ranges(answered * 0, answered)
        later = answered.repeat(answered) - position - 1
        item = np.arange(len(answered)).repeat(answered).repeat(later)
        return cls(np.arange(len(item)), item, position.repeat(later), ranges(position + 1, later))

    def take(self, rows: Any) -> "Pairs":
        return Pairs(*(each[rows] for each in self))


class Grid:
    """For each item, a row for each unit and a column for each answer. Read it only after the last `add`."""

    def __init__(self, declared: Iterable[Hashable] = (), *, sparse: bool = False) -> None:
        """With `sparse`, an answer that leaves a unit out says "nothing here", which is the category None."""
        self.sparse, self._absent = sparse, repeat(None if sparse else _MISSING)
        self._codes: dict[Hashable, int] = defaultdict(count().__next__, {_MISSING: -1})
        for category in declared:
            self._codes[category]
        self._cells, self._raters, self._shapes = array("i"), array("i"), array("i")

    def add(self, raters: Sequence[int], answers: Sequence[Mapping[Any, Hashable]]) -> None:
        units = dict.fromkeys(chain.from_iterable(answers))
        rows = zip(*[map(answer.get, units, self._absent) for answer in answers], strict=True)
        self._cells.extend(map(self._codes.__getitem__, chain.from_iterable(rows)))
        self._raters.extend(raters)
        self._shapes.extend((len(units), len(answers)))

    @cached_property
    def categories(self) -> list[Any]:
        return list(self._codes)[1:]

    @cached_property
    def shapes(self) -> Ints:
        """For each item: its units, its answers, its first cell and its first answer."""
        units, answers = np.array(self._shapes, dtype=np.intp).reshape(-1, 2).T
        return np.array([units, answers, np.cumsum(units * answers) - units * answers, np.cumsum(answers) - answers])

    def ratings(self, items: Ints | slice = slice(None)) -> Ratings:
        units, answers, cell, answer = self.shapes[:, items]
        width = answers.repeat(units)
        category = np.asarray(self._cells)[items if isinstance(items, slice) else ranges(cell, units * answers)]
        return Ratings(
            np.arange(len(units), dtype=np.int32).repeat(units * answers),
            np.arange(len(width), dtype=np.int32).repeat(width),
            np.asarray(self._raters)[ranges(answer.repeat(units), width)],
            category,
            self.categories,
            ordered=True,
        ).select(category >= 0)

    def sides(self, pairs: Pairs) -> tuple[Ints, Ints, Ints]:
        """For each unit that both answers of a pair speak of: its item, and the two categories."""
        units, answers, cell, _answer = self.shapes[:, pairs.item]
        row = ranges(units * 0, units) * answers.repeat(units)
        first, second = (np.asarray(self._cells)[row + (cell + side).repeat(units)] for side in pairs[2:])
        both = (first >= 0) & (second >= 0)
        return pairs.item.repeat(units)[both], first[both], second[both]

    def paired(self, pairs: Pairs) -> Ratings:
        """The pairs' first answers as one rater, and their second answers as another."""
        item, first, second = self.sides(pairs)
        ratings = Ratings.from_codes(np.column_stack([first, second]), self.categories)
        ratings.item = item.astype(np.int32).repeat(2)
        return ratings
