"""A stretch of text with its neighbours, as one line of a concordance."""

import re
from typing import NamedTuple

AROUND = 70  # characters on each side
LONGEST = 300


class Line(NamedTuple):
    left: str
    words: str
    right: str


def line(text: str, extent: tuple[int, int] | None) -> Line:
    """With no extent, the line is about the whole text."""
    start, end = extent or (0, len(text))
    left, words, right = text[max(0, start - AROUND) : start], text[start:end], text[end : end + AROUND]
    if start > AROUND:
        left = "…" + re.sub(r"^\S*(?=\s)", "", left)
    if end + AROUND < len(text):
        right = re.sub(r"(?<=\s)\S*$", "", right) + "…"
    return Line(left, words if len(words) <= LONGEST else words[:LONGEST] + "…", right)
