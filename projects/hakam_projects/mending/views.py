from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from hakam_projects.mending import labels, summaries, texts
from hakam_projects.mending.following import Affected
from hakam_projects.mending.forms import RelabelForm, SentenceForm
from hakam_projects.projects import corpus
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role
from hakam_projects.refusals import refusals_on


@page(Role.LEAD)
def relabel(request: HttpRequest, member: Member, layer_id: int) -> HttpResponse:
    layer = get_object_or_404(member.project.layers, pk=layer_id)
    form, summary = RelabelForm(request.POST or None, layer), ""
    if form.is_valid():
        with refusals_on(form):
            old, new = form.cleaned_data["label"], form.cleaned_data["to"]
            if "confirm" in request.POST:
                return redirect("mend", member.project.slug, labels.request_job(layer, member, old, new).pk)
            summary = summaries.of(labels.preview(layer, old, new))
    return render(request, "mending/relabel.html", {"form": form, "layer": layer, "summary": summary})


@page(Role.LEAD)
def mend(request: HttpRequest, member: Member, mend_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.mends, pk=mend_id)
    return render(
        request,
        "mending/mend.html",
        {"mend": found, "summary": found.affected and summaries.of(Affected(**found.affected))},
    )


@page(Role.LEAD)
def sentences(request: HttpRequest, member: Member) -> HttpResponse:
    words, after = request.GET.get("q", "").replace("\0", "")[:200], request.GET.get("after", "")
    found, more = corpus.search(member.project, words, int(after) if after.isdecimal() and len(after) < 19 else 0)
    context = {"sentences": found, "q": words, "more": more, "page_size": corpus.PAGE}
    return render(request, "mending/sentences.html", context)


@page(Role.LEAD)
def sentence(request: HttpRequest, member: Member, sentence_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.sentences, pk=sentence_id)
    form, context = SentenceForm(request.POST or None, found), {}
    if form.is_valid():
        with refusals_on(form):
            outcome = texts.apply(found, member, **form.cleaned_data, preview="confirm" not in request.POST)
            context = {"outcome": outcome, "summary": summaries.of(outcome.affected)}
            if "confirm" in request.POST:
                messages.success(request, f"{_('Mended.')} {context['summary']}")
                return redirect(request.path)
    return render(request, "mending/sentence.html", context | {"form": form, "sentence": found})
