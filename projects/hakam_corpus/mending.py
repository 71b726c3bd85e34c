"""Changes to a text's words and sentence boundaries, which all of its markup follows.

Any layer's value follows too, by being written into the markup and read back.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from hakam_corpus.document import BLANK, Document, Markup, Passage, Span, Words
from hakam_corpus.errors import InputError
from hakam_corpus.formats import conllu_lines
from hakam_corpus.formats.conllu_lines import NO_SPACE
from hakam_corpus.translation import gettext as _

Numbering = Callable[[int], int | None]  # a word's number from 1 -> its new one, or None if it has left the sentence


@dataclass(frozen=True)
class Rewording:
    """Words with `old_ids` become `forms`, which spell `text` and have `ids`. The first inherits the annotations."""

    old_ids: Sequence[int]
    text: str
    forms: Sequence[str]
    ids: Sequence[int]


def reword(passage: Passage, change: Rewording) -> Passage:
    words = passage.words
    first = words.ids.index(change.old_ids[0])
    last, count = first + len(change.old_ids), len(change.forms)
    start, end = words.starts[first], words.ends[last - 1]
    if (
        (first and words.starts[first - 1] == start)
        or end in words.ends[last : last + 1]
        or len(set(words.starts[first:last])) < last - first
    ):
        raise InputError(_("This word is part of a multiword token, which cannot be mended here."))
    found = Words.located(change.forms, change.text)
    assert found is not None
    grown = len(change.text) - (end - start)
    new = Words(
        [*words.forms[:first], *change.forms, *words.forms[last:]],
        [*words.starts[:first], *(start + at for at in found.starts), *(at + grown for at in words.starts[last:])],
        [*words.ends[:first], *(start + at for at in found.ends), *(at + grown for at in words.ends[last:])],
        own_ids=(*words.ids[:first], *change.ids, *words.ids[last:]),
    )

    def extent(a: int, b: int) -> tuple[int, int]:
        """An edge inside the changed words stays only if their text does, and they were one."""
        exact = last - first == 1 and change.text == passage.text[start:end]
        return (
            a + grown if a >= end else a if a <= start or exact else start,
            b + grown if b >= end else b if b <= start or exact else end + grown,
        )

    def index(at: int, inner: int) -> int:
        return at if at < first else at + count - (last - first) if at >= last else inner

    markup = deepcopy(passage.markup)
    later = new.starts[first + count] if last < len(words.forms) else len(passage.text) + grown

    def spans(old: list[Span]) -> Iterator[Span]:
        """Where one span ends in the changed words and the next begins in them, the first gets them."""
        taken = min((b for _a, b, _label in old if start < b <= end), default=end)
        for a, b, label in old:
            left, right = extent(a, b)
            left = later if taken <= a < end and left < extent(start, taken)[1] else left
            if left < right:
                yield left, right, label

    markup.spans = {name: list(spans(each)) for name, each in markup.spans.items()}
    markup.relations = {
        name: [(*extent(a, b), *extent(c, d), label) for a, b, c, d, label in each]
        for name, each in markup.relations.items()
    }
    markup.mentions = {
        name: [(index(a, first), index(b, first + count - 1), chain) for a, b, chain in each]
        for name, each in markup.mentions.items()
    }
    _reword_columns(markup, first, last, new, count, lambda number: index(number - 1, first) + 1)
    return _finished(passage, passage.text[:start] + change.text + passage.text[end:], new, markup)


def _reword_columns(markup: Markup, first: int, last: int, new: Words, count: int, numbering: Numbering) -> None:
    old = markup.columns
    heads = old.get("head", [BLANK] * last)
    # Of words that are joined, the one that governs the others speaks for them.
    heir = next((at for at in range(first, last) if not _governed(at, heads, range(first, last))), first)
    spacing = [
        end == start for end, start in zip(new.ends[first : first + count - 1], new.starts[first + 1 :], strict=False)
    ]
    spacing.append("misc" in old and NO_SPACE in old["misc"][last - 1].split("|"))
    if markup.comments is not None and any(spacing):
        old.setdefault("misc", [BLANK] * (len(new.forms) - count + last - first))
    _renumber(markup, numbering)
    attached = {"head": str(first + 1), "deprel": "dep", "deps": f"{first + 1}:dep"}
    for name, cells in old.items():
        added = [cells[heir], *[attached.get(name, BLANK) if cells[heir] != BLANK else BLANK] * (count - 1)]
        if name == "misc":
            parts = [[part for part in cell.split("|") if part not in (BLANK, NO_SPACE)] for cell in added]
            added = ["|".join(each + [NO_SPACE] * tight) or BLANK for each, tight in zip(parts, spacing, strict=True)]
        old[name] = [*cells[:first], *added, *cells[last:]]


def _governed(at: int, heads: Sequence[str], joined: range) -> bool:
    """Whether one of the joined words is above this one, however far."""
    for _step in heads:
        at = int(heads[at]) - 1 if heads[at].isdecimal() else -1
        if at in joined or not 0 <= at < len(heads):
            break
    return at in joined


def cut(passage: Passage, word_id: int) -> list[Passage]:
    """Two sentences, of which the second starts at the word. A word whose head is in the other becomes a root."""
    words = passage.words
    at = words.ids.index(word_id)
    if not at or words.starts[at - 1] == words.starts[at]:
        raise InputError(_("A new sentence cannot start at the first word, or inside a multiword token."))
    halves = []
    for first, last in pairwise((0, at, len(words.forms))):
        start, end = words.starts[first], words.ends[last - 1]
        starts, ends = ([offset - start for offset in each[first:last]] for each in (words.starts, words.ends))
        part = Words(words.forms[first:last], starts, ends, own_ids=tuple(words.ids[first:last]))
        halves.append(
            Passage(passage.text[start:end], part, before=passage.text[words.ends[first - 1] if first else 0 : start])
        )
    Document(halves).spread(deepcopy(passage.markup))
    for half, (first, last) in zip(halves, pairwise((0, at, len(words.forms))), strict=True):
        half.markup.fields, half.markup.conllu_rows = dict(passage.markup.fields), passage.markup.conllu_rows
        _renumber(half.markup, lambda number, a=first, b=last: number - a if a < number <= b else None, root=not first)  # type: ignore[misc]
    halves[0].markup.comments = passage.markup.comments
    name = passage.name and f"{passage.name}-{word_id}"
    if passage.markup.comments is not None:
        halves[1].markup.comments = [*([f"# sent_id = {name}"] if name else []), "# text ="]
    second = replace(passage, name=name, before=halves[1].before, start=passage.start + words.starts[at])
    return [
        _finished(origin, half.text, half.words, half.markup)
        for origin, half in zip((passage, second), halves, strict=True)
    ]


def glue(first: Passage, second: Passage, second_ids: Sequence[int]) -> Passage:
    """One sentence. The first's name, comments and labels stand for both."""
    size, other = (
        len(first.words.forms),
        replace(second, markup=deepcopy(second.markup), before=second.before or " " * (not second.start)),
    )
    _renumber(other.markup, lambda number: number + size, root=False)
    whole = Document([replace(first, before=""), other]).joined()
    whole.words.own_ids = (*first.words.ids, *second_ids)
    whole.markup.fields = second.markup.fields | first.markup.fields
    whole.markup.comments, whole.markup.conllu_rows = (
        first.markup.comments,
        [*first.markup.conllu_rows, *other.markup.conllu_rows],
    )
    return _finished(replace(first, edition=first.edition + second.edition), whole.text, whole.words, whole.markup)


