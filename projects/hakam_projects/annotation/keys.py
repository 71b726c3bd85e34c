"""Right answers, for practice, tests and hidden checks."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hakam_projects.annotation import blindness
from hakam_projects.annotation.models import Item, Key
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
    Key.objects.filter(item__in=item_ids, from_gold=True).exclude(use=Key.Use.EXAMPLE).delete()


def retire(locked: Item) -> None:
    """The guidelines will tell everyone the item's answer, so it is never a check. If it has gold, that closes it."""
    Key.objects.update_or_create(
        item=locked,
        defaults={"use": Key.Use.EXAMPLE},
        create_defaults={"use": Key.Use.EXAMPLE, "task": locked.task, "answer": {}},
    )
    if Item.objects.filter(pk=locked.pk, state=Item.State.GOLD).update(closed=True, free=0):
        for person in Member.objects.filter(assignments__item=locked).distinct():
            blindness.saw_gold(person, [locked.pk])
