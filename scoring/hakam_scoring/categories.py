"""Agreement on unordered categories. Ratings may be missing, and units may have any number of them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hakam_scoring.estimate import Blocks, Estimate, Floats, Ints, Reason, bootstrap

_NOTHING_SHARED = Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS)


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, as integer codes from 0. A rater rates a unit at most once.

    A unit is what gets one category, such as a word. An item is what the intervals resample, such as its sentence.
    """

    item: Ints
    unit: Ints
    rater: Ints
    category: Ints

    @classmethod
    def from_table(cls, rows: Iterable[Sequence[Hashable | None]]) -> Self:
        """From a row for each unit and a column for each rater, with None where a rating is missing."""
        codes: dict[Hashable, int] = {}
        entries = [
            (unit, rater, codes.setdefault(value, len(codes)))
            for unit, row in enumerate(rows)
            for rater, value in enumerate(row)
            if value is not None
        ]
        unit, rater, category = np.array(entries, dtype=np.int64).reshape(-1, 3).T
        return cls(unit, unit, rater, category)

    def select(self, keep: NDArray[np.bool_]) -> "Ratings":
        return self if keep.all() else Ratings(self.item[keep], self.unit[keep], self.rater[keep], self.category[keep])

    @cached_property
    def size(self) -> Ints:
        """For each rating, how many ratings its unit has."""
        return np.bincount(self.unit).astype(np.int32)[self.unit]

    @cached_property
    def shared(self) -> "Ratings":
        """The ratings of units that have at least two."""
        return self.select(self.size > 1)

    @cached_property
    def units(self) -> int:
        return int(np.count_nonzero(np.bincount(self.unit)))

    @cached_property
    def raters(self) -> Ints:
        return np.flatnonzero(np.bincount(self.rater))

    @cached_property
    def categories(self) -> int:
        return int(self.category.max()) + 1

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.item)

    @cached_property
    def support(self) -> Floats:
        """For each rating, the share of its unit's other ratings that are the same."""
        cell = self.unit.astype(np.int64) * self.categories + self.category
        ordered = np.sort(cell)
        others = np.searchsorted(ordered, cell, "right") - np.searchsorted(ordered, cell, "left") - 1
        return np.asarray(others / np.maximum(self.size - 1, 1))


def observed_agreement(ratings: Ratings) -> Estimate:
    """The mean over units of the share of pairs of ratings that agree (Artstein and Poesio 2008)."""
    shared = ratings.shared
    if not shared.units:
        return _NOTHING_SHARED
    totals = shared.blocks.total(shared.support / shared.size), shared.blocks.total(1 / shared.size)
    return bootstrap(np.divide, totals, shared.units, Reason.NO_SHARED_ITEMS)


def cohen_kappa(ratings: Ratings) -> Estimate:
    """Cohen (1960), for two raters, on the units that both rated."""
    shared = ratings.shared
    if not shared.units:
        return _NOTHING_SHARED
    if len(shared.raters) != 2:
        return Estimate(None, shared.units, reason=Reason.NOT_TWO_ANNOTATORS)

    def kappa(agreed: Floats, first: Floats, second: Floats) -> Floats:
        units = first.sum(axis=1)
        return _beyond_chance(agreed / units, (first * second).sum(axis=1) / units**2)

    used = [
        shared.blocks.by_category(shared.category, shared.categories, (shared.rater == rater).astype(np.float64))
        for rater in shared.raters
    ]
    return bootstrap(kappa, [shared.blocks.total(shared.support / 2), *used], shared.units, Reason.ONE_CATEGORY)


def fleiss_kappa(ratings: Ratings) -> Estimate:
    """Fleiss (1971), extended to missing ratings as in Gwet (2014): prevalence counts lone ratings too."""
    if not ratings.shared.units:
        return _NOTHING_SHARED

    def kappa(agreed: Floats, units: Floats, used: Floats) -> Floats:
        prevalence = used / used.sum(axis=1, keepdims=True)
        return _beyond_chance(agreed / units, (prevalence**2).sum(axis=1))

    weight = 1 / ratings.size
    totals = (
        ratings.blocks.total(ratings.support * weight),
        ratings.blocks.total(weight * (ratings.size > 1)),
        ratings.blocks.by_category(ratings.category, ratings.categories, weight),
    )
    return bootstrap(kappa, totals, ratings.shared.units, Reason.ONE_CATEGORY)


def alpha_nominal(ratings: Ratings) -> Estimate:
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability. Units with one rating are left out."""
    shared = ratings.shared
    if not shared.units:
        return _NOTHING_SHARED

    def alpha(agreed: Floats, used: Floats) -> Floats:
        values = used.sum(axis=1)
        return _beyond_chance(agreed / values, (used * (used - 1)).sum(axis=1) / (values * (values - 1)))

    totals = shared.blocks.total(shared.support), shared.blocks.by_category(shared.category, shared.categories)
    return bootstrap(alpha, totals, shared.units, Reason.ONE_CATEGORY)


def _beyond_chance(observed: Floats, expected: Floats) -> Floats:
    return np.where(expected < 1, (observed - expected) / (1 - expected), np.nan)
