"""Figures with their targets, and the table that sets several runs side by side, worst gap first."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

SLACK = 1.5  # how far past linear, or past flat, a cost may grow from one size to the next
NOISE = 2  # seconds; under this a time is mostly start-up, and says nothing of growth


class Row(NamedTuple):
    work: str
    value: float
    unit: str
    target: float | None = None  # the most, or for a rate the least
    megabytes: float | None = None
    queries: int | None = None
    note: str = ""
    streams: bool = False  # its memory should stay flat

    @property
    def gap(self) -> float:
        """Over 1, the target is missed by this factor."""
        if self.target is None:
            return 0
        return self.target / self.value if self.unit in ("/s", "of its rate") else self.value / self.target

    def __str__(self) -> str:
        parts = [f"{_short(self.value)} {self.unit}".replace(" /", "/")]
        parts[0] += "" if self.target is None else f" (target {_short(self.target)})"
        parts += [f"{self.megabytes:.0f} MB"] if self.megabytes else []
        parts += [f"{self.queries} queries"] if self.queries else []
        return ", ".join(filter(None, [*parts, self.note]))


class Run(NamedTuple):
    database: str
    size: int

    def __str__(self) -> str:
        return f"{self.database}, {self.size:,}"


Results = Mapping[Run, Mapping[str, Row]]


def _short(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def growth(results: Results, constant: Sequence[str]) -> Iterator[tuple[Run, Row]]:
    """The targets that compare sizes. The work named in `constant` should cost the same at any size."""
    for database in {run.database for run in results}:
        runs = sorted(run for run in results if run.database == database)
        for small, large in pairwise(runs):
            for work, row in results[large].items():
                first, before = results[runs[0]].get(work), results[small].get(work)
                if first and work in constant:
                    yield large, Row(f"{work}: against the smallest size", row.value / first.value, "times", SLACK)
                if before and row.unit == "s" and before.value > NOISE:
                    scaled = row.value / before.value * small.size / large.size
                    yield large, Row(f"{work}: time for each sentence, against the size before", scaled, "times", SLACK)
                    if row.streams and row.megabytes and before.megabytes:
                        more = row.megabytes / before.megabytes
                        yield large, Row(f"{work}: memory, against the size before", more, "times", SLACK)


def table(results: Results) -> Iterator[str]:
    """The targets are set for PostgreSQL, so SQLite's gaps count only where it ran alone."""
    judged = [run for run in results if run.database == "PostgreSQL"] or list(results)
    works = dict.fromkeys(work for rows in results.values() for work in rows)
    gaps = {work: max((results[run][work].gap for run in judged if work in results[run]), default=0) for work in works}
    yield f"| Gap | Work | {' | '.join(map(str, results))} |"
    yield "|---" * (2 + len(results)) + "|"
    for work in sorted(works, key=lambda work: -gaps[work]):
        gap = f"**{gaps[work]:.2f}**" if gaps[work] > 1 else f"{gaps[work]:.2f}" if gaps[work] else ""
        yield f"| {gap} | {work} | {' | '.join(str(rows.get(work, '')) for rows in results.values())} |"
