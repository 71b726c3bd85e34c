"""A figure with its basis, and the bootstrap that gives its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

RESAMPLES = 1000
MOST_BLOCKS = 1000
SEED = 0
Z = 1.959964  # standard errors on each side, in a 95% interval


class Reason(StrEnum):
    """Why a figure is undefined."""

    NO_SHARED_ITEMS = "no shared items"
    ONE_CATEGORY = "only one category was used"
    NOT_TWO_ANNOTATORS = "it is defined for exactly two annotators"
    TOO_MANY_ANNOTATORS = "there are more than 200 annotators"
    NO_VARIATION = "no two annotators both varied on three shared items"
    NEGATIVE = "the scale has negative numbers"
    NO_SPANS = "nobody marked anything"
    NO_LINKS = "nobody linked two mentions"
    TOO_FEW_REPEATS = "too few items have been judged twice"
    NO_SPREAD = "the items' scores do not differ"
    NO_AGREEMENT = "the two halves agree no more than by chance"
    NOBODY_ELSE = "nobody else judged the same items"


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

    @property
    def band(self) -> str | None:
        """The word of Landis and Koch (1977) for the value, rounded to two places as in their table."""
        if self.value is None:
            return None
        bands = ((-0.01, "poor"), (0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))
        return next((word for most, word in bands if round(self.value, 2) <= most), "almost perfect")


NOTHING_SHARED = Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS)


class Blocks:
    """What the bootstrap resamples: items, since the words of one sentence are not independent.

    Past `MOST_BLOCKS` items they are dealt at random into that many blocks. Sums over random blocks
    are as independent as the items are, so the interval is the same and its cost stops growing.
    """

    def __init__(self, item: Ints) -> None:
        item = item - item.min()
        present = np.zeros(item.max() + 1, dtype=bool)
        present[item] = True
        self.count = min(int(np.count_nonzero(present)), MOST_BLOCKS + 1)
        if self.count > MOST_BLOCKS:
            self.count = MOST_BLOCKS
            self.of_row: Ints = np.random.default_rng(SEED).integers(MOST_BLOCKS, size=len(present))[item]
        else:
            self.of_row = np.searchsorted(np.flatnonzero(present), item)

    def total(self, weights: NDArray[Any] | None = None, rows: Ints | slice = slice(None)) -> Floats:
        """The sum of each block's rows, or of those among `rows`."""
        return np.bincount(self.of_row[rows], weights, self.count).astype(np.float64)


@lru_cache(maxsize=2)
def samples(blocks: int) -> Floats:
    """How often each block is in each sample: the data, then the resamples, then the data less each block."""
    draws = np.random.default_rng(SEED).integers(blocks, size=(RESAMPLES, blocks))
    draws += np.arange(RESAMPLES)[:, None] * blocks
    resamples = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
    return np.vstack([np.ones(blocks), resamples, 1 - np.eye(blocks)])


def bootstrap(formula: Callable[..., Floats], totals: Sequence[Floats], count: int, reason: Reason) -> Estimate:
    """`formula` gets the sum of each of `totals` (a number for each block) in each sample. NaN means undefined."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return estimate(formula(*(np.array(totals) @ samples(len(totals[0])).T)), count, reason)


def estimate(values: Floats, count: int, reason: Reason) -> Estimate:
    """From a statistic's value in each of `samples`.

    The interval is the BCa one of Efron (1987), widened for small samples as Hesterberg (2015) proposes.
    """
    from scipy.special import ndtr, ndtri, stdtrit  # slow to load

    value, blocks = float(values[0]), len(values) - RESAMPLES - 1
    if not np.isfinite(value):
        return Estimate(None, count, reason=reason)
    if blocks < 2:
        return Estimate(value, count)
    resampled, left_out = (part[np.isfinite(part)] for part in (values[1 : RESAMPLES + 1], values[RESAMPLES + 1 :]))
    resampled.sort()
    below = np.searchsorted(resampled, [value - 1e-12, value + 1e-12]).mean()
    bias = ndtri((below + 0.5) / (len(resampled) + 1))
    pull = left_out.mean() - left_out if len(left_out) else left_out
    acceleration = (pull**3).sum() / (6 * max((pull**2).sum(), 1e-20) ** 1.5)
    z = bias + np.array([-1, 1]) * stdtrit(blocks - 1, 0.975) * np.sqrt(blocks / (blocks - 1))
    places = ndtr(bias + z / np.maximum(1 - acceleration * z, 1e-9)) * (len(resampled) + 1)
    low, high = np.interp(places, np.arange(1, len(resampled) + 1), resampled)
    if high - low < 1e-12:
        # Resampling cannot show what the sample lacks. This share could still differ (Clopper and Pearson 1934).
        unseen = 1 - 0.025 ** (1 / max(min(blocks, count), 1))
        low, high = max(value - unseen, 0 if value >= 0 else -1), min(value + unseen, 1)
    return Estimate(value, count, min(float(low), value), max(float(high), value))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The numbers from each start, as many as its size, joined."""
    ends = np.cumsum(sizes)
    return np.asarray(np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes))
