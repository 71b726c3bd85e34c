from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_noop

from hakam_corpus.translation import reworded

INTERRUPTED = gettext_noop("This job was interrupted %(count)d times.")
CANCELLED = gettext_noop("A lead cancelled this.")


class Job(models.Model):
    """One piece of background work. The row, not the broker's message, is what makes sure that it happens."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=30)  # a key of settings.HAKAM_JOBS
    subject = models.BigIntegerField()  # the id of what it works on
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    due_at = models.DateTimeField(
        default=timezone.now
    )  # when it may start; once running, when its lease ends; then when it ended
    started_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    seconds = models.FloatField(default=0)  # how long it ran
    language = models.CharField(max_length=10, default="en")  # of the request that asked for it
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "subject"], condition=models.Q(state="queued"), name="one_queued_job"
            )
        ]
        indexes = [
            models.Index(fields=["state", "due_at"], name="due_jobs"),
            models.Index(fields=["subject", "kind", "id"], name="jobs_by_subject"),
        ]

    @property
    def problem(self) -> str:
        """Its error, in the reader's language."""
        return reworded(self.error, INTERRUPTED)

    @property
    def unfinished(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)
