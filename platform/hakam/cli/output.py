"""Results go to standard output; notes and progress to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click


class BadInput(click.ClickException):
    exit_code = 2


def note(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share: bar.update(int(share * 100) - bar.pos)
