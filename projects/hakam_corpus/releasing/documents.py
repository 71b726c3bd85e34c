"""A release of documents, such as a project's gold, in several formats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from hakam_corpus import formats as file_formats
from hakam_corpus.document import Boundary, Document, Passage
from hakam_corpus.errors import InputError
from hakam_corpus.formats import FORMATS, Format, Inventory, Plan
from hakam_corpus.formats.tabular import Tabular
from hakam_corpus.progress import Progress, along, part, silent, steps
from hakam_corpus.releasing import copying, packing
from hakam_corpus.releasing.manifest import Facts, File, Manifest, Method, Side, Spelling
from hakam_corpus.releasing.publishing import check_request, publish
from hakam_corpus.releasing.splitting import Unit
from hakam_corpus.releasing.verifying import check_sides, items_of, sets_of
from hakam_corpus.spelling import is_uzbek, normalised
from hakam_corpus.translation import gettext as _

_NO_PLANS: Mapping[str, Plan] = {}


@dataclass
class Entry:
    """A document to release. One that its source marked is never on two sides."""

    document: Document
    ids: Sequence[str]  # one for each sentence, the same in every release; a row goes by its first
    groups: Sequence[str] = ()  # such as "author Navoiy"; entries that have one in common stay together
    strata: Sequence[str] = ()  # one for each sentence, or one for all; the report counts them as the labels
    source: str = ""


def release(
    entries: Iterable[Entry],
    output: Path,
    formats: Sequence[str],
    method: Method | None = None,
    facts: Facts | None = None,
    *,
    plans: Mapping[str, Plan] = _NO_PLANS,
    normalise: bool = False,
    earlier: Sequence[Path] = (),
    fixed: Mapping[str, Side] | None = None,
    allow_loss: bool = False,
    progress: Progress = silent,
) -> Manifest:
    """Raises `InputError` or `LossError`, and then leaves nothing behind. `entries` is read once.

    A format without a plan writes all that it can hold. `normalise` adds a copy of each file in the normalised Uzbek
    spelling. `earlier` has the folders of all earlier releases, oldest first. `fixed` has sides for ids that they lack,
    such as a half of a released sentence. `progress` follows the work after the last entry.
    """
    method, forms = method or Method(), _writable(formats)
    check_request(output, method)
    if normalise and method.language and not is_uzbek(method.language):
        raise InputError(_("The normalised spelling is for Uzbek only."))
    units, packed, inventory = _units(entries, forms)
    spellings: list[Spelling] = ["original", "normalised"] if normalise else ["original"]

    def write(folder: Path, members: Mapping[Side, list[int]]) -> list[File]:
        files = []
        for (spelling, form, side), step in steps(part(progress, 0.3, 0.7), product(spellings, forms, members)):
            file = File(_name(side, spelling, form, forms), side=side, format=form.name, spelling=spelling)
            plan = replace(plans.get(form.name) or Plan(form.select({}, inventory)), losses=[])
            documents = packing.unpack(packed[at] for at in along(step, members[side], len(members[side])))
            documents = map(_respelled, documents) if spelling == "normalised" else documents
            documents = _lines(documents) if form.name == "text" else documents
            file_formats.write(documents, folder / file.name, form, plan, allow_loss=allow_loss)
            file.left_out, file.losses = [name for name in inventory if name not in plan.names], len(plan.losses)
            files.append(file)
        _read_back(folder, files, method, part(progress, 0.7, 1))
        return files

    return publish(units, write, output, method, facts or Facts(), earlier, fixed, part(progress, 0, 0.3))


def _writable(names: Sequence[str]) -> list[Format]:
    known = [name for name, form in FORMATS.items() if form.extensions and type(form).write is not Format.write]
    if not names or not set(names) <= set(known):
        raise InputError(_("Choose one or more formats of: %(names)s.") % {"names": ", ".join(known)})
    return [FORMATS[name] for name in dict.fromkeys(names)]


def _name(side: Side, spelling: Spelling, form: Format, forms: list[Format]) -> str:
    shared = form.extensions[0] != f".{form.name}" and sum(e.extensions[0] == form.extensions[0] for e in forms) > 1
    return side + (".normalised" if spelling == "normalised" else "") + f".{form.name}" * shared + form.extensions[0]


def _units(entries: Iterable[Entry], forms: list[Format]) -> tuple[list[Unit], list[packing.Packed], Inventory]:
    units, packed = [], []
    inventory: Inventory = {}
    for number, entry in enumerate(entries):
        document, size = entry.document, len(entry.document.sentences)
        if len(entry.ids) != size or len(entry.strata) not in (0, 1, size):
            raise ValueError("An entry needs an id for each sentence, and a stratum for each, for all or for none.")
        file_formats.take_stock(document, inventory)
        groups = [f"named {name}" for name in entry.groups if name]
        groups += [] if document.boundary is Boundary.NONE and size == 1 else [f"document {number}"]
        for at, (piece, content) in enumerate(packing.pack(number, document)):
            texts, stratum = (
                packing.texts(document, piece),
                entry.strata[at % len(entry.strata)] if entry.strata else "",
            )
            labels = [stratum] if stratum else _labels(document, piece)
            digest = packing.digest(packing.substance(content))
            variants = _variants(document, piece, texts, forms)
            units.append(Unit(entry.ids[at], texts, groups, stratum, labels, entry.source, "", digest, variants))
            packed.append(content)
    return units, packed, inventory


def _labels(document: Document, piece: list[Passage]) -> list[str]:
    fields = piece[0].markup.fields | document.fields
    found = [copying.cells(value) for name, value in fields.items() if name.casefold() in copying.LABEL_NAMES]
    return found[0] if found else copying.labels(piece)


def _variants(document: Document, piece: list[Passage], texts: list[str], forms: list[Format]) -> list[str]:
    """What a reader of each format will take for this part's items, where that is not what `texts` says."""
    found: dict[str, None] = {}
    for form in forms:
        if form.name == "conllu":
            found |= dict.fromkeys(sentence.text for sentence in piece)
        elif form.name.startswith("conll"):  # these hold only words
            found |= dict.fromkeys(" ".join(sentence.words.forms) for sentence in piece)
        elif isinstance(form, Tabular) and len(piece) > 1:  # one row holds a document that has relations
            found |= {document.text: None} if any(any(each.markup.relations.values()) for each in piece) else {}
    return [text for text in found if text not in texts]


