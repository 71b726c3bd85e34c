from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Layer, Member, Task


class Screening(models.Model):
    """The latest run of a task's rules over its gold and imported answers."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="screening")
    checked = models.PositiveIntegerField()  # golds and answers
    counts = PackedField()  # each broken rule's wording -> how often
    findings = PackedField()  # the first of them
    made_at = models.DateTimeField(auto_now=True)


class Resending(models.Model):
    """The items with some labels go back to their annotators, after a change of the guidelines."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="resendings")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    labels = PackedField()
    comment = models.TextField()
    items = models.PositiveIntegerField(null=True)  # once it is done
    unanswerable = models.PositiveIntegerField(default=0)  # items whose authors have left, or have no account
    created_at = models.DateTimeField(auto_now_add=True)
