"""Makes a release of a project's gold, as a job."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from hakam_corpus import formats
from hakam_corpus.document import Document, Markup, Shape
from hakam_corpus.errors import InputError, LossError
from hakam_corpus.formats import FORMATS, Plan, Source
from hakam_corpus.measuring.headings import Role, role
from hakam_corpus.progress import Progress, part, silent, steps
from hakam_projects.audit import log
from hakam_projects.exchange import exporting
from hakam_projects.jobs.progress import Cancelled
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import access, corpus
from hakam_projects.projects.models import Layer, Member, Project
from hakam_projects.refusals import Conflict
from hakam_projects.releases import sealing, sides
from hakam_projects.releases.checking import refuse_study
from hakam_projects.releases.models import Release, Trial

if TYPE_CHECKING:
    from hakam_corpus.releasing import Manifest, Method

MOST_LISTED = 200  # losses, and items set aside, on the page


def finished(project: Project) -> list[Release]:
    """Oldest first."""
    return list(project.releases.filter(error="").exclude(finished_at=None).order_by("id"))


def _method(project: Project, options: dict[str, Any]) -> "Method":
    from hakam_corpus.releasing import Method

    ratios, groups = tuple(options["ratios"]), tuple(options["groups"])
    return Method(ratios, options["seed"], options["window"], project.language, groups, options["stratify"])


@transaction.atomic
def request(project: Project, member: Member | None, name: str, sharing: str, **options: Any) -> Release:
    """What can be refused before any text is read is refused here. A name that failed is free again."""
    from hakam_corpus.releasing import check_request

    refuse_study(project)
    corpus.lock(project)
    earlier = list(project.releases.select_related("job"))
    if any(each.status == "running" and each.member_id for each in earlier):
        raise Conflict(_("Another release is being made. Each builds on the one before, so wait for it."))
    for each in earlier:
        if each.status != "done":
            each.delete()
        elif each.name.casefold() == name.casefold():
            raise ValidationError({"name": _("A release has this name, and a release never changes.")})
    made = Release(project=project, member=member, name=name, sharing=sharing, options=options)
    for form in options["formats"]:
        exporting.chosen_layers(project, FORMATS[form], [], {})
    exporting.chosen_layers(project, FORMATS["jsonl"], options["layers"], {})
    try:
        check_request(made.contents, _method(project, options))
    except InputError as error:
        raise ValidationError({"ratios": str(error)}) from None
    made.save()
    if member:
        made.job_id = enqueue("release", made.pk)
        made.save()
    return made


@contextmanager
def recorded(work: Release | Trial, *hidden: Path) -> Iterator[None]:
    """Stores the outcome. A message names no folder of the server."""
    try:
        yield
    except Cancelled:
        shutil.rmtree(work.folder, ignore_errors=True)
        raise
    except LossError as error:
        work.error, work.result = str(error), {"losses": error.losses[:MOST_LISTED], "lost": len(error.losses)}
    except (InputError, ValidationError) as error:
        work.error = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        for folder in hidden:
            work.error = work.error.replace(f"{folder}/", "")
    work.error = work.error.replace("\0", "")
    work.finished_at = timezone.now()
    work.save(update_fields=["error", "result", "finished_at"])


def make(release: Release, progress: Progress = silent) -> None:
    from hakam_corpus import releasing
    from hakam_projects.releases.gathering import Gathering

    project, options = release.project, release.options
    shutil.rmtree(release.folder, ignore_errors=True)  # what an interrupted run left
    with recorded(release, release.folder.parent):
        layers = _layers(project, options)
        reading = exporting.Reading(project, {each: each.scheme() for each in layers}, None)
        reading.hidden |= {name: Shape(shape) for name, shape in project.carried if role(name) is Role.ANNOTATOR}
        facts = releasing.Facts(name=release.name, licence=options["licence"], agreement={}, gold={})
        gathering = Gathering(reading, options["groups"], options["stratify"])
        manifest = releasing.release(
            gathering.entries(facts, part(progress, 0, 0.6)),
            release.contents,
            options["formats"],
            _method(project, options),
            facts,
            plans={name: reading.plan(FORMATS[name]) for name in options["formats"]},
            normalise=options["normalise"],
            earlier=[each.contents for each in finished(project)],
            fixed=sides.given(project),
            allow_loss=options["allow_loss"],
            progress=part(progress, 0.6, 0.85),
        )
        if reading.report.losses and not options["allow_loss"]:
            raise LossError(reading.report.losses)
        on_words = any(each.kind.shape is not Shape.FIELD for each in reading.schemes)
        _pack(release, manifest, part(progress, 0.85, 0.9), on_words=on_words)
        release.result = _summary(manifest)
        placed: dict[str, str] = {each.id: each.side for each in releasing.placements(release.contents)}
        placed |= {each.id: sides.NOWHERE for each in manifest.set_aside}
        with transaction.atomic():  # the seal holds before anyone can see the release
            corpus.lock(project)
            sides.store(project, placed, gathering.cut, part(progress, 0.9, 1))
            sealing.apply(project, also=release)
            user = release.member.user if release.member else None
            log.record("export", project, f"release {release.name}: sharing = {release.sharing}", by=user)
    if release.error:
        shutil.rmtree(release.folder, ignore_errors=True)


def _layers(project: Project, options: dict[str, Any]) -> list[Layer]:
    """The named ones, or all that any of the formats can hold. A file lists those that its format cannot."""
    if options["layers"]:
        return exporting.chosen_layers(project, FORMATS["jsonl"], options["layers"], {})
    held = {each for name in options["formats"] for each in exporting.chosen_layers(project, FORMATS[name], [], {})}
    return sorted(held, key=lambda layer: layer.pk)


def release_job(release_id: int, progress: Progress) -> None:
    if (found := Release.objects.filter(pk=release_id).first()) and found.member:
        found.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(found.folder.with_suffix(".lock")):  # a job may be run twice at once
            found.refresh_from_db()
            if not found.finished_at:
                access.still_leads(found.member)
                make(found, progress)


def _summary(manifest: "Manifest") -> dict[str, Any]:
    found: dict[str, Any] = msgspec.to_builtins(manifest)
    found["set_aside"] = found["set_aside"][:MOST_LISTED]
    if changes := found["changes"]:
        changes |= {name: len(changes[name]) for name in ("added", "removed", "changed")}
    return found


def _pack(release: Release, manifest: "Manifest", progress: Progress, *, on_words: bool) -> None:
    """One archive has everything. The other has the test set's text in place of its gold."""
    from hakam_corpus.releasing import data_card

    tests = [each for each in manifest.files if each.side == "test"]
    blind = []
    for file in (each for each in tests if each.spelling == "original"):
        form, path = FORMATS[file.format], release.folder / file.name.replace("test", "test-input", 1)
        documents = formats.read(Source(release.contents / file.name, format=file.format))
        plan = Plan(form.select({}, {}), words=on_words)
        formats.write(map(_bare, documents), path, form, plan, allow_loss=True)
        blind.append(path)
    reduced = msgspec.convert(sealing.blind(msgspec.to_builtins(manifest)), type(manifest))
    blind.append(card := release.folder / "README.md")
    card.write_text(data_card(reduced), "utf-8")
    everything = sorted(release.contents.iterdir())
    shared = [release.contents / each.name for each in manifest.files if each.side in ("train", "dev")]
    for (whole, paths), step in steps(progress, ((True, everything), (False, shared + blind))):
        with zipfile.ZipFile(release.archive(whole=whole), "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for path, own in steps(step, paths):
                archive.write(path, path.name)
                own(1)
    for path in blind:
        path.unlink()


def _bare(document: Document) -> Document:
    """Its names, text and words, with the lines of multiword tokens."""
    document.fields = {}
    for sentence in document.sentences:
        rows = [row.split("\t") for row in sentence.markup.conllu_rows]
        sentence.markup = Markup(conllu_rows=["\t".join([*row[:2], *"_" * 8]) for row in rows if "-" in row[0]])
    return document
