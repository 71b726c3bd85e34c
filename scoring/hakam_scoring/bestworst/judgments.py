"""Best-worst judgments as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from hakam_scoring.estimate import Flags, Ints

NO_ITEM = -1  # fills the row of a tuple that is shorter than the longest


@dataclass(frozen=True, eq=False)
class Judgments:
    """The answers on one dimension, a row for each, in the order in which they arrived.

    Items and annotators are numbered from 0. `best` and `worst` are items, not positions.
    """

    items: int  # how many there are, judged or not
    tuples: Ints  # each in the order shown
    best: Ints
    worst: Ints
    annotator: Ints | None = None  # -1 where it is not known

    def __post_init__(self) -> None:
        columns = (self.best, self.worst, self.best if self.annotator is None else self.annotator)
        if self.tuples.ndim != 2 or any(each.shape != (len(self),) for each in columns):
            raise ValueError("Each judgment needs one tuple, one best item and one worst item.")
        if len(self) and not NO_ITEM <= self.tuples.min() <= self.tuples.max() < self.items:
            raise ValueError(f"Items are numbered from 0 to {self.items - 1}.")
        for choice in (self.best, self.worst):
            if not (inside := (choice == self.tuples.T).any(axis=0) & (choice != NO_ITEM)).all():
                raise ValueError(f"Judgment {inside.argmin()} chooses an item that is not in its tuple.")

    @classmethod
    def of(
        cls,
        items: int,
        tuples: Sequence[Sequence[int]],
        best: Sequence[int],
        worst: Sequence[int],
        annotator: Sequence[int] | None = None,
    ) -> Self:
        """From lists. The tuples may differ in size."""
        table = padded(chain.from_iterable(tuples), map(len, tuples))
        people = None if annotator is None else np.array(annotator, np.intp)
        return cls(items, table, np.array(best, np.intp), np.array(worst, np.intp), people)

    def __len__(self) -> int:
        return len(self.tuples)

    def take(self, rows: Ints | Flags | slice) -> Self:
        people = None if self.annotator is None else self.annotator[rows]
        return type(self)(self.items, self.tuples[rows], self.best[rows], self.worst[rows], people)

    @cached_property
    def places(self) -> Ints:
        """The tuples with a row for each position, on which NumPy is several times as fast."""
        return np.ascontiguousarray(self.tuples.T, np.intp)

    @cached_property
    def irregular(self) -> Flags:
        """The rows with an item twice, or with the same item as best and worst."""
        found: Flags = self.best == self.worst
        for at, place in enumerate(self.places[1:], 1):
            found |= (self.places[:at] == place).any(axis=0) & (place != NO_ITEM)
        return found

    def regular(self) -> Self:
        return self.take(~self.irregular) if self.irregular.any() else self

    def count(self, items: Ints) -> Ints:
        """How often each item is among `items`."""
        return np.bincount(items.ravel() + 1, minlength=self.items + 1)[1:]


def padded(items: Iterable[int], sizes: Iterable[int]) -> Ints:
    """The items in rows of the given sizes."""
    lengths = np.fromiter(sizes, np.intp)
    table = np.full((len(lengths), lengths.max(initial=2)), NO_ITEM)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.fromiter(items, np.intp)
    return table


def distinct(rows: Ints) -> Ints:
    """A number for each row, the same for rows that are equal."""
    number = np.zeros(len(rows), np.int64)
    for column in rows.T:
        number = np.unique(number * (int(column.max(initial=0)) + 2) + column + 1, return_inverse=True)[1]
    return number


def parts(items: int, tuples: Ints) -> Ints:
    """A number for each item, the same for items that a chain of tuples links."""
    from scipy.sparse import coo_array  # slow to load
    from scipy.sparse.csgraph import connected_components

    shown = tuples != NO_ITEM
    hubs = np.broadcast_to(tuples.max(axis=1, keepdims=True, initial=0), tuples.shape)[shown]
    links = coo_array((np.ones(len(hubs)), (hubs, tuples[shown])), shape=(items, items))
    return np.asarray(connected_components(links, directed=False)[1], np.intp)
