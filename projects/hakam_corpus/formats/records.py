"""Documents as flat records, which JSON Lines and tables share. `docs/formats.md` lists the keys."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import Annotated, Any, TypeVar

import msgspec

from hakam_corpus import bio, tokenising
from hakam_corpus.document import BLANK, Boundary, Document, Markup, Passage, Shape, Span, Words, outer_first, trimmed
from hakam_corpus.errors import InputError
from hakam_corpus.formats import conllu_lines
from hakam_corpus.formats.base import Source
from hakam_corpus.translation import gettext as _

Record = dict[str, Any]
T = TypeVar("T")

# In order of preference.
TEXT_NAMES = ("text", "matn", "матн", "текст", "نص", "النص")
OTHER_TEXT_NAMES = ("sentence", "gap", "jumla", "review", "sharh", "content", "body", "tweet", "comment", "message",
                    "гап", "предложение", "отзыв")  # fmt: skip
RESERVED = ("id", "document", "start", "text", "tokens", "offsets", "sentences", "comments", "conllu_rows")
_SPAN_NAMES = ("entities", "spans")
_BIO_NAMES = ("ner", "ner_tags", "tags", "labels")
_MOST_DEPTH = 50

_Cell = Annotated[str, msgspec.Meta(pattern=r"\A[^\s\x00](?:[^\t\r\n\x00]*[^\s\x00])?\Z")]
_Line = Annotated[str, msgspec.Meta(pattern=r"\A[^\r\n\x00]+\Z")]
_Offset = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class _NamedSpan(msgspec.Struct):
    start: _Offset
    end: _Offset
    label: _Cell


def text_key(keys: Sequence[str], chosen: str, line: int) -> str:
    """Which key or column holds the text. Raises an error that offers the choice where that is not clear."""
    for names in [(chosen.strip().casefold(),)] if chosen else [TEXT_NAMES, OTHER_TEXT_NAMES]:
        found = [key for key in keys if key.strip().casefold() in names]
        if len(found) == 1:
            return found[0]
        if found:
            break
    choices = [key[:100] for key in keys if key][:50]
    cause = _("It is not clear which column holds the text. Name it “text”, or choose one of: %(names)s.")
    raise InputError(cause % {"names": ", ".join(choices)}, line, choices=choices)


def to_documents(records: Iterator[tuple[int, Record]], source: Source) -> Iterator[Document]:
    """Records with one `document` join into it. The text is under `text`, and reserved keys are in small letters."""
    head = list(islice(records, 1000))
    # An empty list says nothing of its shape, so other records speak for it.
    shapes = {
        key.casefold(): Shape.SPANS for _line, record in head for key, value in record.items() if _are_spans(value)
    }
    shapes = dict.fromkeys(_SPAN_NAMES, Shape.SPANS) | shapes | {k.casefold(): v for k, v in source.expected.items()}
    waiting: Document | None = None
    empty = []
    for line, record in chain(head, records):
        try:
            document = _document(record, shapes)
        except InputError as error:
            raise InputError(error.cause, line) from None
        for sentence in document.sentences:
            sentence.line = line
        if not document.sentences:
            empty.append(line)
        elif waiting and document.boundary is waiting.boundary is Boundary.MARKED and document.name == waiting.name:
            waiting.sentences += document.sentences
        else:
            if waiting:
                yield waiting.lay_out(" " if waiting.boundary is Boundary.MARKED else "")
            waiting = document
    if waiting:
        yield waiting.lay_out(" " if waiting.boundary is Boundary.MARKED else "")
    if empty:
        note = _("%(file)s: left out %(count)d rows with no text, on lines %(lines)s.")
        lines = ", ".join(map(str, empty[:20])) + ("…" if len(empty) > 20 else "")
        source.notes.append(note % {"file": source.name, "count": len(empty), "lines": lines})


def _typed(key: str, value: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(_("“%(key)s” has the wrong form: %(why)s.") % {"key": key, "why": error}) from None


def _name(record: Record, key: str) -> str:
    value = record.pop(key, None)
    name = "" if value is None else str(value)
    if len(name) > 500 or "\0" in name or isinstance(value, list | dict):
        raise InputError(_("“%(key)s” must be a number or a text of at most 500 characters.") % {"key": key})
    return name


def _document(record: Record, shapes: dict[str, Shape]) -> Document:
    name = _name(record, "id")
    text = record.pop("text", None)
    text = str(text) if type(text) in (int, float) else _typed("text", text, str | None)  # type: ignore[arg-type]
    if text and "\0" in text:
        raise InputError(_("This line holds a NUL character, which is not text. Remove it."))
    if not (isinstance(record.get("tokens"), list) and record["tokens"]):
        text = text or ""
        markup = _markup(record, text, None, shapes)
        document = tokenising.split(text, Boundary.ROW, keep_whole=list(chain(*markup.spans.values())))
        document.name = name
        document.spread(markup)
        return document
    if (sizes := record.pop("sentences", None)) is not None:
        return _cut(_tokenised(record, text, shapes), name, _typed("sentences", sizes, list[_Offset]))
    group = _name(record, "document")
    record.pop("start", None)
    sentence = _tokenised(record, text, shapes)
    sentence.name = name
    return Document([sentence], Boundary.MARKED if group else Boundary.NONE, group)


def _tokenised(record: Record, text: str | None, shapes: dict[str, Shape]) -> Passage:
    tokens, offsets = record.pop("tokens"), record.pop("offsets", None)
    if all(isinstance(token, dict) for token in tokens):
        tokens = [token.get("form", token.get("text")) for token in tokens]
    forms = _typed("tokens", tokens, list[_Cell])
    if not text:
        text, words = " ".join(forms), Words.spaced(forms)
    elif offsets:
        bounds = _typed("offsets", offsets, list[tuple[_Offset, _Offset]])
        ordered = all(a[1] <= b[0] or a == b for a, b in pairwise(bounds)) and all(
            a < b <= len(text) for a, b in bounds
        )
        if len(bounds) != len(forms) or not ordered:
            raise InputError(_("“offsets” needs a start and an end inside the text for each token, in order."))
        words = Words(forms, [start for start, _end in bounds], [end for _start, end in bounds])
    elif found := Words.located(forms, text):
        words = found
    else:
        raise InputError(_("The tokens do not spell the text."))
    comments, others = (
        record.pop("comments", None),
        _typed("conllu_rows", record.pop("conllu_rows", None) or [], list[_Line]),
    )
    markup = _markup(record, text, words, shapes)
    if isinstance(comments, list) and all(isinstance(comment, str) and comment[:1] == "#" for comment in comments):
        markup.comments = _typed("comments", comments, list[_Line])
    elif comments is not None:
        markup.fields["comments"] = comments
    markup.conllu_rows = conllu_lines.checked_others(others, len(forms))
    return Passage(text, words, markup)


def _cut(whole: Passage, name: str, sizes: list[int]) -> Document:
    words = whole.words
    if sum(sizes) != len(words.forms) or 0 in sizes:
        raise InputError(_("“sentences” must give each sentence's number of tokens."))
    sentences, done = [], 0
    for first, last in pairwise(accumulate(sizes, initial=0)):
        start, end = max(done, words.starts[first]), words.ends[last - 1]
        starts, ends = ([offset - start for offset in each[first:last]] for each in (words.starts, words.ends))
        sentences.append(
            Passage(whole.text[start:end], Words(words.forms[first:last], starts, ends), before=whole.text[done:start])
        )
        done = end
    document = Document(sentences, Boundary.ROW, name, after=whole.text[done:])
    document.spread(whole.markup)
    return document


def _are_spans(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, dict):
        return "start" in first and "end" in first and "label" in first
    return isinstance(first, list) and list(map(type, first)) == [int, int, str]


def _markup(record: Record, text: str, words: Words | None, shapes: dict[str, Shape]) -> Markup:
    markup = Markup()
    for key, value in record.items():
        shape = shapes.get(key.casefold())
        if value is None:
            continue
        if _are_spans(value) or (shape is Shape.SPANS and value == []):
            markup.spans[key] = _spans(key, value, text)
        elif words and shape is not Shape.FIELD and _is_column(value, words):
            cells = _typed(key, [BLANK if cell in (None, "") else str(cell) for cell in value], list[_Cell])
            if (shape is Shape.SPANS or key in _BIO_NAMES) and all(map(bio.is_tag, cells)):
                markup.spans[key if shape else "entities"] = bio.decode(cells, words)
            else:
                markup.columns[key] = cells
        elif shape is Shape.COLUMN or (shape is Shape.SPANS and isinstance(value, list)):
            cause = _("“%(key)s” must hold a tag for each of the “tokens”, or spans with a start, an end and a label.")
            raise InputError(cause % {"key": key})
        elif _too_deep(value, _MOST_DEPTH):
            raise InputError(
                _("“%(key)s” is nested more than %(most)d levels deep.") % {"key": key, "most": _MOST_DEPTH}
            )
        else:
            markup.fields[key] = value
    return markup


def _too_deep(value: Any, levels: int) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_too_deep(each, levels - 1) for each in inside)


def _is_column(value: Any, words: Words) -> bool:
    return (
        isinstance(value, list)
        and len(value) == len(words.forms)
        and not any(isinstance(cell, list | dict) for cell in value)
    )


def _spans(key: str, value: list[Any], text: str) -> list[Span]:
    named = [
        dict(zip(("start", "end", "label"), each, strict=False)) if isinstance(each, list) else each for each in value
    ]
    spans = set()
    for span in _typed(key, named, list[_NamedSpan]):
        start, end = trimmed(text, span.start, span.end)
        if span.end > len(text) or start >= end:
            cause = _(
                "The span from %(start)d to %(end)d in “%(key)s” covers nothing in a text of %(length)d characters."
            )
            raise InputError(cause % {"start": span.start, "end": span.end, "key": key, "length": len(text)})
        spans.add((start, end, span.label))
    return outer_first(spans)


def from_documents(documents: Iterable[Document]) -> Iterator[Record]:
    """A record for each row that came as one, and for each other sentence."""
    for number, document in enumerate(documents, 1):
        if document.boundary is Boundary.ROW and not document.in_parts:
            whole = document.joined()
            sizes = [len(sentence.words.forms) for sentence in document.sentences]
            annotated = bool(whole.markup.columns or whole.markup.spans)
            yield _record(whole, {}, {"sentences": sizes} if annotated else None)
            continue
        for sentence in document.sentences:
            place = {"document": document.name or str(number), "start": sentence.start}
            record = _record(sentence, {} if document.boundary is Boundary.NONE else place, {})
            yield record | document.fields


def _record(passage: Passage, place: Record, structure: Record | None) -> Record:
    words, markup = passage.words, passage.markup
    record: Record = {"id": passage.name} if passage.name else {}
    record |= place
    record["text"] = passage.text
    if structure is not None:
        record["tokens"] = words.forms
        record["offsets"] = list(zip(words.starts, words.ends, strict=True))
        record |= structure
    for name, value in markup.fields.items():
        record.setdefault(name, value)
    for name, cells in markup.columns.items():
        record[name] = [None if cell == BLANK else cell for cell in cells]
    for name, spans in markup.spans.items():
        record[name] = [{"start": start, "end": end, "label": label} for start, end, label in spans]
    if markup.comments is not None:
        record["comments"] = markup.comments
    if markup.conllu_rows:
        record["conllu_rows"] = markup.conllu_rows
    return record
