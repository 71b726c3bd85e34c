"""What a file format provides, and what it is given to read from and write to."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path
from typing import ClassVar, TextIO

from hakam_corpus.document import Document, Passage, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

LONGEST_LINE = 10_000_000
_CHUNK = 1 << 18
_UNREADABLE = re.compile("[\0\udc80-\udcff]")

# The names of the annotations in some documents, with their shapes, in the order met.
Inventory = dict[str, Shape]


def take_stock(document: Document, inventory: Inventory) -> None:
    for name in document.fields:
        inventory.setdefault(name, Shape.FIELD)
    for sentence in document.sentences:
        markup = sentence.markup
        for name in markup.fields:
            inventory.setdefault(name, Shape.FIELD)
        for name in markup.columns:
            inventory.setdefault(name, Shape.COLUMN)
        for name in markup.spans:
            inventory.setdefault(name, Shape.SPANS)


@dataclass
class Source:
    """A file to read, and the choices that the file cannot make for itself."""

    path: Path
    name: str = ""  # for messages; the path's own name by default
    format: str = ""  # recognised from the file by default
    encoding: str = ""  # UTF-8 by default
    text_column: str = ""
    by_line: bool = False  # each line of a text file is a document
    expected: Inventory = field(default_factory=dict)  # settles what a list or a MISC attribute means
    notes: list[str] = field(default_factory=list)
    bytes_read: int = 0

    def __post_init__(self) -> None:
        self.name = self.name or self.path.name

    def lines(self, newline: str | None = None) -> Iterator[str]:
        return chain.from_iterable(self._chunks(newline))

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines that are not blank, with the number of its first line."""
        number = 1
        for blank, group in groupby(self.lines(), str.isspace):
            lines = list(group)
            if not blank:
                yield number, lines
            number += len(lines)

    def _chunks(self, newline: str | None) -> Iterator[list[str]]:
        encoding = self.encoding or "utf-8"
        number = 0
        try:
            with (
                self.path.open("rb") as raw,
                io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline=newline) as file,
            ):
                while chunk := file.read(_CHUNK):
                    chunk += file.readline(LONGEST_LINE)
                    # A byte-order mark starts the file, or a later line where files were joined.
                    text = chunk.removeprefix("\ufeff").replace("\n\ufeff", "\n") if "\ufeff" in chunk else chunk
                    lines = io.StringIO(text, newline="").readlines()
                    _check(text, lines, number, encoding)
                    self.bytes_read = raw.tell()
                    number += len(lines)
                    yield lines
        except LookupError:
            raise InputError(_("“%(name)s” is not a known text encoding.") % {"name": encoding}) from None
        except UnicodeError:
            raise _not_text(encoding, number + 1) from None
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None


def _check(text: str, lines: list[str], before: int, encoding: str) -> None:
    if "\0" in text or not _decoded(text):
        number, bad = next((n, found[0]) for n, found in enumerate(map(_UNREADABLE.search, lines), before + 1) if found)
        if bad == "\0" and number > 1:
            raise InputError(_("This line holds a NUL character, which is not text. Remove it."), number)
        raise _not_text(encoding, number)
    if lines and len(lines[-1]) > LONGEST_LINE:
        raise InputError(
            _("A line may have at most %(most)d characters.") % {"most": LONGEST_LINE}, before + len(lines)
        )


def _decoded(text: str) -> bool:
    """Whether no byte was left undecoded. This is several times as fast as searching for one."""
    try:
        text.encode("utf-16")
    except UnicodeError:
        return False
    return True


def _not_text(encoding: str, line: int) -> InputError:
    cause = _("This is not %(encoding)s text. Save the file as UTF-8, or name its encoding, such as utf-16 or cp1251.")
    return InputError(cause % {"encoding": encoding.upper()}, line)


@dataclass
class Plan:
    """What a writer is to write, and what it could not."""

    names: Inventory = field(default_factory=dict)  # filled in advance for a format with fixed columns
    withheld: set[str] = field(default_factory=set)  # layers of which no trace may be written
    losses: list[str] = field(default_factory=list)

    def lose(self, passage: Passage, what: str) -> None:
        self.losses.append(f"{passage.excerpt()}: {what}")


class Format(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]]  # the first is given to exports
    shapes: ClassVar[frozenset[Shape]] = frozenset(Shape)
    fixed_columns: ClassVar[bool] = False
    encoding: ClassVar[str] = "utf-8"

    def recognises(self, head: list[str]) -> bool:
        """Whether a file's first lines show this format, for extensions that leave it open."""
        return False

    def carries(self, name: str, shape: Shape) -> bool:
        """Whether it writes an annotation that nobody asked for by name."""
        return shape in self.shapes

    @abstractmethod
    def read(self, source: Source) -> Iterator[Document]: ...

    @abstractmethod
    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None: ...
