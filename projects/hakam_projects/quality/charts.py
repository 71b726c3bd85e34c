"""A layer's figures as SVG, for the page and for papers."""

from math import floor
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 700, 14, 214  # of the trend's plot
_NAMES = 260  # the room for the measures' titles
_CELL, _MARGIN = 40, 130


def _ticks(figures: list[dict[str, Any]]) -> list[float]:
    """Round values from below the lowest interval up to 1."""
    lowest = max(min((each["value"] if each["low"] is None else each["low"] for each in figures), default=0), -1)
    step = 0.05 if lowest >= 0.75 else 0.1 if lowest >= 0.5 else 0.25 if lowest >= -0.25 else 0.5
    return [n * step for n in range(floor(min(lowest, 0.9) / step), round(1 / step) + 1)]


def _placed(figure: dict[str, Any], ticks: list[float], start: float, end: float) -> dict[str, Any]:
    def place(value: float | None) -> float:
        share = max((figure["value"] if value is None else value) - ticks[0], 0) / (1 - ticks[0])
        return round(float(start + share * (end - start)), 1)

    return figure | {f"{name}_at": place(figure.get(name)) for name in ("value", "low", "high")}


def trend(layer: dict[str, Any]) -> SafeString:
    points = [each for each in layer["trend"] if each["value"] is not None]
    ticks, total = _ticks(points), max(layer["items"], 1)

    def across(items: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT - 10) * items / total, 1)

    step = next(n * 10**power for power in range(12) for n in (1, 2, 5) if n * 10**power * 6 >= total)
    context = {
        "layer": layer,
        "points": [_placed(each, ticks, _BOTTOM, _TOP) | {"x": across(each["items"])} for each in points],
        "ticks": [_placed({"value": tick}, ticks, _BOTTOM, _TOP) for tick in ticks],
        "counts": [(items, across(items)) for items in range(0, total + 1, step)],
    }
    return render_to_string("quality/trend.svg", context)


def measures(layer: dict[str, Any]) -> SafeString:
    rows = [each for each in layer["rows"] if each["value"] is not None]
    ticks = _ticks(rows)
    context = {
        "layer": layer,
        "rows": [_placed(each, ticks, _NAMES, _RIGHT) | {"y": 20 + 26 * at} for at, each in enumerate(rows)],
        "ticks": [_placed({"value": tick}, ticks, _NAMES, _RIGHT) for tick in ticks],
        "bottom": 10 + 26 * len(rows),
    }
    return render_to_string("quality/measures.svg", context)


def confusion(layer: dict[str, Any]) -> SafeString:
    rows = [
        row
        | {
            "at": _MARGIN + _CELL * at,
            "cells": [cell | {"x": _MARGIN + _CELL * n} for n, cell in enumerate(row["cells"])],
        }
        for at, row in enumerate(layer["matrix"])
    ]
    return render_to_string(
        "quality/confusion.svg", {"layer": layer, "rows": rows, "size": _MARGIN + _CELL * len(rows) + 10}
    )
