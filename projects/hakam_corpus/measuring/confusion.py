"""Which labels two answers give to the same thing, how often, and where."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hakam_corpus.kinds.base import label_name
from hakam_corpus.measuring.grid import Grid, Pairs

MOST_LABELS = 25  # in the matrix
COSTLIEST = 10
MOST_EXAMPLES = 200  # for each cell
_CELLS = 250_000  # compared at once


def confusion(grid: Grid, pairs: Pairs, keys: Sequence[int]) -> tuple[dict[str, Any], list[Any]]:
    """The matrix with the costliest pairs of labels, and for their cells the `keys` of the last items.

    Annotators have no order, so the matrix is symmetric, and a pair of answers counts once.
    """
    size, items = len(grid.categories), len(keys)
    parts = []
    for rows in np.array_split(np.arange(len(pairs.item)), 1 + grid.shapes[0, pairs.item].sum() // _CELLS):
        item, first, second = grid.sides(pairs.take(rows))
        cell = np.minimum(first, second).astype(np.int64) * size + np.maximum(first, second)
        said = np.array([each is not None for each in grid.categories], dtype=bool)
        keep = said[first] | said[second] | (not grid.sparse)
        parts.append(np.unique((cell * items + item)[keep], return_counts=True))
    places, times = map(np.concatenate, zip(*parts, strict=True))
    cells, which = np.unique(places // max(items, 1), return_inverse=True)
    counts = np.bincount(which, times, len(cells)).astype(np.int64)
    low, high = np.divmod(cells, max(size, 1))
    used = np.bincount(low, counts, size) + np.bincount(high, counts, size)
    shown = sorted(code for code in np.argsort(-used, kind="stable")[:MOST_LABELS].tolist() if used[code])
    differing = np.flatnonzero(low != high)
    costliest = differing[np.argsort(-counts[differing], kind="stable")[:COSTLIEST]]
    wanted = np.union1d(np.flatnonzero(np.isin(low, shown) & np.isin(high, shown)), costliest)
    found = {(int(low[at]), int(high[at])): int(counts[at]) for at in wanted}
    names = list(map(label_name, grid.categories))

    places.sort()
    examples = []
    for a, b in found:
        start, end = np.searchsorted(places, [(a * size + b) * items, (a * size + b + 1) * items])
        where = np.unique(places[start:end] % items)
        examples.append([names[a], names[b], len(where), [keys[at] for at in where[-MOST_EXAMPLES:]]])
    return {
        "labels": [names[code] for code in shown],
        "other_labels": int(np.count_nonzero(used)) - len(shown),
        "counts": [[found.get((min(a, b), max(a, b)), 0) for b in shown] for a in shown],
        "costliest": [
            {
                "labels": [names[low[at]], names[high[at]]],
                "count": int(counts[at]),
                "share": float(counts[at] / counts[differing].sum()),
            }
            for at in costliest
        ],
    }, examples