def _lines(documents: Iterable[Document]) -> Iterator[Document]:
    """In plain text each line is an item."""
    for document in documents:
        words = document.sentences[0].words
        for text in packing.texts(document, document.sentences):
            yield Document([Passage(" ".join(text.splitlines()), words)])


def _respelled(document: Document) -> Document:
    """Text, words and lemmas. No character moves, so every offset holds."""
    whole = normalised(document.text) if packing.is_one_item(document) else ""
    offset = 0
    for sentence in document.sentences:
        old, words, markup = sentence.text, sentence.words, sentence.markup
        offset += len(sentence.before)
        new = sentence.text = whole[offset : offset + len(old)] or normalised(old)
        offset += len(old)
        spans = list(zip(words.starts, words.ends, strict=True))
        forms = [new[a:b] if old[a:b] == f else normalised(f) for f, (a, b) in zip(words.forms, spans, strict=True)]
        if lemmas := markup.columns.get("lemma"):
            spelled = dict(zip(words.forms, forms, strict=True))
            markup.columns["lemma"] = [spelled.get(lemma) or normalised(lemma) for lemma in lemmas]
        words.forms = forms
        if markup.comments:
            markup.comments = [_respelled_comment(each, old, new) for each in markup.comments]
        tokens = {old[a:b]: new[a:b] for a, b in spans} if markup.conllu_rows else {}
        rows = [row.split("\t") for row in markup.conllu_rows]
        markup.conllu_rows = [
            "\t".join([key, tokens.get(form) or normalised(form), normalised(lemma), *rest])
            for key, form, lemma, *rest in rows
        ]
    return document


def _respelled_comment(comment: str, old: str, new: str) -> str:
    key, equals, value = comment.partition("=")
    if key[1:].strip() != "text":
        return comment
    return key + equals + (value.replace(old, new) if old in value else normalised(value))


def _read_back(folder: Path, files: list[File], method: Method, progress: Progress) -> None:
    """Counts each file's items and checks them as `verify` will."""
    for chosen, step in steps(progress, sets_of(files)):
        texts = {}
        for (side, file), reading in steps(part(step, 0, 0.8), chosen.items()):
            texts[side] = [text for _line, text in items_of(folder, file, reading)]
            file.items = len(texts[side])
        for side, _other, leak in check_sides(texts, method, part(step, 0.8, 1))[1]:
            cause = _("As this format holds it, “%(text)s” would leak. Release without this format.")
            raise InputError(cause % {"text": leak.text[:60]}, file=chosen[side].name)
