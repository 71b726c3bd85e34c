"""Spans as one tag for each word: reads IOB1, IOB2, BIOES and BILOU, and writes IOB2."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence

from hakam_corpus.document import Passage, Span, Words, outer_first
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

OUTSIDE = "O"
_TAG = re.compile(r"O|[BIESLU][-_].+", re.IGNORECASE)


def is_tag(text: str) -> bool:
    return bool(_TAG.fullmatch(text))


def decode(tags: Sequence[str], words: Words, line: int = 0, line_step: int = 0) -> list[Span]:
    """The spans that the tags mark. A bad tag is reported at `line`, plus `line_step` for each word before it."""
    spans: list[Span] = []
    open_at = -1  # the word that may continue the last span
    for index, tag in enumerate(tags):
        if tag == OUTSIDE or tag == "o":
            continue
        if not _TAG.fullmatch(tag):
            cause = _("“%(tag)s” is not a span tag. Expected O, or a label behind B- or I-.")
            raise InputError(cause % {"tag": tag}, line + index * line_step)
        prefix, label = tag[0].upper(), tag[2:]
        if index == open_at and prefix in "IEL" and spans[-1][2] == label:
            spans[-1] = (spans[-1][0], words.ends[index], label)
        else:
            spans.append((words.starts[index], words.ends[index], label))
        open_at = index + 1 if prefix in "BI" else -1
    return spans


def covered(words: Words, start: int, end: int) -> tuple[int, int]:
    """The slice of the words that a stretch of text touches."""
    return bisect_right(words.ends, start), bisect_left(words.starts, end)


def whole_words(span: Span, passage: Passage, lose: Callable[[Passage, str], None]) -> tuple[int, int]:
    """`covered`, for a format that cannot hold part of a word."""
    (start, end, label), words = span, passage.words
    first, last = covered(words, start, end)
    if first < last and words.starts[first] == start and words.ends[last - 1] == end:
        return first, last
    what = _("%(label)s “%(text)s” covers part of a word. Allowing loss widens it to whole words.")
    lose(passage, what % {"label": label, "text": passage.text[start:end]})
    first = min(first, len(words.forms) - 1)
    return first, max(last, first + 1)


def encode(spans: Iterable[Span], passage: Passage, lose: Callable[[Passage, str], None]) -> list[str]:
    """The tags of the spans. Where they overlap, the outer or earlier one is kept."""
    tags = [OUTSIDE] * len(passage.words.forms)
    done = 0
    for span in outer_first(spans):
        first, last = whole_words(span, passage, lose)
        if first < done:
            what = _("%(label)s “%(text)s” overlaps another span. Allowing loss leaves it out.")
            lose(passage, what % {"label": span[2], "text": passage.text[span[0] : span[1]]})
        else:
            tags[first], done = "B-" + span[2], last
            if last > first + 1:
                tags[first + 1 : last] = ["I-" + span[2]] * (last - first - 1)
    return tags
