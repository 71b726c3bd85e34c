"""A table or a JSON file as named columns of text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress, islice
from pathlib import Path
from typing import Self, TextIO

import msgspec

from hakam_corpus import formats
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Format, Source, jsonl, tabular
from hakam_corpus.formats.cells import to_cell
from hakam_corpus.formats.records import Record
from hakam_corpus.formats.table import Tsv, inert
from hakam_corpus.spelling import match_key
from hakam_corpus.translation import gettext as _

_JSON = ("jsonl", "doccano", "label-studio")
_MOST_KEYS = 1000


def key(name: str) -> str:
    """The same for BestItem, best_item and Best item."""
    return re.sub(r"[\W_]+", "", match_key(name))


@dataclass
class Sheet:
    names: list[str]
    columns: list[list[str]]
    lines: list[int]  # of each row
    line: int  # of the header
    is_json: bool = False

    @cached_property
    def keys(self) -> list[str]:
        return list(map(key, self.names))

    def find(self, *keys: str) -> int | None:
        """The column with the first of these keys that any has."""
        for each in filter(self.keys.__contains__, keys):
            if self.keys.count(each) > 1:
                raise self.twice(self.keys.index(each))
            return self.keys.index(each)
        return None

    def named(self, name: str) -> int:
        found = self.names.index(name) if self.names.count(name) == 1 else self.find(key(name))
        if found is None:
            cause = _("There is no single column “%(name)s”. The columns are: %(names)s.")
            raise InputError(cause % {"name": name, "names": self.listed()}, self.line)
        return found

    def filled(self, at: int) -> list[str]:
        if "" in self.columns[at]:
            cause = _("The column “%(name)s” is empty here.") % {"name": self.names[at]}
            raise InputError(cause, self.lines[self.columns[at].index("")])
        return self.columns[at]

    def where(self, at: int) -> Self:
        """The rows in which this column is not empty."""
        columns = [list(compress(each, self.columns[at])) for each in self.columns]
        return replace(self, columns=columns, lines=list(compress(self.lines, self.columns[at])))

    def twice(self, at: int) -> InputError:
        return InputError(_("Two columns are named “%(name)s”. Rename one.") % {"name": self.names[at]}, self.line)

    def listed(self) -> str:
        return ", ".join(name[:40] for name in self.names[:20])


def some(lines: Sequence[int]) -> str:
    return ", ".join(map(str, lines[:20])) + ("…" if len(lines) > 20 else "")


def form_of(source: Source) -> Format | None:
    """None for plain text. Short lines of words can look like CoNLL, which holds no tuples."""
    suffix = Path(source.name).suffix.lower()
    form = formats.recognise(source if suffix else replace(source, name=source.name + ".txt"))
    if form.name in _JSON or isinstance(form, tabular.Tabular):
        return form
    if not source.format and suffix in (*Tsv.extensions, *jsonl.JsonLines.extensions):
        return formats.for_output(Path(source.name))
    if form.name == "text" or (not source.format and suffix in ("", ".txt")):
        return None
    raise InputError(_("Use a table, JSON Lines or plain text here, not %(format)s.") % {"format": form.title})


def sheets(source: Source, headings: Sequence[str], flatten: Callable[[Record], Record] = dict) -> Iterator[Sheet]:
    """The header is the row with one of `headings`. A workbook may give several sheets."""
    form = form_of(source) or Tsv()
    if not isinstance(form, tabular.Tabular):
        yield _from_records([(line, flatten(record)) for line, record in _records(source)])
        return
    for header, found in form.tables(replace(source, headings=tuple(headings))):
        width, lines, rows = len(header.names), [], []
        for line, row in found:
            if len(row) != width:
                tabular.check_width(line, row, width)
                row = (row + [""] * width)[:width]
            if (row[0].strip() or "".join(row).strip()) and row != header.names:  # joined files repeat the header
                lines.append(line)
                rows.append(row)
        yield Sheet(header.names, [[row[at].strip() for row in rows] for at in range(width)], lines, header.line)


def first_header(source: Source, headings: Sequence[str], flatten: Callable[[Record], Record] = dict) -> Sheet:
    """The names of the first sheet, without reading on."""
    form = form_of(source) or Tsv()
    if not isinstance(form, tabular.Tabular):
        return _from_records([(line, flatten(record)) for line, record in islice(_records(source), 100)])
    for header, _rows in form.tables(replace(source, headings=tuple(headings), notes=[])):
        return Sheet(header.names, [], [], header.line)
    raise InputError(_("The file is empty."))


def _records(source: Source) -> Iterable[tuple[int, Record]]:
    if not next(filter(str.strip, source.lines()), "").lstrip().startswith("["):
        return jsonl.decoded(source)
    try:
        return [(0, record) for record in msgspec.json.decode("".join(source.lines()), type=list[Record])]
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(_("This is not a JSON list of objects (%(why)s).") % {"why": error}) from None


def _from_records(records: list[tuple[int, Record]]) -> Sheet:
    if not records:
        raise InputError(_("The file is empty."))
    names = list({name: None for _line, record in records for name in record})
    if len(names) > _MOST_KEYS:
        raise InputError(_("The records may have at most %(most)d different keys.") % {"most": _MOST_KEYS})
    columns = [[to_cell(record.get(name)).strip() for _line, record in records] for name in names]
    return Sheet(names, columns, [line for line, _record in records], records[0][0], is_json=True)


def write_rows(out: TextIO, header: Sequence[str], rows: Iterable[Iterable[str]], separator: str = ",") -> None:
    safe = cache(inert)
    writer = csv.writer(out, delimiter=separator)
    writer.writerow(map(safe, header))
    writer.writerows(map(safe, row) for row in rows)
