"""What can be run on a release: scoring predictions, a leak check against outside text, verifying, and fertility."""

import re
import shutil
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_corpus import formats
from hakam_corpus.formats import Source
from hakam_corpus.progress import Progress
from hakam_projects.exchange import transfers
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import access, corpus
from hakam_projects.projects.models import Member
from hakam_projects.releases import making, quoting
from hakam_projects.releases.models import Release, Trial

MOST_A_DAY = 20  # evaluations by one member, since each score tells a little about the test set
MOST_LEAKS = 100  # that are shown

Kind = Trial.Kind


def readable(member: Member, release: Release) -> QuerySet[Trial]:
    found = release.trials.select_related("job", "member").order_by("-id")
    return found if member.may_lead else found.filter(kind=Kind.EVALUATE)


def start(member: Member, release: Release, kind: str, file: UploadedFile | None = None, **options: Any) -> Trial:
    if kind != Kind.EVALUATE and not member.may_lead:
        raise PermissionDenied(_("Only the project's leads can do this."))
    if release.status != "done":
        raise Http404
    if kind in (Kind.EVALUATE, Kind.LEAKS) and not file:
        raise ValidationError({"file": _("Choose a file first.")})
    trial = Trial(member=member, release=release, kind=kind, options=options, file=str(file or "")[:200])
    with transfers.receiving(trial.folder, {_upload(trial).name: file} if file else {}), transaction.atomic():
        corpus.lock(member.project)
        today = Trial.objects.filter(member=member, created_at__gt=timezone.now() - timedelta(days=1), error="")
        if not member.may_lead and today.count() >= MOST_A_DAY:
            raise ValidationError({"file": _("You can have %(most)d evaluations a day.") % {"most": MOST_A_DAY}})
        trial.save()
        trial.job_id = enqueue("trial", trial.pk)
        trial.save()
    return trial


def _upload(trial: Trial) -> Path:
    """Only the extension of the given name is used, and only a plain one."""
    extension = re.search(r"\.[A-Za-z0-9_]{1,20}\Z", trial.file)
    return trial.folder / f"upload{extension[0] if extension else ''}"


def trial_job(trial_id: int, progress: Progress) -> None:
    if (trial := Trial.objects.filter(pk=trial_id, finished_at=None).first()) and trial.member:
        access.still_member(trial.member)
        run = {Kind.EVALUATE: _evaluate, Kind.LEAKS: _leaks, Kind.VERIFY: _verify, Kind.FERTILITY: _fertility}
        with making.recorded(trial, trial.release.contents, trial.folder):
            trial.result = run[Kind(trial.kind)](trial, progress)
            progress(1)
        shutil.rmtree(trial.folder, ignore_errors=True)


def _test_file(release: Release, format: str = "") -> Path:
    """In that format if the release has it, and else in the one that leaves least out."""
    files = [each for each in release.result["files"] if each.get("side") == "test" and each["spelling"] == "original"]
    if not files:
        raise ValidationError(_("This release has no test set."))
    best = min(files, key=lambda each: (each["format"] != format, len(each.get("left_out", ())), each.get("losses", 0)))
    return release.contents / str(best["name"])


def _evaluate(trial: Trial, progress: Progress) -> dict[str, Any]:
    from hakam_corpus.measuring.files import Options, evaluate

    given = _upload(trial)
    gold = _test_file(trial.release, formats.recognise(Source(given, trial.file)).name)
    found = evaluate(gold, given, Options(unscored=trial.release.result["carried"], progress=progress))
    # Figures by label would let a few uploads single out the gold of rare labels.
    return {
        "layers": {name: {key: each[key] for key in ("items", "headline", "measures")} for name, each in found.items()}
    }


def _leaks(trial: Trial, progress: Progress) -> dict[str, Any]:
    from hakam_corpus.releasing import leaks_in_files

    method = trial.release.result["method"]
    window, language = method["window"], method["language"]
    found, placed = leaks_in_files(
        Source(_upload(trial), trial.file, progress=progress),
        _test_file(trial.release),
        window=window,
        language=language,
    )
    return {
        "checked": found.checked,
        "too_short": found.too_short,
        "leaked": len(found.items),
        "duplicates": found.duplicates,
        "items": [
            {"place": each.place, "other_place": each.other_place}
            | quoting.pair(each.leak.text, each.leak.other_text, window, language)
            for each in placed[:MOST_LEAKS]
        ],
    }


def _verify(trial: Trial, progress: Progress) -> dict[str, Any]:
    from hakam_corpus.releasing import verify

    contents = trial.release.contents
    verdict = verify(contents, progress)
    replaced = [_("The manifest is not the one that was made.")] * (
        verdict.manifest.digest != trial.release.result["digest"]
    )
    return {"problems": [each.replace(f"{contents}/", "") for each in verdict.problems] + replaced}


def _fertility(trial: Trial, progress: Progress) -> dict[str, Any]:
    from hakam_corpus.releasing import measure_fertility

    given = [_upload(trial)] * bool(trial.file)
    found = measure_fertility(trial.release.contents, trial.options["vocab_size"], given, progress)
    for each in found if trial.file else ():
        each.name = trial.file
    return {"tokenizers": msgspec.to_builtins(found)}
