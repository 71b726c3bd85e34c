"""Designs in which nearly every pair must meet once, which swapping seldom finds, by differences (Bose 1939)."""

from math import isqrt

import numpy as np

from hakam_scoring.bestworst.dice import Dice
from hakam_scoring.estimate import Ints

_MOST_ITEMS = 1000
_TRIES = 300  # from one start


def develop(items: int, size: int, bases: int, dice: Dice, effort: int) -> Ints | None:
    """Every shift of `bases` tuples in which no difference occurs twice, if the search finds such tuples."""
    if items > _MOST_ITEMS:
        return None
    # Items are added as points of a grid that wraps round. For 25 items only the square one has a solution.
    grids = [_differences(items, width) for width in range(1, isqrt(items) + 1) if items % width**2 == 0]
    tables = [grid.tolist() for grid in grids]
    for start in range(5 * effort // _TRIES):
        minus = grids[start % len(grids)]
        chosen: list[int] = []
        if _extend(chosen, {0}, size, bases, tables[start % len(grids)], dice.order(items).tolist(), [_TRIES]):
            return np.asarray(minus[np.reshape(chosen, (bases, 1, size)), np.arange(items)[:, None]].reshape(-1, size))
    return None


def _differences(items: int, width: int) -> Ints:
    row, column = np.divmod(np.arange(items), width)
    return np.asarray((row[:, None] - row) % (items // width) * width + (column[:, None] - column) % width)


def _extend(
    chosen: list[int], used: set[int], size: int, bases: int, minus: list[list[int]], order: list[int], left: list[int]
) -> bool:
    """Depth first. `left` holds the number of steps that remain."""
    if len(chosen) == size * bases:
        return True
    mates = chosen[len(chosen) - len(chosen) % size :]
    later = order[order.index(mates[-1]) + 1 :] if mates else order[:1]
    for item in later:
        if any(minus[item][mate] in used for mate in mates):
            continue
        new = {minus[item][mate] for mate in mates} | {minus[mate][item] for mate in mates}
        if len(new) == 2 * len(mates) and left[0]:
            left[0] -= 1
            chosen.append(item)
            if _extend(chosen, used | new, size, bases, minus, order, left):
                return True
            chosen.pop()
    return False
