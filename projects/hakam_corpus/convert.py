"""Converts a file from one format to another."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hakam_corpus import formats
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

    def documents() -> Iterator[Document]:
        result.sentences = 0
        source.notes.clear()
        for document in formats.read(source):
            formats.take_stock(document, inventory)
            result.sentences += len(document.sentences)
            yield document

    if form.fixed_columns:
        for _document in documents():
            pass
    plan = Plan({name: shape for name, shape in inventory.items() if form.carries(name, shape)}, losses=result.losses)
    formats.write(documents(), Path(output), form, plan, allow_loss=allow_loss)
    result.left_out = [name for name, shape in inventory.items() if not form.carries(name, shape)]
    return result
