"""Windows of words: quick hashes that may collide, and exact classes that cannot."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hakam_scoring.estimate import Flags, Ints, ranges

Hashes = NDArray[np.uint64]
Weights = NDArray[np.uint32]

# A character's weight. Zero parts words.
SIGNATURE = (1 << 28) - 1  # these bits are summed over a word
LETTER = 1 << 28
GLUE = 1 << 29  # parts no word, and is none by itself

_ODD = 0x9E3779B97F4A7C15


def mixed(values: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014)."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _doublings(window: int) -> Iterator[int]:
    """Shifts by which joining a stretch to a later copy of itself grows one word to a window."""
    covered = 1
    while covered < window:
        yield min(covered, window - covered)
        covered *= 2


@dataclass
class Coded:
    """Texts as one run of numbers, a number for each word."""

    words: Hashes
    bounds: Ints  # where each text starts, and where the last one ends

    @classmethod
    def summed(cls, weights: Weights, ends: Ints) -> "Coded":
        """From the characters of texts that each end in one that parts words. `ends` are the places of those."""
        inside = weights != 0
        last = np.flatnonzero(inside[:-1] > inside[1:])
        sums = np.cumsum(weights, dtype=np.uint32).take(last)
        sums[1:] -= sums[:-1].copy()
        sums &= SIGNATURE
        if not sums.all():
            doubtful = np.flatnonzero(sums == 0)
            first = np.where(doubtful > 0, last[doubtful - 1] + 1, 0)
            sizes = last[doubtful] + 1 - first
            letters = np.maximum.reduceat(weights[ranges(first, sizes)] & LETTER, np.cumsum(sizes) - sizes)
            last, sums = np.delete(last, doubtful[letters == 0]), np.delete(sums, doubtful[letters == 0])
        return cls(sums.astype(np.uint64), np.concatenate([[0], last.searchsorted(ends)]))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def whole_hashes(self) -> Hashes:
        """One for each text."""
        totals = np.zeros(len(self.words) + 1, np.uint64)
        np.cumsum(self.words * self.words, out=totals[1:])
        return mixed(np.diff(totals[self.bounds]) + self.lengths.astype(np.uint64))

    def rolling_hashes(self, window: int) -> Hashes:
        """One for each word that a window could start at if all texts were one."""
        hashes = self.words
        for step, shift in enumerate(_doublings(window)):
            joined = hashes[:-shift] * np.uint64(pow(_ODD, 2**step, 2**64))
            joined += hashes[shift:]
            hashes = joined
        return hashes * np.uint64(_ODD)

    def windows(self, window: int) -> tuple[Ints, Ints]:
        """The text and first word of each window that lies within one text."""
        counts = np.maximum(self.lengths - window + 1, 0)
        return np.arange(len(counts)).repeat(counts), ranges(self.bounds[:-1], counts)

    def window_classes(self, window: int) -> tuple[Ints, Ints]:
        """The text of each window, and a number that only equal windows share. Words must be below 2**32.

        Pairs of numbers are ranked until they span a window (Karp, Miller and Rosenberg 1972), so nothing is hashed.
        """
        classes = self.words
        for shift in _doublings(window):
            pairs = classes[:-shift] << np.uint64(32) | classes[shift:]
            classes = np.unique(pairs, return_inverse=True)[1].astype(np.uint64)
        texts, starts = self.windows(window)
        return texts, classes[starts].astype(np.int64)


def suspects(hashes: Hashes, texts: Ints, owners: Ints) -> Flags:
    """Which texts may share a hash with one of another owner. `owners` has an entry for each text, and never falls."""
    low = np.uint64((1 << len(owners).bit_length()) - 1)
    packed = hashes & ~low
    packed |= texts.astype(np.uint64)
    packed.sort()
    before = np.flatnonzero(packed[1:] ^ packed[:-1] <= low)
    packed = packed[np.union1d(before, before + 1)]
    found = (packed & low).astype(np.int64)
    flags = np.zeros(len(owners), bool)
    flags[found[between_owners(packed & ~low, owners[found])]] = True
    return flags


def between_owners(values: Ints, owners: Ints) -> Flags:
    """For pairs sorted by value and then by owner: whether the value has several owners."""
    _values, first, counts = np.unique(values, return_index=True, return_counts=True)
    flags: Flags = (owners[first] != owners[first + counts - 1]).repeat(counts)
    return flags
