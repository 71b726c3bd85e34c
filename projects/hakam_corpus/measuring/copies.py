"""Lines up several people's annotated copies of one text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from sys import intern
from typing import Any

from hakam_corpus import formats
from hakam_corpus.alignment import moved
from hakam_corpus.document import BLANK, Boundary, Document, Passage, Shape, without_spaces
from hakam_corpus.errors import AnswerError, InputError
from hakam_corpus.formats import Inventory, Source
from hakam_corpus.kinds import KINDS, Scheme
from hakam_corpus.measuring.headings import PREDICTIONS, key
from hakam_corpus.translation import gettext as _

_BY_SHAPE = {Shape.COLUMN: "tags", Shape.SPANS: "spans", Shape.MENTIONS: "coreference", Shape.RELATIONS: "relations"}
_BY_NAME = {"lemma": "text", "feats": "features", "head": "dependencies", "deprel": "dependencies"}
_NOT_LAYERS = ("deps", "misc", "phead", "pdeprel", "parse", "frameset", "sense", "speaker", "arguments")
_LABEL_FIELDS = (*KINDS["label"].usual_names, *KINDS["scale"].usual_names, "sentiment")

Row = dict["Copy", Passage]


class Copy:
    """One person's file."""

    def __init__(self, annotator: str, source: Source) -> None:
        self.annotator, self.source, self.format = annotator, source, formats.recognise(source).name
        self.documents: list[Document] = []
        self.inventory: Inventory = {}
        for document in formats.read(source):
            formats.take_stock(document, self.inventory)
            self.documents.append(document)
            for sentence in document.sentences:  # one object for each spelling needs a fraction of the memory
                sentence.words.forms, columns = tuple(map(intern, sentence.words.forms)), sentence.markup.columns
                for name, cells in columns.items():
                    columns[name] = tuple(map(intern, cells))

    def rename(self, old: str, new: str) -> None:
        """Let one field stand in for another."""
        own = [sentence.markup.fields for each in self.documents for sentence in each.sentences]
        for fields in (*own, *(each.fields for each in self.documents)):
            fields.pop(new, None)
            if old in fields:
                fields[new] = fields.pop(old)
        self.inventory[new] = self.inventory.pop(old)

    def passages(self, *, whole: bool) -> list[Passage]:
        """Its sentences, or with `whole` its documents. A row of raw text is never cut, since cuts may differ."""
        loose = all(document.boundary is Boundary.NONE for document in self.documents)
        if whole and loose and self.documents:
            return [Document([each.sentences[0] for each in self.documents]).lay_out(" ").joined()]
        return [
            passage
            for each in self.documents
            for passage in (
                [each.joined()] if whole or each.boundary is Boundary.ROW or each.fields else each.sentences
            )
        ]


def copies(named: dict[str, Source]) -> list[Copy]:
    """A file that holds several people's work gives a copy for each."""
    found = []
    for name, source in named.items():
        people = formats.annotators(source)
        if len(people) > 1 and len(named) > 1:
            raise InputError(_("This file holds several people's work. Give it alone."), file=source.name)
        own = {person if len(people) > 1 else name: replace(source, annotator=person) for person in people}
        found += [Copy(*each) for each in (own or {name: source}).items()]
    return found


def take_predictions(gold: Copy, predicted: Copy) -> None:
    """A column of predictions stands for the label, which the same file may hold too."""
    labels = [
        name for name, shape in gold.inventory.items() if shape is Shape.FIELD and name.casefold() in _LABEL_FIELDS
    ]
    said = [name for name, shape in predicted.inventory.items() if shape is Shape.FIELD and key(name) in PREDICTIONS]
    if labels and not said and labels[0] not in predicted.inventory:
        said = [name for name in predicted.inventory if name.casefold() in _LABEL_FIELDS]
    if labels and said:
        predicted.rename(said[0], labels[0])
        predicted.source.notes.append(
            _("“%(name)s” was scored against “%(gold)s”.") % {"name": said[0], "gold": labels[0]}
        )


