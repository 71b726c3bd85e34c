"""Brings files into a project, all or nothing. A preview does all the same reading and writes nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import repeat
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from hakam_corpus import formats
from hakam_corpus.document import Document, Passage
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.database import refresh_statistics
from hakam_projects.exchange import entries
from hakam_projects.exchange.binding import Binding
from hakam_projects.exchange.matching import Known, Matcher
from hakam_projects.exchange.storing import Entry, GoldStore, ItemStore, TextStore, WorkStore
from hakam_projects.guidelines import versions
from hakam_projects.jobs.progress import Progress, silent
from hakam_projects.projects import corpus, labels, members, models
from hakam_projects.projects.models import Member, Project, Task

BATCH = 2000
SAMPLE = 5


class Mode(StrEnum):
    TEXT = "text"
    GOLD = "gold"
    ANNOTATOR = "annotator"


@dataclass
class Options:
    mode: str = Mode.TEXT
    annotator: str = ""
    format: str = ""
    encoding: str = ""
    text_column: str = ""
    whole_files: bool = False  # where items are documents, a text file is one rather than each of its lines
    columns: dict[str, str] = field(default_factory=dict)  # layer -> the file's name for it
    address: str = ""
    version: str = ""
    licence: str = ""


@dataclass
class Report:
    formats: list[str] = field(default_factory=list)
    sentences: int = 0
    words: int = 0
    added: int = 0  # sentences; the others were there already
    annotated: int = 0  # items
    stored: int = 0
    unchanged: int = 0
    replaced: int = 0
    found: dict[str, str] = field(default_factory=dict)  # what the files hold besides text, with its shape
    columns: dict[str, str] = field(default_factory=dict)
    new_labels: dict[str, list[str]] = field(default_factory=dict)
    new_options: dict[str, list[str]] = field(default_factory=dict)
    sample: list[list[dict[str, Any]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def run(
    project: Project,
    files: Sequence[tuple[Path, str]],
    options: Options,
    *,
    importer: Member | None = None,
    preview: bool = False,
    progress: Progress = silent,
) -> Report:
    """Import files, each given with its name. The caller refreshes the project afterwards."""
    with nullcontext() if preview else transaction.atomic():
        if not preview:
            corpus.lock(project)
        work = _Import(project, options, importer, preview)
        total, done = sum(path.stat().st_size for path, _name in files) or 1, 0
        for path, name in files:
            for bytes_read in work.read(path, name):
                progress((done + bytes_read) / total)
            done += path.stat().st_size
        work.finish()
    return work.report


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.sentences)
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Import:
    def __init__(self, project: Project, options: Options, importer: Member | None, preview: bool) -> None:
        self.project, self.options, self.report = project, options, Report()
        self.tasks = {task: task.schemes() for task in project.tasks.prefetch_related("layers")}
        self.schemes = [scheme for schemes in self.tasks.values() for scheme in schemes]
        if unknown := options.columns.keys() - {scheme.name for scheme in self.schemes}:
            raise ValidationError({"columns": _("The project has no layer named “%(name)s”.") % {"name": min(unknown)}})
        self.by_document = any(task.size == Task.Size.DOCUMENT for task in self.tasks)
        self.position: int = project.sentences.aggregate(last=Max("position", default=0))["last"]
        self.carried = dict(project.carried)
        self.store = None if preview else self._store(importer)

    def _store(self, importer: Member | None) -> ItemStore:
        for task in self.tasks:
            items.sync(task)
        if self.options.mode == Mode.GOLD:
            return GoldStore(
                importer, {task.pk: {each.name: each.pk for each in task.layers.all()} for task in self.tasks}
            )
        if self.options.mode == Mode.ANNOTATOR:
            return WorkStore(
                members.named(self.project, self.options.annotator), versions.current(self.project).version
            )
        return ItemStore()

    def read(self, path: Path, name: str) -> Iterator[int]:
        """Import one file, giving the number of bytes read after each batch."""
        options, report = self.options, self.report
        binding = Binding(self.schemes, options.columns, as_answers=options.mode != Mode.TEXT)
        by_line = self.by_document and not options.whole_files
        source = Source(
            path, name, options.format, options.encoding, options.text_column, by_line, binding.expected(), report.notes
        )
        source.format = formats.recognise(source).name
        matcher = Matcher(self.project, self.position, by_document=self.by_document)
        texts: TextStore | None = None
        before = report.sentences
        try:
            for batch in _batches(formats.read(source)):
                binding.apply(batch)
                self._count(batch)
                known, new = matcher.split(batch)
                if new and self.store:
                    texts = texts or TextStore(self._origin(path, name))
                self._take(known, new, binding, texts)
                yield source.bytes_read
            if report.sentences > before:
                binding.check()
            else:
                report.notes.append(_("%(file)s holds no text.") % {"file": name})
        except InputError as error:
            error.file = name
            raise
        if texts:
            self.carried |= binding.stored()
        report.formats = list(dict.fromkeys([*report.formats, source.format]))
        report.found |= binding.found
        report.columns |= binding.bound

    def _origin(self, path: Path, name: str) -> models.Origin:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        options = self.options
        return self.project.origins.create(
            file=name, sha256=sha256, address=options.address, version=options.version, licence=options.licence
        )

    def _count(self, batch: list[Document]) -> None:
        sentences = [sentence for document in batch for sentence in document.sentences]
        self.report.sentences += len(sentences)
        self.report.words += sum(len(sentence.words.forms) for sentence in sentences)

    def _take(self, known: list[Known], new: list[Document], binding: Binding, texts: TextStore | None) -> None:
        count = sum(len(document.sentences) for document in new)
        owners, keys = texts.add(new, self.position + 1) if texts else (repeat(0), range(count))
        as_answers = self.options.mode != Mode.TEXT
        for task, all_schemes in self.tasks.items():
            schemes = [scheme for scheme in all_schemes if scheme.name in binding.bound]
            fresh, index = [], 0
            for owner, document in zip(owners, new, strict=False):
                whole = items.is_whole_document(task, document.boundary)
                for at, text in enumerate(entries.texts(task, document, schemes if as_answers else []), index):
                    ids = (None, owner) if whole else (keys[at], None)
                    fresh.append(Entry(self.position + 1 + at, self._answer(text, schemes), *ids))
                index += len(document.sentences)
            matched = [
                Entry(position, self._answer(text, schemes))
                for each in (known if schemes and as_answers else [])
                for position, text in entries.known_texts(task, each, schemes)
            ]
            if self.store:
                self.store.add(task, fresh, matched)
        self.report.added += count
        self.position += count if self.store else 0

    def _answer(self, text: Passage, schemes: list[Scheme]) -> dict[str, Any]:
        try:
            answer = entries.answer(text, schemes)
        except InputError:
            if self.options.mode != Mode.TEXT:
                raise
            answer = {}  # hidden annotations are carried as they are, whether or not they fit
        self.report.annotated += bool(answer)
        if len(self.report.sample) < SAMPLE:
            self.report.sample.append(_sample(text, answer, schemes))
        return answer

    def finish(self) -> None:
        """Add to the layers what the files needed."""
        report = self.report
        for task, schemes in self.tasks.items():
            for layer, scheme in zip(task.layers.all(), schemes, strict=True):
                if added := scheme.labels[len(layer.labels) :]:
                    report.new_labels[layer.name] = added
                    layer.labels = labels.tidy([*layer.labels, *({"name": name} for name in added)])
                if allowed := sorted(scheme.options.difference(layer.options)):
                    report.new_options[layer.name] = [_(scheme.kind.options[option]) for option in allowed]
                    layer.options += allowed
                if self.store and (added or allowed):
                    layer.save()
        if self.store:
            counts: Counter[str] = self.store.counts
            report.stored, report.unchanged, report.replaced = counts["stored"], counts["unchanged"], counts["replaced"]
            Project.objects.filter(pk=self.project.pk).update(carried=list(self.carried.items()))
            if report.sentences >= BATCH:
                refresh_statistics(models.Document, models.Sentence, Item, Assignment, Annotation, Gold)


def _sample(text: Passage, answer: dict[str, Any], schemes: list[Scheme]) -> list[dict[str, Any]]:
    """An item's first words, each with the labels that start at it. Labels of the whole item come last."""
    words = text.words
    shown: list[dict[str, Any]] = [{"form": form, "labels": []} for form in words.forms[:40]]
    whole: dict[str, Any] = {"form": "…" if len(words.forms) > 40 else "", "labels": []}
    for scheme in (each for each in schemes if each.name in answer):
        for position, label in scheme.kind.claims(answer[scheme.name]).items():
            extent = scheme.kind.extent(position, text)
            under = [
                word
                for word, start, end in zip(shown, words.starts, words.ends, strict=False)
                if extent and start < extent[1] and extent[0] < end
            ]
            for word in under if extent else [whole]:
                word["labels"].append(label)
    return [*shown, whole]
