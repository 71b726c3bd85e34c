"""Results go to standard output; notes and progress to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # a terminal would act on these


class BadInput(click.ClickException):
    exit_code = 2


def note(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def echo(*lines: str) -> None:
    """For lines that quote a corpus."""
    for line in lines:
        click.echo(_CONTROL.sub(" ", line))


def echo_row(*cells: object) -> None:
    """One line, with tabs between the cells and nowhere else."""
    click.echo("\t".join(" ".join(_CONTROL.sub(" ", str(cell)).split()) for cell in cells))


def echo_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        echo("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))


def echo_json(content: Any) -> None:
    import msgspec

    click.echo(msgspec.json.encode(content))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share: bar.update(int(share * 100) - bar.pos)


def show_figures(layers: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"layers": layers}))
        return
    for layer, result in layers.items():
        click.echo(f"{layer}: {result['items']:,} shared items, {result['annotators']} annotators\n")
        click.echo(f"  {'measure':<24}{'value':>7}  {'95% interval':<18}{'n':>9}")
        for name, figure in result["measures"].items():
            band = result["band"] if name == result["headline"] else None
            click.echo(f"  {name:<24}{_figure(figure)}  {band or ''}".rstrip())
        by_label = [(label, *next(iter(each.items()))) for label, each in result["by_label"].items()]
        if by_label:
            click.echo(f"\n  {by_label[0][1]} by label")
            echo(*(f"  {label:<24}{_figure(figure)}" for label, _name, figure in by_label))
        if result["skewed"]:
            click.echo("\n  Nearly all answers fall in one category, so kappa and alpha can be low where most agree.")
        click.echo()


def _figure(figure: dict[str, Any]) -> str:
    if figure["reason"]:
        return f"  undefined: {figure['reason']}"
    interval = "" if figure["low"] is None else "{low:.3f} to {high:.3f}".format_map(figure)
    return f"{figure['value']:>7.3f}  {interval:<18}{figure['count']:>9,}"
