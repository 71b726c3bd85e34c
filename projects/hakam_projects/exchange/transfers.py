"""Imports and exports as jobs, for pages and the API. Commands call `importing` and `exporting` themselves."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import FileResponse, Http404
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats import FORMATS
from hakam_corpus.progress import Progress
from hakam_projects.annotation import blindness
from hakam_projects.audit import log
from hakam_projects.exchange import exporting, importing, summaries
from hakam_projects.exchange.models import Export, Import, Transfer
from hakam_projects.exchange.options import Options
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.access import still_leads
from hakam_projects.projects.models import Member, Project
from hakam_projects.refusals import Conflict

State = Transfer.State
KEEP_FILES = timedelta(days=30)
MOST_LOSSES = 500


@contextmanager
def receiving(folder: Path, files: Mapping[str, UploadedFile]) -> Iterator[None]:
    """Keeps uploaded files under these names, unless what follows fails."""
    try:
        for name, file in files.items():
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("wb") as out:
                shutil.copyfileobj(file, out)
        yield
    except BaseException:  # such as a full disk, which the remains would keep full
        shutil.rmtree(folder, ignore_errors=True)
        raise


def upload(member: Member, files: Sequence[UploadedFile], options: dict[str, Any], *, preview: bool) -> Import:
    discard(member.project, older_than=KEEP_FILES)
    transfer = Import(member=member, files=[file.name for file in files], state=State.PREVIEWED)
    with receiving(transfer.folder, {str(number): file for number, file in enumerate(files)}), transaction.atomic():
        transfer.save()
        return start(transfer, member, options, preview=preview)


@transaction.atomic
def start(transfer: Import, member: Member, options: dict[str, Any], *, preview: bool) -> Import:
    """Read the uploaded files, perhaps again with other options."""
    transfer = Import.objects.select_for_update().get(pk=transfer.pk)
    if transfer.working or transfer.state == State.DONE:
        raise Conflict(_("This import has already been started."))
    transfer.member, transfer.options, transfer.error = member, options, ""
    transfer.state = State.PREVIEWING if preview else State.RUNNING
    transfer.job_id = enqueue("judgments" if member.project.ranks else "import", transfer.pk)
    transfer.save()
    return transfer


def _finish(transfer: Transfer, state: str, report: dict[str, Any], error: Exception | None = None) -> None:
    transfer.error = " ".join(error.messages) if isinstance(error, ValidationError) else str(error or "")
    transfer.state, transfer.report, transfer.finished_at = state, report, timezone.now()
    transfer.save(update_fields=["error", "state", "report", "finished_at"])


def _read_text(
    project: Project, files: Sequence[tuple[Path, str]], options: Options, *, preview: bool, **more: Any
) -> dict[str, Any]:
    report = importing.run(project, files, options, preview=preview, **more)
    return asdict(report) | {"summary": summaries.of_import(report, options.mode, preview=preview)}


def import_job(import_id: int, progress: Progress, reader: Callable[..., dict[str, Any]] = _read_text) -> None:
    """`reader` is called as `importing.run` is, and returns the report that the page shows."""
    transfer = Import.objects.filter(pk=import_id, state__in=[State.PREVIEWING, State.RUNNING]).first()
    if transfer is None:
        return
    member, options, preview = (
        still_leads(transfer.member),
        Options(**transfer.options),
        transfer.state == State.PREVIEWING,
    )
    files = [(transfer.folder / str(number), name) for number, name in enumerate(transfer.files)]

    def read(state: str) -> None:
        report = reader(member.project, files, options, importer=member, preview=preview, progress=progress)
        _finish(transfer, state, report)

    try:
        if preview:
            read(State.PREVIEWED)
            return
        with transaction.atomic():  # the text, the note that it is in and the refresh commit together
            if Import.objects.select_for_update().filter(pk=import_id, state=State.RUNNING).values_list("id"):
                read(State.DONE)
                enqueue("refresh", member.project_id)
                if not member.project.ranks and transfer.report["added"]:
                    enqueue("corpus check", member.project_id)
    except (InputError, ValidationError) as error:
        _finish(transfer, State.FAILED, transfer.report | {"choices": getattr(error, "choices", [])}, error)
    else:
        enqueue("refresh", member.project_id)
        shutil.rmtree(transfer.folder, ignore_errors=True)


@transaction.atomic
def request_export(
    member: Member,
    format: str,
    layers: Sequence[str] = (),
    annotator: str = "",
    allow_loss: bool = False,
    columns: dict[str, str] | None = None,
) -> Export:
    exporting.chosen_layers(member.project, FORMATS[format], layers, columns or {})
    discard(member.project, older_than=KEEP_FILES)
    options = {
        "format": format,
        "layers": list(layers),
        "allow_loss": allow_loss,
        "columns": columns or {},
    }
    transfer = Export.objects.create(
        member=member, options=options, work_of=exporting.annotator(member.project, annotator)
    )
    transfer.job_id = enqueue("export", transfer.pk)
    transfer.save()
    return transfer


def export_job(export_id: int, progress: Progress) -> None:
    transfer = Export.objects.filter(pk=export_id, state=State.RUNNING).first()
    if transfer is None:
        return
    transfer.folder.mkdir(parents=True, exist_ok=True)
    try:
        report = exporting.run(
            still_leads(transfer.member).project,
            transfer.path,
            work_of=transfer.work_of,
            progress=progress,
            **transfer.options,
        )
    except LossError as error:
        _finish(transfer, State.FAILED, _listed(error.losses), error)
    except (InputError, ValidationError) as error:
        _finish(transfer, State.FAILED, {}, error)
    else:
        _finish(transfer, State.DONE, vars(report) | _listed(report.losses) | {"summary": summaries.of_export(report)})


def _listed(losses: list[str]) -> dict[str, Any]:
    return {"losses": losses[:MOST_LOSSES], "lost": len(losses)}


def download(member: Member, transfer: Export) -> FileResponse:
    if transfer.state != State.DONE or not transfer.finished_at or not transfer.path.exists():
        raise Http404
    blindness.saw_download(member, transfer.finished_at, transfer.work_of)
    whose_work = transfer.work_of.user if transfer.work_of else None
    log.record("export", member.project, f"download as {transfer.options['format']}", person=whose_work)
    everyone = "judgments" if member.project.ranks else "gold"
    whose = slugify(transfer.work_of.name, allow_unicode=True) if transfer.work_of else everyone
    name = f"{member.project.slug}-{whose}{FORMATS[transfer.options['format']].extensions[0]}"
    return FileResponse(
        transfer.path.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


def discard(project: Project, older_than: timedelta = timedelta(0)) -> None:
    """Remove exports, and uploads that were never imported, with their files."""
    old = {"member__project": project, "created_at__lte": timezone.now() - older_than}
    for transfer in [*Export.objects.filter(**old), *Import.objects.filter(**old).exclude(state=State.DONE)]:
        shutil.rmtree(transfer.folder, ignore_errors=True)
        transfer.delete()
