"""`hakam project set`."""

from typing import TYPE_CHECKING, Any

import click

from hakam.cli import database, lookups, options
from hakam.cli.output import BadInput, note

if TYPE_CHECKING:
    from hakam_projects.projects.models import Project, Task

TASK_SETTINGS: dict[str, click.ParamType] = {
    "overlap": click.INT,
    "consensus": click.Choice(["unanimous", "majority", "review"], case_sensitive=False),
    "suggestions": click.Choice(["off", "imported", "frequent"]),
    "shows": click.STRING,
    "seed": click.INT,
    "quota": click.INT,
    "training": click.BOOL,
    **dict.fromkeys(
        ("overlap_share", "audit_share", "pass_mark", "check_rate", "warn_below", "pause_below"), click.FLOAT
    ),
}
STUDY_SETTINGS: dict[str, click.ParamType] = {
    **dict.fromkeys(("tuple_size", "appearances", "design_seed"), click.INT),
    "method": click.Choice(options.METHODS, case_sensitive=False),
    "target": click.FLOAT,
}
SETTINGS: dict[str, click.ParamType] = {
    **TASK_SETTINGS,
    **STUDY_SETTINGS,
    "name": click.STRING,
    "language": click.STRING,
    "self_adjudication": click.BOOL,
    "show_names": click.BOOL,
    "trend_step": click.INT,
    "archived": click.BOOL,
    "guidelines": click.File(encoding="utf-8-sig"),
}


@click.command(
    "set",
    epilog=f"Keys: {', '.join(SETTINGS)}. shows lists layers, as A,B. quota=0 lifts it. guidelines is a Markdown file.",
)
@click.argument("slug")
@click.argument("settings", metavar="KEY=VALUE...", nargs=-1, required=True)
@click.option("--task", metavar="NAME", help="Change the settings of this task only.")
@click.pass_context
def set_(context: click.Context, slug: str, settings: tuple[str, ...], task: str | None) -> None:
    """Change a project's settings."""
    given = options.pairs(settings)
    if unknown := given.keys() - SETTINGS.keys():
        raise BadInput(f"There is no setting “{min(unknown)}”. The settings are: {', '.join(SETTINGS)}.")
    values = {key: SETTINGS[key].convert(value, click.Argument([key]), context) for key, value in given.items()}
    with database.opened():
        from django.db import transaction

        from hakam_projects.projects import corpus
        from hakam_projects.quality import progress

        project = database.find_project(slug)
        with transaction.atomic():
            corpus.lock(project)
            tasks = lookups.tasks(project, task)
            if changes := {key: values.pop(key) for key in TASK_SETTINGS if key in values}:
                _change_tasks(project, tasks, changes)
            if changes := {key: values.pop(key) for key in STUDY_SETTINGS if key in values}:
                _change_design(project, changes)
            _change_project(project, values)
        progress.refresh(project)


def _change_tasks(project: "Project", tasks: list["Task"], changes: dict[str, Any]) -> None:
    from hakam_projects.workspace import scheme

    if changes.get("suggestions") == "off":
        changes["suggestions"] = ""
    if changes.get("quota") == 0:
        changes["quota"] = None
    if "shows" in changes:
        changes["shows"] = [lookups.layer(project, name).pk for name in options.names(changes["shows"])]
    for task in tasks:
        scheme.save_task(project, task, **changes)


def _change_design(project: "Project", changes: dict[str, Any]) -> None:
    from hakam_projects.ranking import designs

    if not project.ranks:
        raise BadInput(f"Only a best-worst study has the setting “{min(changes)}”.")
    if added := designs.change(project, **changes):
        note(f"New tuples in the design: {added:,}.")


def _change_project(project: "Project", changes: dict[str, Any]) -> None:
    from hakam_projects.guidelines import versions
    from hakam_projects.workspace import scheme

    if guidelines := changes.pop("guidelines", None):
        try:
            versions.publish(project, guidelines.read(), None)
        except UnicodeError:
            raise BadInput(f"{guidelines.name} is not UTF-8 text.") from None
    scheme.save_project(project, **changes)
