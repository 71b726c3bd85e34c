"""Agreement beyond chance. Each coefficient is 1 less the observed disagreement over the expected one.

Expected disagreement is a sum over pairs of categories. Resamples take it to first order, as the variances of
Gwet (2014) do, so that an interval costs the same for 10,000 categories as for two.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from hakam_scoring.distances import Distance, Jaccard, Linear, Masi, Nominal, Quadratic, Ratio
from hakam_scoring.estimate import NOTHING_SHARED, Estimate, Floats, Ints, Reason, bootstrap
from hakam_scoring.ratings import Ratings, Table

Measure = Callable[[Ratings], Estimate]


def measure(function: Measure) -> Callable[[Ratings | Table], Estimate]:
    @wraps(function)
    def guarded(ratings: Ratings | Table) -> Estimate:
        ratings = ratings if isinstance(ratings, Ratings) else Ratings.from_table(ratings)
        return function(ratings) if ratings.shared.units else NOTHING_SHARED

    return guarded


@measure
def observed_agreement(ratings: Ratings) -> Estimate:
    """The mean over units of the share of pairs of ratings that agree (Artstein and Poesio 2008)."""
    shared = ratings.shared
    totals = shared.blocks.total(1 - _apart(shared, Nominal())), shared.blocks.total()
    return bootstrap(np.divide, totals, shared.units, Reason.NO_SHARED_ITEMS)


def specific_agreement(ratings: Ratings) -> dict[Any, Estimate]:
    """For each category: how often another rating of the unit has it too (Fleiss 1975). For two raters it is F1."""
    shared, size = ratings.shared, len(ratings.categories)
    if not shared.units:
        return {}
    blocks = shared.blocks
    agreed, given = np.zeros((2, blocks.count * size))
    for units, table in shared.tables:
        for row in table:
            cell = blocks.of_row[units] * size + row
            agreed += np.bincount(cell, ((table == row).sum(axis=0) - 1) / (len(table) - 1), len(agreed))
            given += np.bincount(cell, minlength=len(given))
    return {
        category: bootstrap(np.divide, (agreed[code::size], given[code::size]), count, Reason.NO_SHARED_ITEMS)
        for code, category in enumerate(ratings.categories)
        if (count := int(given[code::size].sum()))
    }


@measure
def cohen_kappa(ratings: Ratings) -> Estimate:
    """Cohen (1960), for two raters, on the units that both rated."""
    return _cohen(ratings.shared, Nominal())


@measure
def cohen_kappa_linear(ratings: Ratings) -> Estimate:
    """Cohen (1968), with weights that fall with the distance on the scale."""
    return _cohen(ratings.shared, Linear(ratings.values))


@measure
def cohen_kappa_quadratic(ratings: Ratings) -> Estimate:
    """Cohen (1968), with weights that fall with the square of the distance."""
    return _cohen(ratings.shared, Quadratic(ratings.values))


def pairwise_kappa(ratings: Ratings) -> dict[tuple[int, int], float | None]:
    """Cohen's kappa alone, without intervals, for each two raters who share a unit."""
    found, size = {}, len(ratings.categories)
    for first, second, _units, a, b in ratings.by_pair():
        chance = int(np.bincount(a, minlength=size) @ np.bincount(b, minlength=size))
        room = len(a) ** 2 - chance
        found[first, second] = (int(np.count_nonzero(a == b)) * len(a) - chance) / room if room else None
    return found


@measure
def scott_pi(ratings: Ratings) -> Estimate:
    """Scott (1955), for two raters, on the units that both rated."""
    shared = ratings.shared
    if len(shared.raters) != 2:
        return Estimate(None, shared.units, reason=Reason.NOT_TWO_ANNOTATORS)
    return fleiss_kappa(shared)


@measure
def fleiss_kappa(ratings: Ratings) -> Estimate:
    """Fleiss (1971), extended to missing ratings as in Gwet (2014): prevalence counts lone ratings too."""
    return _by_unit(ratings, Nominal(), lambda variety: variety)


@measure
def randolph_kappa(ratings: Ratings) -> Estimate:
    """Randolph (2005): by chance, every declared category is as likely as any other."""
    return _by_unit(ratings, Nominal(), lambda variety: np.full_like(variety, 1 - 1 / len(ratings.categories)))


@measure
def gwet_ac1(ratings: Ratings) -> Estimate:
    """Gwet (2008). It stays close to observed agreement where one category dominates."""
    return _gwet(ratings, Nominal())


@measure
def gwet_ac2_linear(ratings: Ratings) -> Estimate:
    """Gwet (2014), with linear weights."""
    return _gwet(ratings, Linear(ratings.values))


@measure
def gwet_ac2_quadratic(ratings: Ratings) -> Estimate:
    """Gwet (2014), with quadratic weights."""
    return _gwet(ratings, Quadratic(ratings.values))


