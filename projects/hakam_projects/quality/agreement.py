"""Measures a project's agreement, and serves the stored results."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from django.db.models import Q
from django.utils import timezone

from hakam_corpus.progress import Progress, part, silent, steps
from hakam_projects.annotation.models import Annotation
from hakam_projects.jobs.queue import busy, enqueue_rested
from hakam_projects.projects.models import Project, Task
from hakam_projects.quality import alerts, profiles
from hakam_projects.quality.answered import Reading
from hakam_projects.quality.models import Measurement
from hakam_projects.quality.progress import MEASURING
from hakam_projects.quality.selection import EVERYTHING, Selection

if TYPE_CHECKING:
    from hakam_projects.quality.watching import Watch

KEPT_SELECTIONS = 40  # for each project
READING = 0.7  # of the time


def stored(project: Project, selection: Selection = EVERYTHING) -> Measurement:
    """Its figures are loaded on first use."""
    rows = project.measurements.filter(selection=str(selection)).defer("layers", "examples")
    return rows.first() or Measurement(project=project, selection=str(selection))


def latest(project: Project, selection: Selection) -> tuple[Measurement, bool]:
    """The stored figures, and whether newer ones are on their way. A selection is measured when it is asked for."""
    refreshing, whole = busy(project.pk, *MEASURING), stored(project)
    if selection == EVERYTHING:
        return whole, refreshing
    found = _row(project, selection)
    behind = not found.measured_at or bool(whole.measured_at and found.measured_at < whole.measured_at)
    if behind and not busy(found.pk, "selection"):
        enqueue_rested("selection", found.pk)
    return found, refreshing or behind


def _row(project: Project, selection: Selection) -> Measurement:
    rows = project.measurements.defer("layers", "examples")
    found, made = rows.get_or_create(project=project, selection=str(selection))
    if made:
        rows.filter(
            pk__in=list(rows.exclude(selection="").order_by("-id").values_list("id", flat=True)[KEPT_SELECTIONS:])
        ).delete()
    return found


def measure(
    project: Project, selection: Selection = EVERYTHING, watches: Sequence["Watch"] = (), progress: Progress = silent
) -> dict[str, Any]:
    """Each layer's figures, which are also stored unless newer ones already are."""
    started_at = timezone.now()
    layers, examples = {}, {}
    for task, step in steps(progress, project.tasks.prefetch_related("layers")):
        own = [each for each in watches if each.task == task]
        for name, (figures, cells) in _measure_task(task, selection, own, step).items():
            layers[name], examples[name] = figures, cells
    older = Q(measured_at=None) | Q(measured_at__lt=started_at)
    Measurement.objects.filter(older, pk=_row(project, selection).pk).update(
        layers=layers, examples=examples, measured_at=started_at
    )
    return layers


def _measure_task(
    task: Task, selection: Selection, watches: Sequence["Watch"], progress: Progress
) -> dict[str, tuple[dict[str, Any], list[Any]]]:
    from hakam_corpus.measuring.layer import Agreement  # web workers need no NumPy

    helped = Annotation.objects.filter(assignment__item__task=task, source=Annotation.Source.ASSISTED).exists()
    layers = [
        (layer.pk, layer.name, Agreement(layer.scheme()), Agreement(layer.scheme()) if helped else None)
        for layer in task.layers.all()
        if layer.scheme().kind.yields_gold
    ]
    if not layers and not watches:
        return {}
    reading = Reading(
        task, selection, part(progress, 0, READING), texts=any(each[2].tally.reads_text for each in layers)
    )
    for item in reading:
        for each in watches:
            each.add(item)
        for key, layer, agreement, unhelped in layers:
            values = {name: each.answer[layer] for name, each in item.answers.items() if layer in each.answer}
            agreement.add(item.text, values, item.key, item.compared_at)
            if key in item.gold:
                agreement.judge(item.text, values, item.gold[key])
            if unhelped:
                unhelped.add(
                    item.text, {name: each for name, each in values.items() if not item.answers[name].assisted}
                )
    found, pace = {}, reading.pace()
    for each in watches:
        each.pace = pace
    for _number, step in steps(part(progress, READING, 1), range(len(layers))):
        _key, layer, agreement, unhelped = layers.pop(0)  # so that its arrays are freed before the next one's are made
        details, examples = agreement.details(task.project.trend_step, part(step, 0, 0.5))
        step(0.5)
        for name, person in details["people"].items():
            person["seconds_per_item"] = pace.get(name)
        details["independent"] = unhelped and unhelped.result()
        found[layer] = {"task": task.name} | agreement.result(part(step, 0.5, 1)) | details, examples
        step(1)
    return found


def watch(project: Project, progress: Progress = silent) -> None:
    """Measure everything, and from the same reading bring people's figures and the alerts up to date."""
    from hakam_projects.quality.watching import Watch

    watches = list(map(Watch, project.tasks.all()))
    measure(project, EVERYTHING, watches, progress)
    profiles.store(project, watches)
    for each in watches:
        alerts.update(each.task, chain(each.alerts(), alerts.on_people(each.task), alerts.on_stalling(each.task)))
    alerts.mail(project)


def agreement_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        watch(project, progress)


def selection_job(measurement_id: int, progress: Progress) -> None:
    if (
        found := Measurement.objects.filter(pk=measurement_id, project__deleted=False)
        .defer("layers", "examples")
        .first()
    ):
        measure(found.project, Selection.parsed(found.selection), progress=progress)
