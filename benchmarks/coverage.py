"""How often the 95% intervals hold the true value: `python -m benchmarks.coverage`.

Simulated annotators err more in some sentences than in others. The truth is the figure on a very large sample.
"""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import click
import numpy as np
from threadpoolctl import threadpool_limits

from hakam_scoring import AttachmentCounts, CoreferenceCounts, Estimate, Ratings, SpanCounts, Unitizing, measures
from hakam_scoring.estimate import Floats, Ints

Dice = np.random.Generator
Figures = dict[str, Estimate]
LOWEST, HIGHEST = 0.93, 0.97


def _sentences(dice: Dice, items: int, shortest: int, longest: int) -> tuple[Ints, Floats]:
    """Each unit's item, and its chance of an error, which the whole item shares."""
    item = np.arange(items).repeat(dice.integers(shortest, longest + 1, size=items))
    return item, dice.beta(1, 5, size=items)[item]


def _labelled(dice: Dice, slips: Floats, shares: list[float], raters: int) -> Ints:
    truth, guesses = (dice.choice(len(shares), size=(len(slips), width), p=shares) for width in (1, raters))
    return np.where(dice.random(guesses.shape) < slips[:, None], guesses, truth)


def labels(dice: Dice, items: int) -> Figures:
    return measures(Ratings.from_codes(_labelled(dice, _sentences(dice, items, 1, 1)[1], [0.5, 0.3, 0.2], 2), range(3)))


def tags(dice: Dice, items: int) -> Figures:
    item, slips = _sentences(dice, items, 5, 25)
    words = Ratings.from_codes(_labelled(dice, slips, [0.35, 0.2, 0.15, 0.1, 0.1, 0.05, 0.05], 2))
    return measures(Ratings(item[words.unit], words.unit, words.rater, words.category, range(7)))


def scales(dice: Dice, items: int) -> Figures:
    """Three annotators, with a tenth of the ratings missing."""
    table = np.clip(np.rint(dice.normal(2, 1.1, (items, 1)) + dice.normal(0, 0.6, (items, 3))), 0, 4).astype(int)
    return measures(Ratings.from_codes(np.where(dice.random(table.shape) < 0.1, -1, table), range(1, 6)), "ratio")


def label_sets(dice: Dice, items: int) -> Figures:
    table = _labelled(dice, _sentences(dice, items, 1, 1)[1][:, None].repeat(4), [0.6, 0.4], 2).reshape(items, 4, 2)
    sets = [{bit for bit in range(4) if code >> bit & 1} for code in range(16)]
    return measures(Ratings.from_codes((table << np.arange(4)[:, None]).sum(axis=1), sets), "sets")


def _by_item(item: Ints, table: Ints) -> list[list[list[int]]]:
    edges = np.flatnonzero(np.diff(item, prepend=-1, append=-1))
    return [table[start:end].T.tolist() for start, end in pairwise(edges)]


def spans(dice: Dice, items: int) -> Figures:
    """In each place: no name, or one of two labels with one of two lengths."""
    item, slips = _sentences(dice, items, 2, 6)
    counts, unitizing = SpanCounts(), Unitizing()
    for answers in _by_item(item, _labelled(dice, slips, [0.4, 0.2, 0.15, 0.15, 0.1], 2)):
        marked = [
            [(20 * at, 20 * at + 6 + 5 * (code > 2), "AB"[code % 2]) for at, code in enumerate(own) if code]
            for own in answers
        ]
        counts.add(marked)
        unitizing.add(20 * len(answers[0]), dict(enumerate(marked)))
    return counts.estimates() | {"alpha_unitizing": unitizing.alphas()[0]}


def trees(dice: Dice, items: int) -> Figures:
    item, slips = _sentences(dice, items, 5, 25)
    counts = AttachmentCounts()
    for answers in _by_item(item, _labelled(dice, slips, [1 / 12] * 12, 2)):
        counts.add([{word: divmod(code, 3) for word, code in enumerate(own)} for own in answers])
    return counts.estimates()


def chains(dice: Dice, items: int) -> Figures:
    item, slips = _sentences(dice, items, 8, 20)
    counts = CoreferenceCounts()
    for answers in _by_item(item, _labelled(dice, slips, [0.2, 0.4, 0.2, 0.1, 0.1], 2)):
        counts.add(
            [[[at for at, code in enumerate(own) if code == chain] for chain in set(own) - {0}] for own in answers]
        )
    return counts.estimates()


def _study(simulate: Callable[[Dice, int], Figures], sizes: tuple[int, ...], runs: int) -> dict[str, list[float]]:
    threadpool_limits(1)
    dice, found = np.random.default_rng(1), defaultdict(list)
    truth = {name: each.value for name, each in simulate(dice, 100_000).items() if each.value is not None}
    for size in sizes:
        samples = [simulate(dice, size) for _ in range(runs)]
        for name, value in truth.items():
            found[name].append(sum((each[name].low or 0) <= value <= (each[name].high or 0) for each in samples) / runs)
    return found


@click.command()
@click.option("--items", "sizes", multiple=True, default=[100, 1200], show_default=True)
@click.option("--runs", default=1500, show_default=True)
def main(sizes: tuple[int, ...], runs: int) -> None:
    """Print each measure's coverage, and fail if one is outside 93% to 97%."""
    studies, shares = (chains, scales, trees, spans, tags, labels, label_sets), []
    click.echo(f"| Layer | Measure | {' | '.join(f'{size} items' for size in sizes)} |\n|---|---|{'---|' * len(sizes)}")
    with ProcessPoolExecutor() as pool:
        for study, job in [(study, pool.submit(_study, study, sizes, runs)) for study in studies]:
            for name, own in job.result().items():
                click.echo(f"| {study.__name__} | {name} | {' | '.join(f'{share:.1%}' for share in own)} |")
                shares += own
    click.echo(f"\nFrom {min(shares):.1%} to {max(shares):.1%}.")
    raise SystemExit(not LOWEST <= min(shares) <= max(shares) <= HIGHEST)


if __name__ == "__main__":
    main()
