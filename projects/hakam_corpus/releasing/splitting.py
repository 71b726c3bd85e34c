"""Splits units of text into train, dev and test."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2b
from itertools import chain, count

import numpy as np
from msgspec import Struct

from hakam_corpus.errors import InputError
from hakam_corpus.progress import Progress, part, silent
from hakam_corpus.releasing.comparing import Comparison
from hakam_corpus.releasing.manifest import SIDES, Method, Profile, Reason, SetAside, Side
from hakam_corpus.releasing.sharing import sharing
from hakam_corpus.translation import gettext as _
from hakam_corpus.translation import gettext_noop, reworded
from hakam_scoring.estimate import Ints, ranges
from hakam_scoring.leakage.graph import NOWHERE, Ties, totals
from hakam_scoring.leakage.sides import Sides, Units, assign
from hakam_scoring.leakage.windows import Hashes

ALGORITHM = "shuffled-clusters-1"  # the number rises whenever a seed would give other sides


class Unit(Struct, gc=False):
    """The least that can go to a side or be set aside: a sentence, a row, or a document that cannot lose a sentence."""

    id: str  # unique, and the same from one release to the next
    texts: Sequence[str]  # its items
    groups: Sequence[str] = ()  # units that have a name in common, such as their document's, are never on two sides
    stratum: str = ""
    labels: Sequence[str] = ()  # counted in the report
    source: str = ""
    place: str = ""  # where people can find it
    digest: str = ""  # changes when its text or annotations do
    variants: Sequence[str] = ()  # how some format cuts or spaces its text; these must not leak either


@dataclass
class Split:
    members: dict[Side, list[int]]  # places among the units, in their order
    set_aside: list[SetAside]
    profiles: dict[Side, Profile]
    counts: dict[str, int]
    warnings: list[str]


def shares(ratios: Sequence[float]) -> list[Fraction]:
    total = sum(ratios)
    if len(ratios) != len(SIDES):
        raise InputError(_("Give three ratios, for train, dev and test, such as 80,10,10 or 80,0,20."))
    if not (math.isclose(total, 100) or math.isclose(total, 1)):
        raise InputError(_("The ratios add up to %(total)g. They must add up to 100, or to 1.") % {"total": total})
    found = [Fraction(round(ratio / total * 10**6), 10**6) for ratio in ratios]
    if min(ratios) < 0 or not found[0] or not any(found[1:]):
        raise InputError(_("No ratio may be negative. Train needs one above 0, and so does dev or test."))
    return found


def split(
    units: Sequence[Unit],
    method: Method,
    fixed: Mapping[str, Side] | None = None,
    released: Mapping[Side, Iterable[str]] | None = None,
    progress: Progress = silent,
) -> Split:
    """`fixed` has the sides that earlier releases gave to ids, and `released` the texts that they held."""
    wanted, comparison, fixed = shares(method.ratios), Comparison(method.window, method.language), fixed or {}
    if len({unit.id for unit in units}) < len(units):
        raise ValueError(f"Two units have the id {Counter(unit.id for unit in units).most_common(1)[0][0]!r}.")
    gone = _gone(units, fixed, released or {})
    everything = [*units, *(Unit("", (text,)) for _side, text in gone)]
    texts = [text for unit in everything for each in (unit.texts, unit.variants) for text in each]
    weights = np.fromiter([len(unit.texts) for unit in everything], np.int64)
    sizes = weights + np.fromiter([len(unit.variants) for unit in everything], np.int64)
    owners = np.arange(len(everything)).repeat(sizes)
    shared = sharing(texts, owners, comparison, part(progress, 0, 0.5))
    wordless = np.flatnonzero(totals(owners, shared.lengths, len(units))[: len(units)] == 0).tolist()
    empty = [at for at in wordless if not any(map(comparison.key, units[at].texts))]
    weights[empty] = weights[len(units) :] = 0

    old = np.full(len(everything), NOWHERE)
    if fixed or gone:
        numbers: dict[Side | None, int] = {side: number for number, side in enumerate(SIDES)}
        old[:] = [numbers.get(side, NOWHERE) for side in chain((fixed.get(u.id) for u in units), (s for s, _t in gone))]
        old[empty] = NOWHERE
    links = Ties(
        owners[np.concatenate([shared.wordings.units, shared.windows.units])],
        np.concatenate([shared.wordings.ties, shared.windows.ties + shared.wordings.size]),
    )
    if not weights.any():
        raise InputError(_("There is no text to split."))
    done = assign(
        Units(weights, _lots(everything, method.seed), _strata(everything), old, _groups(everything), links), wanted
    )
    done.sides[empty] = NOWHERE
    progress(0.8)

    members, profiles = {}, {}
    for number, side in enumerate(SIDES):
        places = np.flatnonzero(done.sides[: len(units)] == number)
        if len(places):
            members[side] = places.tolist()
            lengths = shared.lengths[ranges((sizes.cumsum() - sizes)[places], weights[places])]
            profiles[side] = _profile([units[at] for at in members[side]], lengths)
        elif wanted[number]:
            raise InputError(_too_few(side, done, method))
    aside = _set_aside(units, everything, done, set(empty))
    counts = {side: profiles[side].items if side in profiles else 0 for side in SIDES}
    left = sum(each.items for each in aside)
    summary = {"items": sum(counts.values()) + left} | {str(side): size for side, size in counts.items()}
    summary |= {"set_aside": left, "groups": done.blocks, "clusters": done.clusters}
    return Split(members, aside, profiles, summary, _warnings(counts, wanted, aside))


def _gone(
    units: Sequence[Unit], fixed: Mapping[str, Side], released: Mapping[Side, Iterable[str]]
) -> list[tuple[Side, str]]:
    """Text that was released and has since been removed or mended. Models may still have been trained on it."""
    kept = {(fixed[unit.id], text) for unit in units if unit.id in fixed for text in (*unit.texts, *unit.variants)}
    return sorted({(side, text) for side, texts in released.items() for text in texts} - kept)


def _lots(units: Sequence[Unit], seed: int) -> Hashes:
    drawn = [blake2b(f"{seed} {unit.id}".encode(), digest_size=8).digest() for unit in units]
    return np.frombuffer(b"".join(drawn), "<u8")


def _strata(units: Sequence[Unit]) -> Ints:
    strata = [unit.stratum for unit in units]
    numbers = {stratum: number for number, stratum in enumerate(sorted(set(strata)))}
    return np.fromiter(map(numbers.__getitem__, strata), np.int64)


def _groups(units: Sequence[Unit]) -> Ties:
    numbers: dict[str, int] = defaultdict(count().__next__)
    groups = [unit.groups for unit in units]
    return Ties(
        np.arange(len(units)).repeat(list(map(len, groups))),
        np.fromiter(map(numbers.__getitem__, chain.from_iterable(groups)), np.int64),
    )


def _profile(units: list[Unit], lengths: Ints) -> Profile:
    low, median, high = np.quantile(lengths, [0.25, 0.5, 0.75]).tolist()
    spread = {"least": int(lengths.min()), "lower_quartile": low, "median": median, "upper_quartile": high}
    spread |= {"most": int(lengths.max()), "mean": round(int(lengths.sum()) / len(lengths), 2)}
    labels = Counter(chain.from_iterable([unit.labels for unit in units]))
    sources = Counter([unit.source for unit in units if unit.source for _text in unit.texts])
    return Profile(
        len(lengths), int(lengths.sum()), spread, dict(sorted(labels.items())), dict(sorted(sources.items()))
    )


def _set_aside(units: Sequence[Unit], everything: Sequence[Unit], done: Sides, empty: set[int]) -> list[SetAside]:
    found = []
    for at in np.flatnonzero(done.sides[: len(units)] == NOWHERE).tolist():
        reason: Reason = "empty" if at in empty else "group" if done.by_group[at] else "leak"
        other = "" if at in empty else everything[done.rivals[at]].id
        found.append(SetAside(units[at].id, reason, other, units[at].place, len(units[at].texts)))
    return found


def _too_few(side: Side, done: Sides, method: Method) -> str:
    cause = _(
        "There are too few groups to split: nothing is left for %(side)s. Documents, named groups and single items "
        "make %(groups)d, and %(clusters)d once those that repeat each other or share %(window)d words are joined. "
        "Add text, group it more finely, remove boilerplate or widen the window. A file that marks no documents is one "
        "document if it has coreference."
    )
    return cause % {"side": side, "groups": done.blocks, "clusters": done.clusters, "window": method.window}


_MISSED = gettext_noop("%(side)s has %(share).1f%% of the items, not %(wanted)g%%, since tied items stay together.")
_LOST = gettext_noop(
    "%(share).1f%% of the items were set aside to keep the sides apart. Removing boilerplate saves them."
)


def shown(warning: str) -> str:
    """Warnings go into the manifest and the data card, and so they are made in English."""
    return reworded(warning, _MISSED, _LOST)


def _warnings(counts: Mapping[Side, int], wanted: Sequence[Fraction], aside: list[SetAside]) -> list[str]:
    total = sum(counts.values())
    warnings = [
        _MISSED % {"side": side, "share": 100 * counts[side] / total, "wanted": float(100 * share)}
        for side, share in list(zip(SIDES, wanted, strict=True))[1:]
        if abs(counts[side] - share * total) > max(Fraction(1), share * total / 10)
    ]
    lost = sum(each.items for each in aside if each.reason != "empty")
    if 20 * lost > total + lost:
        warnings.append(_LOST % {"share": 100 * lost / (total + lost)})
    return warnings
