"""Commands that check, split and verify corpora in files. They start no Django."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hakam.cli import options
from hakam.cli.leaks import SHOWN, echo_leaks, leak_records, marked
from hakam.cli.output import BadInput, echo, echo_json, echo_table, note

if TYPE_CHECKING:
    from hakam_corpus.formats import Source


_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_window = click.option("--window", default=8, show_default=True, help="So many words in a row count as shared text.")
_language = click.option(
    "--language",
    default="",
    metavar="CODE",
    help="Cyrillic matches Uzbek in Latin letters unless this names another language.",
)
_all = click.option("--all", "everything", is_flag=True, help=f"Show every finding, not only the first {SHOWN}.")


def _sources(paths: Sequence[Path], given: dict[str, Any]) -> list["Source"]:
    from hakam_corpus.formats import Source

    notes: list[str] = []
    click.get_current_context().call_on_close(lambda: note(*notes))
    return [Source(path, notes=notes, **given) for path in paths]


@click.command()
@options.files
@_window
@_language
@click.option("--script", default="", metavar="NAME", help="Such as Latin. [default: that of most items]")
@click.option(
    "--script-share", default=0.5, show_default=True, help="An item with more of its letters in others is reported."
)
@options.input_format
@options.encoding
@options.text_column
@_all
@options.as_json
def check(
    files: tuple[Path, ...],
    window: int,
    language: str,
    script: str,
    script_share: float,
    everything: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Find duplicates, empty items, invisible characters and other scripts. Exits with 1 if there are any."""
    from hakam_corpus.releasing import Comparison, check_corpus, placed_items

    comparison, items = Comparison(window, language), placed_items(_sources(files, given))
    if not items:
        raise BadInput("There is no text to check.")
    numbered = enumerate(text for _place, text in items)
    result = check_corpus(numbered, language=language, window=window, script=script, script_share=script_share)
    shown = dict.fromkeys(result.counts, 0)
    for finding in result.findings:
        finding.id, text = items[int(finding.id)]
        finding.other, other = (None, "") if finding.other is None else items[int(finding.other)]
        shown[finding.problem] += 1
        if as_json or (shown[finding.problem] > SHOWN and not everything):
            continue
        about = f"of {finding.other}" if finding.other else finding.detail
        echo(f"{finding.id}: {finding.problem.replace('_', ' ')} {about}".rstrip())
        for one, two in [(text, other), (other, text)] if other else [(text, "")] * bool(text.strip()):
            echo(f"  {marked(one, comparison.marks(one, two) if two else [])}")
    if as_json:
        echo_json(result)
    else:
        counts = [[problem.replace("_", " ").capitalize(), f"{count:,}"] for problem, count in result.counts.items()]
        forms = [[f"Apostrophe {each} U+{ord(each):04X}", f"{n:,}"] for each, n in result.apostrophes.items() if n]
        echo(*[""] * bool(result.findings))
        echo_table([["Items", f"{result.items:,}"], ["Script", result.script or "none"], *counts, *forms])
        if max(shown.values()) > SHOWN and not everything:
            note(f"Only the first {SHOWN} of each kind are shown. Use --all for the rest.")
    click.get_current_context().exit(bool(result.findings))


def _ratios(_context: click.Context, _parameter: click.Parameter, given: str) -> tuple[float, ...]:
    try:
        numbers = [float(each.strip().removesuffix("%")) for each in re.split("[,/:]", given)]
    except ValueError:
        raise click.BadParameter("Give three numbers, such as 80,10,10.") from None
    return tuple(numbers)


