"""JSON Lines: one record on each line."""

from collections.abc import Iterable, Iterator
from typing import TextIO

import msgspec

from hakam_corpus.document import Document
from hakam_corpus.errors import InputError
from hakam_corpus.formats import records
from hakam_corpus.formats.base import Format, Plan, Source
from hakam_corpus.formats.records import Record
from hakam_corpus.translation import gettext as _


class JsonLines(Format):
    name = "jsonl"
    title = "JSON Lines"
    extensions = (".jsonl", ".ndjson", ".json")

    def recognises(self, head: list[str]) -> bool:
        first = next(filter(None, head), "")
        return first.startswith('{"') and first.endswith("}")

    def read(self, source: Source) -> Iterator[Document]:
        return records.to_documents(objects(source), source)

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        out.writelines(map(encoded, records.from_documents(documents)))


def encoded(record: Record) -> str:
    line = msgspec.json.encode(record).decode()
    # JSON allows these unescaped, but many programs take them for the end of a line.
    for mark in "\u2028\u2029\x85":
        if mark in line:  # several times as fast as `replace` finding nothing
            line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line + "\n"


def decoded(source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            found = msgspec.json.decode(line, type=Record)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = _('Each line must hold one JSON object, such as {"text": "…"} (%(why)s).')
            raise InputError(cause % {"why": error}, number) from None
        yield number, found


def objects(source: Source, *more_text_keys: str) -> Iterator[tuple[int, Record]]:
    """Each line's object, with its text under `text`."""
    text_key = ""
    for number, found in decoded(source):
        record = {
            key.lower() if key.lower() in ("id", "text", "tokens") else key: value for key, value in found.items()
        }
        if not text_key:
            tokens_only = "tokens" in record and not source.text_column
            unusual = next((key for key in more_text_keys if key in record and "text" not in record), "")
            text_key = "text" if tokens_only else unusual or records.text_key(list(record), source.text_column, number)
        if text_key not in record and "tokens" not in record:
            raise InputError(_("This record has no “%(key)s”.") % {"key": text_key}, number)
        if text_key != "text":
            if "text" in record:
                record["text_"] = record.pop("text")
            record["text"] = record.pop(text_key, None)
        yield number, record
