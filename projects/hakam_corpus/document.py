"""The one document model that every format reads to and writes from. Offsets are code points, end exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from itertools import accumulate, pairwise
from operator import add
from typing import Any, Self

from msgspec import Struct, field

from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

BLANK = "_"
_NUMERALS = tuple(map(str, range(5000)))

Span = tuple[int, int, str]
Mention = tuple[int, int, str]  # the indexes of its first and last word, and its chain's name within the document
Relation = tuple[int, int, int, int, str]  # the start and end of its source, those of its target, and its label


class Shape(StrEnum):
    """The ways in which a file holds annotations. Formats know shapes, and each layer kind has one."""

    FIELD = "fields"
    COLUMN = "columns"
    SPANS = "spans"
    MENTIONS = "mentions"
    RELATIONS = "relations"


class Boundary(StrEnum):
    """What a file said about where a document begins and ends."""

    MARKED = "marked"
    ROW = "row"
    NONE = "none"
    TUPLE = "tuple"  # in a project: it has no sentences, and sets other texts side by side


class Words(Struct, array_like=True, gc=False):
    """The words of a text. Those inside a multiword token share its offsets."""

    forms: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    first_id: int = 1
    own_ids: tuple[int, ...] = ()  # once mending has made them irregular
    others: Sequence[tuple[str, str]] = ()  # the CoNLL-U id and form of each multiword token and empty node

    @property
    def ids(self) -> range | tuple[int, ...]:
        """Stable, and unique within the document."""
        return self.own_ids or range(self.first_id, self.first_id + len(self.forms))

    @property
    def keys(self) -> tuple[str, ...]:
        """The ids as text, as JSON objects and CoNLL columns hold them."""
        end = self.first_id + len(self.forms)
        return numerals(self.ids) if self.own_ids or end > len(_NUMERALS) else _NUMERALS[self.first_id : end]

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
    # These belong to the sentence in which they start, and may reach outside it.
    mentions: dict[str, list[Mention]] = {}
    relations: dict[str, list[Relation]] = {}
    # CoNLL-U's comment lines, and its lines for multiword tokens and empty nodes, as they came.
    comments: list[str] | None = None
    conllu_rows: Sequence[str] = ()

    def part(self, shape: Shape) -> dict[str, Any]:
        part: dict[str, Any] = getattr(self, shape)
        return part

    def drop(self, name: str) -> None:
        for part in (self.fields, self.columns, self.spans, self.mentions, self.relations):
            part.pop(name, None)


class Passage(Struct, gc=False):
    """A sentence, or a document's sentences joined. Its offsets count from its own first character."""

    text: str
    words: Words
    markup: Markup = field(default_factory=Markup)
    name: str = ""
    before: str = ""  # the white space between the sentence and what precedes it
    start: int = 0  # in the document
    line: int = 0  # in the file, for messages
    edition: int = 0  # how often its text or words have been mended

    def excerpt(self) -> str:
        text = " ".join(self.text.split())
        return (f"{self.name} " if self.name else "") + f"“{text[:60]}{'…' if len(text) > 60 else ''}”"


class Quoted(Struct, frozen=True, gc=False):
    """One of a tuple's texts: its id in the file that it came from, and its place in the tuple's text."""

    name: str
    start: int
    end: int


class Lineup(Passage, gc=False):
    """A tuple's texts as one passage, so that whatever lists or searches items can show it."""

    units: Sequence[Quoted] = ()  # in the order shown
    group: str = ""  # what they have in common, such as the source that they translate

    @classmethod
    def of(cls, passages: Iterable[Passage], group: str = "") -> Self:
        text, edition, units = "", 0, []
        forms: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for each in passages:
            text += " | " * bool(text)
            units.append(Quoted(each.name, len(text), len(text) + len(each.text)))
            forms += each.words.forms
            starts += [start + len(text) for start in each.words.starts]
            ends += [end + len(text) for end in each.words.ends]
            text, edition = text + each.text, edition + each.edition
        return cls(text, Words(forms, starts, ends), edition=edition, units=units, group=group)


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
        """The whole document as one passage. It has the annotations that any sentence has."""
        first = self.sentences[0]
        markup = Markup({**first.markup.fields, **self.fields})
        forms: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        columns: dict[str, list[str]] = {name: [] for each in self.sentences for name in each.markup.columns}
        for sentence, shift in zip(self.sentences, self._shifts(), strict=True):
            for name, mentions in sentence.markup.mentions.items():
                markup.mentions.setdefault(name, []).extend(shifted(mentions, len(forms)))
            for name, relations in sentence.markup.relations.items():
                markup.relations.setdefault(name, []).extend(shifted(relations, shift))
            forms += sentence.words.forms
            starts += [start + shift for start in sentence.words.starts]
            ends += [end + shift for end in sentence.words.ends]
            for name, cells in columns.items():
                cells += sentence.markup.columns.get(name) or [BLANK] * len(sentence.words.forms)
            for name, spans in sentence.markup.spans.items():
                markup.spans.setdefault(name, []).extend(shifted(spans, shift))
        markup.columns.update(columns)
        words = Words(forms, starts, ends, first.words.first_id)
        if (edition := sum(sentence.edition for sentence in self.sentences)) or any(
            each.words.own_ids for each in self.sentences
        ):
            words.own_ids = tuple(key for sentence in self.sentences for key in sentence.words.ids)
        return Passage(self.text, words, markup, self.name, line=first.line, edition=edition)

    def spread(self, markup: Markup) -> None:
        """The reverse of `joined`: hand each sentence its part of markup that covers the whole document."""
        self.fields.update(markup.fields)
        counts = list(accumulate((len(sentence.words.forms) for sentence in self.sentences), initial=0))
        for sentence, (first, last) in zip(self.sentences, pairwise(counts), strict=True):
            sentence.markup.columns.update({name: cells[first:last] for name, cells in markup.columns.items()})
            sentence.markup.spans.update({name: [] for name in markup.spans})
            sentence.markup.mentions.update({name: [] for name in markup.mentions})
            sentence.markup.relations.update({name: [] for name in markup.relations})
        shifts = self._shifts()
        for shape, bounds in ((Shape.MENTIONS, counts[:-1]), (Shape.RELATIONS, shifts)):
            for name, found in markup.part(shape).items():
                for each in found:
                    index = bisect_right(bounds, each[0]) - 1
                    self.sentences[index].markup.part(shape)[name] += shifted([each], -bounds[index])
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


def numerals(numbers: range | tuple[int, ...]) -> tuple[str, ...]:
    if type(numbers) is range and numbers.stop <= len(_NUMERALS):
        return _NUMERALS[numbers.start : numbers.stop]
    return tuple(map(str, numbers))


def without_spaces(text: str) -> str:
    return text.replace(" ", "") if text.isprintable() else "".join(text.split())  # no other space is printable


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch of text without the white space at its edges."""
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())


def shifted(found: Iterable[Sequence[Any]], by: int) -> list[Any]:
    """Spans, mentions or relations, moved along."""
    return [(*[number + by for number in each[:-1]], each[-1]) for each in found]


def code_points(text: str) -> Callable[[int], int]:
    """Turns an offset in UTF-16 units, as JavaScript counts, into one in code points."""
    wide = [at + count for count, at in enumerate(at for at, letter in enumerate(text) if letter > "\uffff")]
    return lambda offset: offset - bisect_left(wide, offset)


def outer_first(spans: Iterable[Span]) -> list[Span]:
    """In reading order, each span before those inside it."""
    return sorted(spans, key=lambda span: (span[0], -span[1], span[2]))
