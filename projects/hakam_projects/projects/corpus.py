"""The stored corpus, as the document model."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import groupby

from django.db import connection
from django.db.models import Max, Q, QuerySet

from hakam_corpus import document as model
from hakam_corpus.document import Lineup, Passage, Words, without_spaces
from hakam_corpus.spelling import match_key
from hakam_projects.database import chunks, query
from hakam_projects.projects.models import STEP, Document, Project, Sentence, Unit, WordsField

PAGE = 50
STRETCH = 50_000  # sentences


def fingerprint(text: str) -> int:
    """The same for texts that differ only in white space, as one text does from format to format."""
    return int.from_bytes(blake2b(without_spaces(text).encode(), digest_size=8).digest(), signed=True)


def lock(project: Project) -> None:
    """Until the transaction ends, nobody else changes the project's corpus, tasks or layers."""
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


def amend(project: Project) -> None:
    """`lock`, for a change that answers must follow. Saves under way finish first, and later ones see a new edition."""
    lock(project)
    if connection.vendor == "postgresql":
        query("SELECT pg_advisory_xact_lock(%s)", [project.pk])
    project.edition += 1
    project.save(update_fields=["edition"])


def unamended(project_id: str) -> str:
    """A condition that holds, and keeps `amend` waiting until the transaction ends. SQLite has one writer anyway."""
    shared = f"(SELECT pg_advisory_xact_lock_shared(CAST({project_id} AS bigint)) IS NOT NULL)"
    return shared if connection.vendor == "postgresql" else f"{project_id} IS NOT NULL"


def sentence_passages(ids: Iterable[int]) -> dict[int, Passage]:
    """Text and words alone, with nothing of what the file said about them."""
    found = {}
    for keys in chunks(ids):
        places = ", ".join(["%s"] * len(keys))
        sql = f"SELECT id, text, words, name, edition FROM projects_sentence WHERE id IN ({places})"
        for key, text, words, name, edition in query(sql, keys):
            found[key] = Passage(text, WordsField.decoder.decode(words), name=name, edition=edition)
    return found


def last_position(project: Project) -> int:
    return int(project.sentences.aggregate(last=Max("position", default=0))["last"])


def reach(project: Project, after: int, sentences: int = 0) -> int | None:
    """The position up to which one request reads, unless the corpus ends before it."""
    end = after + (sentences or STRETCH) * STEP
    return end if project.sentences.filter(position__gt=end).exists() else None


def containing(project: Project, words: str) -> QuerySet[Sentence]:
    """Text that was imported before the project had its language has keys without that language's rules."""
    keys = {match_key(words, project.language), match_key(words)}
    return project.sentences.filter(Q(*(Q(key__contains=key) for key in keys), _connector=Q.OR)).defer("markup")


def search(project: Project, words: str, after: int = 0) -> tuple[list[Sentence], int | None]:
    """A page of sentences, and the position to go on from."""
    end = reach(project, after)
    inside = containing(project, words).filter(position__gt=after, **({"position__lte": end} if end else {}))
    found = list(inside.order_by("position")[:PAGE])
    return found, found[-1].position if len(found) == PAGE else end


def documents(ids: Iterable[int]) -> dict[int, tuple[model.Document, list[int]]]:
    """The same for whole documents, each with its sentences' positions."""
    rows = (
        Sentence.objects.filter(document__in=ids)
        .order_by("document", "position")
        .values_list(
            "document",
            "document__name",
            "document__after",
            "document__boundary",
            "position",
            "text",
            "words",
            "before",
            "start",
            "edition",
        )
    )
    found = {}
    for (key, name, after, boundary), group in groupby(rows, lambda row: row[:4]):
        sentences = {row[4]: Passage(row[5], row[6], before=row[7], start=row[8], edition=row[9]) for row in group}
        found[key] = (
            model.Document(list(sentences.values()), model.Boundary(boundary), name, after=after),
            list(sentences),
        )
    return found


def tuples(ids: Iterable[int]) -> dict[int, Lineup]:
    """Tuples with their units' texts as they stand now, in the design's order."""
    listed = dict(Document.objects.filter(pk__in=ids).values_list("id", "units"))
    texts, groups = {}, {}
    for keys in chunks({key for units in listed.values() for key in units}):
        rows = list(Unit.objects.filter(pk__in=keys).values_list("id", "name", "group", "document"))
        found = documents([row[3] for row in rows if row[3]])
        for key, name, groups[key], document in rows:
            texts[key] = found[document][0].joined() if document else Passage(name, Words.spaced([name]), name=name)
    shared = {key: {groups[unit] for unit in units} - {""} for key, units in listed.items()}
    return {
        key: Lineup.of((texts[unit] for unit in units), min(shared[key]) if len(shared[key]) == 1 else "")
        for key, units in listed.items()
    }


def unit_texts(project: Project) -> dict[int, str]:
    """By the id of the unit's document."""
    texts: dict[int, str] = {}
    rows = project.sentences.order_by("position").values_list("document", "before", "text")
    for document, before, text in rows.iterator():
        texts[document] = texts.get(document, "") + before + text
    return texts
