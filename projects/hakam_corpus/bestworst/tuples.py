"""Designs by the items' ids, and their files."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import TextIO

from hakam_corpus.bestworst.items import Item
from hakam_corpus.bestworst.sheets import Sheet, sheets, write_rows
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _
from hakam_scoring.bestworst import DesignError, design

LONGEST = len(ascii_lowercase)  # of the tuples in a file
NAMES = ("instanceid", "tupleid", "tuple", "id")  # of the column that names the tuples
HEADINGS = ("item1", "item 1", "item_1", "instance_id", "tuple_id", "tuple")
_PLACE = re.compile(r"(?:input)?item([0-9]{1,4})")


def make_tuples(
    items: Sequence[Item],
    size: int = 4,
    *,
    appearances: int | None = None,
    count: int | None = None,
    seed: int = 42,
    existing: Sequence[Sequence[str]] = (),
) -> list[tuple[str, ...]]:
    """The tuples to add to `existing`, as `hakam_scoring.bestworst.design` makes them. Raises `InputError`."""
    ids = [item.id for item in items]
    number = {each: at for at, each in enumerate(ids)}
    if len(number) < len(ids):
        raise InputError(_("Two items have the same id."))
    groups = {name: at for at, name in enumerate(dict.fromkeys(item.group for item in items))}
    group = [groups[item.group] for item in items]
    for row in existing:
        if missing := [each for each in row if each not in number]:
            raise InputError(_("An existing tuple has “%(id)s”, which is not among the items.") % {"id": missing[0]})
        if len(row) != size or len({group[number[each]] for each in row}) > 1:
            cause = _("The existing tuple %(ids)s does not have %(size)d items of one group.")
            raise InputError(cause % {"ids": ", ".join(row), "size": size})
    before = [[number[each] for each in row] for row in existing]
    ceiling = 2 * (appearances or 2 * size)
    try:
        made = design(
            len(ids),
            size,
            appearances=appearances,
            count=count,
            seed=seed,
            groups=group,
            existing=before,
            ceiling=ceiling,
        )
    except DesignError as error:
        cause = _(error.obstacle.value) % error.details
        if error.group is not None and len(groups) > 1:
            cause = _("In the group “%(name)s”: %(cause)s") % {"name": list(groups)[error.group][:100], "cause": cause}
        raise InputError(cause) from None
    return list(zip(*(map(ids.__getitem__, place) for place in made.T.tolist()), strict=True))


def header(size: int) -> list[str]:
    return [f"Item{number}" for number in range(1, size + 1)]


def write_tuples(tuples: Sequence[Sequence[str]], out: TextIO, items: Sequence[Item] = ()) -> None:
    """As CSV. If `items` have groups, a last column gives each tuple's."""
    names, group = header(max(map(len, tuples), default=0)), {item.id: item.group for item in items if item.group}
    if group:
        write_rows(out, [*names, "Group"], ((*row, group.get(row[0], "")) for row in tuples))
    else:
        write_rows(out, names, tuples)


def read_tuples(source: Source) -> dict[str, tuple[str, ...]]:
    """By name, or by number from 1 if the file names none."""
    found: dict[str, tuple[str, ...]] = {}
    with about(source.name):
        for sheet in sheets(source, (*HEADINGS, "id", "a"), spread_out):
            rows, at = shown(sheet), sheet.find(*NAMES)
            if rows is None:
                cause = _(
                    "A file of tuples needs the columns Item1, Item2 and so on, or A, B and so on. It has: %(names)s."
                )
                raise InputError(cause % {"names": sheet.listed()}, sheet.line)
            names = [str(len(found) + n + 1) for n in range(len(rows))] if at is None else sheet.filled(at)
            for line, name, row in zip(sheet.lines, names, rows, strict=True):
                if found.setdefault(name, row) != row:
                    raise InputError(_("Two tuples are named “%(name)s”.") % {"name": name[:100]}, line)
    return found


def spread_out(record: Record) -> Record:
    """Gives each of a list of items a key of its own, as in a table."""
    for name in ("items", "Items", "tuple"):
        if isinstance(items := record.get(name), list):
            del record[name]
            return record | {f"Item{number}": item for number, item in enumerate(items[: LONGEST + 1], 1)}
    return record


def shown(sheet: Sheet) -> list[tuple[str, ...]] | None:
    """Each row's items, or None if the sheet has no columns for them."""
    keys = sorted((int(found[1]), found[0]) for found in map(_PLACE.fullmatch, sheet.keys) if found)
    if keys:
        places = [sheet.find(name) for _number, name in keys]
        if [number for number, _name in keys] != list(range(1, len(keys) + 1)) or len(keys) > LONGEST:
            cause = _("The items' columns must run from Item1 without a gap, to at most Item%(most)d.")
            raise InputError(cause % {"most": LONGEST}, sheet.line)
    else:
        size = next((at for at, letter in enumerate(ascii_lowercase) if letter not in sheet.keys), LONGEST)
        places = list(map(sheet.find, ascii_lowercase[:size]))
    if len(places) < 2:
        return None
    rows = list(zip(*(sheet.columns[at] for at in places if at is not None), strict=True))
    return [_shortened(row, line) if "" in row else row for row, line in zip(rows, sheet.lines, strict=True)]


def _shortened(row: tuple[str, ...], line: int) -> tuple[str, ...]:
    size = row.index("")
    if size < 2 or any(row[size:]):
        raise InputError(_("Item %(number)d of this tuple is missing.") % {"number": size + 1}, line)
    return row[:size]
