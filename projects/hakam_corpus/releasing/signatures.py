"""Turns texts into a number for each word, without making a match key or a string for any of them.

A word's signature is the sum of its characters' weights, and a character weighs what its own key does. So words with
one key have one signature. Different words can too (anagrams do), which is why every hit is checked on the real words.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

import numpy as np

from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.spelling import key_words, match_key
from hakam_scoring.estimate import Ints
from hakam_scoring.leakage.windows import GLUE, LETTER, SIGNATURE, Coded, Hashes, Weights

_BATCH = 1 << 18  # characters; few enough for the processor's cache
_IRREGULAR, _UNKNOWN = 1 << 30, 1 << 31
# Cyrillic е is e or ye, and ц is s or ts, by what precedes them.
_WEIGHTLESS = "yt"


class Hashed(NamedTuple):
    lengths: Ints  # of each text, in words
    wholes: Hashes  # of each text
    windows: Hashes
    texts: Ints  # of each window


def hashed(texts: Iterable[str], comparison: Comparison) -> Hashed:
    parts = [Hashed(np.zeros(0, np.int64), np.zeros(0, np.uint64), np.zeros(0, np.uint64), np.zeros(0, np.int32))]
    done = 0
    for batch, coded in batches(texts, comparison):
        owners, starts = coded.windows(comparison.window)
        windows = coded.rolling_hashes(comparison.window)[starts]
        parts.append(Hashed(coded.lengths, coded.whole_hashes(), windows, (owners + done).astype(np.int32)))
        done += len(batch)
    return Hashed(*map(np.concatenate, zip(*parts, strict=True)))


def batches(texts: Iterable[str], comparison: Comparison) -> Iterator[tuple[list[str], Coded]]:
    # Once it has freed one large block, glibc keeps each batch's memory for the next, which saves a third of the time.
    np.empty(1 << 24, np.uint8)
    for batch in batched(texts):
        yield batch, _coded(batch, "uz" if comparison.cyrillic_as_latin else "")


def batched(texts: Iterable[str]) -> Iterator[list[str]]:
    texts, batch, size = iter(texts), [], 0
    while some := list(islice(texts, 64)):
        batch += some
        size += sum(map(len, some)) + len(some)
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def code_points(text: str) -> Weights:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _coded(texts: Sequence[str], language: str) -> Coded:
    ends = _ends(texts)
    weights, highest = _as_written(language).weigh(texts)
    if highest < _IRREGULAR:
        return Coded.summed(weights, ends)
    # These texts are weighed from their real keys, and the others as they were.
    parts = np.split(weights, ends[:-1] + 1)
    odd = np.unique(ends.searchsorted(np.flatnonzero(weights == _IRREGULAR))).tolist()
    keys = [match_key(texts[at], language) for at in odd]
    for at, part in zip(odd, np.split(_as_keyed().weigh(keys)[0], _ends(keys)[:-1] + 1), strict=True):
        parts[at] = part
    return Coded.summed(np.concatenate(parts), np.cumsum(list(map(len, parts))) - 1)


def _ends(texts: Sequence[str]) -> Ints:
    return np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1) - 1


class _Scales:
    """A weight for every character, worked out when it is first met."""

    def __init__(self, weight: Callable[[str], int]) -> None:
        self._weight, self._table = weight, np.full(0x110000, _UNKNOWN, np.uint32)

    def weigh(self, texts: Sequence[str]) -> tuple[Weights, int]:
        """The weights of the texts, each with a line break after it, and the highest of them."""
        points = code_points("\n".join([*texts, ""]))
        weights = self._table.take(points, mode="wrap")
        if (highest := int(weights.max())) < _UNKNOWN:
            return weights, highest
        for point in np.unique(points[weights == _UNKNOWN]).tolist():
            self._table[point] = self._weight(chr(point))
        return self.weigh(texts)


def _signature(letters: str) -> int:
    """Decomposed, so that a letter weighs the same whether or not the key joins it to its neighbour."""
    parts = [each for each in unicodedata.normalize("NFKD", letters) if each not in _WEIGHTLESS]
    return sum(int.from_bytes(blake2b(each.encode(), digest_size=4).digest()) for each in parts) & SIGNATURE


def _keyed_weight(character: str) -> int:
    return GLUE if character == "'" else LETTER | _signature(character) if key_words(character) else 0


@cache
def _as_keyed() -> _Scales:
    return _Scales(_keyed_weight)


@cache
def _as_written(language: str) -> _Scales:
    def weight(character: str) -> int:
        # An accent can make another letter of the one before it, as и with a breve is й.
        if "\u0300" <= unicodedata.normalize("NFKD", character)[0] <= "\u036f":
            return _IRREGULAR
        key = match_key(f"0{character}0", language)[1:-1]
        weights = list(map(_keyed_weight, key))
        if 0 in weights:
            return _IRREGULAR if any(weights) else 0  # ½ is two words
        return LETTER | _signature(key.replace("'", "")) if key.strip("'") else GLUE

    return _Scales(weight)
