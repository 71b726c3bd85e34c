"""How far a running job has got, and whether someone wants it to stop.

Both are kept in the cache rather than on the job's row, because an import is one transaction, and SQLite
lets nobody else write, or see its writes, until that ends.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from django.core.cache import cache

T = TypeVar("T")

# Takes the share of the work that is done, from 0 to 1. It may raise `Cancelled`, so call it only where the work
# can be left: inside a transaction, or between steps that each stand alone.
Progress = Callable[[float], None]

INTERVAL = 0.25  # seconds
KEPT = 24 * 3600


class Cancelled(Exception):
    pass


def silent(share: float) -> None:
    """For callers that show no progress."""


def part(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def steps(progress: Progress, work: Iterable[T]) -> Iterator[tuple[T, Progress]]:
    """Each of a few pieces of work, with an equal part of the bar."""
    pieces = list(work)
    return ((each, part(progress, at / len(pieces), (at + 1) / len(pieces))) for at, each in enumerate(pieces))


def along(progress: Progress, rows: Iterable[T], total: int) -> Iterator[T]:
    """The rows, of which about `total` are expected."""
    rest, done = iter(rows), 0
    while batch := list(islice(rest, 1000)):
        yield from batch
        done += len(batch)
        progress(done / max(total, done))


def reporter(job_id: int, also: Callable[[], None]) -> Progress:
    """`also` is called with each report that is not too soon after the last."""
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last >= INTERVAL:
            last = time.monotonic()
            with suppress(OSError):  # a full disk may stop the bar, but not the work
                cache.set(f"progress:{job_id}", min(share, 1), KEPT)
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
