from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.jobs import progress
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Member, Project


class Mend(models.Model):
    """One change to a layer, a label or text, with what it replaced."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="mends")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    change = PackedField()
    before = PackedField(default=None)  # the old layer or sentences, and the history of an item that a join removed
    affected = PackedField(default=None)  # None until it has been applied
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def of_layer(self) -> bool:
        """Such a change leaves answers and gold as they are."""
        return "set" in self.change

    @property
    def progress(self) -> float:
        return progress.of(self.job_id)

    @property
    def problem(self) -> str:
        return self.error or (self.job.problem if self.job else "")
