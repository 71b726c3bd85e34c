import re
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hakam_corpus.rules import Rule, shown
from hakam_projects.adjudication.api import item_of
from hakam_projects.annotation import standings
from hakam_projects.annotation.models import Key, Standing
from hakam_projects.audit import log
from hakam_projects.coaching import material, people, pilots, resending, screening
from hakam_projects.coaching import serializers as shapes
from hakam_projects.coaching.api import person_for
from hakam_projects.guidelines import notes, versions
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.access import page
from hakam_projects.projects.api import posted
from hakam_projects.projects.models import Member, Role, Task
from hakam_projects.quality import agreement, alerts, profiles, wording
from hakam_projects.quality.selection import Selection
from hakam_projects.refusals import refusals_as_messages, refusals_on

MOST_VERSIONS = 8

TrainingForm = forms.modelform_factory(
    Task, fields=["training", "pass_mark", "check_rate", "warn_below", "pause_below"]
)


def _about(member: Member, task_id: int) -> tuple[Task, dict[str, Any]]:
    task = get_object_or_404(member.project.tasks, pk=task_id)
    return task, {"task": task, "tasks": member.project.tasks.all()}


def _titled(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    titles = {gate: str(title) for gate, title in Standing.Gate.choices}
    for row in rows:
        gate, warned = row["gate"], row["warned"]
        failing = warned or gate in Standing.STOPPED
        row["tone"] = "failed" if failing else "done" * (gate == Standing.Gate.QUALIFIED)
        row["standing"] = _("Warned") if warned and gate != Standing.Gate.PAUSED else titles[gate]
        if not row["annotates"]:
            row["standing"] = _("Not annotating")
    return rows


@page(Role.LEAD)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"rows": _titled(profiles.rows(member.project, for_lead=True)), "task": member.project.tasks.first()}
    return render(request, "coaching/team.html", context | {"measured": agreement.stored(member.project)})


