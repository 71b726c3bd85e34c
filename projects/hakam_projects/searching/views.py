from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from hakam_projects.jobs.queue import busy, enqueue
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role
from hakam_projects.searching import consistency, hits
from hakam_projects.searching.models import Survey

FRESH = timedelta(minutes=10)


@page(None)
def search(request: HttpRequest, member: Member) -> HttpResponse:
    layers = hits.layers_for(member)
    form = hits.SearchForm(request.GET, layers)
    context = {"form": form, "layers": layers, "labels": sorted({n for each in layers for n in each.scheme().labels})}
    if form.is_valid() and (form.cleaned_data["words"] or form.cleaned_data["label"]):
        if member.project.ranks:  # a study has no gold
            form.cleaned_data["within"] = "own"
        context |= {"found": hits.find(member, **form.cleaned_data), "layer": form.cleaned_data["layer"]}
        context["page_size"] = hits.PAGE
    return render(request, "searching/search.html", context)


@page(Role.ADJUDICATOR)
def inconsistencies(request: HttpRequest, member: Member, layer_id: int | None = None) -> HttpResponse:
    layers = member.project.layers.all()
    layer = layers[0] if layer_id is None else get_object_or_404(layers, pk=layer_id)
    fresh = Survey.objects.filter(layer=layer, made_at__gt=timezone.now() - FRESH)
    refreshing, polling = busy(layer.pk, "consistency"), "HX-Request" in request.headers
    if polling and refreshing:
        return HttpResponse(status=204)
    if request.method == "POST" or not (refreshing or polling or fresh.exists()):
        refreshing = bool(enqueue("consistency", layer.pk))
    number = request.GET.get("page", "")
    found = consistency.report(member, layer, max(1, int(number)) if number.isdecimal() and len(number) < 9 else 1)
    context = {"layers": layers, "layer": layer, "found": found, "refreshing": refreshing}
    return render(request, "searching/consistency.html", context)
