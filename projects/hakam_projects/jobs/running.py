"""Claiming and running jobs. A job whose worker died is claimed again when its lease ends."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from hakam_projects.jobs import progress, queue
from hakam_projects.jobs.models import CANCELLED, INTERRUPTED, Job
from hakam_projects.languages import speaking

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=settings.HAKAM_JOB_LEASE)
MOST_ATTEMPTS = 3
KEEP_FINISHED = timedelta(hours=1)


def _unheld() -> QuerySet[Job]:
    """Work that nobody is doing. Runs of the same work take turns, or a slow one would fill every process."""
    held = Job.objects.filter(
        kind=OuterRef("kind"), subject=OuterRef("subject"), state=Job.State.RUNNING, due_at__gt=timezone.now()
    )
    free = Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, due_at__lte=timezone.now())
    return Job.objects.filter(free, ~Exists(held))


def due(*, short: bool | None = None) -> list[int]:
    jobs = _unheld().filter(due_at__lte=timezone.now())
    if short is not None:
        jobs = jobs.filter(Q(kind__in=settings.HAKAM_SHORT_JOBS, _negated=not short))
    return list(jobs.order_by("due_at").values_list("id", flat=True))


def is_short(job_id: int) -> bool:
    return Job.objects.filter(pk=job_id, kind__in=settings.HAKAM_SHORT_JOBS).exists()


def forget_finished() -> None:
    Job.objects.filter(state=Job.State.DONE, due_at__lt=timezone.now() - KEEP_FINISHED).delete()


class _GivenWay(Exception):
    pass


def _give_way(job: Job) -> None:
    """A long job that can resume where it stopped goes to the back of the queue, when someone waits for a slot."""
    if job.kind in settings.HAKAM_PATIENT_JOBS:
        others = Job.objects.exclude(kind__in=[*settings.HAKAM_SHORT_JOBS, *settings.HAKAM_PATIENT_JOBS])
        if others.filter(state=Job.State.QUEUED, due_at__lte=timezone.now()).exists():
            raise _GivenWay


def run(job_id: int) -> None:
    """Does nothing if the job is finished, or another worker holds it or the same work."""
    now, wanted = timezone.now(), _unheld().filter(pk=job_id)
    if not wanted.update(state=Job.State.RUNNING, started_at=now, due_at=now + LEASE, attempts=F("attempts") + 1):
        return
    job = Job.objects.get(pk=job_id)
    mine = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempts=job.attempts)
    if job.attempts > MOST_ATTEMPTS:
        mine.update(state=Job.State.FAILED, error=INTERRUPTED % {"count": MOST_ATTEMPTS})
        return
    try:
        if progress.stopping(job_id):  # its worker died first
            raise progress.Cancelled
        with _lease_kept(mine), speaking(job.language if job.kind in settings.HAKAM_PERSONAL_JOBS else "en"):
            import_string(settings.HAKAM_JOBS[job.kind])(
                job.subject, progress.reporter(job_id, partial(_give_way, job))
            )
    except (OperationalError, InterfaceError):
        logger.exception("Job %d lost the database. It runs again when its lease ends.", job_id)
        return
    except _GivenWay:
        queue.enqueue(job.kind, job.subject, 1)
        mine.update(state=Job.State.DONE, due_at=timezone.now())
    except progress.Cancelled:
        mine.update(state=Job.State.CANCELLED, error=CANCELLED)
    except PermissionDenied as refusal:
        mine.update(state=Job.State.FAILED, error=str(refusal))
    except Exception as error:
        logger.exception("Job %d (%s) failed.", job_id, job.kind)
        cause = gettext_noop("Something went wrong in Hakam. The server's log has the details.")
        mine.update(state=Job.State.FAILED, error=(isinstance(error, OSError) and error.strerror) or cause)
    else:
        ended = timezone.now()
        mine.update(state=Job.State.DONE, due_at=ended, seconds=(ended - now).total_seconds())
    progress.forget(job_id)
    for waiting in _unheld().filter(kind=job.kind, subject=job.subject, due_at__lte=timezone.now()):
        queue.announce(waiting.pk)


@contextmanager
def _lease_kept(job: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError):
                job.update(due_at=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
