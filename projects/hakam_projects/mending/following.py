"""Makes answers, drafts and gold follow a change. Earlier revisions and gold stay as they were given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db.models import F
from django.utils import timezone

from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.models import LIVE, Gold
from hakam_projects.annotation import items
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.models import Annotation, Assignment, Item, Key, Suggestion
from hakam_projects.bulk import insert, reserve_ids
from hakam_projects.database import timestamp
from hakam_projects.projects.models import Task

Change = Callable[[Answer], Answer]


@dataclass
class Affected:
    items: int = 0
    answers: int = 0
    gold: int = 0
    reopened: int = 0  # answers that became drafts, since they cover only part of a joined sentence
    review: int = 0  # items
    dropped: int = 0  # labels, spans and mentions, in answers and gold, that give way to their neighbour's
    withdrawn: int = 0  # gold that covered only part of a joined sentence
    among: int = 0  # in a preview of a large corpus: the first sentences, which alone were counted


def follow(task: Task, item_ids: Sequence[int], change: Change, affected: Affected, *, review: bool) -> None:
    """Apply `change` to all that the items hold. It is given whole answers, and gold one layer at a time."""
    locked = items.lock(item_ids)
    consensus.settle_pending(task, locked)
    renewed, changed = _follow_answers(locked, change)
    affected.answers += len(renewed)
    names = dict(task.layers.values_list("id", "name"))
    replaced = []
    for gold in Gold.objects.filter(LIVE, item__in=locked):
        value = change({names[gold.layer_id]: gold.value})[names[gold.layer_id]]
        if value != gold.value or not renewed.keys().isdisjoint(gold.sources):
            affected.gold += gold.current and value != gold.value
            changed.add(gold.item_id)
            gold.value, gold.sources = value, [renewed.get(key, key) for key in gold.sources]
            replaced.append(gold)
    Gold.objects.filter(pk__in=[gold.pk for gold in replaced]).update(current=False, kept=False)
    for gold in replaced:
        gold.pk, gold.created_at = None, timezone.now()
    Gold.objects.bulk_create(replaced)
    for assignment in Assignment.objects.filter(item__in=locked).filter(draft__startswith="{"):
        Assignment.objects.filter(pk=assignment.pk).update(draft=change(assignment.draft))
    for suggestion in Suggestion.objects.filter(item__in=locked):
        Suggestion.objects.filter(pk=suggestion.pk).update(answer=change(suggestion.answer))
    for key in Key.objects.filter(item__in=locked):
        Key.objects.filter(pk=key.pk).update(answer=change(key.answer))
    affected.items += len(changed)
    touch(list(changed), affected, review=review)


def outdate(item: Item) -> None:
    """After a change to its text, an item's earlier gold can be neither shown on it nor brought back."""
    item.gold.exclude(LIVE).update(outdated=True)


def touch(item_ids: Sequence[int], affected: Affected, *, review: bool) -> None:
    touched = Item.objects.filter(pk__in=item_ids)
    touched.update(pending=True, version=F("version") + 1)
    affected.review += touched.filter(review=False).update(review=True) if review else 0


def _follow_answers(item_ids: Sequence[int], change: Change) -> tuple[dict[int, int], set[int]]:
    """Each superseded annotation's id -> that of its new revision, and the items whose answers changed."""
    revised = []
    for annotation in Annotation.objects.filter(assignment__item__in=item_ids).select_related("assignment"):
        answer = annotation.answer if annotation.carried is None else annotation.carried
        if (new := change(answer)) == answer:
            continue
        if (
            annotation.revision == annotation.assignment.revision
            and annotation.assignment.state == Assignment.State.SUBMITTED
        ):
            revised.append((annotation, new))
        else:
            Annotation.objects.filter(pk=annotation.pk).update(carried=new)
    return add_revisions(revised), {annotation.assignment.item_id for annotation, _new in revised}


def add_revisions(revised: Sequence[tuple[Annotation, Answer]]) -> dict[int, int]:
    """A new revision keeps the time of the one that it replaces, since that tells whether it was given blind."""
    keys = reserve_ids(Annotation, len(revised))
    insert(
        Annotation,
        ["id", "assignment_id", "revision", "answer", "accepted", "guideline_version", "created_at"],
        (
            (
                key,
                old.assignment_id,
                old.revision + 1,
                new,
                old.accepted,
                old.guideline_version,
                timestamp(old.created_at),
            )
            for key, (old, new) in zip(keys, revised, strict=True)
        ),
        source=Annotation.Source.MENDED,
    )
    Annotation.objects.filter(pk__in=[old.pk for old, _new in revised]).update(carried={})
    Assignment.objects.filter(pk__in=[old.assignment_id for old, _new in revised]).update(revision=F("revision") + 1)
    return {old.pk: key for key, (old, _new) in zip(keys, revised, strict=True)}
