"""The pages on which a lead changes a project, its tasks and its layers."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hakam_corpus.kinds import KINDS
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Project, Role
from hakam_projects.refusals import refusals_on
from hakam_projects.workspace import removal, revising, scheme
from hakam_projects.workspace.forms import LayerForm, NewLayerForm, ProjectForm, TaskForm, label_rows


def _saved(request: HttpRequest, member: Member) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("settings", member.project.slug)


@page(Role.LEAD)
def project_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = ProjectForm(request.POST or None, instance=Project.objects.get(pk=member.project_id))
    if form.is_valid():
        scheme.save_project(member.project, **form.cleaned_data)
        return _saved(request, member)
    return render(
        request, "workspace/settings.html", {"form": form, "tasks": member.project.tasks.prefetch_related("layers")}
    )


@page(Role.LEAD)
def task(request: HttpRequest, member: Member, task_id: int) -> HttpResponse:
    form = TaskForm(request.POST or None, get_object_or_404(member.project.tasks, pk=task_id))
    if form.is_valid():
        with refusals_on(form):
            scheme.save_task(member.project, form.instance, **form.cleaned_data)
            return _saved(request, member)
    return render(request, "workspace/task.html", {"form": form})


@page(Role.LEAD)
def new_layer(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewLayerForm(request.POST or None, member.project)
    if form.is_valid():
        with refusals_on(form):
            return redirect("layer", member.project.slug, scheme.add_layer(member.project, **form.cleaned_data).pk)
    return render(request, "workspace/new_layer.html", {"form": form})


@page(Role.LEAD)
def layer(request: HttpRequest, member: Member, layer_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.layers, pk=layer_id)
    form, rows, name = LayerForm(request.POST or None, found), label_rows(request.POST or None, found), found.name
    if form.is_valid() and rows.is_valid():
        with refusals_on(form):
            changes = form.cleaned_data | {"labels": [row for row in rows.cleaned_data if row.get("name")]}
            if mend := revising.request(found, member, None if "remove" in request.POST else changes):
                return redirect("mend", member.project.slug, mend.pk)
            return redirect(request.path) if "more" in request.POST else _saved(request, member)
    return render(
        request,
        "workspace/layer.html",
        {"form": form, "rows": rows, "name": name, "layer": found, "kind": KINDS[found.kind]},
    )


@page(Role.LEAD)
@require_POST
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        removal.delete(member.project, request.POST.get("confirm", "").strip())
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("settings", member.project.slug)
    messages.success(request, _("%(name)s has been deleted.") % {"name": member.project.name})
    return redirect("home")
