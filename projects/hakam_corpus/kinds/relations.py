"""Labelled arrows between stretches of text, stored as a list of {source: [start, end], target, label}."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from hakam_corpus.document import Passage, Relation, Shape, trimmed
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme, Speller
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

MOST_RELATIONS = 20_000


class Relations(Kind):
    name = "relations"
    title = gettext_noop("Relations between spans")
    editor = "hakam/editors/relations.js"
    shape = Shape.RELATIONS
    options = {}
    usual_names = ("relations",)
    sparse = True

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if (
            not isinstance(value, list)
            or len(value) > MOST_RELATIONS
            or not all(isinstance(each, dict) for each in value)
        ):
            raise AnswerError(_("Expected a list of at most %(most)d relations.") % {"most": MOST_RELATIONS})
        found = [
            (
                *_end(each.get("source"), passage),
                *_end(each.get("target"), passage),
                scheme.check_label(each.get("label")),
            )
            for each in value
        ]
        return _stored(found)

    def claims(self, value: Any) -> Claims:
        return {(*each["source"], *each["target"], each["label"]): each["label"] for each in value}

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        return _stored((a, b, c, d, label) for (a, b, c, d, _was), label in claims.items() if label)

    def rivals(self, positions: Iterable[Any]) -> list[list[Any]]:
        """Arrows between the same two spans, in either direction, are one point."""

        def ends(relation: Relation) -> list[tuple[int, int]]:
            return sorted([relation[:2], relation[2:4]])

        return [list(group) for _ends, group in groupby(sorted(sorted(positions), key=ends), ends)]

    def extent(self, position: Any, passage: Passage) -> tuple[int, int]:
        return position[0], position[1]

    def caption(self, position: Any, claim: str, passage: Passage) -> str:
        return f"{claim} → {passage.text[position[2] : position[3]][:60]}"

    def labels_at(self, value: Any) -> Iterable[tuple[Any, str]]:
        return ((position, position[4]) for position in self.claims(value))

    def gists(self, sides: Sequence[Claims], passage: Passage, spell: Speller) -> Sequence[Claims]:
        return [{at: claim and f"{claim} → {spell(*at[2:4])}" for at, claim in claims.items()} for claims in sides]

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        return {position[:4]: label for position, label in self.claims(value).items()}

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Compared
        from hakam_scoring import RelationCounts

        return Compared(RelationCounts(), self.claims)

    def counted(self, measure: str) -> str:
        return "relations"

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        found = passage.markup.relations.get(scheme.name)
        if found and not all(min(each[:4]) >= 0 and max(each[:4]) <= len(passage.text) for each in found):
            raise AnswerError(_("A relation leaves its item. It needs a task whose items are whole documents."))
        return found and _stored((*each[:4], scheme.adopt(each[4])) for each in found)

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.relations[scheme.name] = list(self.claims(value))


def _end(given: Any, passage: Passage) -> tuple[int, int]:
    if (
        isinstance(given, list)
        and list(map(type, given)) == [int, int]
        and 0 <= given[0] < given[1] <= len(passage.text)
    ):
        start, end = trimmed(passage.text, *given)
        if start < end:
            return start, end
    raise AnswerError(_("A relation's source and target are each a start and an end in the text."))


def _stored(relations: Iterable[Relation]) -> list[Mapping[str, Any]]:
    return [{"source": [a, b], "target": [c, d], "label": label} for a, b, c, d, label in sorted(set(relations))]
