"""Finds a file's texts among those that the project already has. `docs/projects.md` states the rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q
from django.utils.translation import gettext as _

from hakam_corpus.document import Boundary, Document, Passage
from hakam_corpus.errors import InputError
from hakam_projects.database import chunks
from hakam_projects.projects import corpus
from hakam_projects.projects.models import STEP, Project, Sentence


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


class _Wanted(NamedTuple):
    key: int | None
    name: str
    document_name: str = ""


Candidates = dict[int | None, list[_Candidate]]


class _Positions:
    """A set that takes a byte for each sentence of the corpus."""

    def __init__(self, last: int) -> None:
        self._whole, self._split_off = bytearray(last // STEP + 1), set[int]()

    def update(self, positions: Iterable[int]) -> None:
        for position in positions:
            if position % STEP:
                self._split_off.add(position)
            else:
                self._whole[position // STEP] = True

    def has(self, position: int) -> bool:
        return position in self._split_off if position % STEP else bool(self._whole[position // STEP])


class Matcher:
    """Matches against what the project had when it was made, each text once, so that repeats stay separate."""

    def __init__(self, project: Project, scope: Q, *, by_document: bool, as_answers: bool) -> None:
        last = corpus.last_position(project)
        self._sentences = project.sentences.filter(scope, position__lte=last)
        self._documents = project.documents.filter(
            Exists(Sentence.objects.filter(scope, document=OuterRef("pk"), position__lte=last)),
            id__lte=project.documents.aggregate(last=Max("id", default=0))["last"],
        )
        self.anything = last > 0
        self._former: dict[int, set[str]] = defaultdict(set)
        for key, name in project.former_texts.values_list("fingerprint", "name"):
            self._former[key].add(name)
        self._by_document, self._as_answers = by_document, as_answers
        self._used_positions = _Positions(last)
        self._used_documents: set[int] = set()

    def split(self, batch: list[Document]) -> tuple[list[Known], list[Document]]:
        """What the project has, and what is new to it."""
        if not self.anything:
            return [], batch
        known, rest = self._whole_documents(batch, lambda document: document.boundary is not Boundary.NONE)
        pairs, rest = self._single_sentences(rest)
        passages = corpus.sentence_passages(found.id for found, _given in pairs)
        known += [Known(Document([passages[found.id]]), [found.position], given) for found, given in pairs]
        # What one file calls a sentence, another may have had as a row of several.
        more, rest = self._whole_documents(rest, lambda document: document.boundary is Boundary.NONE)
        self._refuse_mended(rest, len(known) + len(more))
        return known + more, rest

    def _refuse_mended(self, new: list[Document], known: int) -> None:
        """Text that the project had before it was mended. A few such texts among many new ones are chance."""
        if not self._former:
            return
        texts: list[tuple[Document, Document | Passage]] = [(each, text) for each in new for text in each.sentences]
        texts += [(each, each) for each in new]
        found = [(document, text) for document, text in texts if corpus.fingerprint(text.text) in self._former]
        old = len({id(document) for document, _text in found})
        for document, text in found:
            named = text.name and text.name in self._former[corpus.fingerprint(text.text)]
            if named or (2 * (known + old) > known + len(new) and (text is document or len(document.sentences) == 1)):
                first = text if isinstance(text, Passage) else text.sentences[0]
                cause = _("%(text)s has been mended in the project. Make the same change in the file, or leave it out.")
                raise InputError(cause % {"text": first.excerpt()}, first.line)

    def _whole_documents(
        self, batch: list[Document], tried: Callable[[Document], bool]
    ) -> tuple[list[Known], list[Document]]:
        wanted = [_Wanted(corpus.fingerprint(each.text) if tried(each) else None, each.name) for each in batch]
        candidates: Candidates = defaultdict(list)
        stored = self._documents.filter(fingerprint__in={each.key for each in wanted if each.key is not None}).order_by(
            "id"
        )
        for key, number, name in stored.values_list("fingerprint", "id", "name"):
            if number not in self._used_documents:
                candidates[key].append(_Candidate(number, name))
        found = _pick(wanted, candidates)
        texts = corpus.documents([each.id for each in found if each])
        known, rest = [], []
        for document, whole in zip(batch, found, strict=True):
            if whole and not any(map(self._used_positions.has, texts[whole.id][1])):
                known.append(Known(*texts[whole.id], document))
                self._used_positions.update(texts[whole.id][1])
                self._used_documents.add(whole.id)
            else:
                rest.append(document)
        return known, rest

    def _single_sentences(self, batch: list[Document]) -> tuple[list[tuple[_Candidate, Document]], list[Document]]:
        wanted = [
            _Wanted(corpus.fingerprint(sentence.text), sentence.name, document.name)
            for document in batch
            for sentence in document.sentences
        ]
        picked = iter(_pick(wanted, self._candidates({each.key or 0 for each in wanted})))
        pairs, new = [], []
        for document in batch:
            found = [next(picked) for _sentence in document.sentences]
            found = self._accepted(document, found) if document.boundary is not Boundary.NONE and any(found) else found
            fields = document.fields if len(found) == 1 else {}
            both = list(zip(found, document.sentences, strict=True))
            pairs += [(each, Document([sentence], fields=fields)) for each, sentence in both if each]
            self._used_positions.update(each.position for each in found if each)
            if unknown := [sentence for each, sentence in both if not each]:
                new.append(document if len(unknown) == len(found) else _remainder(document, unknown))
        return pairs, new

    def _candidates(self, keys: set[int]) -> Candidates:
        columns = ("fingerprint", "id", "name", "position", "document", "document__name", "document__boundary")
        rows = [
            row for part in chunks(keys) for row in self._sentences.filter(fingerprint__in=part).values_list(*columns)
        ]
        candidates: Candidates = defaultdict(list)
        for key, *row in sorted(rows, key=lambda row: row[3]):
            candidate = _Candidate(*row)
            # Where documents are annotated whole, a sentence inside one is not an item that a file could mean.
            inside = self._by_document and candidate.boundary != Boundary.NONE
            if not inside and not self._used_positions.has(candidate.position):
                candidates[key].append(candidate)
        return candidates

    def _accepted(self, document: Document, found: list[_Candidate | None]) -> list[_Candidate | None]:
        """A row or document that the project lacks stays whole, even if its sentences occur elsewhere."""
        hits = [each for each in found if each]
        nothing: list[_Candidate | None] = [None] * len(found)
        if len({each.document for each in hits}) > 1 or (self._by_document and len(found) > 1):
            return (
                found
                if all(found) and not self._by_document and all(each.boundary != Boundary.ROW for each in hits)
                else nothing
            )
        same_name = bool(document.name) and hits[0].document_name == document.name
        if hits[0].boundary == Boundary.ROW and not same_name and (document.name or not self._as_answers):
            return nothing
        # Another copy of a document, with a slip in it, is still that document. So is one that has grown at its end.
        copy = self._as_answers and document.boundary is Boundary.MARKED and 2 * len(hits) >= len(found)
        grown = (
            same_name
            and all(found[: len(hits)])
            and self._sentences.filter(document=hits[0].document).count() == len(hits)
        )
        return found if all(found) or copy or grown else nothing


def _pick(wanted: Sequence[_Wanted], candidates: Candidates) -> list[_Candidate | None]:
    """By source id and text, then by document and text, then by text and occurrence."""
    found: list[_Candidate | None] = [None] * len(wanted)
    if not candidates:
        return found
    # Where most texts are known, these are the same texts under other ids. Otherwise a shared text is chance.
    renumbered = 2 * sum(each.key in candidates for each in wanted) > len(wanted)
    tests: list[tuple[Callable[[_Wanted], str | None], Callable[[_Candidate], str]]] = [
        (lambda each: each.name or None, lambda each: each.name),
        (lambda each: each.document_name or None, lambda each: each.document_name),
        (lambda each: "" if each.name else None, lambda each: each.name),  # stored without an id
        (lambda each: "" if renumbered or not each.name else None, lambda each: ""),
    ]
    taken: set[_Candidate] = set()
    for asks, has in tests:
        if len(taken) == len(wanted):
            break
        index: dict[tuple[int | None, str | None], list[_Candidate]] = defaultdict(list)
        for key, alike in candidates.items():
            for candidate in (each for each in reversed(alike) if each not in taken):
                index[key, has(candidate)].append(candidate)
        for at, each in enumerate(wanted):
            if not found[at] and (fitting := index.get((each.key, asks(each)))):
                found[at] = fitting.pop()
        taken.update(filter(None, found))
    return found


def _remainder(document: Document, sentences: list[Passage]) -> Document:
    return Document(sentences, document.boundary, document.name, document.fields, document.after).lay_out()
