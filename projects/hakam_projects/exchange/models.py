from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models

from hakam_projects.database import PackedField
from hakam_projects.jobs import progress
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Member


class Transfer(models.Model):
    """An import or export that a lead asked for, and that a job carries out."""

    class State(models.TextChoices):
        PREVIEWING = "previewing"
        PREVIEWED = "previewed"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    key = models.UUIDField(default=uuid4)  # names its folder
    options = PackedField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    report = PackedField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT) / self.key.hex

    @property
    def problem(self) -> str:
        """Why the file was refused, or why its job broke off."""
        return self.error or (self.job.problem if self.job else "")

    @property
    def status(self) -> str:
        return self.State.FAILED if self.problem else self.state

    @property
    def working(self) -> bool:
        return self.status in (self.State.PREVIEWING, self.State.RUNNING)

    @property
    def progress(self) -> float:
        return progress.of(self.job_id) if self.working else 1


class Import(Transfer):
    files = PackedField(default=list)  # their names; in the folder they are numbered


class Export(Transfer):
    work_of = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")  # None for gold

    @property
    def path(self) -> Path:
        return self.folder / "export"
