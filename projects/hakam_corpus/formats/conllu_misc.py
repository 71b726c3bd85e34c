"""What CoNLL-U keeps in MISC: named entities, coreference as CorefUD writes it, and columns beyond the ten.

An attribute that still says what the annotation says is left as it came, with whatever else it holds.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, pairwise

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Document, Markup, Mention, Passage, Shape, Span, outer_first
from hakam_corpus.errors import InputError
from hakam_corpus.formats import brackets
from hakam_corpus.formats.base import Inventory, Plan
from hakam_corpus.formats.conllu_lines import COLUMNS, NO_SPACE
from hakam_corpus.translation import gettext as _

ENTITIES, COREFERENCE = "entities", "coreference"
BRACKETED = "Entity"  # coreference where the file declares global.Entity, and otherwise named entities
ENTITY_ATTRIBUTES = ("NER", "NE", BRACKETED)
DECLARATION = "# global.Entity = eid-etype-head-other"
DECLARED = re.compile(r"#\s*global\.Entity\b")
_ABOUT_CHAINS = (BRACKETED, "Bridge", "SplitAnte")


def attribute(misc: Sequence[str], name: str) -> list[str]:
    prefix = name + "="
    if prefix not in "".join(misc):
        return [""] * len(misc)
    return [next((part[len(prefix) :] for part in cell.split("|") if part.startswith(prefix)), "") for cell in misc]


def _with_attribute(misc: Sequence[str], name: str, values: Sequence[str] = ()) -> Sequence[str]:
    prefix = name + "="
    if not values and prefix not in "".join(misc):
        return misc
    cells = []
    for cell, value in zip(misc, values or [""] * len(misc), strict=True):
        parts = [] if cell == BLANK else cell.split("|")
        at = next((index for index, part in enumerate(parts) if part.startswith(prefix)), len(parts))
        parts[at : at + 1] = [] if value in (BLANK, "") else [prefix + value]
        cells.append("|".join(parts) or BLANK)
    return cells


def _spans(sentence: Passage, name: str) -> list[Span] | None:
    """None where the attribute is absent, or is about something else."""
    cells = attribute(sentence.markup.columns.get("misc", ()), name)
    if any(cells) and name == BRACKETED:
        return outer_first(set(brackets.to_spans(brackets.decode(cells, None), sentence.words)))
    if any(cells) and all(bio.is_tag(cell) for cell in cells if cell):
        return bio.decode([cell or bio.OUTSIDE for cell in cells], sentence.words)
    return None


def unpaired(sentence: Passage) -> bool:
    """Whether a named entity's bracket has no partner."""
    cells = "".join(attribute(sentence.markup.columns.get("misc", ()), BRACKETED))
    return cells.count("(") != cells.count(")")


def read(sentence: Passage, attributes: Inventory) -> None:
    """Read attributes that the file is known to use. A sentence without one has no spans, which is an answer."""
    markup = sentence.markup
    for name, shape in attributes.items():
        if shape is Shape.SPANS:
            markup.spans.setdefault(ENTITIES if name in ENTITY_ATTRIBUTES else name, []).extend(
                _spans(sentence, name) or []
            )
        elif any(cells := attribute(markup.columns.get("misc", ()), name)):
            markup.columns[name] = [cell or BLANK for cell in cells]


def declared(document: Document, before: Sequence[str] = ()) -> Sequence[str]:
    """The names of an Entity's fields, which hold from a declaration until the next."""
    comments = (comment for sentence in document.sentences for comment in sentence.markup.comments or ())
    line = next(filter(DECLARED.match, comments), None)
    if line is None and before:
        return before
    fields = ["eid" if name == "GRP" else name for name in (line or DECLARATION).partition("=")[2].strip().split("-")]
    if "eid" not in fields:
        raise InputError(
            _("global.Entity must name the field that identifies a chain: eid or GRP."), document.sentences[0].line
        )
    return fields


def _mentions(document: Document, fields: Sequence[str]) -> tuple[list[Mention], int]:
    """The mentions that cover words, and how many others there are: on empty nodes alone, or in several parts."""
    cells, lines, before = [], [], []  # for words and empty nodes: its brackets, its line, the words before it
    count = 0
    for sentence in document.sentences:
        size = len(sentence.words.forms)
        nodes = [row.split("\t") for row in sentence.markup.conllu_rows if "." in row.partition("\t")[0]]
        misc = [*sentence.markup.columns.get("misc", [BLANK] * size), *(row[9] for row in nodes)]
        places = [*((index, True) for index in range(size)), *((int(row[0].partition(".")[0]), False) for row in nodes)]
        for (index, is_word), cell in sorted(
            zip(places, attribute(misc, BRACKETED), strict=True), key=lambda each: each[0]
        ):
            cells.append(cell)
            lines.append(sentence.line)
            before.append((count + index, is_word))
        count += size
    at = fields.index("eid")
    found = brackets.decode(cells, lines.__getitem__, lambda opening: opening.split("-")[: at + 1][-1])
    whole = [
        (before[first][0], before[last][0] - (not before[last][1]), name)
        for first, last, name in found
        if "[" not in name
    ]
    mentions = [each for each in whole if each[0] <= each[1]]
    return mentions, len(found) - len(mentions)


