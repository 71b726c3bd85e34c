"""Moves annotations between two copies of a text that differ only in their white space."""

from bisect import bisect_left
from typing import Any

from hakam_corpus.document import Markup, Passage
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _


def moved(source: Passage, target: Passage, names: set[str]) -> Markup:
    """The named annotations of `source`, with the offsets of `target`."""
    given = source.markup
    parts: list[dict[str, Any]] = [given.fields, given.columns, given.spans, given.mentions, given.relations]
    named: list[Any] = [{name: part[name] for name in part if name in names} if part else {} for part in parts]
    markup = Markup(*named)
    if (markup.columns or markup.mentions) and list(source.words.forms) != list(target.words.forms):
        cause = _("The project has this text split into other words (%(words)s), so the annotations do not fit it.")
        raise InputError(cause % {"words": " | ".join(target.words.forms[:40])}, source.line)
    if (markup.spans or markup.relations) and source.text != target.text:
        old, new = ([at for at, letter in enumerate(each.text) if not letter.isspace()] for each in (source, target))

        def extent(start: int, end: int) -> tuple[int, int]:
            if start < 0 or end > len(source.text):
                return -1, -1
            return new[bisect_left(old, start)], new[bisect_left(old, end) - 1] + 1

        markup.spans = {name: [(*extent(a, b), label) for a, b, label in found] for name, found in markup.spans.items()}
        markup.relations = {
            name: [(*extent(a, b), *extent(c, d), label) for a, b, c, d, label in found]
            for name, found in markup.relations.items()
        }
    return markup
