"""One category for each unit, from several people's ratings."""

from dataclasses import dataclass

import numpy as np

from hakam_scoring.estimate import Floats, Ints
from hakam_scoring.ratings import Ratings

MOST_CELLS = 50_000_000  # of units by categories, and of raters by categories by categories
_SMOOTHING = 0.01  # added to every count, so that nothing is impossible
_TOLERANCE = 1e-6  # gain in log-likelihood for each rating
_MOST_ROUNDS = 200


@dataclass(frozen=True)
class Consensus:
    category: Ints  # for each unit that has a rating, in order; -1 where two categories tie
    confidence: Floats
    accuracy: Floats  # by rater: the share of their ratings that are expected to be right


def majority_vote(ratings: Ratings) -> Consensus:
    """Confidence is the winner's share of the votes. Accuracy is against the winners, on units with two ratings."""
    size, unit = len(ratings.categories), np.arange(ratings.units).repeat(ratings.sizes)
    cells, votes = np.unique(unit * size + ratings.category, return_counts=True)
    most = np.zeros(ratings.units, dtype=np.intp)
    np.maximum.at(most, cells // size, votes)
    winners = cells[votes == most[cells // size]]
    category = np.empty(ratings.units, dtype=np.intp)
    category[winners // size] = winners % size
    category[np.bincount(winners // size) > 1] = -1
    judged = ((category >= 0) & (ratings.sizes > 1))[unit]
    return Consensus(category, most / ratings.sizes, _mean(ratings, ratings.category == category[unit], judged))


def dawid_skene(ratings: Ratings) -> Consensus:
    """Dawid and Skene (1979): each rater has a confusion matrix, fitted by EM from the shares of the votes."""
    from scipy.sparse import csr_array  # slow to load

    size, raters = len(ratings.categories), int(ratings.rater.max()) + 1
    if max(ratings.units, raters * size) * size > MOST_CELLS:
        raise ValueError(f"{size} labels are too many for Dawid-Skene on this many ratings. Use a majority vote.")
    unit, count = np.arange(ratings.units).repeat(ratings.sizes), len(ratings.unit)
    said = ratings.rater.astype(np.intp) * size + ratings.category
    votes = csr_array((np.ones(count), said, np.r_[ratings.starts, count]), shape=(ratings.units, raters * size))
    tallied = np.bincount(unit * size + ratings.category, minlength=ratings.units * size).reshape(-1, size).T
    belief, before = tallied / ratings.sizes, -np.inf
    for _round in range(_MOST_ROUNDS):
        confusion = (votes.T @ belief.T).reshape(raters, size, size) + _SMOOTHING  # rater, said, true
        confusion /= confusion.sum(axis=1, keepdims=True)
        prior = (belief.sum(axis=1, keepdims=True) + _SMOOTHING) / (ratings.units + size * _SMOOTHING)
        belief = np.add((votes @ np.log(confusion).reshape(-1, size)).T, np.log(prior), order="C")
        peak = belief.max(axis=0)
        total = np.exp(np.subtract(belief, peak, out=belief), out=belief).sum(axis=0)
        belief /= total
        likelihood = (peak.sum() + np.log(total).sum()) / count
        if abs(likelihood - before) < _TOLERANCE:
            break
        before = likelihood
    confidence = belief.max(axis=0)
    category = np.where((belief > confidence - 1e-9).sum(axis=0) > 1, -1, belief.argmax(axis=0))
    return Consensus(category, confidence, _mean(ratings, belief[ratings.category, unit], ratings.sizes[unit] > 1))


def _mean(ratings: Ratings, right: np.ndarray, judged: np.ndarray) -> Floats:
    """NaN for a rater with nothing to be judged on."""
    with np.errstate(invalid="ignore"):
        return np.bincount(ratings.rater, right * judged) / np.bincount(ratings.rater, judged)
