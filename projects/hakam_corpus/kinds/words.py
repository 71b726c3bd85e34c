"""What the kinds with one value for each word share. A value is stored as word id -> its value."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from hakam_corpus.document import BLANK, Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop

_NOTHING = {BLANK: None}


class PerWord(Kind):
    shape = Shape.COLUMN
    by_form = True

    @abstractmethod
    def checked(self, cell: Any, passage: Passage, scheme: Scheme) -> Any:
        """One word's value in its stored form."""

    def admitted(self, cell: str, scheme: Scheme) -> str:
        """The value of a file's cell. Widens the scheme to admit it."""
        return cell

    def taken_as_is(self, cells: Sequence[str], scheme: Scheme) -> bool:
        """Whether `admitted` would change neither these cells nor the scheme."""
        return True

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        keys = passage.words.keys
        if isinstance(value, list) and len(value) == len(keys):
            value = dict(zip(keys, value, strict=True))
        if not isinstance(value, dict):
            cause = _("Expected an object from word ids to values, or a list of %(count)d values.")
            raise AnswerError(cause % {"count": len(keys)})
        if unknown := value.keys() - keys:
            raise AnswerError(_("This item has no word with the id “%(id)s”.") % {"id": min(unknown)[:20]})
        return {
            word: None if value[word] is None else self.checked(value[word], passage, scheme)
            for word in keys
            if word in value
        }

    def claims(self, value: Any) -> Claims:
        claims: Claims = value
        return claims

    def rebuild(self, claims: Claims, scheme: Scheme) -> Any:
        return {word: claims[word] for word in sorted(claims, key=int)}

    def required(self, passage: Passage, scheme: Scheme) -> Mapping[Any, str]:
        return dict(zip(passage.words.keys, passage.words.forms, strict=True))

    def rivals(self, positions: Iterable[Any]) -> list[list[Any]]:
        return [[word] for word in sorted(positions, key=int)]

    def extent(self, position: Any, passage: Passage) -> tuple[int, int]:
        index = passage.words.ids.index(int(position))
        return passage.words.starts[index], passage.words.ends[index]

    def words_at(self, passage: Passage) -> Callable[[Any], range]:
        return {word: range(index, index + 1) for index, word in enumerate(passage.words.keys)}.__getitem__

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        cells, keys = passage.markup.columns.get(scheme.name, ()), passage.words.keys
        if cells and self.taken_as_is(cells, scheme):
            if BLANK not in cells:
                return dict(zip(keys, cells, strict=True))
            if "optional" in scheme.options and cells.count(BLANK) < len(cells):
                return dict(zip(keys, map(_NOTHING.get, cells, cells), strict=True))
        value = {word: self.admitted(cell, scheme) for word, cell in zip(keys, cells, strict=False) if cell != BLANK}
        return (self.blank(passage, scheme) | value) if value else None

    def blank(self, passage: Passage, scheme: Scheme) -> Any:
        return dict.fromkeys(passage.words.keys) if "optional" in scheme.options else {}

    def irregular(self, value: Any, passage: Passage) -> Iterable[str]:
        return [gettext_noop("words without a value")] if len(value) < len(passage.words.forms) else []

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.columns[scheme.name] = [value.get(word) or BLANK for word in passage.words.keys]
