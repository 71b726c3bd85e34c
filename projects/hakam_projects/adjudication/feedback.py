"""Shows annotators where their answers to settled items differ from the gold, and why."""

from typing import Any

from django.db.models import Exists, OuterRef

from hakam_corpus import concordance
from hakam_corpus.comparison import changes
from hakam_projects.adjudication.models import Decision, Gold
from hakam_projects.annotation import answers, blindness, items
from hakam_projects.annotation.models import Assignment, Item, Key
from hakam_projects.projects.access import unsealed
from hakam_projects.projects.models import Member

PAGE = 20
MOST_READ = 300  # answers for one page


def page(member: Member, before: int | None = None) -> dict[str, Any]:
    """Newest first. The answers that it shows become final, since their authors have now seen the gold."""
    ruled = Gold.objects.filter(item=OuterRef("item"), current=True).exclude(
        how__in=[Gold.How.UNANIMOUS, Gold.How.SINGLE]
    )
    settled = (
        member.assignments.filter(
            Exists(ruled),
            unsealed(member),
            purpose=Assignment.Purpose.MAIN,
            state=Assignment.State.SUBMITTED,
            recalled=False,
        )
        .filter(item__state=Item.State.GOLD, item__pending=False, item__review=False)
        .exclude(item__key__use=Key.Use.TEST)
    )
    read = list(settled.filter(pk__lt=before or 2**62).select_related("item").order_by("-id")[:MOST_READ])
    given, schemes = answers.latest(read), {layer.pk: layer.scheme() for layer in member.project.layers.all()}
    differing: dict[int, list[Gold]] = {}
    by_item = {each.item_id: given[each.pk] for each in read}
    for gold in Gold.objects.filter(item__in=by_item, current=True).order_by("layer"):
        scheme, answer = schemes[gold.layer_id], by_item[gold.item_id]
        if scheme.name in answer and scheme.kind.claims(answer[scheme.name]) != scheme.kind.claims(gold.value):
            differing.setdefault(gold.item_id, []).append(gold)
    shown = [each for each in read if each.item_id in differing][:PAGE]
    blindness.saw_gold(member, [each.item_id for each in shown])
    reasons = Decision.objects.filter(item__in=[each.item_id for each in shown], standing=True)
    decided = list(reasons.values_list("item", "layer", "extent", "reason"))
    listed = []
    for each, text in zip(shown, items.texts_of(a.item for a in shown), strict=True):
        found = []
        for gold in differing[each.item_id]:
            scheme = schemes[gold.layer_id]
            own = [row[2:] for row in decided if row[:2] == (gold.item_id, gold.layer_id)]
            for change in changes(given[each.pk][scheme.name], gold.value, text, scheme):
                why = [reason for extent, reason in own if _meet(extent, change["extent"])] or [gold.reason]
                line = concordance.line(text.text, change["extent"])._asdict()
                said = {"layer": scheme.name, "yours": change["from"], "gold": change["to"], "how": gold.how}
                found.append(line | said | {"reason": " ".join(filter(None, why))})
        listed.append({"assignment": each.pk, "name": text.name, "differences": found})
    last = shown[-1].pk if len(shown) == PAGE else read[-1].pk if len(read) == MOST_READ else None
    return {"items": listed, "before": last}


def _meet(first: Any, second: Any) -> bool:
    return bool(not first or not second or (first[0] < second[1] and second[0] < first[1]))
