"""Two texts side by side, with the words that they share marked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

AROUND = 200  # characters


def parts(text: str, marks: Sequence[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is marked. Long stretches are cut short."""
    cuts = [0, *(bound for mark in marks[:5] for bound in mark), len(text)]
    pieces = [(text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(cuts))]
    return [
        (piece if len(piece) <= 2 * AROUND else f"{piece[:AROUND]} … {piece[-AROUND:]}", marked)
        for piece, marked in pieces
        if piece
    ]


def pair(text: str, other: str | None, window: int, language: str) -> dict[str, Any]:
    from hakam_corpus.releasing import Comparison

    if other is None:
        return {"text": parts(text, []), "other": None}
    marks = Comparison(window, language).marks
    return {"text": parts(text, marks(text, other)), "other": parts(other, marks(other, text))}