def _finished(origin: Passage, text: str, words: Words, markup: Markup) -> Passage:
    if markup.comments is not None:
        line = f"# text = {' '.join(text.split())}"
        markup.comments = [line if re.match(r"#\s*text\s*=", comment) else comment for comment in markup.comments]
    words.others = conllu_lines.shown(markup.conllu_rows)
    return replace(origin, text=text, words=words, markup=markup, edition=origin.edition + 1)


def _renumber(markup: Markup, numbering: Numbering, *, root: bool = True) -> None:
    """Follow the words in HEAD, DEPS and the other CoNLL-U lines. With `root`, empty nodes before word 1 stay."""

    def node(name: str) -> str | None:
        number, dot, rest = name.partition(".")
        if not number.isdecimal() or name == "0" or (number == "0" and root):
            return name
        new = numbering(int(number))
        return None if new is None else f"{new}{dot}{rest}"

    def enhanced(cell: str) -> str:
        arcs = (
            (node(head), colon + relation) for head, colon, relation in (arc.partition(":") for arc in cell.split("|"))
        )
        return "|".join(head + relation for head, relation in arcs if head) or "0:root"

    columns = markup.columns
    if "head" in columns:
        heads = list(map(node, columns["head"]))
        columns["head"] = [head or "0" for head in heads]
        if "deprel" in columns:
            columns["deprel"] = [
                relation if head else "root" for head, relation in zip(heads, columns["deprel"], strict=True)
            ]
    if "deps" in columns:
        columns["deps"] = list(map(enhanced, columns["deps"]))
    if not markup.conllu_rows:
        return
    rows = [(list(map(node, cells[0].split("-"))), cells) for cells in (row.split("\t") for row in markup.conllu_rows)]
    markup.conllu_rows = [
        "\t".join(["-".join(filter(None, ids)), *cells[1:8], enhanced(cells[8]), cells[9]])
        for ids, cells in rows
        if all(ids)
    ]
