"""A record's annotations, told apart by their form. `docs/formats.md` shows each."""

from collections.abc import Collection
from typing import Annotated, Any, TypeVar

import msgspec

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Markup, Relation, Shape, Span, Words, outer_first, trimmed
from hakam_corpus.errors import InputError
from hakam_corpus.translation import gettext as _

T = TypeVar("T")
Cell = Annotated[str, msgspec.Meta(pattern=r"\A[^\s\x00](?:[^\t\r\n\x00]*[^\s\x00])?\Z")]
Offset = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
USUAL = {"entities": Shape.SPANS, "spans": Shape.SPANS, "coreference": Shape.MENTIONS, "relations": Shape.RELATIONS}

_BIO_NAMES = ("ner", "ner_tags", "tags", "labels")
_MOST_DEPTH = 50
_KEYS = {
    Shape.SPANS: {"start", "end", "label"},
    Shape.MENTIONS: {"first", "last", "chain"},
    Shape.RELATIONS: {"source", "target", "label"},
}


class _Span(msgspec.Struct):
    start: Offset
    end: Offset
    label: Cell


class _Mention(msgspec.Struct):
    first: Offset
    last: Offset
    chain: Cell | int


class _Relation(msgspec.Struct):
    source: tuple[Offset, Offset]
    target: tuple[int, int]
    label: Cell


def typed(key: str, value: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(_("“%(key)s” has the wrong form: %(why)s.") % {"key": key, "why": error}) from None


def shape_of(value: Any) -> Shape | None:
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, dict):
        return next((shape for shape, keys in _KEYS.items() if keys <= first.keys()), None)
    return Shape.SPANS if isinstance(first, list) and list(map(type, first)) == [int, int, str] else None


def read(record: dict[str, Any], text: str, words: Words | None, shapes: dict[str, Shape]) -> Markup:
    """`shapes` is what is known of the keys, in small letters, from the project's layers and from other records."""
    markup = Markup()
    for key, value in record.items():
        known = shapes.get(key.casefold())
        shape = known if value == [] and known in _KEYS else shape_of(value)
        if value is None:
            continue
        if shape is Shape.SPANS:
            markup.spans[key] = spans(key, value, text)
        elif shape is Shape.RELATIONS:
            markup.relations[key] = [_relation(key, each, text) for each in typed(key, value, list[_Relation])]
        elif shape is Shape.MENTIONS:
            markup.mentions[key] = [
                (each.first, each.last, str(each.chain)) for each in typed(key, value, list[_Mention])
            ]
            if any(
                not words or not first <= last or first >= len(words.forms)
                for first, last, _chain in markup.mentions[key]
            ):
                raise InputError(
                    _("A mention in “%(key)s” must name its first and last of the “tokens”.") % {"key": key}
                )
        elif words and known is not Shape.FIELD and _is_column(value, words):
            cells = typed(key, [BLANK if cell in (None, "") else str(cell) for cell in value], list[Cell])
            if (known is Shape.SPANS or key in _BIO_NAMES) and all(map(bio.is_tag, cells)):
                markup.spans[key if known else "entities"] = bio.decode(cells, words)
            else:
                markup.columns[key] = cells
        elif known is Shape.COLUMN or (known is Shape.SPANS and isinstance(value, list)):
            cause = _("“%(key)s” must hold a tag for each of the “tokens”, or spans with a start, an end and a label.")
            raise InputError(cause % {"key": key})
        elif _too_deep(value, _MOST_DEPTH):
            raise InputError(
                _("“%(key)s” is nested more than %(most)d levels deep.") % {"key": key, "most": _MOST_DEPTH}
            )
        else:
            markup.fields[key] = value
    return markup


def write(markup: Markup, taken: Collection[str]) -> dict[str, Any]:
    """A field whose name is `taken` gets an underscore after it."""
    record = {name + "_" if name in taken else name: value for name, value in markup.fields.items()}
    for name, cells in markup.columns.items():
        record[name] = [None if cell == BLANK else cell for cell in cells]
    for name, found in markup.spans.items():
        record[name] = [{"start": start, "end": end, "label": label} for start, end, label in found]
    for name, mentions in markup.mentions.items():
        record[name] = [{"first": first, "last": last, "chain": chain} for first, last, chain in mentions]
    for name, relations in markup.relations.items():
        record[name] = [{"source": [a, b], "target": [c, d], "label": label} for a, b, c, d, label in relations]
    return record


def spans(key: str, value: list[Any], text: str) -> list[Span]:
    named = [
        dict(zip(("start", "end", "label"), each, strict=False)) if isinstance(each, list) else each for each in value
    ]
    return outer_first(
        {(*_extent(key, span.start, span.end, text), span.label) for span in typed(key, named, list[_Span])}
    )


def _relation(key: str, given: _Relation, text: str) -> Relation:
    """Its target may be in another sentence of the document."""
    start, end = given.target
    inside = 0 <= start < len(text) or start >= end
    return (
        *_extent(key, *given.source, text),
        *(_extent(key, start, end, text) if inside else given.target),
        given.label,
    )


def _extent(key: str, start: int, end: int, text: str) -> tuple[int, int]:
    first, last = trimmed(text, start, end)
    if end > len(text) or first >= last:
        cause = _("The span from %(start)d to %(end)d in “%(key)s” covers nothing in a text of %(length)d characters.")
        raise InputError(cause % {"start": start, "end": end, "key": key, "length": len(text)})
    return first, last


def _too_deep(value: Any, levels: int) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_too_deep(each, levels - 1) for each in inside)


def _is_column(value: Any, words: Words) -> bool:
    return (
        isinstance(value, list)
        and len(value) == len(words.forms)
        and not any(isinstance(cell, list | dict) for cell in value)
    )
