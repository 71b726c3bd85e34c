"""One tag for each word, stored as word id -> tag."""

from collections.abc import Iterable, Mapping
from typing import Any

from hakam_corpus.document import BLANK, Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_corpus.kinds.base import Claims, Kind, Scheme
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop


class Tags(Kind):
    name = "tags"
    title = gettext_noop("A tag for each word")
    editor = "hakam/editors/tags.js"
    shape = Shape.COLUMN
    options = {"optional": gettext_noop("Words may be left without a tag")}
    usual_names = ("pos", "pos_tags", "tag", "tags")

    def validate(self, value: Any, passage: Passage, scheme: Scheme) -> Any:
        ids = passage.words.keys
        if isinstance(value, list) and len(value) == len(ids):
            value = dict(zip(ids, value, strict=True))
        if not isinstance(value, dict):
            cause = _("Expected an object from word ids to tags, or a list of %(count)d tags.")
            raise AnswerError(cause % {"count": len(ids)})
        if unknown := value.keys() - ids:
            raise AnswerError(_("This item has no word with the id “%(id)s”.") % {"id": min(unknown)[:20]})
        return {word: None if value[word] is None else scheme.check_label(value[word]) for word in ids if word in value}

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

    def read(self, passage: Passage, scheme: Scheme) -> Any:
        cells = passage.markup.columns.get(scheme.name, ())
        if not set(cells).issubset(scheme.labels):
            labels = {cell: scheme.adopt(cell) for cell in dict.fromkeys(cells) if cell != BLANK}
            return {
                word: labels[cell] for word, cell in zip(passage.words.keys, cells, strict=True) if cell != BLANK
            } or None
        return dict(zip(passage.words.keys, cells, strict=False)) or None

    def write(self, value: Any, passage: Passage, scheme: Scheme) -> None:
        passage.markup.columns[scheme.name] = [value.get(word) or BLANK for word in passage.words.keys]
