"""A head and a relation for each word, stored as word id -> {head, relation}. Head 0 is the root.

A sentence may have several roots. Imported trees may also have cycles and gaps, which nobody can submit.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from hakam_corpus.document import BLANK, Passage, numerals
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Scheme, Speller
from hakam_corpus.kinds.words import PerWord
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

Word = TypeVar("Word", str, int)
_PLACES = {numeral: number for number, numeral in enumerate(numerals(range(1000)))}


class Dependencies(PerWord):
    name = "dependencies"
    title = gettext_noop("Dependencies: a head and a relation for each word")
    editor = "hakam/editors/dependencies.js"
    options = {"subtypes": gettext_noop("Subtypes beyond the list may be typed, as in nmod:poss")}
    widening = tuple(options)
    sizes = ("sentence",)
    keyed = by_form = False

    def names(self, layer: str) -> tuple[str, ...]:
        return ("head", "deprel")

    def checked(self, cell: Any, passage: Passage, scheme: Scheme) -> Any:
        if not isinstance(cell, dict):
            raise AnswerError(_("Each word takes an object with a head and a relation."))
        head, relation = cell.get("head"), cell.get("relation")
        if head is not None and (type(head) is not int or (head and head not in passage.words.ids)):
            raise AnswerError(_("A head is the id of a word in this sentence, or 0 for the root."))
        if relation is not None and relation not in scheme.labels:
            base, _colon, subtype = relation.partition(":") if isinstance(relation, str) else (relation, "", "")
            scheme.check_label(
                base if "subtypes" in scheme.options and subtype.isalpha() and len(subtype) < 40 else relation
            )
        return _arc(head, relation)

    def finish(self, value: Any, passage: Passage, scheme: Scheme, *, blanks: Collection[Any] | None = None) -> Any:
        value = super().finish(value, passage, scheme, blanks=blanks)
        forms = self.required(passage, scheme)
        for word, arc in value.items():
            if blanks is None and None in arc.values():
                raise AnswerError(_("“%(name)s” needs a head and a relation.") % {"name": forms[word]})
        for word in sorted(self.conflicts(self.claims(value), scheme), key=int):
            raise AnswerError(_("“%(name)s” depends on itself. Break the cycle.") % {"name": forms[word]})
        return value

    def claims(self, value: Any) -> Claims:
        return {
            word: arc and f"{'' if arc['head'] is None else arc['head']} {arc['relation'] or ''}"
            for word, arc in value.items()
        }

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        return {word: claim and _parsed(claim) for word, claim in super().rebuild(claims, scheme).items()}

    def caption(self, position: Any, claim: str, passage: Passage) -> str:
        head, relation = _parsed(claim).values()
        if not head:
            return f"{relation or '?'} → {'?' if head is None else _('root')}"
        index = passage.words.ids.index(head)
        return f"{relation or '?'} → {passage.words.forms[index]} ({index + 1})"

    def conflicts(self, claims: Claims, scheme: Scheme) -> set[Any]:
        return _on_cycles({word: claim.partition(" ")[0] for word, claim in claims.items() if claim})

    def difference(self, sides: Sequence[Claims]) -> str:
        found = super().difference(sides)
        return "attachment" if found == "label" and (len(sides) == 1 or len(_heads(sides)) > 1) else found

    def gists(self, sides: Sequence[Claims], passage: Passage, spell: Speller) -> Sequence[Claims]:
        """The head is named only where it is disputed."""
        named = len(_heads(sides)) > 1

        def gist(claim: str) -> str:
            head, relation = _parsed(claim).values()
            if not named:
                return relation or "?"
            return f"{relation or '?'} → {spell(*self.extent(head, passage)) if head else '0' if head == 0 else '?'}"

        return [{word: claim and gist(claim) for word, claim in claims.items()} for claims in sides]

    def relabel(self, value: Any, names: Mapping[str, str | None], scheme: Scheme) -> Any:
        def changed(relation: str | None) -> str | None:
            """A subtype that is not a label itself follows its base."""
            base, _colon, subtype = (relation or "").partition(":")
            if relation is None or relation in names or relation in scheme.labels or base not in names:
                return relation and names.get(relation, relation)
            new = names[base]
            return new if not new or ":" in new else f"{new}:{subtype}"

        return {word: arc and _arc(arc["head"], changed(arc["relation"])) for word, arc in value.items()}

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        return {word: arc and arc["relation"] for word, arc in value.items()}

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Compared
        from hakam_scoring import AttachmentCounts

        def arcs(value: Any) -> dict[str, tuple[Any, Any]]:
            return {word: (arc["head"], arc["relation"]) if arc else (None, None) for word, arc in value.items()}

        return Compared(AttachmentCounts(), arcs)

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        words = passage.words
        ids, blank, columns = (0, *words.ids), [BLANK] * len(words.forms), passage.markup.columns
        heads, relations = columns.get("head", blank), columns.get("deprel", blank)
        if scheme.has_all(relations):
            with suppress(LookupError):
                arcs = zip(words.keys, heads, relations, strict=True)
                return {word: {"head": ids[_PLACES[head]], "relation": relation} for word, head, relation in arcs}
        labels = {cell: None if cell == BLANK else scheme.adopt(cell, among=()) for cell in dict.fromkeys(relations)}
        value = {}
        for word, head, relation in zip(words.keys, heads, relations, strict=True):
            if head != BLANK and not (head.isdecimal() and len(head) < 9 and int(head) < len(ids)):
                raise AnswerError(_("The head “%(head)s” is not a word of this sentence.") % {"head": head[:20]})
            if head != BLANK or relation != BLANK:
                value[word] = {"head": None if head == BLANK else ids[int(head)], "relation": labels[relation]}
        return value or None

    def irregular(self, value: Any, passage: Passage) -> Iterable[str]:
        by_word = {int(word): arc["head"] for word, arc in value.items() if arc}
        heads = list(by_word.values())
        if len(heads) < len(passage.words.forms) or None in heads:
            yield gettext_noop("words without a head")
        if heads.count(0) > 1:
            yield gettext_noop("several roots")
        if _on_cycles(by_word):
            yield gettext_noop("a cycle")

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        ids = (0, *passage.words.ids)
        numbers: dict[int | None, str] = dict(zip(ids, numerals(range(len(ids))), strict=True))
        arcs = [value.get(word) or {} for word in passage.words.keys]
        passage.markup.columns["head"] = [numbers.get(arc.get("head"), BLANK) for arc in arcs]
        passage.markup.columns["deprel"] = [arc.get("relation") or BLANK for arc in arcs]


def _arc(head: int | None, relation: str | None) -> Any:
    return None if head is None and relation is None else {"head": head, "relation": relation}


def _parsed(claim: str) -> Any:
    head, _space, relation = claim.partition(" ")
    return _arc(int(head) if head else None, relation or None)


def _heads(sides: Sequence[Claims]) -> set[str]:
    return {claim.partition(" ")[0] for claims in sides for claim in claims.values() if claim}


def _on_cycles(heads: Mapping[Word, Word]) -> set[Word]:
    left, found = dict(heads), set[Word]()
    while left:
        word, head = left.popitem()
        path = [word]
        while head in left:
            path.append(head)
            head = left.pop(head)
        if head in path:
            found.update(path[path.index(head) :])
    return found
