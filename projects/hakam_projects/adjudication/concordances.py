"""The open points of one pattern, seen together and settled at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from hakam_corpus import concordance, patterns
from hakam_projects.adjudication import consensus, decisions, evidence, queue
from hakam_projects.adjudication.holds import held_elsewhere
from hakam_projects.adjudication.listing import listed
from hakam_projects.adjudication.models import LIVE, Batch, Decision, Dispute, Gold
from hakam_projects.annotation import blindness, items, keys
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.access import check_seal
from hakam_projects.projects.models import Member, Task
from hakam_projects.refusals import Conflict

MOST_LINES = 100
LISTED = 40


def signed(pattern: int) -> int:
    """Addresses and JSON name a pattern by an unsigned number, and the database by a signed one."""
    return (pattern + 2**63) % 2**64 - 2**63


def open_points(member: Member, pattern: int) -> QuerySet[Dispute]:
    elsewhere = held_elsewhere(member).filter(item=OuterRef("item"))
    return queue.Queue(member).points().filter(pattern=pattern).exclude(layer=None).exclude(Exists(elsewhere))


def lines(member: Member, points: QuerySet[Dispute]) -> list[dict[str, Any]]:
    """Points with their words in context. Having looked, the person is no longer blind to their items."""
    found = list(points.select_related("item").prefetch_related("layer"))
    texts = items.texts_of(each.item for each in found)
    blindness.saw_items(member, {each.item_id for each in found})
    return [
        {
            "id": each.pk,
            "item": each.item_id,
            "name": text.name,
            "layer": each.layer and each.layer.name,
            "kind": each.kind,
            "pattern": str(each.pattern % 2**64),
            "sides": [{"side": side, "votes": votes} for side, votes in each.shown[2] if votes],
            "options": [side for side, _votes in each.shown[2]],
            **concordance.line(text.text, each.shown[0])._asdict(),
        }
        for each, text in zip(found, texts, strict=True)
    ]


def first_lines(waiting: queue.Queue, window: Sequence[queue.Waiting]) -> list[dict[str, Any]]:
    """The head of a queue or, in the order of frequency, one point of each of its commonest patterns."""
    wanted: dict[int, dict[str, int]] = {each.id: {} for each in window[:LISTED]}
    if waiting.order == "frequency":
        first = {each.pattern: each.id for each in reversed(window)}
        common = queue.commonest((each.pattern for each in window), LISTED)
        wanted = {first[pattern]: {"count": count} for pattern, count in common}
    found = {each["id"]: each for each in lines(waiting.member, Dispute.objects.filter(pk__in=wanted))}
    return [found[key] | more for key, more in wanted.items() if key in found]


def of(member: Member, pattern: int) -> dict[str, Any]:
    points = open_points(member, pattern)
    return {"count": points.count(), "points": lines(member, points.order_by("position", "id")[:MOST_LINES])}


def guidance(member: Member, pattern: int) -> list[dict[str, str]]:
    """What the guidelines say of the labels that compete in a pattern."""
    point = open_points(member, pattern).select_related("layer").first()
    return (
        [each for each in point.layer.labels if listed([each["name"]]) in point.labels] if point and point.layer else []
    )


def settle(member: Member, pattern: int, side: str, point_ids: Sequence[int], reason: str = "") -> Batch:
    """Take one side on the named points. Those that have changed since they were shown are left open."""
    named = open_points(member, pattern).filter(pk__in=point_ids)
    with transaction.atomic():
        locked = items.lock(named.values_list("item", flat=True))
        for task, ids in _by_task(locked).items():
            consensus.settle_pending(task, ids)
        points = list(named.filter(item__in=locked).select_related("item__task", "layer"))
        made = list(_decisions(member, points, side))
        if not made:
            raise Conflict(_("None of these points is still open with that answer."))
        batch = member.batches.create(pattern=pattern, words=points[0].shown[1], side=side, count=len(made))
        version = member.project.guideline_version
        for each in made:
            each.batch, each.partial, each.reason = batch, True, reason
            each.decided_by, each.guideline_version = member, version
        # A choice that closed a cycle is open again, and the new one replaces it.
        places = {(each.item_id, each.digest) for each in made}
        waiting = Decision.objects.filter(item__in=locked, standing=True, partial=True)
        replaced = [key for key, *place in waiting.values_list("id", "item", "digest") if tuple(place) in places]
        Decision.objects.filter(pk__in=replaced).update(standing=False)
        Decision.objects.bulk_create(made)
        log.record("gold", member.project, f"batch of {batch.count} decided")
        _resettle({each.item_id for each in made})
        blindness.saw_items(member, {each.item_id for each in made})
    enqueue("refresh", member.project_id)
    return batch


def _decisions(member: Member, points: list[Dispute], side: str) -> Iterable[Decision]:
    found, language = evidence.gather([each.item_id for each in points]), member.project.language
    texts = items.texts_of(each.item for each in points)
    compared = {}
    for row, text in zip(points, texts, strict=True):
        layer, own = row.layer, found[row.item_id]
        assert layer
        scheme = layer.scheme()
        if row.item_id not in compared:
            weighing = evidence.weigh(own, layer.pk, scheme, row.item.task.consensus, own.earlier(layer.pk))
            compared[row.item_id] = {evidence.place(layer.pk, each): each for each in weighing.comparison.points}
        if point := compared[row.item_id].get(row.digest):
            sides = patterns.of(point, text, scheme, language).sides
            if side in sides:
                authors = [own.authors[key] for key in own.values(layer.name)]
                chosen = point.options[sides.index(side)].claims
                yield decisions.draft(row.item, layer, point, chosen, authors, text, language)


def undo(member: Member, batch: Batch) -> int:
    """Reopen the batch's points, and return how many stay because someone has since decided their whole item."""
    with transaction.atomic():
        locked = items.lock(batch.decisions.values_list("item", flat=True))
        check_seal(member, Item.objects.filter(pk__in=locked, sealed=True).exists())
        standing = batch.decisions.filter(standing=True)
        if Batch.objects.filter(pk=batch.pk, undone=False).update(undone=True):
            assembled = Gold.objects.filter(LIVE, item__in=locked, assembled=True)
            completed = Exists(assembled.filter(item=OuterRef("item"), layer=OuterRef("layer")))
            reopened = dict(standing.filter(completed).values_list("item", "layer"))
            alongside = Decision.objects.filter(item__in=reopened, layer__in=set(reopened.values()), standing=True)
            alongside.update(partial=True)
            assembled.filter(item__in=reopened, layer__in=set(reopened.values())).update(current=False, kept=False)
            items.unclose(list(reopened))
            keys.forget_gold(list(reopened))
            touched = set(standing.filter(partial=True).values_list("item", flat=True))
            standing.filter(partial=True).update(standing=False)
            _resettle(touched)
            log.record("gold", member.project, f"batch of {batch.count} undone")
        left = standing.count()
    enqueue("refresh", member.project_id)
    return left


def _resettle(locked: set[int]) -> None:
    Item.objects.filter(pk__in=locked).update(version=F("version") + 1)
    for task, ids in _by_task(locked).items():
        consensus.settle(task, ids)


def _by_task(item_ids: Iterable[int]) -> dict[Task, list[int]]:
    found = defaultdict(list)
    for key, task in Item.objects.filter(pk__in=item_ids).values_list("id", "task"):
        found[task].append(key)
    return {task: found[task.pk] for task in Task.objects.filter(pk__in=found)}
