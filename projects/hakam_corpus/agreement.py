"""Measures agreement on one layer from the answers to its items."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import asdict
from itertools import combinations, count
from typing import Any

import numpy as np

import hakam_scoring
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_scoring import Ratings, cohen_kappa

MOST_PAIRS = 15
# Past this share for one category, chance alone gives high agreement and the coefficients fall steeply.
SKEWED = 0.85


class Agreement:
    """Takes items one at a time and keeps only integer codes, so that memory is small and linear."""

    def __init__(self, scheme: Scheme) -> None:
        self._kind = scheme.kind
        self._tally = scheme.kind.tally(scheme)
        self._categories: dict[Hashable, int] = defaultdict(count().__next__)
        self._raters: dict[str, int] = defaultdict(count().__next__)
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._items = self._units = 0
        self._unit, self._category = array("i"), array("i")
        self._answers: list[tuple[int, int, int]] = []  # item, rater, number of ratings

    def add(self, passage: Passage, values: Mapping[str, Any]) -> None:
        """Count one item, given each annotator's value by name."""
        if len(values) < 2:
            return
        units: dict[Any, int] = defaultdict(count(self._units).__next__)
        for name, value in values.items():
            ratings = self._kind.ratings(value, passage) if self._kind.coefficients else {}
            self._unit.extend(map(units.__getitem__, ratings))
            self._category.extend(map(self._categories.__getitem__, ratings.values()))
            self._answers.append((self._items, self._raters[name], len(ratings)))
        self._tally.add([values[name] for name in sorted(values)])
        self._pairs.update(combinations(sorted(values), 2))
        self._items += 1
        self._units += len(units)

    def result(self) -> dict[str, Any]:
        item, rater, sizes = np.array(self._answers, dtype=np.int32).reshape(-1, 3).T
        ratings = Ratings(item.repeat(sizes), np.asarray(self._unit), rater.repeat(sizes), np.asarray(self._category))
        ratings = ratings.shared
        coefficients = self._kind.coefficients
        measures = self._tally.measures() | {name: getattr(hakam_scoring, name)(ratings) for name in coefficients}
        headline, by_chance = self._kind.headline or next(iter(measures)), "cohen_kappa" in coefficients
        return {
            "items": self._items,
            "units": ratings.units if coefficients else measures[headline].count,
            "annotators": len(self._raters),
            "headline": headline,
            "skewed": bool(
                by_chance and ratings.units and np.bincount(ratings.category).max() > SKEWED * len(ratings.category)
            ),
            "measures": {name: asdict(estimate) for name, estimate in measures.items()},
            "pairs": self._by_pair(ratings) if by_chance and len(self._raters) > 2 else [],
        }

    def _by_pair(self, ratings: Ratings) -> list[dict[str, Any]]:
        """Cohen's kappa for the pairs of annotators who share the most items."""
        pairs = []
        for (first, second), items in self._pairs.most_common(MOST_PAIRS):
            theirs = ratings.select((ratings.rater == self._raters[first]) | (ratings.rater == self._raters[second]))
            pairs.append({"annotators": [first, second], "items": items, "cohen_kappa": asdict(cohen_kappa(theirs))})
        return pairs
