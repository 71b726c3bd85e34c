"""Finds exactly which texts of one corpus repeat each other or share a window."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from hakam_corpus.progress import Progress, along, part, silent
from hakam_corpus.releasing import signatures
from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.spelling import key_words
from hakam_scoring.estimate import Ints, ranges
from hakam_scoring.leakage.graph import Ties
from hakam_scoring.leakage.windows import Coded, between_owners, suspects


@dataclass
class Sharing:
    lengths: Ints  # of each text, in words
    # Texts with the wordings and the windows that several owners have, sorted by those and then by text.
    wordings: Ties
    windows: Ties


def sharing(texts: Sequence[str], owners: Ints, comparison: Comparison, progress: Progress = silent) -> Sharing:
    """`owners` has a number for each text, and never falls. What only one owner has is left out."""
    hashed = signatures.hashed(along(part(progress, 0, 0.6), texts, len(texts)), comparison)
    likely = suspects(hashed.wholes, np.arange(len(texts)), owners) | suspects(hashed.windows, hashed.texts, owners)
    chosen = np.flatnonzero(likely)
    progress(0.8)
    wordings, distinct = _numbered([texts[at] for at in chosen.tolist()], comparison)
    chosen, wordings = chosen[wordings >= 0], wordings[wordings >= 0]
    holders, classes = distinct.window_classes(comparison.window)
    counts = np.bincount(holders, minlength=len(distinct.lengths))
    classes = classes[ranges((counts.cumsum() - counts)[wordings], counts[wordings])]
    return Sharing(
        hashed.lengths, _shared(chosen, wordings, owners), _shared(chosen.repeat(counts[wordings]), classes, owners)
    )


def _numbered(texts: list[str], comparison: Comparison) -> tuple[Ints, Coded]:
    """The number of each text's wording, or -1 if it is empty, and those wordings with a number for each word."""
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    wordings: dict[tuple[int, ...] | str, int] = defaultdict(count().__next__)
    numbers = {}
    for text in dict.fromkeys(texts):
        key = comparison.key(text)
        numbers[text] = wordings[tuple(map(vocabulary.__getitem__, key_words(key))) or key] if key else -1
    words = [each if isinstance(each, tuple) else () for each in wordings]
    coded = Coded(np.fromiter(chain.from_iterable(words), np.uint64), np.cumsum([0, *map(len, words)]))
    return np.fromiter(map(numbers.__getitem__, texts), np.int64), coded


def _shared(texts: Ints, values: Ints, owners: Ints) -> Ties:
    values, texts = np.divmod(np.sort(values * len(owners) + texts), max(1, len(owners)))
    kept = between_owners(values, owners[texts])
    values = values[kept]
    return Ties(texts[kept], np.cumsum(np.diff(values, prepend=values[:1]) > 0))
