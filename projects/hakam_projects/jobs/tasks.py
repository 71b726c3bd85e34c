"""The Celery application. Without Redis, `work_alone` calls the same task."""

import logging
import time

from celery import Celery
from django.db import DatabaseError, close_old_connections

logger = logging.getLogger(__name__)

app = Celery("hakam")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="hakam.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    from hakam_projects.jobs import running  # Celery loads this module before Django's apps

    running.run(job_id)


@app.task(name="hakam.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    """No broker promptly repeats the task of a killed worker, and a message may never have been sent."""
    from hakam_projects.jobs import queue, running

    for job_id in running.due():
        queue.announce(job_id)
    running.forget_finished()


def work_alone() -> None:
    from hakam_projects.jobs import running

    while True:
        try:
            if jobs := running.due():
                run_job(jobs[0])
                running.forget_finished()
                continue
        except DatabaseError:
            logger.exception("The worker cannot reach the database.")
            close_old_connections()
            time.sleep(5)
        time.sleep(0.2)
