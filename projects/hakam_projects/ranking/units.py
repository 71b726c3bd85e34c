"""The things that a study ranks, as texts of its corpus."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from django.db.models import Max
from django.utils.translation import gettext as _

from hakam_corpus import tokenising
from hakam_corpus.bestworst import Item, read_items
from hakam_corpus.document import Boundary, Document
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_projects.database import chunks, insert, reserve_ids
from hakam_projects.exchange.importing import Options
from hakam_projects.exchange.storing import TextStore
from hakam_projects.projects import corpus
from hakam_projects.projects.models import STEP, Origin, Project, Unit
from hakam_projects.ranking.models import Design

LONGEST = 100_000  # characters of an item's id, text or group


def read(design: Design, source: Source, options: Options) -> list[Item]:
    """The study remembers its columns, so that a later file cannot lose its ids or its groups for want of an option."""
    given = {"id": options.id_column, "text": options.text_column, "group": options.group_column}
    given["group"] = given["group"] or design.columns.get("group", "")
    usual = {name: column or design.columns.get(name, "") for name, column in given.items()}

    def with_columns(columns: dict[str, str]) -> list[Item]:
        notes: list[str] = []
        own = replace(source, text_column=columns["text"], notes=notes)
        found = read_items(own, id_column=columns["id"], group_column=columns["group"])
        source.notes += notes
        design.columns = design.columns | {name: column for name, column in columns.items() if column}
        design.save(update_fields=["columns"])
        return found

    for columns in (usual, usual | {"text": given["text"]}, usual | {"id": given["id"]}):
        if columns != given:
            with suppress(InputError):
                return with_columns(columns)
    return with_columns(given)


def add(project: Project, items: Sequence[Item], origin: Origin) -> int:
    """How many were new. An id keeps its text for good, or earlier judgments would come to be about another."""
    known = {row[0]: row[1:] for row in project.units.values_list("name", "id", "group", "document").iterator()}
    texts, new = corpus.unit_texts(project), []
    for item in items:
        _key, group, document = known.get(item.id, (0, "", None))
        if document is None:
            new.append(item)
        elif (texts[document].split(), group) != (item.text.split(), item.group):
            cause = _(
                "“%(id)s” is already in the study, with another text or group. Give the new one an id of its own."
            )
            raise InputError(cause % {"id": item.id[:100]})
    store = TextStore(origin, "")
    position = project.sentences.aggregate(last=Max("position", default=0))["last"] + STEP
    for some in chunks(new):
        documents, sentences = store.add(list(map(_document, some)), position)
        position += STEP * len(sentences)
        made = list(zip(some, documents, strict=True))
        rows = [(item.id, item.group, key) for item, key in made if item.id not in known]
        insert(Unit, ["name", "group", "document_id"], rows, project_id=project.pk)
        named = [Unit(known[item.id][0], group=item.group, document_id=key) for item, key in made if item.id in known]
        Unit.objects.bulk_update(named, ["group", "document"], batch_size=200)
    return len(new)


def _check(*texts: str) -> None:
    if any(len(text) > LONGEST or "\0" in text for text in texts):
        cause = _("The item “%(id)s” must be plain text of at most %(most)d characters.")
        raise InputError(cause % {"id": texts[0][:100].replace("\0", ""), "most": LONGEST})


def _document(item: Item) -> Document:
    _check(*item)
    document = tokenising.split(item.text, Boundary.ROW)
    document.name = item.id
    return document


def named(project: Project, names: Iterable[str]) -> tuple[dict[str, int], list[str]]:
    """Every unit's id by its name, and those of `names` that had to be added, without a text."""
    keys = dict(project.units.values_list("name", "id").iterator())
    new = [name for name in dict.fromkeys(names) if name not in keys]
    for name in new:
        _check(name)
    added = dict(zip(new, reserve_ids(Unit, len(new)), strict=True))
    insert(Unit, ["name", "id"], added.items(), project_id=project.pk)
    return keys | added, new
