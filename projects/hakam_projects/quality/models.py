from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Layer, Member, Project, Task


class Report(models.Model):
    """The latest counts of a project's progress."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="report")
    progress = PackedField(default=dict)
    counted_at = models.DateTimeField(null=True)


class Measurement(models.Model):
    """The latest agreement figures on a selection of a project's answers."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="measurements", db_index=False)
    selection = models.TextField(blank=True)  # as a query string; empty for all answers
    layers = PackedField(default=dict)  # by name
    examples = PackedField(default=dict)  # by layer name: [label, label, number of items, the ids of the last]
    measured_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "selection"], name="one_measurement")]


class Profile(models.Model):
    """The latest figures on one person's work."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="profile")
    tasks = PackedField(default=dict)  # by task id
    measured_at = models.DateTimeField(auto_now=True)


class Alert(models.Model):
    """Something that a lead should look into. It ends when its cause does."""

    class Kind(models.TextChoices):
        DROP = "drop"
        DRIFT = "drift"
        STALLED = "stalled"
        FAST = "fast"
        CONSTANT = "constant"
        PAUSED = "paused"
        FAILED = "failed"
        UNCHECKED = "unchecked"
        UNTAUGHT = "untaught"

    task = models.ForeignKey(Task, models.CASCADE, related_name="alerts")
    kind = models.CharField(max_length=10, choices=Kind)
    layer = models.ForeignKey(Layer, models.CASCADE, null=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="alerts")
    number = models.PositiveIntegerField(default=0)  # tells one drop of a layer from the next
    figures = PackedField(default=dict)
    dismissed = models.BooleanField(default=False)
    mailed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)
