"""Backing up and restoring a doubly annotated corpus: `python -m benchmarks.backups`."""

import filecmp
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import corpora
from benchmarks.department import timed
from tests.support import services
from tests.support.installation import Installation


@click.command()
@click.option("--sentences", default=100_000, show_default=True, type=click.IntRange(100))
def main(sentences: int) -> None:
    with TemporaryDirectory() as name, services.department_stack(durable=True) as stack:
        folder = Path(name)
        laptop, back = Installation(folder / "laptop", {}), Installation(folder / "back", {})
        server = Installation(folder / "server", stack)
        laptop.run("project", "create", "names", "--template", "ner")
        for each in (server, back):
            each.run("upgrade")
        files = {who: corpora.file(folder / f"{who}.conll", sentences, slips) for who, slips in (("a", 0), ("b", 0.05))}
        importing = sum(
            timed(laptop, "import", "names", path, "--annotator", who).seconds for who, path in files.items()
        )
        click.echo(f"| Yardstick: importing both annotators' files | {importing:.1f} s | |")
        for title, hakam, *arguments in (
            ("Back up SQLite", laptop, "backup", folder / "1.zip"),
            ("Restore into PostgreSQL", server, "restore", folder / "1.zip"),
            ("Back up PostgreSQL", server, "backup", folder / "2.zip"),
            ("Restore into SQLite", back, "restore", folder / "2.zip"),
            ("Archive the project from PostgreSQL", server, "backup", folder / "3.zip", "--project", "names"),
            ("Load it there under new ids", server, "restore", folder / "3.zip", "--as", "copy"),
        ):
            seconds, megabytes, _output = timed(hakam, *arguments)
            click.echo(f"| {title} | {seconds:.1f} s, {megabytes:.0f} MB | {seconds / importing:.2f} |")
        click.echo(f"The archive has {(folder / '1.zip').stat().st_size / 1e6:.0f} MB.")
        for hakam, slug in ((back, "names"), (server, "copy")):
            hakam.run("export", slug, "--annotator", "b", "--output", folder / "out.conll")
            if not filecmp.cmp(folder / "out.conll", files["b"], shallow=False):
                raise SystemExit("an export differs from what was imported")


main()
