"""Looking into a project's disputes, decisions and gold."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hakam.cli import database, lookups, options
from hakam.cli.output import BadInput, echo, echo_row, note

if TYPE_CHECKING:
    from hakam_projects.projects.models import Layer, Project


def _layers(project: "Project", name: str) -> list["Layer"]:
    from hakam_projects.adjudication import consensus

    layers = [lookups.layer(project, name)] if name else list(project.layers.all())
    consensus.catch_up(project)
    return layers


def _cells(hit: dict[str, Any]) -> list[object]:
    return [hit["name"] or hit["item"], hit["left"], hit["words"], hit["right"], "|".join(hit["labels"])]


@click.command()
@click.argument("slug")
@click.option("--layer", default="", metavar="NAME")
@options.as_json
def disputes(slug: str, layer: str, as_json: bool) -> None:
    """Count the waiting disputes by layer, kind and pair of labels."""
    with database.opened():
        from hakam_projects.adjudication.queue import Queue
        from hakam_projects.projects.models import Member

        project = database.find_project(slug)
        [first, *_others] = _layers(project, layer)
        queue = Queue(Member(pk=0, project=project), first if layer else None)
        counts = queue.counts(queue.window(whole=True))
        counts["more"] = False
    if as_json:
        click.echo(json.dumps(counts))
        return
    rows = [(name, counts[name]) for name in ("items", "points", "deferred", "returned")]
    rows += [(f"{group[:-1]} {name}", count) for group in ("layers", "kinds") for name, count in counts[group].items()]
    rows += [(" / ".join(each["labels"]), each["count"]) for each in counts["pairs"]]
    echo(*(f"{name:<32}{count:>10}" for name, count in rows))


@click.command()
@click.argument("slug")
@click.option("--output", "-o", required=True, type=options.OUTPUT, help="A .csv or .jsonl file.")
def decisions(slug: str, output: Path) -> None:
    """Write every decision, with who answered what, who decided, when and why."""
    with database.opened():
        from hakam_corpus.formats import replacing
        from hakam_projects.adjudication import provenance
        from hakam_projects.audit import log

        if (extension := output.suffix[1:].lower()) not in provenance.WRITERS:
            raise BadInput("Name a file that ends in .csv or .jsonl.")
        lines = provenance.WRITERS[extension](project := database.find_project(slug))
        log.record("export", project, f"decisions as {extension}")
        with replacing(output) as file:
            file.writelines(lines)


@click.command()
@click.argument("slug")
@click.argument("words", default="")
@click.option("--label", default="", help="A label, tag, feature or lemma, on the first word.")
@click.option("--layer", default="", metavar="NAME", help="[default: the first that lists the label]")
def search(slug: str, words: str, label: str, layer: str) -> None:
    """Print a concordance of the gold. A word or label that ends in * matches any ending."""
    if not (words.strip() or label.strip()):
        raise BadInput("Give some words, a --label, or both.")
    with database.opened():
        from hakam_projects.searching import hits, indexing

        chosen = hits.likeliest(_layers(database.find_project(slug), layer), label)
        indexing.catch_up(chosen.task)
        after = 0
        while after is not None:
            found = hits.find(None, chosen, words, label, after=after)
            after = found["after"]
            for hit in found["hits"]:
                echo_row(*_cells(hit))


@click.command()
@click.argument("slug")
@click.option("--layer", default="", metavar="NAME", help="[default: all]")
@click.pass_context
def consistency(context: click.Context, slug: str, layer: str) -> None:
    """List the same words in the same context with different gold."""
    with database.opened():
        from hakam_projects.searching import consistency

        total = 0
        for each in _layers(database.find_project(slug), layer):
            consistency.survey(each)
            page = 1
            while page:
                found = consistency.report(None, each, page)
                page = found["next_page"]
                for variation in found["variations"]:
                    for hit in variation["hits"]:
                        echo_row(each, *_cells(hit))
                    click.echo()
            total += found["count"]
            note(f"{each}: {found['count']} inconsistencies; {found['irregular_count']} irregular items.")
    context.exit(1 if total else 0)
