"""What a file format provides, and what it is given to read from and write to."""

import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import ClassVar, TextIO

from hakam_corpus.document import Document, Passage, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.progress import Progress, silent
from hakam_corpus.translation import gettext as _

LONGEST_LINE = 10_000_000
_SHAPES = tuple(Shape)
_CHUNK = 1 << 18
_UNREADABLE = re.compile("[\0\udc80-\udcff]")

# The names of the annotations in some documents, with their shapes, in the order met.
Inventory = dict[str, Shape]


def take_stock(document: Document, inventory: Inventory) -> None:
    for name in document.fields:
        inventory.setdefault(name, Shape.FIELD)
    for sentence in document.sentences:
        markup = sentence.markup
        parts: tuple[Iterable[str], ...] = (
            markup.fields,
            markup.columns,
            markup.spans,
            markup.mentions,
            markup.relations,
        )
        for shape, part in zip(_SHAPES, parts, strict=True):
            for name in part:
                if name not in inventory:
                    inventory[name] = shape


def single(names: Inventory, shape: Shape) -> Inventory:
    """For a format with room for one of a shape. The last stays, since what is asked for follows what is carried."""
    extra = [name for name, each in names.items() if each is shape][:-1]
    return {name: each for name, each in names.items() if name not in extra}


@dataclass
class Source:
    """A file to read, and the choices that the file cannot make for itself."""

    path: Path
    name: str = ""  # for messages; the path's own name by default
    format: str = ""  # recognised from the file by default
    encoding: str = ""  # by default UTF-8, or UTF-16 where the file's first bytes say so
    text_column: str = ""
    by_line: bool = False  # each line of a text file is a document
    whole: bool = False  # sentences without document marks are one document
    expected: Inventory = field(default_factory=dict)  # settles what a list or a MISC attribute means
    notes: list[str] = field(default_factory=list)
    companion: Path | None = None  # the text that a file of annotations is about
    annotator: str | None = None  # whose work to read from a file that holds several people's; by default everyone's
    headings: tuple[str, ...] = ()  # by which a table's header is known, if not by a column of text
    bytes_read: int = 0
    progress: Progress = silent  # through its bytes
    verbatim: bool = False  # cells keep an apostrophe that guards them against being run as a formula

    def __post_init__(self) -> None:
        self.name = self.name or self.path.name
        self._decoding, self._lines_read = "", 0

    def lines(self, newline: str | None = None) -> Iterator[str]:
        return chain.from_iterable(self._chunks(newline))

    def bare_lines(self) -> Iterator[list[str]]:
        """Runs of lines without their line ends, at half the cost of `lines`."""
        number = 0
        for text in self.texts():
            lines = text.split("\n")
            if not lines[-1] and len(lines) > 1:
                lines.pop()
            _check(text, lines, number, self._decoding)
            self._lines_read = number = number + len(lines)
            yield lines

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines that are not blank, without their line ends, and with the number of its first line."""
        number, lines = 1, list[str]()
        for run in chain(self.bare_lines(), [[""]]):
            done, searched = 0, len(lines)
            lines += ["" if line.isspace() else line for line in run] if any(map(str.isspace, run)) else run
            lines.append("")
            while (end := lines.index("", searched)) < len(lines) - 1:
                if end > done:
                    yield number + done, lines[done:end]
                done = searched = end + 1
            del lines[-1], lines[:done]
            number += done

    def _chunks(self, newline: str | None) -> Iterator[list[str]]:
        number = 0
        for text in self.texts(newline):
            lines = io.StringIO(text, newline="").readlines()
            _check(text, lines, number, self._decoding)
            number += len(lines)
            self._lines_read = number
            yield lines

    def texts(self, newline: str | None = None) -> Iterator[str]:
        """Runs of whole lines, unchecked."""
        encoding, self._lines_read = self.encoding or "utf-8", 0
        try:
            with self.path.open("rb") as raw:
                encoding = self._decoding = self.encoding or json.detect_encoding(raw.peek(4)[:4]).removesuffix("-sig")
                file = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline=newline)
                while chunk := file.read(_CHUNK):
                    chunk += file.readline(LONGEST_LINE)
                    self.bytes_read = raw.tell()
                    self.progress(self.bytes_read / max(self.path.stat().st_size, self.bytes_read))
                    # A byte-order mark starts the file, or a later line where files were joined.
                    yield chunk.removeprefix("\ufeff").replace("\n\ufeff", "\n") if "\ufeff" in chunk else chunk
        except LookupError:
            raise InputError(_("“%(name)s” is not a known text encoding.") % {"name": encoding}) from None
        except UnicodeError:
            raise _not_text(encoding, self._lines_read + 1) from None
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
    cause = _("This is not %(encoding)s text. Save the file as UTF-8, or name its encoding, such as cp1251.")
    return InputError(cause % {"encoding": encoding.upper()}, line)


@dataclass
class Plan:
    """What a writer is to write, and what it could not."""

    names: Inventory = field(default_factory=dict)  # filled in advance for a format with fixed columns
    layers: Inventory = field(default_factory=dict)  # of these, only what the markup has may be written
    losses: list[str] = field(default_factory=list)
    words: bool = False  # a table has the tokens even if nothing annotates them

    def last(self, shape: Shape, among: Iterable[str] | None = None) -> str:
        """The name that a format with room for one of this shape writes."""
        names = [name for name, each in self.names.items() if each is shape]
        return ([name for name in among if name in names] or list(among) if among is not None else names or [""])[-1]

    def lose(self, passage: Passage, what: str) -> None:
        self.losses.append(f"{passage.excerpt()}: {what}")


class Format(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    extensions: ClassVar[tuple[str, ...]] = ()  # the first is given to exports
    shapes: ClassVar[frozenset[Shape]] = frozenset(Shape)  # those that it can write
    fixed_columns: ClassVar[bool] = False
    encoding: ClassVar[str] = "utf-8"

    def recognises(self, head: list[str]) -> bool:
        """Whether a file's first lines show this format, for extensions that leave it open."""
        return False

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        """What it writes of the annotations that were asked for, and of those that merely came along."""
        return {name: shape for name, shape in (carried | asked).items() if shape in self.shapes}

    def annotators(self, source: Source) -> list[str]:
        """The people whose work the file holds, if it names them."""
        return []

    @abstractmethod
    def read(self, source: Source) -> Iterator[Document]: ...

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        raise InputError(_("Hakam reads %(format)s files, but does not write them.") % {"format": self.title})
