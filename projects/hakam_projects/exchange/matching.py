"""Finds a file's texts among those that the project already has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from hakam_corpus.document import Boundary, Document, Passage
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Project


@dataclass(slots=True)
class Known:
    """Stored text, and the same text as the file has it. Only their white space and words may differ."""

    stored: Document
    positions: list[int]
    given: Document


class _Candidate(NamedTuple):
    id: int
    name: str
    position: int = 0
    document: int = 0
    document_name: str = ""
    boundary: str = ""


class Matcher:
    """For one file. Each stored text is matched once, so that repeats within the file stay separate."""

    def __init__(self, project: Project, last_position: int, *, by_document: bool) -> None:
        self._sentences = project.sentences.filter(position__lte=last_position)
        self._documents = project.documents.filter(
            id__lte=project.documents.order_by("-id").values_list("id", flat=True).first() or 0
        )
        self._anything = last_position > 0
        self._by_document = by_document
        self._used_positions: set[int] = set()
        self._used_documents: set[int] = set()

    def split(self, batch: list[Document]) -> tuple[list[Known], list[Document]]:
        """What the project has, and what is new to it."""
        if not self._anything:
            return [], batch
        wholes = self._whole_documents(batch)
        known, rest = [], []
        stored = corpus.documents(each.id for each in wholes if each)
        for document, whole in zip(batch, wholes, strict=True):
            if whole and self._used_positions.isdisjoint(stored[whole.id][1]):
                known.append(Known(*stored[whole.id], document))
                self._used_positions.update(stored[whole.id][1])
            else:
                rest.append(document)
        pairs, new = self._single_sentences(rest)
        passages = corpus.sentence_passages(found.id for found, _given in pairs)
        return known + [Known(Document([passages[found.id]]), [found.position], given) for found, given in pairs], new

    def _whole_documents(self, batch: list[Document]) -> list[_Candidate | None]:
        keys = [None if each.boundary is Boundary.NONE else corpus.fingerprint(each.text) for each in batch]
        candidates = defaultdict(list)
        stored = self._documents.filter(fingerprint__in={key for key in keys if key is not None}).order_by("id")
        for key, document, name in stored.values_list("fingerprint", "id", "name"):
            if document not in self._used_documents:
                candidates[key].append(_Candidate(document, name))
        found = _pick(keys, [each.name for each in batch], candidates)
        self._used_documents.update(each.id for each in found if each)
        return found

    def _single_sentences(self, batch: list[Document]) -> tuple[list[tuple[_Candidate, Document]], list[Document]]:
        sentences = [sentence for document in batch for sentence in document.sentences]
        keys = [corpus.fingerprint(sentence.text) for sentence in sentences]
        picked = iter(_pick(keys, [sentence.name for sentence in sentences], self._candidates(keys)))
        pairs, new = [], []
        for document in batch:
            found = self._accepted(document, [next(picked) for _sentence in document.sentences])
            fields = document.fields if len(found) == 1 else {}
            pairs += [
                (each, Document([sentence], fields=fields))
                for each, sentence in zip(found, document.sentences, strict=True)
                if each
            ]
            self._used_positions.update(each.position for each in found if each)
            if unknown := [sentence for each, sentence in zip(found, document.sentences, strict=True) if not each]:
                new.append(document if len(unknown) == len(found) else _remainder(document, unknown))
        return pairs, new

    def _candidates(self, keys: list[int]) -> dict[int, list[_Candidate]]:
        columns = ("fingerprint", "id", "name", "position", "document", "document__name", "document__boundary")
        distinct = list(set(keys))
        parts = (
            self._sentences.filter(fingerprint__in=distinct[at : at + 5000]) for at in range(0, len(distinct), 5000)
        )
        candidates = defaultdict(list)
        for key, *row in sorted(chain(*(part.values_list(*columns) for part in parts)), key=lambda row: row[3]):
            candidate = _Candidate(*row)
            # Where documents are annotated whole, a sentence inside one is not an item that a file could mean.
            if candidate.position not in self._used_positions and not (
                self._by_document and candidate.boundary != Boundary.NONE
            ):
                candidates[key].append(candidate)
        return candidates

    def _accepted(self, document: Document, found: list[_Candidate | None]) -> list[_Candidate | None]:
        """A new document keeps a sentence that also occurs elsewhere. Only one that has grown is matched in part."""
        if all(found) and (
            len(found) == 1 or not (document.fields and document.boundary is Boundary.ROW and self._by_document)
        ):
            return found
        grown = document.boundary is Boundary.MARKED and document.name
        return [each if each and grown and each.document_name == document.name else None for each in found]


def _pick(
    keys: Sequence[int | None], names: Sequence[str], candidates: dict[int, list[_Candidate]]
) -> list[_Candidate | None]:
    """By source id and text, and then by text and occurrence."""
    by_name = defaultdict(list)
    for key, alike in candidates.items():
        alike.reverse()
        for candidate in alike:
            by_name[key, candidate.name].append(candidate)
    found = [
        by_name[key, name].pop() if name and key is not None and by_name.get((key, name)) else None
        for key, name in zip(keys, names, strict=True)
    ]
    taken = set(filter(None, found))
    for index, wanted in enumerate(keys):
        alike = candidates.get(wanted, []) if wanted is not None else []
        while alike and not found[index]:
            candidate = alike.pop()
            found[index] = None if candidate in taken else candidate
    return found


def _remainder(document: Document, sentences: list[Passage]) -> Document:
    return Document(sentences, document.boundary, document.name, document.fields, document.after).lay_out()
