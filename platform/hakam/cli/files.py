"""Commands on files. They start no Django."""

from pathlib import Path

import click

from hakam.cli import options
from hakam.cli.output import note


@click.command()
@click.argument("source", metavar="IN", type=options.INPUT)
@click.argument("output", metavar="OUT", type=options.OUTPUT)
@click.option("--from", "from_", type=options.FormatName(), default="", help=f"The format of IN: {options.READ_NAMES}.")
@click.option("--to", type=options.FormatName(), default="", help="The format of OUT, if its extension does not say.")
@click.option("--by-line", is_flag=True, help="Each line of a text file is a document of its own.")
@click.option("--annotator", metavar="NAME", help="From a file with several people's work, take this one's.")
@options.encoding
@options.text_column
@options.allow_loss
def convert(
    source: Path,
    output: Path,
    from_: str,
    to: str,
    by_line: bool,
    annotator: str | None,
    encoding: str,
    text_column: str,
    allow_loss: bool,
) -> None:
    """Convert a file to another format."""
    from hakam_corpus.convert import convert
    from hakam_corpus.formats import Source

    done = convert(
        Source(source, "", from_, encoding, text_column, by_line, annotator=annotator),
        output,
        to,
        allow_loss=allow_loss,
    )
    note(*done.losses, *done.notes, f"Sentences written to {output}: {done.sentences}.")
    if done.left_out:
        note(f"This format has no place for: {', '.join(done.left_out)}.")
