"""Random numbers that a seed repeats on any machine. NumPy does not promise that of its `Generator`."""

import numpy as np

from hakam_scoring.estimate import Ints


class Dice:
    """SplitMix64 (Steele, Lea and Flood 2014). Each number is a hash of its count, so many come at once."""

    def __init__(self, seed: int) -> None:
        self._seed, self._drawn = np.uint64(seed % 2**64), 0

    def words(self, count: int) -> Ints:
        """Numbers from 0 to below 2 ** 32."""
        mixed = np.arange(self._drawn + 1, self._drawn + count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        self._drawn += count
        mixed += self._seed
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed ^= mixed >> np.uint64(shift)
            mixed *= np.uint64(factor)
        return (mixed >> np.uint64(32)).astype(np.int64)

    def order(self, count: int) -> Ints:
        """A permutation. No two keys are equal, so it does not depend on how NumPy sorts."""
        return np.argsort(self.words(count) << 31 | np.arange(count))
