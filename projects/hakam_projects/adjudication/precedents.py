"""How the same words with the same competing answers were decided before."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from hakam_corpus import concordance
from hakam_projects.adjudication import concordances
from hakam_projects.adjudication.models import Decision
from hakam_projects.annotation import blindness, items
from hakam_projects.projects.models import Member

MOST_COUNTED = 1000  # the latest
EXAMPLES = 3


def of(member: Member, pattern: int, besides: int | None = None) -> dict[str, Any]:
    """The sides taken, some examples with their reasons, and how many such points are open in other items."""
    decided = Decision.objects.filter(pattern=pattern, standing=True, layer__project=member.project_id)
    decided = decided.filter(blindness.visible(member, "item")).exclude(item=besides or 0)
    latest = list(decided.order_by("-id").values_list("id", "side", "reason")[:MOST_COUNTED])
    sides = Counter(side for _key, side, _reason in latest)
    # Each side and reason once, those with a reason first.
    distinct = {(side, reason): key for key, side, reason in reversed(latest)}
    shown = sorted(distinct, key=lambda each: (not each[1], -distinct[each]))[:EXAMPLES]
    waiting = concordances.open_points(member, pattern).exclude(item=besides or 0)
    return {
        "sides": [{"side": side, "count": count} for side, count in sides.most_common()],
        "examples": _examples(member, [distinct[each] for each in shown]),
        "open": waiting[:MOST_COUNTED].count(),
    }


def _examples(member: Member, keys: Sequence[int]) -> list[dict[str, Any]]:
    found = Decision.objects.select_related("item", "decided_by").in_bulk(keys)
    decisions = [found[key] for key in keys]
    texts = items.texts_of(each.item for each in decisions)
    blindness.saw_items(member, {each.item_id for each in decisions})
    return [
        {
            "item": each.item_id,
            "side": each.side,
            "reason": each.reason,
            "by": each.decided_by and each.decided_by.name,
            "guideline_version": each.guideline_version,
            **(
                concordance.line(text.text, each.extent)
                if text.text.startswith(each.words, each.extent[0] if each.extent else 0)
                else concordance.Line("", each.words, "")  # the text has been mended since
            )._asdict(),
        }
        for each, text in zip(decisions, texts, strict=True)
    ]
