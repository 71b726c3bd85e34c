"""The items of files, for checks that need only their text."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from hakam_corpus import formats
from hakam_corpus.archives import gathered
from hakam_corpus.errors import about
from hakam_corpus.formats import Source
from hakam_corpus.releasing.copying import copier

Given = Source | Path | str


def as_source(given: Given) -> Source:
    return given if isinstance(given, Source) else Source(Path(given))


@contextmanager
def opened(given: Iterable[Given]) -> Iterator[list[Source]]:
    """Each file to read, with ZIPs unpacked. The first one's options hold for all."""
    sources = list(map(as_source, given))
    names = [each.name for each in sources]
    named = [(each.path, each.name if names.count(each.name) == 1 else str(each.path)) for each in sources]
    with gathered(named, sources[0].notes) as files:
        yield [replace(sources[0], path=each.path, name=each.name, companion=each.companion) for each in files]


def items(source: Source) -> Iterator[tuple[int, str]]:
    """Each line, row or sentence, with the number of the line on which it starts."""
    for piece in copier(formats.recognise(source)).pieces(source):
        for text in piece.texts:
            yield piece.line, text


def place(name: str, line: int) -> str:
    return f"{name}:{line}"


class Stream:
    """The texts of files of any size, to be read once. Afterwards it knows where each one stood."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources, self._count = sources, 0
        self._files: list[tuple[int, str, array[int]]] = []  # the first text's index, and the lines unless all count

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(chain.from_iterable(map(self._runs, self._sources)))

    def _runs(self, source: Source) -> Iterator[list[str]]:
        lines = array("q")
        self._files.append((self._count, source.name, lines))
        if formats.recognise(source).name != "text":
            for line, text in items(source):
                lines.append(line)
                self._count += 1
                yield [text]
            return
        with about(source.name):
            for run in source.bare_lines():  # blank ones too, which match nothing
                self._count += len(run)
                yield run

    def place(self, index: int) -> str:
        first, name, lines = next(each for each in reversed(self._files) if each[0] <= index)
        return place(name, lines[index - first] if lines else index - first + 1)
