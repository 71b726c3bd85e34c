"""The word lines of one CoNLL-U or CoNLL-X sentence: checks their structure and finds the words in the text."""

import re
from collections.abc import Sequence

from hakam_corpus.document import BLANK, Markup, Passage, Words, numerals
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
NO_SPACE = "SpaceAfter=No"

_HEADINGS = ("ID", "FORM", *map(str.upper, COLUMNS))
_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_HEAD = re.compile(r"[0-9]+|_")
_USUAL_HEADS = frozenset((BLANK, *numerals(range(1000))))
_EMPTY_ON_RANGE = (2, 3, 4, 6, 7, 8)  # FEATS may say Typo=Yes


def numbers(count: int) -> tuple[str, ...]:
    return numerals(range(1, count + 1))


def sentence(lines: list[str], first_line: int, names: Sequence[str], text: str | None) -> Passage:
    """`names` are those of the columns after the word. Columns that are all blank are left out."""
    cells, others = _parse(lines, first_line)
    text, words = _locate(cells[1], cells[9], others, text)
    size = len(words.forms)
    columns = {
        name: column
        for name, column in zip(names, cells[2:], strict=True)
        if column[0] != BLANK or column.count(BLANK) < size
    }
    if others:
        words.others = shown(others)
    return Passage(text, words, Markup({}, columns, conllu_rows=others), line=first_line)


def skimmed(lines: list[str], first_line: int, text: str | None) -> tuple[str, list[Sequence[str]]]:
    """The text that `sentence` would give, and the ten columns, as thoroughly checked."""
    cells, others = _parse(lines, first_line)
    if text and not others and "".join(cells[1]) == text.replace(" ", ""):
        return text, cells
    return _locate(cells[1], cells[9], others, text)[0], cells


def shown(others: Sequence[str]) -> list[tuple[str, str]]:
    return [(cells[0], cells[1]) for cells in (line.split("\t") for line in others)]


