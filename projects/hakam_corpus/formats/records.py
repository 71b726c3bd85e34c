"""Documents as flat records, which JSON Lines and tables share. `docs/formats.md` lists the keys."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from typing import Annotated, Any

import msgspec

from hakam_corpus import tokenising
from hakam_corpus.document import Boundary, Document, Passage, Shape, Words
from hakam_corpus.errors import InputError
from hakam_corpus.formats import conllu_lines, record_markup
from hakam_corpus.formats.base import Source
from hakam_corpus.formats.record_markup import Cell, Offset, shape_of, typed
from hakam_corpus.translation import gettext as _

Record = dict[str, Any]

# In order of preference.
TEXT_NAMES = ("text", "matn", "матн", "текст", "نص", "النص")
OTHER_TEXT_NAMES = ("sentence", "gap", "jumla", "review", "sharh", "content", "body", "tweet", "comment", "message",
                    "гап", "предложение", "отзыв")  # fmt: skip
RESERVED = ("id", "document", "start", "before", "text", "tokens", "offsets", "sentences", "comments", "conllu_rows")
KEEP_WHOLE = "\0"  # a reader's own key: more spans inside which no sentence may end

_Line = Annotated[str, msgspec.Meta(pattern=r"\A[^\r\n\x00]+\Z")]
_Space = Annotated[str, msgspec.Meta(pattern=r"\A\s*\Z")]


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
    seen = {
        key.casefold(): shape for _line, record in head for key, value in record.items() if (shape := shape_of(value))
    }
    shapes = record_markup.USUAL | seen | {name.casefold(): shape for name, shape in source.expected.items()}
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


def _name(record: Record, key: str) -> str:
    value = record.pop(key, None)
    name = "" if value is None else str(value)
    if len(name) > 500 or "\0" in name or isinstance(value, list | dict):
        raise InputError(_("“%(key)s” must be a number or a text of at most 500 characters.") % {"key": key})
    return name


def _document(record: Record, shapes: dict[str, Shape]) -> Document:
    name = _name(record, "id")
    text = record.pop("text", None)
    text = str(text) if type(text) in (int, float) else typed("text", text, str | None)  # type: ignore[arg-type]
    if text and "\0" in text:
        raise InputError(_("This line holds a NUL character, which is not text. Remove it."))
    if not (isinstance(record.get("tokens"), list) and record["tokens"]):
        text = text or ""
        others = record_markup.spans("", record.pop(KEEP_WHOLE, []), text)
        markup = record_markup.read(record, text, None, shapes)
        document = tokenising.split(text, Boundary.ROW, keep_whole=list(chain(others, *markup.spans.values())))
        document.name = name
        document.spread(markup)
        return document
    if (sizes := record.pop("sentences", None)) is not None:
        return _cut(_tokenised(record, text, shapes), name, typed("sentences", sizes, list[Offset]))
    group = _name(record, "document")
    record.pop("start", None)
    before = typed("before", record.pop("before", ""), _Space) if group else ""
    sentence = _tokenised(record, text, shapes)
    sentence.before = before
    sentence.name = name
    return Document([sentence], Boundary.MARKED if group else Boundary.NONE, group)


def _tokenised(record: Record, text: str | None, shapes: dict[str, Shape]) -> Passage:
    tokens, offsets = record.pop("tokens"), record.pop("offsets", None)
    if all(isinstance(token, dict) for token in tokens):
        tokens = [token.get("form", token.get("text")) for token in tokens]
    forms = typed("tokens", tokens, list[Cell])
    if not text:
        text, words = " ".join(forms), Words.spaced(forms)
    elif offsets:
        bounds = typed("offsets", offsets, list[tuple[Offset, Offset]])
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
        typed("conllu_rows", record.pop("conllu_rows", None) or [], list[_Line]),
    )
    markup = record_markup.read(record, text, words, shapes)
    if isinstance(comments, list) and all(isinstance(comment, str) and comment[:1] == "#" for comment in comments):
        markup.comments = typed("comments", comments, list[_Line])
    elif comments is not None:
        markup.fields["comments"] = comments
    markup.conllu_rows = conllu_lines.checked_others(others, len(forms))
    words.others = conllu_lines.shown(others)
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


def from_documents(documents: Iterable[Document], reserved: Sequence[str] = ()) -> Iterator[Record]:
    """A record for each row that came as one, and for each other sentence. No field takes a `reserved` key."""
    for number, document in enumerate(documents, 1):
        # A table has no column for the space between sentences, which relations count.
        whole = reserved and any(any(sentence.markup.relations.values()) for sentence in document.sentences)
        if (document.boundary is Boundary.ROW or whole) and not document.in_parts:
            passage = document.joined()
            sizes = [len(sentence.words.forms) for sentence in document.sentences]
            on_words = any(passage.markup.part(shape) for shape in Shape if shape is not Shape.FIELD)
            yield _record(passage, {}, {"sentences": sizes} if on_words else None, reserved)
            continue
        for sentence in document.sentences:
            place = {"document": document.name or str(number), "start": sentence.start, "before": sentence.before}
            if document.fields:
                sentence.markup.fields = sentence.markup.fields | document.fields
            yield _record(sentence, {} if document.boundary is Boundary.NONE else place, {}, reserved)


def _record(passage: Passage, place: Record, structure: Record | None, reserved: Sequence[str]) -> Record:
    words, markup = passage.words, passage.markup
    record: Record = {"id": passage.name} if passage.name else {}
    record |= place
    record["text"] = passage.text
    if structure is not None:
        record["tokens"] = words.forms
        record["offsets"] = list(zip(words.starts, words.ends, strict=True))
        record |= structure
    record |= record_markup.write(markup, (*record, *reserved) if markup.fields else ())
    if markup.comments is not None:
        record["comments"] = markup.comments
    if markup.conllu_rows:
        record["conllu_rows"] = markup.conllu_rows
    return record
