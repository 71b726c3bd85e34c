"""The ranking and the growth of its reliability as SVG, for the page and for papers."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from hakam_projects.ranking.models import Ranking

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 690, 14, 214

Point = Sequence[float]  # across, and then the value with its low and high


def _step(span: float, least: int) -> float:
    """A round distance that gives at most six intervals."""
    return float(next(n * 10**power for power in range(least, 12) for n in (1, 2, 5) if n * 10**power * 6 >= span))


def _plot(points: Sequence[Point], bounds: Sequence[float], target: float | None = None, **words: Any) -> SafeString:
    step, last = _step(max(bounds) - min(bounds), -2), max(each[0] for each in points)
    first = floor(min(bounds) / step)
    ticks = [n * step for n in range(first, max(ceil(max(bounds) / step), first + 1) + 1)]

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * value / last, 1)

    def y(value: float) -> float:
        return round(_BOTTOM + (_TOP - _BOTTOM) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    counts = range(0, int(last) + 1, int(_step(last, 0)))
    context = {
        "points": [{"x": x(at), "y": y(value), "low": y(low), "high": y(high)} for at, value, low, high in points],
        "ticks": [(tick, y(tick)) for tick in ticks],
        "counts": [(count, x(count)) for count in counts if count],
        "places": 0 if step >= 1 else 1 if step >= 0.1 else 2,
        "target": target and y(target),
    }
    return render_to_string("ranking/plot.svg", context | words)


def scores(ranking: Ranking) -> SafeString | None:
    if not (points := ranking.figures.get("curve")):
        return None
    title = _("The scores of %(name)s by rank, with 95%% intervals") % {"name": ranking.layer.name}
    up = _("Score (%(method)s)") % {"method": ranking.get_method_display()}
    return _plot(points, [value for each in points for value in each[1:]], title=title, across=_("Rank"), up=up)


def growth(ranking: Ranking) -> SafeString | None:
    trust = ranking.figures["reliability"]
    points = [
        (count, each["value"], *(each["value"] if each[end] is None else each[end] for end in ("low", "high")))
        for count, each in trust["growth"]
        if each["value"] is not None
    ]
    if not points:
        return None
    title = _("Split-half reliability of %(name)s, as judgments arrived") % {"name": ranking.layer.name}
    bounds = [1, trust["target"], *(each[2] for each in points)]
    return _plot(points, bounds, trust["target"], title=title, across=_("Judgments"), up=_("Split-half reliability"))
