"""Answers by id as arrays for scoring, and the scores as a file."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self, TextIO

import numpy as np

from hakam_corpus.bestworst.answers import Answer, dimensions
from hakam_corpus.bestworst.items import Item
from hakam_corpus.formats.table import inert
from hakam_scoring.bestworst import Judgments, Scores
from hakam_scoring.bestworst.judgments import padded

COLUMNS = ("item_id", "text", "score", "best_count", "worst_count", "appearances", "rank", "se", "low", "high")


@dataclass(frozen=True)
class Study:
    """The numbers in `judgments`, and in all that is worked out from them, are places in these two lists."""

    items: list[Item]
    annotators: list[str]
    judgments: dict[str, Judgments]  # by dimension

    @classmethod
    def of(cls, answers: Sequence[Answer], items: Iterable[Item] = (), names: Iterable[str] = ()) -> Self:
        """Items that only the answers have follow `items`, by id. The dimensions in `names` need no answers."""
        known = {item.id: item for item in items}
        shown = [answer.items for answer in answers]
        known |= {each: Item(each) for each in sorted(set(chain.from_iterable(shown)).difference(known))}
        people = sorted({answer.annotator for answer in answers} - {""})
        number = {each: at for at, each in enumerate(known)}.__getitem__
        person = {"": -1} | {each: at for at, each in enumerate(people)}

        tuples = padded(map(number, chain.from_iterable(shown)), map(len, shown))
        annotator = np.array([person[answer.annotator] for answer in answers], np.intp)
        judgments = {}
        for name in dict.fromkeys([*names, *dimensions(answers)]):
            rows = [at for at, answer in enumerate(answers) if name in answer.choices]
            chosen = chain.from_iterable(answers[at].choices[name] for at in rows)
            best, worst = np.fromiter(map(number, chosen), np.intp).reshape(-1, 2).T.copy()
            judgments[name] = Judgments(len(known), tuples[rows], best, worst, annotator[rows])
        return cls(list(known.values()), people, judgments)


def write_scores(scores: Scores, items: Sequence[Item], out: TextIO) -> None:
    """As TSV, from the first rank. A last column gives the part, if there are several."""
    order = scores.order
    judged = int(np.count_nonzero(scores.part))

    def cells(values: np.ndarray, form: str) -> list[str]:
        return [format(each, form) for each in values[order[:judged]].tolist()] + [""] * (len(order) - judged)

    ranked = [items[at] for at in order.tolist()]
    columns = [
        [inert(item.id) for item in ranked],
        [inert(item.text) for item in ranked],
        cells(scores.score, "z.6f"),
        *(each[order].tolist() for each in (scores.best, scores.worst, scores.appearances)),
        cells(scores.rank, "d"),
        *(cells(each, "z.6f") for each in (scores.se, scores.low, scores.high)),
        *([cells(scores.part, "d")] if scores.parts > 1 else []),
    ]
    writer = csv.writer(out, delimiter="\t")
    writer.writerow([*COLUMNS, "part"][: len(columns)])
    writer.writerows(zip(*columns, strict=True))
