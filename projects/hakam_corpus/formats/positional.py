"""What the two layouts of CoNLL-2012 share: columns known by their place, and chains in the last one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from hakam_corpus.document import BLANK, Boundary, Document, Markup, Passage, Shape
from hakam_corpus.formats import brackets
from hakam_corpus.formats.base import Inventory, Plan, single

NOTHING = "-"
_PART = "; part "

Slots = Sequence[tuple[str, ...]]  # for each column, the names that may fill it, best first


def select(slots: Slots, asked: Inventory, carried: Inventory) -> Inventory:
    def filling(slot: tuple[str, ...]) -> str | None:
        return next((name for names in (asked, carried) for name in slot if names.get(name) is Shape.COLUMN), None)

    used = set(map(filling, slots))
    names = {
        name: shape
        for name, shape in (carried | asked).items()
        if name in used or shape in (Shape.SPANS, Shape.MENTIONS)
    }
    return single(single(names, Shape.SPANS), Shape.MENTIONS)


def columns(slots: Slots, sentence: Passage, plan: Plan) -> list[Sequence[str]]:
    """A column for each slot, with BLANK where it has no value."""
    names = [next((name for name in slot if name in plan.names), "") for slot in slots]
    return [sentence.markup.columns.get(name) or [BLANK] * len(sentence.words.forms) for name in names]


def dashed(cells: Sequence[str], nothing: str = NOTHING) -> list[str]:
    return [nothing if cell == BLANK else cell for cell in cells]


def read_columns(
    names: Sequence[str], cells: Sequence[Sequence[str]], forms: Sequence[str]
) -> dict[str, Sequence[str]]:
    """A dash is no value, unless the word itself is one."""
    found = {
        name: [
            BLANK if not cell or (cell == NOTHING != form) else cell for cell, form in zip(column, forms, strict=True)
        ]
        for name, column in zip(names, cells, strict=False)
    }
    return {name: column for name, column in found.items() if set(column) - {BLANK, NOTHING}}


def document(name: str, part: str, sentences: list[Passage], chains: list[str]) -> Document:
    """`chains` is the last column of all the sentences."""
    number = part.lstrip("0")
    made = Document(sentences, Boundary.MARKED, name + _PART + number if number else name).lay_out(" ")
    lines = [sentence.line + index for sentence in sentences for index in range(len(sentence.words.forms))]
    made.spread(Markup(mentions={"coreference": brackets.decode(chains, lines.__getitem__)}))
    return made


def titled(documents: Iterable[Document]) -> Iterator[tuple[Document, str, str]]:
    """Each with its name and part. Readers know a document by these, so a repeated name gets the document's number."""
    taken = set()
    for number, document in enumerate(documents, 1):
        name, _mark, part = document.name.partition(_PART)
        name, part = "_".join(name.split()) or f"document_{number}", part if part.isdecimal() else "0"
        while (name, part) in taken:
            name += f"_{number}"
        taken.add((name, part))
        yield document, name, part


class Chains:
    """The last column. Chains are numbered through the file."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._numbers = plan, count(1)

    def cells(self, document: Document) -> Iterator[str]:
        whole = document.joined()
        mentions = whole.markup.mentions.get(self._plan.last(Shape.MENTIONS), [])
        numbers = {chain: str(next(self._numbers)) for chain in dict.fromkeys(each[2] for each in mentions)}
        cells = brackets.encode(
            [(first, last, numbers[chain]) for first, last, chain in mentions], whole, self._plan.lose, "|"
        )
        return (cell or NOTHING for cell in cells)
