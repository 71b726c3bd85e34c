"""Sets several answers to one layer side by side, claim by claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Claims, Scheme


@dataclass
class Option:
    """One way to settle a point, and the indexes of the answers that take it."""

    claims: Claims
    voters: list[int]


@dataclass
class Point:
    """Positions on which the answers differ, and which are decided together. The last option is "nothing here"."""

    positions: list[Any]
    options: list[Option]


@dataclass
class Comparison:
    agreed: Claims
    points: list[Point]


def compare(values: Sequence[Any], scheme: Scheme) -> Comparison:
    """The order of the options depends on their votes and content, never on the order of the answers."""
    answers = scheme.kind.aligned(values)
    positions = {position for claims in answers for position in claims}
    disputed = {position for position in positions if len({claims.get(position) for claims in answers}) > 1}
    points = []
    for group in scheme.kind.rivals(disputed):
        voters: dict[tuple[str | None, ...], list[int]] = {}
        for index, claims in enumerate(answers):
            voters.setdefault(tuple(map(claims.get, group)), []).append(index)
        nothing = Option(dict.fromkeys(group), voters.pop((None,) * len(group), []))
        sides = sorted(voters, key=lambda side: (-len(voters[side]), repr(side)))
        points.append(
            Point(group, [*(Option(dict(zip(group, side, strict=True)), voters[side]) for side in sides), nothing])
        )
    return Comparison({position: answers[0].get(position) for position in positions - disputed}, points)


def marks(claims: Claims, passage: Passage, scheme: Scheme) -> list[dict[str, Any]]:
    """Claims as people see them, whatever the kind: a caption on a stretch of text, or on the whole item."""
    kind = scheme.kind
    return [
        {"label": kind.caption(at, claim, passage), "extent": kind.extent(at, passage)}
        for at, claim in claims.items()
        if claim
    ]
