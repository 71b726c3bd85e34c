"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import ClassVar, TextIO

from hakam_corpus.document import Document
from hakam_corpus.errors import InputError
from hakam_corpus.formats import records, tabular
from hakam_corpus.formats.base import LONGEST_LINE, Plan, Source
from hakam_corpus.formats.tabular import Header, Row
from hakam_corpus.translation import gettext as _

csv.field_size_limit(LONGEST_LINE)

_NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are text
# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9]+(?:\.[0-9]+)?\Z))")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


class Csv(tabular.Tabular):
    name = "csv"
    title = "CSV"
    extensions: ClassVar[tuple[str, ...]] = (".csv",)
    encoding = "utf-8-sig"  # without the mark, Excel garbles all but ASCII
    separators = ",;\t|"

    def tables(self, source: Source) -> Iterator[tuple[Header, Iterable[Row]]]:
        header, separator = _layout(source, self.separators)
        read = _split if _is_unquoted(source, header, separator) else _parsed
        rows = read(islice(source.lines(newline=""), header.line, None), separator, header.line)
        yield header, rows if source.verbatim else ((line, list(map(original, row))) for line, row in rows)

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        plain = csv.writer(out, delimiter=self.separators[0])
        quoted = csv.writer(out, delimiter=self.separators[0], quoting=csv.QUOTE_ALL)
        for row in tabular.rows(documents, plan):
            (quoted if row[1].startswith(" ") else plain).writerow(map(inert, row))


class Tsv(Csv):
    name = "tsv"
    title = "TSV"
    extensions = (".tsv", ".tab")
    encoding = "utf-8"
    separators = "\t,;|"

    def recognises(self, head: list[str]) -> bool:
        cells = next(filter(None, head), "").casefold().split("\t")
        return len(cells) > 1 and any(cell in records.TEXT_NAMES for cell in cells)


def inert(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def original(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _parsed(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        cause = _(
            "The quotation marks in this row do not pair up (%(why)s). Inside a quoted cell, write each one twice."
        )
        raise InputError(cause % {"why": error}, line) from None


def _split(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[Row]:
    """A row on each line. Only a cell that is quoted from end to end loses its quotation marks."""
    for number, line in enumerate(lines, skipped + 1):
        cells = line.rstrip("\r\n").split(separator)
        yield number, [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _layout(source: Source, separators: str) -> tuple[Header, str]:
    head = list(islice(source.lines(newline=""), tabular.HEADER_WITHIN))
    found = []
    for separator in separators:
        rows: list[Row] = []
        with suppress(csv.Error):
            rows += [
                (number, list(map(original, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))))
                for number, line in enumerate(head, 1)
            ]
        if header := tabular.find_header(rows, source):
            found.append((header, separator))
    if not found:
        raise InputError(_("The file is empty."))
    # A row of data that ends in ", text" passes for a header where commas separate, but it comes after the real one.
    first = min((header.line for header, _separator in found if header.named and header.width > 1), default=0)
    header, separator = max(
        found, key=lambda each: (each[0].named, each[0].line == first, each[0].width, len(each[0].names))
    )
    return header, separator if len(header.names) > 1 else _NO_SEPARATOR


def _is_unquoted(source: Source, header: Header, separator: str) -> bool:
    """Scripts write tab-separated text with no quoting, so that a text may begin with a quotation mark."""
    if separator not in ("\t", _NO_SEPARATOR):
        return False

    def lines() -> Iterator[str]:
        return islice(source.lines(newline=""), header.line - 1, None)

    regular = all(line.isspace() or line.count(separator) == len(header.names) - 1 for line in lines())
    try:
        for _row in _parsed(lines(), separator):
            pass
    except InputError:
        return regular
    # Both readings work. Spreadsheets, which quote, end their lines with CRLF.
    return regular and separator == "\t" and not next(lines()).endswith("\r\n")
