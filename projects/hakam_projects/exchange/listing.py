"""A task's items with everyone's answers, their gold and their suggestions, a page at a time, for a lead's scripts."""

from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone

from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, blindness, items
from hakam_projects.annotation.models import Exposure, Item, Suggestion
from hakam_projects.audit import log
from hakam_projects.projects.models import Member, Sentence, Task

MOST_ITEMS = 1000
MOST_CHARACTERS = 100_000  # a page ends with the item that passes this
ONE_READING = timedelta(minutes=1)


class Page(NamedTuple):
    items: list[dict[str, Any]]
    after: int | None  # where the next page starts
    refreshing: bool  # consensus has yet to see some of these answers


def page(member: Member, task: Task, after: int = -1, limit: int = MOST_ITEMS) -> Page:
    ahead = task.items.filter(position__gt=after).exclude(state=Item.State.ASIDE).order_by("position")
    found = list(ahead[: limit + 1])
    shown = _fitting(found[:limit])
    rows: dict[int, dict[str, Any]] = {
        item.pk: items.describe(item.pk, text) | {"state": item.state, "answers": {}, "gold": {}, "suggestion": {}}
        for item, text in zip(shown, items.texts_of(shown), strict=True)
    }
    people = {each.pk: each for each in member.project.members.all()}
    latest: dict[Member | None, datetime] = {}  # by whose work it is; None for gold
    given = answers.current().filter(assignment__item__in=rows).order_by("created_at")
    for item, author, answer, at in given.values_list("assignment__item", "assignment__member", "answer", "created_at"):
        rows[item]["answers"][people[author].name], latest[people[author]] = answer, at
    gold = Gold.objects.filter(item__in=rows, current=True).order_by("created_at")
    for item, layer, value, at in gold.values_list("item", "layer__name", "value", "created_at"):
        rows[item]["gold"][layer], latest[None] = value, at
    for item, answer in Suggestion.objects.filter(item__in=rows).values_list("item", "answer"):
        rows[item]["suggestion"] = answer
    _record(member, latest)
    more = len(found) > len(shown)
    return Page(list(rows.values()), shown[-1].position if more else None, any(each.pending for each in shown))


def _fitting(found: list[Item]) -> list[Item]:
    def sizes(column: str, ids: list[int | None]) -> dict[int | None, int]:
        sentences = Sentence.objects.filter(**{f"{column}__in": list(filter(None, ids))}).order_by()
        return dict(sentences.values_list(column).annotate(size=Sum(Length("text"))))

    sentences = sizes("id", [each.sentence_id for each in found])
    documents = sizes("document", [each.document_id for each in found])
    lengths = (sentences.get(each.sentence_id) or documents.get(each.document_id, 0) for each in found)
    return [
        item for item, before in zip(found, accumulate(lengths, initial=0), strict=False) if before < MOST_CHARACTERS
    ]


def _record(member: Member, latest: dict[Member | None, datetime]) -> None:
    """It counts as a download of each one's work. The pages of one reading count once, unless there is newer work."""
    now = timezone.now()
    recent = Exposure.objects.filter(member=member, item=None, first_at__gt=now - ONE_READING).order_by("as_of")
    covered: dict[int | None, datetime | None] = dict(recent.values_list("work_of", "as_of"))
    for whose, at in latest.items():
        if whose != member and at >= (covered.get(whose.pk if whose else None) or at):
            blindness.saw_download(member, now, whose)
            log.record("export", member.project, "read through the API", person=whose.user if whose else None)
