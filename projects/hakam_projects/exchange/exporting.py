"""Writes a project's gold, or one person's work, to a file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from msgspec import Struct

from hakam_corpus import formats
from hakam_corpus.document import Boundary, Document, Markup, Passage, Shape
from hakam_corpus.formats import FORMATS, Format, Inventory, Plan
from hakam_corpus.kinds import Scheme
from hakam_corpus.progress import Progress, silent
from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items
from hakam_projects.database import still_packed, unpack
from hakam_projects.exchange import judgments
from hakam_projects.projects import corpus, members, models
from hakam_projects.projects.models import RESERVED_NAMES, Layer, Member, Project, plain_name

BATCH = 1000


@dataclass
class Report:
    layers: list[str]
    sentences: int = 0
    left_out: int = 0  # sentences that lack a value in one of the layers
    aside: int = 0  # sentences that a lead has set aside
    carried: list[str] = field(default_factory=list)  # written as they came from the files
    unwritten: list[str] = field(default_factory=list)  # layers for which the format has no place
    losses: list[str] = field(default_factory=list)
    judgments: int | None = None  # a best-worst study writes these instead of sentences


def annotator(project: Project, name: str) -> Member | None:
    """Whose work a request names. No name means gold."""
    member = members.find(project, name)
    if name and not member:
        raise ValidationError({"annotator": _("Nobody in this project is named “%(name)s”.") % {"name": name}})
    return member


def _scheme(layer: Layer, columns: dict[str, str]) -> Scheme:
    """The layer under the name of the column that it is written to."""
    return replace(layer.scheme(), name=columns.get(layer.name) or layer.name)


def _inventory(schemes: Iterable[Scheme]) -> Inventory:
    return {name: scheme.kind.shape for scheme in schemes for name in scheme.names}


def chosen_layers(project: Project, form: Format, names: Sequence[str], columns: dict[str, str]) -> list[Layer]:
    """The named layers, or all that the format can hold."""
    layers = {layer.name: layer for layer in project.layers.select_related("task")}
    if unknown := [name for name in (*names, *columns) if name not in layers]:
        cause = _("There is no layer named “%(name)s”. The layers are: %(names)s.")
        raise ValidationError({"layers": cause % {"name": unknown[0], "names": ", ".join(layers)}})
    if project.ranks:
        judgments.form(form.name)
        if columns:
            raise ValidationError({"columns": _("Judgments are written under their dimensions' own names.")})
        return [layers[name] for name in dict.fromkeys(names or layers)]
    schemes = {name: _scheme(layers[name], columns) for name in names or layers}
    taken = [name for scheme in schemes.values() for name in scheme.names]
    if len(set(taken)) < len(taken) or not all(
        re.match(plain_name.regex, each) and each not in RESERVED_NAMES for each in columns.values() if each
    ):
        raise ValidationError(
            {"columns": _("Each layer needs a column of its own, with a plain name that files do not need.")}
        )
    written = form.select(_inventory(schemes.values()), {})
    fitting = [name for name, scheme in schemes.items() if written.keys() >= set(scheme.names)]
    for name in schemes if names or not fitting else ():
        if name not in fitting:
            cause = _(
                "%(format)s has no place for the layer “%(name)s”. "
                "Give it one of that format's columns, or use JSON Lines."
            )
            raise ValidationError({"format": cause % {"format": form.title, "name": name}})
    return [layers[name] for name in fitting]


def run(
    project: Project,
    path: Path,
    format: str,
    layers: Sequence[str] = (),
    work_of: Member | None = None,
    *,
    columns: dict[str, str] | None = None,
    allow_loss: bool = False,
    progress: Progress = silent,
) -> Report:
    """`columns` maps layers to the format's columns, where their own names do not."""
    form = FORMATS[format]
    chosen = {layer: _scheme(layer, columns or {}) for layer in chosen_layers(project, form, layers, columns or {})}
    if project.ranks:
        names = [layer.name for layer in chosen]
        return Report(names, judgments=judgments.write(project, path, format, names, work_of))
    reading = Reading(project, chosen, work_of)
    report, plan = reading.report, reading.plan(form)
    plan.losses = report.losses
    report.carried = [name for name in plan.names if name not in _inventory(chosen.values())]
    report.unwritten = [] if layers else [layer.name for layer in project.layers.all() if layer not in chosen]
    documents = (document for _stored, document in reading.documents(progress))
    formats.write(documents, path, form, plan, allow_loss=allow_loss)
    return report


class _Row(Struct, gc=False):
    document: models.Document
    sentence: Passage
    values: dict[str, Any]  # those of the items that start at this sentence
    aside: bool


