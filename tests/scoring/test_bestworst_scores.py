"""Best-worst scores, against choix, SciPy's optimiser and simulated truth."""

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import spearmanr

from hakam_scoring.bestworst import FitError, Judgments, Method, design, models, posterior, score, solver
from tests.support.bestworst import NOISE, answered, implied_pairs, simulated

MODELS = [Method.BRADLEY_TERRY, Method.PLACKETT_LUCE]


def mixed_sizes():
    dice = np.random.default_rng(0)
    rows = [dice.permutation(9)[: dice.integers(2, 7)].tolist() for _ in range(60)]
    return Judgments.of(
        9, [dice.permutation(row).tolist() for row in rows], [row[0] for row in rows], [row[1] for row in rows]
    )


@pytest.mark.parametrize(
    ("judgments", "penalty"),
    [
        (simulated(110, 1, 0, people=2)[1], None),
        (simulated(30, 1, 1, people=1)[1], 0.2),
        (simulated(30, 1, 2, size=2)[1], 1.0),
        (mixed_sizes(), None),
    ],
)
@pytest.mark.parametrize("most_pairs", [0, models.MOST_CHOIX_PAIRS])
def test_bradley_terry_matches_choix(judgments, penalty, most_pairs, monkeypatch):
    monkeypatch.setattr(models, "MOST_CHOIX_PAIRS", most_pairs)
    found = score(judgments, "bradley_terry", penalty=penalty)
    expected = choix.mm_pairwise(judgments.items, implied_pairs(judgments), alpha=found.penalty, tol=1e-10)
    assert found.score == pytest.approx(expected, abs=1e-6)


def test_plackett_luce_maximises_its_likelihood():
    judgments = mixed_sizes()
    found = score(judgments, "plackett_luce")

    def loss(scores):
        total = found.penalty * (scores**2).sum()
        for row, best, worst in zip(judgments.tuples, judgments.best, judgments.worst, strict=True):
            rest = row[(row >= 0) & (row != best)]
            total += logsumexp(scores[row[row >= 0]]) - scores[best] + logsumexp(-scores[rest]) + scores[worst]
        return total

    assert found.score == pytest.approx(minimize(loss, np.zeros(9), tol=1e-5).x, abs=1e-5)


@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("people", [1, 3])
def test_models_cover_the_truth_and_order_better_than_counting(noise, people):
    covered, ordered = {method: [] for method in MODELS}, {method: [] for method in Method}
    for seed in range(4):
        truth, judgments = simulated(800, NOISE[noise], seed, people=people)
        for method in Method:
            found = score(judgments, method)
            ordered[method].append(spearmanr(found.score, truth).statistic)
            covered.get(method, []).append((found.low <= truth) & (truth <= found.high))
    for method in MODELS:
        assert 0.92 <= np.mean(covered[method]) <= 0.97
        assert np.mean(ordered[method]) > np.mean(ordered[Method.COUNTING])


@pytest.mark.parametrize("method", MODELS)
def test_intervals_hold_in_groups_and_under_a_given_penalty(method):
    dice, groups = np.random.default_rng(0), np.arange(1800) // 6
    truth = dice.normal(0, 1.5, (300, 6))
    truth = (truth - truth.mean(axis=1, keepdims=True)).ravel()
    judgments = answered(truth, design(1800, groups=groups), dice)
    for penalty, most in ((None, 0.97), (0.01, 0.99), (30, 0.99)):
        found = score(judgments, method, penalty=penalty)
        assert 0.92 <= np.mean((found.low <= truth) & (truth <= found.high)) <= most
        assert found.parts == 300
        assert ((found.low < found.score) & (found.score < found.high)).all()


def test_probed_errors_are_close_to_exact_ones(monkeypatch):
    judgments = simulated(900, 1.5, 0)[1]
    monkeypatch.setattr(posterior, "_CELLS", 32 * 900)
    probed = score(judgments, "plackett_luce").se
    monkeypatch.setattr(posterior, "_CELLS", 900 * 900)
    assert probed == pytest.approx(score(judgments, "plackett_luce").se, rel=0.05)


def test_counting_intervals_hold_the_score_of_endless_judgments():
    truth, judgments = simulated(600, 1.5, 0)
    endless = score(answered(truth, np.tile(judgments.tuples, (100, 1)), np.random.default_rng(1))).score
    found = score(judgments)
    assert 0.93 <= np.mean((found.low <= endless) & (endless <= found.high)) <= 0.98


@pytest.mark.parametrize("method", Method)
def test_unjudged_items_unconnected_parts_and_an_item_that_always_wins(method):
    judgments = Judgments.of(7, [[5, 6]] * 30 + [[0, 1, 3, 4]] * 2, [6] * 30 + [3, 3], [5] * 30 + [0, 0])
    found = score(judgments, method)
    assert np.isnan([found.score[2], found.se[2], found.low[2], found.high[2]]).all()
    assert found.part.tolist() == [1, 1, 0, 1, 1, 2, 2]
    assert found.rank.tolist() == [4, 2, 0, 1, 3, 2, 1]
    assert found.order.tolist() == [3, 1, 4, 0, 6, 5, 2]
    assert found.score[5] == pytest.approx(-found.score[6])
    assert 0 < found.low[6] < found.score[6] <= found.high[6] < 30


def test_irregular_rows_count_but_stay_out_of_the_models():
    rows = [[0, 1, 2], [0, 0, 3], [0, 1, 2]]
    judgments = Judgments.of(4, rows, [0, 0, 1], [2, 3, 1])
    counted = score(judgments)
    assert (counted.used, counted.irregular, counted.score.tolist()) == (3, 2, [0.5, 0, -0.5, -1])
    for method in MODELS:
        found, alone = score(judgments, method), score(judgments.take(slice(1)), method)
        assert (found.used, found.irregular, found.appearances.tolist()) == (1, 2, [1, 1, 1, 0])
        np.testing.assert_array_equal(found.score, alone.score)


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=5), max_size=8),
    st.integers(1, 300),
    st.sampled_from(Method),
    st.sampled_from([None, 1e-4, 1e5]),
)
def test_any_small_study_gets_finite_scores(rows, times, method, penalty):
    rows *= times
    judgments = Judgments.of(8, rows, [row[0] for row in rows], [row[-1] for row in rows])
    found = score(judgments, method, penalty=None if method is Method.COUNTING else penalty)
    judged = found.appearances > 0
    assert (np.isfinite([found.score, found.se, found.low, found.high]) == judged).all()
    assert ((found.low <= found.score) & (found.score <= found.high) & (found.se > 0))[judged].all()


@pytest.mark.parametrize("method", MODELS)
def test_answers_that_never_err_and_answers_at_random(method):
    truth, judgments = simulated(300, 1e6, 0)
    assert spearmanr(score(judgments, method).score, truth).statistic > 0.97
    found = score(simulated(300, 0, 0)[1], method)
    assert np.mean((found.low < 0) & (found.high > 0)) > 0.99


@pytest.mark.parametrize("method", MODELS)
def test_a_fit_that_does_not_converge_is_an_error(method, monkeypatch):
    monkeypatch.setattr(solver, "MOST_STEPS", 2)
    with pytest.raises(FitError):
        score(simulated(50, 3, 0)[1], method)


@pytest.mark.parametrize(
    ("rows", "best", "worst", "cause"),
    [([[0, 1]], [2], [0], "not in its tuple"), ([[0, 3]], [0], [3], "numbered"), ([[0, 1]], [], [], "one best")],
)
def test_judgments_are_checked(rows, best, worst, cause):
    with pytest.raises(ValueError, match=cause):
        Judgments.of(3, rows, best, worst)
