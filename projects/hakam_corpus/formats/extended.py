"""The ten-column layout of Uzbek corpus work.

Document, part, sentence (from 1), token (from 0, through the document), form, POS, phrase label, lemma, entity and
coreference. Neighbours with one entity label are one entity, and the header row is optional.
"""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import TextIO

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Document, Markup, Passage, Shape, Words
from hakam_corpus.errors import InputError
from hakam_corpus.formats import positional
from hakam_corpus.formats.base import Format, Inventory, Plan, Source
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

_SLOTS = (("pos", "xpos", "upos"), ("phrase", "chunk", "parse"), ("lemma",))
_HEADER = "Hujjat ID\tPart №\tGap №\tToken №\tToken\tPOS\tParse bitimi\tLemma\tNE\tCoreference\n"

Row = tuple[int, list[str]]


def _is_word(cells: list[str]) -> bool:
    return len(cells) > 4 and all(cell.strip().isdecimal() for cell in cells[1:4])


class Extended(Format):
    name = "conll2012-extended"
    title = gettext_noop("CoNLL-2012, extended")
    extensions = (".tsv",)
    shapes = frozenset({Shape.COLUMN, Shape.SPANS, Shape.MENTIONS})
    fixed_columns = True

    def recognises(self, head: list[str]) -> bool:
        rows = [line.split("\t") for line in head if line][:6]
        words = [row for row in rows if _is_word(row)]
        return (
            bool(words)
            and len(words[0]) == 10
            and words[0][3].strip() in ("0", "1")
            and " " not in words[0][4]
            and len(words) >= len(rows) - 2
        )

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        return positional.select(_SLOTS, asked, carried)

    def read(self, source: Source) -> Iterator[Document]:
        for (name, part), group in groupby(_rows(source), lambda row: tuple(row[1][:2])):
            rows = list(group)
            sentences = [_sentence(list(each)) for _number, each in groupby(rows, lambda row: row[1][2])]
            yield positional.document(name, part, sentences, [cells[9] for _line, cells in rows])

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        out.write(_HEADER)
        chains = positional.Chains(plan)
        for document, name, part in positional.titled(documents):
            last, tokens = chains.cells(document), map(str, count())
            for index, sentence in enumerate(document.sentences, 1):
                cells = map(positional.dashed, positional.columns(_SLOTS, sentence, plan))
                for *row, token, chain in zip(
                    sentence.words.forms, *cells, _entities(sentence, plan), tokens, last, strict=False
                ):
                    out.write("\t".join([name, part, str(index), token, *row, chain]) + "\n")


def _rows(source: Source) -> Iterator[Row]:
    started = False
    for number, line in enumerate(source.lines(), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if line.isspace() or line.startswith(("#begin", "#end")) or not (started or _is_word(cells) or number > 5):
            continue
        if not _is_word(cells) or len(cells) < 10 or any(cells[10:]) or not cells[4]:
            raise InputError(
                _("Expected 10 columns separated by tabs, with numbers in the second to the fourth."), number
            )
        started = True
        yield number, cells[:10]


def _sentence(rows: list[Row]) -> Passage:
    forms, *cells, entities, _chains = list(zip(*(cells for _line, cells in rows), strict=True))[4:]
    words = Words.spaced(forms)
    outside = ("", BLANK, positional.NOTHING, bio.OUTSIDE)
    tags = [bio.OUTSIDE if cell in outside else cell if bio.is_tag(cell) else f"I-{cell}" for cell in entities]
    columns = positional.read_columns([slot[0] for slot in _SLOTS], cells, forms)
    return Passage(" ".join(forms), words, Markup({}, columns, {"entities": bio.decode(tags, words)}), line=rows[0][0])


def _entities(sentence: Passage, plan: Plan) -> list[str]:
    tags = bio.encode(sentence.markup.spans.get(plan.last(Shape.SPANS), []), sentence, plan.lose)
    for index, tag in enumerate(tags[1:], 1):
        if tag.startswith("B-") and tags[index - 1][2:] == tag[2:]:
            what = _("%(label)s “%(text)s” follows another %(label)s directly. Allowing loss makes them one.")
            plan.lose(sentence, what % {"label": tag[2:], "text": sentence.words.forms[index]})
    return [tag[2:] or positional.NOTHING for tag in tags]
