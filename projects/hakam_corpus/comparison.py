"""Sets several answers to one layer side by side, claim by claim."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Claims, Scheme

MOST_CHANGES = 200


@dataclass(slots=True)
class Option:
    """One way to settle a point, and the indexes of the answers that take it."""

    claims: Claims
    voters: list[int]


@dataclass(slots=True)
class Point:
    """Positions on which the answers differ, and which are decided together. The last option is "nothing here"."""

    positions: list[Any]
    options: list[Option]

    def extent(self, passage: Passage, scheme: Scheme) -> tuple[int, int] | None:
        bounds = [bound for at in self.positions for bound in scheme.kind.extent(at, passage) or ()]
        return (min(bounds), max(bounds)) if bounds else None


@dataclass(slots=True)
class Comparison:
    agreed: Claims
    points: list[Point]

    def settled(self, choices: Mapping[int, Claims], scheme: Scheme) -> "Comparison":
        """With the points at these indexes decided, except where the choices would make the value invalid."""
        if not choices:
            return self
        together = {at: claim for claims in (self.agreed, *choices.values()) for at, claim in claims.items()}
        clashing = scheme.kind.conflicts(together, scheme)
        kept = {index: claims for index, claims in choices.items() if clashing.isdisjoint(claims)}
        return Comparison(
            {at: claim for claims in (self.agreed, *kept.values()) for at, claim in claims.items()},
            [point for index, point in enumerate(self.points) if index not in kept],
        )


def compare(values: Sequence[Any], scheme: Scheme) -> Comparison:
    """What cannot stand together, such as a cycle, is disputed even where all agree on it.

    Options go by their votes. Ties are shuffled by their content, never by the order of the answers.
    """
    answers = scheme.kind.aligned(values)
    positions = {position for claims in answers for position in claims}
    disputed = {at for claims in answers[1:] for at in positions if claims.get(at) != answers[0].get(at)}
    agreed = {position: answers[0].get(position) for position in positions - disputed}
    for position in scheme.kind.conflicts(agreed, scheme):
        disputed.add(position)
        del agreed[position]
    return Comparison(agreed, [_point(group, answers) for group in scheme.kind.rivals(disputed)])


def _point(group: list[Any], answers: Sequence[Claims]) -> Point:
    voters: dict[tuple[str | None, ...], list[int]] = {}
    for index, claims in enumerate(answers):
        voters.setdefault(tuple(map(claims.get, group)), []).append(index)
    nothing = Option(dict.fromkeys(group), voters.pop((None,) * len(group), []))
    sides = sorted(voters, key=lambda side: (-len(voters[side]), crc32(repr((group, side)).encode()[::-1]), repr(side)))
    return Point(group, [*(Option(dict(zip(group, side, strict=True)), voters[side]) for side in sides), nothing])


def majority(point: Point, answered: int, scheme: Scheme) -> Claims | None:
    """What more than half of the first `answered` answers claim at a point, if that leaves nothing open."""
    votes = [(option.claims, sum(voter < answered for voter in option.voters)) for option in point.options]
    won = {}
    for position in point.positions:
        counts: Counter[str | None] = Counter()
        for claims, count in votes:
            counts[claims[position]] += count
        [(won[position], most)] = counts.most_common(1)
        if 2 * most <= answered:
            return None
    # Three labels on one span each lose by two to one, though nobody said that there is nothing there.
    for group in scheme.kind.rivals(at for at, claim in won.items() if claim is None):
        if 2 * sum(count for claims, count in votes if not any(map(claims.get, group))) <= answered:
            return None
    return won


def differences(answer: Any, right: Any, scheme: Scheme) -> list[tuple[Point, Claims, Claims]]:
    """Each point at which an answer departs from the right one, with what each says there."""
    given, wanted = scheme.kind.aligned([answer, right])
    groups = scheme.kind.rivals(at for at in {*given, *wanted} if given.get(at) != wanted.get(at))
    return [
        (_point(group, [given, wanted]), {at: given.get(at) for at in group}, {at: wanted.get(at) for at in group})
        for group in groups
    ]


def marks(claims: Claims, passage: Passage, scheme: Scheme) -> list[dict[str, Any]]:
    """Claims as people see them, whatever the kind: a caption on a stretch of text, or on the whole item."""
    kind = scheme.kind
    return [
        {"label": kind.caption(at, claim, passage), "extent": kind.extent(at, passage)}
        for at, claim in claims.items()
        if claim
    ]


def wording(claims: Claims, within: tuple[int, int] | None, passage: Passage, scheme: Scheme) -> str:
    """Claims about a stretch of text, in one line. One about only part of it quotes its words."""
    return ", ".join(
        mark["label"] if mark["extent"] == within else f"[{passage.text[slice(*mark['extent'])]}] {mark['label']}"
        for mark in marks(claims, passage, scheme)
    )


def likeness(first: Claims, second: Claims) -> float:
    """The F1 of two aligned answers' claims. Where every word or item has one claim, it is the share that match."""
    said = sum(map(bool, first.values())) + sum(map(bool, second.values()))
    return 2 * sum(bool(claim) and second.get(at) == claim for at, claim in first.items()) / said if said else 1


def score(answer: Mapping[str, Any], right: Mapping[str, Any], schemes: Sequence[Scheme]) -> float | None:
    """From 0 to 1: the mean `likeness` over the layers that have a right answer."""
    known = [each for each in schemes if each.name in right and each.name in answer]
    shares = [likeness(*each.kind.aligned([answer[each.name], right[each.name]])) for each in known]
    return sum(shares) / len(shares) if shares else None


def changes(before: Any, after: Any, text: Passage, scheme: Scheme) -> list[dict[str, Any]]:
    """`differences`, as people read them."""
    found = []
    for point, *sides in differences(before, after, scheme)[:MOST_CHANGES]:
        extent = point.extent(text, scheme)
        was, now = (wording(claims, extent, text, scheme) for claims in sides)
        found.append({"extent": extent, "words": text.text[slice(*extent)] if extent else "", "from": was, "to": now})
    return found
