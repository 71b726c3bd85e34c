"""The long run of the fault harness: `python -m benchmarks.faults`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.support import faults


@click.command()
@click.option("--faults", "count", default=100, show_default=True, type=click.IntRange(1, 1000))
@click.option("--sqlite", is_flag=True, help="Use the embedded stack instead of PostgreSQL, Redis and Celery.")
@click.option(
    "--small-disk",
    type=click.Path(exists=True, file_okay=False),
    help="With --sqlite: an empty filesystem of at most 512 MB to fill, instead of limiting the size of files.",
)
def main(count: int, sqlite: bool, small_disk: str | None) -> None:
    """Kill the parts of an installation while 20 annotators work, and check what is left. It stays on loopback."""
    started = time.monotonic()
    with TemporaryDirectory() as folder:
        outcome = faults.run(Path(folder), count, embedded=sqlite, small_disk=small_disk)
    for name, value in vars(outcome).items():
        click.echo(f"{name}: {value}")
    click.echo(f"seconds: {time.monotonic() - started:.0f}")
    raise SystemExit(bool(outcome.problems))


main()
