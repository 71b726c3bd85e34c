"""Documents cut into the parts that a split may set aside, and kept as bytes until they are written."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from hakam_corpus.document import Boundary, Document, Passage

_SENTENCES, _DOCUMENT = msgspec.json.Decoder(list[Passage]), msgspec.json.Decoder(Document)


class Packed(NamedTuple):
    document: int  # its number
    shell: bytes  # the document without its sentences
    parts: int  # how many the document has
    sentences: bytes


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()


def substance(packed: Packed) -> bytes:
    """Its words and annotations, without where it stands in its file or document."""
    said = [(each.text, each.words.forms, each.markup) for each in _SENTENCES.decode(packed.sentences)]
    return msgspec.json.encode([_DOCUMENT.decode(packed.shell).fields, said], order="deterministic")


def is_one_item(document: Document) -> bool:
    return document.boundary is Boundary.ROW and not document.in_parts


def parts(document: Document) -> list[list[Passage]]:
    """Each sentence by itself, unless annotations would be wrong with one missing."""
    whole = is_one_item(document) or document.fields or any(map(_reaches_out, document.sentences))
    return [document.sentences] if whole and document.sentences else [[each] for each in document.sentences]


def _reaches_out(sentence: Passage) -> bool:
    markup, size = sentence.markup, len(sentence.words.forms)
    return any(markup.relations.values()) or any(
        each[1] >= size for found in markup.mentions.values() for each in found
    )


def texts(document: Document, part: list[Passage]) -> list[str]:
    return [document.text] if is_one_item(document) else [sentence.text for sentence in part]


def pack(number: int, document: Document) -> list[tuple[list[Passage], Packed]]:
    shell, found = msgspec.json.encode(replace(document, sentences=[])), parts(document)
    return [(part, Packed(number, shell, len(found), msgspec.json.encode(part))) for part in found]


def unpack(packed: Iterable[Packed]) -> Iterator[Document]:
    """New objects each time, since writers change what they are given."""
    for _number, group in groupby(packed, lambda each: each.document):
        found = list(group)
        document = _DOCUMENT.decode(found[0].shell)
        document.sentences = [sentence for each in found for sentence in _SENTENCES.decode(each.sentences)]
        document.in_parts |= len(found) < found[0].parts
        yield document
