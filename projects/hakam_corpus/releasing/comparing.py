"""How texts are compared: by the words of their match keys, whole or in windows."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import regex

from hakam_corpus.errors import InputError
from hakam_corpus.spelling import is_uzbek, key_words, match_key
from hakam_corpus.tokenising import APOSTROPHES
from hakam_corpus.translation import gettext as _

WINDOW = 8
LONGEST_WINDOW = 1000

Words = tuple[str, ...]
Marks = list[tuple[int, int]]

_LANGUAGE = regex.compile(r"(?:[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*)?")
_PIECES = (regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}\p{{Cf}}{APOSTROPHES}]+"), regex.compile(r"\S+"))


@dataclass(frozen=True)
class Comparison:
    window: int = WINDOW
    language: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.window <= LONGEST_WINDOW:
            raise InputError(_("The window must be from 1 to %(most)d words.") % {"most": LONGEST_WINDOW})
        if not _LANGUAGE.fullmatch(self.language):
            raise InputError(_("Give a language code, such as uz or en."))

    @property
    def cyrillic_as_latin(self) -> bool:
        """Also when no language is named: a missed leak spoils a score, and in other languages little changes."""
        return not self.language or is_uzbek(self.language)

    def key(self, text: str) -> str:
        return match_key(text, self.language or "uz")

    def words(self, text: str) -> Words:
        return tuple(key_words(self.key(text)))

    def windows(self, words: Words) -> list[Words]:
        return [words[at : at + self.window] for at in range(len(words) - self.window + 1)]

    def shared(self, words: Words, others: Words) -> list[int]:
        """The places of the words that lie in a shared window, or of all if the texts repeat each other."""
        if words == others:
            return list(range(len(words)))
        known = set(self.windows(others))
        starts = [at for at, window in enumerate(self.windows(words)) if window in known]
        return sorted(set(chain.from_iterable(range(at, at + self.window) for at in starts)))

    def marks(self, text: str, other: str) -> Marks:
        """The stretches of `text`, as it is spelled, that it shares with `other`."""
        words = self.words(text)
        if not words:
            return [(0, len(text))] if self.key(text) == self.key(other) else []
        places, shared = self._places(text, len(words)), self.shared(words, self.words(other))
        marks: Marks = []
        for before, at in zip([-2, *shared], shared, strict=False):
            joins = bool(marks) and (at == before + 1 or places[at][0] < marks[-1][1])
            marks.append((marks.pop()[0] if joins else places[at][0], places[at][1]))
        return marks

    def _places(self, text: str, count: int) -> Marks:
        """Where each word of the key stands. A sign such as № spells letters, and then spaces must tell."""
        for pieces in _PIECES:
            places = [piece.span() for piece in pieces.finditer(text) for _word in _words(piece[0], self.language)]
            if len(places) == count:
                return places
        return [(0, len(text))] * count


@lru_cache(maxsize=1 << 15)
def _words(piece: str, language: str) -> Words:
    return Comparison(language=language).words(piece)
