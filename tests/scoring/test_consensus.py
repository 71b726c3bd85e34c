from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hakam_scoring import Ratings, dawid_skene, majority_vote


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=5), min_size=1, max_size=20))
def test_majority_equals_counting(rows):
    ratings = Ratings.from_table(rows)
    found = majority_vote(ratings)
    for row, code, confidence in zip(rows, found.category, found.confidence, strict=True):
        (label, votes), (_next, fewer) = [*Counter(row).most_common(), (None, 0)][:2]
        assert ([*ratings.categories, None][code], confidence) == (label if votes > fewer else None, votes / len(row))


def test_dawid_skene_finds_the_careful_annotators_and_beats_the_majority():
    dice, care = np.random.default_rng(0), np.array([0.95, 0.9, 0.45, 0.4, 0.4])
    truth = dice.integers(3, size=(3000, 1))
    table = np.where(dice.random((3000, 5)) < care, truth, (truth + dice.integers(1, 3, size=(3000, 5))) % 3)
    found, majority = (method(Ratings.from_codes(table)) for method in (dawid_skene, majority_vote))
    right = found.category == truth[:, 0]
    assert found.accuracy == pytest.approx(care, abs=0.04)
    assert right.mean() > 0.93 > (majority.category == truth[:, 0]).mean()
    assert found.confidence.mean() == pytest.approx(right.mean(), abs=0.03)
