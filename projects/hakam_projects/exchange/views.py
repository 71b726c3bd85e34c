from contextlib import suppress

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from hakam_projects.exchange import transfers
from hakam_projects.exchange.forms import ExportForm, import_form
from hakam_projects.exchange.models import Export, Import
from hakam_projects.exchange.options import Mode
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role
from hakam_projects.quality import progress
from hakam_projects.refusals import Conflict, refusals_on

RECENT = 10


@page(Role.LEAD)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    form = import_form(member.project, request.POST or None, {"mode": request.GET.get("mode", Mode.TEXT.value)})
    files = request.FILES.getlist("files")
    if form.is_valid() and not files:
        form.add_error(None, _("Choose a file first."))
    if form.is_valid():
        return redirect(
            "import", member.project.slug, transfers.upload(member, files, form.cleaned_data, preview=True).pk
        )
    recent = Import.objects.filter(member__project=member.project).select_related("job").order_by("-id")[:RECENT]
    return render(request, "exchange/imports.html", {"form": form, "recent": recent})


@page(Role.LEAD)
def import_detail(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    transfer = get_object_or_404(Import, pk=import_id, member__project=member.project)
    confirmed = "confirm" in request.POST
    form = import_form(member.project, None if confirmed else request.POST or None, transfer.options)
    if confirmed or form.is_valid():
        with suppress(Conflict):  # a second click shows the import that the first one started
            transfers.start(
                transfer, member, transfer.options if confirmed else form.cleaned_data, preview=not confirmed
            )
        return redirect(request.path)
    alone = not member.project.members.filter(annotator=True).exists()
    return render(request, "exchange/import.html", {"transfer": transfer, "form": form, "alone": alone})


@page(Role.LEAD)
def exports(request: HttpRequest, member: Member) -> HttpResponse:
    form = ExportForm(member.project, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect("export", member.project.slug, transfers.request_export(member, **form.cleaned_data).pk)
    recent = (
        Export.objects.filter(member__project=member.project).select_related("job", "work_of").order_by("-id")[:RECENT]
    )
    return render(
        request,
        "exchange/exports.html",
        {"form": form, "recent": recent, "counts": progress.stored(member.project).progress},
    )


@page(Role.LEAD)
def export_detail(request: HttpRequest, member: Member, export_id: int) -> HttpResponse:
    transfer = get_object_or_404(Export, pk=export_id, member__project=member.project)
    if "allow_loss" in request.POST:
        whose = transfer.work_of.name if transfer.work_of else ""
        with suppress(ValidationError):  # the layers have changed since, and the form will say how
            again = transfers.request_export(member, **transfer.options | {"allow_loss": True, "annotator": whose})
            return redirect("export", member.project.slug, again.pk)
        return redirect("exports", member.project.slug)
    return render(request, "exchange/export.html", {"transfer": transfer})


@page(Role.LEAD)
def download(request: HttpRequest, member: Member, export_id: int) -> FileResponse:
    return transfers.download(member, get_object_or_404(Export, pk=export_id, member__project=member.project))
