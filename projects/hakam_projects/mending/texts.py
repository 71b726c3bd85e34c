"""Correcting a word, and splitting or joining words and sentences. Each is one transaction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hakam_corpus import mending
from hakam_corpus.document import Boundary, Passage
from hakam_corpus.errors import AnswerError, InputError
from hakam_corpus.kinds import Scheme
from hakam_corpus.spelling import match_key
from hakam_projects.adjudication import evidence
from hakam_projects.annotation import items
from hakam_projects.annotation.models import Item
from hakam_projects.audit import log
from hakam_projects.jobs.queue import enqueue
from hakam_projects.mending import boundaries
from hakam_projects.mending.following import Affected, Change, follow, outdate, touch
from hakam_projects.mending.values import through
from hakam_projects.projects import corpus
from hakam_projects.projects.models import STEP, Document, Member, Sentence, Unit
from hakam_projects.refusals import Conflict

ACTIONS = [
    ("respell", gettext_lazy("Correct the word, or split it with a space")),
    ("join_words", gettext_lazy("Join it with the next word")),
    ("split_sentence", gettext_lazy("Start a new sentence at it")),
    ("join_sentences", gettext_lazy("Join the sentence with the next one")),
]


@dataclass
class Outcome:
    sentences: list[list[str]]  # the words of each, afterwards
    affected: Affected


def apply(
    sentence: Sentence,
    member: Member | None,
    action: str,
    word: int | None = None,
    text: str = "",
    edition: int | None = None,
    *,
    preview: bool = False,
) -> Outcome:
    """`word` is a word's id. `edition` is that of the sentence as the caller saw it."""
    with transaction.atomic():
        corpus.amend(sentence.project)
        for task in sentence.project.tasks.all():
            items.sync(task)
        found = sentence.project.sentences.filter(pk=sentence.pk).select_related("document").first()
        if found is None or edition not in (None, found.edition):
            raise Conflict(_("This sentence has been mended since you opened it."))
        if found.aside not in ("", Sentence.KNOWN):
            raise ValidationError({"action": _("This sentence is set aside. Bring it back first.")})
        if action != "join_sentences" and word not in found.words.ids:
            raise ValidationError({"word": _("Choose a word of the sentence.")})
        work = _Mending(found)
        actions: dict[str, Callable[[], list[Passage]]] = {
            "respell": partial(work.respell, word or 0, text),
            "join_words": partial(work.join_words, word or 0),
            "split_sentence": partial(work.split_sentence, word or 0),
            "join_sentences": work.join_sentences,
        }
        try:
            made = actions[action]()
        except (InputError, AnswerError) as error:
            raise ValidationError({"action": str(error)}) from None
        change = {"sentence": found.pk, "action": action, "word": word, "text": text}
        found.project.mends.create(member=member, change=change, before=work.before, affected=vars(work.affected))
        log.record("gold", found.project, f"sentence {found.position // STEP} mended: {action}")
        transaction.set_rollback(preview)
    if not preview:
        enqueue("refresh", sentence.project_id)
    return Outcome([list(each.words.forms) for each in made], work.affected)


def _items(text: Sentence | Document) -> QuerySet[Item]:
    return text.items.filter(task__removed=False)


def _passage(sentence: Sentence) -> Passage:
    return Passage(
        sentence.text,
        sentence.words,
        sentence.markup,
        sentence.name,
        sentence.before,
        sentence.start,
        edition=sentence.edition,
    )


def _reworded(item: Item, change: mending.Rewording) -> Change:
    text, schemes = items.passage(item), item.task.schemes()
    return lambda answer: through(partial(mending.reword, change=change), schemes, (text, answer))


def _refuse_cutting(item: Item, word: int) -> None:
    text = items.passage(item)
    at = text.words.starts[text.words.ids.index(word)]
    for scheme, value in _marks(item):
        for start, end in filter(None, (scheme.kind.extent(each, text) for each in scheme.kind.claims(value))):
            if start < at < end:
                cause = _("“%(text)s” is marked in %(layer)s, and would run across the end of a sentence.")
                raise ValidationError({"action": cause % {"text": text.text[start:end][:100], "layer": scheme.name}})


def _marks(item: Item) -> Iterator[tuple[Scheme, Any]]:
    """The spans, mentions and relations of each current answer and of the gold."""
    found = evidence.gather([item.pk])[item.pk]
    for layer in item.task.layers.all():
        scheme, ruling = layer.scheme(), found.rulings.get(layer.pk)
        values = [*found.values(layer.name).values(), *([ruling.value] if ruling else [])]
        yield from ((scheme, value) for value in values if scheme.kind.sparse)


