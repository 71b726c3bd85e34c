"""The files of the study page. Each was made by a job."""

from collections.abc import Callable

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from hakam_projects.database import pack
from hakam_projects.languages import speaking
from hakam_projects.projects.models import Layer
from hakam_projects.ranking import charts
from hakam_projects.ranking.models import Design, Ranking

_FILES: dict[str, tuple[str, Callable[[Ranking], str | None]]] = {
    "scores.tsv": ("text/tab-separated-values", lambda ranking: ranking.table),
    "figures.json": ("application/json", lambda ranking: pack({"method": ranking.method} | ranking.figures)),
    "ranking.svg": ("image/svg+xml", charts.scores),
    "reliability.svg": ("image/svg+xml", charts.growth),
}


def _attached(content: str | None, kind: str, name: str) -> HttpResponse:
    if not content:
        raise Http404
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


@speaking("en")
def of_layer(layer: Layer, file: str) -> HttpResponse:
    ranking = Ranking.objects.filter(layer=layer).defer("table").first()
    if not ranking or file not in _FILES:
        raise Http404
    kind, write = _FILES[file]
    return _attached(write(ranking), kind, f"{layer.project.slug}-{layer.name}-{file}")


def of_design(design: Design) -> HttpResponse:
    return _attached(design.listing, "text/csv", f"{design.task.project.slug}-tuples.csv")
