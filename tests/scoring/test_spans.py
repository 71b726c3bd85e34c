import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import f1_score

from hakam_scoring import Reason, SpanCounts

spans = st.sets(
    st.tuples(st.integers(0, 8), st.integers(1, 4), st.sampled_from("AB")).map(lambda s: (s[0], s[0] + s[1], s[2])),
    max_size=6,
)
items = st.lists(st.tuples(spans, spans), min_size=1, max_size=5)


def counted(answers):
    counts = SpanCounts()
    for item in answers:
        counts.add(item)
    return counts


@given(items)
def test_exact_f1_equals_scikit_learn(answers):
    marks = [(span in first, span in second) for first, second in answers for span in first | second]
    assume(marks)
    assert counted(answers).f1().value == pytest.approx(f1_score(*zip(*marks, strict=True)))


@given(spans, spans)
def test_overlap_f1_rests_on_the_largest_matching(first, second):
    assume(first and second)
    fits = np.array([[a[0] < b[1] and b[0] < a[1] and a[2] == b[2] for b in second] for a in first])
    matched = fits[linear_sum_assignment(fits, maximize=True)].sum()
    assert counted([(first, second)]).f1(overlap=True).value == pytest.approx(2 * matched / (len(first) + len(second)))


def test_undefined_with_the_reason():
    assert counted([([], [])]).f1().reason is Reason.NO_SPANS
    assert counted([([(0, 1, "A")],)]).f1().reason is Reason.NO_SHARED_ITEMS
