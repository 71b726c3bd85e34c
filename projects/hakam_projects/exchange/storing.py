"""Writes an import's rows, a batch at a time."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import count, zip_longest
from typing import Any

from django.db.models import F
from msgspec.structs import replace

from hakam_corpus.document import Boundary, Document, Markup
from hakam_corpus.spelling import match_key
from hakam_projects.adjudication import evidence
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items, keys
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.imported import Imported, store_imported
from hakam_projects.annotation.models import Assignment, Item, Key, Suggestion
from hakam_projects.bulk import insert, reserve_ids, unawaited
from hakam_projects.database import chunks
from hakam_projects.projects import models
from hakam_projects.projects.corpus import fingerprint
from hakam_projects.projects.models import STEP, Member, Origin, Task


@dataclass(slots=True)
class Entry:
    """An item, and what the file says about it. One that is new has the id of its sentence or document."""

    position: int
    answer: Answer
    sentence: int | None = None
    document: int | None = None
    explanation: str = ""


class TextStore:
    """Adds one file's new text to the corpus."""

    def __init__(self, origin: Origin, aside: str) -> None:
        self._origin, self._aside = origin, aside
        self._loose: int | None = None  # the document that gathers sentences which stand alone

    def add(
        self, documents: Sequence[Document], position: int, answered: Set[str] = frozenset()
    ) -> tuple[list[int], Sequence[int]]:
        """Store the documents with their sentences from `position` on, and return the ids of both.

        The `answered` columns and spans become gold or someone's work, which exports read, so no copy stays here.
        """
        same, language = {"project_id": self._origin.project_id}, self._origin.project.language
        if self._loose is None and any(each.boundary is Boundary.NONE for each in documents):
            self._loose = models.Document.objects.create(
                **same, origin=self._origin, boundary=Boundary.NONE, fingerprint=0
            ).pk
        bounded = [each for each in documents if each.boundary is not Boundary.NONE]
        reserved = reserve_ids(models.Document, len(bounded))
        insert(
            models.Document,
            ["id", "name", "boundary", "fingerprint", "fields", "after", "last_word_id"],
            (
                (
                    key,
                    each.name,
                    each.boundary.value,
                    fingerprint(each.text),
                    each.fields,
                    each.after,
                    each.sentences[-1].words.ids[-1],
                )
                for key, each in zip(reserved, bounded, strict=True)
            ),
            **same,
            origin_id=self._origin.pk,
        )
        fresh = iter(reserved)
        owners = [self._loose or 0 if each.boundary is Boundary.NONE else next(fresh) for each in documents]
        sentences = [
            (owner, sentence) for owner, each in zip(owners, documents, strict=True) for sentence in each.sentences
        ]
        ids = reserve_ids(models.Sentence, len(sentences))
        insert(
            models.Sentence,
            [
                "id",
                "position",
                "document_id",
                "name",
                "text",
                "before",
                "start",
                "words",
                "markup",
                "fingerprint",
                "key",
            ],
            (
                (
                    key,
                    at,
                    owner,
                    each.name,
                    each.text,
                    each.before,
                    each.start,
                    each.words,
                    _without(each.markup, answered) if answered else each.markup,
                    fingerprint(each.text),
                    match_key(each.text, language),
                )
                for at, key, (owner, each) in zip(count(position, STEP), ids, sentences, strict=False)
            ),
            **same,
            aside=self._aside,
        )
        return owners, ids


def _without(markup: Markup, names: Set[str]) -> Markup:
    kept = replace(markup, columns=markup.columns.copy(), spans=markup.spans.copy())
    for name in names:
        kept.columns.pop(name, None)
        kept.spans.pop(name, None)
    return kept


class ItemStore:
    """Makes items of new text and leaves its annotations hidden. Subclasses keep them as gold or as someone's work."""

    def __init__(self, counts: Counter[str]) -> None:
        self.counts = counts

    def add(self, task: Task, new: list[Entry], known: list[Entry]) -> None:
        for some_new, some_known in zip_longest(chunks(new, 4000), chunks(known, 4000)):
            self._add(task, some_new or [], some_known or [])

    def _add(self, task: Task, new: list[Entry], known: list[Entry]) -> None:
        ids = reserve_ids(Item, len(new))
        insert(
            Item,
            ["id", "position", "sentence_id", "document_id", "free", "closed", "pending", "state", "version"],
            (
                (key, each.position, each.sentence, each.document, *self._start(task, each.answer))
                for key, each in zip(ids, new, strict=True)
            ),
            task_id=task.pk,
            overlap=task.overlap,
        )
        said = {each.position: each.answer for each in known if each.answer}
        locked = task.items.select_for_update(no_key=True).filter(position__in=said).order_by("id") if said else None
        self._keep(
            task,
            {key: each.answer for key, each in zip(ids, new, strict=True) if each.answer},
            {} if locked is None else {key: said[at] for key, at in locked.values_list("id", "position")},
        )

    def _start(self, task: Task, answer: Answer) -> tuple[int, bool, bool, str, int]:
        """A new item's free seats, whether it is closed and pending, its state and its version."""
        return task.overlap, False, False, "open", 0

    def _keep(self, task: Task, new: dict[int, Answer], known: dict[int, Answer]) -> None:
        pass


class SuggestionStore(ItemStore):
    def _keep(self, task: Task, new: dict[int, Answer], known: dict[int, Answer]) -> None:
        stored = Suggestion.objects.filter(item__in=known)
        before = dict(stored.values_list("item", "answer"))
        stored.delete()
        given = new | {key: before.get(key, {}) | answer for key, answer in known.items()}
        insert(Suggestion, ["item_id", "answer"], given.items())
        same = sum(given[key] == answer for key, answer in before.items())
        self.counts.update(stored=len(given) - same, unchanged=same, replaced=len(before) - same)


