"""Agreement, consensus and evaluation on files. They start no Django."""

import csv
from pathlib import Path
from typing import Any

import click

from hakam.cli import options
from hakam.cli.output import echo, note, show_figures


def _names(_context: click.Context, _parameter: click.Parameter, given: str) -> list[str]:
    return [name.strip() for name in given.split(",")] if given else []


_annotators = click.option(
    "--annotators", default="", callback=_names, metavar="COL,COL", help="The annotators' columns in a wide table."
)
_layers = click.option(
    "--layers", default="", callback=_names, metavar="A,B", help="Only these layers of annotated files."
)
_columns = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=lambda _context, _parameter, given: options.pairs(given),
    metavar="ROLE=NAME",
    help="The column of the item, annotator or label in a long table.",
)
_level = click.option(
    "--level",
    type=click.Choice(["nominal", "ordinal", "interval", "ratio", "sets"], case_sensitive=False),
    help="What labels of whole items are. [default: nominal, or ordinal with --order]",
)
_order = click.option("--order", default="", callback=_names, metavar="A,B,C", help="All labels, from low to high.")


@click.command()
@options.files
@_level
@_order
@_annotators
@_columns
@_layers
@options.input_format
@options.encoding
@options.as_json
def agree(files: tuple[Path, ...], as_json: bool, **given: Any) -> None:
    """Measure agreement in a table of ratings, or between annotated files."""
    from hakam_corpus.measuring.files import Options, agree

    layers = agree(files, chosen := Options(**given))
    note(*dict.fromkeys(chosen.notes))
    show_figures(layers, as_json=as_json)


@click.command()
@click.argument("gold", type=options.INPUT)
@click.argument("predicted", type=options.INPUT)
@_level
@_order
@_columns
@_layers
@options.input_format
@options.encoding
@options.as_json
def evaluate(gold: Path, predicted: Path, as_json: bool, **given: Any) -> None:
    """Score predictions against gold."""
    from hakam_corpus.measuring.files import Options, evaluate

    layers = evaluate(gold, predicted, chosen := Options(**given))
    note(*dict.fromkeys(chosen.notes))
    show_figures(layers, as_json=as_json)


@click.command()
@options.files
@click.option("--method", type=click.Choice(["majority", "dawid_skene"]), default="majority", show_default=True)
@click.option("--output", type=options.OUTPUT, required=True, help="A CSV file of item, label and confidence.")
@_annotators
@_columns
@_layers
@options.input_format
@options.encoding
def consensus(files: tuple[Path, ...], method: str, output: Path, **given: Any) -> None:
    """Choose a label for each item, and estimate each annotator's accuracy."""
    from hakam_corpus.formats import replacing
    from hakam_corpus.formats.table import inert
    from hakam_corpus.measuring.files import Options, consensus

    options.refuse_replacing([output], files)
    decided = consensus(files, method, chosen := Options(**given))
    with replacing(output) as out:
        rows = [(inert(item), inert(label), round(confidence, 6)) for item, label, confidence in decided.rows]
        csv.writer(out).writerows([("item", "label", "confidence"), *rows])
    note(*dict.fromkeys(chosen.notes), f"Items written to {output}: {len(rows)}.")
    if ties := sum(not label for _item, label, _confidence in rows):
        note(f"Left without a label, because two tie: {ties}.")
    click.echo(f"{'annotator':<24}accuracy")
    for name, accuracy in decided.accuracy.items():
        echo(f"{name:<24}{'undefined' if accuracy is None else format(accuracy, '8.3f')}")
