"""Watching a team's work as it arrives. Disagreement and accuracy are shares from 0 to 1, one for each item."""

from collections.abc import Iterator, Sequence
from math import log, sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hakam_scoring.estimate import NOTHING_SHARED, Estimate, Floats, Z

BASELINE = 100  # items before any rise is looked for
WIDTHS = range(30, 331, 10)  # of the stretches that are tested
FACTOR = 1.75  # a fall in kappa from 0.8 to 0.6 doubles disagreement, and testing for a little less catches it sooner
LIMIT = 7.65  # of the log-likelihood ratio at 10% disagreement; benchmarks/alarms.py measures what it gives


class Rise(NamedTuple):
    """Disagreement was `before` from the item `since`, and `after` from `start` to `end`, where the alarm came."""

    since: int
    start: int
    end: int
    before: float
    after: float


def rises(disagreement: Sequence[float]) -> Iterator[Rise]:
    """Each time that the latest items disagree more than all before them. The new level is then the baseline."""
    shares, since = np.asarray(disagreement, dtype=np.float64), 0
    while found := _first_rise(shares[since:]):
        start, end = since + found[0], since + found[1]
        yield Rise(since, start, end, float(shares[since:start].mean()), float(shares[start:end].mean()))
        since = start


def _first_rise(shares: Floats) -> tuple[int, int] | None:
    """A window-limited cumulative sum test (Lai 1995) for a rise by `FACTOR`, against the mean before the window."""
    sums, alarms = np.r_[0, np.cumsum(shares)], []
    for width in (each for each in WIDTHS if BASELINE + each <= len(shares)):
        known = np.arange(BASELINE, len(shares) + 1 - width)
        recent, usual = sums[known + width] - sums[known], np.clip(sums[known] / known, 0.01, 0.7)
        raised = np.minimum(FACTOR * usual, usual + 0.2)
        ratio = recent * np.log(raised / usual) + (width - recent) * np.log((1 - raised) / (1 - usual))
        # A short baseline may be low by luck. Narrow windows and more disagreement give chance more tries.
        limit = LIMIT + log(WIDTHS[-1] / width) + 1.5 * np.log(np.maximum(usual, 0.08) / 0.1)
        margin = ratio / (1 + width / known) - limit
        alarms += [(known[at] + width, -margin[at], known[at]) for at in np.flatnonzero(margin > 0)[:1]]
    return (int(min(alarms)[2]), int(min(alarms)[0])) if alarms else None


def stands_out(own: Sequence[float], others: Sequence[float]) -> bool:
    """Whether one person disagrees half as much again as the rest do, by four standard errors.

    It is asked again and again, of many people, so two standard errors would cry wolf.
    """
    if min(len(own), len(others)) < 30:
        return False
    mine, theirs, both = fmean(own), fmean(others), fmean([*own, *others])
    return mine > 1.5 * theirs and mine - theirs > 4 * sqrt(both * (1 - both) * (1 / len(own) + 1 / len(others)))


def accuracy(scores: Sequence[float]) -> Estimate:
    """The mean, with Wilson's (1927) interval. Where items can be partly right, that interval is on the wide side."""
    if not (count := len(scores)):
        return NOTHING_SHARED
    mean = fmean(scores)
    middle = (mean + Z**2 / (2 * count)) / (1 + Z**2 / count)
    half = Z * sqrt(mean * (1 - mean) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
    return Estimate(mean, count, max(0, middle - half), min(1, middle + half))
