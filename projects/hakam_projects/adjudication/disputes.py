"""What an adjudicator is shown of an item."""

from typing import Any

from hakam_corpus import patterns
from hakam_corpus.comparison import Point, marks
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Claims
from hakam_projects.adjudication import evidence, queue
from hakam_projects.adjudication.holds import held_elsewhere
from hakam_projects.adjudication.listing import pattern_key
from hakam_projects.annotation import assistance, blindness, items
from hakam_projects.annotation.models import Item
from hakam_projects.database import pack
from hakam_projects.projects.models import Layer, Member


def point_id(layer_id: int, position: Any) -> str:
    return f"{layer_id}:{pack(position)}"


def show(member: Member, item: Item) -> dict[str, Any]:
    """What is agreed, and each disputed point with its options. Who said what is left out, unless the lead wants it."""
    queue.admit(member, item)
    blindness.saw_items(member, [item.pk])
    text, found, project = items.passage(item), evidence.gather([item.pk])[item.pk], member.project
    names = dict(
        project.members.filter(pk__in=found.authors.values()).values_list("id", "name") if project.show_names else ()
    )
    agreed, points = {}, []
    for layer in item.task.layers.all():
        scheme = layer.scheme()
        weighing = evidence.weigh(found, layer.pk, scheme, item.task.consensus, found.earlier(layer.pk))
        voters = [names.get(found.authors[key]) for key in found.values(layer.name)]
        agreed[layer.name] = scheme.kind.rebuild(weighing.comparison.agreed, scheme)
        points += [
            _point(point, layer, text, voters, weighing.chosen.get(index), project.language)
            for index, point in enumerate(weighing.comparison.points)
        ]
    holder = held_elsewhere(member).filter(item=item).values_list("member__name", flat=True).first()
    referrals = item.referrals.order_by("-id").values_list("action", "member__name", "comment")[:3]
    return {
        "item": items.describe(item.pk, text),
        "task": item.task.name,
        "state": item.state,
        "version": item.version,
        "answers": len(found.answers),
        "agreed": agreed,
        "points": sorted(points, key=lambda point: (point["extent"] or (0,))[0]),
        "review": item.review,
        "held_by": holder,
        "referrals": [{"action": action, "by": name, "comment": comment} for action, name, comment in referrals],
        "context": assistance.context(member, item.task, item.pk, text),
    }


def _point(
    point: Point, layer: Layer, text: Passage, voters: list[str | None], chosen: Claims | None, language: str
) -> dict[str, Any]:
    """Any voter after the annotators is the earlier decision."""
    scheme = layer.scheme()
    pattern = patterns.of(point, text, scheme, language)
    options = [
        {
            "value": scheme.kind.rebuild(option.claims, scheme),
            "side": side,
            "votes": sum(voter < len(voters) for voter in option.voters),
            "names": sorted(filter(None, (voters[voter] for voter in option.voters if voter < len(voters)))),
            "earlier": option.claims == chosen if chosen else len(voters) in option.voters,
            "marks": marks(option.claims, text, scheme),
        }
        for option, side in zip(point.options, pattern.sides, strict=True)
    ]
    return {
        "id": point_id(layer.pk, point.positions[0]),
        "layer": layer.name,
        "kind": pattern.difference,
        "pattern": str(pattern_key(layer.pk, pattern) % 2**64),
        "labels": pattern.labels,
        "positions": point.positions,
        "extent": pattern.extent,
        "options": options,
    }
