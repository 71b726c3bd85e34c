"""A figure with its basis, and the bootstrap that gives its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.float64]

RESAMPLES = 1000
MOST_BLOCKS = 1000
SEED = 0


class Reason(StrEnum):
    """Why a figure is undefined."""

    NO_SHARED_ITEMS = "no shared items"
    ONE_CATEGORY = "only one category was used"
    NOT_TWO_ANNOTATORS = "it is defined for exactly two annotators"
    NO_SPANS = "nobody marked anything"
    NO_LINKS = "nobody linked two mentions"


@dataclass(frozen=True)
class Estimate:
    """A value with the number of units behind it and a 95% interval, or the reason why there is none.

    A value that rests on a single item has no interval, since there is nothing to resample.
    """

    value: float | None
    count: int
    low: float | None = None
    high: float | None = None
    reason: Reason | None = None


class Blocks:
    """What the bootstrap resamples: items, since the words of one sentence are not independent.

    Past `MOST_BLOCKS` items they are dealt at random into that many blocks. Sums over random blocks
    are as independent as the items are, so the interval is the same and its cost stops growing.
    """

    def __init__(self, item: Ints) -> None:
        present = np.bincount(item) > 0
        count = int(present.sum())
        dealt = np.random.default_rng(SEED).permutation(count) % MOST_BLOCKS
        self.count = min(count, MOST_BLOCKS)
        self.of_row = dealt[np.cumsum(present) - 1][item]

    def total(self, weights: NDArray[np.number] | None = None) -> Floats:
        """The sum of each block's rows."""
        return np.bincount(self.of_row, weights, self.count).astype(np.float64)

    def by_category(self, category: Ints, categories: int, weights: Floats | None = None) -> Floats:
        """The same, with one column for each category."""
        cells = np.bincount(self.of_row * categories + category, weights, self.count * categories)
        return cells.reshape(self.count, categories).astype(np.float64)


def bootstrap(formula: Callable[..., Floats], totals: Sequence[Floats], count: int, reason: Reason) -> Estimate:
    """Apply `formula` to the sums of `totals` (a row for each block), with a percentile interval.

    The formula gets arrays with one row for each resample, and gives NaN where it is undefined.
    Efron and Tibshirani (1993), An Introduction to the Bootstrap, chapter 13.
    """
    blocks = len(totals[0])
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(formula(*(total.sum(axis=0, keepdims=True) for total in totals))[0])
        if not np.isfinite(value):
            return Estimate(None, count, reason=reason)
        if blocks < 2:
            return Estimate(value, count)
        draws = np.random.default_rng(SEED).integers(blocks, size=(RESAMPLES, blocks))
        draws += np.arange(RESAMPLES)[:, None] * blocks
        weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float64)
        values = formula(*(weights @ total for total in totals))
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return Estimate(value, count, float(low), float(high))
