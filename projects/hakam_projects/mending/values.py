"""Takes the values of a task's layers through a change to their text, as markup."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from hakam_corpus.document import Markup, Passage, Shape
from hakam_corpus.kinds import Scheme
from hakam_projects.annotation.answers import Answer


def through(edit: Callable[..., Passage], schemes: Sequence[Scheme], *given: tuple[Passage, Answer]) -> Answer:
    """`edit` takes the passages, each with its answer written in, and returns one. The first one's label stays."""
    found = {}
    for scheme in schemes:
        values = [answer[scheme.name] for _text, answer in given if scheme.name in answer]
        if values and scheme.kind.shape is Shape.FIELD:
            found[scheme.name] = values[0]
        elif values:
            texts = [replace(text, markup=Markup()) for text, _answer in given]
            for text, (_text, answer) in zip(texts, given, strict=True):
                if scheme.name in answer:
                    scheme.kind.write(answer[scheme.name], text, scheme)
            edited = edit(*texts)
            value = scheme.kind.read(edited, scheme)
            found[scheme.name] = scheme.kind.blank(edited, scheme) if value is None else value
    return found
