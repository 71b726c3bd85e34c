"""CSV and TSV, as spreadsheets save them: any usual separator, titles above the header, empty rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Literal, TextIO

from hakam_corpus.document import Document, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import records
from hakam_corpus.formats.base import LONGEST_LINE, Format, Plan, Source
from hakam_corpus.formats.cells import from_cell, to_cell
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _

csv.field_size_limit(LONGEST_LINE)

_HEADER_WITHIN = 50
_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are text
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9]+(?:\.[0-9]+)?\Z))")


class Csv(Format):
    name = "csv"
    title = "CSV"
    extensions: ClassVar[tuple[str, ...]] = (".csv",)
    fixed_columns = True
    encoding = "utf-8-sig"  # without the mark, Excel garbles all but ASCII
    separators = ",;\t|"

    def read(self, source: Source) -> Iterator[Document]:
        return records.to_documents(_records(source, _find_header(source, self.separators)), source)

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        on_words = any(shape is not Shape.FIELD for shape in plan.names.values())
        structure = ["document", "tokens", "offsets", "sentences"] if on_words else []
        header = list(dict.fromkeys(["id", "text", *plan.names, *structure]))
        plain = csv.writer(out, delimiter=self.separators[0])
        quoted = csv.writer(out, delimiter=self.separators[0], quoting=csv.QUOTE_ALL)
        plain.writerow(map(_inert, header))
        for record in records.from_documents(documents):
            row = [_inert(to_cell(record.get(name))) for name in header]
            (quoted if row[1].startswith(" ") else plain).writerow(row)


class Tsv(Csv):
    name = "tsv"
    title = "TSV"
    extensions = (".tsv", ".tab")
    encoding = "utf-8"
    separators = "\t,;|"

    def recognises(self, head: list[str]) -> bool:
        cells = next(filter(None, head), "").casefold().split("\t")
        return len(cells) > 1 and any(cell in records.TEXT_NAMES for cell in cells)


def _inert(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def _original(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@dataclass
class _Header:
    separator: str
    line: int
    names: list[str]


def _rows(
    lines: Iterable[str], separator: str, quoting: Literal[0, 3], skip: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    reader = csv.reader(
        islice(lines, skip, None), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = skip + 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = skip + reader.line_num + 1
    except csv.Error as error:
        cause = _(
            "The quotation marks in this row do not pair up (%(why)s). Inside a quoted cell, write each one twice."
        )
        raise InputError(cause % {"why": error}, line) from None


def _find_header(source: Source, separators: str) -> _Header:
    """The first row that names a text column and is as wide as the table, under the separator that fits best."""
    head = list(islice(source.lines(newline=""), _HEADER_WITHIN))
    candidates = []
    for separator in separators:
        for number, line in enumerate(head, 1):
            with suppress(csv.Error):
                names = [
                    _original(cell.strip())
                    for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                ]
                if any(names):
                    candidates.append(_Header(separator, number, names))
    if not candidates:
        raise InputError(_("The file is empty."))
    wanted = (
        [source.text_column.strip().casefold()] if source.text_column else records.TEXT_NAMES + records.OTHER_TEXT_NAMES
    )
    named = [each for each in candidates if any(name.casefold() in wanted for name in each.names)]
    header = min(named or candidates, key=lambda each: (each.line, -len(each.names)))
    # A title may be the word "Text", but it is narrower than the header below it.
    if sum(map(bool, header.names)) == 1:
        header = min(named or candidates, key=lambda each: (-sum(map(bool, each.names)), each.line, -len(each.names)))
    if len(header.names) == 1:
        header.separator = _NO_SEPARATOR
    return header


def _keys(header: _Header, source: Source) -> list[str]:
    text = records.text_key(header.names, source.text_column, header.line)
    keys: list[str] = []
    for number, name in enumerate(header.names, 1):
        key = name.lower() if name.lower() in records.RESERVED else name
        key = "text" if name == text else "text_" if key == "text" else key or f"column{number}"
        if key in keys:
            raise InputError(_("Two columns are named “%(name)s”. Rename one.") % {"name": name}, header.line)
        keys.append(key)
    return keys


def _quoting(source: Source, header: _Header) -> Literal[0, 3]:
    """Tab-separated files are often written with no quoting at all, so that a text may begin with a quotation mark."""
    if header.separator in ("\t", _NO_SEPARATOR):
        try:
            for _row in _rows(source.lines(newline=""), header.separator, csv.QUOTE_MINIMAL, header.line):
                pass
        except InputError:
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _records(source: Source, header: _Header) -> Iterator[tuple[int, Record]]:
    keys = _keys(header, source)
    for line, row in _rows(source.lines(newline=""), header.separator, _quoting(source, header), header.line):
        if "".join(row[len(keys) :]).strip():
            cause = _(
                "This row has %(count)d cells and the header has %(width)d. Quote a text that holds the separator."
            )
            raise InputError(cause % {"count": len(row), "width": len(keys)}, line)
        cells = {key: _original(cell) for key, cell in zip(keys, row, strict=False) if cell.strip()}
        text = cells.pop("text", "")
        record = {key: cell.strip() if key == "id" else from_cell(cell.strip()) for key, cell in cells.items()}
        # Spaces round a text are a slip of typing, unless offsets in the same row count them.
        counted = any(isinstance(value, list) for value in record.values())
        yield line, {**record, "text": text if counted else text.strip()}