class KeyStore(ItemStore):
    """Items for checks or training, which are no part of the corpus."""

    def __init__(self, counts: Counter[str], use: str) -> None:
        super().__init__(counts)
        self._use = use
        self._explanations: dict[int, str] = {}  # by position

    def _add(self, task: Task, new: list[Entry], known: list[Entry]) -> None:
        self._explanations = {each.position: each.explanation for each in new + known}
        super()._add(task, new, known)

    def _start(self, task: Task, answer: Answer) -> tuple[int, bool, bool, str, int]:
        return 0, True, False, "aside", 1

    def _keep(self, task: Task, new: dict[int, Answer], known: dict[int, Answer]) -> None:
        stored = {key.item_id: key for key in Key.objects.filter(item__in=known)}
        positions = dict(Item.objects.filter(pk__in=new | known).values_list("id", "position"))
        for item, answer in (new | known).items():
            key = stored.get(item) or Key(item_id=item, task=task, answer={})
            why = self._explanations.get(positions[item]) or key.explanation
            if key.pk and (key.use, key.answer, key.explanation) == (self._use, key.answer | answer, why):
                self.counts["unchanged"] += 1
            elif key.use != Key.Use.EXAMPLE:
                self.counts.update(stored=1, replaced=bool(key.pk))
                key.use, key.explanation = self._use, why
                keys.correct(key, key.answer | answer)
        keys.check_number(task)


class GoldStore(ItemStore):
    def __init__(self, counts: Counter[str], importer: Member | None, layers: dict[int, dict[str, int]]) -> None:
        super().__init__(counts)
        self._importer = importer
        self._layers = layers  # by task: name -> id

    def _start(self, task: Task, answer: Answer) -> tuple[int, bool, bool, str, int]:
        if len(answer) == len(self._layers[task.pk]):
            return 0, True, False, "gold", 1
        return task.overlap, False, False, "open", int(bool(answer))

    def _keep(self, task: Task, new: dict[int, Answer], known: dict[int, Answer]) -> None:
        layers = self._layers[task.pk]
        self._insert([(key, layers[name], value) for key, answer in new.items() for name, value in answer.items()])
        self.counts["stored"] += len(new)
        if known:
            self._replace(layers, known)

    def _insert(self, rows: list[tuple[int, int, Any]]) -> None:
        insert(Gold, ["item_id", "layer_id", "value"], rows, how=Gold.How.IMPORTED, decided_by=self._importer)

    def _replace(self, layers: dict[str, int], known: dict[int, Answer]) -> None:
        rows, withdrawn, changed, complete = [], [], [], []
        for key, found in evidence.gather(list(known)).items():
            standing = {layer: ruling for layer, ruling in found.rulings.items() if ruling.current}
            imported = {layer: ruling.value for layer, ruling in standing.items() if ruling.how == Gold.How.IMPORTED}
            given = {
                layers[name]: value
                for name, value in known[key].items()
                if layers[name] not in imported or imported[layers[name]] != value
            }
            rows += [(key, layer, value) for layer, value in given.items()]
            withdrawn += [found.rulings[layer].id for layer in given if layer in found.rulings]
            changed += [key] * bool(given)
            complete += [key] * (len(imported | given) == len(layers))
            self.counts["replaced"] += any(
                standing[layer].value != given[layer] for layer in given if layer in standing
            )
        keys.forget_gold(changed)
        with unawaited():
            Gold.objects.filter(pk__in=withdrawn).update(current=False, kept=False)
            self._insert(rows)
            Item.objects.filter(pk__in=complete).update(closed=True, free=0, reopened=False)
            Item.objects.filter(pk__in=changed).update(pending=True, version=F("version") + 1)
        self.counts.update(stored=len(changed), unchanged=len(known) - len(changed))


class WorkStore(ItemStore):
    """Imported work takes a seat where one is free, and is kept even where none is."""

    def __init__(self, counts: Counter[str], annotator: Member, guideline_version: int) -> None:
        super().__init__(counts)
        self._annotator = annotator
        self._guideline_version = guideline_version

    def _start(self, task: Task, answer: Answer) -> tuple[int, bool, bool, str, int]:
        answered = int(bool(answer))
        return task.overlap - answered, False, task.overlap == answered, "open", answered

    def _keep(self, task: Task, new: dict[int, Answer], known: dict[int, Answer]) -> None:
        own = self._annotator.assignments
        existing = list(own.filter(item__in=known, purpose=Assignment.Purpose.MAIN)) if known else []
        before = answers.latest(existing) if existing else {}
        member, revised, changed = self._annotator.pk, [], set(known)
        for each in existing:
            earlier = before.get(each.pk, {})
            answer = earlier | known.pop(each.item_id)
            if answer == earlier:
                changed.remove(each.item_id)
            else:
                revised.append(Imported(each.pk, each.item_id, member, each.round, each.revision, answer))
                self.counts["replaced"] += any(answer[name] != value for name, value in earlier.items())
        first = [Imported(0, item, member, 0, 0, answer) for item, answer in (new | known).items()]
        store_imported(revised + first, self._guideline_version)
        if changed:
            with unawaited():
                items.reseat(Item.objects.filter(pk__in=changed), pending=True, version=F("version") + 1)
        self.counts.update(stored=len(revised) + len(first), unchanged=len(existing) - len(revised))
