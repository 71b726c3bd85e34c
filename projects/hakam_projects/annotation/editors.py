"""What a page hands to the editors in the browser."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.templatetags.static import static

from hakam_corpus.kinds import KINDS
from hakam_projects.guidelines import versions
from hakam_projects.projects.models import Member, Task


def context(request: HttpRequest, member: Member, tasks: Iterable[Task], **more: Any) -> dict[str, Any]:
    layers = {
        task.name: [
            {
                "name": layer.name,
                "labels": layer.labels,
                "options": layer.options,
                "editor": static(KINDS[layer.kind].editor),
            }
            for layer in task.layers.all()
        ]
        for task in tasks
    }
    setup = {"project": member.project.slug, "member": member.pk, "language": member.project.language, "tasks": layers}
    return {
        "setup": setup | {"csrf": get_token(request)} | more,
        "guidelines": versions.as_html(versions.current(member.project).text),
        "layers": [layer for task in tasks for layer in task.layers.all() if KINDS[layer.kind].keyed and layer.labels],
    }
