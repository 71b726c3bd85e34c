"""What ties units together."""

from typing import NamedTuple

import numpy as np

from hakam_scoring.estimate import Ints

TRAIN, DEV, TEST = SIDES = range(3)
NOWHERE = -1


class Ties(NamedTuple):
    """Pairs of a unit and something that it has: a group, a window or its whole wording. Both are counted from 0."""

    units: Ints
    ties: Ints

    @property
    def size(self) -> int:
        return int(self.ties.max(initial=-1)) + 1


def components(count: int, ties: Ties) -> Ints:
    """Numbers that are equal for units that are tied, directly or through others."""
    if not len(ties.units):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    anchors = np.zeros(ties.size, np.int64)
    anchors[ties.ties] = ties.units
    edges = coo_array((np.ones(len(ties.units), bool), (ties.units, anchors[ties.ties])), shape=(count, count))
    labels: Ints = connected_components(edges, directed=False)[1].astype(np.int64)
    return labels


def totals(owners: Ints, weights: Ints, count: int = 0) -> Ints:
    return np.bincount(owners, weights, count).astype(np.int64)


class Lists:
    """The values that go with each key, in the order given."""

    def __init__(self, keys: Ints, values: Ints, count: int) -> None:
        self._values = values[keys.argsort(kind="stable")]
        self._bounds: list[int] = [0, *np.bincount(keys, minlength=count).cumsum().tolist()]

    def __getitem__(self, key: int) -> list[int]:
        values: list[int] = self._values[self._bounds[key] : self._bounds[key + 1]].tolist()
        return values
