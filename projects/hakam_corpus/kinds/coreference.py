"""Chains of mentions. A mention is [first word id, last word id], and a chain of one is a singleton.

A claim links a mention to another of its chain, so claims do not depend on how chains are numbered.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hakam_corpus.document import Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme, Speller
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

if TYPE_CHECKING:
    from hakam_corpus.measuring.tallies import Tally

Mention = tuple[int, int]
MOST_MENTIONS = 50_000
FIRST = "first"


class Coreference(Kind):
    name = "coreference"
    title = gettext_noop("Coreference: mentions in chains")
    editor = "hakam/editors/coreference.js"
    shape = Shape.MENTIONS
    options = {}
    usual_names = ("coreference",)
    sizes = ("document",)
    labelled = False
    sparse = True

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        if (
            not isinstance(value, list)
            or not all(isinstance(chain, list) for chain in value)
            or sum(map(len, value)) > MOST_MENTIONS
        ):
            raise AnswerError(
                _("Expected a list of chains, with at most %(most)d mentions in all.") % {"most": MOST_MENTIONS}
            )
        index = {key: at for at, key in enumerate(passage.words.ids)}
        chain_of: dict[Mention, int] = {}
        for number, chain in enumerate(value):
            for mention in chain:
                fits = (
                    isinstance(mention, list)
                    and len(mention) == 2
                    and all(type(key) is int and key in index for key in mention)
                )
                if not fits or index[mention[0]] > index[mention[1]]:
                    raise AnswerError(_("A mention is the ids of its first and its last word."))
                if chain_of.setdefault((mention[0], mention[1]), number) != number:
                    text = passage.text[slice(*self.extent(mention, passage))]
                    raise AnswerError(_("“%(text)s” is in two chains.") % {"text": text})
        return _stored(chain_of.items())

    def claims(self, value: Any) -> Claims:
        return self.aligned([value])[0]

    def aligned(self, values: Sequence[Any]) -> list[Claims]:
        """Links go to mentions that every answer has, so that one missed mention is one dispute."""
        answers = [[[(first, last) for first, last in chain] for chain in value] for value in values]
        marked = [{mention for chain in chains for mention in chain} for chains in answers]
        shared = set.intersection(*marked) if marked else set()
        return [{mention: link for chain in chains for mention, link in _links(chain, shared)} for chains in answers]

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        chains: dict[Mention, set[Mention]] = {}
        for mention, claim in claims.items():
            if claim:
                ends = (mention, mention if claim == FIRST else _target(claim))
                smaller, larger = sorted((chains.setdefault(each, {each}) for each in ends), key=len)
                larger |= smaller
                chains |= dict.fromkeys(smaller, larger)
        return _stored((mention, id(chain)) for mention, chain in chains.items())

    def extent(self, position: Any, passage: Passage) -> tuple[int, int]:
        words = passage.words
        return words.starts[words.ids.index(position[0])], words.ends[words.ids.index(position[1])]

    def words_at(self, passage: Passage) -> Callable[[Any], range]:
        index = {key: at for at, key in enumerate(passage.words.ids)}
        return lambda mention: range(index[mention[0]], index[mention[1]] + 1)

    def caption(self, position: Any, claim: str, passage: Passage) -> str:
        if claim == FIRST:
            return _("starts a chain")
        start, end = self.extent(_target(claim), passage)
        return "= " + " ".join(passage.text[start : min(end, start + 60)].split())

    def difference(self, sides: Sequence[Claims]) -> str:
        return "missing" if super().difference(sides) == "missing" else "chain"

    def gists(self, sides: Sequence[Claims], passage: Passage, spell: Speller) -> Sequence[Claims]:
        def gist(claim: str) -> str:
            return FIRST if claim == FIRST else "= " + spell(*self.extent(_target(claim), passage))

        return [{mention: claim and gist(claim) for mention, claim in claims.items()} for claims in sides]

    def labelling(self, value: Any) -> Mapping[Any, Hashable]:
        return {(first, last): "mention" for chain in value for first, last in chain}

    def tally(self, scheme: Scheme) -> "Tally":
        from hakam_corpus.measuring.tallies import Compared
        from hakam_scoring import CoreferenceCounts

        return Compared(CoreferenceCounts(), lambda value: [list(map(tuple, chain)) for chain in value])

    def counted(self, measure: str) -> str:
        return "mentions"

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        found, ids = passage.markup.mentions.get(scheme.name), passage.words.ids
        if found is None:
            return None
        if any(last >= len(ids) for _first, last, _chain in found):
            raise AnswerError(_("A mention runs past the end of its document."))
        # A repeated mention stays in the chain that names it first.
        return _stored({(ids[first], ids[last]): chain for first, last, chain in reversed(found)}.items())

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        index = {key: at for at, key in enumerate(passage.words.ids)}
        mentions = [
            (index[first], index[last], str(number)) for number, chain in enumerate(value, 1) for first, last in chain
        ]
        passage.markup.mentions[scheme.name] = mentions


def _stored(members: Iterable[tuple[Mention, object]]) -> list[list[list[int]]]:
    chains: dict[object, list[list[int]]] = {}
    for mention, chain in sorted(members, key=lambda member: member[0]):
        chains.setdefault(chain, []).append(list(mention))
    return list(chains.values())


def _links(chain: list[Mention], shared: Collection[Mention]) -> Iterable[tuple[Mention, str]]:
    anchor = next((mention for mention in chain if mention in shared), chain[0])
    for mention in chain:
        yield mention, FIRST if mention == anchor else f"{anchor[0]} {anchor[1]}"
        anchor = mention if mention in shared else anchor


def _target(claim: str) -> Mention:
    first, last = claim.split()
    return int(first), int(last)
