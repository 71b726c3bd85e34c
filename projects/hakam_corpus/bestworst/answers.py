"""Judgments in files: the usual table, JSON Lines, and what Potato exports."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Literal, NamedTuple, TextIO

from hakam_corpus.bestworst import choices as choosing
from hakam_corpus.bestworst import tuples as designs
from hakam_corpus.bestworst.choices import Cells, Reading
from hakam_corpus.bestworst.sheets import Sheet, first_header, sheets, some, write_rows
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source
from hakam_corpus.formats.records import TEXT_NAMES, Record
from hakam_corpus.measuring import headings
from hakam_corpus.translation import gettext as _

UNNAMED = ""  # the dimension of a file that names none
MOST_DIMENSIONS = 100

_HEADINGS = (*designs.HEADINGS, "bestitem", "best item", "best_item", "best", "worstitem", "worst")
_CHOICE = re.compile(r"(?:answer\.)?(?:(.+)[.:_ ])?(best|worst)(?:[ _]?item)?", re.IGNORECASE | re.DOTALL)
_WRAPPERS = ("labels", "answer")


class Answer(NamedTuple):
    """What one person said of one tuple."""

    items: tuple[str, ...]  # in the order shown
    choices: Mapping[str, tuple[str, str]]  # by dimension, the best item and the worst
    annotator: str = ""
    line: int = 0
    explanation: str = ""  # of a right answer that is used for practice


def read_answers(
    source: Source, tuples: Mapping[str, tuple[str, ...]] | None = None, choices: Reading | None = None
) -> list[Answer]:
    """`tuples` is for a file that only names them, as Potato's do. `choices` is recognised by default.

    Rows that lack a choice are counted in `source.notes`. Raises `InputError`.
    """
    with about(source.name):
        found = [each for sheet in sheets(source, _HEADINGS, _flat) for each in _read(sheet, source, tuples, choices)]
        if not found:
            raise InputError(_("The file has no judgments."))
        if len(dimensions(found)) > MOST_DIMENSIONS:
            raise InputError(_("A file may have at most %(most)d dimensions.") % {"most": MOST_DIMENSIONS})
    return found


def contents(source: Source) -> Literal["items", "tuples", "judgments"]:
    """What a file holds, going by its header. Any fault in it is left for its reader to name."""
    with suppress(InputError):
        header = first_header(source, (*_HEADINGS, *TEXT_NAMES), _flat)
        keys, has_text = set(header.keys), any(name.casefold() in TEXT_NAMES for name in header.names)
        sides = {found[2].lower() for found in map(_CHOICE.fullmatch, header.names) if found}
        numbered = {"item1", "item2"} <= keys or {"inputitem1", "inputitem2"} <= keys
        listed = numbered or ({"a", "b"} <= keys and not has_text)
        if (sides and listed) or (len(sides) == 2 and (not has_text or "instanceid" in keys)):
            return "judgments"
        if listed and not has_text:
            return "tuples"
    return "items"


def dimensions(answers: Iterable[Answer]) -> list[str]:
    return list({name: None for answer in answers for name in answer.choices})


def _flat(record: Record) -> Record:
    flat = {}
    for name, value in designs.spread_out(record).items():
        if not isinstance(value, dict):
            flat[name] = value
            continue
        wrapped = name in _WRAPPERS and any(isinstance(each, dict) for each in value.values())
        for dimension, sides in value.items() if wrapped else [(name, value)]:
            if isinstance(sides, dict):
                flat.update({f"{dimension}:{side}": sides[side] for side in sides if side.lower() in ("best", "worst")})
    return flat


def _read(
    sheet: Sheet, source: Source, tuples: Mapping[str, tuple[str, ...]] | None, kind: Reading | None
) -> list[Answer]:
    places, own = _choice_columns(sheet, source), designs.shown(sheet)
    shown = _looked_up(sheet, tuples) if own is None else own
    blank = [""] * len(shown)
    columns = [blank if at is None else sheet.columns[at] for pair in places.values() for at in pair]
    cells = Cells(shown, columns, sheet.lines)
    kind = kind or choosing.reading(cells, ids_expected=sheet.is_json and own is not None, letters_expected=own is None)
    columns = choosing.chosen(cells, kind)

    long = sheet.find("dimension", "layer") if list(places) == [UNNAMED] else None
    said: list[dict[str, tuple[str, str]]] = [{} for _row in shown]
    lacking = set()
    for name, bests, worsts in zip(places, columns[::2], columns[1::2], strict=True):
        names = repeat(name) if long is None else _one_spelling(sheet.filled(long))
        for answer, dimension, best, worst, row, line in zip(
            said, names, bests, worsts, shown, sheet.lines, strict=False
        ):
            if best and worst:
                answer[dimension] = best, worst
            elif len(row) == 2 and (best or worst):  # of two items, one choice says it all
                other = row[row[0] == (best or worst)]
                answer[dimension] = best or other, worst or other
            else:
                lacking.add(line)
    if lacking:
        note = _("%(file)s: left out judgments that lack a best or a worst, on %(count)d lines: %(lines)s.")
        source.notes.append(note % {"file": source.name, "count": len(lacking), "lines": some(sorted(lacking))})
    people = (at for at, name in enumerate(sheet.names) if headings.role(name) is headings.Role.ANNOTATOR)
    annotators = next((sheet.columns[at] for at in people), blank)
    why = sheet.columns[sheet.keys.index("explanation")] if "explanation" in sheet.keys else blank
    return [each for each in map(Answer, shown, said, annotators, sheet.lines, why) if each.choices]


def _one_spelling(names: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(name.casefold(), name) for name in names]


def _choice_columns(sheet: Sheet, source: Source) -> dict[str, list[int | None]]:
    """By dimension, the column of the best and that of the worst."""
    found: dict[str, list[int | None]] = {}
    spelled: dict[str, str] = {}
    for at, name in enumerate(sheet.names):
        if parts := _CHOICE.fullmatch(name):
            dimension = spelled.setdefault((parts[1] or UNNAMED).casefold(), parts[1] or UNNAMED)
            pair, side = found.setdefault(dimension, [None, None]), int(parts[2].lower() == "worst")
            if pair[side] is not None:
                raise sheet.twice(at)
            pair[side] = at
    # A column such as time_best is no dimension. Without any whole one, a study of pairs may give one side.
    # In JSON, what has an object with a best or a worst is always one.
    nested = {name.rpartition(":")[0] for name in sheet.names if sheet.is_json and ":" in name}
    if kept := {name: pair for name, pair in found.items() if None not in pair or name in nested}:
        if lone := [sheet.names[at] for name in found if name not in kept for at in found[name] if at is not None]:
            note = _("%(file)s: left out columns for a best without a worst, or a worst without a best: %(names)s.")
            source.notes.append(note % {"file": source.name, "names": ", ".join(lone)[:300]})
        found = kept
    if not found:
        cause = _(
            "Judgments need the columns Item1, Item2 and so on, BestItem and WorstItem. This file has: %(names)s."
        )
        raise InputError(cause % {"names": sheet.listed()}, sheet.line)
    return found


def _looked_up(sheet: Sheet, tuples: Mapping[str, tuple[str, ...]] | None) -> list[tuple[str, ...]]:
    at = sheet.find(*designs.NAMES)
    if at is None:
        cause = _("The tuples are missing. They belong in the columns Item1, Item2 and so on, or in a list “items”.")
        raise InputError(cause, sheet.line)
    if tuples is None:
        cause = _(
            "This file names its tuples, but not their items, and those cannot be guessed. "
            "Give them with --tuples: a table with the columns tuple, A, B and so on."
        )
        raise InputError(cause, sheet.line)
    for name, line in zip(sheet.filled(at), sheet.lines, strict=True):
        if name not in tuples:
            raise InputError(_("The file of tuples has none named “%(name)s”.") % {"name": name[:100]}, line)
    return [tuples[name] for name in sheet.columns[at]]


def write_answers(answers: Sequence[Answer], out: TextIO, form: Literal["csv", "tsv", "jsonl"] = "csv") -> None:
    """A table of one dimension has BestItem and WorstItem. With several, each has NAME.best and NAME.worst."""
    if form == "jsonl":
        out.writelines(_line(answer) for answer in answers)
        return
    names, size = dimensions(answers) or [UNNAMED], max((len(answer.items) for answer in answers), default=2)
    sides = [f"{name}.{side}" if name else side for name in names for side in ("best", "worst")]
    people = any(answer.annotator for answer in answers)
    header = [*designs.header(size), *(sides if len(names) > 1 else ["BestItem", "WorstItem"]), *["Annotator"] * people]
    rows = (
        [
            *answer.items,
            *[""] * (size - len(answer.items)),
            *(item for name in names for item in answer.choices.get(name, ("", ""))),
            *[answer.annotator] * people,
        ]
        for answer in answers
    )
    write_rows(out, header, rows, "\t" if form == "tsv" else ",")


def _line(answer: Answer) -> str:
    said = {name: {"best": best, "worst": worst} for name, (best, worst) in answer.choices.items()}
    record: Record = {"items": answer.items, **({"annotator": answer.annotator} if answer.annotator else {})}
    record |= said.pop(UNNAMED, {})
    return (
        json.dumps(record | (said if record.keys().isdisjoint(said) else {"answer": said}), ensure_ascii=False) + "\n"
    )
