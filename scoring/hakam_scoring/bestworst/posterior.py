"""What the judgments say of the true scores, under a normal prior whose width is learned from them."""

from dataclasses import dataclass

import numpy as np

from hakam_scoring.bestworst.gaps import FitError
from hakam_scoring.bestworst.likelihoods import Likelihood
from hakam_scoring.bestworst.solver import Fit, Hessian, minimise, normal
from hakam_scoring.estimate import Floats

# Of the logarithm of the width. Answers that never contradict each other would widen it without end.
_NARROWEST, _WIDEST = np.log(0.02), np.log(10)
_USUAL_WIDTH = 2.0  # the mean of an exponential prior on it, which matters in the smallest studies alone
_MOST_TRIALS = 50
_CELLS = 500_000  # of items by probes, so that variances are exact for up to 700 items


@dataclass(frozen=True)
class Posterior:
    width: float
    dispersion: float
    fit: Fit  # the mode
    mean: Floats
    variance: Floats


@dataclass(frozen=True)
class _Trial:
    """One width, by its logarithm, with the fit that it gives."""

    at: float
    dispersion: float
    fit: Fit
    shift: Floats  # from the mode to the mean
    freedom: float  # how many scores the data, and not the prior, decide
    rise: float  # how much wider the fit asks the prior to be


def posterior(model: Likelihood) -> Posterior:
    """The width maximises Laplace's approximation to the marginal likelihood."""
    trials = _search(model)
    last, pairs = trials[-1], model.pairs
    width, mean = float(np.exp(last.at)), last.fit.scores + last.shift
    # At the mode, the curvature would make too little of the long tail.
    hessian = Hessian(pairs, model.at(mean).weights, np.full(pairs.items, last.dispersion / width**2))
    least = (1 - 1 / pairs.part_sizes[pairs.part]) ** 2 / hessian.diagonal
    variance = last.dispersion * np.maximum(hessian.variances(max(32, _CELLS // pairs.items)), least)

    # The width is itself uncertain, and the scores move with it (Kass and Steffey 1989).
    apart = [each for each in trials if abs(each.at - last.at) > 0.03]
    near = apart[-1] if apart else _trial(model, last.at - 0.1, last)
    certainty = 2 * last.freedom * (near.rise - last.rise) / (last.at - near.at)
    moved = last.fit.hessian.times_inverse(2 * last.dispersion / width**2 * last.fit.scores, 0.02)
    variance += np.square(moved) / max(certainty, 4.0)
    return Posterior(width, last.dispersion, last.fit, mean, variance)


def _search(model: Likelihood) -> list[_Trial]:
    """Secant steps to the width that asks for itself, or halving where one would pass a width already ruled out."""
    trials, low, high = [_trial(model, 0.0, None)], -np.inf, np.inf
    for _each in range(_MOST_TRIALS):
        last, slope = trials[-1], -0.4
        if len(trials) > 1:
            slope = min((last.rise - trials[-2].rise) / (last.at - trials[-2].at), -0.01)
        low, high = (last.at, high) if last.rise > 0 else (low, last.at)
        at = float(np.clip(last.at + np.clip(-last.rise / slope, -0.7, 0.7), _NARROWEST, _WIDEST))
        at = at if low <= at <= high else (low + high) / 2
        if abs(at - last.at) < 0.01:
            return trials
        trials.append(_trial(model, at, last))
    raise FitError


def _trial(model: Likelihood, at: float, before: _Trial | None) -> _Trial:
    pairs, width = model.pairs, np.exp(at)
    fit = before.fit if before else minimise(model, normal(0.5 / width**2), None, 0.3)
    dispersion = model.dispersion(fit.scores)
    fit = minimise(model, normal(0.5 * dispersion / width**2), fit, 0.03 * min(width, 1))
    variance = dispersion * fit.hessian.variances(max(1, _CELLS // 50 // pairs.items))
    # The posterior of an item that mostly wins has a long upper tail. Without this, wide priors come out too narrow.
    shift = -0.5 * fit.hessian.times_inverse(fit.point.skew(variance), 0.02)
    spread = max(float((fit.scores * (fit.scores + 2 * shift)).sum()), 0.0) / width**2
    freedom = max(pairs.items - len(pairs.part_sizes) - float(variance.sum()) / width**2, 0.0) + width / _USUAL_WIDTH
    return _Trial(at, dispersion, fit, shift, freedom, 0.5 * float(np.log((spread + 1) / freedom)))
