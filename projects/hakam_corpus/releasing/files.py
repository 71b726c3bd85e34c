"""The corpus check, the leak check and the split, on files."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any
from unicodedata import normalize

import msgspec

from hakam_corpus import formats
from hakam_corpus.archives import sha256_of
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Format, Source
from hakam_corpus.releasing import packing, reading
from hakam_corpus.releasing.comparing import WINDOW, Comparison
from hakam_corpus.releasing.copying import LABEL_NAMES, Copier, Piece, cells, copier
from hakam_corpus.releasing.leaks import Leaks, find_leaks
from hakam_corpus.releasing.manifest import Facts, File, Manifest, Method, Origin, Side
from hakam_corpus.releasing.publishing import check_request, publish
from hakam_corpus.releasing.reading import Given
from hakam_corpus.releasing.splitting import Unit
from hakam_corpus.releasing.verifying import PlacedLeak
from hakam_corpus.translation import gettext as _

FILE = "file"  # as a group or a stratum, where no field has this name


def _listed(given: Given | Sequence[Given]) -> Sequence[Given]:
    return [given] if isinstance(given, Given) else given


def placed_items(given: Given | Sequence[Given]) -> list[tuple[str, str]]:
    """Each item's place, as FILE:LINE, and its text. `check_corpus` takes these."""
    with reading.opened(_listed(given)) as sources:
        return [(reading.place(each.name, line), text) for each in sources for line, text in reading.items(each)]


def leaks_in_files(
    train: Given, test: Given, *, window: int = WINDOW, language: str = ""
) -> tuple[Leaks, list[PlacedLeak]]:
    """`train` is streamed, and may be of any size."""
    Comparison(window, language)
    with reading.opened([test]) as sources:
        texts = list(tested := reading.Stream(sources))
    held = [at for at, text in enumerate(texts) if text and not text.isspace()]
    if not held:
        raise InputError(_("The file is empty."), file=reading.as_source(test).name)
    with reading.opened([train]) as sources:
        stream = reading.Stream(sources)
        found = find_leaks(stream, [texts[at] for at in held], window=window, language=language)
    if not found.training_words and not found.items:
        raise InputError(_("The file has no words."), file=reading.as_source(train).name)
    return found, [PlacedLeak(tested.place(held[e.index]), stream.place(e.other_index), e) for e in found.items]


def split_files(
    given: Given | Sequence[Given],
    output: Path | str,
    method: Method | None = None,
    facts: Facts | None = None,
    *,
    earlier: Sequence[Path] = (),
) -> Manifest:
    """Here `method.groups` and `method.stratify` name fields. The files become the sources, unless `facts` has some."""
    given, output, method, facts = _listed(given), Path(output), method or Method(), facts or Facts()
    check_request(output, method)
    with reading.opened(given) as sources:
        form, suffix = _format(sources)
        corpus = _Corpus(copier(form), method)
        for source in sources:
            corpus.read(source)
    corpus.check_fields()

    def write(folder: Path, members: Mapping[Side, list[int]]) -> list[File]:
        files = []
        for side, places in members.items():
            contents = [content for at in places for content in corpus.contents[at]]
            with formats.replacing(folder / (side + suffix), form.encoding) as out:
                corpus.copier.write(contents, out)
            items = sum([len(corpus.units[at].texts) for at in places])
            files.append(File(side + suffix, side=side, format=form.name, spelling="original", items=items))
        return files

    origins = facts.sources or [Origin(each.name, sha256_of(each.path)) for each in map(reading.as_source, given)]
    return publish(corpus.units, write, output, method, msgspec.structs.replace(facts, sources=origins), earlier)


def _format(sources: list[Source]) -> tuple[Format, str]:
    if not sources:
        raise InputError(_("There is no text to split."))
    form, suffix = formats.recognise(sources[0]), Path(sources[0].name).suffix
    for source in sources:
        if (other := formats.recognise(source)) is not form:
            cause = _("This is %(other)s, and the first file is %(format)s. Convert the files to one format.")
            raise InputError(cause % {"other": other.title, "format": form.title}, file=source.name)
    if form.name in ("brat", "label-studio"):
        cause = _("Hakam does not write %(format)s files. Convert this one to JSON Lines first.")
        raise InputError(cause % {"format": form.title}, file=sources[0].name)
    plain = suffix[1:].replace("_", "").isalnum() and suffix.isascii() and len(suffix) < 30
    return form, suffix if plain else (*form.extensions, ".jsonl")[0]


class _Corpus:
    def __init__(self, copier: Copier, method: Method) -> None:
        self.copier, self._method = copier, method
        self.units: list[Unit] = []
        self.contents: list[Sequence[Any]] = []
        self._seen: dict[str, int] = {}
        self._names: dict[str, str] = {}  # the fields met, with their names in small letters
        self._used: set[str] = set()
        self._key = lru_cache(1 << 16)(Comparison(method.window, method.language).key)
        self._label_names = (method.stratify.strip().casefold(),) if method.stratify else LABEL_NAMES

    def read(self, source: Source) -> None:
        for document, pieces in groupby(self.copier.pieces(source), lambda piece: piece.document):
            found = list(pieces) if document else []
            if any(piece.whole for piece in found):
                whole = msgspec.structs.replace(found[0], texts=[text for each in found for text in each.texts])
                whole.labels = [label for each in found for label in each.labels]
                self._add(whole, source.name, [each.content for each in found])
                self.units[-1].groups = [name for each in found for name in self._groups(each, source.name)]
                continue
            for piece in found or pieces:
                self._add(piece, source.name, (piece.content,))

    def _add(self, piece: Piece, file: str, contents: Sequence[Any]) -> None:
        # The id comes from the text, so an item's side does not depend on where it stands.
        key = packing.digest(normalize("NFC", "\n".join(piece.texts).strip()).encode())
        number = self._seen[key] = self._seen.get(key, 0) + 1
        unit = Unit(f"{key}-{number}" if number > 1 else key, piece.texts, (), "", piece.labels, file)
        unit.place = reading.place(file, piece.line)
        if piece.content is not piece.texts[0]:
            unit.digest = packing.digest(b"".join(map(self.copier.substance, contents)))
        if not piece.fields.keys() <= self._names.keys():
            self._names |= {name: name.strip().casefold() for name in piece.fields}
        if piece.document or self._method.groups:
            unit.groups = self._groups(piece, file)
        if self._method.stratify:
            unit.labels = self._values(piece, self._label_names, file)
            unit.stratum = "\n".join(sorted(map(self._key, unit.labels)))
        elif piece.fields and not piece.labels:
            unit.labels = self._values(piece, self._label_names, file)
        self.units.append(unit)
        self.contents.append(contents)

    def _groups(self, piece: Piece, file: str) -> list[str]:
        groups = [piece.document] if piece.document else []
        for name in self._method.groups:
            groups += [f"{name}\n{self._key(each)}" for each in self._values(piece, (name.strip().casefold(),), file)]
        return groups

    def _values(self, piece: Piece, names: tuple[str, ...], file: str) -> Sequence[str]:
        for name, value in piece.fields.items():
            if self._names.get(name) in names:
                if found := cells(value):
                    self._used.add(self._names[name])
                return found
        if FILE in names and FILE not in self._names.values():
            self._used.add(FILE)
            return (file,)
        return ()

    def check_fields(self) -> None:
        for name in filter(None, (*self._method.groups, self._method.stratify)):
            if self.units and name.strip().casefold() not in self._used:
                cause = _("No item has a value for “%(name)s”. Choose from: %(names)s.")
                raise InputError(cause % {"name": name, "names": ", ".join([*list(self._names)[:50], FILE])})
