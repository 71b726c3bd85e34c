from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.projects.models import Project


class Report(models.Model):
    """The latest results of a project's progress and agreement jobs."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="report")
    progress = PackedField(default=dict)
    counted_at = models.DateTimeField(null=True)
    agreement = PackedField(default=dict)  # by layer name
    measured_at = models.DateTimeField(null=True)
