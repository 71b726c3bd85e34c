"""Converts a file from one format to another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hakam_corpus import formats
from hakam_corpus.archives import gathered
from hakam_corpus.document import Document
from hakam_corpus.formats import Inventory, Plan, Source


@dataclass
class Converted:
    sentences: int
    left_out: list[str]  # names of columns and fields for which the format has no place
    losses: list[str]
    notes: list[str]


def convert(source: Source | Path | str, output: Path | str, to: str = "", *, allow_loss: bool = False) -> Converted:
    """Raises `InputError` for a bad file and `LossError` where annotations would be lost; neither writes anything."""
    source = source if isinstance(source, Source) else Source(Path(source))
    form = formats.for_output(Path(output), to)
    inventory: Inventory = {}
    result = Converted(0, [], [], source.notes)

    with gathered([(source.path, source.name)], source.notes) as files:
        notes = len(source.notes)

        def documents() -> Iterator[Document]:
            result.sentences = 0
            del source.notes[notes:]
            for file in files:
                for document in formats.read(replace(source, path=file.path, name=file.name, companion=file.companion)):
                    formats.take_stock(document, inventory)
                    result.sentences += len(document.sentences)
                    yield document

        if form.fixed_columns:
            for _document in documents():
                pass
        formats.write(
            documents(),
            Path(output),
            form,
            Plan(form.select({}, inventory), losses=result.losses),
            allow_loss=allow_loss,
        )
    written = form.select({}, inventory)
    result.left_out = [name for name in inventory if name not in written]
    return result
