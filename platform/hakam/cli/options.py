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


FORMAT_NAMES = "conllu, conllx, conll2003, conll2012, conll2012-extended, jsonl, csv, tsv, xlsx"
READ_NAMES = f"{FORMAT_NAMES}, text, brat, label-studio, doccano"
INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)

encoding = click.option("--encoding", default="", help="Such as cp1251. [default: UTF-8 or UTF-16]")
text_column = click.option("--text-column", default="", metavar="NAME", help="The column or key that holds the text.")
allow_loss = click.option(
    "--allow-loss", is_flag=True, help="Write even if the format cannot hold some annotations, and list them."
)
