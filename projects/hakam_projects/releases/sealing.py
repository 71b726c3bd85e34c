"""Who may download what of a release, the seal on its test set, and the log of both."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import FileResponse, Http404
from django.utils.text import slugify
from django.utils.translation import gettext as _

from hakam_projects.adjudication.models import Gold
from hakam_projects.annotation import blindness, items
from hakam_projects.annotation.models import Assignment, Exposure, Item, Key
from hakam_projects.audit import log
from hakam_projects.database import chunks
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import corpus
from hakam_projects.projects.models import Member, Project
from hakam_projects.releases import sides
from hakam_projects.releases.models import Download, Release

MOST_LOGGED = 200


def readable(member: Member) -> QuerySet[Release]:
    found = member.project.releases.select_related("job", "member").order_by("-id")
    return (
        found
        if member.may_lead
        else found.filter(error="").exclude(finished_at=None).exclude(sharing=Release.Sharing.LEADS)
    )


def _sealed(project: Project, also: Release | None = None) -> list[Release]:
    done = project.releases.filter(sharing=Release.Sharing.SEALED, error="").exclude(finished_at=None)
    return [*done, *([also] if also and also.sharing == Release.Sharing.SEALED else [])]


@transaction.atomic
def apply(project: Project, also: Release | None = None) -> None:
    """While any release is sealed, so is all gold of the test side, and of what may repeat it."""
    corpus.lock(project)
    own = Item.objects.filter(task__project=project)
    if _sealed(project, also):
        telling = Q(side__in=["test", sides.NOWHERE]) | Q(aside__in=["duplicate", "near_duplicate"])
        wanted = own.filter(
            Exists(Gold.objects.filter(item=OuterRef("pk"), current=True)),
            position__in=project.sentences.filter(telling).values("position"),
            sealed=False,
        )
        changed, change = list(wanted.values_list("id", flat=True)), _seal
    else:
        changed, change = list(own.filter(sealed=True).values_list("id", flat=True)), _unseal
    for part in chunks(sorted(changed)):
        change(Item.objects.filter(pk__in=items.lock(part)))
    if changed:
        enqueue("analyses", project.pk, 1)


def _seal(locked: QuerySet[Item]) -> None:
    locked.update(sealed=True, closed=Q(closed=True) | Q(state=Item.State.GOLD))
    items.withdraw(locked)
    Key.objects.filter(item__in=locked).exclude(use=Key.Use.EXAMPLE).delete()


def _unseal(locked: QuerySet[Item]) -> None:
    locked.update(sealed=False)
    items.reseat(locked, returned=True)


@transaction.atomic
def share(release: Release, sharing: str) -> None:
    release.sharing = sharing
    release.save(update_fields=["sharing"])
    log.record("export", release.project, f"release {release.name}: sharing = {sharing}")
    apply(release.project)


def examples_in_test(project: Project) -> int:
    """Sealed items whose gold the guidelines quote."""
    return Key.objects.filter(task__project=project, use=Key.Use.EXAMPLE, item__sealed=True).count()


def may_have_test(member: Member, release: Release) -> bool:
    """Items keep their sides, so one sealed release seals the test sets of all."""
    return member.may_lead or (release.sharing == Release.Sharing.OPEN and not _sealed(member.project))


def shown(member: Member, releases: Iterable[Release]) -> list[Release]:
    """Without what would help to guess a test set that the member may not have."""
    found = list(releases)
    for release in found:
        if release.status == "done" and not may_have_test(member, release):
            release.result = blind(release.result)
    return found


def blind(manifest: dict[str, Any]) -> dict[str, Any]:
    """Label counts narrow the test set's gold down, and a hash confirms a guess."""
    splits = {side: each | {"labels": {}} if side == "test" else each for side, each in manifest["splits"].items()}
    files = [each | {"sha256": ""} if each.get("side") in ("test", None) else each for each in manifest["files"]]
    changes = manifest["changes"] and manifest["changes"] | {"digest": ""}
    return manifest | {"splits": splits, "files": files, "changes": changes, "digest": ""}


def download(member: Member, release: Release, *, whole: bool) -> FileResponse:
    if release.status != "done" or not release.archive(whole=whole).exists():
        raise Http404
    if whole and not may_have_test(member, release):
        raise PermissionDenied(_("This test set is sealed. Only the project's leads can download it."))
    with transaction.atomic():
        release.downloads.create(member=member, whole=whole)
        log.record("export", member.project, f"release {release.name} downloaded{' with its test set' * whole}")
        blindness.saw_download(member, release.created_at, None)
        if not member.may_lead:
            answered = member.assignments.filter(state=Assignment.State.SUBMITTED, item__state=Item.State.GOLD)
            answered.filter(recalled=False).update(final=True, draft=None)
    name = f"{member.project.slug}-{slugify(release.name, allow_unicode=True)}{'' if whole else '-without-test'}.zip"
    return FileResponse(release.archive(whole=whole).open("rb"), as_attachment=True, filename=name)


def downloads(release: Release) -> list[dict[str, Any]]:
    """Who has had the test set since the release was made: in any release, or in an export. Newest first."""
    whole = Download.objects.filter(release__project=release.project_id, whole=True, created_at__gt=release.created_at)
    direct = whole.order_by("-id").values_list("member__name", "created_at")
    exports = Exposure.objects.filter(member__project=release.project_id, item=None, first_at__gt=release.created_at)
    exports = exports.exclude(as_of__in=release.project.releases.values("created_at")).order_by("-id")
    found = [{"by": name, "at": at, "how": "release"} for name, at in direct[:MOST_LOGGED]]
    found += [
        {"by": name, "at": at, "how": "export"}
        for name, at in exports.values_list("member__name", "first_at")[:MOST_LOGGED]
    ]
    return sorted(found, key=lambda each: each["at"], reverse=True)
