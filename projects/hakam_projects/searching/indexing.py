"""Keeps the searchable form of gold and answers up to date."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from hakam_corpus import searching
from hakam_corpus.progress import Progress, silent, steps
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.bulk import insert, refresh_statistics
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Member, Project, Task
from hakam_projects.searching.models import GOLD, Entry

BATCH = 1000


def behind(task: Task) -> QuerySet[Item]:
    return task.items.filter(indexed__lt=F("version")).order_by("position")


def catch_up(task: Task, most: int | None = None, progress: Progress = silent) -> None:
    done = 0
    for batch in islice(
        items.batches(behind(task), "version", "state", size=most or BATCH, progress=progress), most and 1
    ):
        _index(task, batch)
        done += len(batch)
    if done >= 5 * BATCH:
        refresh_statistics(Entry)


def _index(task: Task, batch: list[Any]) -> None:
    """The work is done before any lock is taken, and dropped for items that have changed meanwhile."""
    keys = [row[0] for row in batch]
    gold = Gold.objects.filter(item__in=[row[0] for row in batch if row[5] != Item.State.ASIDE], current=True)
    golden, names = list(gold.values_list("id", "item", "layer", "value")), dict(task.layers.values_list("id", "name"))
    given: dict[int, dict[int, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for _key, item, layer, value in golden:
        given[item][GOLD][names.get(layer, "")] = value
    own = answers.submitted().filter(
        assignment__item__in=keys, assignment__purpose__in=Assignment.WORK, assignment__member__user__isnull=False
    )
    places = {}
    for item, member, key, answer in own.values_list("assignment__item", "assignment__member", "assignment", "answer"):
        given[item][member], places[item, member] = answer, key
    entries = list(_entries(task, [row for row in batch if row[0] in given], given, places))
    with transaction.atomic():
        locked = Item.objects.filter(pk__in=keys).select_for_update(skip_locked=True, no_key=True)
        same = set(locked.values_list("id", "version")) & {(row[0], row[4]) for row in batch}
        replaced = set(gold.values_list("id", "item")) ^ {row[:2] for row in golden}
        done = {key for key, _version in same} - {item for _key, item in replaced}
        Entry.objects.filter(item__in=done).delete()
        columns = ["item_id", "position", "layer_id", "owner", "terms", "irregular"]
        insert(Entry, columns, (row for row in entries if row[0] in done))
        Item.objects.filter(pk__in=done).update(indexed=F("version"))


def _entries(
    task: Task, batch: list[Any], given: dict[int, dict[int, dict[str, Any]]], places: dict[tuple[int, int], int]
) -> Iterator[tuple[Any, ...]]:
    schemes, language = {layer.pk: layer.scheme() for layer in task.layers.all()}, task.project.language
    for (item, position, *_rest), text in zip(batch, items.passages([row[2:4] for row in batch]), strict=True):
        words = searching.keys(text, language)
        for layer, scheme in schemes.items():
            for owner, answer in given[item].items():
                if scheme.name not in answer:
                    continue
                value = answer[scheme.name]
                try:
                    terms = searching.terms(value, text, words, scheme, language)
                except KeyError:  # its text was mended after the value was read, and so its version has changed
                    continue
                irregular = "\n".join(scheme.kind.irregular(value, text)) if owner == GOLD else ""
                yield item, places.get((item, owner), position), layer, owner, terms, irregular


def indexing_job(project_id: int, progress: Progress) -> None:
    if project := Project.objects.filter(pk=project_id, deleted=False).first():
        for task, step in steps(progress, project.tasks.all()):
            catch_up(task, progress=step)


def own_work_job(member_id: int, progress: Progress) -> None:
    """Imported work becomes searchable when its author gets an account."""
    if member := Member.objects.filter(pk=member_id).first():
        Item.objects.filter(assignments__member=member).update(indexed=0)
        enqueue("indexing", member.project_id)
