"""What a cell for the best or the worst stands for: an item, or a position in its tuple."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple, cast

from hakam_corpus.errors import InputError
from hakam_corpus.measuring.votes import whole
from hakam_corpus.spelling import match_key
from hakam_corpus.translation import gettext as _

Reading = Literal["items", "positions"]

_POSITION = re.compile(r"(?:item[ _]?)?([0-9]{1,2})(?:\.0+)?|([a-z])", re.IGNORECASE | re.ASCII)
_DOUBTFUL = 0.9  # if this share of the positions are also items of their tuples, that is hardly chance


class Cells(NamedTuple):
    """A sheet's tuples, and its columns of choices."""

    tuples: Sequence[tuple[str, ...]]
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]


def _position(cell: str) -> int:
    """From 1, or 0 for anything else."""
    found = _POSITION.fullmatch(cell)
    return 0 if not found else int(found[1]) if found[1] else ord(found[2].lower()) - ord("a") + 1


def reading(cells: Cells, *, ids_expected: bool, letters_expected: bool) -> Reading:
    """One for the whole sheet, or a slip in one cell could pass for the other kind of choice."""
    position = {cell: _position(cell) for cell in set().union(*cells.columns) if cell}
    if not any(position.values()):
        return "items"
    given = [
        each for column in cells.columns for each in zip(column, cells.tuples, cells.lines, strict=True) if each[0]
    ]
    plain = {cell: whole(cell) for cell in position}
    as_items = sum(cell in row or plain[cell] in row or cell.swapcase() in row for cell, row, _line in given)
    as_positions = sum(0 < position[cell] <= len(row) for cell, row, _line in given)
    if as_positions < len(given) or as_items < _DOUBTFUL * len(given):
        return "positions" if as_positions > as_items else "items"
    if ids_expected or (not letters_expected and all(map(str.isalpha, position))):
        return "items"
    for cell, row, line in given:
        if row[position[cell] - 1] not in (cell, plain[cell]):
            cause = _("“%(choice)s” could be an item or a position. Say which, with --choices items or positions.")
            raise InputError(cause % {"choice": cell}, line)
    return "items"


def chosen(cells: Cells, kind: Reading) -> list[list[str]]:
    """The columns as items. An empty cell stays empty."""
    position = cache(_position)

    def item(cell: str, row: tuple[str, ...]) -> str | None:
        if kind == "items":
            return cell if cell in row else cell and _respelled(cell, row)
        return cell and (row[at - 1] if 0 < (at := position(cell)) <= len(row) else None)

    found = [list(map(item, column, cells.tuples)) for column in cells.columns]
    if faults := [(column.index(None), side) for side, column in enumerate(found) if None in column]:
        row, side = min(faults)
        raise _outside(cells.columns[side][row], cells.tuples[row], kind, cells.lines[row])
    return cast(list[list[str]], found)


def _respelled(cell: str, row: tuple[str, ...]) -> str | None:
    """The one item that differs from the cell only as Apple from apple, or 3 from 3.0."""
    wanted = whole(match_key(cell))
    found = {item for item in row if whole(match_key(item)) == wanted}
    return found.pop() if len(found) == 1 else None


def _outside(cell: str, row: tuple[str, ...], kind: Reading, line: int) -> InputError:
    if kind == "items":
        cause = _("“%(choice)s” is not in its tuple: %(items)s.")
    else:
        cause = _("“%(choice)s” is not in its tuple. The choices are positions, from 1 or A, and there are %(size)d.")
    return InputError(
        cause % {"choice": cell[:100], "items": ", ".join(each[:40] for each in row), "size": len(row)}, line
    )
