"""Simulated best-worst studies, and the pairs that choix takes."""

import numpy as np

from hakam_scoring.bestworst import Judgments, design

# The true scores' standard deviation, in units of the noise.
NOISE = {"low": 3.0, "medium": 1.5, "high": 0.6}


def answered(truth, tuples, dice, annotator=None):
    """By the Plackett-Luce model: the best of the tuple, and then the worst of the rest."""
    rows, shown = np.arange(len(tuples)), truth[tuples]
    best = (shown + dice.gumbel(size=shown.shape)).argmax(axis=1)
    badness = dice.gumbel(size=shown.shape) - shown
    badness[rows, best] = -np.inf
    return Judgments(len(truth), tuples, tuples[rows, best], tuples[rows, badness.argmax(axis=1)], annotator)


def simulated(items, spread, seed, *, people=3, size=4, appearances=None, shape="normal"):
    """The true scores, and everyone's judgments of every tuple, one person after another."""
    dice = np.random.default_rng(seed)
    draw = {"normal": dice.normal, "uniform": dice.uniform, "skewed": lambda size: dice.gamma(3, size=size)}[shape]
    truth = draw(size=items)
    truth = (truth - truth.mean()) * spread / truth.std()
    tuples = design(items, size, appearances=appearances, seed=seed)
    shown = dice.permuted(np.tile(tuples, (people, 1)), axis=1)
    return truth, answered(truth, shown, dice, np.arange(people).repeat(len(tuples)))


def implied_pairs(judgments):
    pairs = []
    for row, best, worst in zip(
        *(each.tolist() for each in (judgments.tuples, judgments.best, judgments.worst)), strict=True
    ):
        pairs += [(best, item) for item in row if item not in (best, -1)]
        pairs += [(item, worst) for item in row if item not in (best, worst, -1)]
    return pairs
