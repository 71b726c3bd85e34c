"""Cuts held-out regions from clusters that are too large to hold out whole.

A region grows from a block along its links, so only units on its rim still share text with training. A unit is
**clear** once every holder of its links is on its side. The others will be set aside.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush

import numpy as np

from hakam_scoring.estimate import Flags, Ints
from hakam_scoring.leakage.graph import TRAIN, Lists, Ties, totals
from hakam_scoring.leakage.windows import mixed

MOST_LOST = 1 / 3  # of the corpus; past this, smaller held-out sides are the lesser harm


@dataclass
class _Region:
    side: int
    share: float
    kept: int  # the weight that is clear
    lost: int = 0  # and the weight that is not
    gathered: Counter[int] = field(default_factory=Counter)  # how many of each link's holders it has
    rim: list[tuple[int, int, int]] = field(default_factory=list)  # a heap of links, by how many they lack
    queue: list[int] = field(default_factory=list)


class Cut:
    def __init__(self, weights: Ints, links: Ties, blocks: Ints, members: Lists, order: Ints) -> None:
        """`order` has the blocks that may move, shuffled."""
        self._weights, self._links, self._blocks, self._members, self._order = weights, links, blocks, members, order
        self._weight: list[int] = weights.tolist()
        self._block_weights = totals(blocks, weights)
        self._links_of = Lists(links.units, links.ties, len(weights))
        self._holders = Lists(links.ties, links.units, links.size)
        self._degree: list[int] = np.bincount(links.ties).tolist()
        self._unclear: list[int] = np.bincount(links.units, minlength=len(weights)).tolist()
        self._turn = dict(zip(order.tolist(), range(len(order)), strict=True))  # of blocks that are still in train
        # Links are numbered by where they first occur, so ties between them are broken by their holders' turns.
        turns, lots = np.zeros(len(weights), np.uint64), np.zeros(links.size, np.uint64)
        turns[order] = np.arange(1, len(order) + 1, dtype=np.uint64)
        np.add.at(lots, links.ties, mixed(turns)[blocks[links.units]])
        self._lots: list[int] = lots.tolist()

    def run(self, sides: Ints, shares: Mapping[int, Fraction]) -> None:
        """Move blocks until each side has its share of what is not set aside, or it would cost too much."""
        regions = [
            _Region(side, float(share), int(self._weights[sides == side].sum())) for side, share in shares.items()
        ]
        training = int(self._weights[sides == TRAIN].sum())
        budget = int(self._weights.sum()) * MOST_LOST

        def short(region: _Region) -> int:
            return int((training + sum(each.kept for each in regions)) * region.share) - region.kept

        hubs = self._hubs(max(2, *map(short, regions)))
        passed, seeds = hubs.tolist(), iter(self._seeds(hubs))
        growing = list(regions)
        while wanting := [each for each in growing if short(each) > 0 or not each.kept]:
            region = min(wanting, key=lambda each: (each.kept + each.lost) / each.share)
            block = self._next(region, regions, passed, seeds)
            if block is None or (region.kept and sum(each.lost for each in regions) > budget):
                growing.remove(region)
                continue
            weight = int(self._block_weights[block])
            if block in self._turn and weight < training and not (region.kept and weight > 2 * short(region)):
                del self._turn[block]
                units = self._members[block]
                sides[units], training = region.side, training - weight
                cleared = self._cleared(units, region)
                region.kept, region.lost = region.kept + cleared, region.lost + weight - cleared
        self._send_back(sides)

    def _next(self, region: _Region, regions: list[_Region], passed: list[bool], seeds: Iterator[int]) -> int | None:
        """The next holder of the link that lacks the fewest, which keeps the rim short. Failing that, a new seed."""
        while region.rim and not region.queue:
            link = heappop(region.rim)[2]
            if not passed[link] and not any(link in each.gathered for each in regions if each is not region):
                passed[link] = True
                found = set(self._blocks[self._holders[link]].tolist())
                region.queue = sorted(filter(self._turn.__contains__, found), key=self._turn.__getitem__, reverse=True)
        return region.queue.pop() if region.queue else next(seeds, None)

    def _hubs(self, room: int) -> Flags:
        """Links whose holders could never all be held out. They stay with training."""
        holders, links = self._links
        pairs = np.unique(links * len(self._blocks) + self._blocks[holders])
        links, blocks = np.divmod(pairs, len(self._blocks))
        hubs = totals(links, self._block_weights[blocks]) > room
        hubs[links[~np.isin(blocks, self._order)]] = True
        return hubs

    def _seeds(self, hubs: Flags) -> list[int]:
        """Blocks with something to give. Those that would lose over a quarter of their units come last."""
        doomed = np.zeros(len(self._blocks), bool)
        doomed[self._links.units[hubs[self._links.ties]]] = True
        lost, whole = totals(self._blocks, self._weights * doomed)[self._order], self._block_weights[self._order]
        return [*self._order[4 * lost <= whole].tolist(), *self._order[(4 * lost > whole) & (lost < whole)].tolist()]

    def _cleared(self, units: list[int], region: _Region) -> int:
        """The weight that becomes clear when these units arrive."""
        cleared = 0
        for unit in units:
            links = self._links_of[unit]
            cleared += 0 if links else self._weight[unit]
            for link in links:
                region.gathered[link] += 1
                if lacking := self._degree[link] - region.gathered[link]:
                    heappush(region.rim, (lacking, self._lots[link], link))
                    continue
                for holder in self._holders[link]:
                    self._unclear[holder] -= 1
                    cleared += 0 if self._unclear[holder] else self._weight[holder]
        return cleared

    def _send_back(self, sides: Ints) -> None:
        """A moved block that gave nothing, and cleared nobody else, returns to training instead of being lost."""
        holders, links = self._links
        clear = np.array(self._unclear) == 0
        needed = np.zeros(self._links.size, bool)
        needed[links[clear[holders]]] = True
        useful = clear.copy()
        useful[holders[needed[links]]] = True
        idle = np.setdiff1d(self._order, self._blocks[useful])
        sides[np.isin(self._blocks, idle)] = TRAIN
