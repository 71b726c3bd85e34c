"""Makes gold of what the task's policy settles, and sends the rest to the adjudicators."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q

from hakam_corpus.document import Passage
from hakam_corpus.kinds import Scheme
from hakam_corpus.progress import Progress, part, silent, steps
from hakam_projects.adjudication import evidence, listing
from hakam_projects.adjudication.evidence import Evidence, Ruling
from hakam_projects.adjudication.models import Decision, Dispute, Gold
from hakam_projects.annotation import items, keys
from hakam_projects.annotation.models import Annotation, Assignment, Item
from hakam_projects.bulk import insert, refresh_statistics
from hakam_projects.database import pack
from hakam_projects.projects.models import Project, Task

BATCH = 2000
_COLUMNS = ("id", "position", "sentence", "document", "overlap", "state", "audit", "review", "reopened", "deferred")


def catch_up(project: Project, progress: Progress = silent) -> None:
    """Bring every task's items and gold up to date with its settings and answers."""
    for task, step in steps(progress, project.tasks.all()):
        syncing = 0 if task.synced else 0.3
        items.sync(task, part(step, 0, syncing))
        done = total = 0
        while settle_batch(task):
            done, total = done + BATCH, total or BATCH + task.items.filter(pending=True).count()
            part(step, syncing, 1)(min(done / total, 1))
        if done >= 5 * BATCH:
            refresh_statistics(Item, Gold, Dispute)


@transaction.atomic
def settle_batch(task: Task, size: int = BATCH) -> bool:
    """Whether more may be left. Callers take turns, so that none returns while another is half done."""
    task.refresh_from_db(from_queryset=Task.objects.select_for_update(no_key=True))
    pending = task.items.filter(pending=True).select_for_update(skip_locked=True, no_key=True).order_by("position")
    batch = list(pending.values_list("id", flat=True)[:size])
    settle(task, batch)
    return len(batch) == size


def settle_pending(task: Task, locked: Sequence[int]) -> None:
    settle(task, list(Item.objects.filter(pk__in=locked, pending=True).values_list("id", flat=True)))


def settle(task: Task, locked: Sequence[int], texts: Mapping[int, Passage] | None = None) -> None:
    """Settle items whose locks the caller holds. `texts` has those of items whose new text is not stored yet."""
    if not locked:
        return
    work = _Settling(task)
    if not all(scheme.kind.yields_gold for scheme in work.schemes.values()):
        _count_answers(locked)
        return
    found = evidence.gather(locked)
    for item in Item.objects.filter(pk__in=locked).values_list(*_COLUMNS, named=True):
        work.item(item, found[item.id])
    work.store()
    listing.update(task, locked, work.cases, texts or {})


def _count_answers(locked: Sequence[int]) -> None:
    """Where there is no gold to make, an item is done once it has its answers, whatever they say."""
    given = Q(assignments__purpose=Assignment.Purpose.MAIN, assignments__state=Assignment.State.SUBMITTED)
    touched = Item.objects.filter(pk__in=locked)
    asked = touched.exclude(state=Item.State.ASIDE)
    full = asked.alias(given=Count("assignments", filter=given)).filter(Q(closed=True) | Q(given__gte=F("overlap")))
    done = list(full.values_list("id", flat=True))
    asked.exclude(pk__in=done).update(state=Item.State.OPEN)
    Item.objects.filter(pk__in=done).update(state=Item.State.JUDGED)
    touched.update(pending=False, indexed=0)


