"""Excel workbooks. Every cell is read as the text that it shows, and written as text."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, TextIO

from hakam_corpus.archives import check_size
from hakam_corpus.document import Document, Passage, Words
from hakam_corpus.errors import InputError
from hakam_corpus.formats import tabular
from hakam_corpus.formats.base import Plan, Source
from hakam_corpus.translation import gettext as _

_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576
# XML cannot hold control characters, so workbooks spell them as _x000D_.
_TO_SPELL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPELLED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)


class Xlsx(tabular.Tabular):
    name = "xlsx"
    title = "Excel"
    extensions = (".xlsx",)

    def tables(self, source: Source) -> Iterator[tuple[tabular.Header, Iterable[tabular.Row]]]:
        found = []
        for title, rows in _sheets(source):
            head = list(islice(rows, tabular.HEADER_WITHIN))
            if header := tabular.find_header(head, source):
                found.append((title, header, chain(head[header.line :], rows)))
        if not found:
            raise InputError(_("The file is empty."))
        for title, header, rows in found:
            if header.named or not any(each.named for _title, each, _rows in found):
                yield header, rows
            else:
                source.notes.append(
                    _("%(file)s: the sheet “%(name)s” lacks the columns that are needed, and was not read.")
                    % {"file": source.name, "name": title}
                )

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        self.write_rows(tabular.rows(documents, plan), out, plan)

    def write_rows(self, rows: Iterable[list[str]], out: TextIO, plan: Plan) -> None:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        try:
            for number, row in enumerate(rows, 1):
                texts = [_TO_SPELL.sub(lambda found: f"_x{ord(found[0]):04X}_", cell) for cell in row]
                if number > _MOST_ROWS or max(map(len, texts)) > _LONGEST_CELL:
                    plan.lose(
                        Passage(max(row, key=len), Words((), (), ())),
                        _("This row is too large for Excel. Allowing loss leaves it out."),
                    )
                    continue
                cells = [WriteOnlyCell(sheet, text or None) for text in texts]
                for cell in (each for each in cells if each.value):
                    cell.data_type = "s"  # never a formula
                sheet.append(cells)
        finally:
            book.save(out.buffer)


def _sheets(source: Source) -> Iterator[tuple[str, Iterator[tabular.Row]]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(source.path) as archive:
            check_size(archive)
        with source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write wrong ones
                sheets.append((sheet.title, [list(map(_shown, row)) for row in islice(sheet.iter_rows(), _MOST_ROWS)]))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and ZIP readers raise
        raise InputError(_("This is not a readable Excel workbook (%(why)s).") % {"why": error}) from None
    source.bytes_read = source.path.stat().st_size
    for title, rows in sheets:
        width = max(map(len, rows), default=0)
        yield title, enumerate([row + [""] * (width - len(row)) for row in rows], 1)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _SPELLED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if type(value) in (int, float) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return "" if value is None else str(value)
