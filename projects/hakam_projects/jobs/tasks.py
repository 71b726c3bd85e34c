"""The Celery application. Without Redis, `work_alone` runs the same jobs."""

import logging
import threading
import time
from typing import Any

from celery import Celery, signals
from django.db import Error, connection

from hakam_projects.jobs import workers

logger = logging.getLogger(__name__)

app = Celery("hakam")
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_logging(**_details: Any) -> None:
    """With a receiver here, Celery leaves the logs as the settings have them."""


@signals.celeryd_after_setup.connect  # type: ignore[untyped-decorator]
def _started(instance: Any, **_details: Any) -> None:
    workers.share_out(instance.concurrency)
    workers.keep_pulse()


@app.task(name="hakam.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    """A long job that finds no slot stays queued, and is announced again when one ends, or by a sweep."""
    from hakam_projects.jobs import queue, running  # Celery loads this module before Django's apps

    if running.is_short(job_id):
        running.run(job_id)
        return
    with workers.long_slot() as free:
        if not free:
            return
        running.run(job_id)
    for waiting in running.due(short=False)[:1]:
        queue.announce(waiting)


@app.task(name="hakam.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    """No broker promptly repeats the task of a killed worker, and a message may never have been sent."""
    from hakam_projects.jobs import queue, running

    for job_id in running.due():
        queue.announce(job_id)
    running.forget_finished()


def work_alone() -> None:
    """One thread takes the short jobs, and one the long."""
    workers.keep_pulse()
    threading.Thread(target=_poll, kwargs={"short": False}, daemon=True).start()
    _poll(short=True)


def _poll(*, short: bool) -> None:
    from hakam_projects.jobs import running

    while True:
        try:
            if jobs := running.due(short=short):
                running.run(jobs[0])
                running.forget_finished()
                continue
        except Error:
            logger.exception("The worker cannot use the database.")
            connection.close()
            time.sleep(2)
        time.sleep(0.2)
