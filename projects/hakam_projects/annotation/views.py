from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from hakam_projects.annotation import editors, items, leases
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.projects.access import page, unsealed
from hakam_projects.projects.models import Member, Role

PAGE_SIZE = 50


@page(Role.ANNOTATOR)
def annotate(request: HttpRequest, member: Member, task_id: int) -> HttpResponse:
    task = get_object_or_404(member.project.tasks.prefetch_related("layers"), pk=task_id)
    if task.pk not in leases.open_tasks(member):
        raise PermissionDenied(_("This task is not open to you."))
    done = member.assignments.filter(
        state=Assignment.State.SUBMITTED, item__task=task, purpose__in=Assignment.WORK
    ).count()
    return render(request, "annotation/annotate.html", editors.context(request, member, [task], done=done))


def _listing(request: HttpRequest, template: str, assignments: QuerySet[Assignment]) -> HttpResponse:
    """Newest first, a page at a time."""
    before = request.GET.get("before", "")
    if before.isdecimal() and len(before) < 19:
        assignments = assignments.filter(pk__lt=int(before))
    found = list(assignments.select_related("item", "member").order_by("-id")[: PAGE_SIZE + 1])
    texts = items.texts_of(each.item for each in found[:PAGE_SIZE])
    older = found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None
    return render(request, template, {"rows": list(zip(found, texts, strict=False)), "older": older})


@page(Role.ANNOTATOR)
def own_work(request: HttpRequest, member: Member) -> HttpResponse:
    return _listing(
        request,
        "annotation/own_work.html",
        member.assignments.filter(unsealed(member)).exclude(state=Assignment.State.HELD),
    )


@page(Role.ADJUDICATOR)
def skipped(request: HttpRequest, member: Member) -> HttpResponse:
    skips = Assignment.objects.filter(
        member__project=member.project, purpose=Assignment.Purpose.MAIN, state=Assignment.State.SKIPPED
    )
    waiting = skips.exclude(item__state__in=Item.FINISHED)
    return _listing(request, "annotation/skipped.html", waiting)
