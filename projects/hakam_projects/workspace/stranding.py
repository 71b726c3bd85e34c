"""Refuses a change of a layer that would strand stored annotations, with their count."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Max, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.models import Annotation
from hakam_projects.database import pack
from hakam_projects.projects import labels
from hakam_projects.projects.models import Layer

MOST_COUNTED = 1000  # of the annotations that stand in the way of a change


class Newest(NamedTuple):
    """The last ids of annotations and of gold, whose rows never change their values."""

    annotation: int = 0
    gold: int = 0


def newest() -> Newest:
    return Newest(*(model.objects.aggregate(last=Max("id", default=0))["last"] for model in (Annotation, Gold)))


def _refuse(count: int, field: str, cause: str) -> None:
    if count > MOST_COUNTED:
        used = _("This would affect over %(count)d stored annotations.") % {"count": MOST_COUNTED}
        raise ValidationError({field: f"{used} {cause}"})
    if count:
        used = ngettext(
            "This would affect %(count)d stored annotation.", "This would affect %(count)d stored annotations.", count
        )
        raise ValidationError({field: f"{used % {'count': count}} {cause}"})


def refuse_if_used(layer: Layer, scheme: Scheme, field: str, cause: str) -> None:
    mention = pack(scheme.name) + ":"
    given = answers.submitted().filter(assignment__item__task=layer.task_id, answer__contains=mention)
    keys = layer.task.keys.filter(answer__contains=mention)
    stored = (answer for rows in (given, keys) for answer in rows.values_list("answer", flat=True).iterator())
    used = sum(islice((1 for answer in stored if scheme.name in answer), MOST_COUNTED + 1))
    _refuse(used + layer.gold.filter(current=True)[: MOST_COUNTED + 1].count(), field, cause)


def _stored(layer: Layer, having: Sequence[str], after: Newest) -> Iterator[tuple[items.Text, Any]]:
    """The layer's current values. With `having`, at least those in which one of these labels occurs."""

    def mentions(column: str) -> Q:
        return (
            Q(
                *(Q(**{f"{column}__contains": labels.mention(label)}) for label in having),
                _connector=Q.OR,
            )
            if len(having) <= 200
            else Q()
        )

    given = answers.submitted().filter(
        mentions("answer"), id__gt=after.annotation, assignment__item__task=layer.task_id
    )
    for sentence, document, answer in given.values_list(
        "assignment__item__sentence", "assignment__item__document", "answer"
    ).iterator():
        if layer.name in answer:
            yield (sentence, document), answer[layer.name]
    for sentence, document, answer in layer.task.keys.values_list("item__sentence", "item__document", "answer"):
        if layer.name in answer:
            yield (sentence, document), answer[layer.name]
    gold = Gold.objects.filter(mentions("value"), id__gt=after.gold, layer=layer, current=True)
    for sentence, document, value in gold.values_list("item__sentence", "item__document", "value").iterator():
        yield (sentence, document), value


def refuse_misfits(layer: Layer, scheme: Scheme, having: Sequence[str], field: str, cause: str, after: Newest) -> None:
    count, stored = 0, _stored(layer, having, after)
    while count <= MOST_COUNTED and (batch := list(islice(stored, 500))):
        for text, (_ids, value) in zip(items.passages([ids for ids, _value in batch]), batch, strict=True):
            try:
                scheme.kind.validate(value, text, scheme)
            except AnswerError:
                count += 1
    _refuse(count, field, cause)
