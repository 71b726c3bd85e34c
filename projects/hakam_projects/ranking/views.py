"""The study page, and the design's settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hakam_projects.projects.access import page
from hakam_projects.projects.api import posted
from hakam_projects.projects.models import Member, Project, Role
from hakam_projects.ranking import charts, designs, reports
from hakam_projects.ranking.api import FindingSerializer, ScoringSerializer
from hakam_projects.ranking.models import Design, Method, Ranking
from hakam_projects.refusals import refusals_as_messages, refusals_on

DesignForm = forms.modelform_factory(Design, fields=designs.SETTINGS)


@page(Role.ADJUDICATOR)
def ranking(request: HttpRequest, member: Member, layer_id: int | None = None) -> HttpResponse:
    project = member.project
    layer = project.layers.all()[0] if layer_id is None else get_object_or_404(project.layers, pk=layer_id)
    if not project.ranks:
        return redirect("dashboard", project.slug)
    refreshing, design, stored = reports.refreshing(project), designs.of(project), reports.stored(project)
    found, counts = stored.get(layer), reports.counts(project)
    # The page asks again while figures are on their way. Leaving it as it is keeps the reader's place.
    stamp = f"{found and found.scored_at}{refreshing}"
    if request.headers.get("HX-Request") and request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    query = FindingSerializer(data=request.GET)
    asked = dict(query.validated_data) if query.is_valid() else {}
    context = {"layer": layer, "layers": list(stored), "design": design, "counts": counts, "ranking": found}
    context |= {"refreshing": refreshing, "stamp": stamp, "failure": reports.failure(project), "asked": asked}
    context["size"] = max(found.figures["items"] if found else 0, design.figures.get("units", 0))
    if found:
        context |= _results(project, found, asked)
        context["wanted"] = reports.appearances_for(design, found, counts["awaited"])
    return render(request, "ranking/study.html", context)


def _results(project: Project, found: Ranking, asked: dict[str, Any]) -> dict[str, Any]:
    rows, after = reports.rows(project, found, **asked)
    lowest, highest = found.figures.get("lowest", 0), found.figures.get("highest", 0)
    for row in (each for each in rows if each["score"] is not None):
        row["bar"] = {name: (row[name] - lowest) / (highest - lowest or 1) for name in ("score", "low", "high")}
    return {
        "figures": found.figures,
        "trust": found.figures["reliability"],
        "rows": rows,
        "after": after,
        "methods": Method.choices,
        "chart": charts.scores(found),
        "growth": charts.growth(found),
    }


@page(Role.LEAD)
@require_POST
def score(request: HttpRequest, member: Member, layer_id: int) -> HttpResponse:
    layer = get_object_or_404(member.project.layers, pk=layer_id)
    with refusals_as_messages(request):
        reports.ask(member.project, **posted(ScoringSerializer, request))
    return redirect("layer-ranking", member.project.slug, layer.pk)


@page(Role.LEAD)
def design(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not project.ranks:
        return redirect("settings", project.slug)
    found, wanted = designs.of(project), request.GET.get("appearances", "")
    initial = found.wishes | ({"appearances": wanted} if wanted.isdecimal() else {})
    form = DesignForm(request.POST or None, instance=designs.of(project), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            reports.ask(project, **form.cleaned_data)
            if not designs.of(project).wishes:
                messages.success(request, _("Saved."))
            return redirect(request.path)
    return render(request, "ranking/design.html", {"form": form, "design": found, "failure": reports.failure(project)})
