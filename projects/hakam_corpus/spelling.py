"""The match key: one spelling under which texts are grouped. Stored and exported text is always the original."""

import re
import unicodedata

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


def match_key(text: str, language: str = "") -> str:
    """Normalised, case-folded, without invisible characters, with one apostrophe. Uzbek Cyrillic becomes Latin."""
    key = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text)).casefold()
    if not key.isprintable() or "  " in key:
        key = " ".join(_INVISIBLE.sub("", key).split())
    if not key.isascii() and language.lower().partition("-")[0] in ("uz", "uzb") and _CYRILLIC.search(key):
        key = _S.sub("s", _YE.sub("ye", key)).translate(_LATIN)
    return key.strip()


def key_words(key: str) -> list[str]:
    """The runs of letters, marks and digits in a match key, with the apostrophes inside them."""
    return _WORD.findall(key)
