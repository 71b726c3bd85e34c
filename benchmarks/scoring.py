"""Statistics beside the libraries that people use now: `python -m benchmarks.scoring`."""

import time
from collections.abc import Callable
from itertools import combinations
from typing import Any

import click
import krippendorff
import numpy as np
from nltk.metrics import AnnotationTask
from sklearn.metrics import cohen_kappa_score
from threadpoolctl import threadpool_limits

from hakam_scoring import Ratings, alpha_nominal, dawid_skene, pairwise_kappa
from hakam_scoring.estimate import RESAMPLES, Ints, samples

_dice = np.random.default_rng(7)


def _table(units: int, raters: int, labels: int) -> Ints:
    truth = _dice.integers(labels, size=(units, 1))
    return np.where(_dice.random((units, raters)) < 0.75, truth, _dice.integers(labels, size=(units, raters)))


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    samples.cache_clear()
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def _row(title: str, name: str, peer: tuple[float, Any], work: Callable[[], Any], tolerance: float = 1e-9) -> None:
    seconds, result = sorted((_timed(work) for _ in range(3)), key=lambda each: each[0])[1]
    if not np.allclose(result, peer[1], rtol=0, atol=tolerance):
        raise SystemExit(f"{title}: {result} differs from {peer[1]}")
    click.echo(f"| {title} | {name} {peer[0]:.2f} s | {seconds:.3f} s | {peer[0] / seconds:.0f} times |")


def _nltk(rows: list[list[str]]) -> tuple[float, Any]:
    triples = [(rater, unit, label) for unit, row in enumerate(rows) for rater, label in enumerate(row)]
    return _timed(lambda: AnnotationTask(triples).alpha())


def _spelled(table: Ints) -> list[list[str]]:
    return [[f"label{code}" for code in row] for row in table.tolist()]


def main() -> None:
    alpha_nominal(Ratings.from_codes(_table(10, 2, 2)))  # loads SciPy
    click.echo("| Work | Peer | Hakam | As fast |\n|---|---|---|---|")
    large = _table(1_000_000, 3, 5)
    rows = _spelled(large)
    peer = _nltk(rows)
    _row("Alpha, 1M units by 3, from codes", "nltk", peer, lambda: alpha_nominal(Ratings.from_codes(large)).value)
    _row("The same from strings", "nltk", peer, lambda: alpha_nominal(Ratings.from_table(rows)).value)
    wide = _table(100_000, 3, 5000)
    _row(
        "Alpha, 100k units, 5,000 labels",
        "nltk",
        _nltk(_spelled(wide)),
        lambda: alpha_nominal(Ratings.from_codes(wide)).value,
    )

    small = _table(10_000, 3, 5)

    def resampled() -> Any:
        draws = (small[_dice.integers(len(small), size=len(small))].T for _ in range(RESAMPLES))
        return np.percentile([krippendorff.alpha(each, level_of_measurement="nominal") for each in draws], [2.5, 97.5])

    def interval() -> Any:
        found = alpha_nominal(Ratings.from_codes(small))
        return found.low, found.high

    _row("1,000 resamples of 10k units", "krippendorff", _timed(resampled), interval, 0.004)
    crowd = _table(2000, 50, 5)
    peer = _timed(lambda: [cohen_kappa_score(a, b) for a, b in combinations(crowd.T, 2)])
    _row(
        "Kappa for all pairs of 50, 2,000 units",
        "scikit-learn",
        peer,
        lambda: list(pairwise_kappa(Ratings.from_codes(crowd)).values()),
    )
    votes = _table(100_000, 5, 5)
    seconds = sorted(_timed(lambda: dawid_skene(Ratings.from_codes(votes)))[0] for _ in range(3))[1]
    click.echo(f"| Dawid-Skene, 100k units by 5 | | {seconds:.3f} s | |")


with threadpool_limits(1):
    main()
