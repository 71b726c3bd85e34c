"""Moves annotations between two copies of a text that differ only in their white space."""

from bisect import bisect_left

from hakam_corpus.document import Markup, Passage
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _


def moved(source: Passage, target: Passage, names: set[str]) -> Markup:
    """The named annotations of `source`, with the offsets of `target`."""
    markup = source.markup
    columns = {name: cells for name, cells in markup.columns.items() if name in names}
    spans = {name: found for name, found in markup.spans.items() if name in names}
    if columns and list(source.words.forms) != list(target.words.forms):
        cause = _("The project has this text split into other words (%(words)s), so the tags do not fit it.")
        raise InputError(cause % {"words": " | ".join(target.words.forms[:40])}, source.line)
    if spans and source.text != target.text:
        old, new = (
            [at for at, character in enumerate(each.text) if not character.isspace()] for each in (source, target)
        )
        spans = {
            name: [
                (new[bisect_left(old, start)], new[bisect_left(old, end) - 1] + 1, label) for start, end, label in found
            ]
            for name, found in spans.items()
        }
    return Markup({name: value for name, value in markup.fields.items() if name in names}, columns, spans)
