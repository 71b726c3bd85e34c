"""CoNLL-X (Buchholz and Marsi 2006): ten columns, and no comments. Its coarse and fine tags are `upos` and `xpos`."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from hakam_corpus.document import Document, Shape
from hakam_corpus.formats import conllu_lines
from hakam_corpus.formats.base import Format, Inventory, Plan, Source

COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "phead", "pdeprel")


class Conllx(Format):
    name = "conllx"
    title = "CoNLL-X"
    extensions = (".conllx",)
    shapes = frozenset({Shape.COLUMN})

    def recognises(self, head: list[str]) -> bool:
        rows = [line.split("\t") for line in head if line]
        plain = all(row[0].isdecimal() and "=" not in row[-1] for row in rows)
        return bool(rows) and plain and len(rows[0]) == 10 and rows[0][0] == "1"

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        names = (*COLUMNS, *([] if "xpos" in asked | carried else ["pos"]))
        return {name: shape for name, shape in super().select(asked, carried).items() if name in names}

    def read(self, source: Source) -> Iterator[Document]:
        for number, lines in source.blocks():
            yield Document([conllu_lines.sentence(lines, number, COLUMNS, None)])

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        for document in documents:
            for sentence in document.sentences:
                columns = conllu_lines.with_own_tags(sentence.markup.columns)
                out.write("\n".join([*conllu_lines.word_lines(sentence, columns, COLUMNS), "\n"]))
