"""Plain text. A line break always ends a sentence."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from hakam_corpus import tokenising
from hakam_corpus.document import Boundary, Document, Shape
from hakam_corpus.formats.base import Format, Plan, Source
from hakam_corpus.translation import gettext_noop


class Text(Format):
    name = "text"
    title = gettext_noop("Plain text")
    extensions = (".txt", ".text")
    shapes = frozenset[Shape]()

    def read(self, source: Source) -> Iterator[Document]:
        if source.by_line:
            for number, line in enumerate(source.lines(), 1):
                if text := line.strip():
                    document = tokenising.split(text, Boundary.ROW)
                    for sentence in document.sentences:
                        sentence.line = number
                    yield document
            return
        document = tokenising.split("".join(source.lines(newline="")), Boundary.MARKED, by_line=True)
        document.name = Path(source.name).stem
        number = 1
        for sentence in document.sentences:
            number += sentence.before.count("\n")
            sentence.line = number
        if document.sentences:
            yield document

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        for document in documents:
            text = document.text
            out.write(text if text.endswith("\n") else text + "\n")
