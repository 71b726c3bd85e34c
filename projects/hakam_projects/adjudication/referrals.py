"""Putting an item off, sending it back to its annotators, reopening its gold and reverting to earlier gold."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from hakam_projects.adjudication import consensus, decisions
from hakam_projects.adjudication.models import Gold, Hold, Referral
from hakam_projects.annotation import recalls
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Member
from hakam_projects.refusals import Conflict


def refer(member: Member, item: Item, action: str, comment: str = "") -> None:
    """A repeat of the request changes nothing."""
    act = {Referral.Action.DEFERRED: _defer, Referral.Action.RETURNED: _send_back, Referral.Action.REOPENED: _reopen}
    with transaction.atomic():
        decisions.lock(member, item)
        changed = act[Referral.Action(action)](item, comment)
        last = item.referrals.order_by("-id").values_list("member", "action", "comment").first()
        if changed or (comment and last != (member.pk, action, comment)):
            item.referrals.create(member=member, action=action, comment=comment)
        consensus.settle(item.task, [item.pk])
        Hold.objects.filter(item=item, member=member).delete()
    enqueue("refresh", member.project_id)


def _defer(item: Item, comment: str) -> bool:
    if not item.disputes.exists():
        raise Conflict(_("This item is not in the queue."))
    return bool(Item.objects.filter(pk=item.pk, deferred=False).update(deferred=True))


def _send_back(item: Item, comment: str) -> bool:
    if not comment.strip():
        raise ValidationError({"comment": _("Say what the annotators should look at again.")})
    waiting = item.assignments.filter(recalled=True).exists()
    if not recalls.recall(item.task, [item.pk], comment, revealing=True):
        raise ValidationError({"action": _("Nobody who answered this item still annotates in this task.")})
    Item.objects.filter(pk=item.pk).update(deferred=False)
    return not waiting


def _reopen(item: Item, comment: str) -> bool:
    current = item.gold.filter(current=True)
    if item.state != Item.State.GOLD:
        if item.reopened:
            return False
        raise Conflict(_("This item has no gold to reopen."))
    current.filter(how__in=Gold.DECIDED).update(current=False, kept=True)
    current.update(current=False)
    log.record("gold", item.task.project, f"{item.place} reopened")
    Item.objects.filter(pk=item.pk).update(reopened=True, deferred=False, version=F("version") + 1)
    return True


def revert(member: Member, item: Item, gold: Gold, version: int, reason: str = "") -> None:
    """Make an earlier value of one layer the gold again, as a decision of this person's."""
    if gold.outdated:
        raise Conflict(_("The text has been mended since, so this gold no longer fits it."))
    answer = dict(item.gold.filter(current=True).values_list("layer__name", "value")) | {gold.layer.name: gold.value}
    if len(answer) < item.task.layers.count():
        raise Conflict(_("Another layer of this item is in dispute. Adjudicate it first."))
    when = gold.created_at.strftime("%Y-%m-%d %H:%M UTC")
    decisions.decide(member, item, version, answer, reason or _("Reverted to the gold of %(time)s.") % {"time": when})
