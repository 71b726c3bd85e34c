"""The ways of measuring that layer kinds choose from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

import hakam_scoring
from hakam_corpus.document import Passage
from hakam_corpus.kinds.base import MOST_LABELS
from hakam_corpus.measuring.grid import Grid, Pairs
from hakam_corpus.progress import Progress, part, steps
from hakam_scoring import CoreferenceCounts, Estimate, Ratings, SpanCounts, Unitizing
from hakam_scoring.estimate import Ints
from hakam_scoring.levels import LEVELS, MEASURES
from hakam_scoring.matches import Matches
from hakam_scoring.ratings import encode

Figures = dict[str, Estimate]
# Past this share for one category, chance alone gives high agreement and the coefficients fall steeply.
SKEWED = 0.85
MOST_FEATURES = 60


class Tally(ABC):
    """Takes a layer's items one at a time. Ask for figures only after the last."""

    headline: str
    paired: str  # the measure between two annotators
    reads_text = False
    counts_lone = False  # answers that nobody else gave one beside
    grid: Grid | None = None  # of the kind's `labelling`, where the tally keeps one anyway

    @abstractmethod
    def add(self, passage: Passage, raters: Sequence[int], values: Sequence[Any]) -> None: ...

    @abstractmethod
    def measures(self, progress: Progress) -> Figures: ...

    @abstractmethod
    def over(self, items: Ints, pairs: Pairs) -> Estimate:
        """The headline on some items, whose pairs of answers are given too."""

    @abstractmethod
    def between(self, pairs: Pairs) -> Estimate: ...

    @abstractmethod
    def directed(self) -> Figures:
        """What can be said when each item's first answer is gold and its second a prediction."""

    def by_label(self) -> Mapping[Any, Figures]:
        return {}

    def units(self, measures: Figures) -> int:
        return measures.get("observed_agreement", measures[self.headline]).count

    def skewed(self) -> bool:
        return False


def is_skewed(ratings: Ratings) -> bool:
    category = ratings.shared.category
    return bool(len(category) and np.bincount(category).max() > SKEWED * len(category))


def _one_by_one(ratings: Ratings, level: str, progress: Progress) -> Figures:
    """On millions of ratings each measure takes a second, after which the work may be stopped."""
    found = {}
    for name, step in steps(progress, LEVELS[level]):
        step(0)
        found[name] = MEASURES[name](ratings)
    return found


def by_category(ratings: Ratings, level: str) -> dict[str, Figures]:
    listed = level == "nominal" and len(ratings.categories) <= MOST_LABELS + 1
    found = hakam_scoring.specific_agreement(ratings) if listed else {}
    return {str(label): {"f1": each} for label, each in found.items() if label is not None}


class Rated(Tally):
    """Each answer gives each unit a category."""

    counts_lone = True
    grid: Grid

    def __init__(
        self,
        rate: Callable[[Any], Mapping[Any, Hashable]],
        level: str,
        declared: Iterable[Hashable] = (),
        headline: str = "",
    ) -> None:
        self._rate, self._level, self.grid = rate, level, Grid(declared)
        self.headline = headline or LEVELS[level][0]
        self.paired = "cohen_kappa" if self.headline == "alpha_nominal" else self.headline

    @cached_property
    def ratings(self) -> Ratings:
        return self.grid.ratings()

    def add(self, passage: Passage, raters: Sequence[int], values: Sequence[Any]) -> None:
        self.grid.add(raters, list(map(self._rate, values)))

    def measures(self, progress: Progress) -> Figures:
        found = _one_by_one(self.ratings, self._level, progress)
        return {self.headline: found[self.headline]} | found

    def over(self, items: Ints, pairs: Pairs) -> Estimate:
        return MEASURES[self.headline](self.grid.ratings(items))

    def between(self, pairs: Pairs) -> Estimate:
        return MEASURES[self.paired](self.grid.paired(pairs))

    def directed(self) -> Figures:
        return {"accuracy": hakam_scoring.observed_agreement(self.ratings)}

    def by_label(self) -> Mapping[Any, Figures]:
        return by_category(self.ratings, self._level)

    def skewed(self) -> bool:
        return is_skewed(self.ratings)


class ByFeature(Rated):
    """Also measures each feature alone. Its absence is one of its values."""

    def by_label(self) -> Mapping[Any, Figures]:
        shared = self.ratings.shared
        sets = [dict(pair.partition("=")[::2] for pair in (cell or "").split("|")) for cell in shared.categories]
        found = {}
        for name in sorted({name for each in sets for name in each if name})[:MOST_FEATURES]:
            codes, values = encode([None, *(each.get(name) for each in sets)])
            own = Ratings(shared.item, shared.unit, shared.rater, codes[1:].astype(np.int32)[shared.category], values)
            given = np.zeros(shared.unit.max(initial=0) + 1, dtype=bool)
            given[own.unit[own.category > 0]] = True
            if given.any():
                observed = hakam_scoring.observed_agreement(own.select(given[own.unit]))
                found[name] = {"observed_agreement": observed, "alpha_nominal": hakam_scoring.alpha_nominal(own)}
        return found


class Compared(Tally):
    """Each two answers to an item are compared."""

    def __init__(self, counts: Matches | CoreferenceCounts, prepare: Callable[[Any], Any]) -> None:
        self._counts, self._prepare = counts, prepare
        self.headline = self.paired = counts.names[0]

    def add(self, passage: Passage, raters: Sequence[int], values: Sequence[Any]) -> None:
        self._counts.add(list(map(self._prepare, values)))

    def measures(self, progress: Progress) -> Figures:
        return self._counts.estimates()

    def over(self, items: Ints, pairs: Pairs) -> Estimate:
        return self.between(pairs)

    def between(self, pairs: Pairs) -> Estimate:
        return self._counts.headline(pairs.number)

    def directed(self) -> Figures:
        return self._counts.directed()

    def by_label(self) -> Mapping[Any, Figures]:
        return self._counts.by_label() if isinstance(self._counts, Matches) and self._counts.prefix else {}


class Spanned(Compared):
    """Spans are matched, unitized, and rated word by word."""

    reads_text = True

    def __init__(self, prepare: Callable[[Any], Any], tag: Callable[[Any, Passage], Mapping[Any, Hashable]]) -> None:
        super().__init__(SpanCounts(), prepare)
        self._tag, self._words, self._unitizing = tag, Grid(), Unitizing()

    def add(self, passage: Passage, raters: Sequence[int], values: Sequence[Any]) -> None:
        answers = list(map(self._prepare, values))
        self._counts.add(answers)
        self._unitizing.add(len(passage.text), dict(zip(raters, answers, strict=True)))
        first = self._tag(answers[0], passage)
        self._words.add(raters, [first if each == answers[0] else self._tag(each, passage) for each in answers])

    @cached_property
    def _alphas(self) -> tuple[Estimate, dict[Hashable, Estimate]]:
        return self._unitizing.alphas()

    def measures(self, progress: Progress) -> Figures:
        matched = super().measures(progress)
        progress(0.1)
        unitized = {"alpha_unitizing": self._alphas[0]}
        progress(0.4)
        return matched | unitized | _one_by_one(self._words.ratings(), "open", part(progress, 0.5, 1))

    def by_label(self) -> Mapping[Any, Figures]:
        return {label: each | {"alpha_unitizing": self._alphas[1][label]} for label, each in super().by_label().items()}
