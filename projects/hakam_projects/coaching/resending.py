"""Sends the items with some labels back to their annotators."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.progress import Progress, along, part, silent
from hakam_corpus.rules import covers
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items, recalls
from hakam_projects.annotation.models import Item, Key
from hakam_projects.coaching.models import Resending
from hakam_projects.database import chunks
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import access
from hakam_projects.projects.models import Layer, Member


def request(layer: Layer, member: Member | None, labels: Sequence[str], comment: str = "") -> Resending:
    if not labels or not set(labels) <= set(layer.scheme().labels):
        raise ValidationError({"labels": _("Choose some of the layer's labels.")})
    comment = comment or _("The guidelines on %(names)s have changed.") % {"names": ", ".join(labels)}
    return layer.resendings.create(member=member, labels=list(labels), comment=comment)


@transaction.atomic
def request_job(layer: Layer, member: Member, labels: Sequence[str], comment: str = "") -> None:
    resending = request(layer, member, labels, comment)
    resending.job_id = enqueue("resending", resending.pk)
    resending.save()


def carry_out(resending: Resending, progress: Progress = silent) -> None:
    """An item goes back if any answer to it, or its gold, has one of the labels.

    Its gold stays until an answer changes. Gold that a person decided also goes to the adjudicators for another look.
    """
    layer, kind = resending.layer, resending.layer.scheme().kind
    given = answers.current().filter(assignment__item__task=layer.task_id).values_list("assignment__item", "answer")

    def having(values: Iterable[tuple[int, Any]]) -> set[int]:
        return {
            item
            for item, value in values
            if value and any(covers(name, label) for _at, label in kind.labels_at(value) for name in resending.labels)
        }

    decided = having(layer.gold.filter(current=True, how__in=Gold.DECIDED).values_list("item", "value").iterator())
    rows = along(part(progress, 0, 0.5), given.iterator(), given.count())
    found = decided | having((item, answer.get(layer.name)) for item, answer in rows)
    wanted = sent = 0
    for batch in chunks(sorted(found)):
        with transaction.atomic():
            locked = Item.objects.filter(pk__in=items.lock(batch)).exclude(state=Item.State.ASIDE)
            keys = list(locked.exclude(key__use=Key.Use.EXAMPLE).values_list("id", flat=True))
            recalls.recall(layer.task, keys, resending.comment, revealing=False)
            Item.objects.filter(pk__in=decided.intersection(keys)).update(review=True, pending=True)
            wanted += len(keys)
            sent += recalls.outstanding(layer.task).filter(item__in=keys).values("item").distinct().count()
        progress(0.5 + wanted / len(found) / 2)
    resending.items, resending.unanswerable = sent, wanted - sent
    resending.save()
    enqueue("refresh", layer.project_id)


def resending_job(resending_id: int, progress: Progress) -> None:
    if (found := Resending.objects.filter(pk=resending_id, items=None).first()) and found.member:
        access.still_leads(found.member)
        carry_out(found, progress)