class _Settling:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.schemes = {layer.pk: layer.scheme() for layer in task.layers.all()}
        self.cases: list[listing.Case] = []
        self.withdrawn: dict[bool, list[int]] = defaultdict(list)  # by whether it is kept
        self.added: list[tuple[Any, ...]] = []
        self.assembled: list[Gold] = []
        self.completed: list[int] = []  # partial decisions
        self.unsettled: list[int] = []  # items that have lost gold
        self.resumed: list[int] = []  # deferred items that have left the queue
        self.states: dict[str, list[int]] = defaultdict(list)

    def item(self, item: Any, found: Evidence) -> None:
        if item.state == Item.State.ASIDE:
            self.states[item.state].append(item.id)
            return
        status = Dispute.Status.DEFERRED if item.deferred else Dispute.Status.WAITING
        status = Dispute.Status.RETURNED if found.recalled else status
        authors = listing.listed(sorted(found.authors.values()))
        case = listing.Case(item.id, item.position, (item.sentence, item.document), status, authors)
        outcomes = {self._layer(item, found, layer, scheme, case) for layer, scheme in self.schemes.items()}
        order = (Item.State.DISPUTED, Item.State.OPEN, Item.State.GOLD)
        state = next((each for each in order if each in outcomes), Item.State.OPEN)
        self.states[state].append(item.id)
        if state == Item.State.DISPUTED or (item.review and state == Item.State.GOLD):
            self.cases.append(case)
        elif item.deferred:
            self.resumed.append(item.id)

    def _layer(self, item: Any, found: Evidence, layer: int, scheme: Scheme, case: listing.Case) -> str:
        ruling, values, policy = found.rulings.get(layer), found.values(scheme.name), self.task.consensus
        reviewed = policy == Task.Consensus.REVIEW or item.reopened or item.audit
        if ruling and ruling.current:
            if ruling.how in Gold.DECIDED:
                stands = ruling.how == Gold.How.IMPORTED or _rests_on(ruling, values, scheme)
            else:
                allowed = not reviewed and (ruling.how != Gold.How.MAJORITY or policy == Task.Consensus.MAJORITY)
                stands = allowed and sorted(ruling.sources) == sorted(values) and len(values) >= item.overlap
            if stands and ruling.how == Gold.How.ADJUDICATED and sorted(ruling.sources) != sorted(values):
                Gold.objects.filter(pk=ruling.id).update(sources=list(values))  # mending follows only the latest
            if stands:
                return Item.State.GOLD
            self.withdrawn[ruling.how in Gold.DECIDED].append(ruling.id)
        if ruling or item.reopened:
            self.unsettled.append(item.id)
        earlier, given = found.earlier(layer), list(values.values())
        if not (earlier or item.reopened or len(found.answers) >= item.overlap):
            return Item.State.OPEN
        unattended = len(values) >= item.overlap and not (reviewed or earlier)
        alike = unattended and not found.partials and given.count(given[0]) == len(given)
        how = Gold.How.UNANIMOUS if len(values) > 1 else Gold.How.SINGLE
        if alike and not scheme.kind.conflicts(scheme.kind.claims(given[0]), scheme):
            self.added.append((item.id, layer, given[0], how.value, list(values)))
            return Item.State.GOLD
        weighing = evidence.weigh(found, layer, scheme, policy, earlier)
        left = weighing.comparison.settled(weighing.chosen, scheme)
        if left.points or not unattended or weighing.orphaned:
            case.points += [(layer, scheme, point, len(values)) for point in left.points]
            case.certainty *= weighing.certainty
            return Item.State.DISPUTED
        value = scheme.kind.rebuild(left.agreed, scheme) if weighing.outvoted or weighing.chosen else given[0]
        if weighing.chosen:
            self._assemble(Gold(item_id=item.id, layer_id=layer, value=value, sources=list(values)), weighing.partials)
        else:
            how = Gold.How.MAJORITY if weighing.outvoted else how
            self.added.append((item.id, layer, value, how.value, list(values)))
        return Item.State.GOLD

    def _assemble(self, gold: Gold, partials: list[evidence.Partial]) -> None:
        gold.how, gold.assembled = Gold.How.ADJUDICATED, True
        gold.decided_by_id, gold.guideline_version = partials[-1].decided_by, partials[-1].guideline_version
        gold.reason = " ".join(dict.fromkeys(each.reason for each in partials if each.reason))
        self.assembled.append(gold)
        self.completed += [each.id for each in partials]

    def store(self) -> None:
        for kept, ids in self.withdrawn.items():
            Gold.objects.filter(pk__in=ids).update(current=False, kept=kept)
        insert(Gold, ["item_id", "layer_id", "value", "how", "sources"], self.added)
        Gold.objects.bulk_create(self.assembled)
        Decision.objects.filter(pk__in=self.completed).update(partial=False)
        for state, ids in self.states.items():
            Item.objects.filter(pk__in=ids).update(state=state, pending=False, indexed=0)
        decided = {gold.item_id for gold in self.assembled}.intersection(self.states.get(Item.State.GOLD, ()))
        Item.objects.filter(pk__in=decided).update(closed=True, free=0)
        keys.forget_gold(self.unsettled)
        Item.objects.filter(pk__in=self.resumed).update(deferred=False)


def _rests_on(ruling: Ruling, values: dict[int, Any], scheme: Scheme) -> bool:
    """A decision stands until one of the answers says something else."""
    if sorted(ruling.sources) == sorted(values):
        return True
    then = Annotation.objects.filter(pk__in=ruling.sources).values_list("answer", flat=True)
    return _packed(answer[scheme.name] for answer in then) == _packed(values.values())


def _packed(values: Iterable[Any]) -> list[str]:
    return sorted(map(pack, values))
