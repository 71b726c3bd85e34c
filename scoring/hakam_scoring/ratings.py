"""Ratings as arrays of integer codes. They may be missing, and units may have any number of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hakam_scoring.estimate import Blocks, Floats, Ints, ranges

Table = Iterable[Sequence[Hashable]]  # a row for each unit and a column for each rater; also an array or a data frame


class Ratings:
    """One entry for each rating, in the order of the units. A rater rates a unit at most once.

    A unit is what gets one category, such as a word. An item is what the intervals resample, such as its sentence.
    `categories` says what each code stands for: all that could be chosen, and with `ordered` in the scale's order.
    """

    def __init__(
        self,
        item: Ints,
        unit: Ints,
        rater: Ints,
        category: Ints,
        categories: Sequence[Any] | None = None,
        *,
        ordered: bool = False,
    ) -> None:
        order = np.argsort(unit, kind="stable") if (unit[1:] < unit[:-1]).any() else slice(None)
        self.item, self.unit, self.rater, self.category = item[order], unit[order], rater[order], category[order]
        self.categories: Sequence[Any] = range(int(category.max(initial=-1)) + 1) if categories is None else categories
        self.ordered = ordered

    @classmethod
    def from_table(cls, rows: Table, categories: Sequence[Hashable] | None = None) -> Self:
        """From a row for each unit and a column for each rater, with None or NaN where a rating is missing."""
        # Iterating over a data frame would give the names of its columns.
        rows = np.asarray(rows, dtype=object).tolist() if hasattr(rows, "__array__") else list(rows)
        if rows and isinstance(rows[0], str | Real):
            raise ValueError("Give a row for each unit, with each rater's rating. For two lists, give zip(a, b).")
        sizes = np.fromiter(map(len, rows), np.intp, len(rows))
        category, used = encode(chain.from_iterable(rows))
        # NaN does not equal itself, and the NA of pandas is neither equal nor unequal.
        known = [each for each in used if each is not None and str(each == each) == "True"]
        codes = {each: code for code, each in enumerate(known if categories is None else categories)}
        if unknown := [each for each in known if each not in codes]:
            raise ValueError(f"{unknown[0]!r} is not one of the categories.")
        category = np.array([codes.get(each, -1) for each in used], dtype=np.intp)[category]
        unit = np.arange(len(rows)).repeat(sizes)
        made = cls(unit, unit, ranges(sizes * 0, sizes), category, list(codes), ordered=categories is not None)
        return made.select(category >= 0)

    @classmethod
    def from_codes(cls, table: ArrayLike, categories: Sequence[Any] | None = None) -> Self:
        """From an array of units by raters that holds codes from 0, and -1 where a rating is missing."""
        codes = np.asarray(table)
        if codes.ndim != 2 or (codes.size and codes.dtype.kind not in "iu"):
            raise ValueError("Codes are a table of integers. For labels, decimals or NaN, use from_table.")
        unit = np.arange(len(codes), dtype=np.int32).repeat(codes.shape[1])
        rater = np.tile(np.arange(codes.shape[1], dtype=np.int32), len(codes))
        return cls(unit, unit, rater, codes.ravel(), categories, ordered=True).select(codes.ravel() >= 0)

    def select(self, keep: NDArray[np.bool_]) -> Self:
        if keep.all():
            return self
        item, unit, rater, category = (each[keep] for each in (self.item, self.unit, self.rater, self.category))
        return type(self)(item, unit, rater, category, self.categories, ordered=self.ordered)

    @cached_property
    def values(self) -> Floats:
        """Each category's place on the scale. Numbers stand for themselves, and other categories count from 1."""
        if all(isinstance(each, Real) for each in self.categories):
            return np.array(self.categories, dtype=np.float64)
        if not self.ordered:
            raise ValueError("Give the categories in the order of their scale.")
        return np.arange(1.0, len(self.categories) + 1)

    @cached_property
    def starts(self) -> Ints:
        """Each unit's first rating."""
        return np.flatnonzero(np.concatenate([np.ones(min(len(self.unit), 1), bool), self.unit[1:] != self.unit[:-1]]))

    @cached_property
    def sizes(self) -> Ints:
        """How many ratings each unit has."""
        return np.diff(self.starts, append=len(self.unit))

    @property
    def units(self) -> int:
        return len(self.starts)

    @property
    def shared(self) -> "Ratings":
        """The ratings of units that have at least two."""
        return self._without_lone or self

    @cached_property
    def _without_lone(self) -> "Ratings | None":
        """Never the object itself, since a cycle would keep its arrays alive."""
        return self.select((self.sizes > 1).repeat(self.sizes)) if (self.sizes < 2).any() else None

    @cached_property
    def raters(self) -> Ints:
        return np.flatnonzero(np.bincount(self.rater))

    @cached_property
    def blocks(self) -> Blocks:
        """With a row for each unit."""
        return Blocks(self.item[self.starts])

    @cached_property
    def tables(self) -> list[tuple[Ints | slice, Ints]]:
        """For each number of ratings, the units that have it, and their categories in a column each."""
        found = np.flatnonzero(np.bincount(self.sizes))
        category = self.category.astype(np.min_scalar_type(len(self.categories)))
        if len(found) == 1:
            return [(slice(None), category.reshape(-1, found[0]).T.copy())]
        groups = [np.flatnonzero(self.sizes == size) for size in found]
        return [
            (units, category[self.starts[units] + np.arange(size)[:, None]])
            for size, units in zip(found, groups, strict=True)
        ]

    def by_pair(self) -> Iterator[tuple[int, int, Ints, Ints, Ints]]:
        """For each two raters with units in common: their codes, those units' indexes, and the categories of each."""
        unit = np.arange(self.units).repeat(self.sizes)
        theirs = groups(self.rater)
        own = {rater: (unit[rows], self.category[rows]) for rater, rows in theirs.items()}
        given = np.full(self.units, -1)
        for first, (units, categories) in own.items():
            given[units] = categories
            for second, (other_units, others) in own.items():
                if second > first and (both := (mine := given[other_units]) >= 0).any():
                    keep = slice(None) if both.all() else both
                    yield first, second, other_units[keep], mine[keep], others[keep]
            given[units] = -1


def encode(values: Iterable[Hashable]) -> tuple[Ints, list[Any]]:
    """Codes from 0 in the order met, and what each stands for."""
    codes: dict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(codes.__getitem__, values), np.intp), list(codes)


def groups(keys: Ints) -> dict[int, Ints]:
    """The indexes at which each key occurs, by rising key."""
    order = np.argsort(keys, kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    return dict(zip(found.tolist(), np.split(order, starts[1:]), strict=False))
