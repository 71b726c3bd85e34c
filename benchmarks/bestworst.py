"""Best-worst: `python -m benchmarks.bestworst [speed] [project] [coverage]`. Times are one thread's CPU time."""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import choix
import click
import numpy as np
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from hakam_corpus.bestworst import UNNAMED, Answer, write_answers
from hakam_scoring.bestworst import Judgments, Method, annotators, design, position_bias, reliability, score
from hakam_scoring.bestworst.likelihoods import BradleyTerry
from hakam_scoring.bestworst.models import TOLERANCE
from hakam_scoring.bestworst.solver import gamma, minimise
from tests.support.bestworst import NOISE, implied_pairs, simulated
from tests.support.installation import Installation

MODELS = (Method.BRADLEY_TERRY, Method.PLACKETT_LUCE)
LOWEST, HIGHEST = 0.92, 0.97
# Items, judgments of each tuple, its size, the shape of the true scores, and studies to simulate.
STUDIES = (
    (12, 3, 4, "normal", 300),
    (50, 1, 4, "normal", 200),
    (300, 1, 4, "normal", 60),
    (300, 3, 4, "normal", 40),
    (300, 10, 4, "normal", 20),
    (5000, 3, 4, "normal", 4),
    (300, 3, 4, "uniform", 40),
    (300, 3, 4, "skewed", 40),
    (300, 3, 2, "normal", 40),
    (300, 1, 6, "normal", 30),
)
# A child's peak memory starts from that of its parent, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""
_JOB = """
from hakam.cli.database import opened
with opened():
    from hakam_projects.jobs import queue, running
    from hakam_projects.jobs.models import Job
    from hakam_projects.projects.models import Project
    running.run(job := queue.enqueue("ranking", Project.objects.get().pk))
    assert Job.objects.get(pk=job).state == "done"
"""


def _row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def _timed(work: Callable[..., Any], *arguments: Any, runs: int = 3, **options: Any) -> tuple[float, Any]:
    """The median."""
    seconds = []
    for _run in range(runs):
        fresh = [each.take(slice(None)) if isinstance(each, Judgments) else each for each in arguments]
        started = time.process_time()
        result = work(*fresh, **options)
        seconds.append(time.process_time() - started)
    return float(np.median(seconds)), result


def _process(*arguments: object, environment: Mapping[str, str] = os.environ) -> str:
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    printed = subprocess.check_output(command, env={**environment, "OPENBLAS_NUM_THREADS": "1"})
    return "{:.2f} s, {:.0f} MB".format(*map(float, printed.split()))


def _command(*arguments: object) -> str:
    return _process("-m", "hakam", "bws", *arguments)


def write_study(judgments: Judgments, listed: Path, answers: Path) -> None:
    ids = np.array([f"item{number}" for number in range(judgments.items)])
    listed.write_text("\n".join(ids))
    assert judgments.annotator is not None
    columns = [ids[each].tolist() for each in (judgments.tuples, judgments.best, judgments.worst)]
    rows = zip(*columns, judgments.annotator.tolist(), strict=True)
    with answers.open("w", newline="") as out:
        write_answers([Answer(row, {UNNAMED: (best, worst)}, f"p{who}") for row, best, worst, who in rows], out)


def _solver_alone(judgments: Judgments, penalty: float) -> object:
    return minimise(BradleyTerry(judgments), gamma(penalty), None, TOLERANCE)


