"""How long work tells its caller how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Takes the share of the work that is done, from 0 to 1. It may raise to stop the work, so call it only where
# that can be left: inside a transaction, or between steps that each stand alone.
Progress = Callable[[float], None]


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
