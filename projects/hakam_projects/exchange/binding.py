"""Decides which of a file's columns holds each layer."""

from collections.abc import Sequence
from typing import Any

from hakam_corpus import bio
from hakam_corpus.document import Document, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Inventory, take_stock
from hakam_corpus.formats.conllu_lines import COLUMNS
from hakam_corpus.kinds import Scheme
from hakam_corpus.translation import gettext as _

_ALSO_KNOWN_AS = {"pos": ("xpos", "upos"), "phrase": ("chunk",)}
# These have their own place in an export, so a layer copies them. XPOS is where `pos` goes back to.
_STAYING = tuple(name for name in COLUMNS if name != "xpos")


class Binding:
    """A layer takes the column chosen for it, else one with its name, else one with a usual name for its kind."""

    def __init__(self, schemes: Sequence[Scheme], chosen: dict[str, str], *, as_answers: bool) -> None:
        self._schemes = schemes
        self._chosen = {layer: name for layer, name in chosen.items() if name}
        self._as_answers = as_answers
        self.found: Inventory = {}  # as the file names them
        self.bound: dict[str, str] = {}  # layer -> the file's name for it

    def expected(self) -> Inventory:
        return {self._chosen.get(each.name, name): each.kind.shape for each in self._schemes for name in each.names}

    def unread(self) -> list[str]:
        read = {*self.bound.values(), *self.taken()}
        return [name for name in self.found if name not in read]

    def taken(self) -> set[str]:
        """What the layers that have found their column are called in the documents, once those are renamed."""
        return {name for each in self._schemes if each.name in self.bound for name in each.names}

    def apply(self, documents: Sequence[Document]) -> None:
        """Give the documents' annotations the names of the layers that they belong to."""
        for document in documents:
            take_stock(document, self.found)
        for scheme in self._schemes:
            if scheme.name not in self.bound and (name := self._candidate(scheme)):
                self.bound[scheme.name] = name
            name = self.bound.get(scheme.name)
            if name and (name not in scheme.names or self.found[name] is not scheme.kind.shape):
                for document in documents:
                    _rename(document, name, self.found[name], scheme)

    def stored(self) -> Inventory:
        """What the documents hold once they are renamed."""
        shapes = {scheme.name: scheme.kind.shape for scheme in self._schemes}
        layers = {name: layer for layer, name in self.bound.items() if name not in _STAYING}
        return {
            layers.get(name, name): shapes[layers[name]] if name in layers else shape
            for name, shape in self.found.items()
        }

    def check(self) -> None:
        """Call it at the end of the file."""
        for scheme in (each for each in self._schemes if self._as_answers and each.name in self.bound):
            if (better := self._candidate(scheme)) not in (None, self.bound[scheme.name]) and len(scheme.names) == 1:
                cause = _(
                    "The layer %(layer)s fits both “%(first)s” and “%(second)s”, which starts far down. "
                    "Choose which column to read."
                )
                raise InputError(cause % {"layer": scheme.name, "first": self.bound[scheme.name], "second": better})
        lacking = [layer for layer in self._chosen if layer not in self.bound]
        if self._as_answers and not self.bound:
            lacking = [scheme.name for scheme in self._schemes]
        if lacking:
            cause = _("Nothing in this file fits the layer %(layers)s. Besides text it holds: %(names)s.")
            cause += (" " + _("Name the column as the layer is named, or choose which column to read.")) * bool(
                self.found
            )
            raise InputError(cause % {"layers": ", ".join(lacking), "names": ", ".join(self.found) or _("nothing")})

    def _candidate(self, scheme: Scheme) -> str | None:
        shape = scheme.kind.shape
        fitting = {name.casefold(): name for name, found in reversed(self.found.items()) if found is shape}
        if (chosen := self._chosen.get(scheme.name)) and scheme.names == (scheme.name,):
            return (
                chosen
                if shape is Shape.SPANS and self.found.get(chosen) is Shape.COLUMN
                else fitting.get(chosen.casefold())
            )
        names = [*map(str.casefold, scheme.names), *_ALSO_KNOWN_AS.get(scheme.name, ())]
        alone = sum(other.kind is scheme.kind for other in self._schemes) == 1
        # In a table of text to annotate, a column called "label" may be about anything.
        if alone and (self._as_answers or shape is not Shape.FIELD):
            names += scheme.kind.usual_names
        taken = {
            *(name for layer, name in self.bound.items() if layer != scheme.name),
            *(name for other in self._schemes if other is not scheme for name in other.names),
        }
        return next((fitting[name] for name in names if name in fitting and fitting[name] not in taken), None)


def _rename(document: Document, name: str, shape: Shape, scheme: Scheme) -> None:
    if shape is Shape.FIELD and name in document.fields:
        document.fields[scheme.name] = document.fields.pop(name)
    for sentence in document.sentences:
        part = sentence.markup.part(shape)
        if name in part:
            value: Any = part[name] if name in _STAYING else part.pop(name)
            if shape is not scheme.kind.shape:
                value = bio.decode(value, sentence.words, sentence.line)
            sentence.markup.part(scheme.kind.shape)[scheme.name] = value
