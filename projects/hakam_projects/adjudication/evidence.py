"""All that bears on an item's gold, and what the task's policy makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from hakam_corpus.comparison import Comparison, Point, compare, majority
from hakam_corpus.kinds import Claims, Scheme
from hakam_corpus.patterns import digest
from hakam_projects.adjudication.models import LIVE, Decision, Gold
from hakam_projects.annotation import answers
from hakam_projects.annotation.answers import Answer
from hakam_projects.projects.models import Task


class Ruling(NamedTuple):
    """A layer's current gold, or a person's decision that has been withdrawn and kept."""

    id: int
    current: bool
    how: str
    value: Any
    sources: list[int]


class Partial(NamedTuple):
    id: int
    layer: int
    digest: int
    choice: int
    decided_by: int | None
    reason: str
    guideline_version: int


@dataclass(slots=True)
class Evidence:
    answers: dict[int, Answer] = field(default_factory=dict)  # by annotation id
    authors: dict[int, int] = field(default_factory=dict)  # annotation id -> member id
    recalled: bool = False  # someone has been asked to look at their answer again
    rulings: dict[int, Ruling] = field(default_factory=dict)  # by layer id
    partials: list[Partial] = field(default_factory=list)

    def values(self, layer: str) -> dict[int, Any]:
        return {key: answer[layer] for key, answer in self.answers.items() if layer in answer}

    def earlier(self, layer_id: int) -> list[Any]:
        """What a person last decided, if anyone did."""
        ruling = self.rulings.get(layer_id)
        return [ruling.value] if ruling and ruling.how in Gold.DECIDED else []


def gather(item_ids: Sequence[int]) -> dict[int, Evidence]:
    found = {key: Evidence() for key in item_ids}
    latest = answers.current().filter(assignment__item__in=item_ids).order_by("id")
    columns = ("assignment__item", "id", "answer", "assignment__member", "assignment__recalled")
    for item, key, answer, member, recalled in latest.values_list(*columns):
        own = found[item]
        own.answers[key], own.authors[key], own.recalled = answer, member, own.recalled or recalled
    for item, layer, *ruling in Gold.objects.filter(LIVE, item__in=item_ids).values_list(
        "item", "layer", *Ruling._fields
    ):
        found[item].rulings[layer] = Ruling(*ruling)
    waiting = Decision.objects.filter(item__in=item_ids, standing=True, partial=True).order_by("id")
    for item, *partial in waiting.values_list("item", *Partial._fields):
        found[item].partials.append(Partial(*partial))
    return found


def place(layer_id: int, point: Point) -> int:
    """The same for as long as the same answers compete at the same positions."""
    return digest(layer_id, point.positions, sorted(repr(list(each.claims.values())) for each in point.options))


def choice(claims: Claims) -> int:
    return digest(list(claims.items()))


@dataclass(slots=True)
class Weighing:
    """One layer's answers under the task's policy. In `comparison`, what a majority settles counts as agreed."""

    comparison: Comparison
    answered: int  # any voter after these is the earlier decision
    outvoted: bool
    chosen: dict[int, Claims]  # by index: the points that were settled in a concordance
    partials: list[Partial]

    @property
    def orphaned(self) -> bool:
        """Someone settled a point that no longer stands as they saw it."""
        return len(self.chosen) < len(self.partials)

    @property
    def certainty(self) -> float:
        voters = self.answered or 1
        return prod(
            min(1, max(len(each.voters) for each in point.options) / voters) for point in self.comparison.points
        )


def weigh(found: Evidence, layer_id: int, scheme: Scheme, policy: str, earlier: Sequence[Any]) -> Weighing:
    """A majority settles no point that a person has decided otherwise."""
    values = list(found.values(scheme.name).values())
    comparison = whole = compare([*values, *earlier], scheme)
    partials = [each for each in found.partials if each.layer == layer_id]
    choices = {each.digest: each.choice for each in partials}

    def decided(point: Point) -> Claims | None:
        wanted = choices.get(place(layer_id, point)) if choices else None
        return next((each.claims for each in point.options if wanted and choice(each.claims) == wanted), None)

    if policy == Task.Consensus.MAJORITY:
        won = {}
        for index, point in enumerate(whole.points):
            claims = majority(point, len(values), scheme)
            dissent = any(len(values) in each.voters and each.claims != claims for each in point.options)
            if claims is not None and not dissent and decided(point) is None:
                won[index] = claims
        comparison = whole.settled(won, scheme)
    chosen = {index: claims for index, point in enumerate(comparison.points) if (claims := decided(point))}
    return Weighing(comparison, len(values), len(comparison.points) < len(whole.points), chosen, partials)
