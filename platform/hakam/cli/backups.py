"""Backing up, restoring, and moving a project."""

import re
from datetime import UTC, datetime
from pathlib import Path

import click

from hakam.cli import database
from hakam.cli.output import BadInput, note

_ARCHIVE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--project", "slug", help="Only this project, with everyone's work and its history.")
@click.option("--keep", type=click.IntRange(1), help="With a folder: remove all but so many of its dated archives.")
def backup(file: Path, slug: str | None, keep: int | None) -> None:
    """Write everything to one archive, while people go on working. In a folder, it gets a dated name."""
    if keep and not file.is_dir():
        raise BadInput(f"--keep needs a folder, and {file} is not one.")
    with database.opened():
        from django.conf import settings

        from hakam_projects.administration import overview
        from hakam_projects.administration.backups import archives, saving
        from hakam_projects.audit import log

        project = None if slug is None else database.find_project(slug)
        stem = f"project-{slug}" if project else "hakam"
        path = file / f"{stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip" if file.is_dir() else file
        if path.resolve().parent == settings.HAKAM_HOME and path.suffix != ".zip":
            raise BadInput("An archive in the data folder must end in .zip, so that it replaces none of Hakam's files.")
        manifest = saving.save(path, project)
        with archives.opened(path):  # older archives go only once this one has been read back
            dated = re.compile(rf"{re.escape(stem)}-\d{{8}}-\d{{6}}\.zip")
            for old in sorted(each for each in file.iterdir() if dated.fullmatch(each.name))[:-keep] if keep else ():
                if old != path:
                    old.unlink()
        log.record("export" if project else "server", project, "project archive" if project else overview.BACKUP)
        rows = sum(each.rows for each in manifest.tables.values())
        note(f"Saved {rows:,} rows and {len(manifest.files):,} files.")
        click.echo(path)


@click.command()
@click.argument("file", type=_ARCHIVE)
@click.option("--as", "slug", help="For one project: its short name here.")
@click.option(
    "--same-accounts", is_flag=True, help="For one project: accounts here with its members' names are theirs."
)
def restore(file: Path, slug: str | None, same_accounts: bool) -> None:
    """Load a backup into an empty installation, or one project's archive into any."""
    with database.opened():
        from hakam_projects.administration.backups import moving, restoring, tables, upgrading
        from hakam_projects.audit import log

        with upgrading.current(file) as archive:
            if archive.manifest.project is None:
                if slug or same_accounts:
                    raise BadInput("--as and --same-accounts are for one project, and this is a whole installation.")
                restoring.restore(archive, tables.every())
                log.record("server", None, "restored from a backup")
                note("Restored. Passwords and tokens work as before, and everyone must sign in again.")
                return
            project = moving.load(archive, slug or archive.manifest.project, same_accounts=same_accounts)
        log.record("project", project, "loaded from an archive")
        if names := list(project.members.filter(user=None).order_by("name").values_list("name", flat=True)):
            note(
                f"The work of these people has no account: {', '.join(names)}.",
                f"To give it to the account of that name: hakam project member {project.slug} NAME --role ROLE",
            )
        click.echo(project.slug)


@click.command("upgrade-archive", hidden=True)
@click.argument("file", type=_ARCHIVE)
@click.argument("newer", type=click.Path(path_type=Path))
def upgrade_archive(file: Path, newer: Path) -> None:
    """What `restore` runs, in a scratch data folder, for an older Hakam's archive."""
    with database.opened(migrate=False):
        from hakam_projects.administration.backups import upgrading

        upgrading.upgrade(file, newer)
