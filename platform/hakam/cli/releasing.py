"""A project's corpus check and releases."""

import json
import shutil
from pathlib import Path
from typing import Any

import click

from hakam.cli import database, options
from hakam.cli.output import BadInput, note, progress_bar

PROBLEMS = click.Choice(["duplicate", "near_duplicate", "empty", "invisible", "other_script"])
SHARING = click.Choice(["leads", "sealed", "open"])


@click.command()
@click.argument("slug")
@click.option("--set-aside", multiple=True, type=PROBLEMS, help="All texts with this problem and no answers or gold.")
@click.option("--bring-back", multiple=True, type=PROBLEMS)
@options.as_json
@click.pass_context
def check(
    context: click.Context, slug: str, set_aside: tuple[str, ...], bring_back: tuple[str, ...], as_json: bool
) -> None:
    """Count duplicates and other texts that may not be worth annotating."""
    with database.opened():
        from hakam_projects.quality import progress
        from hakam_projects.releases import checking

        project = database.find_project(slug)
        checking.check(project)
        for problem in (*set_aside, *bring_back):
            done = checking.move(project, problem, problem in set_aside)
            note(f"{problem}: moved {done['moved']}; left in for their answers or gold: {done['spared']}.")
        progress.refresh(project)
        counts = checking.counts(project)
    table = (f"{name:<16}{each['open']:>10}{each['aside']:>10} set aside" for name, each in counts.items())
    click.echo(json.dumps(counts) if as_json else "\n".join(table))
    context.exit(int(not (set_aside or bring_back) and any(each["open"] for each in counts.values())))


@click.command()
@click.argument("slug")
@click.argument("name")
@click.option(
    "--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Also copy it to this new folder."
)
@click.option("--format", "formats", multiple=True, default=["jsonl"], show_default=True, type=options.FormatName())
@click.option("--layers", default="", metavar="A,B", help="[default: all that the formats can hold]")
@click.option("--ratios", default="80,10,10", show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--window", default=8, show_default=True)
@click.option("--group", "groups", multiple=True, metavar="FIELD", help="Keep what has the same value on one side.")
@click.option("--stratify", default="", metavar="FIELD", help="Give each side the same mix of this field or layer.")
@click.option("--normalise", is_flag=True, help="Add a labelled copy in the normalised Uzbek spelling.")
@click.option("--licence", default="")
@click.option("--sharing", type=SHARING, default="leads", show_default=True, help="sealed: members get train and dev.")
@options.allow_loss
def release(slug: str, output: Path | None, layers: str, ratios: str, **given: Any) -> None:
    """Freeze the gold in train, dev and test sets that share no text."""
    if output and output.exists() and any(output.iterdir()):
        raise BadInput(f"{output} is not empty. A release needs a new or empty folder.")
    with database.opened():
        from hakam_projects.releases import making
        from hakam_projects.releases.serializers import NewReleaseSerializer

        asked = NewReleaseSerializer(data=given | {"layers": layers.split(","), "ratios": ratios.split(",")})
        if not asked.is_valid():
            raise BadInput(" ".join(f"{name}: {_said(causes)}" for name, causes in dict(asked.errors).items()))
        made = making.request(database.find_project(slug), None, **asked.validated_data)
        with progress_bar("Releasing") as bar:
            making.make(made, bar)
        if made.error:
            note(*(made.result or {}).get("losses", ()))
            raise BadInput(made.error)
        if output:
            shutil.copytree(made.contents, output, dirs_exist_ok=True)
        note(
            *made.result["warnings"],
            ", ".join(f"{side}: {each['items']}" for side, each in made.result["splits"].items()),
        )
        click.echo(output or made.contents)


def _said(causes: Any) -> str:
    return " ".join(map(_said, causes.values()) if isinstance(causes, dict) else causes)
