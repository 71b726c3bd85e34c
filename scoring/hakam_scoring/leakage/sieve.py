"""An index of the hashes of held-out texts, through which any amount of other text can be poured."""

import numpy as np

from hakam_scoring.estimate import Ints, ranges
from hakam_scoring.leakage.windows import Hashes, mixed


class Sieve:
    """Each distinct hash has a slot. A slot closes once all its texts are retired, so boilerplate is caught once."""

    def __init__(self, hashes: Hashes, texts: Ints, count: int) -> None:
        """`texts` says which of `count` texts each hash is from, and never falls."""
        order = hashes.argsort()
        ordered = hashes[order]
        new = np.ones(len(hashes), bool)
        new[1:] = ordered[1:] != ordered[:-1]
        self._hashes, self._order = ordered[new], order
        self._first = np.append(np.flatnonzero(new), len(hashes))
        self._slots = np.empty(len(hashes), np.int64)
        self._slots[order] = np.cumsum(new) - 1
        self._bounds = np.concatenate([[0], np.bincount(texts, minlength=count).cumsum()])
        self._waiting = np.diff(self._first)
        self._met = np.zeros(len(self._hashes), bool)
        # Each look at a table turns away some 9 hashes in 10, at a small part of the cost of a search.
        self._bits = min(len(self._hashes).bit_length() + 3, 27)
        self._tables = np.zeros((2, 1 << self._bits), bool)
        self._tables[0, self._cells(self._hashes, 0)] = self._tables[1, self._cells(self._hashes, 1)] = True

    def _cells(self, hashes: Hashes, table: int) -> Ints:
        return ((mixed(hashes) if table else hashes) >> np.uint64(64 - self._bits)).view(np.int64)

    def catch(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """The places of the hashes that have an open slot, and those slots."""
        places = np.flatnonzero(self._tables[0].take(self._cells(hashes, 0)))
        places = places[self._tables[1].take(self._cells(hashes[places], 1))]
        slots = np.minimum(self._hashes.searchsorted(hashes[places]), len(self._hashes) - 1)
        caught = np.flatnonzero(self._hashes[slots] == hashes[places])
        caught = caught[self._waiting[slots[caught]] > 0]
        return places[caught], slots[caught]

    def newly_hit(self, slots: Ints) -> tuple[Ints, Ints]:
        """For slots not asked about before: the texts in them, sorted, and which of its hashes each has there."""
        slots = np.unique(slots[~self._met[slots]])
        self._met[slots] = True
        places = np.sort(self._order[ranges(self._first[slots], self._first[slots + 1] - self._first[slots])])
        texts = self._bounds.searchsorted(places, "right") - 1
        return texts, places - self._bounds[texts]

    def retire(self, texts: Ints) -> None:
        """Stop looking for these texts. Each may be retired once."""
        places = ranges(self._bounds[texts], self._bounds[texts + 1] - self._bounds[texts])
        np.subtract.at(self._waiting, self._slots[places], 1)
