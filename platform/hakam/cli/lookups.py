"""Finding what a command names in a project. A wrong name is refused with the right ones."""

from typing import TYPE_CHECKING

from hakam.cli.output import BadInput

if TYPE_CHECKING:
    from hakam_projects.projects.models import Layer, Member, Project, Task


def layer(project: "Project", name: str) -> "Layer":
    if found := project.layers.filter(name=name).first():
        return found
    raise BadInput(f"There is no layer “{name}”. The layers are: {', '.join(map(str, project.layers.all()))}.")


def tasks(project: "Project", name: str | None) -> list["Task"]:
    """The named one, or all."""
    if found := [each for each in project.tasks.all() if name in (None, each.name)]:
        return found
    raise BadInput(f"There is no task “{name}”. The tasks are: {', '.join(map(str, project.tasks.all()))}.")


def task(project: "Project", name: str | None) -> "Task":
    """The named one, or the only one."""
    if len(found := tasks(project, name)) > 1:
        raise BadInput(f"Name one of these tasks with --task: {', '.join(map(str, found))}.")
    return found[0]


def member(project: "Project", name: str) -> "Member":
    from hakam_projects.projects import members

    if found := members.find(project, name):
        return found
    raise BadInput(f"Nobody in {project.slug} is named “{name}”.")