@page(None)
def person(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    found = person_for(member, member_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            given = posted(shapes.ActionSerializer, request)
            task = get_object_or_404(member.project.tasks, pk=given.pop("task"))
            people.act(member, found, task, **given)
            if found == member and given["action"] == "retrain" and member.annotator:
                return redirect("annotate", member.project.slug, task.pk)
            messages.success(request, _("Saved."))
        return redirect(request.path)
    rows = _titled(profiles.rows(member.project, found, for_lead=member.may_lead))
    taught = {task.pk for task in member.project.tasks.all() if standings.has_material(task)}
    context = {
        "person": found,
        "rows": [row | {"taught": row["task_id"] in taught} for row in rows],
        "events": found.events.select_related("task").order_by("-id")[:30],
        "alerts": [
            alerts.described(each, member.project)
            for each in alerts.open_alerts(member.project).filter(member=found)
            if member.may_lead
        ],
    }
    return render(request, "coaching/person.html", context)


@page(Role.LEAD)
def training(request: HttpRequest, member: Member, task_id: int) -> HttpResponse:
    task, context = _about(member, task_id)
    form = TrainingForm(request.POST if "settings" in request.POST else None, instance=Task.objects.get(pk=task.pk))
    if form.is_valid():
        with refusals_on(form):
            standings.check_training(task, form.cleaned_data["training"])
            form.instance.save(update_fields=form.fields)
            if changed := "; ".join(f"{name} = {form.cleaned_data[name]}" for name in form.changed_data):
                log.record("scheme", member.project, f"task {task.name}: {changed}")
            enqueue("refresh", member.project_id)
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    elif request.method == "POST" and not form.is_bound:
        with refusals_as_messages(request):
            _change_material(request, task)
        return redirect(request.get_full_path())
    query = shapes.KeysSerializer(data=request.GET)
    chosen = query.validated_data if query.is_valid() else {"use": Key.Use.PRACTICE, "after": 0}
    counts, listed = dict(task.keys.values_list("use").annotate(Count("id"))), material.listed(member, task, **chosen)
    context |= {
        "form": form,
        "uses": [(use.value, use.label, counts.get(use, 0)) for use in Key.Use],
        "use": chosen["use"],
        "keys": listed,
        "more": len(listed) == material.PAGE and listed[-1]["id"],
        "unchecked": task.check_rate and not counts.get(Key.Use.CHECK),
    }
    return render(request, "coaching/training.html", context)


def _change_material(request: HttpRequest, task: Task) -> None:
    key = request.POST.get("key", "")
    if not (key.isdecimal() and len(key) < 19):
        count = material.draw(task, **posted(shapes.DrawSerializer, request))
        messages.success(request, _("Items drawn from the gold: %(count)d.") % {"count": count})
    elif "remove" in request.POST:
        material.remove(get_object_or_404(task.keys, pk=key))
    else:
        material.change(get_object_or_404(task.keys, pk=key), **posted(shapes.KeySerializer, request))
        messages.success(request, _("Saved."))


@page(Role.LEAD)
@require_POST
def use(request: HttpRequest, member: Member, item_id: int) -> HttpResponse:
    item = item_of(member, item_id)
    with refusals_as_messages(request):
        chosen = posted(shapes.UseSerializer, request)["use"]
        material.use_item(member, item, chosen)
        if chosen == Key.Use.EXAMPLE:
            messages.success(request, _("The example is in the draft. Annotators see it once you publish."))
            return redirect("edit-guidelines", member.project.slug)
        messages.success(request, _("Saved."))
    return redirect("history", member.project.slug, item.pk)


@page(Role.LEAD)
def pilot(request: HttpRequest, member: Member, task_id: int) -> HttpResponse:
    task, context = _about(member, task_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "main" in request.POST:
                pilots.open_main(task)
                messages.success(request, _("The main phase is open."))
            else:
                pilots.start(task, **posted(shapes.RoundSerializer, request))
        return redirect(request.path)
    return render(
        request,
        "coaching/pilot.html",
        context | {"rounds": [each | {"people": each["done"].items()} for each in pilots.reports(task)]},
    )


@page(Role.LEAD)
def rules(request: HttpRequest, member: Member, task_id: int) -> HttpResponse:
    task, context = _about(member, task_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "run" in request.POST:
                enqueue("screening", task.pk)
            elif "remove" in request.POST:
                screening.keep(task, [each for each in task.screens() if str(each) != request.POST["remove"]])
            else:
                given = posted(shapes.RuleSerializer, request)
                given["labels"] = [
                    name.strip() for name in re.split("[,،]", given["labels"][0]) if name.strip()
                ] or given["labels"]
                screening.keep(task, [*task.screens(), Rule(**given)])
        return redirect(request.path)
    schemes = task.schemes()
    names = sorted({name for each in schemes for label in each.labels for name in (label, label.partition("=")[0])})
    context |= {"rules": [(str(each), each.blocking) for each in task.screens()], "schemes": schemes, "labels": names}
    found = screening.report(member, task)
    breaches = [
        (shown(rule), n, [each for each in found["findings"] if each["rule"] == rule])
        for rule, n in found["counts"].items()
    ]
    return render(request, "coaching/rules.html", context | {"found": found, "breaches": breaches})


@page(Role.LEAD)
def revision(request: HttpRequest, member: Member, layer_id: int | None = None) -> HttpResponse:
    """What follows a change of the guidelines: comparing versions, and sending work back."""
    project, layers = member.project, member.project.layers.all()
    layer = layers[0] if layer_id is None else get_object_or_404(layers, pk=layer_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            resending.request_job(layer, member, **posted(shapes.ResendingSerializer, request))
        return redirect(request.path)
    compared, refreshing, latest = [], False, project.guideline_version
    for version in range(latest, max(-1, latest - MOST_VERSIONS), -1):
        measured, behind = agreement.latest(project, Selection(version=version))
        compared.append((version, wording.describe(layer, measured.layers.get(layer.name))))
        refreshing |= behind
    before, after = (notes.of(versions.numbered(project, each), layer) for each in (max(latest - 1, 0), latest))
    sent = list(layer.resendings.select_related("job").order_by("-id")[:10])
    context = {
        "layers": layers,
        "layer": layer,
        "compared": compared,
        "labels": [(name, before.get(name) != after.get(name)) for name in layer.scheme().labels],
        "sent": sent,
        "refreshing": refreshing or any(each.job and each.job.unfinished for each in sent),
    }
    return render(request, "coaching/revision.html", context)


@page(Role.LEAD)
@require_POST
def dismiss(request: HttpRequest, member: Member, alert_id: int) -> HttpResponse:
    alerts.dismiss(member.project, alert_id)
    return redirect("dashboard", member.project.slug)
