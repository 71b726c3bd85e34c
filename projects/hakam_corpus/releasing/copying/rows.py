"""Lines of text, JSON records and rows of tables. None is tokenised, which keeps a split or a leak check quick."""

import csv
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, TextIO

from hakam_corpus.document import Shape
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats import Plan, Source, jsonl, table, tabular
from hakam_corpus.formats.cells import to_cell
from hakam_corpus.formats.record_markup import shape_of
from hakam_corpus.formats.xlsx import Xlsx
from hakam_corpus.releasing.copying.base import Copier, Piece, listed
from hakam_corpus.translation import gettext as _

_NO_FIELDS: Mapping[str, Any] = {}


class Lines(Copier):
    def read(self, source: Source) -> Iterator[Piece]:
        for number, line in enumerate(chain.from_iterable(source.bare_lines()), 1):
            if line and not line.isspace():
                yield Piece(number, (line,), line, _NO_FIELDS)

    def write(self, contents: list[str], out: TextIO) -> None:
        out.write("\n".join([*contents, ""]))


def _record(line: int, record: dict[str, Any], text: Any, content: Any) -> Piece:
    if not isinstance(text, str):
        if text is not None and type(text) not in (int, float):
            raise InputError(_("“text” must be a text."), line)
        text = to_cell(text)
    if not text and "tokens" in record and isinstance(tokens := listed(record["tokens"]), list):
        forms = [each.get("form", each.get("text")) if isinstance(each, dict) else each for each in tokens]
        text = record["text"] = " ".join(map(to_cell, forms))
    piece = Piece(line, (text,), content, record)
    if "document" in record and (name := to_cell(record["document"]).strip()):
        piece.document, piece.whole = f"named {name}", _reaches_out(record)
    return piece


def _reaches_out(record: dict[str, Any]) -> bool:
    size = len(tokens) if isinstance(tokens := listed(record.get("tokens")), list) else 0
    for value in map(listed, record.values()):
        shape = shape_of(value)
        inside = shape is not Shape.MENTIONS or all(isinstance(e, dict) and e.get("last") in range(size) for e in value)
        if shape is Shape.RELATIONS or not inside:
            return True
    return False


class Records(Copier):
    def read(self, source: Source) -> Iterator[Piece]:
        for line, record in jsonl.objects(source, *(["data"] if self.form.name == "doccano" else [])):
            piece = _record(line, record, record.get("text"), None)
            piece.content = jsonl.encoded(record)
            for value in record.values():
                if type(value) is list and shape_of(value) is Shape.SPANS:
                    piece.labels = [*piece.labels, *filter(None, map(_span_label, value))]
            yield piece

    def substance(self, content: str) -> bytes:
        return content.encode()

    def write(self, contents: list[str], out: TextIO) -> None:
        out.writelines(contents)


def _span_label(span: Any) -> str:
    return to_cell(span.get("label") if isinstance(span, dict) else span[-1] if span and type(span) is list else None)


class Rows(Copier):
    """Cells are copied as they are: none gains or loses a guard against formulas, so the text stays the original."""

    def __init__(self, form: tabular.Tabular) -> None:
        super().__init__(form)
        self._tables = form.tables
        self._columns: dict[str, bool] = {}  # whether the header names it

    def read(self, source: Source) -> Iterator[Piece]:
        source.verbatim = True
        for header, rows in self._tables(source):
            keys = tabular.column_keys(header, source)
            self._columns |= {key: bool(name) for key, name in zip(keys, header.names, strict=True)}
            for line, row in rows:
                if "".join(row).strip():
                    tabular.check_width(line, row, len(keys))
                    record = dict(zip(keys, row, strict=False))
                    yield _record(line, record, table.original(record.get("text", "")), record)

    def write(self, contents: list[dict[str, str]], out: TextIO) -> None:
        keys = [key for key, named in self._columns.items() if named or any(each.get(key) for each in contents)]
        rows = chain([keys], ([each.get(key, "") for key in keys] for each in contents))
        if isinstance(self.form, Xlsx):
            self.form.write_rows(rows, out, plan := Plan())
            if plan.losses:
                raise LossError(plan.losses)
            return
        assert isinstance(self.form, table.Csv)
        writer = csv.writer(out, delimiter=self.form.separators[0])
        writer.writerow(map(table.inert, next(rows)))
        writer.writerows(rows)
