"""What happens to a sentence's items when it is split, or joined with the next."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from hakam_corpus import mending
from hakam_corpus.document import Passage, Shape
from hakam_corpus.errors import AnswerError
from hakam_projects.adjudication import consensus
from hakam_projects.adjudication.models import LIVE, Gold
from hakam_projects.annotation import answers, items
from hakam_projects.annotation.answers import Answer
from hakam_projects.annotation.models import Annotation, Assignment, Exposure, Item, Key, Suggestion
from hakam_projects.mending.following import Affected, add_revisions, follow, outdate, touch
from hakam_projects.mending.values import through
from hakam_projects.projects.models import Sentence


def _copy(row: Any, **changes: Any) -> Any:
    values = {
        field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key
    }
    return type(row).objects.create(**values | changes)


def _settled(*locked: Item, text: Passage | None = None) -> None:
    items.lock(item.pk for item in locked)
    consensus.settle(locked[0].task, [item.pk for item in locked], {locked[0].pk: text} if text else None)
    for item in locked:
        item.refresh_from_db()


def split_item(item: Item, added: Sentence, text: Passage, word: int, affected: Affected) -> None:
    """The second half is a new item, with its part of everyone's answers and of the gold."""
    _settled(item)
    schemes = item.task.schemes()

    def half(which: int) -> Callable[[Answer], Answer]:
        return lambda answer: through(lambda whole: mending.cut(whole, word)[which], schemes, (text, answer))

    new = _copy(item, sentence_id=added.pk, position=added.position, returned=True, review=False)
    copies = {}
    for assignment in item.assignments.filter(state=Assignment.State.SUBMITTED):
        copy = _copy(assignment, item_id=new.pk, draft=assignment.draft and half(1)(assignment.draft))
        for old in assignment.annotations.order_by("id"):
            answer = half(1)(old.answer if old.carried is None else old.carried)
            copies[old.pk] = _copy(
                old, assignment_id=copy.pk, answer=answer, carried=None, source=Annotation.Source.MENDED
            ).pk
    for assignment in item.assignments.filter(draft__startswith="{").exclude(state=Assignment.State.SUBMITTED):
        _copy(assignment, item_id=new.pk, revision=0, draft=half(1)(assignment.draft), suggestion=None)
    for gold in item.gold.filter(LIVE):
        value = half(1)({gold.layer.name: gold.value})[gold.layer.name]
        _copy(gold, item_id=new.pk, value=value, sources=[copies[key] for key in gold.sources if key in copies])
    for exposure in item.exposures.all():
        _copy(exposure, item_id=new.pk)
    for suggestion in Suggestion.objects.filter(item=item):
        _copy(suggestion, item_id=new.pk, answer=half(1)(suggestion.answer))
    for key in Key.objects.filter(item=item):
        _copy(key, item_id=new.pk, answer=half(1)(key.answer))
    new.rounds.set(item.rounds.all())
    items.reseat(Item.objects.filter(pk=new.pk))
    follow(item.task, [item.pk], half(0), affected, review=True)
    touch([item.pk, new.pk] * bool(item.version), affected, review=True)
    outdate(item)


def history(item: Item) -> dict[str, Any]:
    """All that is known of an item, for when it is about to go."""
    return {
        "item": item.pk,
        "assignments": list(item.assignments.values()),
        "annotations": list(Annotation.objects.filter(assignment__item=item).values()),
        "gold": list(item.gold.values()),
        "decisions": list(item.decisions.values()),
        "referrals": list(item.referrals.values()),
    }


