"""The two models. The Hessian of each is a Laplacian on the pairs of items that met, so it is as sparse as they are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from hakam_scoring.bestworst.judgments import NO_ITEM, Judgments
from hakam_scoring.estimate import Floats, Ints


class Pairs:
    """The distinct pairs of items, and the parts that they link."""

    def __init__(self, items: int, one: Ints, other: Ints) -> None:
        keys = np.minimum(one, other) * items + np.maximum(one, other)
        keys, self.of_meeting = np.unique(keys, return_inverse=True)
        self.items = items
        self.first, self.second = np.divmod(keys, items)
        self._layout = self.second.astype(np.int32), np.searchsorted(self.first, np.arange(items + 1)).astype(np.int32)
        self.part: Ints = connected_components(self.matrix(np.ones(len(keys))), directed=False)[1].astype(np.intp)
        self.part_sizes = np.bincount(self.part)

    @cached_property
    def neighbourly(self) -> Ints:
        """A place for each item in a list that keeps each part, and as far as it can each pair, together."""
        order = reverse_cuthill_mckee(self.matrix(np.ones(len(self.first), np.int8)))
        return np.argsort(order)

    def matrix(self, weights: Floats) -> Any:
        """Its upper triangle."""
        return csr_array((weights, *self._layout), shape=(self.items, self.items))

    def flow(self, amounts: Floats) -> Floats:
        """For each item, the amounts of the pairs in which it is first, less those in which it is second."""
        matrix, ones = self.matrix(amounts), np.ones(self.items)
        return np.asarray(matrix @ ones - matrix.T @ ones)

    def centred(self, values: Floats) -> Floats:
        return np.asarray(values - (np.bincount(self.part, values) / self.part_sizes)[self.part])


@dataclass(frozen=True)
class Point:
    """The negative log-likelihood and its derivatives at some scores."""

    loss: float
    gradient: Floats
    weights: Floats  # of the Laplacian, by pair
    skew: Callable[[Floats], Floats]  # the gradient of the Hessian's diagonal, summed with the given weights


class Likelihood(Protocol):
    pairs: Pairs

    def at(self, scores: Floats) -> Point: ...

    def dispersion(self, scores: Floats) -> float:
        """By what factor the likelihood overstates the evidence."""


def ordered(judgments: Judgments) -> list[Ints]:
    """For each size of tuple, a row of the best items, one of the worst, and rows of the others."""
    places = judgments.places
    other = (places != judgments.best) & (places != judgments.worst) & (places != NO_ITEM)
    others = other.sum(axis=0)
    blocks: list[Ints] = []
    for count in np.flatnonzero(np.bincount(others)):
        rows = others == count
        middle = judgments.tuples[(other & rows).T].reshape(np.count_nonzero(rows), count).T
        blocks.append(np.vstack([judgments.best[rows], judgments.worst[rows], middle]).astype(np.intp, order="C"))
    return blocks


def implied(size: int) -> tuple[list[int], list[int]]:
    """The rows of an ordered block that win and lose: the best beats all, and the others beat the worst."""
    others = list(range(2, size))
    return [0] * (size - 1) + others, [1, *others] + [1] * (size - 2)


class BradleyTerry:
    """Bradley and Terry (1952), on the pairs that the judgments imply."""

    def __init__(self, judgments: Judgments) -> None:
        self._blocks = ordered(judgments)
        self.winners, self.losers = (
            np.concatenate([block[implied(len(block))[side]].ravel() for block in self._blocks]) for side in (0, 1)
        )
        self.pairs = pairs = Pairs(judgments.items, self.winners, self.losers)
        self._games = np.bincount(pairs.of_meeting).astype(np.float64)
        # The loss is a sum of log(1 + exp(first - second)) and of terms that are linear in the scores.
        self._linear = judgments.count(np.maximum(self.winners, self.losers)) - judgments.count(self.winners)

    def at(self, scores: Floats) -> Point:
        pairs = self.pairs
        total = np.exp(scores).take(pairs.first)
        total *= np.exp(-scores).take(pairs.second)
        total += 1
        loses = 1 / total
        wins = self._games - self._games * loses
        weights = wins * loses

        def skew(by_item: Floats) -> Floats:
            return pairs.flow(weights * (2 * loses - 1) * (by_item.take(pairs.first) + by_item.take(pairs.second)))

        loss = (self._games * np.log(total)).sum() + (self._linear * scores).sum()
        return Point(float(loss), pairs.flow(wins) + self._linear, weights, skew)

    def dispersion(self, scores: Floats) -> float:
        """The design effect of Kish (1965): an item's residuals squared by judgment, over those squared by pair."""
        together = apart = 0.0
        for block in self._blocks:
            strength, sums = np.exp(scores).take(block), np.zeros(block.shape)
            for winner, loser in zip(*implied(len(block)), strict=True):
                residual = strength[loser] / (strength[winner] + strength[loser])
                sums[winner] += residual
                sums[loser] -= residual
                apart += 2 * float(np.square(residual).sum())
            together += float(np.square(sums).sum())
        return max(together / apart, 1.0)


class PlackettLuce:
    """The best is chosen from the tuple, and then the worst from the rest (Marley and Louviere 2005)."""

    def __init__(self, judgments: Judgments) -> None:
        self._blocks = ordered(judgments)
        ends = [(block[a], block[b]) for block in self._blocks for a, b in combinations(range(len(block)), 2)]
        self.pairs = Pairs(judgments.items, *map(np.concatenate, zip(*ends, strict=True)))
        self._net = judgments.count(judgments.best) - judgments.count(judgments.worst)

    def at(self, scores: Floats) -> Point:
        items, loss = len(scores), -float((self._net * scores).sum())
        gradient = -self._net.astype(np.float64)
        chances, weights = [], []
        for block in self._blocks:
            best, worst = np.exp(scores).take(block), np.exp(-scores).take(block)
            worst[0] = 0
            for chance in (best, worst):
                total = chance.sum(axis=0)
                chance /= total
                loss += float(np.log(total).sum())
            gradient += np.bincount(block.ravel(), (best - worst).ravel(), items)
            weights += [best[a] * best[b] + worst[a] * worst[b] for a, b in combinations(range(len(block)), 2)]
            chances.append((best, worst))

        def skew(by_item: Floats) -> Floats:
            found = np.zeros(items)
            for block, stages in zip(self._blocks, chances, strict=True):
                given, moved = by_item.take(block), []
                for chance in stages:
                    own = given * chance * (1 - 2 * chance)
                    moved.append(own - chance * own.sum(axis=0))
                found += np.bincount(block.ravel(), (moved[0] - moved[1]).ravel(), items)
            return found

        by_pair = np.bincount(self.pairs.of_meeting, np.concatenate(weights))
        return Point(loss, gradient, np.asarray(by_pair, np.float64), skew)

    def dispersion(self, scores: Floats) -> float:
        return 1.0
