"""Makes gold of items whose answers agree, and sends the rest to the adjudicators."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import transaction

from hakam_corpus.comparison import compare
from hakam_corpus.kinds import Scheme
from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.models import Annotation, Item
from hakam_projects.database import insert, pack
from hakam_projects.projects.models import Project, Task

BATCH = 2000


class Ruling(NamedTuple):
    """The latest gold of an item and layer, which may have been withdrawn."""

    id: int
    current: bool
    how: str
    value: Any
    sources: list[int]


@dataclass
class Evidence:
    answers: dict[int, Answer] = field(default_factory=dict)  # by annotation id
    rulings: dict[int, Ruling] = field(default_factory=dict)  # by layer id

    def values(self, layer: str) -> dict[int, Any]:
        return {key: answer[layer] for key, answer in self.answers.items() if layer in answer}


def evidence(item_ids: Sequence[int]) -> dict[int, Evidence]:
    found = {key: Evidence() for key in item_ids}
    latest = answers.current().filter(assignment__item__in=item_ids).order_by("id")
    for item, key, answer in latest.values_list("assignment__item", "id", "answer"):
        found[item].answers[key] = answer
    for item, layer, *ruling in (
        Gold.objects.filter(item__in=item_ids).order_by("id").values_list("item", "layer", *Ruling._fields)
    ):
        found[item].rulings[layer] = Ruling(*ruling)
    return found


def catch_up(project: Project) -> None:
    """Bring every task's items and gold up to date with its settings and answers."""
    for task in project.tasks.all():
        items.sync(task)
        while settle_batch(task):
            pass


@transaction.atomic
def settle_batch(task: Task, size: int = BATCH) -> bool:
    """Whether more may be left. Callers take turns, so that none returns while another is half done."""
    list(Task.objects.select_for_update(no_key=True).filter(pk=task.pk).values_list("id"))
    pending = task.items.filter(pending=True).select_for_update(skip_locked=True, no_key=True).order_by("position")
    batch = list(pending.values_list("id", "overlap")[:size])
    settle(task, batch)
    return len(batch) == size


def settle(task: Task, locked: Sequence[tuple[int, int]]) -> None:
    """Settle items, given as (id, overlap), whose locks the caller holds."""
    if not locked:
        return
    schemes = {layer.pk: layer.scheme() for layer in task.layers.all()}
    found = evidence([key for key, _overlap in locked])
    withdrawn, added = [], []
    states: dict[str, list[int]] = defaultdict(list)
    for key, overlap in locked:
        outcomes = set()
        for layer, scheme in schemes.items():
            ruling, values = found[key].rulings.get(layer), found[key].values(scheme.name)
            if ruling and ruling.current and _stands(ruling, values, scheme, overlap):
                outcomes.add(Item.State.GOLD)
                continue
            if ruling and ruling.current:
                withdrawn.append(ruling.id)
            decided = [ruling.value] if ruling and ruling.how == Gold.How.ADJUDICATED else []
            if len(values) >= overlap and _agree([*values.values(), *decided], scheme):
                how = Gold.How.UNANIMOUS if len(values) > 1 else Gold.How.SINGLE
                added.append((key, layer, pack(next(iter(values.values()))), how.value, pack(list(values))))
                outcomes.add(Item.State.GOLD)
            else:
                outcomes.add(Item.State.DISPUTED if decided or len(found[key].answers) >= overlap else Item.State.OPEN)
        states[
            next(
                (state for state in (Item.State.DISPUTED, Item.State.OPEN, Item.State.GOLD) if state in outcomes),
                Item.State.OPEN,
            )
        ].append(key)
    Gold.objects.filter(pk__in=withdrawn).update(current=False)
    insert(Gold, ["item_id", "layer_id", "value", "how", "sources"], added)
    for state, keys in states.items():
        Item.objects.filter(pk__in=keys).update(state=state, pending=False)


def _agree(values: list[Any], scheme: Scheme) -> bool:
    return values.count(values[0]) == len(values) or not compare(values, scheme).points


def _stands(ruling: Ruling, values: dict[int, Any], scheme: Scheme, overlap: int) -> bool:
    """Imported gold always stands, a decision until an answer changes, and consensus until its answers do."""
    if ruling.how == Gold.How.IMPORTED:
        return True
    unchanged = sorted(ruling.sources) == sorted(values)
    if ruling.how != Gold.How.ADJUDICATED:
        return unchanged and len(values) >= overlap
    if unchanged:
        return True
    then = [
        answer[scheme.name]
        for answer in Annotation.objects.filter(pk__in=ruling.sources).values_list("answer", flat=True)
    ]
    return _packed(then) == _packed(values.values())


def _packed(values: Iterable[Any]) -> list[str]:
    return sorted(map(pack, values))
