"""Agreement on coreference, as the CoNLL scorer counts it (Pradhan et al. 2014), pooled over documents."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import combinations

import numpy as np

from hakam_scoring.estimate import NOTHING_SHARED, Blocks, Estimate, Floats, Ints, Reason, estimate, samples

Chains = Sequence[Collection[Hashable]]
_MEASURES = ("mention_f1", "muc", "b_cubed", "ceaf_e", "lea")


class CoreferenceCounts:
    """Pools over documents and over every pair of a document's annotators. Pairs are numbered in the order added."""

    names = ("conll_f1", *_MEASURES)

    def __init__(self) -> None:
        self._pairs: list[Floats] = []
        self._document: list[int] = []
        self._documents = self._mentions = 0

    def add(self, answers: Sequence[Chains]) -> None:
        """Count one document, given each annotator's chains. Keep the annotators in one order throughout."""
        for pair in combinations(answers, 2):
            self._pairs.append(_counts(*pair))
            self._document.append(self._documents)
        self._documents += 1
        self._mentions += sum(len(chain) for chains in answers for chain in chains) * (len(answers) > 1)

    def estimates(self) -> dict[str, Estimate]:
        """F1 for each measure, and `conll_f1`: the mean of MUC, B-cubed and CEAF-e."""
        return self._estimates(np.arange(len(self._pairs)), self.names, self._mentions)

    def headline(self, pairs: Ints) -> Estimate:
        """CoNLL F1 on some of the pairs."""
        return self._estimates(pairs, self.names[:1])["conll_f1"]

    def directed(self) -> dict[str, Estimate]:
        """The scorer's figures for each pair's second answer against its first. Without links, its MUC is 0."""
        sides = [f"{name.removesuffix('_f1')}_{side}" for name in _MEASURES for side in ("precision", "recall")]
        return self._estimates(np.arange(len(self._pairs)), [*self.names, *sides], self._mentions, need_links=False)

    def _estimates(
        self, pairs: Ints, names: Sequence[str], mentions: int = 0, *, need_links: bool = True
    ) -> dict[str, Estimate]:
        if not len(pairs):
            return dict.fromkeys(names, NOTHING_SHARED)
        blocks = Blocks(np.array([self._document[pair] for pair in pairs]))
        totals = np.array(
            [blocks.total(each) for each in np.reshape([self._pairs[p] for p in pairs], (len(pairs), -1)).T]
        )
        sums = (totals @ samples(blocks.count).T).reshape(len(_MEASURES), 4, -1)
        values = {}
        with np.errstate(divide="ignore", invalid="ignore"):
            for name, (found, wanted, right, given) in zip(_MEASURES, sums, strict=True):
                recall, precision, stem = (
                    np.nan_to_num(found / wanted),
                    np.nan_to_num(right / given),
                    name.removesuffix("_f1"),
                )
                values[name] = np.nan_to_num(2 * recall * precision / (recall + precision))
                values |= {f"{stem}_recall": recall, f"{stem}_precision": precision}
        marked, links = sums[0, 1] + sums[0, 3], sums[1, 1] + sums[1, 3]
        if need_links:
            values["muc"][links == 0] = np.nan
        values["conll_f1"] = (values["muc"] + values["b_cubed"] + values["ceaf_e"]) / 3
        count, reason = mentions or int(marked[0]), Reason.NO_LINKS if marked[0] else Reason.NO_SPANS
        return {name: estimate(np.where(marked > 0, values[name], np.nan), count, reason) for name in names}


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