class _Mending:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.document, self.old = sentence, sentence.document, _passage(sentence)
        self.affected = Affected()
        self.before: list[object] = [msgspec.to_builtins(self.old)]
        self._remember(sentence)

    def _remember(self, old: Sentence | Document) -> None:
        self.sentence.project.former_texts.create(fingerprint=old.fingerprint, name=old.name)

    def _fresh_ids(self, count: int) -> list[int]:
        """Above any that the document has had. Sentences that stand alone each count from 1."""
        last = max(self.document.last_word_id, *self.old.words.ids)
        if self.document.boundary != Boundary.NONE:
            Document.objects.filter(pk=self.document.pk).update(last_word_id=last + count)
        return list(range(last + 1, last + 1 + count))

    def _store(self, sentence: Sentence, text: Passage) -> Sentence:
        for name in ("text", "words", "markup", "name", "before", "start", "edition"):
            setattr(sentence, name, getattr(text, name))
        sentence.fingerprint = corpus.fingerprint(text.text)
        sentence.key = match_key(text.text, sentence.project.language)
        sentence.save()
        return sentence

    def respell(self, word: int, typed: str) -> list[Passage]:
        words, forms = self.old.words, typed.split()
        at = words.ids.index(word)
        spelled = self.old.text[words.starts[at] : words.ends[at]]
        if not forms or forms == [spelled] or len(typed) > 200:
            raise ValidationError({"text": _("Type the word as it should be, with a space where it is to be split.")})
        text = spelled if "".join(forms) == spelled else " ".join(forms)
        return self._reword(mending.Rewording([word], text, forms, [word, *self._fresh_ids(len(forms) - 1)]))

    def join_words(self, word: int) -> list[Passage]:
        words = self.old.words
        at = words.ids.index(word)
        if at + 1 == len(words.forms):
            raise ValidationError({"word": _("This is the sentence's last word.")})
        text = " ".join(self.old.text[words.starts[at] : words.ends[at + 1]].split())
        return self._reword(mending.Rewording(words.ids[at : at + 2], text, [text], [word]))

    def _reword(self, change: mending.Rewording) -> list[Passage]:
        new = mending.reword(self.old, change)
        for item in [*_items(self.sentence), *_items(self.document)]:
            changed = _reworded(item, change)
            for scheme, value in _marks(item):
                kept = changed({scheme.name: value})[scheme.name]
                self.affected.dropped += len(scheme.kind.claims(value)) - len(scheme.kind.claims(kept))
            follow(item.task, [item.pk], changed, self.affected, review=True)
            touch([item.pk] * bool(item.version), self.affected, review=True)
            outdate(item)
        self._store(self.sentence, new)
        for unit in Unit.objects.filter(document=self.document).values_list("id", flat=True):
            # Judgments name the unit by its id, and so stand. Only search has to read its tuples again.
            quoting = self.sentence.project.documents.filter(units__contains=str(unit))
            Item.objects.filter(document__in=quoting).update(indexed=0)
        if self.document.boundary != Boundary.NONE:
            later = self.document.sentences.filter(position__gt=self.sentence.position)
            later.update(start=F("start") + len(new.text) - len(self.old.text))
            self._remember(self.document)
            whole = corpus.documents([self.document.pk])[self.document.pk][0]
            Document.objects.filter(pk=self.document.pk).update(fingerprint=corpus.fingerprint(whole.text))
        return [new]

    def _following(self) -> Sentence | None:
        return self.sentence.project.sentences.filter(position__gt=self.sentence.position).order_by("position").first()

    def split_sentence(self, word: int) -> list[Passage]:
        halves, following = mending.cut(self.old, word), self._following()
        # A new last sentence must also come before the next import's first.
        room = (following.position if following else self.sentence.position + STEP) - self.sentence.position
        if room < 2:
            raise ValidationError({"action": _("This sentence has been split too often.")})
        for item in _items(self.document):
            _refuse_cutting(item, word)
        if self.document.boundary == Boundary.NONE:
            halves[1].before, halves[1].start = "", 0
        added = Sentence(
            project=self.sentence.project,
            document=self.document,
            position=self.sentence.position + room // 2,
            aside=self.sentence.aside,
            side=self.sentence.side,
        )
        self._store(added, halves[1])
        for item in _items(self.sentence):
            boundaries.split_item(item, added, self.old, word, self.affected)
        self._store(self.sentence, halves[0])
        return halves

    def join_sentences(self) -> list[Passage]:
        following = self._following()
        if following is None or (following.document_id, following.aside) != (self.document.pk, self.sentence.aside):
            raise ValidationError({"action": _("This is the last sentence of its document.")})
        sealed = [set(_items(each).filter(sealed=True).values_list("task")) for each in (self.sentence, following)]
        if len({self.sentence.side, following.side} - {""}) > 1 or sealed[0] != sealed[1]:
            raise ValidationError({"action": _("A release has put these two apart, so they cannot be joined.")})
        self.sentence.side = self.sentence.side or following.side
        second = _passage(following)
        ids = self._fresh_ids(len(second.words.forms)) if self.document.boundary == Boundary.NONE else second.words.ids
        glue = partial(mending.glue, second_ids=ids)
        self.before.append(msgspec.to_builtins(second))
        self._remember(following)
        for item in _items(self.sentence):
            other = following.items.get(task=item.task)
            self.before.append(boundaries.history(other))
            boundaries.join_items(item, other, (self.old, second), glue, self.affected)
        following.delete()
        new = glue(self.old, second)
        self._store(self.sentence, new)
        return [new]
