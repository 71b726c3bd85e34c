"""Reliability, annotators and position bias, on simulated studies."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from hakam_scoring.bestworst import Judgments, Verdict, annotators, position_bias, reliability, score, split_half
from hakam_scoring.estimate import Reason
from tests.support.bestworst import answered, implied_pairs, simulated


def test_split_half_is_the_correlation_of_two_independent_halves():
    judgments = simulated(1500, 1.5, 0, people=4)[1]
    halves = [score(judgments.take(judgments.annotator % 2 == half)).score for half in (0, 1)]
    found = split_half(judgments)
    assert found.value == pytest.approx(np.corrcoef(*halves)[0, 1], abs=0.01)
    assert (found.count, found.low < found.value < found.high < found.low + 0.04) == (1500, True)


def test_the_judgments_that_are_said_to_be_needed_reach_the_target():
    judgments = simulated(600, 1, 0, people=16)[1]
    early = reliability(judgments.take(judgments.annotator < 2), 0.9, steps=1)
    assert early.verdict is Verdict.UNSETTLED
    assert early.needed.low < early.needed.value < early.needed.high
    assert split_half(judgments.take(slice(2400 + early.needed.value))).value == pytest.approx(0.9, abs=0.015)


def test_growth_and_verdicts():
    judgments = simulated(80, 1.5, 0, people=6)[1]
    found = reliability(judgments, 0.7, steps=3)
    counts, figures = zip(*found.growth, strict=True)
    assert counts == (320, 640, 960)
    assert figures[0].value < figures[1].value < figures[2].value
    assert figures[2] == found.split_half == split_half(judgments)
    assert (found.verdict, found.needed.value) == (Verdict.SETTLED, 0)
    assert reliability(judgments, found.split_half.value - 0.001, 1).verdict is Verdict.NEARLY
    grown = reliability(replace(judgments, items=81), 0.7, 1)
    assert (grown.verdict, grown.thin) == (Verdict.TOO_EARLY, 1)


@pytest.mark.parametrize(
    ("rows", "gap"),
    [
        ([], Reason.TOO_FEW_REPEATS),
        ([[0, 1, 2, 3]], Reason.TOO_FEW_REPEATS),
        ([[0, 1, 2, 3], [3, 1, 2, 0]], Reason.NO_AGREEMENT),
        ([[0, 1, 2, 3, 0]] * 2, Reason.NO_SPREAD),
    ],
)
def test_undefined_figures_say_why(rows, gap):
    found = reliability(Judgments.of(4, rows, [row[0] for row in rows], [row[-1] for row in rows]))
    assert (found.needed.value, found.needed.reason) == (None, gap)
    assert found.verdict is not Verdict.SETTLED


def test_agreement_is_with_everyone_elses_scores():
    judgments = simulated(30, 1.5, 0)[1]
    for person in annotators(judgments):
        others = score(judgments.take(judgments.annotator != person.number)).score
        pairs = implied_pairs(judgments.take(judgments.annotator == person.number))
        expected = np.mean([(np.sign(others[winner] - others[loser]) + 1) / 2 for winner, loser in pairs])
        assert (person.agreement.value, person.agreement.count, person.judgments) == (pytest.approx(expected), 60, 60)


def test_a_random_annotator_and_one_who_presses_the_same_keys_stand_out():
    judgments = simulated(100, 2, 0, people=6)[1]
    best, worst, tuples = judgments.best.copy(), judgments.worst.copy(), judgments.tuples
    guesses, guessing, lazy = (
        answered(np.zeros(100), tuples, np.random.default_rng(1)),
        judgments.annotator == 4,
        judgments.annotator == 5,
    )
    best[guessing], worst[guessing] = guesses.best[guessing], guesses.worst[guessing]
    best[lazy], worst[lazy] = tuples[lazy, 0], tuples[lazy, 3]
    judgments = replace(judgments, best=best, worst=worst)
    people = annotators(judgments)
    assert [each.agreement.low > 0.7 for each in people] == [True] * 4 + [False] * 2
    assert people[4].agreement.low < 0.5 < people[4].agreement.high
    assert [each.biased for each in people] == [False] * 5 + [True]
    first = position_bias(judgments)[0]
    exact = binomtest(int((best == tuples[:, 0]).sum()), 1200).proportion_ci()
    assert (first.biased, first.expected, first.best.count) == (True, 0.25, 1200)
    assert (first.best.low, first.best.high) == pytest.approx(exact, abs=0.002)


def test_many_people_who_saw_one_order_show_no_bias():
    alarms = 0
    for seed in range(30):
        truth, once = simulated(40, 3, seed, people=1)
        judgments = answered(truth, np.tile(once.tuples, (20, 1)), np.random.default_rng(seed))
        alarms += any(each.biased for each in position_bias(judgments))
    assert alarms <= 1


def test_people_alone_or_unknown_and_tuples_of_two_sizes():
    judgments = Judgments.of(7, [[0, 1], [2, 3, 4], [4, 3, 2], [5, 5]], [0, 2, 2, 5], [1, 4, 4, 5], [0, 2, -1, 3])
    alone, compared, irregular = annotators(judgments)
    assert (alone.agreement.reason, irregular.agreement.reason, irregular.positions) == (Reason.NOBODY_ELSE,) * 2 + (
        [],
    )
    assert (compared.number, compared.agreement.value, compared.agreement.low < 0.1) == (2, 1, True)
    assert [each.expected for each in position_bias(judgments)] == pytest.approx([7 / 18, 7 / 18, 1 / 3])
    assert annotators(replace(judgments, annotator=None)) == annotators(Judgments.of(2, [], [], [], [])) == []
