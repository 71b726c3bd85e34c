"""Right answers, for practice, tests and hidden checks."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus.comparison import score
from hakam_projects.annotation import blindness
from hakam_projects.annotation.models import Annotation, Assignment, Item, Key
from hakam_projects.projects.models import Member, Task

MOST_IN_TRAINING = 1000
MOST_CHECKS = 20_000


def check_number(task: Task) -> None:
    """Call it before the transaction that added keys ends."""
    if task.keys.filter(use__in=[Key.Use.PRACTICE, Key.Use.TEST]).count() > MOST_IN_TRAINING:
        raise ValidationError(_("A task's training holds at most %(most)d items.") % {"most": MOST_IN_TRAINING})
    if task.keys.filter(use=Key.Use.CHECK).count() > MOST_CHECKS:
        raise ValidationError(_("A task holds at most %(most)d hidden checks.") % {"most": MOST_CHECKS})


def forget_gold(item_ids: Sequence[int]) -> None:
    """Nobody is judged by gold that has been taken back."""
    lost = Key.objects.filter(item__in=item_ids, from_gold=True).exclude(use=Key.Use.EXAMPLE)
    if found := list(lost.values_list("item", flat=True)):
        Assignment.objects.filter(item__in=found, purpose=Assignment.Purpose.CHECK).update(score=None)
        lost.delete()


def correct(key: Key, answer: dict[str, Any]) -> None:
    """Those who had it as a check are scored again, on their first answer."""
    key.answer, schemes = answer, key.task.schemes()
    key.save()
    first = Annotation.objects.filter(
        assignment__item=key.item_id, assignment__purpose=Assignment.Purpose.CHECK, revision=1
    )
    for assignment, given, carried in first.values_list("assignment", "answer", "carried"):
        if carried != {}:  # or else mending has replaced it, and its score stays
            Assignment.objects.filter(pk=assignment).update(score=score(carried or given, answer, schemes))


def retire(locked: Item) -> None:
    """The guidelines will tell everyone the item's answer, so it is never a check. If it has gold, that closes it."""
    key = Key.objects.filter(item=locked).first() or Key(item=locked, task=locked.task, answer={})
    key.use, key.quoted_at = Key.Use.EXAMPLE, key.quoted_at or timezone.now()
    key.save()
    if Item.objects.filter(pk=locked.pk, state=Item.State.GOLD).update(closed=True, free=0):
        for person in Member.objects.filter(assignments__item=locked).distinct():
            blindness.saw_gold(person, [locked.pk])
