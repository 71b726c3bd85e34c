"""CoNLL-U (universaldependencies.org/format.html). What is read comes back byte for byte.

Fields are `# name = value` comments. Spans, and columns beyond the ten, are attributes in MISC.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, TextIO

from hakam_corpus import bio
from hakam_corpus.document import BLANK, Boundary, Document, Markup, Passage, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import conllu_lines
from hakam_corpus.formats.base import Format, Plan, Source
from hakam_corpus.formats.cells import from_cell, to_cell
from hakam_corpus.formats.conllu_lines import COLUMNS, NO_SPACE
from hakam_corpus.translation import gettext as _

_ENTITIES, _ENTITY_ATTRIBUTE = "entities", "NER"
_STRUCTURE = re.compile(r"sent_id|text|newdoc\b.*|newpar\b.*|global\..*")
_NEWDOC = re.compile(r"#\s*newdoc\b")


class Conllu(Format):
    name = "conllu"
    title = "CoNLL-U"
    extensions = (".conllu",)

    def recognises(self, head: list[str]) -> bool:
        first = next((line for line in head if line and not line.startswith("#")), "")
        return first.count("\t") == 9 and bool(re.match(r"1(-\d+)?\t", first))

    def read(self, source: Source) -> Iterator[Document]:
        attributes = {_ENTITY_ATTRIBUTE: Shape.SPANS} | {
            name: shape for name, shape in source.expected.items() if shape is not Shape.FIELD and name not in COLUMNS
        }
        document = None
        for number, lines in source.blocks():
            sentence, title = _sentence(lines, number, attributes)
            if title is not None:
                if document:
                    yield document.lay_out(" ")
                document = Document([], Boundary.MARKED, title)
            if document:
                document.sentences.append(sentence)
            else:
                yield Document([sentence])
        if document:
            yield document.lay_out(" ")

    def write(self, documents: Iterable[Document], out: TextIO, plan: Plan) -> None:
        numbers = count(1)
        for document in documents:
            for index, sentence in enumerate(document.sentences):
                comments = _comments(sentence, None if index else document, next(numbers), plan)
                out.write("\n".join([*comments, *_word_lines(sentence, plan), "\n"]))


def _pair(comment: str) -> tuple[str, str | None]:
    key, equals, value = comment[1:].partition("=")
    return key.strip(), value.strip() if equals else None


def _sentence(lines: list[str], number: int, attributes: dict[str, Shape]) -> tuple[Passage, str | None]:
    """The sentence, and the name of the document that it opens, if it opens one."""
    start = next((index for index, line in enumerate(lines) if line[0] != "#"), None)
    if start is None:
        raise InputError(_("These comments are followed by no words."), number)
    comments = [line[:-1] for line in lines[:start]]
    cells, others = conllu_lines.parse([line.rstrip(" \t\n") for line in lines[start:]], number + start)
    said = dict(map(_pair, comments))
    text, words = conllu_lines.locate(cells[1], cells[9], others, said.pop("text", None))
    name = said.pop("sent_id", None) or ""
    columns = {key: column for key, column in zip(COLUMNS, cells[2:], strict=True) if column.count(BLANK) < len(column)}
    fields = {key: from_cell(value) for key, value in said.items() if key and value and not _STRUCTURE.fullmatch(key)}
    markup = Markup(fields, columns, {}, comments, others)
    misc = "".join(cells[9])
    for attribute, shape in attributes.items():
        if attribute + "=" in misc and any(found := _attribute(cells[9], attribute)):
            if shape is Shape.COLUMN:
                columns[attribute] = [value or BLANK for value in found]
            elif all(bio.is_tag(value) for value in found if value):
                layer = _ENTITIES if attribute == _ENTITY_ATTRIBUTE else attribute
                markup.spans[layer] = bio.decode([value or bio.OUTSIDE for value in found], words)
    opens = "newdoc" in said or "newdoc id" in said
    return Passage(text, words, markup, name, line=number), (said.get("newdoc id") or "") if opens else None


def _attribute(misc: Sequence[str], name: str) -> list[str]:
    prefix = name + "="
    return [next((part[len(prefix) :] for part in cell.split("|") if part.startswith(prefix)), "") for cell in misc]


def _with_attribute(misc: Sequence[str], name: str, values: Sequence[str]) -> list[str]:
    prefix = name + "="
    cells = []
    for cell, value in zip(misc, values, strict=True):
        parts = [] if cell == BLANK else cell.split("|")
        at = next((index for index, part in enumerate(parts) if part.startswith(prefix)), len(parts))
        parts[at : at + 1] = [] if value == BLANK else [prefix + value]
        cells.append("|".join(parts) or BLANK)
    return cells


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
    if fields or plan.withheld:
        comments = _with_fields(comments, {**dict.fromkeys(plan.withheld), **fields}, sentence, plan)
    return comments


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
    words, markup = sentence.words, sentence.markup
    blank = [BLANK] * len(words.forms)
    columns = [markup.columns.get(name, blank) for name in COLUMNS[:-1]]
    rows = zip(conllu_lines.numbers(len(blank)), words.forms, *columns, _misc(sentence, blank, plan), strict=True)
    return conllu_lines.with_others(list(map("\t".join, rows)), markup.conllu_rows)


def _misc(sentence: Passage, blank: list[str], plan: Plan) -> Sequence[str]:
    words, markup = sentence.words, sentence.markup
    misc = markup.columns.get("misc", blank)
    if misc is blank and markup.comments is None:
        misc = [
            *(NO_SPACE if end == start else BLANK for end, start in zip(words.ends, words.starts[1:], strict=False)),
            BLANK,
        ]
    attributes = {name: cells for name, cells in markup.columns.items() if name not in COLUMNS}
    written = set(attributes)
    for name, spans in markup.spans.items():
        attribute = _ENTITY_ATTRIBUTE if name == _ENTITIES or len(markup.spans) == 1 else name
        written.add(attribute)
        tags = _attribute(misc, attribute)
        intact = any(tags) and all(bio.is_tag(tag) for tag in tags if tag)
        if not (intact and bio.decode([tag or bio.OUTSIDE for tag in tags], words) == spans):
            attributes[attribute] = bio.encode(spans, sentence, plan.lose)
    if plan.withheld:
        attributes |= {name: blank for name in (*plan.withheld, _ENTITY_ATTRIBUTE) if name not in written}
    for name, cells in attributes.items():
        if "|" in name + "".join(cells):
            plan.lose(
                sentence, _("MISC cannot hold the | in “%(name)s”. Allowing loss writes / for it.") % {"name": name}
            )
        misc = _with_attribute(misc, name.replace("|", "/"), [cell.replace("|", "/") for cell in cells])
    return misc
