"""Reads what a file says about each of a task's items."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from hakam_corpus.alignment import moved
from hakam_corpus.document import Document, Passage, without_spaces
from hakam_corpus.errors import AnswerError, InputError
from hakam_corpus.kinds import Scheme
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.items import is_whole_document
from hakam_projects.exchange.matching import Known
from hakam_projects.projects.models import Task

LONGEST_ITEM = 1_000_000


def texts(task: Task, document: Document, schemes: Sequence[Scheme]) -> list[Passage]:
    """The document's items: itself, or each of its sentences."""
    found = [document.joined()] if is_whole_document(task, document.boundary) else _sentences(document, schemes)
    for text in found:
        if len(text.text) > LONGEST_ITEM:
            raise InputError(_("An item may have at most %(most)d characters.") % {"most": LONGEST_ITEM}, text.line)
    return found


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
    stored, given, names = known.stored, known.given, {scheme.name for scheme in schemes}
    if is_whole_document(task, stored.boundary):
        pairs = [(given.joined(), stored.joined())]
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


def answer(text: Passage, schemes: Sequence[Scheme]) -> Answer:
    found = {}
    for scheme in schemes:
        try:
            if (value := scheme.kind.read(text, scheme)) is not None:
                found[scheme.name] = value
        except AnswerError as error:
            raise InputError(f"{scheme.name}: {error}", text.line) from None
    return found
