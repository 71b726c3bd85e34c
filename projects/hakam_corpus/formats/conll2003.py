"""Columns in the style of CoNLL-2003: a word on each line, its tags after it, a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice, pairwise
from typing import TextIO

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Boundary, Document, Markup, Passage, Shape, Words
from hakam_corpus.errors import InputError
from hakam_corpus.formats.base import Format, Inventory, Plan, Source
from hakam_corpus.formats.conllu_lines import COLUMNS
from hakam_corpus.translation import gettext as _

DOCSTART = "-DOCSTART-"
# Words may begin with #, so only these forms are comments.
_COMMENT = re.compile(r"# (?:[\w.:]+(?: id)? = |id \S+\s+\w+=)")
_TAGGED = re.compile(r"\S+(?:[ \t]+\S+){0,8}[ \t]+(?:[A-Z][A-Z$]*|[BIESLU]-\S+)")
_HEADER = re.compile(
    r"(?:(?:id|n|№)\s+)?(?:token|word|form|so.?z)s?(?:\s+(?:[ux]?pos|tag|teg|chunk|ner?|label|entity)s?)+",
    re.IGNORECASE,
)
_TABS, _SPACES = re.compile(r" *\t[ \t]*"), re.compile(r"[ \t]+")

Block = tuple[int, list[str]]


class Conll2003(Format):
    name = "conll2003"
    title = "CoNLL-2003"
    extensions = (".conll", ".conll2003", ".bio", ".iob", ".iob2")
    shapes = frozenset({Shape.COLUMN, Shape.SPANS})
    fixed_columns = True

    def recognises(self, head: list[str]) -> bool:
        lines = [line for line in head if line and not _COMMENT.match(line) and not _HEADER.fullmatch(line)]
        tagged = [line for line in lines if _TAGGED.fullmatch(line)]
        if not tagged or lines[0].startswith(DOCSTART):
            return bool(lines) and lines[0].startswith(DOCSTART)
        regular = Counter(len(line.split()) for line in tagged).most_common(1)[0][1] >= 0.7 * len(lines)
        return regular and ("" in head or all(bio.is_tag(line.split()[-1]) for line in tagged))

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        tags = {name: shape for name, shape in carried.items() if name in ("upos", *asked) or name not in COLUMNS}
        return super().select(asked, tags)

    def read(self, source: Source) -> Iterator[Document]:
        blocks = _sentences(source)
        head = list(islice(blocks, 500))
        layout = _Layout.of([block for block in head if block[1]], source)
        # Some files put the mark after each document, so that the first has none before it.
        document = None if all(lines for _number, lines in head) else Document([], Boundary.MARKED)
        for number, lines in chain(head, blocks):
            if not lines:
                if document and document.sentences:
                    yield document.lay_out(" ")
                document = Document([], Boundary.MARKED)
            elif document:
                document.sentences.append(layout.sentence(lines, number))
            else:
                yield Document([layout.sentence(lines, number)])
        if document and document.sentences:
            yield document.lay_out(" ")

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        places = count(2, 2)  # in a line's cells and the tabs between them
        columns = [(next(places), name) for name, shape in plan.names.items() if shape is Shape.COLUMN]
        layers = [(next(places), name) for name, shape in plan.names.items() if shape is Shape.SPANS]
        line = ["", *["\t", BLANK] * (len(columns) + len(layers)), "\n"]
        start = "\t".join([DOCSTART, *["-X-"] * len(columns), *[bio.OUTSIDE] * len(layers)]) + "\n\n"
        marked = False
        for document in documents:
            # Once there are marks, a sentence without one would join the document before it.
            if marked := marked or document.boundary is Boundary.MARKED:
                out.write(start)
            for sentence in document.sentences:
                markup, size = sentence.markup, len(sentence.words.forms)
                # Filled a column at a time, a sentence's lines need one join instead of one each.
                pieces = line * size
                pieces[:: len(line)] = sentence.words.forms
                for at, name in columns:
                    if name in markup.columns:
                        pieces[at :: len(line)] = markup.columns[name]
                for at, name in layers:
                    if name in markup.spans:
                        pieces[at :: len(line)] = bio.encode(markup.spans[name], sentence, plan.lose)
                out.write("".join(pieces) + "\n")


def led_blocks(source: Source) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each block's first line number, the document marks and comments that lead it, and its words' lines."""
    first = True
    for number, lines in source.blocks():
        if lines[0].startswith("# global.columns"):
            raise InputError(_("This is CoNLL-U Plus, which Hakam does not read."), number)
        if first and _HEADER.fullmatch(lines[0].strip()):
            number, lines = number + 1, lines[1:]
        first, lead = False, []
        while lines and (lines[0].startswith(DOCSTART) or _COMMENT.match(lines[0])):
            lead.append(lines.pop(0))
        yield number, lead, lines


