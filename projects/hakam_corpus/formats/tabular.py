"""What CSV, TSV and XLSX share: finding the header, and rows as records."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hakam_corpus.document import Document, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import records
from hakam_corpus.formats.base import Format, Plan, Source
from hakam_corpus.formats.cells import from_cell, to_cell
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _

HEADER_WITHIN = 50  # rows
_STRUCTURE = ("document", "tokens", "offsets", "sentences")

Row = tuple[int, list[str]]  # with the line on which it starts


@dataclass
class Header:
    line: int
    names: list[str]
    named: bool  # it has a column for the text
    above: int = 0  # rows that are not empty

    @property
    def width(self) -> int:
        return _filled(self.names)


class Tabular(Format):
    fixed_columns = True

    @abstractmethod
    def tables(self, source: Source) -> Iterator[tuple[Header, Iterable[Row]]]:
        """Each table's header, and the rows below it."""

    def read(self, source: Source) -> Iterator[Document]:
        for header, rows in self.tables(source):
            yield from _documents(rows, header, source)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(head: list[Row], source: Source) -> Header | None:
    """The row that names the text's column. A row of data may hold such a word too, so what is round it must fit."""
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in head if _filled(cells)]
    chosen = source.text_column.strip().casefold()
    found = None
    for index, (line, names) in enumerate(rows):
        spelled = {name.casefold() for name in names}
        sure = chosen in spelled if chosen else not spelled.isdisjoint(source.headings or records.TEXT_NAMES)
        if not (sure or (not chosen and spelled.intersection(records.OTHER_TEXT_NAMES))):
            continue
        below = [len(cells) >= _filled(names) for _line, cells in rows[index + 1 :]]
        titles = all(_filled(cells) < _filled(names) for _line, cells in rows[:index])
        apart = sure and index > 0 and (bool(chosen) or rows[index - 1][0] < line - 1)
        if not found and (index == 0 or apart or (titles and 2 * sum(below) >= len(below))):
            found = Header(line, names, True, index)
        elif found and found.width == 1 and titles and below and all(below):  # the title was the word "Text"
            return Header(line, names, True, index)
    if found or not rows:
        return found
    widest = max(_filled(cells) for _line, cells in rows[:10])
    return next(Header(line, names, False) for line, names in rows if 2 * _filled(names) > widest)


def _documents(rows: Iterable[Row], header: Header, source: Source) -> Iterator[Document]:
    keys = column_keys(header, source)
    if header.above:
        source.notes.append(
            _("%(file)s: line %(line)d is the header, and what is above it was not read.")
            % {"file": source.name, "line": header.line}
        )
    return records.to_documents(((line, _record(line, row, keys)) for line, row in rows if _filled(row)), source)


def column_keys(header: Header, source: Source) -> list[str]:
    text = records.text_key(header.names, source.text_column, header.line)
    keys: list[str] = []
    for number, name in enumerate(header.names, 1):
        key = name.lower() if name.lower() in records.RESERVED else name
        key = "text" if name == text else "text_" if key == "text" else key or f"column{number}"
        if key in keys:
            raise InputError(_("Two columns are named “%(name)s”. Rename one.") % {"name": name}, header.line)
        keys.append(key)
    return keys


def check_width(line: int, row: list[str], width: int) -> None:
    if len(row) > width and _filled(row[width:]):
        cause = _("This row has %(count)d cells and the header has %(width)d. Quote a text that holds the separator.")
        raise InputError(cause % {"count": len(row), "width": width}, line)


def _record(line: int, row: list[str], keys: list[str]) -> Record:
    check_width(line, row, len(keys))
    cells = {key: cell for key, cell in zip(keys, row, strict=False) if cell.strip()}
    text = cells.pop("text", "")
    record: dict[str, Any] = {
        key: cell.strip() if key == "id" else from_cell(cell.strip()) for key, cell in cells.items()
    }
    # Spaces round a text are a slip of typing, unless offsets in the same row count them.
    counted = any(isinstance(value, list) for value in record.values())
    return {**record, "text": text if counted else text.strip()}


def rows(documents: Iterable[Document], plan: Plan) -> Iterator[list[str]]:
    """The header, and then a row for each record. The text is the second cell."""
    structure = _STRUCTURE if plan.words or any(shape is not Shape.FIELD for shape in plan.names.values()) else ()
    names = [name + "_" if name in structure else name for name in plan.names]
    header = list(dict.fromkeys(["id", "text", *names, *structure]))
    yield header
    for record in records.from_documents(documents, reserved=structure):
        yield [to_cell(record.get(name)) for name in header]
