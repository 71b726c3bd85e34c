"""Measures agreement on one layer from the answers to its items."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_corpus.measuring import confusion
from hakam_corpus.measuring.grid import Grid, Pairs
from hakam_corpus.measuring.tallies import Figures
from hakam_corpus.progress import Progress, part, silent
from hakam_scoring.estimate import Ints, ranges
from hakam_scoring.ratings import groups

MOST_POINTS = 250  # of a trend; past them, each takes more items
MOST_PAIRS = 2000  # of annotators; those who share the most items


def summary(
    measures: Figures, by_label: Mapping[str, Figures], *, items: int, units: int, annotators: int, skewed: bool
) -> dict[str, Any]:
    """A layer's figures as they are printed and stored. The first measure is the headline."""
    headline = next(iter(measures))
    return {
        "items": items,
        "units": units,
        "annotators": annotators,
        "headline": headline,
        "band": measures[headline].band,
        "skewed": skewed,
        "measures": plain(measures),
        "by_label": {label: plain(each) for label, each in sorted(by_label.items())},
    }


def plain(measures: Figures) -> dict[str, Any]:
    return {name: asdict(each) for name, each in measures.items()}


class Agreement:
    """Takes items one at a time. Ask for figures only after the last."""

    def __init__(self, scheme: Scheme) -> None:
        self._kind = scheme.kind
        self.tally, self._gold = scheme.kind.tally(scheme), scheme.kind.tally(scheme)
        self._labels = self.tally.grid or Grid(scheme.labels, sparse=scheme.kind.sparse)
        self._names: dict[str, int] = defaultdict(count().__next__)
        self._rater, self._judged = array("i"), array("i")  # of each answer, and of each that was set beside gold
        self._answered, self._keys, self._times = array("i"), array("q"), array("d")  # of each item
        self._disputed = 0

    def add(self, passage: Passage, values: Mapping[str, Any], key: int = 0, compared_at: float = 0) -> None:
        """Count one item, given each annotator's value by name."""
        if len(values) < 2 - self.tally.counts_lone:
            return
        names = sorted(values)
        raters, given = [self._names[name] for name in names], [values[name] for name in names]
        self.tally.add(passage, raters, given)
        if not self.tally.grid:
            self._labels.add(raters, list(map(self._kind.labelling, given)))
        if given.count(given[0]) < len(given):
            claims = self._kind.aligned(given)
            self._disputed += claims.count(claims[0]) < len(claims)
        self._rater.extend(raters)
        self._answered.append(len(raters))
        self._keys.append(key)
        self._times.append(compared_at)

    def judge(self, passage: Passage, values: Mapping[str, Any], gold: Any) -> None:
        for name, value in values.items():
            self._gold.add(passage, (0, 1), (gold, value))
            self._judged.append(self._names[name])

    def result(self, progress: Progress = silent) -> dict[str, Any]:
        measures, answered = self.tally.measures(part(progress, 0, 0.7)), np.asarray(self._answered)
        progress(0.7)
        return summary(
            measures,
            self.tally.by_label(),
            items=int(np.count_nonzero(answered > 1)),
            units=self.tally.units(measures),
            annotators=len(np.unique(np.asarray(self._rater)[(answered > 1).repeat(answered)])),
            skewed=self.tally.skewed(),
        ) | {"disputed": self._disputed}

    def details(self, step: int, progress: Progress = silent) -> tuple[dict[str, Any], list[Any]]:
        """The trend in steps of so many items, the people, and the confusions with their items."""
        matrix, examples = confusion.confusion(self._labels, self._pairs, self._keys)
        return {
            "trend": self._trend(step, part(progress, 0.1, 0.9)),
            "paired": self.tally.paired,
            **self._people(),
            "confusion": matrix,
        }, examples

    @cached_property
    def _pairs(self) -> Pairs:
        return Pairs.within(np.array(self._answered, dtype=np.intp))

    def _trend(self, step: int, progress: Progress) -> list[dict[str, Any]]:
        """Each point is about its own items alone, so that a change shows at once. The last may have fewer."""
        answered, times = np.array(self._answered, dtype=np.intp), np.asarray(self._times)
        sizes = answered * (answered - 1) // 2
        starts, shared = np.cumsum(sizes) - sizes, np.flatnonzero(sizes)
        shared = shared[np.argsort(times[shared], kind="stable")]
        step *= 1 + max(len(shared) - 1, 0) // (step * MOST_POINTS)
        points = []
        for at in range(0, len(shared), step):
            progress(at / len(shared))
            items = np.sort(shared[at : at + step])
            figure = self.tally.over(items, self._pairs.take(ranges(starts[items], sizes[items])))
            points.append({"items": at + len(items), "until": float(times[items].max()), **asdict(figure)})
        return points

    def _people(self) -> dict[str, Any]:
        names, pairs, answered = list(self._names), self._pairs, np.array(self._answered, dtype=np.intp)
        base = (np.cumsum(answered) - answered)[pairs.item]
        first, second = (np.array(self._rater, dtype=np.intp)[base + side] for side in (pairs.first, pairs.second))

        def figure(some: Pairs) -> dict[str, Any]:
            return {"items": len(np.unique(some.item)), **asdict(self.tally.between(some))}

        together = sorted(groups(first * len(names) + second).items(), key=lambda each: -len(each[1]))[:MOST_PAIRS]
        by_pair = {divmod(key, len(names)): figure(pairs.take(rows)) for key, rows in together}
        if len(by_pair) == 1:
            [(two, only)] = by_pair.items()
            others = dict.fromkeys(two, only)
        else:
            turned = Pairs(pairs.number, pairs.item, pairs.second, pairs.first)
            both = Pairs(*map(np.concatenate, zip(pairs, turned, strict=True)))
            others = {rater: figure(both.take(rows)) for rater, rows in groups(np.r_[first, second]).items()}
        gold = {rater: self._against_gold(rows) for rater, rows in groups(np.asarray(self._judged)).items()}
        return {
            "pairs": [{"annotators": [names[a], names[b]], **each} for (a, b), each in by_pair.items()],
            "people": {
                name: {"others": others.get(rater), "gold": gold.get(rater)}
                for name, rater in sorted(self._names.items())
                if rater in others or rater in gold
            },
        }

    def _against_gold(self, rows: Ints) -> dict[str, Any]:
        return {"items": len(rows), **asdict(self._gold.between(Pairs(rows, rows, rows * 0, rows * 0 + 1)))}
