import json
import tracemalloc
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, jaccard_distance, masi_distance
from scipy import stats
from sklearn.metrics import cohen_kappa_score, f1_score
from statsmodels.stats import inter_rater

import hakam_scoring
from hakam_scoring import Ratings, Reason, alpha_nominal, cohen_kappa, fleiss_kappa, observed_agreement


def tables(raters, missing):
    cell = st.sampled_from([0, 1, 2, 3, *[None] * missing])
    return st.lists(st.lists(cell, min_size=raters, max_size=raters), min_size=2, max_size=30)


def test_reference_vectors(data):
    checked = 0
    for case in json.loads((data / "vectors/agreement.json").read_text())["cases"]:
        if case["kind"] == "unitizing":
            continue
        rows = [[frozenset(cell) if isinstance(cell, list) else cell for cell in row] for row in case["ratings"]]
        ratings = Ratings.from_table(rows, None if case["kind"] == "sets" else case["categories"])
        for name, expected in case["expected"].items():
            found = getattr(hakam_scoring, name)(ratings)
            assert found.value == pytest.approx(expected["value"], abs=1e-9), (case["id"], name)
            assert (found.reason is None) == (expected["value"] is not None)
            checked += 1
    assert checked > 120


@given(tables(2, missing=1))
def test_cohen_equals_scikit_learn(rows):
    both = [row for row in rows if None not in row]
    assume(len({cell for row in both for cell in row}) > 1)
    assert cohen_kappa(Ratings.from_table(rows)).value == pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))


@given(tables(4, missing=0))
def test_fleiss_equals_statsmodels(rows):
    assume(len({cell for row in rows for cell in row}) > 1)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows)[0])
    assert fleiss_kappa(Ratings.from_table(rows)).value == pytest.approx(expected, abs=1e-9)


@given(tables(3, missing=2))
def test_alpha_equals_krippendorff(rows):
    assume(len({cell for row in rows if row.count(None) < 2 for cell in row} - {None}) > 1)
    expected = krippendorff.alpha(np.array(rows, dtype=float).T, level_of_measurement="nominal")
    assert alpha_nominal(Ratings.from_table(rows)).value == pytest.approx(expected, abs=1e-9)


def test_cohen_needs_two_raters():
    assert cohen_kappa(Ratings.from_table([["a", "a", "b"], ["b", "b", "b"]])).reason is Reason.NOT_TWO_ANNOTATORS


@pytest.mark.parametrize("items", [400, 20_000])
def test_interval_matches_the_normal_one_on_independent_units(items):
    dice = np.random.default_rng(1)
    first = dice.integers(3, size=items)
    second = np.where(dice.random(items) < 0.7, first, dice.integers(3, size=items))
    found = cohen_kappa(Ratings.from_table(zip(first, second, strict=True)))
    normal = inter_rater.cohens_kappa(inter_rater.to_table(np.c_[first, second])[0])
    assert found.low < found.value < found.high
    assert found.high - found.low == pytest.approx(normal.kappa_upp - normal.kappa_low, rel=0.12)


def test_five_agreed_items_are_no_certainty():
    found = observed_agreement(Ratings.from_table([["a", "a"]] * 5))
    assert (found.low, found.high) == pytest.approx(tuple(stats.binomtest(5, 5).proportion_ci()))


