"""Best-worst scaling."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hakam.cli import database, options
from hakam.cli.output import BadInput, note

if TYPE_CHECKING:
    from hakam_corpus.bestworst import Study
    from hakam_scoring.bestworst import Judgments, Scores

_id_column = click.option("--id-column", default="", metavar="NAME", help="The column or key that holds an item's id.")


@click.group()
def bws() -> None:
    """Design and score best-worst studies."""


@bws.command()
@click.argument("items_file", metavar="ITEMS", type=options.INPUT)
@click.option("--size", type=int, help="Items in a tuple, from 2 to 8. [default: 4]")
@click.option("--appearances", type=int, help="The fewest tuples that an item is in. [default: twice the size]")
@click.option("--count", type=click.IntRange(1), help="The number of tuples, in place of --appearances.")
@click.option("--seed", default=42, show_default=True)
@click.option("--extend", type=options.INPUT, help="Earlier tuples, which are kept and added to.")
@click.option("--group-column", default="", metavar="NAME", help="Only items that agree in this column meet.")
@click.option("--output", type=options.OUTPUT, required=True, help="A CSV file of Item1, Item2 and so on.")
@_id_column
@options.text_column
@options.input_format
@options.encoding
def tuples(items_file: Path, size: int | None, extend: Path | None, output: Path, **given: Any) -> None:
    """Make balanced tuples from a table, JSON Lines, or text with an item on each line."""
    from hakam_corpus.bestworst import make_tuples, read_items, read_tuples, write_tuples
    from hakam_corpus.errors import InputError
    from hakam_corpus.formats import Source, replacing

    if given["count"] and given["appearances"] is not None:
        raise click.UsageError("Give either --count or --appearances.")
    options.refuse_replacing([output], [items_file, extend])
    source = Source(items_file, "", given["format"], given["encoding"], given["text_column"])
    items = read_items(source, id_column=given["id_column"], group_column=given["group_column"])
    before = list(read_tuples(Source(extend)).values()) if extend else []
    size = size if size is not None else len(before[0]) if before else 4
    try:
        wishes = {name: given[name] for name in ("appearances", "count", "seed")}
        added = make_tuples(items, size, existing=before, **wishes)
    except InputError as error:
        raise BadInput(f"{source.name}: {error}") from None
    with replacing(output) as out:
        write_tuples(before + added, out, items)
    note(*source.notes, f"Tuples written to {output}: {len(before) + len(added):,}, of {len(items):,} items.")
    if before:
        note(f"The new ones come last: {len(added):,}.")


@bws.command()
@click.argument("file", type=options.INPUT, required=False)
@click.option("--project", metavar="SLUG", help="Score this project, in place of FILE.")
@click.option("--config", type=options.INPUT, help="Likewise the project that was made from this config.yaml.")
@click.option("--tuples", type=options.INPUT, help="The items of each tuple, for a file that only names them.")
@click.option("--items", type=options.INPUT, help="The items, for their texts.")
@click.option(
    "--method",
    type=click.Choice(options.METHODS),
    help="[default: counting, or a project's own]",
)
@click.option(
    "--penalty",
    type=float,
    metavar="A",
    help="A x sum(exp(s) - s) for bradley_terry, A x sum(s^2) for plackett_luce. [default: learned from the data]",
)
@click.option("--layer", metavar="NAME", help="Only this dimension. [default: a file for each]")
@click.option("--choices", type=click.Choice(["items", "positions"]), help="[default: recognised from the file]")
@click.option("--output", type=options.OUTPUT, default="bws_scores.tsv", show_default=True)
@_id_column
@options.text_column
@options.input_format
@options.encoding
def score(
    file: Path | None, method: str | None, penalty: float | None, layer: str | None, output: Path, **given: Any
) -> None:
    """Score judgments, with a 95% interval for each item."""
    if sum(each is not None for each in (file, given["project"], given["config"])) != 1:
        raise click.UsageError("Give one of FILE, --project and --config.")
    study, usual = (_from_file(file, given), "counting") if file else _from_project(given)
    _score(study, method or usual, penalty, layer, output, [file, given["tuples"], given["items"], given["config"]])


def _from_project(given: dict[str, Any]) -> tuple["Study", str]:
    """Its judgments as they stand, and its method."""
    slug, config = given["project"], given["config"]
    if unused := [name for name, value in given.items() if value and name not in ("project", "config")]:
        raise click.UsageError(f"--{unused[0].replace('_', '-')} goes with a FILE, and not with a project.")
    with database.opened():
        from hakam_projects.ranking import designs, potato, scores

        project = potato.made_from(config) if config else database.find_project(slug)
        if not project.ranks:
            raise BadInput(f"{project.slug} is not a best-worst study.")
        study = scores.study(project)
        if not any(map(len, study.judgments.values())):
            raise BadInput(f"{project.slug} has no judgments yet.")
        return study, designs.of(project).method


def _from_file(file: Path, given: dict[str, Any]) -> "Study":
    from hakam_corpus.bestworst import Item, Study, read_answers, read_items, read_tuples
    from hakam_corpus.formats import Source

    notes: list[str] = []

    def source(path: Path, form: str = "", text_column: str = "") -> Source:
        return Source(path, "", form, given["encoding"], text_column, notes=notes)

    named = read_tuples(source(given["tuples"])) if given["tuples"] else None
    answers = read_answers(source(file, given["format"]), named, given["choices"])
    items = (
        read_items(source(given["items"], "", given["text_column"]), id_column=given["id_column"])
        if given["items"]
        else []
    )
    unlisted = {each for row in (named or {}).values() for each in row}.difference(item.id for item in items)
    study = Study.of(answers, items + [Item(each) for each in sorted(unlisted)])
    if items and (others := study.items[len(items) :]):
        notes.append(f"Items that {given['items'].name} lacks, such as “{others[0].id}”: {len(others):,}.")
    note(*notes)
    return study


def _score(
    study: "Study", method: str, penalty: float | None, layer: str | None, output: Path, inputs: Iterable[Path | None]
) -> None:
    """Writes every dimension's file, or none. It does not matter where the study came from."""
    from hakam_corpus.bestworst import write_scores
    from hakam_corpus.formats import replacing
    from hakam_scoring import bestworst

    paths = _paths(list(study.judgments), layer, output)
    options.refuse_replacing(paths.values(), inputs)
    try:
        scored = {name: bestworst.score(study.judgments[name], method, penalty=penalty) for name in paths}
    except (bestworst.FitError, ValueError) as error:
        raise BadInput(str(error)) from None
    with ExitStack() as files:
        for name, scores in scored.items():
            write_scores(scores, study.items, files.enter_context(replacing(paths[name])))
    for name, scores in scored.items():
        _report(name, study.judgments[name], scores, paths[name])


