"""Balanced designs: which items are shown together, and where."""

from collections.abc import Sequence

import numpy as np

from hakam_scoring.bestworst import cyclic
from hakam_scoring.bestworst.arranging import balance_positions, connect
from hakam_scoring.bestworst.dice import Dice
from hakam_scoring.bestworst.gaps import DesignError, Obstacle
from hakam_scoring.bestworst.spreading import repeated_pairs, spread
from hakam_scoring.estimate import Ints, ranges

SMALLEST, LARGEST = 2, 8
MOST_APPEARANCES = 1000
MOST_PLACES = 5_000_000  # tuples times their size
_EFFORT = 30_000  # steps of search for pairs that need not be repeated, shared among the groups


def design(
    items: int,
    size: int = 4,
    *,
    appearances: int | None = None,
    count: int | None = None,
    seed: int = 42,
    groups: Sequence[int] | Ints | None = None,
    existing: Sequence[Sequence[int]] | Ints = (),
    ceiling: int | None = None,
) -> Ints:
    """The tuples to add to `existing`, a row for each. Items are numbered from 0, and `groups` has a number for each.

    Every item appears at least `appearances` times, by default twice the size. A `count` of tuples, which includes
    those that exist, takes the place of that. Raises `DesignError` when there is no such design.

    Each tuple for a new item also shows old ones, so keeping appearances even raises them all, again with every
    addition. Where that would pass `ceiling`, items get only what they lack, in the company of the least shown.
    """
    appearances = 2 * size if appearances is None else appearances
    if not SMALLEST <= size <= LARGEST:
        raise DesignError(Obstacle.SIZE, size=size)
    if items < size:
        raise DesignError(Obstacle.FEW_ITEMS, size=size, items=items)
    if (places := items * appearances if count is None else count * size) > MOST_PLACES:
        raise DesignError(Obstacle.TOO_LARGE, places=places)
    if (count is None and appearances < 1) or places > items * MOST_APPEARANCES:
        raise DesignError(Obstacle.APPEARANCES, appearances=-(-places // items))
    names, group = np.unique(np.zeros(items, int) if groups is None else groups, return_inverse=True)
    before = np.array(existing, np.intp).reshape(len(existing), size)
    if len(group) != items or not 0 <= before.min(initial=0) <= before.max(initial=0) < items:
        raise ValueError(f"Items are numbered from 0 to {items - 1}, and each needs one group.")
    if (group[before] != group[before[:, :1]]).any():
        raise ValueError("An existing tuple has items of two groups.")

    dice = Dice(int(seed) + (len(before) << 40))
    members, earlier = _by_group(group, before, dice)
    counts = [None] * len(names) if count is None else _shared(count, size, members, earlier)
    # Groups of one size and history differ only in their items, so one layout serves them all.
    alike: dict[tuple[int, bytes, int | None], list[int]] = {}
    for at, (own, had, wanted) in enumerate(zip(members, earlier, counts, strict=True)):
        alike.setdefault((len(own), had.tobytes(), wanted), []).append(at)
    found, times = [], []
    for (many, _history, wanted), sharing in alike.items():
        try:
            effort = max(_EFFORT // len(alike), 300)
            layout = _layout(many, earlier[sharing[0]], appearances, ceiling, wanted, dice, effort)
        except DesignError as error:
            error.group = None if groups is None else int(names[sharing[0]])
            raise
        found.append(np.array([members[at] for at in sharing])[:, layout].reshape(-1, size))
        times.append(np.tile((np.arange(len(layout)) << 31) // max(len(layout), 1), len(sharing)))
    # The groups advance together, so that a study that stops early has judged each.
    return np.concatenate(found)[np.argsort(np.concatenate(times), kind="stable")]


def _by_group(group: Ints, before: Ints, dice: Dice) -> tuple[list[Ints], list[Ints]]:
    """Each group's items, as they first appear and otherwise at random, and its tuples by places in that list."""
    first = before.size + dice.order(len(group))
    np.minimum.at(first, before.ravel(), np.arange(before.size))
    order, sizes = np.lexsort((first, group)), np.bincount(group)
    place = np.argsort(order) - (np.cumsum(sizes) - sizes)[group]
    owner = group[before[:, 0]]
    tuples = place[before[np.argsort(owner, kind="stable")]]
    return np.split(order, np.cumsum(sizes)[:-1]), np.split(
        tuples, np.cumsum(np.bincount(owner, None, len(sizes)))[:-1]
    )


def _shared(count: int, size: int, members: list[Ints], earlier: list[Ints]) -> Sequence[int | None]:
    """How many new tuples each group gets. The next goes where items have appeared least."""
    many, had = (np.array(list(map(len, each))) for each in (members, earlier))
    new = max(count - int(had.sum()), 0)
    most = np.maximum((count * size // many.sum() + 2) * many // size + 1 - had, 0)
    group, number = np.arange(len(many)).repeat(most), ranges(had, most)
    order = np.lexsort((((number + 1) * size << 20) // many[group], number * size // many[group]))
    return list(map(int, np.bincount(group[order[:new]], minlength=len(many))))


def _layout(
    items: int, before: Ints, appearances: int, ceiling: int | None, count: int | None, dice: Dice, effort: int
) -> Ints:
    size = before.shape[1]
    if items < size:
        raise DesignError(Obstacle.FEW_ITEMS, size=size, items=items)
    had = np.bincount(before.ravel(), minlength=items)
    wanted = _wanted(had, size, appearances) if count is None else _dealt(had, size, count)
    if count is None and len(before) and ceiling is not None and (had + wanted).max() > ceiling:
        wanted = _topped_up(had, size, appearances)
    count = int(wanted.sum()) // size
    too_few = DesignError(Obstacle.FEW_TUPLES, tuples=len(before) + count, size=size, items=items)
    if (len(before) + count) * (size - 1) < items - 1:
        raise too_few
    tuples = _in_rounds(wanted, size, dice)
    spread(tuples, before, items, dice, effort)
    fresh = not len(before) and count % items == 0 and count * size * (size - 1) <= items * (items - 1)
    if fresh and repeated_pairs(tuples):
        exact = cyclic.develop(items, size, count // items, dice, effort)
        tuples = tuples if exact is None else exact
    if not connect(tuples, before, items):
        raise too_few
    balance_positions(tuples, before, items)
    return tuples


def _wanted(had: Ints, size: int, appearances: int) -> Ints:
    """The fewest new appearances that bring every item to the minimum, and within one of every other."""
    old = had[had > 0]
    new = len(had) - len(old)
    level = max(appearances, int(old.min()), int(old.max()) - 1) if len(old) else appearances
    # New items need old ones to meet, and each of those may appear once more than the level. Where few still may, it
    # costs little to raise the level.
    spare = int((old <= level).sum())
    if new and 2 * spare < len(old) and spare < _mixed(new, level, size) * size - new * level:
        level, spare = level + 1, len(old)
    lacking = np.maximum(level - had, 0)
    fewest, most = -(-int(lacking.sum()) // size), -(-int(lacking.sum() + spare) // size)
    count = max(fewest, int(lacking.max()), min(_mixed(new, level, size), most))
    while np.ptp(had + (wanted := _dealt(had, size, count))) > 1 and len(had) > size:
        count += 1
    return wanted


def _topped_up(had: Ints, size: int, appearances: int) -> Ints:
    """The fewest new appearances that bring every item to the minimum. Old items fill the other places."""
    lacking, new = np.maximum(appearances - had, 0), int((had == 0).sum())
    count = max(-(-int(lacking.sum()) // size), int(lacking.max()), -(-new * appearances // (size - 1)))
    room = np.where(had > 0, count - lacking, 0)
    return lacking + _poured(had + lacking, count * size - int(lacking.sum()), room)


def _mixed(new: int, level: int, size: int) -> int:
    """Enough tuples for each to have an old item, which keeps one scale, and for new items to meet only once."""
    places, pairs = new * level, new * (new - 1) // 3  # two thirds of them, which leaves the search some freedom
    # A tuple with x new items has at least n * x - n * (n + 1) / 2 pairs of them, whatever n is.
    return max(-(-places // (size - 1)), *(-(2 * (pairs - n * places) // (n * (n + 1))) for n in range(1, size)))


def _dealt(had: Ints, size: int, count: int) -> Ints:
    """The places of `count` tuples, each going to an item that has fewest, but at most one in a tuple."""
    return _poured(had, count * size, np.full(len(had), count))


def _poured(had: Ints, places: int, room: Ints) -> Ints:
    low, high = 0, int(had.max() + room.max())
    while low < high:
        level = (low + high + 1) // 2
        low, high = (level, high) if np.clip(level - had, 0, room).sum() <= places else (low, level - 1)
    wanted = np.clip(low - had, 0, room)
    spare = np.flatnonzero((had <= low) & (wanted < room))
    wanted[spare[: places - wanted.sum()]] += 1  # old items come first
    return wanted


def _in_rounds(wanted: Ints, size: int, dice: Dice) -> Ints:
    """Each item takes the positions in turn, and has its appearances spread evenly from the first tuple to the last."""
    item = np.arange(len(wanted)).repeat(wanted)
    turn = ranges(np.zeros_like(wanted), wanted)
    turn = (turn + (dice.words(len(wanted)) % np.maximum(wanted, 1))[item]) % wanted[item]
    time = ((turn << 32 | dice.words(len(item))) // wanted[item]).reshape(-1, size)
    return np.take_along_axis(item.reshape(-1, size), np.argsort(time, axis=0, kind="stable"), axis=0)