def with_own_tags(columns: dict[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """Parts of speech from a tag set of the project's own are XPOS, where that is free."""
    if "pos" not in columns or "xpos" in columns:
        return columns
    return {"xpos" if name == "pos" else name: cells for name, cells in columns.items()}


def word_lines(passage: Passage, columns: dict[str, Sequence[str]], names: Sequence[str]) -> list[str]:
    forms = passage.words.forms
    blank = [BLANK] * len(forms)
    return list(
        map("\t".join, zip(numbers(len(forms)), forms, *[columns.get(name, blank) for name in names], strict=True))
    )


def _parse(lines: list[str], first_line: int) -> tuple[list[Sequence[str]], list[str]]:
    """The words' ten columns, and the lines of multiword tokens and empty nodes."""
    joined = "\t".join(lines)
    cells = joined.split("\t")
    if (
        len(cells) == 10 * len(lines)
        and tuple(cells[::10]) == numbers(len(lines))
        and all(cells)
        and (" " not in joined or (" \t" not in joined and "\t " not in joined and joined[-1] != " "))
        and _USUAL_HEADS.issuperset(cells[6::10])
    ):
        return [cells[column::10] for column in range(10)], []
    rows, others = _line_by_line([line.rstrip(" \t") for line in lines], first_line)
    return list(zip(*rows, strict=True)), others


def _line_by_line(lines: list[str], first_line: int) -> tuple[list[list[str]], list[str]]:
    rows: list[list[str]] = []
    others = []
    empty_nodes = range_start = range_end = range_line = 0
    for number, line in enumerate(lines, first_line):
        row = _cells(line, number)
        following = len(rows) + 1
        if row[0] == str(following):
            if not _HEAD.fullmatch(row[6]):
                raise InputError(_("Column 7 (HEAD) must be a number or _, not “%(cell)s”.") % {"cell": row[6]}, number)
            rows.append(row)
            empty_nodes = 0
            continue
        if row[0] == f"{len(rows)}.{empty_nodes + 1}" and range_start != following:
            empty_nodes += 1
        elif bounds := _RANGE.fullmatch(row[0]):
            if not range_end < following == int(bounds[1]) <= int(bounds[2]):
                cause = _("The range %(id)s must run upwards, stand just before its first word and overlap no other.")
                raise InputError(cause % {"id": row[0]}, number)
            if filled := [column for column in _EMPTY_ON_RANGE if row[column] != BLANK]:
                cause = _("Column %(number)d (%(name)s) must be _ on the line of a multiword token.")
                raise InputError(cause % {"number": filled[0] + 1, "name": _HEADINGS[filled[0]]}, number)
            range_start, range_end, range_line = following, int(bounds[2]), number
        else:
            cause = _("Column 1 (ID) is “%(id)s” where word %(expected)d should follow.")
            raise InputError(cause % {"id": row[0], "expected": following}, number)
        others.append(line)
    if range_end > len(rows):
        raise InputError(_("This range runs past the sentence's last word."), range_line)
    if not rows:
        raise InputError(_("This sentence has no words."), first_line)
    return rows, others


def _cells(line: str, number: int) -> list[str]:
    if line.startswith("#"):
        raise InputError(_("A comment must stand before its sentence's first word."), number)
    row = line.split("\t")
    if len(row) != 10:
        raise InputError(_("Expected 10 columns separated by tabs, found %(count)d.") % {"count": len(row)}, number)
    for column, cell in enumerate(row):
        if not cell or cell != cell.strip(" "):
            cause = _("Column %(number)d (%(name)s) is empty, or has a space at its edge. Write _ for no value.")
            raise InputError(cause % {"number": column + 1, "name": _HEADINGS[column]}, number)
    return row


def with_others(lines: list[str], others: Sequence[str]) -> list[str]:
    """The lines of multiword tokens and empty nodes put back among those of the words."""
    for line in reversed(others):
        identifier = line.partition("\t")[0]
        bounds = _RANGE.fullmatch(identifier)
        lines.insert(int(bounds[1]) - 1 if bounds else int(identifier.partition(".")[0]), line)
    return lines


def _locate(forms: Sequence[str], misc: Sequence[str], others: Sequence[str], text: str | None) -> tuple[str, Words]:
    """The text and its words. A text that is missing, or that the tokens do not spell, is built from the tokens."""
    if text and not others and (found := Words.located(forms, text)):
        return text, found
    tokens, spacing, sizes = list(forms), list(misc), [1] * len(forms)
    for line in reversed(others):
        row = line.split("\t")
        if bounds := _RANGE.fullmatch(row[0]):
            inside = slice(int(bounds[1]) - 1, int(bounds[2]))
            tokens[inside], spacing[inside], sizes[inside] = [row[1]], [row[9]], [inside.stop - inside.start]
    found = Words.located(tokens, text) if text else None
    if text is None or found is None:
        gaps = ["" if NO_SPACE in cell.split("|") else " " for cell in spacing[:-1]]
        text = "".join(token + gap for token, gap in zip(tokens, [*gaps, ""], strict=True))
        found = Words.located(tokens, text)
        assert found is not None
    if len(tokens) == len(forms):
        return text, Words(forms, found.starts, found.ends)
    starts, ends = (
        [offset for offset, size in zip(offsets, sizes, strict=True) for _word in range(size)]
        for offsets in (found.starts, found.ends)
    )
    return text, Words(forms, starts, ends)


def checked_others(others: list[str], words: int) -> list[str]:
    """Lines of multiword tokens and empty nodes from another format, if they fit a sentence of this length."""
    if others:
        if not all(re.match(r"[1-9][0-9]{0,8}-[1-9][0-9]{0,8}\t|[0-9]{1,9}\.", line) for line in others):
            raise InputError(_("“conllu_rows” holds only lines of multiword tokens and empty nodes."))
        _line_by_line(with_others([number + f"\t{BLANK}" * 9 for number in numbers(words)], others), 0)
    return others
