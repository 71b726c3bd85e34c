"""Correlation between raters: the mean over all pairs who share three units or more, on those units."""

from collections.abc import Callable

import numpy as np

from hakam_scoring.coefficients import measure, mid_ranks
from hakam_scoring.estimate import Estimate, Floats, Ints, Reason, estimate, samples
from hakam_scoring.ratings import Ratings

MOST_RATERS = 200


@measure
def pearson(ratings: Ratings) -> Estimate:
    """Pearson (1895)."""
    return _mean_correlation(ratings.shared, ratings.values.__getitem__)


@measure
def spearman(ratings: Ratings) -> Estimate:
    """Spearman (1904), with mid-ranks for ties."""
    return _mean_correlation(ratings.shared, lambda category: mid_ranks(category, ratings.values)[category])


def _mean_correlation(shared: Ratings, numbers: Callable[[Ints], Floats]) -> Estimate:
    if len(shared.raters) > MOST_RATERS:
        return Estimate(None, shared.units, reason=Reason.TOO_MANY_ANNOTATORS)
    weights = samples(shared.blocks.count).T.copy()
    total, pairs = np.zeros((2, weights.shape[1]))
    for _first, _second, units, a, b in shared.by_pair():
        if len(units) < 3 or not (np.ptp(a) and np.ptp(b)):
            continue
        x, y = ((each - each.mean()) / each.std() for each in (numbers(a), numbers(b)))
        totals = np.array([shared.blocks.total(each, units) for each in (None, x, y, x * x, y * y, x * y)])
        used = slice(None) if totals[0].all() else totals[0] > 0
        n, sx, sy, sxx, syy, sxy = totals[:, used] @ weights[used]
        spread = (n * sxx - sx**2) * (n * syy - sy**2)
        defined = spread > 1e-9 * n**4
        total[defined] += np.clip((n * sxy - sx * sy)[defined] / np.sqrt(spread[defined]), -1, 1)
        pairs += defined
    return estimate(np.where(pairs > 0, total / np.maximum(pairs, 1), np.nan), shared.units, Reason.NO_VARIATION)