def _paths(names: list[str], layer: str | None, output: Path) -> dict[str, Path]:
    if layer is not None and layer not in names:
        known = f"The dimensions are: {', '.join(names)}." if any(names) else "The judgments name none."
        raise BadInput(f"There is no dimension “{layer}”. {known}")
    if layer is not None or len(names) == 1:
        return {names[0] if layer is None else layer: output}
    safe = [re.sub(r"[^\w-]+", "_", name)[:60] or "_" for name in names]
    if len({each.casefold() for each in safe}) < len(safe):
        safe = [f"{number}-{each}" for number, each in enumerate(safe, 1)]
    return {
        name: output.parent / f"{output.stem}.{each}{output.suffix}" for name, each in zip(names, safe, strict=True)
    }


def _report(name: str, judgments: "Judgments", scores: "Scores", path: Path) -> None:
    from hakam_scoring.bestworst import Method, split_half

    unjudged = int((scores.part == 0).sum())
    note(f"Scores written to {path}: {judgments.items - unjudged:,} items, from {scores.used:,} judgments.")
    if scores.irregular:
        fate = "counted as they stand" if scores.method is Method.COUNTING else "left out"
        note(f"Judgments with an item twice, or one item as best and worst, {fate}: {scores.irregular}.")
    if unjudged:
        note(f"Items with no judgment, and so no score: {unjudged:,}.")
    if scores.parts > 1:
        note(f"The items fall into {scores.parts:,} parts that no judgment links. Each is ranked on its own.")
    if scores.penalty:
        note(f"Penalty: {scores.penalty:g}.")
    half = split_half(judgments)
    figure = f"undefined: {half.reason}"
    if half.value is not None:
        figure = f"{half.value:.3f} (95% interval {half.low:.3f} to {half.high:.3f}, {half.count:,} items)"
    click.echo(f"{name}{': ' * bool(name)}split-half reliability {figure}")
