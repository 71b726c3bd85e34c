"""The queue of disputes, what an adjudicator is shown, and what their decision does."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus.comparison import Point, compare, marks
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, assistance, blindness, items
from hakam_projects.annotation.models import Assignment, Exposure, Item
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Member
from hakam_projects.refusals import Conflict

# For this long after one adjudicator opens an item, the others get it last.
LOOKING = timedelta(minutes=10)
MOST_COUNTED = 1000


def _own(member: Member) -> QuerySet[Assignment]:
    """The assignments that bar a person from adjudicating their items."""
    return member.assignments.filter(
        state__in=[Assignment.State.HELD] if member.project.self_adjudication else Assignment.SEATED
    )


def _queue(member: Member, task_id: int) -> QuerySet[Item]:
    disputed = Item.objects.filter(Q(state=Item.State.DISPUTED) | Q(review=True), task=task_id).exclude(
        state=Item.State.OPEN
    )
    return disputed.exclude(Exists(_own(member).filter(item=OuterRef("pk")))).order_by("position")


def waiting(member: Member) -> int:
    """How many disputes this person may settle, counted up to `MOST_COUNTED`."""
    tasks = member.project.tasks.values_list("id", flat=True)
    return min(MOST_COUNTED, sum(_queue(member, task)[:MOST_COUNTED].count() for task in tasks))


def next_item(member: Member, after: int | None = None) -> Item | None:
    """The first dispute that follows the item `after` in the corpus, or else the first of all."""
    tasks = list(member.project.tasks.all())
    for task in tasks:
        if task.items.filter(pending=True).exists():
            consensus.settle_batch(task, 100)
    queues = [_queue(member, task.pk) for task in tasks]
    if last := Item.objects.filter(pk=after, task__in=tasks).first() if after else None:
        queues = [_queue(member, last.task_id).filter(position__gt=last.position), *queues]
    elsewhere = Exposure.objects.filter(item=OuterRef("pk"), last_at__gt=timezone.now() - LOOKING).exclude(
        member=member
    )
    unseen = [queue.exclude(Exists(elsewhere)) for queue in queues]
    return next(filter(None, (queue.exclude(pk=after or 0).first() for queue in [*unseen, *queues])), None)


def _admit(member: Member, item: Item) -> None:
    if _own(member).filter(item=item).exists():
        raise PermissionDenied(_("You annotate this item yourself, so someone else must adjudicate it."))


def show(member: Member, item: Item) -> dict[str, Any]:
    """What is agreed, and each disputed point with its options. Who said what is left out."""
    _admit(member, item)
    blindness.saw_items(member, [item.pk])
    text, found = items.passage(item), consensus.evidence([item.pk])[item.pk]
    agreed, points = {}, []
    for layer in item.task.layers.all():
        scheme, values = layer.scheme(), list(found.values(layer.name).values())
        ruling = found.rulings.get(layer.pk)
        earlier = [ruling.value] if ruling and ruling.how in (Gold.How.ADJUDICATED, Gold.How.IMPORTED) else []
        comparison = compare([*values, *earlier], scheme)
        agreed[layer.name] = scheme.kind.rebuild(comparison.agreed, scheme)
        points += [_point(point, scheme, text, len(values)) for point in comparison.points]
    return {
        "item": items.describe(item.pk, text),
        "task": item.task.name,
        "state": item.state,
        "version": item.version,
        "answers": len(found.answers),
        "agreed": agreed,
        "points": sorted(points, key=lambda point: (point["extent"] or (0,))[0]),
        "review": item.review,
        "context": assistance.context(member, item.task, item.pk, text),
    }


def _point(point: Point, scheme: Scheme, text: Passage, answered: int) -> dict[str, Any]:
    """The voter after the `answered` annotators is the earlier decision."""
    extents = {position: scheme.kind.extent(position, text) for position in point.positions}
    bounds = [bound for extent in extents.values() if extent for bound in extent]
    options = [
        {
            "value": scheme.kind.rebuild(option.claims, scheme),
            "votes": sum(voter < answered for voter in option.voters),
            "earlier": answered in option.voters,
            "marks": marks(option.claims, text, scheme),
        }
        for option in point.options
    ]
    return {
        "layer": scheme.name,
        "positions": point.positions,
        "extent": (min(bounds), max(bounds)) if bounds else None,
        "options": options,
    }


def decide(member: Member, item: Item, version: int, answer: answers.Answer, reason: str = "") -> None:
    """Make the answer the item's gold. `version` is the one that was shown; a repeat of the request saves nothing."""
    text, layers = items.passage(item), list(item.task.layers.all())
    with transaction.atomic():
        item.refresh_from_db(from_queryset=Item.objects.select_for_update(no_key=True))
        _admit(member, item)
        if item.pending:
            consensus.settle(item.task, [(item.pk, item.overlap)])
        found = consensus.evidence([item.pk])[item.pk]

        earlier = {layer.name: [found.rulings[layer.pk].value] for layer in layers if layer.pk in found.rulings}

        def finished(scheme: Scheme, value: Any) -> Any:
            # Imported work may leave words out. The adjudicator need not fill in what nobody answered.
            claimed = [
                scheme.kind.claims(each)
                for each in [*found.values(scheme.name).values(), *earlier.get(scheme.name, [])]
            ]
            blanks = set(scheme.kind.required(text, scheme)).difference(*claimed) if claimed else None
            return scheme.kind.finish(value, text, scheme, blanks=blanks)

        answer = answers.check(answer, [layer.scheme() for layer in layers], finished)
        standing = {key: ruling.value for key, ruling in found.rulings.items() if ruling.current}
        changed = [layer for layer in layers if layer.pk not in standing or standing[layer.pk] != answer[layer.name]]
        if reason and not changed and not item.gold.filter(current=True, reason=reason).exists():
            changed = layers
        if not changed and not item.review:
            return
        if version != item.version:
            raise Conflict(_("This item has had a new answer or decision since you opened it."))
        item.gold.filter(layer__in=changed, current=True).update(current=False)
        Gold.objects.bulk_create(
            Gold(
                item=item,
                layer=layer,
                value=answer[layer.name],
                how=Gold.How.ADJUDICATED,
                sources=list(found.values(layer.name)),
                decided_by=member,
                reason=reason,
            )
            for layer in changed
        )
        Item.objects.filter(pk=item.pk).update(
            state=Item.State.GOLD, closed=True, free=0, review=False, version=F("version") + 1
        )
        blindness.saw_items(member, [item.pk])
    enqueue("refresh", member.project_id, answers.REFRESH_DELAY)
