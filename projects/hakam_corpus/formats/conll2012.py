"""CoNLL-2012 (Pradhan et al. 2012), also in the short forms that scorers take: few columns, and any chain names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import TextIO

from hakam_corpus.document import Document, Markup, Passage, Shape, Words, outer_first
from hakam_corpus.errors import InputError
from hakam_corpus.formats import brackets, positional
from hakam_corpus.formats.base import Format, Inventory, Plan, Source
from hakam_corpus.translation import gettext as _

_SLOTS = (("pos", "xpos", "upos"), ("parse",), ("lemma",), ("frameset",), ("sense",), ("speaker",), ("arguments",))
_ENTITY_COLUMN = 10
_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?;?\s*(?:;\s*part\s*(\d+))?\s*")
_CHAINS = re.compile(r"[-_]?|[^*\s]*[()][^*\s]*")


class Conll2012(Format):
    name = "conll2012"
    title = "CoNLL-2012"
    extensions = (".conll2012", ".v4_gold_conll", ".gold_conll", ".key", ".response")
    shapes = frozenset({Shape.COLUMN, Shape.SPANS, Shape.MENTIONS})
    fixed_columns = True

    def recognises(self, head: list[str]) -> bool:
        return bool(_BEGIN.fullmatch(next(filter(None, head), "")))

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        return positional.select(_SLOTS, asked, carried)

    def read(self, source: Source) -> Iterator[Document]:
        title, begun = ("", ""), 0
        sentences: list[Passage] = []
        chains: list[str] = []
        rows: list[list[str]] = []
        for number, line in enumerate(chain(source.lines(), [""]), 1):
            if line.strip() and (not line.startswith("#") or (begun and _is_word(line))):
                rows.append(_cells(line))
                continue
            if rows:
                sentences.append(_sentence(rows, number - len(rows)))
                chains += [row[-1] for row in rows]
                rows = []
            begins = _BEGIN.fullmatch(line)
            if begins or not line or re.match(r"#\s*end document", line):
                if sentences:
                    yield positional.document(*title, sentences, chains)
                if begun and not line:
                    source.notes.append(
                        _("%(file)s: the document on line %(line)d has no #end document.")
                        % {"file": source.name, "line": begun}
                    )
                title, begun, sentences, chains = (
                    (begins[1], begins[2] or "") if begins else ("", ""),
                    number if begins else 0,
                    [],
                    [],
                )

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        chains = positional.Chains(plan)
        for document, name, part in positional.titled(documents):
            out.write(f"#begin document ({name}); part {part:0>3}\n")
            last = chains.cells(document)
            for sentence in document.sentences:
                forms = sentence.words.forms
                pos, parse, *rest, arguments = positional.columns(_SLOTS, sentence, plan)
                cells: list[Sequence[str]] = [
                    positional.dashed(pos),
                    positional.dashed(parse, "*"),
                    *map(positional.dashed, rest),
                    _entities(sentence, plan),
                ]
                forms, *cells = (_unspaced(each, sentence, plan) for each in (forms, *cells))
                cells += [[cell.replace(" ", "\t") for cell in arguments]] if set(arguments) != {"_"} else []
                rows = zip(map(str, range(len(forms))), forms, *cells, last, strict=False)
                out.write("".join("\t".join((name, part, *row)) + "\n" for row in rows) + "\n")
            out.write("#end document\n")


def _is_word(line: str) -> bool:
    """In the short forms a word can start its line, and may be a hashtag."""
    cells = line.split()
    return len(cells) > 1 and bool(_CHAINS.fullmatch(cells[-1])) and not re.match(r"#\s*(?:begin|end) document", line)


def _unspaced(cells: Sequence[str], sentence: Passage, plan: Plan) -> Sequence[str]:
    for cell in (each for each in cells if " " in each):
        what = _("“%(text)s” holds a space, at which this format starts a new column. Allowing loss writes _ for it.")
        plan.lose(sentence, what % {"text": cell})
    return [cell.replace(" ", "_") for cell in cells]


def _cells(line: str) -> list[str]:
    """The last is the chains, which some files leave empty."""
    cells = (
        [cell.strip() for cell in line.strip().split("\t")]
        if "\t" in line.strip() and "  " not in line
        else line.split()
    )
    is_word = len(cells) == 4 and line.rstrip("\n").endswith("\t")
    emptied = line.rstrip("\n").endswith("\t") and cells[-1] == "_"
    return [*cells, ""] if is_word or emptied or not _CHAINS.fullmatch(cells[-1]) else cells


def _sentence(rows: list[list[str]], line: int) -> Passage:
    width = len(rows[0])
    for offset, row in enumerate(rows):
        if len(row) != width or width < 2:
            cause = _("Expected %(width)d columns as on the other lines, found %(count)d.")
            raise InputError(cause % {"width": max(width, 2), "count": len(row)}, line + offset)
    cells: list[Sequence[str]] = list(zip(*rows, strict=True))
    forms = [form or "_" for form in cells[min(3, width - 2)]]
    words = Words.spaced(forms)
    names = [slot[0] for slot in _SLOTS]
    between = cells[4 : min(_ENTITY_COLUMN, width - 1)]
    if len(between) > 1 and set(between[1]) == {"*"}:
        between[1] = ["_"] * len(forms)
    if width > _ENTITY_COLUMN + 2:
        between.append([" ".join(row[_ENTITY_COLUMN + 1 : -1]) for row in rows])
    markup = Markup(columns=positional.read_columns(names, between, forms))
    if width > _ENTITY_COLUMN + 1 and set(cells[_ENTITY_COLUMN]) - {"_", "-"}:
        markup.spans["entities"] = _spans(cells[_ENTITY_COLUMN], words, line)
    return Passage(" ".join(forms), words, markup, line=line)


def _spans(cells: Sequence[str], words: Words, line: int) -> list[tuple[int, int, str]]:
    """From `(PER*`, `*`, `*)`, whose closing brackets have no names."""
    named, unclosed = [], []
    for cell in cells:
        opened = re.findall(r"\(([^()*]+)", cell)
        unclosed += opened
        closed = [unclosed.pop() if unclosed else "*" for _bracket in range(cell.count(")"))]
        named.append("|".join([*(f"({name}" for name in opened), *(f"{name})" for name in closed)]))
    return outer_first(set(brackets.to_spans(brackets.decode(named, line.__add__), words)))


def _entities(sentence: Passage, plan: Plan) -> list[str]:
    spans = sentence.markup.spans.get(plan.last(Shape.SPANS))
    if spans is None:
        return list(repeat(positional.NOTHING, len(sentence.words.forms)))
    opens, closes = [""] * len(sentence.words.forms), [""] * len(sentence.words.forms)
    ends: list[int] = []
    for first, last, label in sorted(
        brackets.from_spans(spans, sentence, plan.lose), key=lambda each: (each[0], -each[1])
    ):
        ends = [end for end in ends if end >= first]
        if any(end < last for end in ends):
            what = _("“%(text)s” crosses another of its kind. Allowing loss leaves it out.")
            plan.lose(sentence, what % {"text": " ".join(sentence.words.forms[first : last + 1])})
            continue
        ends.append(last)
        opens[first] += f"({label}"
        closes[last] += ")"
    return [
        start + end if start and end == ")" and start.count("(") == 1 else f"{start}*{end}"
        for start, end in zip(opens, closes, strict=True)
    ]
