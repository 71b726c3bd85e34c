"""The last touches to a design, which repeat no pair: linking its parts, and balancing its positions."""

from collections import deque
from itertools import permutations

import numpy as np

from hakam_scoring.bestworst.judgments import parts
from hakam_scoring.estimate import Ints


def connect(tuples: Ints, before: Ints, items: int) -> bool:
    """Joins two parts by swapping an item of each. One of the two must be spare: its part holds together without it."""
    part = parts(items, np.vstack([before, tuples]))
    if not part.any():
        return True
    spare: list[list[int]] = [[] for _part in range(part.max() + 1)]
    for place in _spare(tuples, before, items):
        spare[part[tuples.flat[place]]].append(place)
    movable = dict(zip(part[tuples.ravel()].tolist(), range(tuples.size), strict=True))
    if len(movable) < len(spare):
        return False
    largest, *others = sorted(sorted(movable, key=movable.__getitem__), key=lambda each: -len(spare[each]))
    for other in others:
        if not spare[largest]:
            return False
        one, two = spare[largest].pop(), spare[other][-1] if spare[other] else movable[other]
        tuples.flat[[one, two]] = tuples.flat[[two, one]]
        spare[largest] += spare[other]
    return True


def _spare(tuples: Ints, before: Ints, items: int) -> list[int]:
    """The places whose item was already linked to the rest of its tuple."""
    leader = list(range(items))

    def find(item: int) -> int:
        while leader[item] != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    found = []
    for row, members in enumerate(np.vstack([before, tuples]).tolist(), -len(before)):
        for at, item in enumerate(members[1:], 1):
            one, other = find(members[0]), find(item)
            leader[other] = one
            if one == other and row >= 0:
                found.append(row * len(members) + at)
    return found


def balance_positions(tuples: Ints, before: Ints, items: int) -> None:
    """Reorders tuples until an item's counts by position differ by one at most, as far as `before` allows."""
    size = tuples.shape[1]
    cells = (np.vstack([before, tuples]) * size + np.arange(size)).ravel()
    counts = np.bincount(cells, minlength=items * size).reshape(items, size)
    moved = True
    while moved and np.ptp(counts, axis=1).max() > 1:
        moved = sum(_even_out(tuples, counts, *two) for two in permutations(range(size), 2)) > 0


def _even_out(tuples: Ints, counts: Ints, full: int, empty: int) -> bool:
    """Exchanges two positions along chains of tuples, each from an item too often in one to an item too seldom in it.

    The items in between lose and gain each position once. In a new design there is always a chain (de Werra 1971).
    """
    surplus = counts[:, full] - counts[:, empty]
    starts = np.flatnonzero(surplus > 1).tolist()
    if not starts:
        return False
    order = np.argsort(tuples[:, full], kind="stable")
    bounds = np.searchsorted(tuples[order, full], np.arange(len(counts) + 1)).tolist()
    rows, leads_to, excess = order.tolist(), tuples[:, empty].tolist(), surplus.tolist()
    turned: set[int] = set()
    hopeless: set[int] = set()
    for start in starts:
        reached, waiting, end = {start: (start, -1)}, deque([start]), start
        while waiting and excess[end := waiting.popleft()] >= 0:
            for row in rows[bounds[end] : bounds[end + 1]]:
                if not (row in turned or leads_to[row] in reached or leads_to[row] in hopeless):
                    reached[leads_to[row]] = end, row
                    waiting.append(leads_to[row])
        if excess[end] >= 0:
            hopeless.update(reached)
            continue
        excess[start] -= 2
        excess[end] += 2
        while end != start:
            end, row = reached[end]
            turned.add(row)
    changed = np.fromiter(turned, np.intp)
    tuples[changed, full], tuples[changed, empty] = tuples[changed, empty], tuples[changed, full]
    counts[:, full] += (excess - surplus) // 2
    counts[:, empty] -= (excess - surplus) // 2
    return bool(turned)