@measure
def alpha_nominal(ratings: Ratings) -> Estimate:
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability. Units with one rating are left out."""
    return _alpha(ratings.shared, Nominal())


@measure
def alpha_ordinal(ratings: Ratings) -> Estimate:
    """Krippendorff (2011). His rank metric is the interval one on mid-ranks."""
    return _alpha(ratings.shared, Quadratic(mid_ranks(ratings.shared.category, ratings.values)))


@measure
def alpha_interval(ratings: Ratings) -> Estimate:
    """Krippendorff (2011), on squared differences."""
    return _alpha(ratings.shared, Quadratic(ratings.values))


@measure
def alpha_linear(ratings: Ratings) -> Estimate:
    """Alpha on absolute differences (Artstein and Poesio 2008)."""
    return _alpha(ratings.shared, Linear(ratings.values))


@measure
def alpha_ratio(ratings: Ratings) -> Estimate:
    """Krippendorff (2011), on differences relative to sums."""
    if ratings.values.min() < 0:
        return Estimate(None, ratings.shared.units, reason=Reason.NEGATIVE)
    return _alpha(ratings.shared, Ratio(ratings.values))


@measure
def alpha_jaccard(ratings: Ratings) -> Estimate:
    """Alpha for categories that are sets, on the distance of Jaccard (1912)."""
    return _alpha(ratings.shared, Jaccard(ratings.categories))


@measure
def alpha_masi(ratings: Ratings) -> Estimate:
    """Alpha for categories that are sets, on the distance of Passonneau (2006)."""
    return _alpha(ratings.shared, Masi(ratings.categories))


def mid_ranks(category: Ints, values: Floats) -> Floats:
    """The rank of each category's middle rating."""
    order = np.argsort(values)
    counts = np.bincount(category, minlength=len(order))[order]
    ranks = np.empty(len(order))
    ranks[order] = np.cumsum(counts) - counts / 2
    return ranks


def _apart(ratings: Ratings, distance: Distance) -> Floats:
    """For each unit, the mean distance between two of its ratings, or 0 if it has one."""
    means = np.zeros(ratings.units)
    for units, table in ratings.tables:
        size = len(table)
        if size > 1:
            total = sum(distance.between(table[row], table[row + 1 :]).sum(axis=0) for row in range(size - 1))
            means[units] = total / (size * (size - 1) / 2)
    return means


def _summed(ratings: Ratings, by_category: Floats) -> Floats:
    sums = np.empty(ratings.units)
    for units, table in ratings.tables:
        sums[units] = by_category.take(table).sum(axis=0)
    return sums


def _shares(ratings: Ratings, category: Ints, weights: Floats | None = None) -> Floats:
    counts = np.bincount(category, weights, len(ratings.categories))
    return np.asarray(counts / counts.sum())


def _beyond_chance(observed: Floats, expected: Floats) -> Floats:
    return np.where(expected > 1e-14, 1 - observed / expected, np.nan)


def _alpha(shared: Ratings, distance: Distance) -> Estimate:
    shares = _shares(shared, shared.category)
    mean = distance.mean_to(shares)

    def alpha(apart: Floats, far: Floats, values: Floats) -> Floats:
        return _beyond_chance(apart / values, (2 * far / values - shares @ mean) * values / (values - 1))

    weights = (_apart(shared, distance) * shared.sizes, _summed(shared, mean), shared.sizes)
    return bootstrap(alpha, [shared.blocks.total(each) for each in weights], shared.units, Reason.ONE_CATEGORY)


def _cohen(shared: Ratings, distance: Distance) -> Estimate:
    if len(shared.raters) != 2:
        return Estimate(None, shared.units, reason=Reason.NOT_TWO_ANNOTATORS)
    first, second = (shared.category[shared.rater == rater] for rater in shared.raters)
    to_first, to_second = (distance.mean_to(_shares(shared, each)) for each in (first, second))
    expected = to_second[first].mean()

    def kappa(apart: Floats, far: Floats, units: Floats) -> Floats:
        return _beyond_chance(apart / units, far / units - expected)

    weights = (distance.between(first, second), to_second[first] + to_first[second], None)
    return bootstrap(kappa, [shared.blocks.total(each) for each in weights], shared.units, Reason.ONE_CATEGORY)


def _gwet(ratings: Ratings, distance: Distance) -> Estimate:
    size = len(ratings.categories)
    if size < 2:
        return Estimate(None, ratings.shared.units, reason=Reason.ONE_CATEGORY)
    factor = (1 - distance.mean_to(np.full(size, 1 / size)).mean()) * size / (size - 1)
    return _by_unit(ratings, distance, lambda variety: 1 - factor * variety)


def _by_unit(ratings: Ratings, distance: Distance, expected: Callable[[Floats], Floats]) -> Estimate:
    """Every unit weighs the same. `expected` gets the chance that two ratings, drawn by prevalence, differ."""
    shares = _shares(ratings, ratings.category, (1 / ratings.sizes).repeat(ratings.sizes))

    def kappa(apart: Floats, compared: Floats, rare: Floats, units: Floats) -> Floats:
        return _beyond_chance(apart / compared, expected(2 * rare / units - shares @ (1 - shares)))

    weights = (_apart(ratings, distance), ratings.sizes > 1, _summed(ratings, 1 - shares) / ratings.sizes, None)
    totals = [ratings.blocks.total(each) for each in weights]
    return bootstrap(kappa, totals, ratings.shared.units, Reason.ONE_CATEGORY)
