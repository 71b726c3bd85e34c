"""Fits the models to regular judgments in which every item occurs."""

from typing import NamedTuple

import numpy as np

from hakam_scoring.bestworst.gaps import FitError
from hakam_scoring.bestworst.judgments import Judgments
from hakam_scoring.bestworst.likelihoods import BradleyTerry, Pairs, PlackettLuce
from hakam_scoring.bestworst.posterior import Posterior, posterior
from hakam_scoring.bestworst.solver import gamma, minimise, normal
from hakam_scoring.estimate import Floats, Ints, Z

MOST_CHOIX_PAIRS = 2000  # it loops over them in Python
TOLERANCE = 1e-9


class Fitted(NamedTuple):
    score: Floats
    se: Floats
    low: Floats
    high: Floats
    part: Ints
    penalty: float


def plackett_luce(judgments: Judgments, penalty: float | None) -> Fitted:
    model = PlackettLuce(judgments)
    known = posterior(model)
    penalty = penalty or _short(0.5 / known.width**2)
    return _fitted(model.pairs, minimise(model, normal(penalty), known.fit, TOLERANCE).scores, known, penalty)


def bradley_terry(judgments: Judgments, penalty: float | None) -> Fitted:
    model = BradleyTerry(judgments)
    known = posterior(model)
    # The first term has the curvature of the learned prior. The second, found by simulation, holds in the long lower
    # tail that this penalty has when it is weak.
    penalty = penalty or _short(known.dispersion * (1 / known.width**2 + 0.2 / known.width))
    scores = minimise(model, gamma(penalty), known.fit, TOLERANCE).scores
    if len(model.winners) <= MOST_CHOIX_PAIRS:
        scores = _choix(model, penalty, scores)
    return _fitted(model.pairs, scores, known, penalty)


def _short(penalty: float) -> float:
    """So that the figure in a report gives the same scores again."""
    return float(f"{penalty:.3g}")


def _choix(model: BradleyTerry, penalty: float, start: Floats) -> Floats:
    """From zeros it can need more rounds than it allows, when the penalty is weak."""
    import choix  # slow to load

    pairs = list(zip(model.winners.tolist(), model.losers.tolist(), strict=True))
    try:
        return np.asarray(choix.mm_pairwise(len(start), pairs, initial_params=start, alpha=penalty, tol=1e-10))
    except RuntimeError:
        raise FitError from None


def _fitted(pairs: Pairs, scores: Floats, known: Posterior, penalty: float) -> Fitted:
    """An error is the root mean square distance to the true score, so it counts what a penalty adds or takes away.

    The interval is the posterior's, whatever the penalty. It is stretched to hold a score that lies far out.
    """
    scores, spread = pairs.centred(scores), np.sqrt(known.variance)
    low = np.minimum(known.mean - Z * spread, scores - spread / 2)
    high = np.maximum(known.mean + Z * spread, scores + spread / 2)
    return Fitted(scores, np.hypot(spread, scores - known.mean), low, high, pairs.part, penalty)
