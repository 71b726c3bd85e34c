"""What a lead, or the person, can do about someone's standing in a task."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hakam_projects.annotation import standings
from hakam_projects.annotation.models import Standing
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Member, Task


def act(caller: Member | None, person: Member, task: Task, action: str, quota: int | None = None) -> None:
    """`action` is retrain, admit or quota. Without a lead, a person can only retrain after a pause."""
    gate = task.standings.filter(member=person).values_list("gate", flat=True).first()
    may_retrain = action == "retrain" and gate in (Standing.Gate.PAUSED, Standing.Gate.TRAINING)
    if caller and not caller.may_lead and not may_retrain:
        raise standings.Stopped("lead", _("Only the project's leads can do this."))
    if action == "quota":
        task.standings.update_or_create(member=person, defaults={"quota": quota})
    elif action == "retrain" and not standings.has_material(task):
        raise ValidationError({"action": _("This task has no practice or test items. A lead can let you in again.")})
    else:
        standings.restart(person, task, train=action == "retrain")
    enqueue("refresh", task.project_id)
