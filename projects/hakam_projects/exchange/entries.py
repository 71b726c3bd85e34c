"""Reads what a file says about each of a task's items."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from hakam_corpus import bio
from hakam_corpus.alignment import moved
from hakam_corpus.comparison import marks
from hakam_corpus.document import Document, Passage, without_spaces
from hakam_corpus.errors import AnswerError, InputError
from hakam_corpus.kinds import Scheme
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.items import is_whole_document
from hakam_projects.exchange.matching import Known
from hakam_projects.projects.models import Task

LONGEST_ITEM = 1_000_000
EXPLANATION = "explanation"  # the field that says why a known answer is right


def texts(task: Task, document: Document, schemes: Sequence[Scheme]) -> list[Passage]:
    """The document's items: itself, or each of its sentences."""
    found = [_whole(document, schemes)] if is_whole_document(task, document.boundary) else _sentences(document, schemes)
    for text in found:
        if len(text.text) > LONGEST_ITEM:
            raise InputError(_("An item may have at most %(most)d characters.") % {"most": LONGEST_ITEM}, text.line)
    return found


def _whole(document: Document, schemes: Sequence[Scheme]) -> Passage:
    whole = document.joined()
    for name in (scheme.name for scheme in schemes):
        for sentence in (each for each in document.sentences[1:] if name in each.markup.fields):
            if whole.markup.fields.setdefault(name, sentence.markup.fields[name]) != sentence.markup.fields[name]:
                cause = _("“%(layer)s” labels whole documents, and the sentences of this one have different labels.")
                raise InputError(cause % {"layer": name}, sentence.line)
    return whole


def _sentences(document: Document, schemes: Sequence[Scheme]) -> list[Passage]:
    """A label on a row belongs to its sentence, if it has only one."""
    first = document.sentences[0]
    for name in (scheme.name for scheme in schemes if scheme.name in document.fields):
        if len(document.sentences) > 1:
            cause = _("“%(layer)s” labels sentences, and this text has several. Give each its own row.")
            raise InputError(cause % {"layer": name}, first.line)
        first.markup.fields[name] = document.fields[name]
    return document.sentences


def known_texts(task: Task, known: Known, schemes: Sequence[Scheme]) -> Iterator[tuple[int, Passage]]:
    """The stored items, by position, with the file's annotations moved onto them."""
    stored, given, names = (
        known.stored,
        known.given,
        {name for scheme in schemes for name in scheme.names} | {EXPLANATION},
    )
    if is_whole_document(task, stored.boundary):
        pairs = [(_whole(given, schemes), stored.joined())]
    elif _cuts(stored) == _cuts(given):
        pairs = list(zip(_sentences(given, schemes), stored.sentences, strict=True))
    else:
        for sentence in stored.sentences:
            sentence.line = given.sentences[0].line
        stored.spread(moved(given.joined(), stored.joined(), names))
        pairs = [(sentence, sentence) for sentence in _sentences(stored, schemes)]
    for position, (source, target) in zip(known.positions, pairs, strict=False):
        yield position, Passage(target.text, target.words, moved(source, target, names), line=source.line)


def _cuts(document: Document) -> list[int]:
    return [len(without_spaces(sentence.text)) for sentence in document.sentences[:-1]]


def explanation(text: Passage, document: Document) -> str:
    return str(text.markup.fields.get(EXPLANATION) or document.fields.get(EXPLANATION) or "")


def answer(text: Passage, schemes: Sequence[Scheme], blanks: Sequence[Scheme]) -> Answer:
    """Once a text has one layer, those of `blanks` that it lacks are empty rather than unanswered."""
    found = {}
    for scheme in schemes:
        try:
            if (value := scheme.kind.read(text, scheme)) is not None:
                found[scheme.name] = value
        except AnswerError as error:
            raise InputError(f"{scheme.name}: {error}", text.line) from None
    for scheme in blanks if found else ():
        if scheme.name not in found and (value := scheme.kind.blank(text, scheme)) is not None:
            found[scheme.name] = value
    return found


def sample(text: Passage, answer: Answer, schemes: Sequence[Scheme]) -> list[dict[str, Any]]:
    """An item's first words, each with what is said of it. Labels of the whole item come last."""
    words = text.words
    shown: list[dict[str, Any]] = [{"form": form, "labels": []} for form in words.forms[:40]]
    whole: dict[str, Any] = {"form": "…" if len(words.forms) > 40 else "", "labels": []}
    for scheme in (each for each in schemes if each.name in answer):
        for mark in marks(scheme.kind.claims(answer[scheme.name]), text, scheme):
            for word in shown[slice(*bio.covered(words, *mark["extent"]))] if mark["extent"] else [whole]:
                word["labels"].append(mark["label"])
    return [*shown, whole]
