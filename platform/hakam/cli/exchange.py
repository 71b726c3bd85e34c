"""Files into a project and out of it."""

from pathlib import Path
from typing import Any

import click

from hakam.cli import database, options
from hakam.cli.output import BadInput, note, progress_bar


@click.command("import")
@click.argument("slug")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.INPUT)
@click.option("--gold", is_flag=True, help="Take the files' annotations as gold.")
@click.option("--annotator", metavar="NAME", help="Take them as this person's work. The name needs no account.")
@click.option(
    "--format", type=options.FormatName(), default="", help=f"One of {options.FORMAT_NAMES}. [default: recognised]"
)
@options.encoding
@options.text_column
@click.option(
    "--column", "columns", multiple=True, metavar="LAYER=NAME", help="Read a layer from a column with another name."
)
@click.option(
    "--whole-files", is_flag=True, help="Where items are documents, a text file is one, rather than each line."
)
@click.option("--address", default="", help="Where the text comes from.")
@click.option("--source-version", "version", default="", help="Its version.")
@click.option("--licence", default="", help="Its licence.")
@click.option("--preview", is_flag=True, help="Report what would be imported, and store nothing.")
def import_(
    slug: str,
    files: tuple[Path, ...],
    gold: bool,
    annotator: str | None,
    columns: tuple[str, ...],
    preview: bool,
    **more: Any,
) -> None:
    """Import files into a project, all or nothing.

    With neither --gold nor --annotator, their annotations are kept but hidden from annotators.
    """
    if gold and annotator is not None:
        raise BadInput("Use --gold or --annotator, not both.")
    with database.opened():
        from hakam_projects.exchange import importing, summaries
        from hakam_projects.quality import progress

        project = database.find_project(slug)
        mode = importing.Mode.GOLD if gold else importing.Mode.TEXT if annotator is None else importing.Mode.ANNOTATOR
        chosen = importing.Options(mode, annotator or "", columns=options.pairs(columns), **more)
        named = [(path, click.format_filename(path.name)) for path in files]
        with progress_bar("Importing") as bar:
            report = importing.run(project, named, chosen, preview=preview, progress=bar)
        if not preview:
            progress.refresh(project)
        click.echo("\n".join(summaries.of_import(report, mode, preview=preview)))


@click.command()
@click.argument("slug")
@click.option(
    "--format",
    type=options.FormatName(),
    default="",
    help="conllu, conll2003, jsonl, csv or tsv. [default: by extension]",
)
@click.option("--output", "-o", required=True, type=options.OUTPUT)
@click.option("--layers", default="", metavar="A,B", help="[default: all that the format can hold]")
@click.option("--annotator", default="", metavar="NAME", help="Export this person's work instead of the gold.")
@options.allow_loss
def export(slug: str, format: str, output: Path, layers: str, annotator: str, allow_loss: bool) -> None:
    """Write the sentences that have gold in every exported layer."""
    with database.opened():
        from hakam_corpus import formats
        from hakam_projects.exchange import exporting, summaries

        project = database.find_project(slug)
        names = [name.strip() for name in layers.split(",") if name.strip()]
        form, work_of = formats.for_output(output, format), exporting.annotator(project, annotator)
        with progress_bar("Exporting") as bar:
            report = exporting.run(project, output, form.name, names, work_of, allow_loss=allow_loss, progress=bar)
        note(*report.losses, *summaries.of_export(report))
