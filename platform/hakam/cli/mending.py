"""Mending a running project."""

import click

from hakam.cli import database, lookups
from hakam.cli.output import BadInput, progress_bar

preview_option = click.option("--preview", is_flag=True, help="Only count what would be affected.")


@click.group()
def mend() -> None:
    """Change labels or text. Answers and gold follow."""


@mend.command()
@click.argument("slug")
@click.argument("layer")
@click.argument("label")
@click.option("--to", metavar="NAME", help="A new name, or another label to merge it into.")
@click.option("--retire", is_flag=True, help="Remove it and all that has it, and send those items for review.")
@preview_option
def label(slug: str, layer: str, label: str, to: str | None, retire: bool, preview: bool) -> None:
    """Rename, merge or retire a label."""
    new = " ".join((to or "").split())
    if bool(new) == retire:
        raise BadInput("Use either --to or --retire.")
    with database.opened():
        from hakam_projects.mending import labels, summaries
        from hakam_projects.mending.following import Affected
        from hakam_projects.quality import progress

        project = database.find_project(slug)
        found = lookups.layer(project, layer)
        if preview:
            click.echo(summaries.of(labels.preview(found, label, new, whole=True)))
            return
        done = labels.request(found, None, label, new)
        with progress_bar("Mending") as bar:
            labels.carry_out(done, bar)
        progress.refresh(project)
        click.echo(summaries.of(Affected(**done.affected)))


@mend.command()
@click.argument("slug")
@click.argument("sentence")
@click.argument("action", type=click.Choice(["respell", "join_words", "split_sentence", "join_sentences"]))
@click.argument("word", type=click.IntRange(1), required=False)
@click.argument("text", required=False, default="")
@preview_option
def text(slug: str, sentence: str, action: str, word: int | None, text: str, preview: bool) -> None:
    """Correct, split or join words and sentences.

    SENTENCE is its id in the file, or text that only it contains. WORD counts from 1. In TEXT, a space splits the word.
    """
    with database.opened():
        from hakam_projects.mending import summaries, texts
        from hakam_projects.projects import corpus
        from hakam_projects.quality import progress

        project = database.find_project(slug)
        found = list(project.sentences.filter(name=sentence)[:2]) or list(corpus.containing(project, sentence)[:2])
        if len(found) != 1:
            raise BadInput(f"{'Several sentences match' if found else 'No sentence matches'} “{sentence}”.")
        ids = dict(enumerate(found[0].words.ids, 1))
        outcome = texts.apply(found[0], None, action, ids.get(word or 0), text, preview=preview)
        progress.refresh(project)
        click.echo("\n".join([*(" | ".join(words) for words in outcome.sentences), summaries.of(outcome.affected)]))
