"""The home page, the dashboard, and starting a project."""

from datetime import date
from typing import Any, cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hakam_projects.accounts.models import User
from hakam_projects.annotation import leases
from hakam_projects.annotation.models import Standing
from hakam_projects.jobs.models import Job
from hakam_projects.jobs.queue import busy
from hakam_projects.projects import access, members, presets
from hakam_projects.projects.models import Member, Role, Task
from hakam_projects.quality import agreement, alerts, progress, wording
from hakam_projects.quality.models import Report
from hakam_projects.ranking import designs, reports
from hakam_projects.refusals import refusals_on
from hakam_projects.releases import checking
from hakam_projects.workspace import configs, demo, steps
from hakam_projects.workspace.forms import NewProjectForm, NewStudyForm


def creator(user: Any) -> User:
    if not user.may_create_projects:
        raise PermissionDenied(_("Your account cannot create projects. Ask the administrator."))
    return cast(User, user)


def _own_work(member: Member, report: Report, tasks: dict[int, Task]) -> dict[str, Any]:
    return {"tasks": tasks, "done": report.progress["people"].get(str(member.pk), {}).get("submitted", 0)}


def home(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    memberships = {
        member.project_id: member for member in user.memberships.select_related("user").prefetch_related("tasks")
    }
    cards = []
    for project in access.visible_projects(user).select_related("report").prefetch_related("tasks"):
        member = memberships.get(project.pk) or Member(project=project, user=user)
        report = progress.stored(project)
        tasks = {
            task.pk: task
            for task in project.tasks.all()
            if member.annotator and (not task.restricted or task in member.tasks.all())
        }
        cards.append(
            {"project": project, "member": member, "counts": report.progress} | _own_work(member, report, tasks)
        )
    has_demo = any(card["project"].slug.startswith("demo-") for card in cards)
    return render(request, "workspace/home.html", {"cards": cards, "has_demo": has_demo})


def new_project(request: HttpRequest) -> HttpResponse:
    user, form = creator(request.user), NewProjectForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect("imports", presets.create_project(lead=user, **form.cleaned_data).slug)
        except ValidationError as error:
            form.add_error(None, error.messages)
    return render(request, "workspace/new_project.html", {"form": form})


def new_study(request: HttpRequest) -> HttpResponse:
    user = creator(request.user)
    form, files = NewStudyForm(request.POST or None, request.FILES or None), request.FILES.getlist("files")
    if form.is_valid() and not files:
        form.add_error(None, _("Choose the files of items too."))
    if form.is_valid():
        with refusals_on(form):
            transfer, notes = configs.create(user, files=files, **form.cleaned_data)
            for note in notes:
                messages.info(request, note)
            return redirect("import", transfer.member.project.slug, transfer.pk)
    return render(request, "workspace/new_study.html", {"form": form})


@require_POST
def make_demo(request: HttpRequest) -> HttpResponse:
    demo.create([creator(request.user)])
    return redirect("home")


@access.page(None)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    refreshing = busy(project.pk, *progress.MEASURING, "ranking")
    report = progress.stored(project)
    context = _own_work(member, report, leases.open_tasks(member) if member.annotator else {})
    context["unread"] = member.behind
    context["stopped"] = member.standings.filter(gate__in=Standing.STOPPED).exists()
    if not member.may_adjudicate:
        return render(request, "workspace/desk.html", context)
    # The page asks again every few seconds. Leaving it as it is keeps the reader's focus and selection.
    measured = agreement.stored(project)
    stamp = f"{report.counted_at}{measured.measured_at}{refreshing}{timezone.now().minute}"
    if request.headers.get("HX-Request") and request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    people = report.progress["people"]
    everyone = project.members.order_by("name")
    annotators = sum(each.annotator for each in everyone)
    overlap = max((task.overlap for task in project.tasks.all()), default=0)
    work = [(each, people.get(str(each.pk), {})) for each in everyone if each.annotator or str(each.pk) in people]
    layers = [wording.describe(layer, measured.layers.get(layer.name)) for layer in project.layers.all()]
    invited = members.open_invitations().filter(project=project, role=Role.ANNOTATOR).exists()
    last = Job.objects.filter(kind__in=progress.MEASURING, subject=project.pk).order_by("-id").first()
    context |= {
        "stamp": stamp,
        "measured": measured,
        "counts": report.progress,
        "gold_share": 100 * report.progress["gold"] // max(report.progress["items"], 1),  # 100 only when it is all
        "refreshing": refreshing,
        "alerts": [alerts.described(each, project) for each in alerts.open_alerts(project)[:20] if member.may_lead],
        "finish": max(
            (date.fromisoformat(each["finish"]) for each in report.progress["tasks"].values() if each.get("finish")),
            default=None,
        ),
        "checked": member.may_lead and report.progress["free"] and checking.summary(project),
        "piloted": project.tasks.exclude(pilot=0),
        "failure": last.problem if last else "",
        "layers": layers,
        "compared": any("rows" in layer for layer in layers),
        "people": work,
        "most": max((done.get("submitted", 0) for _person, done in work), default=0),
        "annotators": annotators,
        "overlap": overlap,
        "stages": steps.stages(project),
        "next": steps.next_step(project, report.progress, annotators, overlap, invited=invited),
    }
    if project.ranks:
        context |= {"study": reports.counts(project), "design": designs.of(project), "layers": []}
        context["rankings"] = reports.stored(project).items()
    return render(request, "workspace/dashboard.html", context)
