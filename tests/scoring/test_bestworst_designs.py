"""Best-worst designs, checked by counting in plain Python."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hakam_scoring.bestworst import DesignError, Obstacle, design, repeated_pairs


def appearances(tuples, items):
    seen = Counter(item for row in tuples for item in row)
    return [seen[item] for item in range(items)]


def meetings(tuples):
    return Counter(pair for row in tuples for pair in combinations(sorted(row), 2))


def linked(tuples):
    reached, before = set(tuples[0]), 0
    while len(reached) > before:
        before = len(reached)
        for row in tuples:
            if not reached.isdisjoint(row):
                reached.update(row)
    return reached


def position_gap(tuples):
    seen = Counter(each for row in tuples for each in enumerate(row))
    by_item = ([seen[at, item] for at in range(len(tuples[0]))] for item in {item for _at, item in seen})
    return max(max(counts) - min(counts) for counts in by_item)


def check(tuples, items, least):
    counts = appearances(tuples, items)
    assert least <= min(counts) >= max(counts) - 1
    assert all(len(set(row)) == len(row) for row in tuples)
    assert linked(tuples) == set(range(items))


@settings(max_examples=50)
@given(st.integers(2, 8), st.integers(0, 14) | st.integers(400, 450), st.integers(2, 10), st.integers(-(2**70), 2**70))
def test_every_design_is_balanced_and_connected(size, spare, least, seed):
    items = size + spare
    tuples = design(items, size, appearances=least, seed=seed).tolist()
    check(tuples, items, least)
    assert len(tuples) == -(-items * least // size)
    assert position_gap(tuples) <= 1
    assert spare < 400 or max(meetings(tuples).values()) == 1


@pytest.mark.parametrize(
    ("items", "size", "least"), [(7, 3, 3), (13, 4, 4), (16, 4, 5), (25, 4, 8), (30, 4, 8), (21, 5, 5), (9, 2, 8)]
)
def test_no_pair_is_repeated_even_where_nearly_all_must_meet(items, size, least):
    tuples = design(items, size, appearances=least).tolist()
    check(tuples, items, least)
    assert set(meetings(tuples).values()) == {1}
    assert position_gap(tuples) <= 1


def test_pairs_that_must_repeat_do_so_evenly():
    tuples = design(12)
    met = meetings(tuples.tolist())
    assert (len(met), set(met.values())) == (66, {2, 3})
    assert repeated_pairs(tuples) == met.total() - 66


def test_a_large_design_repeats_no_pair_and_shows_every_item_early():
    tuples = design(20_000)
    assert set(meetings(tuples.tolist()).values()) == {1}
    assert position_gap(tuples.tolist()) == 0
    assert np.mean(np.array(appearances(tuples[: len(tuples) // 4].tolist(), 20_000)) > 0) > 0.99


def test_a_seed_gives_the_same_design_everywhere():
    assert design(9, 3, appearances=2, seed=1).tolist() == [
        [5, 6, 0],
        [2, 8, 5],
        [3, 7, 6],
        [1, 4, 3],
        [7, 2, 1],
        [4, 0, 8],
    ]
    assert design(100, seed=7).tolist() == design(100, seed=7).tolist() != design(100, seed=8).tolist()


@pytest.mark.parametrize(
    ("items", "size", "count"), [(100, 4, 33), (100, 4, 34), (50, 2, 49), (20, 5, 31), (61, 3, 30)]
)
def test_a_fixed_number_of_tuples(items, size, count):
    tuples = design(items, size, count=count).tolist()
    assert len(tuples) == count
    check(tuples, items, 1)


@settings(max_examples=40)
@given(
    st.integers(2, 5),
    st.integers(0, 12) | st.just(300),
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)), min_size=1, max_size=3),
)
def test_extending_keeps_the_balance(size, spare, changes):
    items, least = size + spare, 3
    tuples = design(items, size, appearances=least).tolist()
    for added, more in changes:
        items, least = items + added, least + more
        tuples += design(items, size, appearances=least, existing=tuples).tolist()
        check(tuples, items, least)
        assert not len(design(items, size, appearances=least, existing=tuples))


@pytest.mark.parametrize(("added", "most"), [(1, 8), (8, 50), (100, 270)])
def test_new_items_meet_old_ones_in_few_tuples(added, most):
    before = design(500).tolist()
    after = design(500 + added, existing=before).tolist()
    assert len(after) <= most
    assert np.mean([min(row) < 500 for row in after]) > 0.6
    assert set(meetings(before + after).values()) == {1}
    assert position_gap(before + after) <= 1


def test_items_can_be_added_again_and_again():
    tuples = design(41, count=92).tolist()  # all but one item have had their spare appearance
    for items in range(45, 70, 4):
        tuples += design(items, existing=tuples).tolist()
        check(tuples, items, 8)


@pytest.mark.parametrize("wish", [{"appearances": 6}, {"count": 120}])
def test_groups_are_designs_of_their_own(wish):
    groups = np.random.default_rng(0).permutation(np.repeat([7, 3, 9, 5], [4, 6, 6, 40])).tolist()
    tuples = design(56, groups=groups, **wish).tolist()
    assert len(tuples) == wish.get("count", 84)
    assert np.ptp(appearances(tuples, 56)) <= 1
    groups.append(3)
    added = design(57, groups=groups, appearances=6, existing=tuples).tolist()
    assert {groups[item] for row in added for item in row} == {3}
    for group in set(groups):
        own = [row for row in tuples + added if groups[row[0]] == group]
        assert linked(own) == {item for item, each in enumerate(groups) if each == group}


@pytest.mark.parametrize(
    ("arguments", "obstacle", "group"),
    [
        ({"items": 20, "size": 1}, Obstacle.SIZE, None),
        ({"items": 20, "size": 9}, Obstacle.SIZE, None),
        ({"items": 3}, Obstacle.FEW_ITEMS, None),
        ({"items": 0}, Obstacle.FEW_ITEMS, None),
        ({"items": 7, "groups": [1, 1, 1, 1, 5, 5, 5]}, Obstacle.FEW_ITEMS, 5),
        ({"items": 20, "appearances": 0}, Obstacle.APPEARANCES, None),
        ({"items": 20, "appearances": 1001}, Obstacle.APPEARANCES, None),
        ({"items": 20, "appearances": 1}, Obstacle.FEW_TUPLES, None),
        ({"items": 100, "count": 32}, Obstacle.FEW_TUPLES, None),
        ({"items": 5, "count": 2, "existing": [[0, 1, 2, 3]] * 2}, Obstacle.FEW_TUPLES, None),
        ({"items": 10**9}, Obstacle.TOO_LARGE, None),
    ],
)
def test_impossible_designs(arguments, obstacle, group):
    with pytest.raises(DesignError) as caught:
        design(**arguments)
    assert (caught.value.obstacle, caught.value.group) == (obstacle, group)
