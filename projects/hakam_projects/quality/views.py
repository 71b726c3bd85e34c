"""The agreement page, its downloads, and the items behind it."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from hakam_projects.database import pack
from hakam_projects.languages import speaking
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role
from hakam_projects.quality import agreement, charts, confusions, reports, wording
from hakam_projects.quality.selection import Selection, SelectionForm

_FILES: dict[str, tuple[str, Callable[[dict[str, Any], Selection], str]]] = {
    "figures.csv": ("text/csv", lambda layer, _selection: reports.as_csv(layer)),
    "figures.json": ("application/json", lambda layer, _selection: pack({"layers": {layer["name"]: layer["stored"]}})),
    "measures.svg": ("image/svg+xml", lambda layer, _selection: charts.measures(layer)),
    "trend.svg": ("image/svg+xml", lambda layer, _selection: charts.trend(layer)),
    "confusion.svg": ("image/svg+xml", lambda layer, _selection: charts.confusion(layer)),
    "methods.md": ("text/markdown", reports.as_markdown),
    "methods.tex": ("application/x-tex", reports.as_latex),
}


def _selection(request: HttpRequest, member: Member) -> Selection:
    try:
        return Selection.checked(request.GET, member.project)
    except ValidationError as error:
        raise BadRequest(" ".join(error.messages)) from None


@page(Role.ADJUDICATOR)
def figures(request: HttpRequest, member: Member, layer_id: int | None = None) -> HttpResponse:
    layers = member.project.layers.select_related("task").order_by("task", "id")
    layer = layers.first() if layer_id is None else get_object_or_404(layers, pk=layer_id)
    if layer and not layer.scheme().kind.yields_gold:
        return redirect("layer-ranking", member.project.slug, layer.pk)
    form = SelectionForm(request.GET, member.project)
    context: dict[str, Any] = {"layers": layers, "chosen": layer, "form": form}
    if layer and form.is_valid():
        selection = _selection(request, member)
        measured, refreshing = agreement.latest(member.project, selection)
        stamp = f"{measured.measured_at}{refreshing}"
        if request.headers.get("HX-Request") and request.GET.get("seen") == stamp:
            return HttpResponse(status=204)
        found = wording.detail(layer, measured.layers.get(layer.name))
        context |= {
            "layer": found,
            "query": str(selection),
            "measured": measured,
            "refreshing": refreshing,
            "stamp": stamp,
        }
        if "rows" in found:
            context |= {"trend": charts.trend(found), "methods": reports.paragraph(found, selection)}
    return render(request, "quality/agreement.html", context)


@page(Role.ADJUDICATOR)
@speaking("en")  # a file is the same whoever downloads it
def download(request: HttpRequest, member: Member, layer_id: int, file: str) -> HttpResponse:
    layer, selection = get_object_or_404(member.project.layers, pk=layer_id), _selection(request, member)
    found = wording.detail(layer, agreement.stored(member.project, selection).layers.get(layer.name))
    if file not in _FILES or "rows" not in found:
        raise Http404
    kind, write = _FILES[file]
    disposition = content_disposition_header(True, f"{member.project.slug}-{layer.name}-{file}")
    return HttpResponse(write(found, selection), f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


@page(Role.ADJUDICATOR)
def confused(request: HttpRequest, member: Member, layer_id: int) -> HttpResponse:
    layer, query = get_object_or_404(member.project.layers, pk=layer_id), str(_selection(request, member))
    context = {"layer": layer, "query": query, "cell": confusions.cell(member, layer, request.GET)}
    return render(request, "quality/items.html", context)
