"""Threads about items. While someone can still answer an item, they read nothing in its threads but their own words."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import BooleanField, ExpressionWrapper, Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from hakam_corpus import concordance
from hakam_projects.annotation import blindness, items, keys, leases
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.discussion.models import Comment, Thread
from hakam_projects.guidelines import showing, versions
from hakam_projects.projects.models import Member
from hakam_projects.refusals import Conflict

PAGE = 30
MOST_COMMENTS = 200  # in one thread


def readable(member: Member) -> QuerySet[Thread]:
    """A person's own threads, and those that they may read whole, which `whole` tells."""
    whole = blindness.visible(member, "item")
    if not member.may_adjudicate:
        settled = Q(item__state=Item.State.GOLD, item__task__in=leases.open_tasks(member))
        whole &= settled | Q(member=member)
    found = Thread.objects.filter(member__project=member.project_id)
    found = found.annotate(whole=ExpressionWrapper(whole or Q(pk__isnull=False), BooleanField()))
    return found.filter(Q(whole=True) | Q(member=member))


def flag(member: Member, item: Item, text: str, extent: Sequence[int] | None = None) -> Thread:
    """More on the same words goes into the person's open thread."""
    passage = items.passage(item)
    if extent and not 0 <= extent[0] < extent[1] <= len(passage.text):
        raise ValidationError({"extent": _("These offsets do not fit the item's text.")})
    with transaction.atomic():
        items.lock([item.pk])
        words = passage.text[extent[0] : extent[1]][: concordance.LONGEST] if extent else ""
        own = item.threads.filter(member=member, resolved=False, words=words)
        thread = next((each for each in own if each.extent == extent), None)
        thread = thread or item.threads.create(member=member, extent=extent, words=words)
        comment(member, thread, text)
    return thread


def comment(member: Member, thread: Thread, text: str) -> None:
    """A repeat of the request saves nothing."""
    if thread.comments.count() >= MOST_COMMENTS:
        raise ValidationError({"text": _("A thread holds at most %(most)d comments.") % {"most": MOST_COMMENTS}})
    if thread.comments.order_by("-id").values_list("member", "text").first() != (member.pk, text):
        thread.comments.create(member=member, text=text)


def reveal(member: Member, thread: Thread) -> None:
    """The person gives up changing their answer, and may then read the replies."""
    with transaction.atomic():
        items.lock([thread.item_id])
        coming_again = Q(state=Assignment.State.LAPSED) & ~Q(purpose__in=Assignment.WORK)
        if member.assignments.filter(
            Q(state=Assignment.State.HELD) | Q(recalled=True) | coming_again, item=thread.item_id
        ).exists():
            raise Conflict(_("Submit or skip the item first."))
        blindness.saw_gold(member, [thread.item_id])


def resolve(member: Member, thread: Thread, outcome: str = "", to_guidelines: bool = False) -> None:
    if not (member.may_lead if to_guidelines else member.may_adjudicate):
        raise PermissionDenied(_("Adjudicators close a case, and leads add its outcome to the guidelines."))
    if to_guidelines and thread.item.sealed:
        raise Conflict(_("This item is in a sealed test set, so the guidelines cannot quote it."))
    if to_guidelines and not outcome:
        raise ValidationError({"outcome": _("Say what was decided.")})
    with transaction.atomic():
        if to_guidelines:
            versions.append(member.project, showing.example(_line(thread, items.passage(thread.item).text), outcome))
            items.lock([thread.item_id])
            keys.retire(thread.item)
        Thread.objects.filter(pk=thread.pk).update(resolved=True, outcome=outcome)


def _line(thread: Thread, text: str) -> concordance.Line:
    if thread.extent and not text.startswith(thread.words, thread.extent[0]):  # the text has been mended since
        return concordance.line(text, None)
    return concordance.line(text, thread.extent)


def described(member: Member, threads: QuerySet[Thread]) -> list[dict[str, Any]]:
    comments = Prefetch("comments", Comment.objects.select_related("member").order_by("id"))
    found = list(threads.select_related("item").prefetch_related(comments))
    texts = items.texts_of(each.item for each in found)
    whole = {each.pk for each in found if each.whole}  # type: ignore[attr-defined]
    blindness.saw_items(member, {each.item_id for each in found if each.pk in whole})
    listed = []
    for thread, text in zip(found, texts, strict=True):
        shown = [each for each in thread.comments.all() if thread.pk in whole or each.member_id == member.pk]
        listed.append({
            "id": thread.pk,
            "item": thread.item_id if member.may_adjudicate and thread.pk in whole else None,
            **_line(thread, text.text)._asdict(),
            "comments": [{"by": each.member.name, "text": each.text, "created_at": each.created_at} for each in shown],
            "withheld": len(thread.comments.all()) - len(shown) + bool(thread.outcome and thread.pk not in whole),
            "resolved": thread.resolved,
            "outcome": thread.outcome if thread.pk in whole else "",
        })  # fmt: skip
    return listed


def page(member: Member, resolved: bool = False, before: int | None = None) -> list[dict[str, Any]]:
    """Newest first."""
    return described(member, readable(member).filter(resolved=resolved, pk__lt=before or 2**62).order_by("-id")[:PAGE])
