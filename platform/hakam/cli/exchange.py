"""Files into a project and out of it."""

from pathlib import Path
from typing import Any

import click

from hakam.cli import database, options
from hakam.cli.output import BadInput, note, progress_bar

MOST_CHECKED = 50_000  # sentences; the corpus check reads them all, so in a larger project it is left to a worker


@click.command("import")
@click.argument("slug")
@options.files
@click.option("--gold", is_flag=True, help="Take the files' annotations as gold.")
@click.option("--suggestions", is_flag=True, help="Offer them to annotators, in tasks with suggestions=imported.")
@click.option("--checks", is_flag=True, help="Add items with known answers, for hidden checks only.")
@click.option("--practice", is_flag=True, help="Likewise for practice. A column named explanation says why.")
@click.option("--test", is_flag=True, help="Likewise for the test that annotators must pass.")
@click.option("--annotator", metavar="NAME", help="Take them as this person's work. The name needs no account.")
@click.option(
    "--format", type=options.FormatName(), default="", help=f"One of {options.READ_NAMES}. [default: recognised]"
)
@options.encoding
@options.text_column
@click.option(
    "--column", "columns", multiple=True, metavar="LAYER=NAME", help="Read a layer from a column with another name."
)
@click.option("--whole-files", is_flag=True, help="A file without document marks is one document.")
@click.option("--id-column", default="", metavar="NAME", help="In a best-worst study: the column with the items' ids.")
@click.option("--group-column", default="", metavar="NAME", help="Likewise: only items that agree in it meet.")
@click.option("--tuples", type=options.INPUT, help="Likewise: the items of the tuples that Potato's answers name.")
@click.option(
    "--choices", type=click.Choice(["items", "positions"]), help="Likewise: how judgments give their choices."
)
@click.option("--dimension", default="", metavar="NAME", help="Likewise: that of judgments which name none.")
@click.option("--address", default="", help="Where the text comes from.")
@click.option("--source-version", "version", default="", help="Its version.")
@click.option("--licence", default="", help="Its licence.")
@click.option("--preview", is_flag=True, help="Report what would be imported, and store nothing.")
def import_(
    slug: str,
    files: tuple[Path, ...],
    annotator: str | None,
    columns: tuple[str, ...],
    preview: bool,
    tuples: Path | None,
    choices: str | None,
    **more: Any,
) -> None:
    """Import files into a project, all or nothing.

    Unless an option says what they are, their annotations are kept but hidden from annotators. A best-worst study
    takes items and judgments, and tells them apart by their columns.
    """
    modes = [mode for mode in ("gold", "suggestions", "checks", "practice", "test") if more.pop(mode)]
    modes += ["annotator"] * (annotator is not None)
    if len(modes) > 1:
        raise BadInput("Use only one of --gold, --annotator, --suggestions, --checks, --practice and --test.")
    with database.opened():
        from hakam_projects.exchange import importing, summaries
        from hakam_projects.exchange.options import Mode, Options
        from hakam_projects.jobs.queue import enqueue
        from hakam_projects.quality import progress
        from hakam_projects.releases import checking

        project = database.find_project(slug)
        mode = modes[0] if modes else Mode.TEXT
        chosen = Options(mode, annotator or "", columns=options.pairs(columns), **more)
        named = [(path, click.format_filename(path.name)) for path in files]
        chosen.choices, chosen.tuples = choices or "", click.format_filename(tuples) if tuples else ""
        with progress_bar("Importing") as bar:
            if project.ranks:
                from hakam_projects.ranking.files import run

                named += [(tuples, chosen.tuples)] if tuples else []
                lines = run(project, named, chosen, preview=preview, progress=bar)["summary"]
            else:
                report = importing.run(project, named, chosen, preview=preview, progress=bar)
                lines = summaries.of_import(report, mode, preview=preview)
        if not preview:
            with progress_bar("Comparing") as bar:
                progress.refresh(project, bar)
        click.echo("\n".join(lines))
        if not project.ranks and report.added and not preview:
            if project.sentences.all()[MOST_CHECKED:].exists():
                enqueue("corpus check", project.pk)
                note(f"To look for duplicates, run: hakam project check {slug}")
            else:
                checking.check(project)
                if found := checking.summary(project):
                    note(f"{found} To look into it, run: hakam project check {slug}")


@click.command()
@click.argument("slug")
@click.option(
    "--format",
    type=options.FormatName(),
    default="",
    help=f"One of {options.FORMAT_NAMES}. [default: by extension]",
)
@click.option("--output", "-o", required=True, type=options.OUTPUT)
@click.option("--layers", default="", metavar="A,B", help="[default: all that the format can hold]")
@click.option("--annotator", default="", metavar="NAME", help="Export this person's work instead of the gold.")
@click.option(
    "--column", "columns", multiple=True, metavar="LAYER=NAME", help="Write a layer to a column with another name."
)
@options.allow_loss
def export(
    slug: str, columns: tuple[str, ...], format: str, output: Path, layers: str, annotator: str, allow_loss: bool
) -> None:
    """Write the sentences that have gold in every exported layer, or a best-worst study's judgments."""
    with database.opened():
        from hakam_corpus import formats
        from hakam_projects.audit import log
        from hakam_projects.exchange import exporting, summaries

        project = database.find_project(slug)
        names = options.names(layers)
        form, work_of = formats.for_output(output, format), exporting.annotator(project, annotator)
        with progress_bar("Exporting") as bar:
            report = exporting.run(
                project,
                output,
                form.name,
                names,
                work_of,
                columns=options.pairs(columns),
                allow_loss=allow_loss,
                progress=bar,
            )
        log.record("export", project, f"file as {form.name}", person=work_of.user if work_of else None)
        note(*report.losses, *summaries.of_export(report))
