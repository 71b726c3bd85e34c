"""Creating projects, giving people roles in them, and reading their figures."""

import json
import os
from pathlib import Path
from typing import Any

import click

from hakam.cli import database, lookups, options
from hakam.cli.output import BadInput, note, show_figures
from hakam.cli.serving import offer_setup

ROLES = click.Choice(["annotator", "adjudicator", "lead"], case_sensitive=False)


@click.command()
def demo() -> None:
    """Make small Uzbek and English projects with simulated annotators."""
    with database.opened():
        from hakam_projects.accounts.models import User
        from hakam_projects.workspace import demo

        for each in demo.create(list(User.objects.filter(is_superuser=True))):
            click.echo(each.slug)
        note("Their text and labels are model-made. To look around, run: hakam serve")
        offer_setup()


@click.group()
def project() -> None:
    """Create and change projects."""


@project.command()
@click.argument("slug")
@click.option("--template", metavar="NAME", help="sentiment, ner, pos, treebank, coreference, corpus-extended or bws.")
@click.option("--config", type=options.INPUT, help="Potato's config.yaml, for a best-worst study with its items.")
@click.option("--overlap", default=2, show_default=True, help="Annotators per item.")
@click.option("--name", default="", help="[default: SLUG]")
@click.option("--language", default="", metavar="CODE", help="That of the texts, such as uz.")
def create(slug: str, template: str | None, config: Path | None, overlap: int, name: str, language: str) -> None:
    """Create a project from a template, or from a Potato config."""
    if (template is None) == (config is None):
        raise click.UsageError("Give either --template or --config.")
    with database.opened():
        from hakam_projects.projects import presets

        if config:
            _from_config(config, slug=slug, overlap=overlap, name=name, language=language)
            return
        if template not in presets.PRESETS:
            raise BadInput(f"There is no template “{template}”. The templates are: {', '.join(presets.PRESETS)}.")
        made = presets.create_project(template, lead=None, overlap=overlap, slug=slug, name=name, language=language)
        note(f"Created {made.slug}. Add text with: hakam import {made.slug} FILE")


def _from_config(path: Path, **details: Any) -> None:
    from django.db import transaction

    from hakam_corpus.formats import Source
    from hakam_projects.exchange.options import Options
    from hakam_projects.quality import progress
    from hakam_projects.ranking import files, potato

    with transaction.atomic():
        made, config = potato.create(Source(path), lead=None, uploaded=False, **details)
        if missing := [each for each in config.data_files if not os.path.isfile(each)]:  # noqa: PTH113 (long names)
            raise BadInput(f"{path.name}: data_files: There is no file {click.format_filename(missing[0])}.")
        named = [(each, click.format_filename(each.name)) for each in config.data_files]
        report = files.run(made, named, Options(id_column=config.id_key, text_column=config.text_key))
    progress.refresh(made)
    names = ", ".join(each.name for each in config.dimensions)
    note(f"Created {made.slug}, with the dimensions: {names}.", *report["summary"], *potato.unused(config))


@project.command("list")
def list_() -> None:
    """Print each project's slug and name."""
    with database.opened():
        from hakam_projects.projects.models import Project

        for each in Project.objects.filter(deleted=False).order_by("slug"):
            click.echo(f"{each.slug}\t{each.name}")


@project.command()
@click.argument("slug")
@click.argument("name")
@click.option("--role", "roles", required=True, multiple=True, type=ROLES)
@click.option("--remove", is_flag=True, help="Take the role away. The person's answers stay.")
def member(slug: str, name: str, roles: tuple[str, ...], remove: bool) -> None:
    """Give an account a role in a project."""
    with database.opened():
        from hakam_projects.projects import members
        from hakam_projects.projects.models import Role

        found = database.find_project(slug)
        if not remove:
            *_earlier, person = [members.add(found, name, Role(role)) for role in roles]
        else:
            known = lookups.member(found, name)
            person = members.set_roles(known, set(known.roles).difference(roles))
        note(f"{person.name} in {slug}: {', '.join(person.roles) or 'no role'}.")


@project.command()
@click.argument("slug")
@click.option("--role", type=ROLES, default="annotator", show_default=True)
def invite(slug: str, role: str) -> None:
    """Print an invitation link."""
    with database.opened():
        from django.urls import reverse

        from hakam import home
        from hakam_projects.projects import members
        from hakam_projects.projects.models import Role

        click.echo(
            home.address() + reverse("join", args=[members.invite(database.find_project(slug), Role(role)).secret])
        )


@project.command()
@click.argument("slug")
@options.as_json
def status(slug: str, as_json: bool) -> None:
    """Count items, annotations, gold and disputes."""
    with database.opened():
        from hakam_projects.quality import progress

        counts = progress.refresh(database.find_project(slug)).progress
        if as_json:
            click.echo(json.dumps({name: counts[name] for name in (*progress.COUNTS, "tasks")}))
        else:
            click.echo("\n".join(f"{name:<12}{counts[name]:>10}" for name in progress.COUNTS))


@project.command()
@click.argument("slug")
@click.option("--annotator", multiple=True, metavar="NAME", help="One: their items. Several: them alone.")
@click.option("--document", default="", metavar="NAME", help="Only documents or files whose name starts with this.")
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Only items compared on or after this day.")
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), help="Only items compared on or before this day.")
@click.option("--version", type=click.INT, help="Only answers given under this version of the guidelines.")
@click.option("--round", type=click.INT, help="The answers of this pilot round instead.")
@options.as_json
def agreement(slug: str, as_json: bool, **given: Any) -> None:
    """Measure each layer's agreement, with 95% intervals."""
    with database.opened():
        from hakam_projects.quality import agreement, progress
        from hakam_projects.quality.selection import Selection

        found = database.find_project(slug)
        if found.ranks:
            raise BadInput(
                f"A best-worst study has a reliability instead. See it with: hakam bws score --project {slug}"
            )
        selection = Selection.checked(given, found)
        progress.refresh(found)
        show_figures(agreement.measure(found, selection), as_json=as_json)
