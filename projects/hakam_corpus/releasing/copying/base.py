"""What every copier provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from sys import intern
from typing import Any, TextIO

import msgspec
from msgspec import Struct

from hakam_corpus.document import Passage
from hakam_corpus.errors import about
from hakam_corpus.formats import Format, Source
from hakam_corpus.formats.cells import from_cell, to_cell

LABEL_NAMES = ("label", "labels", "sentiment", "class", "category")  # fields that a report counts unasked


class Piece(Struct, gc=False):
    line: int
    texts: Sequence[str]
    content: Any  # what its copier needs to write it
    fields: Mapping[str, Any] = {}
    document: str = ""  # tells apart the documents that the file marks
    labels: Sequence[str] = ()  # of its spans, or else of its words
    whole: bool = False  # its document can lose no piece


class Copier(ABC):
    def __init__(self, form: Format) -> None:
        self.form = form

    @abstractmethod
    def read(self, source: Source) -> Iterator[Piece]: ...

    @abstractmethod
    def write(self, contents: list[Any], out: TextIO) -> None: ...

    def substance(self, content: Any) -> bytes:
        """What changes when a piece does, but not when it moves."""
        return msgspec.json.encode(content)

    def pieces(self, source: Source) -> Iterator[Piece]:
        with about(source.name):
            yield from self.read(source)


def cells(value: Any) -> list[str]:
    """A field's value, or each of its values."""
    if isinstance(value, str) and not value.startswith("["):
        return [intern(text)] if (text := value.strip()) else []
    value = listed(value)
    return [text for each in (value if isinstance(value, list) else [value]) if (text := to_cell(each).strip())]


def listed(value: Any) -> Any:
    return from_cell(value) if isinstance(value, str) else value


def labels(part: list[Passage]) -> list[str]:
    found = [span[2] for sentence in part for spans in sentence.markup.spans.values() for span in spans]
    if not any(sentence.markup.spans for sentence in part):
        for sentence in part:
            found += sentence.markup.columns.get("upos") or sentence.markup.columns.get("pos", ())
    return list(map(intern, found))
