"""How far a running job has got.

It is kept in the cache rather than on the job's row, because an import is one transaction, and SQLite
lets nobody else write, or see its writes, until that ends.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from django.core.cache import cache

# Takes the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


def silent(share: float) -> None:
    """For callers that show no progress."""


def reporter(job_id: int) -> Progress:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.25:
            last = time.monotonic()
            with suppress(OSError):  # a full disk may stop the bar, but not the work
                cache.set(f"progress:{job_id}", min(share, 1), timeout=3600)

    return report


def of(job_id: int | None) -> float:
    return float(cache.get(f"progress:{job_id}", 0))
