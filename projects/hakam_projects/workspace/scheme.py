"""Saving a project's settings, its tasks and its layers."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds import KINDS
from hakam_projects.accounts.models import User
from hakam_projects.annotation import standings
from hakam_projects.audit import log
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus, labels
from hakam_projects.projects.models import RESERVED_NAMES, Layer, Member, Project, Sentence, Task

SYNCED = {"overlap", "overlap_share", "audit_share", "seed", "consensus"}  # the settings that items follow
GOLD_SETTINGS = ("consensus", "audit_share", "suggestions", "shows")  # they mean nothing in a task of tuples


def _set(row: Project | Task | Layer, changes: dict[str, Any]) -> str:
    """Returns what changed, for the audit log."""
    new = {name: value for name, value in changes.items() if value != getattr(row, name)}
    for name, value in new.items():
        setattr(row, name, value)
    if "labels" in new:
        new["labels"] = [each["name"] if isinstance(each, dict) else each for each in new["labels"]]
    return "; ".join(f"{name} = {value}" for name, value in new.items())


def save_project(project: Project, **changes: Any) -> None:
    if changed := _set(project, changes):
        project.full_clean()
        project.save(update_fields=changes)
        log.record("project", project, changed)


def save_task(project: Project, task: Task | None, annotators: Iterable[Member] | None = None, **changes: Any) -> Task:
    with transaction.atomic():
        corpus.lock(project)
        task = project.tasks.get(pk=task.pk) if task else Task(project=project)
        if task.pk and changes.get("size", task.size) != task.size:
            raise ValidationError({"size": _("A task keeps its size. Add a new task instead.")})
        for name in GOLD_SETTINGS if task.size == Task.Size.TUPLE else ():
            if changes.get(name, getattr(task, name)) != getattr(task, name):
                raise ValidationError({name: _("A best-worst study has no gold, and so no use for this setting.")})
        standings.check_training(task, changes.get("training", False))
        task.synced = task.synced and all(changes[name] == getattr(task, name) for name in SYNCED & changes.keys())
        changed = _set(task, changes)
        if project.tasks.filter(name=task.name).exclude(pk=task.pk).exists():
            raise ValidationError({"name": _("Another task has this name.")})
        shown = project.layers.exclude(task=task.pk).values_list("id", flat=True)
        task.shows = [key for key in task.shows if key in shown]
        task.full_clean()
        task.save()
        if changed:
            log.record("scheme", project, f"task {task.name}: {changed}")
        if annotators is not None:
            task.annotators.set(annotators)
    enqueue("refresh", project.pk)
    return task


def add_layer(project: Project, task: Task | None, size: str = Task.Size.SENTENCE, **details: Any) -> Layer:
    """With no task, the layer gets one of its own, with the overlap of the project's first.

    A study's dimensions all join its one task, at any time: what was judged before just lacks the new one.
    """
    with transaction.atomic():
        corpus.amend(project)
        task = task and get_object_or_404(project.tasks, pk=task.pk)  # it may just have been removed
        known = project.sentences.filter(aside=Sentence.KNOWN).values("position")
        sizes = KINDS[details["kind"]].sizes
        if (Task.Size.TUPLE in sizes) != project.ranks:
            raise ValidationError(
                {"kind": _("A best-worst study is a project of its own, with no other kind of layer.")}
            )
        if project.ranks:
            task = project.tasks.get()
        elif task and (count := task.items.filter(version__gt=0).exclude(position__in=known).count()):
            cause = ngettext(
                "%(count)d item of this task is already annotated.",
                "%(count)d items of this task are already annotated.",
                count,
            )
            raise ValidationError({"task": cause % {"count": count} + " " + _("Give the layer a task of its own.")})
        size = size if size in sizes else sizes[0]
        task = task or save_task(project, None, name=details["name"], size=size, overlap=project.tasks.all()[0].overlap)
        layer = Layer(project=project, task=task)
        save_layer(layer, details)
    enqueue("refresh", project.pk)
    return layer


def save_layer(layer: Layer, changes: dict[str, Any], by: User | None = None) -> None:
    changed = _set(layer, changes)
    layer.full_clean(exclude=["name"])
    kind = KINDS[layer.kind]
    layer.labels = labels.tidy(layer.labels if kind.labelled else [], kind)
    layer.wording = labels.worded(layer.wording, kind)
    others = [each.scheme() for each in layer.project.layers.exclude(pk=layer.pk)]
    if layer.name.casefold() in (*RESERVED_NAMES, *(each.name.casefold() for each in others)):
        raise ValidationError({"name": _("This name is taken, by another layer or by a column that files need.")})
    if any(each.names == layer.scheme().names for each in others):
        raise ValidationError({"kind": _("A project can have only one layer of this kind.")})
    if layer.task.size not in kind.sizes:
        raise ValidationError({"task": _("This kind of layer needs a task with items of the other size.")})
    layer.full_clean()
    if kind.labelled and not layer.labels:
        raise ValidationError({"labels": _("A layer needs at least one label.")})
    try:
        kind.check(layer.scheme())
    except AnswerError as error:
        raise ValidationError({"labels": str(error)}) from None
    if not set(layer.options) <= KINDS[layer.kind].options.keys():
        raise ValidationError(
            {"options": _("This kind has the options: %(names)s.") % {"names": ", ".join(KINDS[layer.kind].options)}}
        )
    layer.save()
    if changed:
        log.record("scheme", layer.project, f"layer {layer.name}: {changed}", by=by)
