"""CoNLL-U (universaldependencies.org/format.html). What is read comes back byte for byte.

Fields are `# name = value` comments. `conllu_misc` has what goes into MISC.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, TextIO

from hakam_corpus.document import Boundary, Document, Passage, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import conllu_lines, conllu_misc
from hakam_corpus.formats.base import Format, Inventory, Plan, Source, single
from hakam_corpus.formats.cells import from_cell, to_cell
from hakam_corpus.formats.conllu_lines import COLUMNS
from hakam_corpus.translation import gettext as _

_STRUCTURE = re.compile(r"sent_id|text|newdoc\b.*|newpar\b.*|global\..*")
_NEWDOC = re.compile(r"#\s*newdoc\b")
_OWN_COLUMNS = frozenset(COLUMNS)


class Conllu(Format):
    name = "conllu"
    title = "CoNLL-U"
    extensions = (".conllu",)
    shapes = frozenset({Shape.FIELD, Shape.COLUMN, Shape.SPANS, Shape.MENTIONS})

    def recognises(self, head: list[str]) -> bool:
        first = next((line for line in head if line and not line.startswith("#")), "")
        return first.count("\t") == 9 and bool(re.match(r"(1|1-\d+|0\.1)\t", first))

    def select(self, asked: Inventory, carried: Inventory) -> Inventory:
        return single(super().select(asked, carried), Shape.MENTIONS)

    def read(self, source: Source) -> Iterator[Document]:
        possible = dict.fromkeys(conllu_misc.ENTITY_ATTRIBUTES, Shape.SPANS) | {
            name: shape
            for name, shape in source.expected.items()
            if shape in (Shape.COLUMN, Shape.SPANS) and name not in COLUMNS
        }
        used, coreference = _survey(source, possible)
        attributes = {
            name: shape
            for name, shape in possible.items()
            if name in used and not (coreference and name == conllu_misc.BRACKETED)
        }
        fields: Sequence[str] = ()
        others, unpaired = 0, list[int]()
        for document in _documents(source.blocks(), attributes, whole=coreference):
            if coreference:
                fields = conllu_misc.declared(document, fields)
                others += conllu_misc.read_chains(document, fields)
            if conllu_misc.BRACKETED in attributes:
                unpaired += [each.line for each in document.sentences if conllu_misc.unpaired(each)]
            yield document
        if unpaired:
            note = _("%(file)s: an Entity bracket without its partner is only carried through, on lines %(lines)s.")
            source.notes.append(note % {"file": source.name, "lines": ", ".join(map(str, unpaired[:20]))})
        if others:
            note = _("%(file)s: %(count)d mentions on empty nodes or in several parts are only carried through.")
            source.notes.append(note % {"file": source.name, "count": others})

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        numbers, declared = count(1), False
        fields: Sequence[str] = ()
        for number, document in enumerate(documents, 1):
            if chains := any(sentence.markup.mentions for sentence in document.sentences):
                fields = conllu_misc.declared(document, fields)
                conllu_misc.write_chains(document, number, fields, plan)
            for index, sentence in enumerate(document.sentences):
                comments = _comments(sentence, None if index else document, next(numbers), plan)
                if chains and not declared:
                    declared = True
                    if not any(map(conllu_misc.DECLARED.match, comments)):
                        at = sum(bool(_NEWDOC.match(comment)) for comment in comments[:1])
                        comments = [*comments[:at], conllu_misc.DECLARATION, *comments[at:]]
                out.write("\n".join([*comments, *_word_lines(sentence, plan), "\n"]))


def _survey(source: Source, names: Iterable[str]) -> tuple[set[str], bool]:
    """Which of these attributes the file has anywhere, and whether it declares coreference."""
    used, coreference = set(), False
    for text in source.texts():
        used |= {name for name in names if f"{name}=" in text and (f"\t{name}=" in text or f"|{name}=" in text)}
        coreference |= "global.Entity" in text and any(map(conllu_misc.DECLARED.match, text.split("\n")))
    return used, coreference


def _documents(blocks: Iterable[tuple[int, list[str]]], attributes: Inventory, *, whole: bool) -> Iterator[Document]:
    """With `whole`, sentences before any mark are one document, since chains run through them."""
    document = None
    for number, lines in blocks:
        sentence, title = _sentence(lines, number)
        if attributes:
            conllu_misc.read(sentence, attributes)
        if title is not None or (whole and not document):
            if document:
                yield document.lay_out(" ")
            document = Document([], Boundary.MARKED, title or "")
        if document:
            document.sentences.append(sentence)
        else:
            yield Document([sentence])
    if document:
        yield document.lay_out(" ")


def _pair(comment: str) -> tuple[str, str | None]:
    key, equals, value = comment[1:].partition("=")
    return key.strip(), value.strip() if equals else None


def _sentence(lines: list[str], number: int) -> tuple[Passage, str | None]:
    """The sentence, and the name of the document that it opens, if it opens one."""
    comments = []
    for line in lines:
        if line[0] != "#":
            break
        comments.append(line)
    else:
        raise InputError(_("These comments are followed by no words."), number)
    text, name, fields, title = said_by(comments)
    sentence = conllu_lines.sentence(lines[len(comments) :], number + len(comments), COLUMNS, text)
    sentence.name, sentence.line, sentence.markup.comments = name, number, comments
    sentence.markup.fields = fields
    return sentence, title


def said_by(comments: list[str]) -> tuple[str | None, str, dict[str, Any], str | None]:
    """The sentence's text, name and fields, and the name of the document that it opens."""
    said = dict(map(_pair, comments))
    text, name = said.pop("text", None), said.pop("sent_id", None) or ""
    if not said:
        return text, name, {}, None
    fields = {key: from_cell(value) for key, value in said.items() if key and value and not _STRUCTURE.fullmatch(key)}
    return text, name, fields, (said.get("newdoc id") or "") if "newdoc" in said or "newdoc id" in said else None


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


