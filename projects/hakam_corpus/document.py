"""The one document model that every format reads to and writes from. Offsets are code points, end exclusive."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import add
from typing import Any, Self

from msgspec import Struct, field

from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

BLANK = "_"

Span = tuple[int, int, str]


class Shape(StrEnum):
    """The ways in which a file holds annotations. Formats know shapes, and each layer kind has one."""

    FIELD = "fields"
    COLUMN = "columns"
    SPANS = "spans"


class Boundary(StrEnum):
    """What a file said about where a document begins and ends."""

    MARKED = "marked"
    ROW = "row"
    NONE = "none"


class Words(Struct, array_like=True, gc=False):
    """The words of a text. Those inside a multiword token share its offsets."""

    forms: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    first_id: int = 1

    @property
    def ids(self) -> range:
        """Stable, and unique within the document."""
        return range(self.first_id, self.first_id + len(self.forms))

    @property
    def keys(self) -> tuple[str, ...]:
        """The ids as text, as JSON objects and CoNLL columns hold them."""
        return numerals(self.ids)

    @classmethod
    def spaced(cls, forms: Sequence[str]) -> Self:
        """The words of `" ".join(forms)`."""
        lengths = list(map(len, forms))
        starts = list(map(add, accumulate(lengths, initial=0), range(len(lengths))))
        return cls(forms, starts, list(map(add, starts, lengths)))

    @classmethod
    def located(cls, forms: Sequence[str], text: str) -> Self | None:
        """The forms found in the text, or None if they do not spell it."""
        joined = "".join(forms)
        if joined != text.replace(" ", "") and without_spaces(joined) != without_spaces(text):
            return None
        starts, ends, end = [], [], 0
        for form in forms:
            start = text.find(form, end)
            if start < 0:
                return None
            end = start + len(form)
            starts.append(start)
            ends.append(end)
        return cls(forms, starts, ends)


class Markup(Struct, omit_defaults=True, gc=False):
    """Everything that a file says about a text besides its words, by shape and then by name."""

    fields: dict[str, Any] = {}
    columns: dict[str, Sequence[str]] = {}
    spans: dict[str, list[Span]] = {}
    # CoNLL-U's comment lines, and its lines for multiword tokens and empty nodes, as they came.
    comments: list[str] | None = None
    conllu_rows: Sequence[str] = ()

    def part(self, shape: Shape) -> dict[str, Any]:
        part: dict[str, Any] = getattr(self, shape)
        return part


class Passage(Struct, gc=False):
    """A sentence, or a document's sentences joined. Its offsets count from its own first character."""

    text: str
    words: Words
    markup: Markup = field(default_factory=Markup)
    name: str = ""
    before: str = ""  # the white space between the sentence and what precedes it
    start: int = 0  # in the document
    line: int = 0  # in the file, for messages

    def excerpt(self) -> str:
        text = " ".join(self.text.split())
        return (f"{self.name} " if self.name else "") + f"“{text[:60]}{'…' if len(text) > 60 else ''}”"


class Document(Struct, gc=False):
    """Sentences that belong together. Where a file marks no boundaries, each sentence is a document."""

    sentences: list[Passage]
    boundary: Boundary = Boundary.NONE
    name: str = ""
    fields: dict[str, Any] = {}
    after: str = ""  # the white space after the last sentence
    in_parts: bool = False  # a row that one record cannot hold, so that each sentence gets its own

    @property
    def text(self) -> str:
        return "".join([sentence.before + sentence.text for sentence in self.sentences]) + self.after

    def lay_out(self, separator: str = "") -> Self:
        """Give the sentences their offsets and word ids, with `separator` between any that have no spacing."""
        offset, word_id = 0, 1
        for sentence in self.sentences:
            if offset and not sentence.before:
                sentence.before = separator
            sentence.start = offset + len(sentence.before)
            sentence.words.first_id = word_id
            offset = sentence.start + len(sentence.text)
            word_id += len(sentence.words.forms)
        return self

    def joined(self) -> Passage:
        """The whole document as one passage. It has the columns and spans that any sentence has."""
        first = self.sentences[0]
        markup = Markup({**first.markup.fields, **self.fields})
        forms: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        columns: dict[str, list[str]] = {name: [] for each in self.sentences for name in each.markup.columns}
        for sentence, shift in zip(self.sentences, self._shifts(), strict=True):
            forms += sentence.words.forms
            starts += [start + shift for start in sentence.words.starts]
            ends += [end + shift for end in sentence.words.ends]
            for name, cells in columns.items():
                cells += sentence.markup.columns.get(name) or [BLANK] * len(sentence.words.forms)
            for name, spans in sentence.markup.spans.items():
                markup.spans.setdefault(name, []).extend((a + shift, b + shift, label) for a, b, label in spans)
        markup.columns.update(columns)
        return Passage(self.text, Words(forms, starts, ends, first.words.first_id), markup, self.name, line=first.line)

    def spread(self, markup: Markup) -> None:
        """The reverse of `joined`: hand each sentence its part of markup that covers the whole document."""
        self.fields.update(markup.fields)
        counts = accumulate((len(sentence.words.forms) for sentence in self.sentences), initial=0)
        for sentence, (first, last) in zip(self.sentences, pairwise(counts), strict=True):
            sentence.markup.columns.update({name: cells[first:last] for name, cells in markup.columns.items()})
            sentence.markup.spans.update({name: [] for name in markup.spans})
        shifts = self._shifts()
        for name, spans in markup.spans.items():
            for start, end, label in spans:
                index = bisect_right(shifts, start) - 1
                sentence, shift = self.sentences[index], shifts[index]
                if end - shift > len(sentence.text):
                    cause = _("The span “%(text)s” runs across the end of a sentence.")
                    raise InputError(cause % {"text": self.text[start:end]}, sentence.line)
                sentence.markup.spans[name].append((start - shift, end - shift, label))

    def join_under(self, spans: Iterable[Span]) -> None:
        """Make one sentence of those that a span of the whole document runs across."""
        for start, end, _label in spans:
            shifts = self._shifts()
            inside = slice(bisect_right(shifts, start) - 1, bisect_right(shifts, end - 1))
            first, *rest = self.sentences[inside]
            if rest:
                before, first.before = first.before, ""
                one = Document([first, *rest], name=first.name).joined()
                one.before, one.start = before, first.start
                # Their heads and multiword tokens count words from each sentence's start, and no longer hold.
                for name in ("head", "deprel", "deps"):
                    one.markup.columns.pop(name, None)
                self.sentences[inside] = [one]

    def _shifts(self) -> list[int]:
        shifts, offset = [], 0
        for sentence in self.sentences:
            shifts.append(offset + len(sentence.before))
            offset = shifts[-1] + len(sentence.text)
        return shifts


@lru_cache(maxsize=256)
def numerals(numbers: range) -> tuple[str, ...]:
    return tuple(map(str, numbers))


def without_spaces(text: str) -> str:
    return "".join(text.split())


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch of text without the white space at its edges."""
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def outer_first(spans: Iterable[Span]) -> list[Span]:
    """In reading order, each span before those inside it."""
    return sorted(spans, key=lambda span: (span[0], -span[1], span[2]))
