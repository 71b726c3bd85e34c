"""Scores every dimension of a study, and stores what its page shows."""

import io
from dataclasses import asdict
from datetime import datetime
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from hakam_corpus.bestworst import Item, Study, write_scores
from hakam_corpus.progress import Progress, silent
from hakam_projects.bulk import insert
from hakam_projects.exchange import judgments
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Layer, Project
from hakam_projects.ranking import designs
from hakam_projects.ranking.models import Ranking, Score
from hakam_scoring import bestworst
from hakam_scoring.bestworst import Judgments, Scores

MOST_POINTS = 150  # of the chart


def study(project: Project) -> Study:
    """The project as it stands, as a study from files would be."""
    names = [layer.name for layer in project.layers.all()]
    given, texts = judgments.read(project, names), corpus.unit_texts(project)
    units = project.units.exclude(document=None).order_by("document").values_list("name", "document")
    return Study.of(given, (Item(name, texts.get(document, "")) for name, document in units.iterator()), names)


def ranking_job(project_id: int, progress: Progress) -> None:
    project = Project.objects.filter(pk=project_id, deleted=False).first()
    if project and project.ranks:
        designs.grant(project)
        score(project, progress)


def score(project: Project, progress: Progress = silent) -> None:
    started_at, design, found = timezone.now(), designs.of(project), study(project)
    keys = dict(project.units.values_list("name", "id").iterator())
    units = np.array([keys[item.id] for item in found.items], np.int64)
    layers = [layer for layer in project.layers.all() if layer.name in found.judgments]
    for done, layer in enumerate(layers, 1):
        progress(done / (len(layers) + 1))
        given = found.judgments[layer.name]
        result: dict[str, Any] = {"method": design.method, "table": "", "error": ""}
        result["figures"], rows = _trust(given, found.annotators, design.target), []
        try:
            scores = bestworst.score(given, design.method)
        except bestworst.FitError as error:
            result["error"] = str(error)
        else:
            write_scores(scores, found.items, table := io.StringIO())
            result["table"], rows = table.getvalue(), _rows(scores, units)
            result["figures"] |= _overview(scores)
        _store(layer, started_at, result, rows)


def _trust(given: Judgments, people: list[str], target: float) -> dict[str, Any]:
    return {
        "items": given.items,
        "judgments": len(given),
        "reliability": asdict(bestworst.reliability(given, target)),
        "positions": list(map(asdict, bestworst.position_bias(given))),
        "annotators": [
            {
                "name": people[each.number],
                "judgments": each.judgments,
                "agreement": asdict(each.agreement),
                "biased": each.biased,
                "positions": list(map(asdict, each.positions)),
            }
            for each in bestworst.annotators(given)
        ],
    }


def _overview(scores: Scores) -> dict[str, Any]:
    """The chart has the largest part alone, since parts share no scale."""
    judged, largest = scores.part > 0, scores.order[: np.count_nonzero(scores.part == 1)]
    drawn = largest[np.linspace(0, len(largest) - 1, min(len(largest), MOST_POINTS)).round().astype(int)]
    curve = zip(*(each[drawn].tolist() for each in (scores.rank, scores.score, scores.low, scores.high)), strict=True)
    return {
        "used": scores.used,
        "irregular": scores.irregular,
        "unjudged": int(np.count_nonzero(~judged)),
        "parts": scores.parts,
        "penalty": None if scores.penalty is None else float(scores.penalty),
        "lowest": float(np.minimum(scores.low, scores.score)[judged].min(initial=0)),
        "highest": float(np.maximum(scores.high, scores.score)[judged].max(initial=0)),
        "curve": list(curve),
    }


_COLUMNS = [
    "place",
    "unit_id",
    "best_count",
    "worst_count",
    "appearances",
    "part",
    "rank",
    "score",
    "se",
    "low",
    "high",
]


def _rows(scores: Scores, units: np.ndarray) -> list[tuple[Any, ...]]:
    order, judged = scores.order, int(np.count_nonzero(scores.part))
    counts = (each[order].tolist() for each in (units, scores.best, scores.worst, scores.appearances))
    figures = (
        each[order[:judged]].tolist() + [None] * (len(order) - judged)
        for each in (scores.part, scores.rank, scores.score, scores.se, scores.low, scores.high)
    )
    return list(zip(range(1, len(order) + 1), *counts, *figures, strict=True))


@transaction.atomic
def _store(layer: Layer, started_at: datetime, result: dict[str, Any], rows: list[tuple[Any, ...]]) -> None:
    """Unless the dimension has gone, or a later run has already stored its own."""
    if not Layer.objects.select_for_update(no_key=True).filter(pk=layer.pk).values_list("id"):
        return
    if Ranking.objects.filter(layer=layer, scored_at__gt=started_at).exists():
        return
    ranking, _made = Ranking.objects.update_or_create(layer=layer, defaults=result | {"scored_at": started_at})
    ranking.scores.all().delete()
    insert(Score, _COLUMNS, rows, ranking=ranking)
