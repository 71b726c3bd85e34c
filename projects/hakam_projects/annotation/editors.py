"""What a page hands to the editors in the browser."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.templatetags.static import static

from hakam_corpus.kinds import KINDS
from hakam_projects.guidelines import showing, versions
from hakam_projects.projects.models import Member, Task


def context(request: HttpRequest, member: Member, tasks: Iterable[Task], **more: Any) -> dict[str, Any]:
    project = member.project
    guideline = versions.current(project)
    labels = {layer: showing.labels(guideline, layer, project) for task in tasks for layer in task.layers.all()}
    layers = {
        task.name: [
            {
                "name": each.name,
                "labels": labels[each],
                "options": each.options,
                "wording": each.wording,
                "editor": static(KINDS[each.kind].editor),
            }
            for each in task.layers.all()
        ]
        for task in tasks
    }
    setup = {"project": project.slug, "member": member.pk, "language": project.language, "tasks": layers}
    # Long inventories that are typed, such as features, are listed only as far as the guidelines speak of them.
    listed = [
        (layer, [each for each in own if KINDS[layer.kind].keyed or each["note"]]) for layer, own in labels.items()
    ]
    return {
        "setup": setup | {"csrf": get_token(request)} | more,
        "guidelines": showing.as_html(guideline.text, project),
        "layers": [(layer, own) for layer, own in listed if own],
    }
