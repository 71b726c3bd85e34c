"""Renaming, merging and retiring a label."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_corpus.document import Passage, Words
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import Scheme
from hakam_corpus.progress import Progress, silent
from hakam_projects.adjudication.models import LIVE
from hakam_projects.annotation.answers import Answer, current
from hakam_projects.annotation.models import Annotation, Assignment, Suggestion
from hakam_projects.audit import log
from hakam_projects.database import chunks
from hakam_projects.jobs.queue import enqueue
from hakam_projects.mending.following import Affected, follow
from hakam_projects.mending.models import Mend
from hakam_projects.projects import access, corpus, labels
from hakam_projects.projects.models import Layer, Member

PREVIEWED = 5000  # sentences


def _new_labels(layer: Layer, old: str, new: str) -> list[labels.Label]:
    """`new` is another label to merge into, a new name, or empty to retire the label."""
    scheme = layer.scheme()
    if old not in scheme.labels or old == new:
        raise ValidationError({"label": _("Choose one of the layer's labels, and another name for it.")})
    renamed = bool(new) and new not in scheme.labels
    kept = [
        each | {"name": new} if each["name"] == old else each for each in layer.labels if renamed or each["name"] != old
    ]
    if not kept:
        raise ValidationError({"label": _("A layer needs at least one label.")})
    scheme.labels = [each["name"] for each in kept]
    try:
        scheme.kind.check(scheme)
    except AnswerError as error:
        raise ValidationError({"label": str(error)}) from None
    if scheme.kind.bounded(scheme) and (count := _outside(layer, scheme)):
        raise ValidationError(
            {"label": _("Answers and gold that would lie outside the scale: %(count)d.") % {"count": count}}
        )
    return labels.tidy(kept, scheme.kind)


def _outside(layer: Layer, scheme: Scheme) -> int:
    given = current().filter(assignment__item__task=layer.task_id).values_list("answer", flat=True).iterator()
    values = Counter(answer.get(layer.name) for answer in given)
    values.update(layer.gold.filter(current=True).values_list("value", flat=True).iterator())
    for value in list(values):
        with suppress(AnswerError):
            scheme.kind.validate(value, Passage("", Words((), (), ())), scheme)
            del values[value]
    return values.total()


def preview(layer: Layer, old: str, new: str, *, whole: bool = False) -> Affected:
    """A request counts in the start of a large corpus alone, and says so."""
    _new_labels(layer, old, new)
    scheme, names = layer.scheme(), {old: new or None}
    end = None if whole else corpus.reach(layer.project, 0, PREVIEWED)
    inside = layer.task.items.filter(position__lte=end or 2**62)
    given = current().filter(assignment__item__in=inside, answer__contains=labels.mention(old))
    answers = (
        (item, answer.get(layer.name)) for item, answer in given.values_list("assignment__item", "answer").iterator()
    )
    holding = layer.gold.filter(current=True, item__in=inside, value__contains=labels.mention(old))
    gold = holding.values_list("item", "value").iterator()
    answered, golden = (
        [item for item, value in rows if value and scheme.kind.relabel(value, names, scheme) != value]
        for rows in (answers, gold)
    )
    items = len({*answered, *golden})
    return Affected(items, len(answered), len(golden), review=0 if new else items, among=PREVIEWED if end else 0)


@transaction.atomic
def apply(layer: Layer, old: str, new: str, progress: Progress = silent) -> Affected:
    """Retiring a label removes what has it, and sends those items for review."""
    corpus.amend(layer.project)
    layer.refresh_from_db()
    scheme, affected, mention = layer.scheme(), Affected(), labels.mention(old)
    layer.labels = _new_labels(layer, old, new)

    def change(answer: Answer) -> Answer:
        value = answer.get(layer.name)
        return answer | {layer.name: scheme.kind.relabel(value, {old: new or None}, scheme)} if value else answer

    holders: list[Iterable[int]] = [
        Annotation.objects.filter(assignment__item__task=layer.task_id, **{f"{column}__contains": mention}).values_list(
            "assignment__item", flat=True
        )
        for column in ("answer", "carried")
    ]
    holders += [
        layer.gold.filter(LIVE, value__contains=mention).values_list("item", flat=True),
        Assignment.objects.filter(item__task=layer.task_id, draft__contains=mention).values_list("item", flat=True),
        layer.task.keys.filter(answer__contains=mention).values_list("item", flat=True),
        Suggestion.objects.filter(item__task=layer.task_id, answer__contains=mention).values_list("item", flat=True),
    ]
    batches = list(chunks(sorted({item for rows in holders for item in rows})))
    for number, batch in enumerate(batches):
        follow(layer.task, batch, change, affected, review=not new)
        progress(number / len(batches))
    layer.renamed = {former: new if now == old else now for former, now in layer.renamed.items()} | {old: new}
    layer.save()
    return affected


def request(layer: Layer, member: Member | None, old: str, new: str) -> Mend:
    """Record the change, for `carry_out`."""
    _new_labels(layer, old, new)
    return layer.project.mends.create(member=member, change={"layer": layer.pk, "label": old, "to": new})


def request_job(layer: Layer, member: Member, old: str, new: str) -> Mend:
    with transaction.atomic():
        mend = request(layer, member, old, new)
        mend.job_id = enqueue("relabel", mend.pk)
        mend.save()
    return mend


def carry_out(mend: Mend, progress: Progress = silent) -> None:
    with transaction.atomic():
        mend.refresh_from_db(from_queryset=Mend.objects.select_for_update())
        layer = mend.project.layers.filter(pk=mend.change["layer"]).first()
        if mend.affected is None and layer:
            mend.affected = vars(apply(layer, mend.change["label"], mend.change["to"], progress))
            mend.save()
            change = f"layer {layer.name}: label {mend.change['label']} → {mend.change['to'] or 'retired'}"
            log.record("scheme", mend.project, change, by=mend.member.user if mend.member else None)
    enqueue("refresh", mend.project_id)


def relabel_job(mend_id: int, progress: Progress) -> None:
    if (mend := Mend.objects.filter(pk=mend_id).first()) and mend.member:
        access.still_leads(mend.member)
        try:
            carry_out(mend, progress)
        except ValidationError as error:
            Mend.objects.filter(pk=mend_id).update(error=" ".join(error.messages))
