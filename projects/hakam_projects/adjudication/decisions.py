"""A person makes an answer the item's gold, and each point that this decides is put on record."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from hakam_corpus import patterns
from hakam_corpus.comparison import Option, Point
from hakam_corpus.document import Passage
from hakam_corpus.kinds import Claims, Scheme
from hakam_projects.adjudication import consensus, evidence, queue
from hakam_projects.adjudication.disputes import point_id
from hakam_projects.adjudication.evidence import Evidence
from hakam_projects.adjudication.listing import pattern_key
from hakam_projects.adjudication.models import LIVE, Decision, Gold, Hold
from hakam_projects.annotation import answers, blindness, items, keys
from hakam_projects.annotation.models import Item, Key
from hakam_projects.audit import log
from hakam_projects.database import query
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Layer, Member
from hakam_projects.refusals import Conflict


def lock(member: Member, item: Item) -> None:
    """For a transaction that is about to act on the item as an adjudicator."""
    task = item.task
    query(f"SELECT {corpus.unamended('%s')}", [member.project_id])
    item.refresh_from_db(from_queryset=Item.objects.select_for_update(no_key=True))
    item.task = task
    queue.admit(member, item)
    if item.state == Item.State.ASIDE:
        raise Conflict(_("This item is no part of the corpus."))
    if item.pending:
        consensus.settle(task, [item.pk])
        item.refresh_from_db(fields=["state"])


def check_version(item: Item, version: int) -> None:
    if version != item.version:
        raise Conflict(_("This item has had a new answer or decision since you opened it."))


def decide(
    member: Member,
    item: Item,
    version: int,
    answer: answers.Answer,
    reason: str = "",
    reasons: Mapping[str, str] | None = None,
) -> None:
    """`version` is the one that was shown, and `reasons` are by point. A repeat of the request saves nothing."""
    with transaction.atomic():
        lock(member, item)
        layers, reasons = list(item.task.layers.all()), reasons or {}
        text, found = items.passage(item), evidence.gather([item.pk])[item.pk]
        answer = _finished(answer, layers, found, text)
        answers.screened(answer, text, [layer.scheme() for layer in layers], item.task)
        standing = {key: ruling.value for key, ruling in found.rulings.items() if ruling.current}
        changed = [layer for layer in layers if layer.pk not in standing or standing[layer.pk] != answer[layer.name]]
        if reason and not changed and not item.gold.filter(current=True, reason=reason).exists():
            changed = layers
        if not changed and not item.review:
            return
        check_version(item, version)
        signed = {"decided_by": member, "guideline_version": member.project.guideline_version}
        item.gold.filter(LIVE, layer__in=changed).update(current=False, kept=False)
        made = []
        for layer in changed:
            sources, value = list(found.values(layer.name)), answer[layer.name]
            own = list(_decisions(item, layer, found, text, value, reasons, member.project.language))
            why = reason or " ".join(dict.fromkeys(each.reason for each in own if each.reason))
            Gold.objects.create(
                item=item, layer=layer, value=value, how=Gold.How.ADJUDICATED, sources=sources, reason=why, **signed
            )
            made += own
        _record(item, changed, made, reason, signed)
        log.record("gold", member.project, f"{item.place} decided", by=member.user)
        Item.objects.filter(pk=item.pk).update(
            state=Item.State.GOLD, closed=True, free=0, review=False, reopened=False, deferred=False,
            version=F("version") + 1,
        )  # fmt: skip
        for key in Key.objects.filter(item=item, from_gold=True):
            keys.correct(key, answer)
        item.disputes.all().delete()
        item.assignments.filter(recalled=True).update(recalled=False)
        Hold.objects.filter(item=item).delete()
        blindness.saw_items(member, [item.pk])
    enqueue("refresh", member.project_id, answers.REFRESH_DELAY)


def _finished(answer: answers.Answer, layers: list[Layer], found: Evidence, text: Passage) -> answers.Answer:
    ruled = {layer.name: [found.rulings[layer.pk].value] for layer in layers if layer.pk in found.rulings}

    def finish(scheme: Scheme, value: Any) -> Any:
        # Imported work may leave words out. The adjudicator need not fill in what nobody answered.
        claimed = list(map(scheme.kind.claims, [*found.values(scheme.name).values(), *ruled.get(scheme.name, [])]))
        blanks = set(scheme.kind.required(text, scheme)).difference(*claimed) if claimed else None
        return scheme.kind.finish(value, text, scheme, blanks=blanks)

    return answers.check(answer, [layer.scheme() for layer in layers], finish)


def draft(
    item: Item, layer: Layer, point: Point, chosen: Claims, authors: list[int], text: Passage, language: str
) -> Decision:
    """The record of a choice at a point, not yet signed. `authors` are those of the answers, in order."""
    scheme = layer.scheme()
    pattern = patterns.of(point, text, scheme, language)
    options = [option.claims for option in point.options]
    if chosen in options:
        side = pattern.sides[options.index(chosen)]
    else:
        side = patterns.sides([*options, chosen], pattern.extent, text, scheme, language)[-1]
    votes = [[authors[voter] for voter in option.voters if voter < len(authors)] for option in point.options]
    return Decision(
        item=item,
        layer=layer,
        digest=evidence.place(layer.pk, point),
        pattern=pattern_key(layer.pk, pattern),
        kind=pattern.difference,
        extent=pattern.extent,
        words=text.text[slice(*pattern.extent or (0, None))][: patterns.LONGEST],
        votes=[(each, people) for each, people in zip(pattern.sides, votes, strict=True) if people],
        side=side,
        choice=evidence.choice(chosen),
    )


def _decisions(
    item: Item, layer: Layer, found: Evidence, text: Passage, value: Any, reasons: Mapping[str, str], language: str
) -> Iterator[Decision]:
    """One for each disputed point, and for each place where the value departs from what was agreed."""
    scheme, values = layer.scheme(), found.values(layer.name)
    earlier = [] if values else found.earlier(layer.pk)
    comparison = evidence.weigh(found, layer.pk, scheme, item.task.consensus, earlier).comparison
    *given, final = scheme.kind.aligned([*values.values(), *earlier, value])
    agreed, points = comparison.agreed, {at: point for point in comparison.points for at in point.positions}
    overruled = {at for at in {*final, *agreed}.difference(points) if final.get(at) != agreed.get(at)} if given else ()
    for group in scheme.kind.rivals({*points, *overruled}):
        point = next((points[at] for at in group if at in points), None)
        if point is None:
            said = {at: agreed.get(at) for at in group}
            voters = [index for index, claims in enumerate(given) if all(claims.get(at) == said[at] for at in group)]
            point = Point(group, [Option(said, voters or [len(given)])])
        chosen = {at: final.get(at) for at in group if at in point.positions or final.get(at)}
        made = draft(item, layer, point, chosen, [found.authors[key] for key in values], text, language)
        made.reason = next(filter(None, (reasons.get(point_id(layer.pk, at)) for at in group)), "")
        yield made


def _record(item: Item, layers: list[Layer], made: list[Decision], reason: str, signed: dict[str, Any]) -> None:
    """A decision that is only confirmed keeps its author, time and reason."""
    standing = item.decisions.filter(layer__in=layers, standing=True)
    before = {(each.digest, each.choice): each for each in standing}
    confirmed, fresh = [], []
    for decision in made:
        same = before.get((decision.digest, decision.choice))
        if same and decision.reason in ("", same.reason):
            confirmed.append(same.pk)
        else:
            decision.reason = decision.reason or reason
            for name, value in signed.items():
                setattr(decision, name, value)
            fresh.append(decision)
    if before:
        standing.exclude(pk__in=confirmed).update(standing=False)
        standing.update(partial=False)
    Decision.objects.bulk_create(fresh)