def read_chains(document: Document, fields: Sequence[str]) -> int:
    mentions, others = _mentions(document, fields)
    document.spread(Markup(mentions={COREFERENCE: mentions}))
    return others


def _chains(mentions: Sequence[Mention]) -> set[frozenset[tuple[int, int]]]:
    members: dict[str, set[tuple[int, int]]] = {}
    for mention, chain in {(first, last): chain for first, last, chain in reversed(mentions)}.items():
        members.setdefault(chain, set()).add(mention)
    return set(map(frozenset, members.values()))


def write_chains(document: Document, number: int, fields: Sequence[str], plan: Plan) -> None:
    """Put the document's chains into its sentences' MISC."""
    whole = document.joined()
    mentions = whole.markup.mentions[plan.last(Shape.MENTIONS, whole.markup.mentions)]
    with suppress(InputError):
        if _chains(_mentions(document, fields)[0]) == _chains(mentions):
            return
    bounds = list(pairwise(accumulate((len(sentence.words.forms) for sentence in document.sentences), initial=0)))
    heads = whole.markup.columns.get("head", [BLANK] * len(whole.words.forms))
    parents = [
        first + int(head) - 1 if head.isdecimal() and head != "0" else -1
        for first, last in bounds
        for head in heads[first:last]
    ]

    def opening(mention: Mention) -> str:
        first, last, name = mention
        head = next((at for at in range(first, last + 1) if not first <= parents[at] <= last), first)
        known = {"eid": name, "head": str(head - first + 1)}
        return "-".join(known.get(field, "") for field in fields).rstrip("-")

    names = {chain: f"d{number}e{n}" for n, chain in enumerate(dict.fromkeys(each[2] for each in mentions), 1)}
    cells = brackets.encode(
        [(first, last, names[chain]) for first, last, chain in mentions], whole, plan.lose, opening=opening
    )
    for sentence, (first, last) in zip(document.sentences, bounds, strict=True):
        _strip_chains(sentence)
        sentence.markup.columns["misc"] = _with_attribute(_spacing(sentence), BRACKETED, cells[first:last])


def _strip_chains(sentence: Passage) -> None:
    markup, pattern = sentence.markup, re.compile(f"(?:{'|'.join(_ABOUT_CHAINS)})=.*")

    def stripped(cell: str) -> str:
        return "|".join(part for part in cell.split("|") if not pattern.fullmatch(part)) or BLANK

    if "misc" in markup.columns:
        markup.columns["misc"] = list(map(stripped, markup.columns["misc"]))
    markup.conllu_rows = [
        f"{rest}\t{stripped(misc)}" for rest, _tab, misc in (row.rpartition("\t") for row in markup.conllu_rows)
    ]


def _spacing(sentence: Passage) -> Sequence[str]:
    """MISC as it came or, for text from another format, with SpaceAfter."""
    words, markup = sentence.words, sentence.markup
    if "misc" in markup.columns or markup.comments is not None:
        return markup.columns.get("misc") or [BLANK] * len(words.forms)
    return [
        *(NO_SPACE if end == start else BLANK for end, start in zip(words.ends, words.starts[1:], strict=False)),
        BLANK,
    ]


def write(sentence: Passage, others: dict[str, Sequence[str]], plan: Plan) -> Sequence[str]:
    """The sentence's MISC, with `others` (the columns that have no place of their own) and its spans."""
    markup, written = sentence.markup, dict(others)
    kept = {*others, *([BRACKETED] if markup.mentions else [])}
    for name, spans in markup.spans.items():
        own = name != ENTITIES and len(markup.spans) > 1
        choices = [each for each in ([name] if own else ENTITY_ATTRIBUTES) if each not in kept]
        used = next((each for each in choices if _spans(sentence, each) is not None), None)
        kept.add(used or choices[0])
        if (_spans(sentence, used) if used else None if markup.comments is None else []) == spans and (used or not own):
            continue
        if used == BRACKETED:
            written[used] = brackets.encode(brackets.from_spans(spans, sentence, plan.lose), sentence, plan.lose)
        else:
            written[used or choices[0]] = bio.encode(spans, sentence, plan.lose)
    if Shape.MENTIONS in plan.layers.values() and BRACKETED not in kept:
        _strip_chains(sentence)
    misc = _spacing(sentence)
    if misc.count(BLANK) < len(misc):
        stale = [
            *(name for name in plan.layers if name not in COLUMNS),
            *(ENTITY_ATTRIBUTES if Shape.SPANS in plan.layers.values() else ()),
        ]
        for name in (each for each in stale if each not in kept):
            misc = _with_attribute(misc, name)
    for name, cells in written.items():
        if "|" in name + "".join(cells):
            plan.lose(
                sentence, _("MISC cannot hold the | in “%(name)s”. Allowing loss writes / for it.") % {"name": name}
            )
        misc = _with_attribute(misc, name.replace("|", "/"), [cell.replace("|", "/") for cell in cells])
    return misc