def join_items(
    item: Item, other: Item, texts: tuple[Passage, Passage], glue: Callable[..., Passage], affected: Affected
) -> None:
    """Someone who answered only one of the two gets that back as a draft. Gold stays where both had it."""
    _settled(item, other)
    apart = Assignment.objects.filter(item__in=[item, other]).exclude(purpose=Assignment.Purpose.MAIN)
    if apart.exists() or Key.objects.filter(item__in=[item, other]).exists():
        raise AnswerError(_("One of the two has served in a pilot, in training or as a check, so they stay apart."))
    schemes = item.task.schemes()

    def joined(first: Answer, second: Answer) -> Answer:
        return through(glue, schemes, (texts[0], first), (texts[1], second))

    def differing(first: Answer, second: Answer) -> int:
        whole = (scheme.name for scheme in schemes if scheme.kind.shape is Shape.FIELD)
        return sum(name in first and name in second and first[name] != second[name] for name in whole)

    latest = [
        {each.assignment.member_id: each for each in answers.current().filter(assignment__item=one)}
        for one in (item, other)
    ]
    both = latest[0].keys() & latest[1].keys()
    Annotation.objects.filter(assignment__item=item).update(carried={})
    for member in both:  # as blind as the later of the two
        latest[0][member].created_at = max(each[member].created_at for each in latest)
    renewed = add_revisions([(latest[0][member], joined(*(each[member].answer for each in latest))) for member in both])
    drafts = [
        {each.member_id: each.draft for each in one.assignments.filter(draft__startswith="{")} for one in (item, other)
    ]
    for member in {key for each in (*latest, *drafts) for key in each}:
        halves = [
            drafts[at].get(member) or (latest[at][member].answer if member in latest[at] else {}) for at in (0, 1)
        ]
        assignment, _made = item.assignments.get_or_create(
            member_id=member, defaults={"state": Assignment.State.LAPSED}
        )
        if member not in both and any(member in each for each in latest):
            affected.reopened += 1
            assignment.state = (
                Assignment.State.LAPSED if assignment.state == Assignment.State.SUBMITTED else assignment.state
            )
        assignment.draft = joined(*halves) if member not in both or any(member in each for each in drafts) else None
        assignment.save()
    affected.answers += len(both)
    affected.dropped += sum(differing(*(each[member].answer for each in latest)) for member in both)
    theirs = {gold.layer_id: gold for gold in other.gold.filter(current=True)}
    for gold in item.gold.filter(current=True):
        Gold.objects.filter(pk=gold.pk).update(current=False)
        if not (second := theirs.pop(gold.layer_id, None)):
            affected.withdrawn += 1
        else:
            affected.gold += 1
            affected.dropped += differing({gold.layer.name: gold.value}, {gold.layer.name: second.value})
            name, by_consensus = gold.layer.name, gold.how not in Gold.DECIDED
            value = joined({name: gold.value}, {name: second.value})[name]
            _copy(second if by_consensus else gold, item_id=item.pk, value=value, sources=list(renewed.values()))
    affected.withdrawn += len(theirs)
    item.gold.update(kept=False)
    item.assignments.exclude(state=Assignment.State.SUBMITTED).update(recalled=False, final=False)
    other.threads.update(item=item, extent=None)
    outdate(item)
    seen = [Exposure(member_id=each.member_id, item=item, first_at=each.first_at) for each in other.exposures.all()]
    Exposure.objects.bulk_create(seen, ignore_conflicts=True)
    offered = dict(Suggestion.objects.filter(item__in=[item, other]).values_list("item", "answer"))
    if offered:
        answer = joined(offered.get(item.pk, {}), offered.get(other.pk, {}))
        Suggestion.objects.update_or_create(item=item, defaults={"answer": answer})
    merged = Item.objects.filter(pk=item.pk)
    merged.update(closed=Item.State.GOLD == item.state == other.state and (item.closed or other.closed))
    items.reseat(merged, returned=True)
    affected.items += bool(item.version or other.version)
    touch([item.pk] * bool(item.version or other.version), affected, review=True)
    _settled(item, text=glue(*texts))
    if item.review and item.state == Item.State.OPEN:  # it is answered anew, so there is nothing to review
        affected.review = max(affected.review - 1, 0)
