"""Measures a project's agreement from its stored answers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Min, Q
from django.utils import timezone

from hakam_corpus.agreement import Agreement
from hakam_corpus.document import Passage
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import items
from hakam_projects.annotation.blindness import Revision, Sightings
from hakam_projects.annotation.models import Annotation, Assignment
from hakam_projects.jobs.progress import Progress
from hakam_projects.projects.models import Project, Task
from hakam_projects.quality.models import Report

BATCH = 2000


def measure(project: Project) -> dict[str, Any]:
    """Each layer's figures, which are also stored unless newer ones already are."""
    started_at = timezone.now()
    layers: dict[str, Any] = {}
    for task in project.tasks.prefetch_related("layers"):
        measured = {scheme.name: Agreement(scheme) for scheme in task.schemes()}
        helped = Annotation.objects.filter(assignment__item__task=task, source=Annotation.Source.ASSISTED).exists()
        unhelped = {scheme.name: Agreement(scheme) for scheme in task.schemes() if helped}
        for text, revisions in _shared_items(task):
            for layer, agreement in measured.items():
                given = {name: each for name, each in revisions.items() if layer in each.answer}
                agreement.add(text, {name: each.answer[layer] for name, each in given.items()})
                if helped:
                    unhelped[layer].add(
                        text, {name: each.answer[layer] for name, each in given.items() if not each.assisted}
                    )
        for layer, agreement in measured.items():
            layers[layer] = agreement.result() | {"independent": unhelped[layer].result() if helped else None}
    Report.objects.filter(Q(measured_at=None) | Q(measured_at__lt=started_at), project=project).update(
        agreement=layers, measured_at=started_at
    )
    return layers


def agreement_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        measure(project)


def _shared_items(task: Task) -> Iterator[tuple[Passage, dict[str, Revision]]]:
    """Each item that at least two people answered blind, with their answers by name."""
    sightings = Sightings(task)
    names: dict[int, str] = {}
    answered = (
        task.items.filter(version__gte=2).order_by("position").values_list("id", "position", "sentence", "document")
    )
    position = 0
    while batch := list(answered.filter(position__gt=position)[:BATCH]):
        position = batch[-1][1]
        revisions: dict[int, list[Revision]] = defaultdict(list)
        rows = Annotation.objects.filter(
            assignment__item__in=[row[0] for row in batch], assignment__state=Assignment.State.SUBMITTED
        )
        columns = ("assignment__item", "assignment__member", "created_at", "answer", "carried", "accepted")
        for item, member, created_at, answer, carried, accepted in rows.order_by("id").values_list(*columns):
            revisions[item].append(
                Revision(member, created_at, answer if carried is None else carried, accepted is not None)
            )
        gold = Gold.objects.filter(item__in=revisions if sightings.any_download else []).values_list("item")
        gold_since = dict(gold.annotate(Min("created_at")).order_by())
        blind = [
            ((sentence, document), sightings.blind_answers(key, revisions[key], gold_since.get(key)))
            for key, _at, sentence, document in batch
        ]
        shared = [(text, answers) for text, answers in blind if len(answers) > 1]
        names |= task.project.members.values_list("id", "name")
        for text, (_ids, answers) in zip(items.passages([text for text, _answers in shared]), shared, strict=True):
            yield text, {names[member]: answer for member, answer in answers.items()}
