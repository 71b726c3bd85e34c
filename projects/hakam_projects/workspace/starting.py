"""Starts a project with the lead's own layers, in place of a template's."""

from typing import Any

from django.db import transaction

from hakam_corpus.document import Shape
from hakam_corpus.kinds import KINDS
from hakam_projects.accounts.models import User
from hakam_projects.projects import presets
from hakam_projects.projects.models import Project, Task
from hakam_projects.workspace import scheme


@transaction.atomic
def with_layers(
    layers: list[dict[str, Any]], *, lead: User | None, size: str = "", overlap: int = 2, **details: Any
) -> Project:
    """They share one task, which is named after the first."""
    project = presets.create_project(None, lead=lead, **details)
    task = scheme.save_task(project, None, name=layers[0]["name"], size=size or _usual_size(layers), overlap=overlap)
    for each in layers:
        scheme.add_layer(project, task, **each)
    return project


def _usual_size(layers: list[dict[str, Any]]) -> str:
    """As in the templates: labels are for whole rows or documents, and the rest goes by sentence if it can."""
    kinds = [KINDS[each["kind"]] for each in layers]
    whole = all(kind.shape is Shape.FIELD for kind in kinds)
    sizes = [Task.Size.DOCUMENT] * whole + [Task.Size.SENTENCE, Task.Size.DOCUMENT, Task.Size.TUPLE]
    return next((size for size in sizes if all(size in kind.sizes for kind in kinds)), sizes[0])
