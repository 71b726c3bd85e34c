"""The match key, under which texts are grouped, and the normalised Uzbek spelling, which a release can add.

Stored and exported text is always the original.
"""

import re
import unicodedata
from itertools import pairwise

import regex

from hakam_corpus.tokenising import APOSTROPHES

KEY_VERSION = 1  # rises whenever a text's key or its words could change

_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхэқҳы", "abvgdejziyklmnoprstufxeqhi", strict=True))
    | {
        "ё": "yo",
        "ю": "yu",
        "я": "ya",
        "ц": "ts",
        "ч": "ch",
        "ш": "sh",
        "щ": "sh",
        "ў": "o'",
        "ғ": "g'",
        "ъ": "'",
        "ь": "",
    }
)
_YE = regex.compile(r"(?<!\p{L})е|(?<=[аеёиоуэюяў])е|[ъь]е")
_S = regex.compile(r"(?<![аеёиоуэюяў])ц")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_INVISIBLE = regex.compile(r"\p{Cf}")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'+[\p{L}\p{M}\p{N}]+)*")
_ASCII_WORD = re.compile(r"[a-zA-Z0-9]++(?:'++[a-zA-Z0-9]++)*+")  # the same on ASCII, and twice as fast

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{APOSTROPHES}]]"
_MARKS = regex.compile(
    rf"""(?P<opens>(?<![\p{{L}}\p{{M}}\p{{N}}{APOSTROPHES}.,!?…])[{APOSTROPHES}]++(?=[\p{{L}}\p{{N}}]))
    | (?P<inner>(?<={_LETTER}\p{{Cf}}*)[{APOSTROPHES}]{{1,2}}(?=\p{{Cf}}*{_LETTER}))
    | (?P<final>(?<=[oOgG])[{APOSTROPHES}])
    | (?P<closes>[{APOSTROPHES}])""",
    regex.VERBOSE | regex.V1,
)
_CASE_ENDING = regex.compile(r"(?:lar)?(?:ning|ni|[gkq]a|da|dan|dagi|dek|day|dir)\b")


def is_uzbek(language: str) -> bool:
    return language.lower().replace("_", "-").partition("-")[0] in ("uz", "uzb", "uzn")


def match_key(text: str, language: str = "") -> str:
    """Normalised, case-folded, without invisible characters, with one apostrophe. Uzbek Cyrillic becomes Latin."""
    key = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text)).casefold()
    if not key.isprintable() or "  " in key:
        key = " ".join(_INVISIBLE.sub("", key).split())
    if not key.isascii() and is_uzbek(language) and _CYRILLIC.search(key):
        key = _S.sub("s", _YE.sub("ye", key)).translate(_LATIN)
    return key.strip()


def key_words(key: str) -> list[str]:
    """The runs of letters, marks and digits in a match key, with the apostrophes inside them."""
    return _ASCII_WORD.findall(key) if key.isascii() else _WORD.findall(key)


def wording(key: str) -> tuple[str, ...]:
    """Equal for the keys of texts that repeat each other: their words, or the key itself if it has none."""
    return tuple(key_words(key)) or (key,)


def normalised(text: str) -> str:
    """Uzbek with ʻ after o and g, and ʼ elsewhere inside a word. Quotation marks, and so all offsets, stay."""
    if not _APOSTROPHE.search(text):
        return text
    marks, letters = list(_MARKS.finditer(text)), list(text)
    quotes = _closing_quotes(marks)
    for mark in marks:
        if mark.lastgroup in ("inner", "final") and mark.start() not in quotes:
            for at in range(*mark.span()):
                letters[at] = "ʻ" if text[at - 1] in "oOgG" else "ʼ"
    return "".join(letters)


def _closing_quotes(marks: list[regex.Match[str]]) -> set[int]:
    """Marks that look like part of a word but end a quotation, as in 'hot dog' and ‘Bobur’ning."""
    opened = [at for at, mark in enumerate(marks) if mark.lastgroup == "opens"]
    found = set()
    for first, last in pairwise([*opened, len(marks)]):
        inside = marks[first + 1 : last]
        if all(mark.lastgroup != "closes" for mark in inside):
            possible = [mark for mark in inside if mark[0] not in "‘ʻ" or mark[0] == marks[first][0] == "ʻ"]
            final = [mark.start() for mark in possible if mark.lastgroup == "final"]
            ended = [mark.start() for mark in possible if _CASE_ENDING.match(mark.string, mark.end())]
            found.update(final[-1:] or ended[-1:])
    return found
