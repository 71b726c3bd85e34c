"""Penalised maximum likelihood by Newton's method, with conjugate gradients on the sparse Hessian."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hakam_scoring.bestworst.dice import Dice
from hakam_scoring.bestworst.gaps import FitError
from hakam_scoring.bestworst.likelihoods import Likelihood, Pairs, Point
from hakam_scoring.estimate import SEED, Floats

MOST_STEPS = 200
_MOST_ROUNDS = 5000
_LONGEST_STEP = 4.0

# Gives the penalty on some scores, its gradient and its curvature.
Penalty = Callable[[Floats], tuple[float, Floats, Floats]]


def normal(weight: float) -> Penalty:
    """The weight times the sum of the squared scores."""
    return lambda s: (weight * float(np.square(s).sum()), 2 * weight * s, np.full(len(s), 2 * weight))


def gamma(weight: float) -> Penalty:
    """The weight times the sum of exp(s) - s, which is `alpha` in choix's `mm_pairwise`."""
    return lambda s: (weight * float((np.exp(s) - s).sum()), weight * np.expm1(s), weight * np.exp(s))


class Hessian:
    def __init__(self, pairs: Pairs, weights: Floats, curvature: Floats) -> None:
        self._pairs, self._upper, ones = pairs, pairs.matrix(weights), np.ones(pairs.items)
        self.diagonal: Floats = self._upper @ ones + self._upper.T @ ones + curvature

    def solve(self, sides: NDArray[Any], tolerance: float) -> NDArray[Any]:
        """For each column at once, which SciPy's `cg` cannot do, and in the columns' own precision."""
        upper, diagonal = self._upper.astype(sides.dtype, copy=False), self.diagonal.astype(sides.dtype)[:, None]
        lower, tiny = upper.T, np.finfo(sides.dtype).tiny
        found, left = np.zeros_like(sides), sides.copy()
        direction = left / diagonal
        size = np.einsum("ij,ij->j", left, direction)
        enough = tolerance**2 * size
        for _round in range(_MOST_ROUNDS):
            if not (going := size > enough).any():
                return found
            image = diagonal * direction
            image -= upper @ direction
            image -= lower @ direction
            length = going * size / np.maximum(np.einsum("ij,ij->j", direction, image), tiny)
            found += length * direction
            left -= length * image
            scaled = left / diagonal
            before, size = size, np.einsum("ij,ij->j", left, scaled)
            direction *= size / np.maximum(before, tiny)
            direction += scaled
        raise FitError

    def times_inverse(self, side: Floats, tolerance: float) -> Floats:
        return self.solve(side[:, None], tolerance)[:, 0]

    def variances(self, probes: int) -> Floats:
        """The diagonal of the inverse, for scores that are centred in each part. The curvature must be constant.

        The items of a part take turns among the probes, with random signs (Bekas, Kokiopoulou and Saad 2007). That is
        exact for a part with no more items than there are probes.
        """
        pairs, items = self._pairs, np.arange(self._pairs.items)
        probes = min(probes, int(pairs.part_sizes.max()))
        turn, sign = pairs.neighbourly % probes, 1.0 - 2 * (Dice(SEED).words(pairs.items) & 1)
        sides = np.zeros((pairs.items, probes), np.float32)
        sides[items, turn] = sign
        sums = np.bincount(pairs.part * probes + turn, sign, len(pairs.part_sizes) * probes).reshape(-1, probes)
        sides -= (sums / pairs.part_sizes[:, None]).astype(np.float32)[pairs.part]
        found = self.solve(sides, 3e-3)[items, turn]
        # Most of the noise comes from two items that met and share a probe, and its first order is known.
        shared, scaled = (
            pairs.matrix(self._upper.data * (turn[pairs.first] == turn[pairs.second])),
            sign / self.diagonal,
        )
        return np.asarray((found - (shared @ scaled + shared.T @ scaled) / self.diagonal) * sign)


@dataclass(frozen=True)
class Fit:
    scores: Floats
    point: Point
    hessian: Hessian


def minimise(model: Likelihood, penalty: Penalty, start: Fit | None, tolerance: float) -> Fit:
    """Stops when no score would move by more than `tolerance`."""
    scores = start.scores if start else np.zeros(model.pairs.items)
    point = start.point if start else model.at(scores)
    for _step in range(MOST_STEPS):
        cost, pull, curvature = penalty(scores)
        gradient, hessian = point.gradient + pull, Hessian(model.pairs, point.weights, curvature)
        step = hessian.times_inverse(-gradient, 0.02)
        longest = np.abs(step).max()
        if longest < tolerance:
            return Fit(scores, point, hessian)
        if not np.isfinite(longest):
            break
        step *= min(1, _LONGEST_STEP / longest)
        ceiling = point.loss + cost + 1e-11 * (abs(point.loss) + cost + 1)
        while not (point := model.at(scores + step)).loss + penalty(scores + step)[0] <= ceiling:
            step /= 2
        scores = scores + step
    raise FitError
