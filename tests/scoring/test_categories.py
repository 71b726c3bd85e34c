import json

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

import hakam_scoring
from hakam_scoring import Ratings, Reason, alpha_nominal, cohen_kappa, fleiss_kappa, observed_agreement


def tables(raters, missing):
    cell = st.sampled_from([0, 1, 2, 3, *[None] * missing])
    return st.lists(st.lists(cell, min_size=raters, max_size=raters), min_size=2, max_size=30)


def test_reference_vectors(data):
    checked = 0
    for case in json.loads((data / "vectors/agreement.json").read_text())["cases"]:
        rows = [
            [frozenset(cell) if isinstance(cell, list) else cell for cell in row] for row in case.get("ratings", [])
        ]
        for name in {"observed_agreement", "cohen_kappa", "fleiss_kappa", "alpha_nominal"} & case["expected"].keys():
            found, expected = getattr(hakam_scoring, name)(Ratings.from_table(rows)), case["expected"][name]["value"]
            assert found.value == pytest.approx(expected, abs=1e-9), (case["id"], name)
            assert (found.reason is None) == (expected is not None)
            checked += 1
    assert checked > 50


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


def test_words_that_err_together_do_not_narrow_the_interval():
    rows = [["a", "a"]] * 80 + [["a", "b"]] * 20
    one = Ratings.from_table(rows)
    many = Ratings.from_table([row for row in rows for _ in range(10)])
    clustered = observed_agreement(Ratings(many.unit // 10, many.unit, many.rater, many.category))
    assert clustered.count == 1000
    assert (clustered.low, clustered.high) == pytest.approx((observed_agreement(one).low, observed_agreement(one).high))


@pytest.mark.parametrize("level", ["ordinal", "interval"])
@given(rows=tables(3, missing=2))
def test_ordered_alpha_equals_krippendorff(level, rows):
    assume(len({cell for row in rows if row.count(None) < 2 for cell in row} - {None}) > 1)
    values = list({cell: None for row in rows for cell in row if cell is not None})
    expected = krippendorff.alpha(np.array(rows, dtype=float).T, level_of_measurement=level)
    assert getattr(hakam_scoring, f"alpha_{level}")(Ratings.from_table(rows), values).value == pytest.approx(
        expected, abs=1e-9
    )
