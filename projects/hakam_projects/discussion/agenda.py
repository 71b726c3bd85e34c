"""What a team's meeting looks at besides the threads: answers that broke a rule, and the most disputed items."""

from typing import Any

from hakam_corpus import concordance, rules
from hakam_projects.adjudication import concordances
from hakam_projects.adjudication.models import Dispute
from hakam_projects.adjudication.queue import Queue
from hakam_projects.annotation import blindness, items
from hakam_projects.annotation.models import Assignment
from hakam_projects.projects.models import Member

MOST_FLAGGED = 20
MOST_POINTS = 15


def of(member: Member) -> dict[str, Any]:
    queue = Queue(member, order="certainty")
    return {
        "flagged": _flagged(member),
        "deferred": concordances.lines(
            member, queue.points(Dispute.Status.DEFERRED).order_by("position")[:MOST_POINTS]
        ),
        "disputed": concordances.lines(member, queue.ordered().exclude(layer=None)[:MOST_POINTS]),
    }


def _flagged(member: Member) -> list[dict[str, Any]]:
    """An answer leaves the list when it is mended or dismissed, or a person decides its item."""
    broken = Assignment.objects.filter(member__project=member.project_id, item__closed=False).exclude(flagged="")
    found = list(
        broken.filter(blindness.visible(member, "item")).select_related("item", "member").order_by("-id")[:MOST_FLAGGED]
    )
    texts = items.texts_of(each.item for each in found)
    blindness.saw_items(member, {each.item_id for each in found})
    named = member.may_lead or member.project.show_names
    return [
        {"assignment": each.pk, "item": each.item_id, "by": each.member.name if named else None}
        | {"rules": list(map(rules.shown, each.flagged.split("\n")))}
        | concordance.line(text.text, None)._asdict()
        for each, text in zip(found, texts, strict=True)
    ]
