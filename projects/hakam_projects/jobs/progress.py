"""How far a running job has got, and whether someone wants it to stop.

Both are kept in the cache rather than on the job's row, because an import is one transaction, and SQLite
lets nobody else write, or see its writes, until that ends.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from django.core.cache import cache

from hakam_corpus.progress import Progress

INTERVAL = 0.25  # seconds
KEPT = 24 * 3600


class Cancelled(Exception):
    pass


def reporter(job_id: int, also: Callable[[], None]) -> Progress:
    """`also` is called with each report that is not too soon after the last."""
    last, most = time.monotonic(), 0.0

    def report(share: float) -> None:
        nonlocal last, most
        if time.monotonic() - last >= INTERVAL:
            last, most = time.monotonic(), max(most, share)  # a file may be read twice
            with suppress(OSError):  # a full disk may stop the bar, but not the work
                cache.set(f"progress:{job_id}", min(most, 1), KEPT)
            if stopping(job_id):
                raise Cancelled
            also()

    return report


def of(job_id: int | None) -> float:
    return float(cache.get(f"progress:{job_id}", 0))


def stop(job_id: int) -> None:
    cache.set(f"stop:{job_id}", True, KEPT)


def stopping(job_id: int) -> bool:
    return f"stop:{job_id}" in cache


def forget(job_id: int) -> None:
    """A restored backup may give the id to another job."""
    with suppress(OSError):
        cache.delete_many([f"progress:{job_id}", f"stop:{job_id}"])
