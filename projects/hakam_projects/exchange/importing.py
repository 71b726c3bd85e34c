"""Brings files into a project, all or nothing. A preview does all the same reading and writes nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from hakam_corpus import formats
from hakam_corpus.archives import File, gathered, sha256_of
from hakam_corpus.document import Document, Passage, Shape
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_corpus.kinds import Scheme
from hakam_corpus.progress import Progress, silent
from hakam_projects.annotation import items
from hakam_projects.audit import log
from hakam_projects.bulk import writing_behind
from hakam_projects.exchange import entries
from hakam_projects.exchange.binding import Binding
from hakam_projects.exchange.matching import Known, Matcher
from hakam_projects.exchange.options import KEYED, Mode, Options, Report
from hakam_projects.exchange.storing import Entry, GoldStore, ItemStore, KeyStore, SuggestionStore, TextStore, WorkStore
from hakam_projects.projects import corpus, labels, members, models
from hakam_projects.projects.models import STEP, Member, Project, Task

BATCH = 2000  # sentences, for each round of queries that matches them
FEW = 50  # where nothing has to be looked up; so few stay in the processor's cache, which saves a fifth of the time
SAMPLE = 5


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
    for name in ("id_column", "group_column", "tuples", "choices", "dimension"):
        if getattr(options, name):
            raise ValidationError({name: _("Only a best-worst study takes this option.")})
    report = Report()
    with gathered(files, report.notes) as found, nullcontext() if preview else transaction.atomic():
        if not preview:
            corpus.lock(project)
        work = _Import(project, options, report, importer, preview)
        passes = [(file, source) for file in found for source in work.sources(file)]
        total, done = sum(file.path.stat().st_size for file, _source in passes) or 1, 0
        with nullcontext() if preview else writing_behind():
            for file, source in passes:
                for bytes_read in work.read(source):
                    progress((done + bytes_read) / total)
                done += file.path.stat().st_size
        work.finish()
        if not preview:
            user = importer.user if importer else None
            log.record("gold" if options.mode == Mode.GOLD else "project", project, f"import: {options.mode}", by=user)
    return report


def _batches(documents: Iterable[Document], later: int) -> Iterator[list[Document]]:
    """The first is always a whole one, since it decides which columns the layers take."""
    batch, size, most = [], 0, BATCH
    for document in documents:
        batch.append(document)
        size += len(document.sentences)
        if size >= most:
            yield batch
            batch, size, most = [], 0, later
    if batch:
        yield batch


class _Import:
    def __init__(
        self, project: Project, options: Options, report: Report, importer: Member | None, preview: bool
    ) -> None:
        self.project, self.options, self.report, self.importer, self.preview = (
            project,
            options,
            report,
            importer,
            preview,
        )
        self.tasks = {task: task.schemes() for task in project.tasks.prefetch_related("layers")}
        self.schemes = [scheme for schemes in self.tasks.values() for scheme in schemes]
        if unknown := options.columns.keys() - {scheme.name for scheme in self.schemes}:
            raise ValidationError({"columns": _("The project has no layer named “%(name)s”.") % {"name": min(unknown)}})
        self.document_shapes = {
            each.kind.shape
            for task, schemes in self.tasks.items()
            for each in schemes
            if task.size == Task.Size.DOCUMENT
        }
        self.as_answers = options.mode != Mode.TEXT
        self.position: int = corpus.last_position(project)
        self.start = self.position
        self.carried = dict(project.carried)
        self.counts: Counter[str] = Counter()
        self.matchers: dict[str | None, Matcher] = {}  # the files of one person are matched as if they were one
        for task in [] if preview else self.tasks:
            items.sync(task)

    def sources(self, file: File) -> list[Source]:
        """How to read a file: once, or once for each person whose work it holds."""
        options = self.options
        whole = options.whole_files or Shape.MENTIONS in self.document_shapes
        source = Source(file.path, file.name, options.format, options.encoding, options.text_column, annotator="")
        source = replace(
            source,
            by_line=bool(self.document_shapes) and not whole,
            whole=whole,
            companion=file.companion,
            notes=self.report.notes,
        )
        form = formats.recognise(source)
        source.format, people = form.name, formats.annotators(source)
        self.report.formats = list(dict.fromkeys([*self.report.formats, form.name]))
        self.report.annotators = list(dict.fromkeys([*self.report.annotators, *people]))
        if len(people) > 1 and options.mode in (Mode.GOLD, Mode.SUGGESTIONS, *KEYED):
            cause = _("This file holds the work of several people (%(names)s). Import it as annotators' work.")
            raise InputError(cause % {"names": ", ".join(people)}, file=file.name)
        return [replace(source, annotator=name) for name in people] if people and self.as_answers else [source]

    def _store(self, person: str | None) -> ItemStore | None:
        mode, several = self.options.mode, len(self.report.annotators) > 1
        if self.preview:
            return None
        if mode == Mode.GOLD:
            layers = {task.pk: {each.name: each.pk for each in task.layers.all()} for task in self.tasks}
            return GoldStore(self.counts, self.importer, layers)
        if mode == Mode.ANNOTATOR:
            name = f"{self.options.annotator} {person}" if person and several else self.options.annotator
            return WorkStore(self.counts, members.named(self.project, name), self.project.guideline_version)
        if mode in KEYED:
            return KeyStore(self.counts, KEYED[mode])
        return SuggestionStore(self.counts) if mode == Mode.SUGGESTIONS else ItemStore(self.counts)

    def read(self, source: Source) -> Iterator[int]:
        """Import one file, giving the number of bytes read after each batch."""
        report, store = self.report, self._store(source.annotator)
        binding = Binding(self.schemes, self.options.columns, as_answers=self.as_answers)
        source.expected = binding.expected()
        if source.annotator not in self.matchers:
            self.matchers[source.annotator] = Matcher(
                self.project, self._scope(), by_document=bool(self.document_shapes), as_answers=self.as_answers
            )
        # A file is counted once, however many people's work it holds.
        counted = not source.annotator or source.annotator == formats.annotators(source)[0]
        texts: TextStore | None = None
        empty = True
        matcher = self.matchers[source.annotator]
        try:
            for batch in _batches(formats.read(source), BATCH if matcher.anything else min(FEW, BATCH)):
                binding.apply(batch)
                known, new = matcher.split(batch)
                if new and store:
                    texts = texts or TextStore(
                        self._origin(source), models.Sentence.KNOWN * (self.options.mode in KEYED)
                    )
                self._take(known, new, binding, texts, store, source)
                if counted:
                    self._count(batch, new)
                empty = False
                yield source.bytes_read
            if empty:
                report.notes.append(_("%(file)s holds no text.") % {"file": source.name})
            else:
                binding.check()
        except InputError as error:
            error.file = source.name
            raise
        if texts and self.options.mode not in KEYED:
            self.carried |= binding.stored()
        report.found |= binding.found
        report.columns |= binding.bound
        report.unread = list(dict.fromkeys([*report.unread, *binding.unread()]))

    def _scope(self) -> Q:
        """Items with known answers and the corpus are kept apart, even where they have the same text."""
        known = Q(aside=models.Sentence.KNOWN)
        return known if self.options.mode in KEYED else Q() if self.options.mode == Mode.SUGGESTIONS else ~known

    def _origin(self, source: Source) -> models.Origin:
        options, sha256 = self.options, sha256_of(source.path)
        return self.project.origins.create(
            file=source.name, sha256=sha256, address=options.address, version=options.version, licence=options.licence
        )

    def _count(self, batch: list[Document], new: list[Document]) -> None:
        sentences = [sentence for document in batch for sentence in document.sentences]
        self.report.sentences += len(sentences)
        self.report.words += sum(len(sentence.words.forms) for sentence in sentences)
        self.report.added += sum(len(document.sentences) for document in new)

    def _take(
        self,
        known: list[Known],
        new: list[Document],
        binding: Binding,
        texts: TextStore | None,
        store: ItemStore | None,
        source: Source,
    ) -> None:
        count = sum(len(document.sentences) for document in new)
        answered = binding.taken() if self.options.mode in (Mode.GOLD, Mode.ANNOTATOR) else set()
        owners, keys = texts.add(new, self.position + STEP, answered) if texts else (repeat(0), range(count))
        for task, schemes in self.tasks.items():
            bound = [scheme for scheme in schemes if scheme.name in binding.bound]
            # In a treebank, an empty column beside filled ones is what the file says of it.
            blanks = (
                schemes
                if source.format in ("conllu", "conllx")
                else [each for each in schemes if each in bound or "optional" in each.options]
            )
            fresh, index = [], 0
            for owner, document in zip(owners, new, strict=False):
                whole = items.is_whole_document(task, document.boundary)
                for at, text in enumerate(entries.texts(task, document, bound if self.as_answers else []), index):
                    ids = (None, owner) if whole else (keys[at], None)
                    fresh.append(
                        Entry(
                            self.position + STEP * (1 + at),
                            self._answer(text, bound, blanks, source),
                            ids[0],
                            ids[1],
                            entries.explanation(text, document),
                        )
                    )
                index += len(document.sentences)
            matched = [
                Entry(
                    position,
                    self._answer(text, bound, blanks, source),
                    explanation=entries.explanation(text, each.given),
                )
                for each in (known if bound and self.as_answers else [])
                for position, text in entries.known_texts(task, each, bound)
            ]
            if store:
                store.add(task, fresh, matched)
        self.position += STEP * count

    def _answer(self, text: Passage, bound: list[Scheme], blanks: list[Scheme], source: Source) -> dict[str, Any]:
        try:
            answer = entries.answer(text, bound, blanks)
        except InputError:
            if self.as_answers:
                raise
            answer = {}  # hidden annotations are carried as they are, whether or not they fit
        self.report.annotated += bool(answer)
        for scheme in blanks if answer and self.as_answers else ():
            for what in scheme.kind.irregular(answer[scheme.name], text) if scheme.name in answer else ():
                seen = self.report.irregular.setdefault(f"{scheme.name}: {what}", [0])
                seen[0] += 1
                seen += [f"{source.name}:{text.line}"] * (len(seen) <= SAMPLE)
        if len(self.report.sample) < SAMPLE:
            self.report.sample.append(entries.sample(text, answer, bound))
        return answer

    def finish(self) -> None:
        """Add to the layers what the files needed."""
        report = self.report
        for task, schemes in self.tasks.items():
            for layer, scheme in zip(task.layers.all(), schemes, strict=True):
                report.respelled |= scheme.respelled
                if added := scheme.labels[len(layer.labels) :]:
                    report.new_labels[layer.name] = added
                    layer.labels = labels.tidy([*layer.labels, *({"name": name} for name in added)], scheme.kind)
                if allowed := sorted(scheme.options.difference(layer.options)):
                    report.new_options[layer.name] = [_(scheme.kind.options[option]) for option in allowed]
                    layer.options += allowed
                if not self.preview and (added or allowed):
                    layer.save()
        report.stored, report.unchanged, report.replaced = (
            self.counts[name] for name in ("stored", "unchanged", "replaced")
        )
        if not self.preview:
            Project.objects.filter(pk=self.project.pk).update(carried=list(self.carried.items()))
            for task in self.tasks:
                if task.overlap_share < 1 or task.audit_share:
                    items.share_out(task, task.items.filter(position__gt=self.start, closed=False))
