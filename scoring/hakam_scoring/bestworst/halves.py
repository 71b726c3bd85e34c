"""Whether another set of judgments would give the same ranking."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil

import numpy as np

from hakam_scoring.bestworst.dice import Dice
from hakam_scoring.bestworst.judgments import Judgments, distinct, parts
from hakam_scoring.estimate import SEED, Blocks, Estimate, Floats, Ints, Reason, bootstrap

_MOST_SPLITS, _FEWEST_SPLITS = 100, 2
_ROWS = 1_000_000  # over all splits, which differ less the larger the study is
_FEWEST_ITEMS = 4
_MANY_PARTS = 20


class Verdict(StrEnum):
    TOO_EARLY = "too_early"  # there is no figure, or an item has fewer than two judgments
    UNSETTLED = "unsettled"  # the figure is below the target
    NEARLY = "nearly"  # the figure reaches the target, and its interval does not
    SETTLED = "settled"  # the whole interval reaches it


@dataclass(frozen=True)
class Reliability:
    split_half: Estimate  # its count is of items
    growth: list[tuple[int, Estimate]]  # on the first so many judgments. The last is `split_half`.
    target: float
    verdict: Verdict
    needed: Estimate  # more judgments, for the target. `high` is None where the interval sets no bound.
    thin: int  # items with fewer than two judgments


def reliability(judgments: Judgments, target: float = 0.9, steps: int = 10) -> Reliability:
    """`steps` is the most points that `growth` has."""
    if not 0 < target < 1 or steps < 1:
        raise ValueError("The target must lie between 0 and 1, and there must be a step.")
    question, total = _questions(judgments), len(judgments)
    counts = sorted({ceil(total * step / steps) for step in range(1, steps + 1)})
    growth = [(count, _split_half(judgments.take(slice(count)), question[:count])) for count in counts]
    now, thin = growth[-1][1], int((judgments.count(judgments.tuples) < 2).sum())
    if now.value is None or now.low is None or thin:
        verdict = Verdict.TOO_EARLY
    else:
        verdict = Verdict.SETTLED if now.low >= target else Verdict.NEARLY if now.value >= target else Verdict.UNSETTLED
    return Reliability(now, growth, target, verdict, _needed(now, total, target), thin)


def split_half(judgments: Judgments) -> Estimate:
    """Pearson's correlation between the counting scores of two halves (Kiritchenko and Mohammad 2017).

    Each tuple's judgments are dealt at random to the halves, many times over. The interval resamples items.
    """
    return _split_half(judgments, _questions(judgments))


def _questions(judgments: Judgments) -> Ints:
    return distinct(np.sort(judgments.tuples, axis=1))


def _split_half(judgments: Judgments, question: Ints) -> Estimate:
    size, dice = len(judgments), Dice(SEED)
    net, shown = _tally(judgments, slice(None))
    items = np.flatnonzero(shown >= 2)
    sums = np.zeros((4, judgments.items))
    for _split in range(np.clip(_ROWS // max(size, 1), _FEWEST_SPLITS, _MOST_SPLITS)):
        # In a list of the tuples in a random order, every other judgment. So odd ones out go to each half in turn.
        order = np.argsort(dice.order(int(question.max(initial=0)) + 1)[question] * size + dice.order(size))
        half_net, half_shown = _tally(judgments, order[::2])
        both = (half_shown > 0) & (half_shown < shown)
        x, y = both * half_net / np.maximum(half_shown, 1), both * (net - half_net) / np.maximum(shown - half_shown, 1)
        sums += both, (x + y) / 2, (x * x + y * y) / 2, x * y  # the halves are alike, so they share their moments
    items = items[sums[0, items] > 0]
    if len(items) < _FEWEST_ITEMS:
        return Estimate(None, len(items), reason=Reason.TOO_FEW_REPEATS)
    # The scores of a small part add up to nothing, so they are resampled together.
    part = parts(judgments.items, judgments.tuples)[items]
    blocks = Blocks(part if len(np.unique(part)) >= max(_MANY_PARTS, len(items) // 30) else items)
    return bootstrap(_correlation, [blocks.total(each[items]) for each in sums], len(items), Reason.NO_SPREAD)


def _tally(judgments: Judgments, rows: Ints | slice) -> tuple[Ints, Ints]:
    net = judgments.count(judgments.best[rows]) - judgments.count(judgments.worst[rows])
    return net, judgments.count(judgments.places[:, rows])


def _correlation(count: Floats, total: Floats, squares: Floats, products: Floats) -> Floats:
    spread = count * squares - total**2
    return np.where(spread > 1e-12 * count**2, np.clip((count * products - total**2) / spread, -1, 1), np.nan)


def _needed(now: Estimate, total: int, target: float) -> Estimate:
    """By the formula of Spearman (1910) and Brown (1910)."""

    def more(figure: float | None) -> float | None:
        if figure is None or figure <= 0:
            return None
        return max(ceil(total * (target * (1 - figure) / (figure * (1 - target)) - 1)), 0)

    if now.value is None:
        return Estimate(None, total, reason=now.reason)
    if now.value <= 0:
        return Estimate(None, total, reason=Reason.NO_AGREEMENT)
    return Estimate(more(now.value), total, more(now.high), more(now.low))
