"""One tag for each word."""

from collections.abc import Sequence
from typing import Any

from hakam_corpus.document import Passage
from hakam_corpus.kinds.base import Scheme
from hakam_corpus.kinds.words import PerWord
from hakam_corpus.translation import gettext_noop


class Tags(PerWord):
    name = "tags"
    title = gettext_noop("A tag for each word")
    editor = "hakam/editors/tags.js"
    options = {"optional": gettext_noop("Words may be left without a tag")}
    widening = tuple(options)
    usual_names = ("pos", "pos_tags", "tag", "tags")

    def checked(self, cell: Any, passage: Passage, scheme: Scheme) -> str:
        return scheme.check_label(cell)

    def admitted(self, cell: str, scheme: Scheme) -> str:
        # Tag sets tell Np from NP, so a tag that the file itself brought stands for no other spelling.
        return scheme.adopt(cell, among=scheme.given_labels)

    def taken_as_is(self, cells: Sequence[str], scheme: Scheme) -> bool:
        return scheme.has_all(cells)