def _comments(sentence: Passage, opened: Document | None, number: int, plan: Plan) -> list[str]:
    comments = sentence.markup.comments
    if comments is None:
        name = "_".join(sentence.name.split()) or number
        comments = [f"# sent_id = {name}", f"# text = {' '.join(sentence.text.split())}"]
    fields = sentence.markup.fields
    if opened and opened.boundary is not Boundary.NONE and not any(map(_NEWDOC.match, comments)):
        comments = [f"# newdoc id = {_one_line(opened.name)}" if opened.name else "# newdoc", *comments]
    if opened and opened.fields:
        fields = {**fields, **opened.fields}
    stale = {name: None for name, shape in plan.layers.items() if shape is Shape.FIELD}
    return _with_fields(comments, stale | fields, sentence, plan) if fields or stale else comments


def _with_fields(comments: list[str], fields: dict[str, Any], sentence: Passage, plan: Plan) -> list[str]:
    said = dict(map(_pair, comments))
    for name, value in fields.items():
        cell, key = to_cell(value), _one_line(name)
        if from_cell(said.get(key) or "") in (value, cell):
            continue
        if _STRUCTURE.fullmatch(key) or "=" in key:
            plan.lose(sentence, _("“%(name)s” cannot name a comment. Allowing loss leaves it out.") % {"name": name})
            continue
        if len(cell.splitlines()) > 1:
            plan.lose(sentence, _("“%(name)s” has several lines. Allowing loss joins them.") % {"name": name})
        kept = [comment for comment in comments if _pair(comment)[0] != key]
        at = next((index for index, comment in enumerate(comments) if _pair(comment)[0] == key), len(comments))
        comments = [*kept[:at], *([f"# {key} = {_one_line(cell)}"] if cell else []), *kept[at:]]
    return comments


def _word_lines(sentence: Passage, plan: Plan) -> list[str]:
    markup = sentence.markup
    columns = conllu_lines.with_own_tags(markup.columns)
    others = (
        {}
        if _OWN_COLUMNS.issuperset(columns)
        else {name: cells for name, cells in columns.items() if name not in COLUMNS}
    )
    if others or markup.spans or plan.layers or markup.comments is None:
        columns = columns | {"misc": conllu_misc.write(sentence, others, plan)}
    return conllu_lines.with_others(conllu_lines.word_lines(sentence, columns, COLUMNS), markup.conllu_rows)