class Reading:
    """The corpus with some layers' gold, or one person's work, written in. A sentence's `line` is its position."""

    def __init__(self, project: Project, layers: dict[Layer, Scheme], work_of: Member | None) -> None:
        consensus.catch_up(project)
        self.project, self.layers, self.work_of = project, layers, work_of
        self.report = Report([layer.name for layer in layers])
        everything = (
            replace(each.scheme(), name=name)
            for each in project.layers.all()
            for name in (each.name, *each.former_names)
        )
        self.hidden = _inventory(everything) | _inventory(layers.values())
        self.schemes = list(layers.values())
        self.by_document = [
            scheme for layer, scheme in layers.items() if items.is_whole_document(layer.task, Boundary.MARKED)
        ]
        self.by_sentence = [scheme for scheme in self.schemes if scheme not in self.by_document]

    def plan(self, form: Format) -> Plan:
        asked = _inventory(self.schemes)
        carried = {
            name: Shape(shape) for name, shape in self.project.carried if name in asked or name not in self.hidden
        }
        return Plan(form.select(asked, carried), self.hidden)

    def documents(self, progress: Progress) -> Iterator[tuple[models.Document, Document]]:
        for stored, rows in groupby(self._rows(progress), attrgetter("document")):
            if stored.boundary == Boundary.NONE:
                yield from ((stored, Document([row.sentence])) for row in rows if self._annotate(row, self.schemes))
            elif document := self._document(list(rows)):
                yield stored, document

    def _rows(self, progress: Progress) -> Iterator[_Row]:
        last, done = corpus.last_position(self.project), 0
        sentences = (
            self.project.sentences.filter(position__lte=last).exclude(aside=models.Sentence.KNOWN).order_by("position")
        )
        columns = ("position", "document", "aside", "text", still_packed("words"), still_packed("markup"))
        listed = sentences.values_list(*columns, "name", "before", "start")
        words_of, markup_of = models.WordsField.decoder.decode, models.MarkupField.decoder.decode
        while rows := list(listed.filter(position__gt=done)[:BATCH]):
            documents = models.Document.objects.in_bulk({row[1] for row in rows})
            values_at, done = (self._work if self.work_of else self._gold)((rows[0][0], rows[-1][0])), rows[-1][0]
            for at, document, aside, text, words, markup, name, before, start in rows:
                sentence = Passage(text, words_of(words), markup_of(markup), name, before, start, at)
                yield _Row(documents[document], sentence, {} if aside else values_at(at), bool(aside))
            progress(done / last)

    def _work(self, between: tuple[int, int]) -> Callable[[int], dict[str, Any]]:
        found: dict[int, list[str]] = defaultdict(list)
        for task in {layer.task_id for layer in self.layers}:
            work = answers.current().filter(
                assignment__member=self.work_of, assignment__item__task=task, assignment__item__position__range=between
            )
            for position, answer in work.values_list("assignment__item__position", still_packed("answer")):
                found[position].append(answer)
        names = {layer.name: scheme.name for layer, scheme in self.layers.items()}
        return lambda at: {
            names[name]: value for answer in found[at] for name, value in unpack(answer).items() if name in names
        }

    def _gold(self, between: tuple[int, int]) -> Callable[[int], dict[str, Any]]:
        found: dict[int, list[tuple[str, str]]] = defaultdict(list)
        names = {layer.pk: scheme.name for layer, scheme in self.layers.items()}
        for task in {layer.task_id for layer in self.layers}:
            gold = Gold.objects.filter(layer__in=names, current=True, item__task=task, item__position__range=between)
            for position, layer_id, value in gold.values_list("item__position", "layer", still_packed("value")):
                found[position].append((names[layer_id], value))
        return lambda at: {name: unpack(value) for name, value in found[at]}

    def _annotate(self, row: _Row, schemes: list[Scheme]) -> bool:
        """Replace what the file said of the layers by their values, if the sentence has them all."""
        sentence, values = row.sentence, row.values
        for scheme in schemes:
            if scheme.name not in values:
                self.report.left_out += not row.aside
                self.report.aside += row.aside
                return False
        for name in self.hidden:
            sentence.markup.drop(name)
        for scheme in schemes:
            scheme.kind.write(values[scheme.name], sentence, scheme)
        self.report.sentences += 1
        return True

    def _document(self, rows: list[_Row]) -> Document | None:
        stored, values = rows[0].document, rows[0].values
        if self.by_document and not (
            all(scheme.name in values for scheme in self.by_document)
            and all(scheme.name in row.values for row in rows for scheme in self.by_sentence)
        ):
            self.report.aside += (aside := sum(row.aside for row in rows))
            self.report.left_out += len(rows) - aside
            return None
        sentences = [row.sentence for row in rows if self._annotate(row, self.by_sentence)]
        if not sentences:
            return None
        fields = {name: value for name, value in stored.fields.items() if name not in self.hidden}
        document = Document(sentences, Boundary(stored.boundary), stored.name, fields, stored.after)
        document.in_parts = len(sentences) < len(rows) or any(sentence.markup.fields for sentence in sentences[1:])
        if self.by_document:
            self._annotate_whole(document, values)
        if not document.in_parts and any(scheme.kind.shape is Shape.FIELD for scheme in self.by_document):
            document.boundary = Boundary.ROW  # a label of the whole document is written once, with all its text
        return document

    def _annotate_whole(self, document: Document, values: dict[str, Any]) -> None:
        whole = document.joined()
        added = Passage(whole.text, whole.words, Markup())
        for scheme in self.by_document:
            scheme.kind.write(values[scheme.name], added, scheme)
        parsed = [sentence for sentence in document.sentences if "head" in sentence.markup.columns]
        document.join_under(chain(*added.markup.spans.values()))
        for sentence in (each for each in parsed if each not in document.sentences):
            Plan(losses=self.report.losses).lose(
                sentence, _("A span runs on into a neighbour. Allowing loss joins them without their trees.")
            )
        document.spread(added.markup)
