from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from hakam_projects.database import PackedField
from hakam_projects.jobs import progress
from hakam_projects.jobs.models import Job
from hakam_projects.projects.models import Member, Project


class CorpusCheck(models.Model):
    """The latest check of a project's text."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="corpus_check")
    options = PackedField(default=dict)  # window, script and script_share
    result = PackedField(default=dict)  # items, script and apostrophes
    open = PackedField(default=dict)  # by problem: the texts that have it and are not set aside
    error = models.TextField(blank=True)
    made_at = models.DateTimeField(null=True)


class Finding(models.Model):
    """Texts are named by the position of their first sentence."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings", db_index=False)
    problem = models.CharField(max_length=20)
    position = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()  # the position of its last sentence
    other = models.PositiveBigIntegerField(null=True)
    detail = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["project", "problem", "position"], name="findings_in_order")]


class Work(models.Model):
    """Something that a job makes, in a folder of its own."""

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    key = models.UUIDField(default=uuid4)
    options = PackedField(default=dict)
    result = PackedField(default=None)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def problem(self) -> str:
        return self.error or (self.job.problem if self.job and not self.finished_at else "")

    @property
    def status(self) -> str:
        return "failed" if self.problem else "done" if self.finished_at else "running"

    @property
    def progress(self) -> float:
        return 1 if self.finished_at else progress.of(self.job_id)


class Release(Work):
    """A snapshot of gold that never changes. Its `result` is the manifest without its long lists."""

    class Sharing(models.TextChoices):
        LEADS = "leads", _("Only leads can download it")
        SEALED = "sealed", _("Members get train and dev, and the test set is sealed")
        OPEN = "open", _("Members get all of it")

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=60)
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.LEADS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_name")]

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT) / "releases" / self.key.hex

    @property
    def contents(self) -> Path:
        """What `hakam verify` takes."""
        return self.folder / "release"

    def archive(self, *, whole: bool) -> Path:
        return self.folder / ("whole.zip" if whole else "sealed.zip")


class Trial(Work):
    """Something that was run on a release. Evaluations are its log of who scored what against the test set."""

    class Kind(models.TextChoices):
        EVALUATE = "evaluate", _("Evaluation")
        LEAKS = "leaks", _("Leak check against outside text")
        VERIFY = "verify", _("Verification")
        FERTILITY = "fertility", _("Tokens per word")

    release = models.ForeignKey(Release, models.CASCADE, related_name="trials")
    kind = models.CharField(max_length=10, choices=Kind)
    file = models.TextField(blank=True)  # the name of what was uploaded

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT) / self.key.hex


class Download(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="downloads")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    whole = models.BooleanField()  # with the test set's gold
    created_at = models.DateTimeField(auto_now_add=True)
