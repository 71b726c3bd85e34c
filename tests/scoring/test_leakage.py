"""Windows and sides, on arrays."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hakam_scoring.leakage.graph import NOWHERE, Ties
from hakam_scoring.leakage.sides import Units, assign
from hakam_scoring.leakage.windows import Coded, mixed

SHARES = [Fraction(8, 10), Fraction(1, 10), Fraction(1, 10)]


def ties(sets):
    pairs = [(unit, tie) for tie, units in enumerate(sets) for unit in sorted(units)]
    return Ties(*np.array(pairs, np.int64).reshape(-1, 2).T)


def units(count, groups=(), links=(), weights=None, fixed=None, strata=None, seed=1):
    return Units(
        np.array(weights or [1] * count),
        mixed(np.arange(count, dtype=np.uint64) + np.uint64(seed * 10**6)),
        np.array(strata or [0] * count),
        np.array(fixed or [NOWHERE] * count),
        ties(groups),
        ties(links),
    )


def shares(sides):
    return np.bincount(sides[sides >= 0], minlength=3) / np.count_nonzero(sides >= 0)


def test_the_mixer_gives_the_first_output_of_splitmix64():
    assert mixed(np.array([0x9E3779B97F4A7C15], np.uint64))[0] == 0xE220A8397B1DCDAF


@given(st.lists(st.lists(st.integers(0, 2), max_size=14), max_size=8), st.integers(1, 11))
def test_classes_are_equal_exactly_where_windows_are(texts, window):
    coded = Coded(np.array([word for text in texts for word in text], np.uint64), np.cumsum([0, *map(len, texts)]))
    real = [(n, tuple(text[at : at + window])) for n, text in enumerate(texts) for at in range(len(text) - window + 1)]
    owners, classes = coded.window_classes(window)
    hashes = coded.rolling_hashes(window)[coded.windows(window)[1]]
    parts = [part for _n, part in real]
    assert owners.tolist() == [n for n, _part in real]
    assert len(set(zip(parts, classes, hashes, strict=True))) == len(set(parts)) == len(set(classes))


@settings(max_examples=250)
@given(st.data())
def test_no_tie_joins_two_sides_and_old_sides_hold(data):
    count = data.draw(st.integers(3, 60))
    sets = st.sets(st.integers(0, count - 1), min_size=2, max_size=4)
    groups, links = data.draw(st.lists(sets, max_size=8)), data.draw(st.lists(sets, max_size=40))
    old = data.draw(st.dictionaries(st.integers(0, count - 1), st.integers(0, 2), max_size=5))
    weights = data.draw(st.lists(st.integers(1, 3), min_size=count, max_size=count))
    done = assign(units(count, groups, links, weights, [old.get(at, NOWHERE) for at in range(count)]), SHARES)
    for tied in groups + links:
        assert len({done.sides[at] for at in tied} - {NOWHERE}) <= 1
    assert all(done.sides[at] in (side, NOWHERE) for at, side in old.items())
    assert ((done.sides == NOWHERE) == (done.rivals >= 0)).all()


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 2)), min_size=3, max_size=6), st.integers(1, 9))
def test_three_groups_are_always_enough(drawn, train):
    weights, strata = map(list, zip(*drawn, strict=True))
    wanted = [Fraction(train, 10), *[Fraction(10 - train, 20)] * 2]
    assert set(assign(units(len(drawn), weights=weights, strata=strata), wanted).sides) == {0, 1, 2}


def test_every_unit_has_the_same_chance_whatever_its_place_or_group():
    groups = [range(at, at + 4) for at in range(0, 200, 4)]
    held = np.mean([assign(units(400, groups, seed=seed), SHARES).sides == 2 for seed in range(100)], axis=0)
    assert np.allclose(held.reshape(4, 100).mean(1), 0.1, atol=0.02)


def test_a_chain_through_everything_is_cut_at_little_cost():
    sides = assign(units(1000, links=[(at, at + 1) for at in range(999)]), SHARES).sides
    assert np.allclose(shares(sides), [0.8, 0.1, 0.1], atol=0.005)
    assert 0 < np.count_nonzero(sides == NOWHERE) <= 6


def test_documents_that_all_share_a_line_lose_only_that_line():
    documents = [range(at, at + 10) for at in range(0, 1000, 10)]
    sides = assign(units(1000, documents, [range(0, 1000, 10)]), SHARES).sides
    assert np.allclose(shares(sides), [0.8, 0.1, 0.1], atol=0.01)
    assert all(at % 10 == 0 and sides[at + 1] > 0 for at in np.flatnonzero(sides == NOWHERE))


def test_a_large_family_goes_to_train_and_nothing_is_lost():
    sides = assign(units(1000, links=[range(700)]), SHARES).sides
    assert np.bincount(sides).tolist() == [800, 100, 100]
    assert not sides[:700].any()


def test_each_stratum_gets_its_share_and_rare_ones_add_up():
    strata = [0] * 700 + [1] * 90 + [2] * 10 + list(range(3, 203))
    sides, found = assign(units(1000, strata=strata), SHARES).sides, defaultdict(lambda: [0, 0, 0])
    for stratum, side in zip(strata, sides, strict=True):
        found[min(stratum, 3)][side] += 1
    assert list(found.values()) == [[560, 70, 70], [72, 9, 9], [8, 1, 1], [160, 20, 20]]