def layers(given: Sequence[Copy], chosen: Sequence[str]) -> dict[str, Scheme | None]:
    """Those that two of the copies have. None stands for a label on the whole item."""
    found: dict[str, Scheme | None] = {}
    for (name, shape), times in Counter(each for copy in given for each in copy.inventory.items()).items():
        kind = KINDS[_BY_NAME.get(name, "tags") if shape is Shape.COLUMN else _BY_SHAPE.get(shape, "label")]
        layer = kind.name if kind.name == "dependencies" else name
        usual = name.casefold() in _LABEL_FIELDS if shape is Shape.FIELD else name not in _NOT_LAYERS
        if times > 1 and (layer in chosen if chosen else usual):
            found[layer] = (
                None if shape is Shape.FIELD else Scheme(layer, kind, [], {"optional"} if name == "feats" else set())
            )
    if not found or set(chosen) - found.keys():
        held = "; ".join(f"{copy.source.name}: {', '.join(copy.inventory) or _('nothing')}" for copy in given[:10])
        raise InputError(
            _("Choose layers that two files have with --layers. Besides text they hold: %(held)s.") % {"held": held}
        )
    return found


def lined_up(given: Sequence[Copy], notes: list[str], *, whole: bool) -> list[Row]:
    """Each item's passages. Rows with ids may be in any order, and all else must be the same text in one order."""
    passages = {copy: copy.passages(whole=whole) for copy in given}
    by_id = all(each.boundary is Boundary.ROW for copy in given for each in copy.documents) and all(
        len({passage.name for passage in own} - {""}) == len(own) for own in passages.values()
    )
    rows: dict[Any, Row] = {}
    for copy, own in passages.items():
        for index, passage in enumerate(own):
            rows.setdefault(passage.name if by_id else index, {})[copy] = passage
    by_place = all(copy.format == "conll2012" for copy in given)  # as the CoNLL scorer does
    respelled = 0
    for row in rows.values():
        (first, model), *others = row.items()
        if len(row) < len(given) and not by_id:
            short = next(copy for copy in given if copy not in row)
            cause = _("%(file)s ends before this: %(text)s.") % {"file": short.source.name, "text": model.excerpt()}
            raise InputError(cause, model.line, first.source.name)
        for copy, passage in others:
            if (
                by_place
                and len(passage.words.forms) == len(model.words.forms)
                and passage.markup.mentions
                and not passage.markup.columns
            ):
                respelled += list(passage.words.forms) != list(model.words.forms)
            else:
                _check(model, passage, first, copy)
    if respelled:
        notes.append(_("The words differ in places. They were lined up by position, as the CoNLL scorer does."))
    return list(rows.values())


def _check(model: Passage, passage: Passage, first: Copy, copy: Copy) -> None:
    if list(model.words.forms) == list(passage.words.forms) and model.text == passage.text:
        return
    pairs = zip_longest(model.words.forms, passage.words.forms, fillvalue="")
    differing = next(((at, a, b) for at, (a, b) in enumerate(pairs, 1) if a != b), None)
    same_text = without_spaces(model.text) == without_spaces(passage.text)
    if differing and not (same_text and copy.documents[0].boundary is Boundary.ROW):
        cause = _(
            "Word %(at)d of this item is %(own)s, and %(other)s in %(file)s, line %(line)d. The files must line up."
        )
        at, other, own = (f"“{each}”" if each and n else each or _("missing") for n, each in enumerate(differing))
        details = {"at": at, "own": own, "other": other, "file": first.source.name, "line": model.line}
        raise InputError(cause % details, passage.line, copy.source.name)


def answers(rows: Sequence[Row], scheme: Scheme) -> Iterator[tuple[Passage, dict[str, Any]]]:
    """Each item, with the value that each annotator gave it."""
    kind, names, tags = scheme.kind, set(scheme.names), {BLANK}
    for row in rows:
        model, values = next(iter(row.values())), {}
        for copy, passage in row.items():
            try:
                if kind.shape in (Shape.SPANS, Shape.RELATIONS) and passage.text != model.text:
                    passage = Passage(model.text, model.words, moved(passage, model, names), line=passage.line)
                elif kind.shape is Shape.COLUMN and passage.words.ids != model.words.ids:
                    passage = Passage(model.text, model.words, passage.markup, line=passage.line)
                if kind is KINDS["tags"] and not tags.issuperset(cells := passage.markup.columns.get(scheme.name, ())):
                    scheme.labels += sorted(set(cells) - tags)  # a file's tag set has no limit
                    tags.update(cells)
                value = kind.read(passage, scheme)
            except (AnswerError, InputError) as error:
                raise InputError(
                    f"{scheme.name}: {getattr(error, 'cause', error)}", passage.line, copy.source.name
                ) from None
            if value is None and "optional" in scheme.options and scheme.name in copy.inventory:
                value = kind.blank(passage, scheme)
            if value is not None:
                values[copy.annotator] = value
        yield model, values
