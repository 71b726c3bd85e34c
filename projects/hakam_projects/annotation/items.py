"""Items: making them, counting their seats and reading their text."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import Case, Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Greatest
from django.utils.crypto import salted_hmac

from hakam_corpus.document import Boundary, Lineup, Passage
from hakam_corpus.patterns import digest
from hakam_corpus.progress import Progress, silent, steps
from hakam_projects.annotation import sharing
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.bulk import refresh_statistics
from hakam_projects.database import chunks, query
from hakam_projects.projects import corpus
from hakam_projects.projects.models import STEP, Sentence, Task

# The sentence and the document of an item, of which one is None.
Text = tuple[int | None, int | None]
_STRETCH = 100 * STEP
SYNCED_AT_ONCE = 20_000  # sentences


def is_whole_document(task: Task, boundary: str) -> bool:
    return task.size == Task.Size.DOCUMENT and boundary != Boundary.NONE


def passages(texts: Sequence[Text]) -> list[Passage]:
    sentence_ids = [sentence for sentence, _document in texts if sentence]
    document_ids = [document for _sentence, document in texts if document]
    sentences = corpus.sentence_passages(sentence_ids) if sentence_ids else {}
    found = corpus.documents(document_ids) if document_ids else {}
    tuple_ids = [key for key in document_ids if key not in found]
    tuples = corpus.tuples(tuple_ids) if tuple_ids else {}
    return [
        sentences[sentence] if sentence else tuples.get(document or 0) or found[document or 0][0].joined()
        for sentence, document in texts
    ]


def texts_of(items: Iterable[Item]) -> list[Passage]:
    return passages([(item.sentence_id, item.document_id) for item in items])


def passage(item: Item) -> Passage:
    return texts_of([item])[0]


def as_shown(text: Passage, member_id: int, item_id: int) -> Passage:
    """A tuple's units come in an order of each person's own, which is the same whenever they return to it."""
    if not isinstance(text, Lineup):
        return text
    units = sorted(text.units, key=lambda unit: digest(f"{member_id} {item_id} {unit.name}"))
    return msgspec.structs.replace(text, units=units)


def describe(item_id: int, text: Passage) -> dict[str, Any]:
    """An item as the API gives it."""
    words = text.words
    tokens = zip(words.ids, words.forms, words.starts, words.ends, strict=True)
    found = {
        "id": item_id,
        "name": text.name,
        "text": text.text,
        "edition": text.edition,
        "others": [{"id": key, "form": form} for key, form in words.others],
        "tokens": [{"id": key, "form": form, "start": start, "end": end} for key, form, start, end in tokens],
    }
    if isinstance(text, Lineup):
        found["units"] = [{"id": each.name, "text": text.text[each.start : each.end]} for each in text.units]
        found["group"] = text.group
    return found


def disguise(task: Task, item_id: int) -> dict[str, Any]:
    """What replaces an item's id and name for annotators, where those would tell a hidden check from the rest."""
    return {"id": int(salted_hmac("items", str(item_id)).hexdigest()[:12], 16), "name": ""} if task.check_rate else {}


def batches(items: QuerySet[Item], *columns: str, size: int, progress: Progress) -> Iterator[list[tuple[Any, ...]]]:
    """Rows of each item's id, position, sentence and document, and then `columns`, in the order of the corpus."""
    rows = items.order_by("position").values_list("id", "position", "sentence", "document", *columns)
    batch = list(rows[:size])
    first, last = (batch[0][1], (rows.last() or batch[-1])[1]) if len(batch) == size else (0, 0)
    while batch:
        yield batch
        if len(batch) < size:
            return
        progress((batch[-1][1] - first) / max(last - first, 1))
        batch = list(rows.filter(position__gt=batch[-1][1])[:size])


def sample(task: Task, eligible: QuerySet[Item], count: int, seed: int) -> list[int]:
    """The ids of so many at random, or of all if there are fewer. Of a large corpus, only random stretches are read."""
    end = task.items.aggregate(last=Max("position", default=0))["last"]
    starts, pool = list(range(0, end + 1, _STRETCH)), list[tuple[int, int]]()
    random.Random(seed).shuffle(starts)
    for some in chunks(starts, 100):
        inside = Q(*(Q(position__range=(start, start + _STRETCH - 1)) for start in some), _connector=Q.OR)
        pool += eligible.filter(inside).values_list("position", "id")
        if len(pool) >= 10 * count:
            break
    return random.Random(seed).sample([key for _position, key in sorted(pool)], min(count, len(pool)))


def lock(ids: Iterable[int]) -> list[int]:
    """Whoever changes an item's assignments or gold locks the item first."""
    return list(
        Item.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("id").values_list("id", flat=True)
    )


