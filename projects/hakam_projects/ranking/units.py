"""The things that a study ranks, as texts of its corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from hakam_corpus import tokenising
from hakam_corpus.bestworst import Item, read_items
from hakam_corpus.bestworst.items import has_column
from hakam_corpus.document import Boundary, Document
from hakam_corpus.errors import InputError
from hakam_corpus.formats import Source
from hakam_projects.bulk import insert, reserve_ids
from hakam_projects.database import chunks
from hakam_projects.exchange.options import Options
from hakam_projects.exchange.storing import TextStore
from hakam_projects.projects import corpus
from hakam_projects.projects.models import STEP, Origin, Project, Unit
from hakam_projects.ranking.models import Design

LONGEST = 100_000  # characters of an item's id, text or group


def read(design: Design, source: Source, options: Options) -> list[Item]:
    """The study remembers its columns, so that a later file cannot lose its ids or its groups for want of an option."""
    given = {"id": options.id_column, "text": options.text_column, "group": options.group_column}
    for name, usual in design.columns.items():
        if not given[name] and (name == "group" or has_column(source, usual)):
            given[name] = usual
    own = replace(source, text_column=given["text"])
    found = read_items(own, id_column=given["id"], group_column=given["group"])
    design.columns = design.columns | {name: column for name, column in given.items() if column}
    design.save(update_fields=["columns"])
    return found


def add(project: Project, items: Sequence[Item], origin: Origin) -> int:
    """How many were new. An id keeps its text for good, or earlier judgments would come to be about another."""
    known = {row[0]: row[1:] for row in project.units.values_list("name", "id", "group", "document").iterator()}
    texts, new = corpus.unit_texts(project), []
    worded = {(" ".join(texts[document].split()), group) for _key, group, document in known.values() if document}
    for item in items:
        key, group, document = known.get(item.id, (0, "", None))
        if not key and item.id == item.text and (" ".join(item.text.split()), item.group) in worded:
            continue  # it has no id, and the study has its text under another
        if document is None:
            new.append(item)
        elif group != item.group or not _same(project, item, document, texts[document]):
            cause = _(
                "“%(id)s” is already in the study, with another text or group. Give the new one an id of its own."
            )
            raise InputError(cause % {"id": item.id[:100]})
    store = TextStore(origin, "")
    position = corpus.last_position(project) + STEP
    for some in chunks(new):
        documents, sentences = store.add(list(map(_document, some)), position)
        position += STEP * len(sentences)
        made = list(zip(some, documents, strict=True))
        rows = [(item.id, item.group, key) for item, key in made if item.id not in known]
        insert(Unit, ["name", "group", "document_id"], rows, project_id=project.pk)
        named = [Unit(known[item.id][0], group=item.group, document_id=key) for item, key in made if item.id in known]
        Unit.objects.bulk_update(named, ["group", "document"], batch_size=200)
    return len(new)


def _same(project: Project, item: Item, document: int, text: str) -> bool:
    """Whether the item has this document's text, as it is or as it was before a lead mended it."""
    if item.text.split() == text.split():
        return True
    now = dict(project.sentences.filter(document=document).values_list("fingerprint", "edition"))
    gone = {corpus.fingerprint(each.text) for each in _document(item).sentences}.difference(now)
    former = project.former_texts.filter(fingerprint__in=list(gone)).values_list("fingerprint", flat=True)
    return bool(gone) and any(now.values()) and gone == set(former)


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
