"""How far apart two categories are. No distance builds a table of categories by categories."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hakam_scoring.estimate import Floats, Ints
from hakam_scoring.ratings import encode

_CELLS = 200_000  # worked on at once


class Distance:
    def between(self, first: Ints, second: Ints) -> NDArray[Any]:
        raise NotImplementedError

    def mean_to(self, shares: Floats) -> Floats:
        """Each category's mean distance to a rating drawn with these shares."""
        used, codes = np.flatnonzero(shares), np.arange(len(shares))
        parts = np.array_split(codes, 1 + len(codes) * len(used) // _CELLS)
        return np.concatenate([self.between(part[:, None], used) @ shares[used] for part in parts])


class Nominal(Distance):
    def between(self, first: Ints, second: Ints) -> NDArray[Any]:
        return np.not_equal(first, second)

    def mean_to(self, shares: Floats) -> Floats:
        return 1 - shares


class _Scaled(Distance):
    """The ends of the scale are 1 apart."""

    def __init__(self, values: Floats) -> None:
        self.values = (values - values.min()) / (np.ptp(values) or 1) if len(values) else values


class Linear(_Scaled):
    def between(self, first: Ints, second: Ints) -> Floats:
        return np.abs(self.values[first] - self.values[second])

    def mean_to(self, shares: Floats) -> Floats:
        order = np.argsort(self.values)
        values, below, sums = self.values[order], shares[order].cumsum(), (shares * self.values)[order].cumsum()
        means = np.empty(len(shares))
        means[order] = values * (2 * below - 1) + sums[-1] - 2 * sums
        return means


class Quadratic(_Scaled):
    def between(self, first: Ints, second: Ints) -> Floats:
        return (self.values[first] - self.values[second]) ** 2

    def mean_to(self, shares: Floats) -> Floats:
        squares = (self.values - shares @ self.values) ** 2
        return np.asarray(squares + shares @ squares)


class Ratio(Distance):
    def __init__(self, values: Floats) -> None:
        self.values = values

    def between(self, first: Ints, second: Ints) -> Floats:
        a, b = self.values[first], self.values[second]
        return np.asarray(((a - b) / np.where(a + b > 0, a + b, 1)) ** 2)


class Jaccard(Distance):
    """Two empty sets are the same answer."""

    def __init__(self, sets: Sequence[Collection[Hashable]]) -> None:
        member, members = encode(member for each in sets for member in each)
        table = np.zeros((len(sets), len(members) // 64 * 64 + 64), dtype=bool)
        table[np.arange(len(sets)).repeat([len(each) for each in sets]), member] = True
        self.bits, self.sizes = np.packbits(table, axis=1).view(np.uint64).T, table.sum(axis=1)

    def between(self, first: Ints, second: Ints) -> Floats:
        common = sum(np.bitwise_count(word[first] & word[second]).astype(np.intp) for word in self.bits)
        a, b = self.sizes[first], self.sizes[second]
        alike = np.where(a + b > 0, common / np.maximum(a + b - common, 1), 1)
        return np.asarray(1 - alike * self.factor(common, a, b))

    def factor(self, common: Any, first: Ints, second: Ints) -> Any:
        return 1


class Masi(Jaccard):
    def factor(self, common: Any, first: Ints, second: Ints) -> Any:
        """1 for equal sets, 2/3 for a subset and 1/3 for others that meet."""
        return (1.0 + (common == first) + (common == second)) / 3
