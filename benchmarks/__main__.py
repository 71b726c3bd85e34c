import compileall
from collections.abc import Iterator
from contextlib import nullcontext
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks import browser, changes, commands, jobs, pages, results, submitting
from benchmarks.department import ROOT, Department, peak
from benchmarks.results import Row, Run
from tests.support import services
from tests.support.installation import Installation

LARGEST_ON_SQLITE = 100_000


def measure(department: Department) -> Iterator[Row]:
    commands.write_files(department)
    yield from commands.fill(department)
    department.secrets = department.inside("people", ["new", "names"])[0]
    yield from jobs.transfers(department)
    yield from jobs.following(department)
    department.inside("vacuum")
    yield from commands.starting(department)
    yield from submitting.measure(department)
    yield from commands.on_projects(department)
    yield from commands.on_files(department)
    yield from jobs.asked_for(department)
    department.inside("vacuum")
    with department.serving(worker=False) as web:
        known: dict[str, dict[str, Any]] = {}
        yield from changes.measure(department, known)
        yield from pages.measure(department, known)
        yield from changes.of_the_scheme(department)
        yield Row("The largest web process after all pages and calls", peak(web), "MB")
    yield from commands.changing(department)


def untimed(department: Department, rows: dict[str, Row]) -> list[str]:
    timed = " ".join(rows).replace("?", "` ")
    wanted = [f"`{method} {pages.plain(route)}`" for method, route in department.inside("routes")[0]]
    wanted += [f"Job `{kind}`" for kind in department.inside("job_kinds")[0]]
    wanted += [f"`{name}`" for name in commands.names()]
    return [each for each in wanted if each not in timed]


@click.command()
@click.option(
    "--sentences",
    "sizes",
    multiple=True,
    default=[1000, 100_000, 1_000_000],
    type=click.IntRange(1000),
    show_default=True,
)
@click.option("--database", "databases", multiple=True, type=click.Choice(["PostgreSQL", "SQLite"], False))
def main(sizes: tuple[int, ...], databases: tuple[str, ...]) -> None:
    """Time Hakam on generated corpora, on loopback and with durable writes, and print a table, worst gap first."""
    for folder in ("platform", "projects", "scoring"):
        compileall.compile_dir(ROOT / folder, quiet=1)  # as installing does
    runs = [Run(database, size) for database in databases or ("PostgreSQL", "SQLite") for size in sorted(sizes)]
    found: dict[Run, dict[str, Row]] = {}
    for run in (each for each in runs if each.database == "PostgreSQL" or each.size <= LARGEST_ON_SQLITE):
        stack = services.department_stack(durable=True) if run.database == "PostgreSQL" else nullcontext({})
        with TemporaryDirectory() as folder, stack as urls:
            department, rows = Department(Installation(folder, urls), run.size), found.setdefault(run, {})
            in_browser = browser.measure(Installation(f"{folder}/browser", urls)) if run == runs[0] else ()
            for part in (measure(department), (Row(*each) for each in in_browser)):
                for row in part:
                    rows[row.work] = row
                    click.echo(f"{run} | {row.work} | {row}", err=True)
            left = untimed(department, rows)
    for run, row in list(results.growth(found, submitting.CONSTANT)):
        found[run][row.work] = row
    click.echo("\n".join([*results.table(found), "", f"Not timed: {', '.join(left)}."]))


if __name__ == "__main__":
    main()
