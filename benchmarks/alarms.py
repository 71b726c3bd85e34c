"""How often the alert for a drop in agreement is wrong or late, on simulated pairs of annotators."""

import click
import numpy as np

from hakam_scoring.monitoring import rises

ITEMS, WITHIN = 10_000, 300
SHARES = {
    "2 even labels": [1 / 2] * 2,
    "3 even labels": [1 / 3] * 3,
    "5 even labels": [1 / 5] * 5,
    "3 labels, 60/25/15": [0.6, 0.25, 0.15],
    "2 labels, 80/20": [0.8, 0.2],
}


def disagreement(dice: np.random.Generator, shares: list[float], kappa: float, count: int) -> list[float]:
    """Each of two people knows the label, or else draws one by its share. Kappa is the chance that both know."""
    truth, *guesses = dice.choice(len(shares), (3, count), p=shares)
    first, second = (np.where(dice.random(count) < kappa**0.5, truth, guess) for guess in guesses)
    return [float(each) for each in first != second]


def simulate(shares: list[float], runs: int, seed: int = 0) -> tuple[float, float]:
    """The share of steady projects with a false alarm, and that of falls from 0.8 to 0.6 that are caught in time."""
    dice, false, caught = np.random.default_rng(seed), 0, 0
    for _ in range(runs):
        steady, at = disagreement(dice, shares, 0.8, ITEMS), int(dice.integers(500, ITEMS - WITHIN))
        false += any(rises(steady))
        caught += any(rise.end > at for rise in rises(steady[:at] + disagreement(dice, shares, 0.6, WITHIN)))
    return false / runs, caught / runs


@click.command()
@click.option("--runs", default=4000, show_default=True)
@click.option("--seed", default=2, show_default=True)
def main(runs: int, seed: int) -> None:
    click.echo(f"| Labels | False alarm in {ITEMS:,} items | Caught within {WITHIN} |\n|---|---|---|")
    for title, shares in SHARES.items():
        click.echo("| {} | {:.1%} | {:.1%} |".format(title, *simulate(shares, runs, seed)))


if __name__ == "__main__":
    main()