def _sentences(source: Source) -> Iterator[Block]:
    """Each sentence's lines. A block without lines marks the start of a document."""
    for number, lead, lines in led_blocks(source):
        for offset, line in enumerate(lead):
            if line.startswith(DOCSTART):
                yield number + offset, []
        if lines:
            yield number + len(lead), lines


@dataclass
class _Layout:
    """What the columns are, as the first sentences show it."""

    separator: re.Pattern[str]
    width: int
    first: int  # the column of the words; a column of word numbers may stand before it
    names: list[str]  # of the columns between the word and the spans
    spans: bool  # the last column marks spans
    bare: bool  # with labels alone (PER, not B-PER), so that neighbours with one label are one span

    @classmethod
    def of(cls, blocks: list[Block], source: Source) -> "_Layout":
        lines = [line.strip(" \t") for _number, block in blocks for line in block] or [""]
        separator = _TABS if 2 * sum("\t" in line for line in lines) > len(lines) else _SPACES
        rows = list(map(separator.split, lines))
        width = Counter(map(len, rows)).most_common(1)[0][0]
        counts = [int(row[0]) if row[0].isdecimal() and len(row[0]) < 10 else -9 for row in rows]
        numbered = min(counts) >= 0 and len(rows) > 1 and all(b - a == 1 or b <= 1 for a, b in pairwise(counts))
        first = int(numbered and width > 2)
        last = [row[-1] for row in rows if len(row) == width > 1 and row[-1] != BLANK]
        outside = sum(tag.upper() == bio.OUTSIDE for tag in last)
        tags = sum(map(bio.is_tag, last))
        wanted = set(source.expected.values())
        only_spans = Shape.SPANS in wanted and Shape.COLUMN not in wanted
        spans = bool(last) and (2 * tags >= len(last) or (only_spans and outside > 0))
        between = range(first + 2, width + 1 - spans)
        names = [
            name or f"column{number}"
            for name, number in zip(chain(["pos", "chunk"], [""] * width), between, strict=False)
        ]
        return cls(separator, width, first, names, spans, bare=tags == outside < len(last))

    def sentence(self, lines: list[str], number: int) -> Passage:
        forms, *cells = self._columns(lines, number)[self.first :]
        words = Words.spaced(forms)
        markup = Markup({}, dict(zip(self.names, cells, strict=False)), {})
        if self.spans and cells[-1].count(BLANK) < len(forms):
            tags = [tag if bio.is_tag(tag) else "I-" + tag for tag in cells[-1]] if self.bare else cells[-1]
            markup.spans["entities"] = bio.decode(tags, words, number, line_step=1)
        return Passage(" ".join(forms), words, markup, line=number)

    @cached_property
    def _regular(self) -> re.Pattern[str]:
        """Lines with one character between their cells, which can be split all at once."""
        gap = "\t" if self.separator is _TABS else "[ \t]"
        return re.compile(rf"(?:\S++(?:{gap}\S++){{{self.width - 1}}}\n)++")

    def _columns(self, lines: list[str], number: int) -> list[Sequence[str]]:
        if self._regular.fullmatch(joined := "\n".join(lines) + "\n"):
            cells = joined.split()
            return [cells[column :: self.width] for column in range(self.width)]
        rows = [self.separator.split(line.strip(" \t")) for line in lines]
        for offset, row in enumerate(rows):
            if len(row) != self.width:
                cause = _("Expected %(width)d columns as on the other lines, found %(count)d.")
                raise InputError(cause % {"width": self.width, "count": len(row)}, number + offset)
        return list(zip(*rows, strict=True))
