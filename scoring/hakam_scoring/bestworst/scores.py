"""A score for each item, with its 95% interval, by one of three methods."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from hakam_scoring.bestworst.judgments import NO_ITEM, Judgments, parts
from hakam_scoring.estimate import Floats, Ints, Z

LEAST_PENALTY, MOST_PENALTY = 1e-4, 1e5


class Method(StrEnum):
    COUNTING = "counting"
    BRADLEY_TERRY = "bradley_terry"
    PLACKETT_LUCE = "plackett_luce"


@dataclass(frozen=True, eq=False)
class Scores:
    """Each array has a place for each item. An unjudged item has NaN for its figures, and 0 for its rank and part."""

    method: Method
    score: Floats
    se: Floats
    low: Floats
    high: Floats
    best: Ints  # these three count the judgments that the method used
    worst: Ints
    appearances: Ints
    part: Ints  # from 1, the largest first. No judgment links two parts, so their scores cannot be compared.
    rank: Ints  # from 1 in each part. Equal scores are ranked in the order of the items.
    used: int  # judgments
    irregular: int  # those with an item twice or one item as best and worst, which only counting uses
    penalty: float | None  # of a model

    @property
    def parts(self) -> int:
        return int(self.part.max(initial=0))

    @property
    def order(self) -> Ints:
        """The items by part and rank, and then the unjudged."""
        return np.lexsort((self.rank, self.part, self.part == 0))


def score(judgments: Judgments, method: Method | str = Method.COUNTING, *, penalty: float | None = None) -> Scores:
    """Raises `FitError` if a model does not converge.

    `penalty` is learned by default. It is the a of a * sum(exp(s) - s) for Bradley-Terry, and of a * sum(s ** 2) for
    Plackett-Luce.
    """
    method, irregular = Method(method), int(judgments.irregular.sum())
    if penalty is not None and (method is Method.COUNTING or not LEAST_PENALTY <= penalty <= MOST_PENALTY):
        raise ValueError(f"Only the models take a penalty, from {LEAST_PENALTY:g} to {MOST_PENALTY:g}.")
    used = judgments if method is Method.COUNTING else judgments.regular()
    best, worst, appearances = map(used.count, (used.best, used.worst, used.tuples))
    judged = np.flatnonzero(appearances)
    figures, (part, rank) = np.full((4, used.items), np.nan), np.zeros((2, used.items), np.intp)
    if len(judged):
        dense = used if len(judged) == used.items else _renumbered(used, judged)
        if method is Method.COUNTING:
            value, se, low, high = _counted(best[judged], worst[judged], appearances[judged])
            linked = parts(dense.items, dense.tuples)
        else:
            from hakam_scoring.bestworst import models  # SciPy is slow to load

            fit = models.bradley_terry if method is Method.BRADLEY_TERRY else models.plackett_luce
            value, se, low, high, linked, penalty = fit(dense, penalty)
        figures[:, judged] = value, se, low, high
        part[judged], rank[judged] = _ranked(value, linked)
    value, se, low, high = figures
    return Scores(method, value, se, low, high, best, worst, appearances, part, rank, len(used), irregular, penalty)


def _renumbered(judgments: Judgments, kept: Ints) -> Judgments:
    number = np.full(judgments.items + 1, NO_ITEM)  # the last place is that of NO_ITEM itself
    number[kept] = np.arange(len(kept))
    return Judgments(len(kept), number[judgments.tuples], number[judgments.best], number[judgments.worst])


def _counted(best: Ints, worst: Ints, appearances: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """The interval adds one best and one worst (Bonett and Price 2012), so an item that always wins has a width."""
    value, size = (best - worst) / appearances, appearances + 2
    centre = (best - worst) / size
    se = np.sqrt(((best + worst + 2) / size - centre**2) / size)
    return value, se, np.clip(centre - Z * se, -1, value), np.clip(centre + Z * se, value, 1)


def _ranked(value: Floats, linked: Ints) -> tuple[Ints, Ints]:
    sizes = np.bincount(linked)
    largest = np.argsort(-sizes, kind="stable")
    part = np.argsort(largest)[linked]
    order = np.lexsort((-value.round(7), part))  # what a fit leaves in the last digits breaks no tie
    before = np.cumsum(sizes[largest]) - sizes[largest]
    return part + 1, np.argsort(order) - before[part] + 1
