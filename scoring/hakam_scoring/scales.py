"""Krippendorff's (2011) alpha for ordered ratings. Units with one rating are left out."""

from collections.abc import Sequence

import numpy as np

from hakam_scoring.categories import Ratings
from hakam_scoring.estimate import Estimate, Floats, Reason, bootstrap


def alpha_interval(ratings: Ratings, values: Sequence[float] | Floats) -> Estimate:
    """`values` gives the number that each category stands for."""
    shared = ratings.shared
    if not shared.units:
        return Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS)
    value = np.asarray(values, dtype=np.float64)[shared.category]
    value = value - value[0]  # exact for a single category, and keeps the squares small
    deviation = value - np.bincount(shared.unit, value)[shared.unit] / shared.size

    def alpha(within: Floats, count: Floats, total: Floats, squares: Floats) -> Floats:
        spread = squares - total**2 / count
        return np.where(spread > 1e-12 * squares, 1 - within / count * (count - 1) / spread, np.nan)

    weights = (deviation**2 * shared.size / (shared.size - 1), None, value, value**2)
    return bootstrap(alpha, [shared.blocks.total(each) for each in weights], shared.units, Reason.ONE_CATEGORY)


def alpha_ordinal(ratings: Ratings, values: Sequence[float] | Floats) -> Estimate:
    """Only the order of `values` counts. The rank metric is the interval one on mid-ranks."""
    order = np.argsort(values)
    counts = np.bincount(ratings.shared.category, minlength=len(order))[order]
    ranks = np.empty(len(order))
    ranks[order] = np.cumsum(counts) - counts / 2
    return alpha_interval(ratings, ranks)
