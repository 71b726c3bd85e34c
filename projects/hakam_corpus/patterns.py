"""What a disputed point has in common with others: its words, by match key, and the competing answers."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from hakam_corpus.comparison import Point
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Claims, Scheme
from hakam_corpus.spelling import match_key

NOTHING = "∅"
LONGEST = 200  # characters of a pattern's words that are kept

word_key = lru_cache(maxsize=100_000)(match_key)


class Pattern(NamedTuple):
    extent: tuple[int, int] | None
    words: str
    sides: list[str]  # one for each option, the same wherever the pattern occurs
    competing: list[str]  # those that have a vote, sorted
    difference: str
    labels: list[str]  # those that compete


def digest(*parts: object) -> int:
    """A number that stands for these values in an index."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)


def sides(
    options: Sequence[Claims], within: tuple[int, int] | None, text: Passage, scheme: Scheme, language: str
) -> list[str]:
    def spell(start: int, end: int) -> str:
        return word_key(text.text[start:end][:LONGEST], language)

    def side(claims: Claims, gists: Claims) -> str:
        placed = ((scheme.kind.extent(at, text), gists[at]) for at, claim in claims.items() if claim)
        return ", ".join(f"[{spell(*at)}] {gist}" if at and at != within else str(gist) for at, gist in placed)

    found = list(map(side, options, scheme.kind.gists(options, text, spell)))
    # Two heads or antecedents may be spelled alike. Their places then tell them apart, and the pattern is unique.
    return [
        (f"{each} ({', '.join(f'{at} {claim}' for at, claim in claims.items() if claim)})" if twice else each)
        or NOTHING
        for claims, each, twice in zip(options, found, (each and found.count(each) > 1 for each in found), strict=True)
    ]


def of(point: Point, text: Passage, scheme: Scheme, language: str) -> Pattern:
    kind, extent = scheme.kind, point.extent(text, scheme)
    named = sides([option.claims for option in point.options], extent, text, scheme, language)
    voted = [option.claims for option in point.options if option.voters]
    labels = [{label for _at, label in kind.labels_at(kind.rebuild(each, scheme))} or {NOTHING} for each in voted]
    every = set.union(*labels)
    return Pattern(
        extent,
        word_key(text.text[slice(*extent)][:LONGEST], language) if extent else "",
        named,
        sorted(side for side, option in zip(named, point.options, strict=True) if option.voters),
        kind.difference(voted),
        sorted(every - set.intersection(*labels) or every),
    )
