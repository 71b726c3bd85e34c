"""Texts that repeat each other, as a terminal and as JSON show them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hakam.cli.output import echo

if TYPE_CHECKING:
    from hakam_corpus.releasing.verifying import PlacedLeak

SHOWN = 20  # findings of one kind, unless --all is given
_CONTEXT = 80  # characters on each side of shared words


def marked(text: str, marks: Sequence[tuple[int, int]]) -> str:
    first, last = (marks[0][0], marks[-1][1]) if marks else (0, 0)
    done = max(0, first - _CONTEXT)
    parts = ["…" * (done > 0)]
    for start, end in marks:
        parts.append(f"{text[done:start]}[[{text[start:end]}]]")
        done = end
    return "".join(parts) + text[done : last + _CONTEXT] + "…" * (len(text) > last + _CONTEXT)


def echo_leaks(found: Sequence["PlacedLeak"], everything: bool) -> None:
    for place, other, leak in found[: None if everything else SHOWN]:
        own, others = leak.marks()
        echo(f"{place} {'repeats' if leak.duplicate else 'shares words with'} {other}")
        echo(f"  {marked(leak.text, own)}", f"  {marked(leak.other_text, others)}", "")
    if len(found) > SHOWN and not everything:
        echo(f"{len(found) - SHOWN:,} more are shown with --all.", "")


def leak_records(found: Sequence["PlacedLeak"]) -> list[dict[str, Any]]:
    return [
        {"place": place, "text": leak.text, "marks": marks, "duplicate": leak.duplicate}
        | {"other_place": other, "other_text": leak.other_text, "other_marks": other_marks}
        for place, other, leak in found
        for marks, other_marks in [leak.marks()]
    ]
