"""Swaps items between tuples until no pair meets more often than it must."""

from itertools import combinations

import numpy as np

from hakam_scoring.bestworst.dice import Dice
from hakam_scoring.estimate import Ints

_NEARBY = 96  # tuples with which one may swap. A swap from afar would spoil the even spread over time.
_LARGE = 1000  # tuples
_TWICE = 1 << 20  # the cost of an item twice in a tuple
_CELLS = 1 << 25


def _pair_keys(tuples: Ints, items: int) -> Ints:
    """A row for each two positions."""
    first, second = np.array(list(combinations(range(tuples.shape[1]), 2))).T
    one, other = tuples.T[first].astype(np.int64), tuples.T[second]
    return np.asarray(np.minimum(one, other) * items + np.maximum(one, other))


def repeated_pairs(tuples: Ints) -> int:
    """How many times two items meet again."""
    keys = np.sort(_pair_keys(tuples, int(tuples.max(initial=0)) + 1), axis=None)
    return int(np.count_nonzero(keys[1:] == keys[:-1]))


def _survey(tuples: Ints, before: Ints, items: int, fair: int) -> tuple[tuple[int, int], Ints]:
    """The cost, in items that are twice in a tuple and in repeats of pairs, and the places to blame."""
    keys = _pair_keys(tuples, items)
    met, times = np.unique(np.hstack([keys, _pair_keys(before, items)]), return_counts=True)
    faulty = keys % (items + 1) == 0  # an item with itself
    cost = int(faulty.sum()), int((times * (times - 1) // 2).sum())
    if not cost[0] and len(crowded := met[times > fair]):
        suspect = np.zeros(items, bool)
        suspect[crowded // items] = True
        faulty = suspect[keys // items]
        faulty[faulty] = np.isin(keys[faulty], crowded)
    pair, row = np.nonzero(faulty)
    ends = np.array(list(combinations(range(tuples.shape[1]), 2)))
    return cost, np.unique(row[:, None] * tuples.shape[1] + ends[pair])


class _Search:
    def __init__(self, tuples: Ints, before: Ints, items: int) -> None:
        self.tuples, size = tuples, tuples.shape[1]
        # How often two items meet. In a large study the rows overlap, which at worst passes over a good swap.
        self._stride = min(items, _CELLS // items | 1)
        self._met = np.zeros(items * self._stride + items, np.int16)
        everything = np.vstack([before, tuples])
        for one, other in zip(*np.nonzero(1 - np.eye(size)), strict=True):
            np.add.at(self._met, everything[:, one] * self._stride + everything[:, other], np.int16(1))
        self._apart = 1 - np.eye(size, dtype=np.int32)

    def _cost(self, one: Ints, other: Ints) -> Ints:
        return np.asarray(self._met.take(one * self._stride + other) + _TWICE * (one == other))

    def move(self, place: int, fair: int, noise: Ints, *, force: bool) -> bool:
        """Makes the best swap for a place, unless that does harm. False if the place is no longer at fault."""
        size = self.tuples.shape[1]
        row, at = divmod(place, size)
        item, mates = self.tuples[row, at : at + 1], self.tuples[row][self._apart[at] > 0]
        now = self._cost(item, mates)
        if now.max() <= fair:
            return False
        rows: Ints = np.arange(min(_NEARBY, len(self.tuples)))
        rows += min(max(row - _NEARBY // 2, 0), len(self.tuples) - len(rows))
        if len(self.tuples) > _NEARBY and (force or noise[0] % 8 == 0):
            rows = noise[:_NEARBY] % len(self.tuples)
        near = self.tuples[rows]
        shared = near == mates[:, None, None]
        change = (self._cost(item, near) - 2 * shared.sum(axis=0)) @ self._apart
        change += self._cost(mates[:, None, None], near).sum(axis=0)
        change -= (self._cost(near[:, :, None], near[:, None, :]) * self._apart).sum(axis=2)
        change += 2 * (size - 1) - now.sum()
        change[(near == item) | (rows == row)[:, None]] = 100 * _TWICE
        # The same position keeps positions balanced. In a large design, where that is slow to mend, any gain will do.
        detour = 2 * _TWICE if len(self.tuples) > _LARGE and change[:, at].min() < 0 else 1
        choice = int(
            ((change * 2 + self._apart[at] * detour) * 64 + noise[: near.size].reshape(-1, size) % 64).argmin()
        )
        if change.item(choice) <= force:
            self._put(rows.item(choice // size), choice % size, item.item())
            self._put(row, at, near.item(choice))
        return True

    def _put(self, row: int, at: int, item: int) -> None:
        members = self.tuples[row].tolist()
        for each, change in ((members.pop(at), -1), (item, 1)):
            for mate in members:
                self._met[each * self._stride + mate] += change
                self._met[mate * self._stride + each] += change
        self.tuples[row, at] = item


def spread(tuples: Ints, before: Ints, items: int, dice: Dice, effort: int) -> None:
    """Leaves no item twice in a tuple. It gives up on a repeated pair when `effort` steps have brought no gain."""
    size = tuples.shape[1]
    meetings = np.bincount(np.vstack([before, tuples]).ravel(), minlength=items) * (size - 1)
    even, over = np.divmod(meetings, items - 1)
    least = -(-int(((items - 1) * even * (even - 1) // 2 + over * even).sum()) // 2)
    fair = max(int(even.min()), 1)
    cost, faults = _survey(tuples, before, items, fair)
    if cost <= (0, least) or not len(faults):
        return
    # Where pairs must be repeated, the last few that might not be are of little worth.
    patience = effort // 3 if not least and not len(before) else min(effort, 300)
    search, noise = _Search(tuples, before, items), dice.words(4096 + _NEARBY * size)
    lowest, best, idle, left = cost, tuples.copy(), 0, effort + (effort if least else 4 * len(faults))
    while len(faults) and (lowest[0] or (lowest[1] > least and idle < patience and left > 0)):
        steps = 0
        for place, luck in zip(faults[dice.order(len(faults))].tolist(), dice.words(len(faults)).tolist(), strict=True):
            steps += search.move(place, fair, noise[luck % 4096 :], force=idle > 0 and luck >> 12 < 1 << 14)
            if steps > max(left, 1000):
                break
        cost, faults = _survey(tuples, before, items, fair)
        steps = max(steps, 1) + tuples.size // 1000  # the survey takes time too
        idle, left = idle + steps, left - steps
        if cost < lowest:
            lowest, best, idle = cost, tuples.copy(), 0
    tuples[:] = best
