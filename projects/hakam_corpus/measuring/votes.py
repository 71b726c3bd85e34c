"""Labels as files spell them, and the ratings that they stand for."""

import re
from ast import literal_eval
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hakam_corpus.errors import AnswerError, InputError
from hakam_corpus.formats.cells import from_cell
from hakam_corpus.kinds.scales import parse_number
from hakam_corpus.spelling import match_key
from hakam_corpus.translation import gettext as _
from hakam_scoring import Ratings
from hakam_scoring.ratings import encode

MISSING = ("na", "n/a", "#n/a", "<na>", ".", "nan", "null")  # what R, pandas and spreadsheets write for an empty cell
_NUMERIC = ("ordinal", "interval", "ratio")
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.\Z")
_WHOLE = re.compile(r"(-?\d+)[.,]0+")


def whole(cell: str) -> str:
    """3 for 3.0, which pandas writes in a column with gaps."""
    found = _WHOLE.fullmatch(cell)
    return found[1] if found else cell


def spelling(cell: str) -> str:
    """The same for cells that are one label: 3 and 3.0, Yes and "yes.", zo‘r and zo'r."""
    return _FULL_STOP.sub("", whole(match_key(cell)))


def _listed(cell: str) -> list[Any] | None:
    """A list as JSON or pandas writes it."""
    found = from_cell(cell)
    if isinstance(found, str) and cell.startswith("['"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            found = literal_eval(cell)
    return found if isinstance(found, list) else None


def numbers(cells: Iterable[str]) -> list[float] | None:
    with suppress(AnswerError):
        return list(map(parse_number, cells))
    return None


@dataclass
class Votes:
    """A column for each part of a vote. A file is (the number of votes before it, its name)."""

    items: list[str] = field(default_factory=list)
    annotators: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    files: list[tuple[int, str]] = field(default_factory=list)
    exact: bool = False  # as with tags, where Np is not NP and NULL is a tag

    def extend(self, file: str, *columns: Iterable[Any]) -> None:
        self.files.append((len(self.lines), file))
        parts: list[list[Any]] = [self.items, self.annotators, self.cells, self.lines]
        for own, more in zip(parts, columns, strict=True):
            own.extend(more)

    def refusal(self, index: Any, cause: str) -> InputError:
        return InputError(cause, self.lines[index], [name for start, name in self.files if start <= index][-1])


class Poll:
    """Votes as ratings, with what their codes stand for."""

    def __init__(self, votes: Votes, notes: list[str], level: str = "", order: Sequence[str] = ()) -> None:
        (unit, self.items), (rater, self.annotators) = encode(votes.items), encode(votes.annotators)
        if not votes.files[1:]:  # within one table, Ali and ALI are one person
            person, _keys = encode(map(spelling, self.annotators))
            rater, self.annotators = (
                person[rater],
                [self.annotators[at] for at in np.unique(person, return_index=True)[1]],
            )
        said, cells = encode(votes.cells)
        self._declared = {spelling(label): label.strip() for label in order}
        if len(self._declared) < len(order) or "" in self._declared:
            raise InputError(_("The order must name each label once."))
        self._exact, missing = votes.exact, ("",) if votes.exact else ("", *MISSING, *"-" * ("+" not in cells))
        blank = [cell for cell in cells if spelling(cell) in missing and spelling(cell) not in self._declared]
        if named := list(filter(None, blank)):
            notes.append(_("Read as no rating: %(cells)s.") % {"cells": ", ".join(named)})
        given = [cell for cell in cells if cell not in blank]
        several = not votes.exact and any(_listed(cell) is not None for cell in given)
        self.level = level or ("sets" if several else "ordinal" if order else "nominal")
        self.numeric = len(given) > 2 and bool(numbers(given))
        # Declared numbers are their own places on the scale, unless they are given in some other order.
        places = numbers(order) if self.level in _NUMERIC else None
        self._by_number = places is not None and places in (sorted(places), sorted(places, reverse=True))
        codes = {self._category(label): code for code, label in enumerate(order) if self.level != "sets"}
        self._spelled: dict[Hashable, str] = dict(zip(codes, self._declared.values(), strict=False))
        code_of = np.full(len(cells), -1)
        for index, cell in enumerate(cells):
            try:
                if cell not in blank:
                    category = self._category(cell)
                    code_of[index] = codes.setdefault(category, len(codes))
                    self._spelled.setdefault(category, cell)
            except AnswerError as error:
                raise votes.refusal(np.argmax(said == index), str(error)) from None
        self.labels = list(self._spelled.values())
        categories = list(codes) if self._by_number or self.level == "sets" else self.labels
        rated = code_of[said] >= 0
        _refuse_repeats(votes, np.flatnonzero(rated), (unit * len(self.annotators) + rater)[rated])
        self.ratings = Ratings(unit, unit, rater, code_of[said], categories, ordered=True)
        self.ratings = self.ratings.select(self.ratings.category >= 0)

    def _category(self, cell: str) -> Hashable:
        if self.level == "sets":
            listed = _listed(cell)
            parts = map(str, listed) if listed is not None else re.split("[|;,]", cell)
            if any(isinstance(each, list | dict) for each in listed or ()):
                raise AnswerError(_("This cell holds spans. Give each annotator's spans in a file of their own."))
            return frozenset(self._known(part) for part in parts if part.strip())
        if not self._by_number:
            return self._known(cell)
        try:
            return parse_number(self._known(cell) if self._declared else cell)
        except AnswerError as error:
            advice = "" if self._declared else " " + _("For a scale of words, give their order with --order.")
            raise AnswerError(f"{error}{advice}") from None

    def _known(self, cell: str) -> str:
        if self._declared and spelling(cell) not in self._declared:
            cause = _("“%(label)s” is not in the order that was given: %(labels)s.")
            raise AnswerError(cause % {"label": cell[:100], "labels": ", ".join(self._declared.values())})
        return cell if self._exact else spelling(cell)


def _refuse_repeats(votes: Votes, indexes: np.ndarray, keys: np.ndarray) -> None:
    order = np.argsort(keys, kind="stable")
    if len(repeats := np.flatnonzero(keys[order][1:] == keys[order][:-1])):
        at = repeats[order[repeats + 1].argmin()]
        first, again = indexes[order[at : at + 2]]
        cause = _("%(name)s has already rated the item “%(item)s”, on line %(line)d. Keep one of the two.")
        raise votes.refusal(
            again,
            cause % {"name": votes.annotators[again], "item": votes.items[again][:100], "line": votes.lines[first]},
        )