def test_words_that_err_together_do_not_narrow_the_interval():
    rows = [["a", "a"]] * 80 + [["a", "b"]] * 20
    one = Ratings.from_table(rows)
    many = Ratings.from_table([row for row in rows for _ in range(10)])
    clustered = observed_agreement(Ratings(many.unit // 10, many.unit, many.rater, many.category))
    assert clustered.count == 1000
    assert (clustered.low, clustered.high) == pytest.approx((observed_agreement(one).low, observed_agreement(one).high))


@pytest.mark.parametrize("level", ["ordinal", "interval", "ratio"])
@given(rows=tables(3, missing=2))
def test_ordered_alpha_equals_krippendorff(level, rows):
    assume(len({cell for row in rows if row.count(None) < 2 for cell in row} - {None}) > 1)
    expected = krippendorff.alpha(np.array(rows, dtype=float).T, level_of_measurement=level)
    assert getattr(hakam_scoring, f"alpha_{level}")(Ratings.from_table(rows)).value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
@given(rows=tables(2, missing=0))
def test_weighted_kappa_equals_scikit_learn(weights, rows):
    assume(len({cell for row in rows for cell in row}) > 1)
    expected = cohen_kappa_score(*zip(*rows, strict=True), labels=range(4), weights=weights)
    assert getattr(hakam_scoring, f"cohen_kappa_{weights}")(Ratings.from_table(rows)).value == pytest.approx(
        expected, abs=1e-9
    )


@given(tables(4, missing=0))
def test_randolph_equals_statsmodels(rows):
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows, n_cat=4)[0], "randolph")
    assert hakam_scoring.randolph_kappa(Ratings.from_codes(rows, range(4))).value == pytest.approx(expected, abs=1e-9)


@given(
    st.lists(
        st.lists(st.frozensets(st.sampled_from("abcd"), min_size=1), min_size=3, max_size=3), min_size=2, max_size=8
    )
)
def test_alpha_on_sets_equals_nltk(rows):
    assume(len({cell for row in rows for cell in row}) > 1)
    triples = [(rater, unit, cell) for unit, row in enumerate(rows) for rater, cell in enumerate(row)]
    for measure, distance in (
        (hakam_scoring.alpha_masi, masi_distance),
        (hakam_scoring.alpha_jaccard, jaccard_distance),
    ):
        assert measure(Ratings.from_table(rows)).value == pytest.approx(
            AnnotationTask(triples, distance).alpha(), abs=1e-9
        )


@given(tables(3, missing=1))
def test_correlations_and_kappas_of_pairs_equal_scipy_and_scikit_learn(rows):
    ratings = Ratings.from_table(rows)
    shared = {
        (a, b): [(row[a], row[b]) for row in rows if None not in (row[a], row[b])] for a, b in combinations(range(3), 2)
    }
    sides = {pair: list(zip(*both, strict=True)) for pair, both in shared.items() if both}
    varied = [each for each in sides.values() if len(each[0]) > 2 and min(map(len, map(set, each))) > 1]
    for measure, peer in ((hakam_scoring.pearson, stats.pearsonr), (hakam_scoring.spearman, stats.spearmanr)):
        assert measure(ratings).value == (
            pytest.approx(np.mean([peer(*each)[0] for each in varied]), abs=1e-9) if varied else None
        )
    kappas = {pair: cohen_kappa_score(*each) if len({*each[0], *each[1]}) > 1 else None for pair, each in sides.items()}
    assert hakam_scoring.pairwise_kappa(ratings) == pytest.approx(kappas, abs=1e-9)


@given(tables(2, missing=0))
def test_specific_agreement_of_two_is_f1(rows):
    found = hakam_scoring.specific_agreement(Ratings.from_table(rows))
    expected = f1_score(*zip(*rows, strict=True), labels=list(found), average=None)
    assert [each.value for each in found.values()] == pytest.approx(expected)


def test_words_have_no_order_until_it_is_given():
    rows = [["low", "mid"], ["high", "high"], ["low", "low"], ["mid", "high"]]
    with pytest.raises(ValueError, match="order"):
        hakam_scoring.alpha_ordinal(Ratings.from_table(rows))
    expected = krippendorff.alpha([[0, 2, 0, 1], [1, 2, 0, 2]], level_of_measurement="ordinal")
    assert hakam_scoring.alpha_ordinal(Ratings.from_table(rows, ["low", "mid", "high"])).value == pytest.approx(
        expected
    )


def test_memory_does_not_grow_with_the_number_of_labels():
    def peak(labels):
        table = np.random.default_rng(0).integers(labels, size=(50_000, 2))
        tracemalloc.start()
        hakam_scoring.measures(Ratings.from_codes(table))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(3)  # loads SciPy and makes the resamples
    assert peak(10_000) < 1.5 * peak(3)
