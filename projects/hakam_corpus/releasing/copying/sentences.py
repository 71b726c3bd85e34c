"""The CoNLL formats."""

import re
from collections.abc import Iterator
from itertools import count, takewhile
from operator import methodcaller
from sys import intern
from typing import Any, TextIO

from hakam_corpus import formats
from hakam_corpus.document import BLANK, Boundary, Document, Passage
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats import Format, Inventory, Plan, Source, conllu, conllu_lines, conllu_misc
from hakam_corpus.formats.conll2003 import DOCSTART, led_blocks
from hakam_corpus.releasing import packing
from hakam_corpus.releasing.copying.base import Copier, Piece, labels
from hakam_corpus.translation import gettext as _

_NEWDOC = re.compile(r"^#\s*newdoc\b.*\n", re.MULTILINE)
_IS_COMMENT = methodcaller("startswith", "#")


class Documents(Copier):
    """Through the document model, for formats that number their lines across sentences."""

    def __init__(self, form: Format) -> None:
        super().__init__(form)
        self._numbers = count(1)
        self._inventory: Inventory = {}

    def read(self, source: Source) -> Iterator[Piece]:
        for document in self.form.read(source):
            formats.take_stock(document, self._inventory)
            number = next(self._numbers)
            for part, packed in packing.pack(number, document):
                yield self._piece(document, number, part, packed)

    def _piece(self, document: Document, number: int, part: list[Passage], content: Any) -> Piece:
        fields = part[0].markup.fields | document.fields if document.fields else part[0].markup.fields
        name = "" if document.boundary is Boundary.NONE else f"number {number}"
        return Piece(part[0].line, packing.texts(document, part), content, fields, name, labels(part))

    def substance(self, content: Any) -> bytes:
        return packing.substance(content)

    def write(self, contents: list[Any], out: TextIO) -> None:
        self.form.write(packing.unpack(contents), out, plan := Plan(self.form.select({}, self._inventory)))
        if plan.losses:
            raise LossError(plan.losses)


class Treebank(Copier):
    """CoNLL-U and CoNLL-X. Only what opens a document, or declares coreference, is ever added to a sentence's lines."""

    def __init__(self, form: Format) -> None:
        super().__init__(form)
        self._numbers = count(1)

    def read(self, source: Source) -> Iterator[Piece]:
        document = opening = declaration = ""
        for number, lines in source.blocks():
            comments = list(takewhile(_IS_COMMENT, lines))
            if len(comments) == len(lines):
                raise InputError(_("These comments are followed by no words."), number)
            text, _name, fields, title = conllu.said_by(comments)
            text, columns = conllu_lines.skimmed(lines[len(comments) :], number + len(comments), text)
            block = "\n".join([*comments, *[line.rstrip(" \t") for line in lines[len(comments) :]], "\n"])
            if "global.Entity" in block:
                declaration = next(filter(conllu_misc.DECLARED.match, comments), declaration)
            # Chains run through the sentences before any mark, so those are a document too.
            if title is not None or (declaration and not document):
                found = _NEWDOC.search(block)
                document, opening = f"number {next(self._numbers)}", found[0] if found else "# newdoc\n"
            brackets = "".join(conllu_misc.attribute(columns[9], conllu_misc.BRACKETED)) if declaration else ""
            whole = brackets.count("(") != brackets.count(")")
            tags = tuple(map(intern, columns[3])) if columns[3][0] != BLANK else ()
            yield Piece(
                number, (text,), (block.encode(), document, opening, declaration), fields, document, tags, whole
            )

    def substance(self, content: tuple[bytes, str, str, str]) -> bytes:
        return content[0]

    def write(self, contents: list[tuple[bytes, str, str, str]], out: TextIO) -> None:
        last = declared = ""
        for content, document, opening, declaration in contents:
            if document and document != last:
                block = content.decode()
                found, last = _NEWDOC.search(block), document
                if declaration != declared and declaration + "\n" not in block:
                    opening += declaration + "\n"
                block = block[: found.start()] + opening + block[found.end() :] if found else opening + block
                content, declared = block.encode(), declaration
            elif last and not document:  # or it would read as the rest of the document before
                content, last = b"# newdoc\n" + content, " "
            out.buffer.write(content)


class Columns(Documents):
    """CoNLL-2003. Lines are copied, so that a file keeps its separator and its way of marking spans."""

    _layout: tuple[int, bool] | None = None
    _mark = DOCSTART

    def read(self, source: Source) -> Iterator[Piece]:
        blocks = self._blocks(source)
        for document in self.form.read(source):
            number = next(self._numbers)
            for sentence in document.sentences:
                content = next(blocks), 0 if document.boundary is Boundary.NONE else number
                yield self._piece(document, number, [sentence], content)

    def _blocks(self, source: Source) -> Iterator[str]:
        """A second reading, which keeps step with the format's own."""
        first = True
        for number, lead, lines in led_blocks(source):
            self._mark = next((line for line in lead if line.startswith(DOCSTART)), self._mark)
            if lines and first:
                tabs, first = "\t" in lines[0].strip(), False
                layout = len(lines[0].strip().split("\t" if tabs else None)), tabs
                if layout != (self._layout or layout):
                    cause = _("Its columns differ from those of the first file. Convert the files to one layout.")
                    raise InputError(cause, number + len(lead))
                self._layout = layout
            if lines:
                comments = [line for line in lead if not line.startswith(DOCSTART)]
                yield "\n".join([*comments, *lines, "\n"])

    def substance(self, content: tuple[str, int]) -> bytes:
        return content[0].encode()

    def write(self, contents: list[tuple[str, int]], out: TextIO) -> None:
        last, marked = 0, any(document for _block, document in contents)
        for block, document in contents:
            # Once there are marks, a sentence without one would join the document before it.
            out.write(f"{self._mark}\n\n{block}" if marked and (not document or document != last) else block)
            last = document
