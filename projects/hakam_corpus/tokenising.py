"""Splits raw text into sentences and words, keeping every character and its offset."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

import regex

from hakam_corpus.document import Boundary, Document, Passage, Span, Words, trimmed

APOSTROPHES = "'`‘’ʻʼ´"

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Cf}_]*+"
# The Uzbek letters oʻ and gʻ end in an apostrophe, and so can a word (tog', bog'-rog').
_PART = rf"{_LETTERS}(?:[{APOSTROPHES}]{{1,2}}{_LETTERS})*+(?:(?<=[oOgG])[{APOSTROPHES}])?"
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)[^\s<>"«»“”]*[\w/=]
    | [\w.+-]{{1,64}}+@[\w-]+(?:\.[\w-]+)+
    | [@\#]?{_PART}(?:(?:[-‐‑]|(?<=\d)[.,:/](?=\d)){_PART})*+
    | \.{{2,}} | [!?]+ | -{{2,}}
    | [^\s\x1c-\x1f](?:\p{{Grapheme_Extend}}|\p{{Emoji_Modifier}}|\u200d\p{{Extended_Pictographic}}?
                      |(?<=(?<!\p{{RI}})(?:\p{{RI}}\p{{RI}})*\p{{RI}})\p{{RI}})*+""",
    regex.VERBOSE,
)
# A sentence goes on where a small letter follows, also behind the dash of reported speech (“Kel!” – dedi u).
_ENDING = regex.compile(
    r"""(?P<stop>[.!?…؟]++)["'’”»)\]]*+(?=\s++(?![-–—]?\s*\p{Ll}))|[。！？]++|(?=\n[^\S\n]*\n)""",
)
_LINE = regex.compile(r"[^\r\n]+")
_ABBREVIATION = regex.compile(
    rf"""(?r)(?<![\p{{L}}\p{{N}}{APOSTROPHES}])
    (?:\p{{Lu}}[{APOSTROPHES}]?|Sh|Ch|Yo|Yu|Ya|Mrs?|Ms|St|Jr|Mt|vs|e\.g|i\.e
      |(?i:dr|prof|akad|dots|mil|avv|ул|им|проф|акад))""",
    regex.VERBOSE,
)
_LIST_NUMBER = regex.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[IVX]+)")


def words(text: str) -> Words:
    bounds = [match.span() for match in _TOKEN.finditer(text)]
    forms = [text[start:end] for start, end in bounds]
    if "'" in forms or "‘" in forms:
        bounds = _close_quotation(text, bounds)
        forms = [text[start:end] for start, end in bounds]
    return Words(forms, [start for start, _ in bounds], [end for _, end in bounds])


def _close_quotation(text: str, bounds: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """In 'hot dog' the last mark closes the quotation, although it follows a g."""
    result: list[tuple[int, int]] = []
    quoting, candidate = False, None
    for start, end in [*bounds, (len(text), len(text))]:
        form = text[start:end]
        opens = form in ("'", "‘") and not text[start - 1 : start].strip() and text[end : end + 1].isalnum()
        if (opens or not form) and quoting and candidate is not None:
            first, last = result[candidate]
            result[candidate : candidate + 1] = [(first, last - 1), (last - 1, last)]
        if opens or form in ("'", "’"):
            quoting, candidate = opens, None
        elif quoting and form.endswith(("'", "’")):
            candidate = len(result)
        result.append((start, end))
    return result[:-1]


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    for match in _ENDING.finditer(text, start, end):
        stop = match.start()
        if match["stop"] == "." and (
            _ABBREVIATION.match(text, start, stop) or _LIST_NUMBER.fullmatch(text, start, stop)
        ):
            continue
        start = match.end()
        yield start
    yield end


def split(text: str, boundary: Boundary, *, by_line: bool = False, keep_whole: Sequence[Span] = ()) -> Document:
    """Text as a document whose `text` is the same again. No sentence ends inside a span of `keep_whole`."""
    stretches = [match.span() for match in _LINE.finditer(text)] if by_line else [(0, len(text))]
    sentences, done, spans = [], 0, sorted(keep_whole)
    reach = list(accumulate((span[1] for span in spans), max, initial=0))

    def inside(offset: int) -> bool:
        return offset < reach[bisect_left(spans, (offset,))]

    for first, last in stretches:
        for cut in _sentence_ends(text, first, last):
            start, end = trimmed(text, done, cut)
            if start < end and not inside(end):
                sentences.append(Passage(text[start:end], words(text[start:end]), before=text[done:start]))
                done = end
    return Document(sentences, boundary, after=text[done:]).lay_out()
