"""Gives units their sides, so that groups stay whole, no link joins two sides and the ratios hold.

A **block** is the units that groups tie together, and is never on two sides. A **cluster** is the blocks that links
(shared windows or wordings) chain together. Whole clusters are dealt first, which loses nothing. Only if that leaves
a held-out side short are the largest cut. Every choice rests on the units' lots, never on their order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hakam_scoring.estimate import Flags, Ints
from hakam_scoring.leakage.cutting import Cut
from hakam_scoring.leakage.graph import DEV, NOWHERE, SIDES, TEST, TRAIN, Lists, Ties, components, totals
from hakam_scoring.leakage.windows import Hashes, mixed

HELD_OUT = (TEST, DEV)


@dataclass
class Units:
    weights: Ints  # 0 for text of an earlier release that is not released again
    lots: Hashes  # drawn from the seed
    strata: Ints
    fixed: Ints  # a side, or NOWHERE
    groups: Ties
    links: Ties


@dataclass
class Sides:
    sides: Ints  # NOWHERE for a unit that is set aside
    rivals: Ints  # for such a unit, one on another side that it is tied to
    by_group: Flags  # it is tied to that one by a group, not by a link
    blocks: int
    clusters: int


def assign(units: Units, shares: Sequence[Fraction]) -> Sides:
    """`shares` are those of train, dev and test. A side stays empty if nothing can be found for it."""
    count = len(units.weights)
    blocks = components(count, units.groups)
    # Where earlier releases put a block on several sides, it now belongs to the first of them.
    home = np.full(count, len(SIDES))
    np.minimum.at(home, blocks[units.fixed >= 0], units.fixed[units.fixed >= 0])
    sides = np.where(units.fixed >= 0, units.fixed, home[blocks])
    free = sides == len(SIDES)
    loose = free[units.links.units]
    clusters = components(count, Ties(blocks[units.links.units[loose]], units.links.ties[loose]))[blocks]
    sides[free] = TRAIN

    deal = _Deal(units, shares, sides, free, blocks, clusters)
    deal.follow_fixed()
    deal.fill()
    deal.top_up(deal.open & ~deal.oversized)
    deal.cut()
    deal.top_up(deal.open)
    deal.share_out()

    rivals = _rivals(units, sides)
    strayed = (units.fixed >= 0) & (units.fixed != home[blocks])
    at_home = np.flatnonzero((units.fixed >= 0) & ~strayed)
    residents = np.zeros(count, np.int64)
    residents[blocks[at_home]] = at_home
    rivals[strayed] = residents[blocks[strayed]]
    sides[rivals >= 0] = NOWHERE
    real = units.weights > 0
    counts = [int(np.count_nonzero(np.bincount(each[real]))) for each in (blocks, clusters)]
    return Sides(sides, rivals, strayed, *counts)


def _rivals(units: Units, sides: Ints) -> Ints:
    """Each link goes to the first to claim it: old text before new, and then train before dev before test."""
    holders, links = units.links
    age = np.where(units.weights == 0, 0, np.where(units.fixed >= 0, 1, 2))
    turns = (age * len(SIDES) + sides)[holders]
    claimant, rivals = np.full(units.links.size, -1), np.full(len(sides), -1)
    for turn in np.unique(turns).tolist():
        who, what = holders[turns == turn], links[turns == turn]
        lost = (claimant[what] >= 0) & (sides[claimant[what]] != turn % len(SIDES))
        np.maximum.at(rivals, who[lost], claimant[what[lost]])
        won = rivals[who] < 0
        np.maximum.at(claimant, what[won], who[won])
    return rivals


class _Deal:
    """Moves clusters from train to the held-out sides, by changing `sides`."""

    def __init__(
        self, units: Units, shares: Sequence[Fraction], sides: Ints, free: Flags, blocks: Ints, clusters: Ints
    ) -> None:
        self.units, self.shares, self.sides, self.free = units, shares, sides, free
        self.blocks, self.clusters = blocks, clusters
        self.weights = totals(clusters, units.weights * free, len(sides))
        self.open = self.weights > 0
        self.wanted = [side for side in HELD_OUT if shares[side]]
        self.quotas = _quotas(totals(units.strata, units.weights), shares)
        self.targets = {side: max(1, int(self.quotas[side].sum())) for side in self.wanted}
        self.dealt: dict[int, list[int]] = {side: [] for side in self.wanted}  # and tied to nothing else there
        self.order = _shuffled(clusters, units.lots)
        largest = np.zeros(len(sides), np.int64)
        np.maximum.at(largest, clusters, totals(blocks, units.weights)[blocks])
        smallest = min(self.targets.values())
        chained = self.weights > largest
        self.oversized = chained & (4 * self.weights > 5 * smallest + 4)
        # A family of look-alikes would make a poor test set, so a large one is dealt only if nothing else is left.
        late = (chained & (4 * self.weights > smallest + 8))[self.order]
        self.order = np.concatenate([self.order[~late], self.order[late]])

    def _short(self, side: int) -> int:
        return self.targets[side] - int(self.units.weights[self.sides == side].sum())

    def _move(self, clusters: Sequence[int], side: int) -> None:
        chosen = np.zeros(len(self.sides), bool)
        chosen[list(clusters)] = True
        self.sides[chosen[self.clusters] & self.free] = side
        self.open &= ~chosen

    def follow_fixed(self) -> None:
        """New clusters join the old text that they are linked to, unless that would swell a held-out side."""
        holders, links = self.units.links
        old = ~self.free[holders]
        on_link, touched = np.zeros(self.units.links.size, np.int64), np.zeros(len(self.sides), np.int64)
        np.bitwise_or.at(on_link, links[old], 1 << self.sides[holders[old]])
        np.bitwise_or.at(touched, self.clusters[holders[~old]], on_link[links[~old]])
        for side in self.wanted:
            room, taken = max(0, self._short(side)) + self.targets[side] // 10 + 2, []
            for cluster in self.order[touched[self.order] == 1 << side].tolist():
                if self.weights[cluster] <= room:
                    room -= int(self.weights[cluster])
                    taken.append(cluster)
            self._move(taken, side)
        self.open &= touched == 0

    def fill(self) -> None:
        """In shuffled order, each cluster goes to the emptier held-out side that has room in all its strata."""
        strata, weights = self.units.strata, self.units.weights
        width = len(self.quotas[TEST])
        cells, inverse = np.unique(self.clusters * width + strata, return_inverse=True)
        bounds = (cells // width).searchsorted(np.arange(len(self.sides) + 1)).tolist()
        parts = (cells % width).tolist(), totals(inverse, weights).tolist()
        room = {
            side: (self.quotas[side] - totals(strata, weights * (self.sides == side), width)).tolist()
            for side in self.wanted
        }
        short = {side: self._short(side) for side in self.wanted}
        taken: dict[int, list[int]] = {side: [] for side in self.wanted}
        order, turn = self.order[self.open[self.order]], list(self.wanted)
        for cluster, weight in zip(order.tolist(), self.weights[order].tolist(), strict=True):
            own = range(bounds[cluster], bounds[cluster + 1])
            for side in turn:
                if weight <= short[side] and all(parts[1][at] <= room[side][parts[0][at]] for at in own):
                    for at in own:
                        room[side][parts[0][at]] -= parts[1][at]
                    short[side] -= weight
                    taken[side].append(cluster)
                    if short[turn[0]] * self.targets[turn[-1]] < short[turn[-1]] * self.targets[turn[0]]:
                        turn.reverse()
                    break
            if short[turn[0]] <= 0:
                break
        for side in self.wanted:
            self._move(taken[side], side)
            self.dealt[side] += taken[side]

    def top_up(self, among: Flags) -> None:
        """Whatever their strata, add the clusters that bring a side nearer its size. An empty side takes any."""
        for side in self.wanted:
            short, left = self._short(side), int(self.units.weights[self.sides == TRAIN].sum())
            order, taken = self.order[(among & self.open)[self.order]], []
            sizes = self.weights[order]
            for cluster, weight in zip(order[sizes <= short].tolist(), sizes[sizes <= short].tolist(), strict=True):
                if weight <= short and weight < left:
                    short, left = short - weight, left - weight
                    taken.append(cluster)
            empty = short == self.targets[side]
            larger = np.flatnonzero((sizes > short) & (sizes < left) & ~np.isin(order, taken))
            if short > 0 and len(larger) and (empty or sizes[larger].min() < 2 * short):
                taken.append(int(order[larger[sizes[larger].argmin()]]))
            self._move(taken, side)
            self.dealt[side] += taken

    def share_out(self) -> None:
        """With very few clusters one side can take those that another needed."""
        for side in (TRAIN, *self.wanted):
            spare = max(self.dealt.values(), key=len)
            if len(spare) > 1 and not self.units.weights[self.sides == side].any():
                self._move([spare.pop()], side)

    def cut(self) -> None:
        cuttable = self.free & (self.sides == TRAIN) & self.oversized[self.clusters]
        if not cuttable.any() or all(20 * self._short(side) <= self.targets[side] for side in self.wanted):
            return
        units = self.units
        order = _shuffled(self.blocks, units.lots)
        members = Lists(self.blocks, np.arange(len(self.sides)), len(self.sides))
        cut = Cut(units.weights, units.links, self.blocks, members, order[np.isin(order, self.blocks[cuttable])])
        cut.run(self.sides, {side: self.shares[side] for side in self.wanted})
        self.open[self.clusters[cuttable & (self.sides != TRAIN)]] = False


def _shuffled(owners: Ints, lots: Hashes) -> Ints:
    """The distinct owners in an order that depends only on their units' lots, and not on how many they have."""
    sums = np.zeros(len(owners), np.uint64)
    np.add.at(sums, owners, lots)
    present = np.flatnonzero(np.bincount(owners))
    order: Ints = present[mixed(sums[present]).argsort(kind="stable")]
    return order


def _quotas(sizes: Ints, shares: Sequence[Fraction]) -> dict[int, Ints]:
    """Each stratum's part of dev and of test. Running totals are rounded, so many small strata still add up."""

    def part(counts: Ints, share: Fraction) -> Ints:
        running = (2 * counts.cumsum() * share.numerator + share.denominator) // (2 * share.denominator)
        parts: Ints = np.diff(running, prepend=0)
        return parts

    held = part(sizes, shares[DEV] + shares[TEST])
    test = part(held, shares[TEST] / (shares[DEV] + shares[TEST]))
    return {DEV: held - test, TEST: test}
