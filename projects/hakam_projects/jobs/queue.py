"""Asking for background work."""

import logging
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language

from hakam_projects.database import query, timestamp
from hakam_projects.jobs import progress
from hakam_projects.jobs.models import CANCELLED, Job

logger = logging.getLogger(__name__)

REST = 8  # times as long as the last run took
BUSY_REST = 24  # the same while answers keep coming, since all kinds together would take a third of a core
LONGEST_REST = 120  # seconds


def enqueue(kind: str, subject: int, delay: float = 0) -> int:
    """The id of a job that will start after now. A burst of requests for the same work shares one job.

    Call it after the commit of what the job is to see, unless the subject itself is new.
    """
    while True:
        if waiting := query(
            "SELECT id FROM jobs_job WHERE kind = %s AND subject = %s AND state = 'queued'", [kind, subject]
        ):
            return int(waiting[0][0])
        now = timezone.now()
        added = query(
            """INSERT INTO jobs_job (kind, subject, state, due_at, attempts, seconds, error, created_at, language)
               VALUES (%s, %s, 'queued', %s, 0, 0, '', %s, %s) ON CONFLICT DO NOTHING RETURNING id""",
            [kind, subject, timestamp(now + timedelta(seconds=delay)), timestamp(now), get_language()],
        )
        if added:
            transaction.on_commit(partial(announce, added[0][0], delay))
            return int(added[0][0])


def enqueue_rested(kind: str, subject: int) -> None:
    """For work that rereads a whole project. It rests between runs, so that a busy project cannot occupy a worker."""
    jobs = Job.objects.filter(kind=kind, subject=subject)
    recent = list(jobs.filter(state=Job.State.DONE).order_by("-id")[:3])
    last = recent[0] if recent else None
    rested = (timezone.now() - last.due_at).total_seconds() if last and not jobs.filter(state=Job.State.RUNNING) else 0
    soon = timezone.now() + timedelta(seconds=2)
    rest = REST * last.seconds if last else 0
    if len(recent) == 3 and Job.objects.filter(kind="refresh", state=Job.State.QUEUED, due_at__lte=soon).exists():
        rest = max(rest, BUSY_REST * min(each.seconds for each in recent))  # a first run also loads its libraries
    enqueue(kind, subject, min(max(0, rest - rested), LONGEST_REST))


def announce(job_id: int, delay: float = 0) -> None:
    """Tell the Celery workers. If they cannot be told, or it is not due for long, a sweep finds the row."""
    if not settings.REDIS_URL or delay > LONGEST_REST:
        return
    from kombu.exceptions import OperationalError

    from hakam_projects.jobs.tasks import run_job

    try:
        run_job.apply_async([job_id], countdown=delay or None, retry=False)
    except OperationalError:
        logger.warning("Redis cannot be reached; job %d waits for the next sweep.", job_id)


def retry(job: Job) -> None:
    """A failed job keeps its row, which its import or export points to, unless the same work is queued already."""
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    try:
        with transaction.atomic():
            if failed.update(state=Job.State.QUEUED, due_at=timezone.now(), attempts=0, error=""):
                transaction.on_commit(partial(announce, job.pk))
    except IntegrityError:
        failed.update(state=Job.State.DONE, error="")


def cancel(job: Job) -> None:
    """One that is running stops when it next reports its progress."""
    waiting = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
    if job.state == Job.State.QUEUED and waiting.update(state=Job.State.CANCELLED, error=CANCELLED):
        return
    if job.unfinished:
        progress.stop(job.pk)


def busy(subject: int, *kinds: str) -> bool:
    return Job.objects.filter(kind__in=kinds, subject=subject, state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists()
