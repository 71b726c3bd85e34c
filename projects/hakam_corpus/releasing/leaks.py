"""The leak check: every held-out item against all of a stream of training text."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np
from msgspec import Struct

from hakam_corpus.releasing import signatures
from hakam_corpus.releasing.comparing import WINDOW, Comparison, Marks
from hakam_corpus.spelling import wording
from hakam_scoring.estimate import Ints
from hakam_scoring.leakage.sieve import Sieve
from hakam_scoring.leakage.windows import Hashes


class Leak(Struct, frozen=True, gc=False):
    """A held-out item with the first training item that it repeats, or else the first that it shares a window with."""

    index: int
    text: str
    other_index: int
    other_text: str
    duplicate: bool
    comparison: Comparison

    def marks(self) -> tuple[Marks, Marks]:
        """The shared stretches of each of the two texts."""
        return self.comparison.marks(self.text, self.other_text), self.comparison.marks(self.other_text, self.text)


@dataclass
class Leaks:
    checked: int
    too_short: int  # for a window, so that they were only compared whole
    training_words: int
    items: list[Leak]

    @property
    def duplicates(self) -> int:
        return sum(each.duplicate for each in self.items)


def find_leaks(train: Iterable[str], test: Sequence[str], *, window: int = WINDOW, language: str = "") -> Leaks:
    """Training is read once, a batch at a time, so memory grows only with `test`."""
    comparison = Comparison(window, language)
    wholes, windows, too_short = _indexes(test, comparison)
    found: dict[int, Leak] = {}
    done = words = 0
    for batch, coded in signatures.batches(train, comparison):
        texts, slots = wholes.catch(coded.whole_hashes())
        for item, at in wholes.matches(batch, texts, np.zeros_like(texts), slots):
            windows.retire(item)
            found[item] = Leak(item, test[item], done + at, batch[at], True, comparison)
        starts, slots = windows.catch(coded.rolling_hashes(window))
        texts = coded.bounds.searchsorted(starts, "right") - 1
        within = starts + window <= coded.bounds[texts + 1]
        for item, at in windows.matches(batch, texts[within], (starts - coded.bounds[texts])[within], slots[within]):
            found[item] = Leak(item, test[item], done + at, batch[at], False, comparison)
        done, words = done + len(batch), words + len(coded.words)
    return Leaks(len(test), too_short, words, [found[item] for item in sorted(found)])


def _indexes(test: Sequence[str], comparison: Comparison) -> tuple["_Index", "_Index", int]:
    hashed = signatures.hashed(test, comparison)
    return (
        _Index(test, Sieve(hashed.wholes, np.arange(len(test)), len(test)), comparison, whole=True),
        _Index(test, Sieve(hashed.windows, hashed.texts, len(test)), comparison, whole=False),
        int(np.count_nonzero(hashed.lengths < comparison.window)),
    )


class _Index:
    """Checks the sieve's hits on the real words. A held-out item is looked for until it is found once."""

    def __init__(self, test: Sequence[str], sieve: Sieve, comparison: Comparison, *, whole: bool) -> None:
        self._test, self._sieve, self._comparison, self._whole = test, sieve, comparison, whole
        self._holders: dict[str, list[int]] = defaultdict(list)  # only of the parts whose hashes were hit
        self._retired: set[int] = set()
        self._untold: list[int] = []  # retired, but not yet in the sieve

    def retire(self, item: int) -> None:
        if item not in self._retired:
            self._retired.add(item)
            self._untold.append(item)

    def catch(self, hashes: Hashes) -> tuple[Ints, Ints]:
        if self._untold:
            self._sieve.retire(np.array(self._untold))
            self._untold.clear()
        return self._sieve.catch(hashes)

    def matches(self, batch: list[str], texts: Ints, starts: Ints, slots: Ints) -> Iterator[tuple[int, int]]:
        """Each item that has one of these parts of the batch, with the first text that has it."""
        if not len(texts):
            return
        for item, part in self._parts(self._test, *self._sieve.newly_hit(slots), self._retired):
            self._holders[part].append(item)
        for at, part in self._parts(batch, texts, starts, ()):
            for item in self._holders.pop(part, ()):
                if item not in self._retired:
                    self.retire(item)
                    yield item, at

    def _parts(
        self, texts: Sequence[str], which: Ints, starts: Ints, skipped: Container[int]
    ) -> Iterator[tuple[int, str]]:
        for at, pairs in groupby(zip(which.tolist(), starts.tolist(), strict=True), itemgetter(0)):
            # An empty text has nothing to leak.
            if at not in skipped and (key := self._comparison.key(texts[at])):
                words = wording(key)
                size = len(words) if self._whole else self._comparison.window
                yield from ((at, " ".join(words[start : start + size])) for _at, start in pairs)
