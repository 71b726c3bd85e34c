"""Options that several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from hakam.cli.output import BadInput


class FormatName(click.ParamType):
    """Asks the formats only when one is named."""

    name = "format"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from hakam_corpus.formats import FORMATS

        if value in FORMATS.own:  # listing them all would look for other packages
            return str(value)
        return str(value and click.Choice(list(FORMATS), case_sensitive=False).convert(value, param, ctx))


def pairs(given: Iterable[str]) -> dict[str, str]:
    found = {}
    for pair in given:
        key, equals, value = pair.partition("=")
        if not equals:
            raise BadInput(f"Expected KEY=VALUE, not “{pair}”.")
        found[key.strip()] = value.strip()
    return found


def names(given: str) -> list[str]:
    """From a list typed as A,B."""
    return [name.strip() for name in given.split(",") if name.strip()]


def refuse_replacing(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    read = [path for path in inputs if path]
    if any(output.exists() and output.samefile(path) for output in outputs for path in read):
        raise click.BadParameter("It would replace a file that is being read.", param_hint="--output")


FORMAT_NAMES = "conllu, conllx, conll2003, conll2012, conll2012-extended, jsonl, csv, tsv, xlsx"
READ_NAMES = f"{FORMAT_NAMES}, text, brat, label-studio, doccano"
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
METHODS = ["counting", "bradley_terry", "plackett_luce"]

files = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=INPUT)
as_json = click.option("--json", "as_json", is_flag=True)
input_format = click.option("--format", type=FormatName(), default="", help="[default: recognised from each file]")
encoding = click.option("--encoding", default="", help="Such as cp1251. [default: UTF-8 or UTF-16]")
text_column = click.option("--text-column", default="", metavar="NAME", help="The column or key that holds the text.")
allow_loss = click.option(
    "--allow-loss", is_flag=True, help="Write even if the format cannot hold some annotations, and list them."
)
