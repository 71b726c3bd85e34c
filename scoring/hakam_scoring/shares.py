"""Measures that are one sum over another, such as attachment scores."""

import numpy as np

from hakam_scoring.estimate import Blocks, Estimate, Reason, bootstrap


class Shares:
    """Pools, for each item, how many comparisons were made and how many of them agreed in each of several ways."""

    def __init__(self, *names: str) -> None:
        self._names = names
        self._items: list[tuple[int, ...]] = []
        self._units = 0

    def add(self, units: int, compared: int, *agreed: int) -> None:
        if compared:
            self._items.append((compared, *agreed))
            self._units += units

    def estimates(self) -> dict[str, Estimate]:
        if not self._items:
            return dict.fromkeys(self._names, Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS))
        blocks = Blocks(np.arange(len(self._items)))
        compared, *agreed = map(blocks.total, np.array(self._items).T)
        return {
            name: bootstrap(np.divide, (total, compared), self._units, Reason.NO_SHARED_ITEMS)
            for name, total in zip(self._names, agreed, strict=True)
        }
