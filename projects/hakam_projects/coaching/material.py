"""Making gold items into practice, tests, hidden checks and examples for the guidelines."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Avg, Count
from django.utils.translation import gettext as _

from hakam_corpus import concordance
from hakam_corpus.comparison import wording
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import blindness, items, keys
from hakam_projects.annotation.models import Assignment, Item, Key
from hakam_projects.guidelines import notes, showing, versions
from hakam_projects.guidelines.models import Draft
from hakam_projects.projects.models import Member, Task
from hakam_projects.refusals import Conflict

PAGE = 50
MOST_QUOTED = 3  # places of one item that become examples


def listed(member: Member, task: Task, use: str, after: int = 0) -> list[dict[str, Any]]:
    """A page of them. Having seen their answers, the person never gets them as checks."""
    found = list(task.keys.filter(use=use, pk__gt=after).select_related("item").order_by("id")[:PAGE])
    texts, schemes = items.texts_of(each.item for each in found), task.schemes()
    blindness.saw_items(member, [each.item_id for each in found])
    scored = Assignment.objects.filter(item__in=[each.item_id for each in found]).exclude(score=None).values("item")
    results = {
        row[0]: row[1:]
        for row in scored.annotate(Count("id"), Avg("score")).values_list("item", "id__count", "score__avg")
    }
    return [
        {"id": key.pk, "item": key.item_id, "text": text.text, "answer": key.answer, "explanation": key.explanation}
        | {
            "wording": [
                wording(each.kind.claims(key.answer[each.name]), None, text, each)
                for each in schemes
                if each.name in key.answer
            ]
        }
        | dict(zip(("answered", "accuracy"), results.get(key.item_id, (0, None)), strict=True))
        for key, text in zip(found, texts, strict=True)
    ]


def draw(task: Task, use: str, count: int, seed: int = 0) -> int:
    """Put so many gold items to a use, at random, and return how many there were."""
    unused = task.items.filter(state=Item.State.GOLD, sealed=False, key=None)
    if not (found := items.sample(task, unused, count, seed)):
        raise ValidationError({"count": _("There is no gold to draw from. Adjudicate some items, or import a file.")})
    return use_gold(task, found, use)


@transaction.atomic
def use_gold(task: Task, item_ids: Sequence[int], use: str) -> int:
    """An example stays an example, since everyone has seen its answer."""
    found = task.items.filter(pk__in=items.lock(item_ids), state=Item.State.GOLD, sealed=False, pending=False)
    made = {
        key: Key(item_id=key, task=task, use=use, answer={}, from_gold=True)
        for key in found.exclude(key__use=Key.Use.EXAMPLE).values_list("id", flat=True)
    }
    for item, layer, value, reason in Gold.objects.filter(item__in=made, current=True).values_list(
        "item", "layer__name", "value", "reason"
    ):
        made[item].answer[layer] = value
        made[item].explanation = made[item].explanation or reason
    Key.objects.filter(item__in=made).delete()
    Key.objects.bulk_create(made.values())
    Item.objects.filter(pk__in=made).update(closed=True, free=0)  # so that no change of settings takes its gold
    keys.check_number(task)
    return len(made)


def change(key: Key, use: str | None = None, explanation: str | None = None) -> None:
    if key.use == Key.Use.EXAMPLE:
        raise Conflict(_("This item is an example in the guidelines, so everyone knows its answer."))
    with transaction.atomic():
        key.use, key.explanation = use or key.use, key.explanation if explanation is None else explanation
        key.save(update_fields=["use", "explanation"])
        keys.check_number(key.task)


def remove(key: Key) -> None:
    if key.use != Key.Use.EXAMPLE:
        key.delete()


def use_item(member: Member, item: Item, use: str) -> None:
    with transaction.atomic(), versions.drafting(member.project) as draft:
        if not use_gold(item.task, [item.pk], use):
            raise Conflict(_("This item has no settled gold, is sealed, or is already an example."))
        if use == Key.Use.EXAMPLE:
            keys.retire(item)
            _quote(item, draft)


def _quote(item: Item, draft: Draft) -> None:
    """Under each label that was decided in the item. What fits no label goes at the end of the text."""
    text, golds = items.passage(item), list(item.gold.filter(current=True).select_related("layer"))
    decided = list(item.decisions.filter(standing=True).values_list("layer", "extent", "reason"))
    quoted = 0
    for gold in golds:
        scheme = gold.layer.scheme()
        own = [(extent, reason) for layer, extent, reason in decided if layer == gold.layer_id]
        for position, label in scheme.kind.labels_at(gold.value) if own or not decided else ():
            at = scheme.kind.extent(position, text)
            reasons = [
                reason for extent, reason in own if not (at and extent) or (at[0] < extent[1] and extent[0] < at[1])
            ]
            if (reasons or not decided) and label in scheme.labels and quoted < MOST_QUOTED:
                earlier = notes.of(draft, gold.layer).get(label, {}).get("examples", "")
                line = showing.example(concordance.line(text.text, at), " ".join(reasons))
                notes.write(draft, gold.layer, label, {"examples": f"{earlier}\n{line}"})
                quoted += 1
    if not quoted:
        sides = list(item.decisions.filter(standing=True).values_list("extent", "side", "reason")[:MOST_QUOTED])
        nothing = _("Nothing here")
        lines = [
            showing.example(concordance.line(text.text, extent), f"{side.replace('∅', nothing)}. {reason}")
            for extent, side, reason in sides or [(None, "∅", "")]
        ]
        draft.text = "\n".join([draft.text.rstrip(), "", *lines, ""]).lstrip()