@click.command()
@options.files
@click.option("--output", required=True, metavar="DIR", type=click.Path(path_type=Path), help="A new or empty folder.")
@click.option("--ratios", default="80,10,10", show_default=True, callback=_ratios, help="Of train, dev and test.")
@click.option("--seed", default=0, show_default=True)
@_window
@_language
@click.option("--group", "groups", multiple=True, metavar="FIELD", help="Keep together items alike in this, or “file”.")
@click.option("--stratify", default="", metavar="FIELD", help="Give each side its share of each value of this.")
@click.option("--earlier", multiple=True, metavar="DIR", type=_FOLDER, help="Earlier splits, whose items keep sides.")
@click.option("--name", default="", help="Of the release.")
@click.option("--address", default="", help="Where the files came from.")
@click.option("--source-version", default="")
@click.option("--licence", default="", help="Of the files.")
@options.input_format
@options.encoding
@options.text_column
def split(files: tuple[Path, ...], output: Path, earlier: tuple[Path, ...], name: str, **given: Any) -> None:
    """Split files into train, dev and test that share no text, with a manifest and a data card."""
    from hakam_corpus.archives import sha256_of
    from hakam_corpus.releasing import Facts, Method, Origin, card, split_files

    method = Method(**{key: given.pop(key) for key in Method.__struct_fields__})
    about = [given.pop(key) for key in ("address", "source_version", "licence")]
    facts = Facts(name=name, sources=[Origin(path.name, sha256_of(path), *about) for path in files])
    manifest = split_files(_sources(files, given), output, method, facts, earlier=earlier)
    echo_table(card.comparison(manifest.splits))
    leaks = manifest.leak_check
    echo("", f"No leaks in {leaks.checked:,} held-out items. Too short for a window: {leaks.too_short:,}.")
    echo(*card.set_aside(manifest))
    if changes := manifest.changes:
        echo(f"Added: {len(changes.added):,}. Removed: {len(changes.removed):,}. Changed: {len(changes.changed):,}.")
    note(*manifest.warnings, f"Written to {output}.")


@click.command()
@click.argument("train", type=options.INPUT)
@click.argument("test", type=options.INPUT)
@_window
@_language
@options.input_format
@options.encoding
@options.text_column
@_all
@options.as_json
def leaks(train: Path, test: Path, window: int, language: str, everything: bool, as_json: bool, **given: Any) -> None:
    """Check every item of TEST against all of TRAIN, which may be of any size. Exits with 1 if any leaks."""
    from hakam_corpus.releasing import leaks_in_files

    first, second = _sources([train, test], given)
    result, found = leaks_in_files(first, second, window=window, language=language)
    if as_json:
        counts = {"checked": result.checked, "leaked": len(found), "duplicates": result.duplicates}
        counts |= {"too_short": result.too_short, "window": window, "training_words": result.training_words}
        echo_json({**counts, "items": leak_records(found)})
    else:
        echo_leaks(found, everything)
        echo(
            f"Checked {result.checked:,} items against {result.training_words:,} words of training text.",
            f"Leaked: {len(found):,}. Of those, repeated whole: {result.duplicates:,}.",
            f"Too short for a window of {window} words, and only compared whole: {result.too_short:,}.",
        )
    click.get_current_context().exit(bool(found))


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@_all
@options.as_json
def verify(folder: Path, everything: bool, as_json: bool) -> None:
    """Recheck a release's hashes and its leak check. Exits with 1 if anything differs."""
    from hakam_corpus.releasing import verify

    verdict = verify(folder)
    note(*verdict.notes)
    if as_json:
        echo_json({"ok": not verdict.problems, "problems": verdict.problems, "leaks": leak_records(verdict.leaks)})
    elif verdict.problems:
        echo_leaks(verdict.leaks, everything)
        echo(*verdict.problems)
    else:
        manifest = verdict.manifest
        echo(
            f"All {len(manifest.files)} files match the manifest, whose digest is {manifest.digest}.",
            f"No leaks in {manifest.leak_check.checked:,} held-out items, with a window of {manifest.method.window}.",
        )
    click.get_current_context().exit(bool(verdict.problems))


@click.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option("--vocab-size", default=8000, show_default=True, help="Of the tokenizers that are trained.")
@click.option(
    "--tokenizer", "given", multiple=True, type=options.INPUT, help="A tokenizer.json to measure instead of training."
)
@options.as_json
def fertility(folder: Path, vocab_size: int, given: tuple[Path, ...], as_json: bool) -> None:
    """Count tokens per word on a release, in the original and the normalised Uzbek spelling."""
    from hakam_corpus.releasing import measure_fertility

    found = measure_fertility(folder, vocab_size, given)
    if as_json:
        echo_json({"tokenizers": found})
        return
    rows = [["Tokenizer", "Vocabulary", "Side", "Words", "Original text (95%)", "Normalised text (95%)"]]
    for each in found:
        for side, rates in each.rates.items():
            cells = [
                f"{rate.value:.3f}" + ("" if rate.low is None else f" ({rate.low:.3f} to {rate.high:.3f})")
                for rate in rates.values()
            ]
            rows.append([each.name, f"{each.vocab_size:,}", side, f"{rates['original'].words:,}", *cells])
    echo_table(rows)


COMMANDS: list[click.Command] = [check, split, leaks, verify, fertility]
