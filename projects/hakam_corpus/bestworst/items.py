"""The things to be ranked."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat
from typing import NamedTuple

from hakam_corpus.bestworst.sheets import Sheet, first_header, form_of, key, sheets, some
from hakam_corpus.errors import InputError, about
from hakam_corpus.formats import Source, records
from hakam_corpus.translation import gettext as _

_IDS = ("id", "itemid", "item")
_TERMS = ("term", "word", "phrase")


class Item(NamedTuple):
    id: str
    text: str = ""
    group: str = ""  # it meets only the items of this group, such as the translations of one source


def read_items(*sources: Source, id_column: str = "", group_column: str = "") -> list[Item]:
    """From tables, JSON, or text with an item on each line. An item with no id is known by its text."""
    found: dict[str, Item] = {}
    for source in sources:
        before, repeats = len(found), 0
        with about(source.name):
            for line, item in _read(source, id_column, group_column):
                if item.id not in found:
                    found[item.id] = item
                elif found[item.id] == item:
                    repeats += 1
                else:
                    cause = _("“%(id)s” already stands for another item. Give each item an id of its own.")
                    raise InputError(cause % {"id": item.id[:100]}, line)
            if len(found) == before and not repeats:
                raise InputError(_("The file has no items."))
        if repeats:
            note = _("%(file)s: rows that repeat an earlier item, which is taken once: %(count)d.")
            source.notes.append(note % {"file": source.name, "count": repeats})
    return list(found.values())


def has_column(source: Source, name: str) -> bool:
    """Any fault in the file is left for its reader to name."""
    with suppress(InputError):
        return key(name) in first_header(source, _headings(name)).keys
    return False


def _headings(column: str) -> tuple[str, ...]:
    return (*records.TEXT_NAMES, *_IDS, "item_id", *_TERMS, column.casefold() or "id")


def _read(source: Source, id_column: str, group_column: str) -> Iterator[tuple[int, Item]]:
    if form_of(source) is None and not (id_column or group_column or source.text_column):
        yield from ((line, Item(text, text)) for line, text in enumerate(map(str.strip, source.lines()), 1) if text)
        return
    for sheet in sheets(source, _headings(id_column)):
        known = sheet.named(id_column) if id_column else sheet.find(*_IDS)
        text = _text_column(sheet, source.text_column, known)
        if blank := [line for line, cell in zip(sheet.lines, sheet.columns[text], strict=True) if not cell]:
            note = _("%(file)s: left out %(count)d rows with no text, on lines %(lines)s.")
            source.notes.append(note % {"file": source.name, "count": len(blank), "lines": some(blank)})
            sheet = sheet.where(text)
        groups = sheet.filled(sheet.named(group_column)) if group_column else repeat("")
        items = map(Item, sheet.filled(text if known is None else known), sheet.columns[text], groups)
        yield from zip(sheet.lines, items, strict=True)


def _text_column(sheet: Sheet, chosen: str, known: int | None) -> int:
    if chosen:
        return sheet.named(chosen)
    try:
        return sheet.names.index(records.text_key(sheet.names, "", sheet.line))
    except InputError:
        found = sheet.find(*_TERMS, "item")
        if found is not None:
            return found
        if known is not None and len(sheet.names) == 1:
            return known
        raise
