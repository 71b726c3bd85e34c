import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import f1_score

from hakam_scoring import Reason, SpanCounts, Unitizing

spans = st.sets(
    st.tuples(st.integers(0, 8), st.integers(1, 4), st.sampled_from("AB")).map(lambda s: (s[0], s[0] + s[1], s[2])),
    max_size=6,
)
items = st.lists(st.tuples(spans, spans), min_size=1, max_size=5)


def counted(answers):
    counts = SpanCounts()
    for item in answers:
        counts.add(item)
    return counts.estimates()


@given(items)
def test_exact_f1_equals_scikit_learn(answers):
    marks = [(span in first, span in second) for first, second in answers for span in first | second]
    assume(marks)
    assert counted(answers)["span_f1"].value == pytest.approx(f1_score(*zip(*marks, strict=True)))


@given(spans, spans)
def test_overlap_f1_rests_on_the_largest_matching(first, second):
    assume(first and second)
    fits = np.array([[a[0] < b[1] and b[0] < a[1] and a[2] == b[2] for b in second] for a in first])
    matched = fits[linear_sum_assignment(fits, maximize=True)].sum()
    assert counted([(first, second)])["span_f1_overlap"].value == pytest.approx(
        2 * matched / (len(first) + len(second))
    )


def test_undefined_with_the_reason():
    assert counted([([], [])])["span_f1"].reason is Reason.NO_SPANS
    assert counted([([(0, 1, "A")],)])["span_f1"].reason is Reason.NO_SHARED_ITEMS


def test_unitizing_reference_vectors(data):
    cases = [each for each in json.loads((data / "vectors/agreement.json").read_text())["cases"] if "spans" in each]
    assert len(cases) == 2
    for case in cases:
        begin, counts = case["continuum"]["begin"], Unitizing()
        answers = {
            n: [(at - begin, at - begin + size, label) for at, size, by, label in case["spans"] if by == n]
            for n in (0, 1)
        }
        counts.add(case["continuum"]["length"], answers)
        joint, by_label = counts.alphas()
        found = {label: each.value for label, each in (by_label | {"all": joint}).items()}
        assert found == pytest.approx({label: each["alpha"] for label, each in case["expected"].items()}, abs=1e-9)


def unitizing_by_the_book(whole, raters):
    """Each rater's units of one label, as (start, end)."""
    observed = 0
    for own, other in permutations(raters, 2):
        for a, b in own:
            met = [(c, d) for c, d in other if c < b and a < d]
            observed += sum((a - c) ** 2 + (b - d) ** 2 for c, d in met) if met else 2 * (b - a) ** 2
    sizes, m = [b - a for own in raters for a, b in own], len(raters)
    edges = [[0, *(edge for unit in own for edge in unit), whole] for own in raters]
    gaps = [b - a for own in edges for a, b in zip(own[::2], own[1::2], strict=True)]
    ways = sum(
        (len(sizes) - 1) / 3 * (2 * n**3 - 3 * n**2 + n) + n**2 * sum(gap - n + 1 for gap in gaps if gap >= n)
        for n in sizes
    )
    expected = 2 / whole * ways / (m * whole * (m * whole - 1) - sum(n * (n - 1) for n in sizes))
    return 1 - observed / (m * (m - 1) * whole**2) / expected


units = st.sets(st.integers(0, 12), max_size=6).map(sorted).map(lambda at: list(zip(at[::2], at[1::2], strict=False)))


@given(st.lists(st.tuples(units, units, units), min_size=1, max_size=4))
def test_unitizing_of_items_equals_the_definition_on_their_joined_text(items):
    joined = [[(a + 12 * n, b + 12 * n) for n, item in enumerate(items) for a, b in item[rater]] for rater in range(3)]
    assume(any(joined))
    counts = Unitizing()
    for item in items:
        counts.add(12, {rater: [(a, b, "X") for a, b in own] for rater, own in enumerate(item)})
    assert counts.alphas()[0].value == pytest.approx(unitizing_by_the_book(12 * len(items), joined), abs=1e-9)
