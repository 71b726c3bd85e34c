from contextlib import nullcontext
from itertools import chain
from tempfile import TemporaryDirectory

import click

from benchmarks import adjudicating, files, submitting
from tests.support import services
from tests.support.installation import Installation


@click.command()
@click.option(
    "--sentences", "sizes", multiple=True, default=[10_000, 100_000], type=click.IntRange(3000), show_default=True
)
@click.option("--sqlite", is_flag=True, help="Use the embedded stack instead of PostgreSQL, Redis and Celery.")
def main(sizes: tuple[int, ...], sqlite: bool) -> None:
    """Print a Markdown table for each corpus size. Everything runs on loopback, with durable writes."""
    for size in sizes:
        with (
            TemporaryDirectory() as folder,
            nullcontext({}) if sqlite else services.department_stack(durable=True) as stack,
        ):
            hakam = Installation(folder, stack)
            click.echo(f"\n| {size:,} sentences | Result | Ratio |\n|---|---|---|")
            disputes = chain(adjudicating.prepare(hakam, size), adjudicating.measure(hakam))
            for row in chain(files.measure(hakam, size), submitting.measure(hakam), disputes):
                click.echo(f"| {' | '.join(row)} |")


main()
