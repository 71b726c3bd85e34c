"""Agreement on coreference, as the CoNLL scorer counts it (Pradhan et al. 2014), pooled over documents."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import combinations

import numpy as np

from hakam_scoring.estimate import Blocks, Estimate, Floats, Reason, bootstrap

Chains = Sequence[Collection[Hashable]]
_MEASURES = ("mention_f1", "muc", "b_cubed", "ceaf_e", "lea")


class CoreferenceCounts:
    def __init__(self) -> None:
        self._documents: list[Floats] = []
        self._mentions = 0

    def add(self, answers: Sequence[Chains]) -> None:
        """Count one document, given each annotator's chains. Keep the annotators in one order throughout."""
        if len(answers) > 1:
            self._documents.append(np.sum([_counts(*pair) for pair in combinations(answers, 2)], axis=0))
            self._mentions += sum(len(chain) for chains in answers for chain in chains)

    def estimates(self) -> dict[str, Estimate]:
        """F1 for each measure, and `conll_f1`: the mean of MUC, B-cubed and CEAF-e."""
        if not self._documents:
            return dict.fromkeys(("conll_f1", *_MEASURES), Estimate(None, 0, reason=Reason.NO_SHARED_ITEMS))
        blocks = Blocks(np.arange(len(self._documents)))
        totals = np.zeros((blocks.count, 4 * len(_MEASURES)))
        np.add.at(totals, blocks.of_row, np.reshape(self._documents, (len(self._documents), -1)))

        def mean_of(*names: str) -> Callable[[Floats], Floats]:
            def formula(sums: Floats) -> Floats:
                counts = sums.reshape(len(sums), -1, 4)
                recall, precision = (
                    np.nan_to_num(counts[..., 0] / counts[..., 1]),
                    np.nan_to_num(counts[..., 2] / counts[..., 3]),
                )
                f1 = np.nan_to_num(2 * recall * precision / (recall + precision))[
                    :, [_MEASURES.index(name) for name in names]
                ]
                return np.where(counts[:, 0, 1] + counts[:, 0, 3] > 0, f1.mean(axis=1), np.nan)

            return formula

        formulas = {"conll_f1": mean_of("muc", "b_cubed", "ceaf_e")} | {name: mean_of(name) for name in _MEASURES}
        found = {
            name: bootstrap(formula, [totals], self._mentions, Reason.NO_SPANS) for name, formula in formulas.items()
        }
        if self._mentions and not totals[:, [5, 7]].any():
            found["muc"] = found["conll_f1"] = Estimate(None, self._mentions, reason=Reason.NO_LINKS)
        return found


def _counts(first: Chains, second: Chains) -> Floats:
    """For each measure: the numerator and denominator of recall, then those of precision."""
    chain_of = {mention: index for index, chain in enumerate(second) for mention in chain}
    common = Counter(
        (index, chain_of[mention]) for index, chain in enumerate(first) for mention in chain if mention in chain_of
    )
    rows, columns = np.array(list(common), dtype=np.intp).reshape(-1, 2).T
    shared = np.array(list(common.values()), dtype=np.float64)
    sizes = [np.array([len(chain) for chain in chains], dtype=np.float64) for chains in (first, second)]
    own = sizes[0][rows], sizes[1][columns]
    aligned = _best_alignment(rows, columns, 2 * shared / (own[0] + own[1]))
    # LEA (Moosavi and Strube 2016) gives a singleton one link, to itself.
    links = np.where((own[0] == 1) & (own[1] == 1), 1, shared * (shared - 1) / 2)
    return np.hstack([
        [
            (shared.sum(), size.sum()),
            ((shared - 1).sum(), (size - 1).sum()),  # MUC (Vilain et al. 1995)
            ((shared**2 / chain).sum(), size.sum()),  # B-cubed (Bagga and Baldwin 1998)
            (aligned, len(size)),  # CEAF-e (Luo 2005)
            ((chain * links / np.maximum(chain * (chain - 1) / 2, 1)).sum(), size.sum()),
        ]
        for size, chain in zip(sizes, own, strict=True)
    ])  # fmt: skip


def _best_alignment(rows: np.ndarray, columns: np.ndarray, similarity: Floats) -> float:
    from scipy.optimize import linear_sum_assignment  # slow to load, and needed only here

    table = np.zeros((rows.max(initial=-1) + 1, columns.max(initial=-1) + 1))
    table[rows, columns] = similarity
    return float(table[linear_sum_assignment(table, maximize=True)].sum())
