from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Project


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