def _beside_choix() -> None:
    """`mm_pairwise` is its only call for pairs that builds no matrix of items by items. More noise makes it faster."""
    click.echo("\nBradley-Terry on 10,000 items and 60,000 judgments. The target is 100 times as fast as choix.\n")
    _row("Study", "`mm_pairwise`", "The same work", "Also the penalty and intervals", "Largest difference")
    click.echo("|---" * 5 + "|")
    for noise, people in (("medium", 3), ("medium", 1), ("high", 3)):
        judgments = simulated(10_000, NOISE[noise], 1, people=people, appearances=24 // people)[1]
        whole, found = _timed(score, judgments, Method.BRADLEY_TERRY)
        pairs, alone = implied_pairs(judgments), _timed(_solver_alone, judgments, found.penalty)[0]
        peer, rough = _timed(choix.mm_pairwise, judgments.items, pairs, alpha=found.penalty, runs=1)
        exact = choix.mm_pairwise(judgments.items, pairs, initial_params=rough, alpha=found.penalty, tol=1e-10)
        ours = (f"{each:.3f} s, {peer / each:.0f} times" for each in (alone, whole))
        _row(f"{noise} noise, {people} to a tuple", f"{peer:.2f} s", *ours, f"{np.abs(found.score - exact).max():.0e}")


def _study_page(judgments: Judgments) -> object:
    return reliability(judgments), annotators(judgments), position_bias(judgments)


def speed() -> None:
    for items, targets in ((10_000, ("", "0.5 s")), (100_000, ("3 s", "8 s, 1 GB"))):
        judgments = simulated(items, NOISE["medium"], 1)[1]
        click.echo(f"\n| {items:,} items, {len(judgments):,} judgments | Result | Target |\n|---|---|---|")
        _row("Design", f"{_timed(design, items)[0]:.2f} s", targets[0])
        for method in Method:
            target = targets[1] if method is Method.PLACKETT_LUCE else ""
            _row(f"`{method}` with intervals", f"{_timed(score, judgments, method)[0]:.3f} s", target)
        _row("Reliability, annotators and positions", f"{_timed(_study_page, judgments, runs=1)[0]:.2f} s", "")
        with TemporaryDirectory() as folder:
            listed, answers, output = (Path(folder, name) for name in ("items.txt", "answers.csv", "output"))
            write_study(judgments, listed, answers)
            _row("`hakam bws tuples`", _command("tuples", listed, "--output", output), "")
            for method in Method:
                _row(
                    f"`hakam bws score`, {method}",
                    _command("score", answers, "--method", method, "--output", output),
                    "",
                )
    _beside_choix()


def project() -> None:
    """Whole processes on SQLite, each with its start. The job reads, scores, measures reliability and stores."""
    for items in (10_000, 100_000):
        judgments = simulated(items, NOISE["medium"], 1)[1]
        click.echo(f"\n| A project of {items:,} items and {len(judgments):,} judgments | Result |\n|---|---|")
        with TemporaryDirectory() as folder:
            hakam = Installation(folder, {})
            timed = partial(_process, environment=hakam.environment)
            listed, answers, output = (Path(folder, name) for name in ("items.txt", "answers.csv", "output"))
            write_study(judgments, listed, answers)
            hakam.run("project", "create", "p", "--template", "bws", "--overlap", 3)
            hakam.run("project", "set", "p", "design_seed=1", "method=plackett_luce")
            _row("`hakam import` of the items, with the design", timed("-m", "hakam", "import", "p", listed))
            _row("`hakam import` of the judgments", timed("-m", "hakam", "import", "p", answers))
            _row("The scoring job, plackett_luce", timed("-c", _JOB))
            command = ("-m", "hakam", "bws", "score", "--project", "p", "--output", output)
            _row("`hakam bws score --project`, plackett_luce", timed(*command))


def coverage() -> None:
    click.echo("\nHow often a 95% interval holds the true score, and Spearman's correlation with the true scores.\n")
    _row("Items", "People", "Size", "Scores", "Noise", "BT holds", "PL holds", "Counting", "BT", "PL", "Missed")
    click.echo("|---" * 11 + "|")
    for items, people, size, shape, repeats in STUDIES:
        for noise, spread in NOISE.items():
            held, ordered = defaultdict(list), defaultdict(list)
            for seed in range(1000, 1000 + repeats):
                truth, judgments = simulated(items, spread, seed, people=people, size=size, shape=shape)
                for method in Method:
                    found = score(judgments, method)
                    held[method].append(np.mean((found.low <= truth) & (truth <= found.high)))
                    ordered[method].append(spearmanr(found.score.round(7), truth).statistic)
            shares, orders = [np.mean(held[each]) for each in MODELS], [np.mean(ordered[each]) for each in Method]
            missed = ["coverage"] * (not LOWEST <= min(shares) <= max(shares) <= HIGHEST)
            missed += ["order"] * int(min(orders[1:]) <= orders[0])
            figures = [*(f"{each:.1%}" for each in shares), *(f"{each:.4f}" for each in orders)]
            _row(items, people, size, shape, noise, *figures, ", ".join(missed))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["speed", "project", "coverage"]))
def main(parts: tuple[str, ...]) -> None:
    with threadpool_limits(1):
        for part in (speed, project, coverage):
            if not parts or part.__name__ in parts:
                part()


if __name__ == "__main__":
    main()