def reseat(locked: QuerySet[Item], **changes: Any) -> None:
    """Recount free seats. An earlier statement must hold the items' locks, or this one could miss a new lease."""
    seated = Assignment.objects.filter(
        item=OuterRef("pk"), purpose=Assignment.Purpose.MAIN, state__in=Assignment.SEATED
    ).values("item")
    taken = Coalesce(Subquery(seated.annotate(count=Count("id")).values("count")), 0)
    locked.update(
        free=Case(When(Q(closed=True) | Q(sealed=True), then=0), default=Greatest(F("overlap") - taken, 0)), **changes
    )


def unclose(locked: Sequence[int]) -> None:
    """For items whose gold has been taken back."""
    reopened = Item.objects.filter(pk__in=locked)
    reopened.update(closed=False)
    reseat(reopened, returned=True)


def put_aside(items: QuerySet[Item]) -> None:
    """Take items out of the work, once their sentences are marked as aside. Their answers and gold stay stored."""
    withdraw(items)
    items.update(state=Item.State.ASIDE, closed=True, pending=Q(version__gt=0))


def withdraw(locked: QuerySet[Item]) -> None:
    """Take items back from those who hold them. Their drafts stay."""
    own = Assignment.objects.filter(item__in=locked)
    own.filter(state=Assignment.State.HELD).update(state=Assignment.State.LAPSED)
    own.filter(recalled=True).update(recalled=False)
    locked.update(free=0)


def set_aside_in(items: QuerySet[Item]) -> QuerySet[Item]:
    """Those whose every sentence is aside."""
    kept = Sentence.objects.filter(document=OuterRef("document"), aside="")
    return items.filter(Q(sentence__aside__gt="") | Q(~Exists(kept), sentence=None))


def share_out(task: Task, items: QuerySet[Item]) -> None:
    """Give the items the overlap and the audits that the task asks for."""
    changed, wanted = sharing.drawn(task, items)
    if changed.update(**wanted, free=0, pending=Q(version__gt=0)):
        reseat(items, returned=False)


def sync(task: Task, progress: Progress = silent) -> None:
    """Give a new task its items, and changed settings to the items that no person has decided."""
    if task.synced:
        return
    with transaction.atomic():
        corpus.lock(task.project)
        task.refresh_from_db()
        if task.removed:
            return
        task.standings.update(position=0, left_from=None)
        last = task.items.aggregate(last=Max("position"))["last"]
        empty, size = last is None and task.size != Task.Size.TUPLE, SYNCED_AT_ONCE * STEP
        for start, step in steps(progress, range(0, (last or corpus.last_position(task.project)) + 1, size)):
            inside = {"position__range": (start, start + size - 1)}
            if empty:
                _fill(task, *inside["position__range"])
                marked = task.project.sentences.filter(**inside).exclude(aside="").values_list("position", flat=True)
                for some in chunks(list(marked)):
                    put_aside(set_aside_in(task.items.filter(position__in=some)))
            undecided = task.items.filter(closed=False, **inside)
            share_out(task, undecided)
            undecided.filter(version__gt=0, pending=False).update(pending=True)
            if connection.vendor == "postgresql":  # or the checks would pile up until the commit
                connection.check_constraints()
            step(1)
        Task.objects.filter(pk=task.pk).update(synced=True)
    task.synced = True
    refresh_statistics(Item)


def _fill(task: Task, first: int, last: int) -> None:
    """The items that start between these positions."""
    whole = [boundary.value for boundary in Boundary if is_whole_document(task, boundary)] or [""]
    is_whole = f"d.boundary IN ({', '.join(['%s'] * len(whole))})"
    before = """SELECT document_id FROM projects_sentence WHERE project_id = s.project_id AND position < s.position
                ORDER BY position DESC LIMIT 1"""
    query(
        f"""INSERT INTO annotation_item (position, sentence_id, document_id,
                                         task_id, overlap, free, returned, closed, pending, review, state, version)
            SELECT s.position, CASE WHEN NOT {is_whole} THEN s.id END, CASE WHEN {is_whole} THEN d.id END,
                   %s, %s, %s, false, false, false, false, 'open', 0
            FROM projects_sentence s JOIN projects_document d ON d.id = s.document_id
            WHERE s.project_id = %s AND s.position BETWEEN %s AND %s
                  AND (NOT {is_whole} OR s.document_id <> coalesce(({before}), 0))
            ORDER BY 1""",
        [*whole, *whole, task.pk, task.overlap, task.overlap, task.project_id, first, last, *whole],
    )
