"""How each annotator agrees with the others, and whether choices follow positions."""

from dataclasses import dataclass

import numpy as np

from hakam_scoring.bestworst.judgments import NO_ITEM, Judgments, distinct
from hakam_scoring.estimate import Estimate, Floats, Ints, Reason

_FALSE_ALARMS = 0.01  # over all positions of one test


@dataclass(frozen=True)
class Position:
    """The shares of the best and of the worst choices that fell on one position."""

    best: Estimate
    worst: Estimate
    expected: float
    biased: bool  # one of them is further from `expected` than chance explains


@dataclass(frozen=True)
class Annotator:
    number: int
    judgments: int
    agreement: Estimate  # 0.5 is chance. Its count is of the judgments that could be compared.
    positions: list[Position]

    @property
    def biased(self) -> bool:
        return any(each.biased for each in self.positions)


def position_bias(judgments: Judgments) -> list[Position]:
    """From the first position to the last, on the regular judgments. Without any it is empty."""
    regular = judgments.regular()
    return _positions(regular, distinct(regular.tuples))


def annotators(judgments: Judgments) -> list[Annotator]:
    """Everyone who has a judgment, in order.

    Agreement is the share of a person's implied pairs that everyone else's counting scores put in the same order. A tie
    counts as half.
    """
    if judgments.annotator is None:
        return []
    given = np.bincount(judgments.annotator + 1)[1:]
    regular = judgments.regular()
    person = judgments.annotator[~judgments.irregular]
    shares, shown = _agreements(regular, person), distinct(regular.tuples)
    order = np.argsort(person, kind="stable")
    starts = np.searchsorted(person[order], np.arange(len(given) + 1))
    found = []
    for number in np.flatnonzero(given).tolist():
        rows = order[starts[number] : starts[number + 1]]
        positions = _positions(regular.take(rows), np.unique(shown[rows], return_inverse=True)[1])
        found.append(Annotator(number, int(given[number]), _mean_share(shares[rows]), positions))
    return found


def _agreements(judgments: Judgments, person: Ints) -> Floats:
    """For each judgment, or NaN where nobody else judged both items of any of its pairs."""
    places = judgments.places
    best, worst = places == judgments.best, places == judgments.worst
    net = best.astype(np.float64) - worst
    everyone = places + 1
    own = np.unique(everyone + (person.astype(np.int64) + 1) * (judgments.items + 1), return_inverse=True)[1]

    def others(weights: Floats) -> Floats:
        total, less = (np.bincount(each.ravel(), weights.ravel())[each] for each in (everyone, own))
        return np.asarray(total - less, np.float64)

    with np.errstate(invalid="ignore"):
        scores = others(net) / others((places != NO_ITEM).astype(np.float64))
        top, bottom = (np.where(chosen, scores, 0).sum(axis=0) for chosen in (best, worst))
        signs = np.sign([np.where(best, np.nan, top - scores), np.where(best | worst, np.nan, scores - bottom)])
        return np.asarray((np.nansum(signs, axis=(0, 1)) / np.isfinite(signs).sum(axis=(0, 1)) + 1) / 2)


def _mean_share(shares: Floats) -> Estimate:
    """The pairs of one judgment are not independent, so the interval takes its width from how judgments vary."""
    shares = shares[np.isfinite(shares)]
    if not len(shares):
        return Estimate(None, 0, reason=Reason.NOBODY_ELSE)
    padded = np.r_[shares, 0, 1]  # or a few equal shares would give no width
    worth = len(shares) * padded.mean() * (1 - padded.mean()) / padded.var()
    low, high = _limits(shares.mean(keepdims=True), worth, 0.05)
    return Estimate(float(shares.mean()), len(shares), low.item(), high.item())


def _positions(judgments: Judgments, shown: Ints) -> list[Position]:
    """`shown` numbers the tuples. People who saw one tuple in one order choose alike without any bias."""
    filled = judgments.places != NO_ITEM
    used = filled.any(axis=1)
    if not used.any():
        return []
    places, filled = judgments.places[used], filled[used]
    counts, chance = filled.sum(axis=1), filled / filled.sum(axis=0)
    chosen = np.array([places == judgments.best, places == judgments.worst])
    share, expected = chosen.sum(axis=2) / counts, chance.sum(axis=1) / counts
    surprise = (chosen - chance).reshape(-1, len(judgments))
    effect = sum(np.square(np.bincount(shown, each)).sum() for each in surprise) / np.square(surprise).sum()
    worth = counts / max(effect, 1)
    low, high = _limits(share, worth, 0.05)
    least, most = _limits(share, worth, _FALSE_ALARMS / share.size)
    biased = ((expected < least) | (expected > most)).any(axis=0)

    def figure(side: int, at: int) -> Estimate:
        return Estimate(share.item(side, at), counts.item(at), low.item(side, at), high.item(side, at))

    return [Position(figure(0, at), figure(1, at), expected.item(at), biased.item(at)) for at in range(len(counts))]


def _limits(share: Floats, worth: Floats | float, risk: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson (1934), on as many independent trials as the data are worth (Korn and Graubard 1998)."""
    from scipy.special import betaincinv  # slow to load

    hits, misses = share * worth, (1 - share) * worth
    low, high = betaincinv(hits, misses + 1, risk / 2), betaincinv(hits + 1, misses, 1 - risk / 2)
    return np.where(hits > 0, low, 0.0), np.where(misses > 0, high, 1.0)
