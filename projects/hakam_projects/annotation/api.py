from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_corpus.document import Passage
from hakam_projects.annotation import answers, assistance, items, leases
from hakam_projects.annotation import serializers as shapes
from hakam_projects.annotation.leases import Lease
from hakam_projects.annotation.models import Assignment, Item
from hakam_projects.annotation.standings import Stopped
from hakam_projects.database import fetch
from hakam_projects.projects.access import check_seal, enter, unsealed
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Layer, Member, Project, Role, Task

TAGS = ["annotation"]
STALE = OpenApiResponse(description="The assignment has a newer revision, or its seat has gone to someone else.")
STOPPED = OpenApiResponse(description="`detail` says why, and `code` is paused, failed or guidelines.")
NOTHING_FREE = OpenApiResponse(
    description="Nothing is free. Hakam-Held counts items that others hold for now; Hakam-Pilot is the open round."
)


def own(request: Request, assignment_id: int) -> tuple[answers.Work, dict[int, Task]]:
    """The caller's own assignment, and their tasks with its one first. Anyone else's does not exist for them."""
    rows = fetch(
        """annotation_assignment a JOIN annotation_item i ON i.id = a.item_id
           JOIN projects_layer l ON l.task_id = i.task_id JOIN projects_project p ON p.id = l.project_id
           WHERE a.id = %s ORDER BY l.id""",
        [min(assignment_id, 2**63 - 1)],
        a=Assignment,
        i=Item,
        p=Project,
        l=Layer,
    )
    if not rows:
        raise Http404
    found, found.item, project, _layer = rows[0]
    member = enter(request.user, project.slug, Role.ANNOTATOR)
    if found.member_id != member.pk:
        raise Http404
    check_seal(member, found.item.sealed)
    found.member, tasks = member, leases.open_tasks(member)
    if found.item.task_id not in tasks:
        raise PermissionDenied(_("This task is not open to you."))
    found.item.task = tasks[found.item.task_id]
    text = items.as_shown(items.passage(found.item), member.pk, found.item_id)
    work = answers.Work(found, text, [row[3].scheme() for row in rows], project.edition)
    return work, {found.item.task_id: tasks[found.item.task_id]} | tasks


def _tasks(member: Member, name: str | None) -> dict[int, Task]:
    tasks = _following(leases.open_tasks(member), name)
    if name and not tasks:
        raise PermissionDenied(_("This task is not open to you."))
    return tasks


def _following(tasks: dict[int, Task], name: str | None) -> dict[int, Task]:
    """A caller who names a task stays in it."""
    return {key: task for key, task in tasks.items() if name in (None, task.name)}


def _body(member: Member, lease: Lease, text: Passage, state: str, submitted: answers.Answer) -> dict[str, Any]:
    answer = submitted if lease.draft is None else lease.draft
    unanswered = state != Assignment.State.SUBMITTED
    text = items.as_shown(text, member.pk, lease.item_id)
    return {
        "id": lease.id,
        "task": lease.task.name,
        "state": state,
        "revision": lease.revision,
        "answer": answer,
        "draft": answer != submitted,
        "comment": "",
        "final": False,
        "stage": "main" if lease.purpose in Assignment.WORK else lease.purpose,
        "notice": lease.notice,
        "item": items.describe(lease.item_id, text) | items.disguise(lease.task, lease.item_id),
        "context": assistance.context(member, lease.task, lease.item_id, text),
        "suggestion": assistance.suggest(member, lease.task, lease.id, lease.item_id, text) if unanswered else {},
    }


def _next(member: Member, tasks: dict[int, Task], given: dict[str, Any]) -> dict[str, Any] | None:
    lease = leases.next_lease(member, _following(tasks, given.get("task")), given.get("after"))
    if lease and lease.recalled:
        return _described(member, [Assignment.objects.select_related("item").get(pk=lease.id)], tasks)[0]
    return _body(member, lease, items.passages([lease.text])[0], Assignment.State.HELD.value, {}) if lease else None


def _next_if_free(member: Member, tasks: dict[int, Task], given: dict[str, Any]) -> dict[str, Any] | None:
    """A save has succeeded even if the person must now stop. Asking for the next item tells them why."""
    with suppress(Stopped):
        return _next(member, tasks, given)
    return None


def _described(member: Member, assignments: list[Assignment], tasks: dict[int, Task]) -> list[dict[str, Any]]:
    found = [
        Lease(
            each.pk,
            tasks[each.item.task_id],
            each.item_id,
            (each.item.sentence_id, each.item.document_id),
            each.revision,
            each.draft,
            each.purpose,
        )
        for each in assignments
    ]
    texts, submitted = items.passages([each.text for each in found]), answers.latest(assignments)
    return [
        _body(member, lease, text, each.state, submitted.get(each.pk, {}))
        | {"comment": each.comment if each.recalled else "", "final": each.final}
        for each, lease, text in zip(assignments, found, texts, strict=True)
    ]


@extend_schema(
    summary="Get the item that you hold, or a new one",
    request=shapes.NextSerializer,
    responses={200: shapes.AssignmentSerializer, 204: NOTHING_FREE, 403: STOPPED},
    tags=TAGS,
)
@api_view(["POST"])
def next_assignment(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.ANNOTATOR)
    given = checked(shapes.NextSerializer, request.data)
    tasks = _tasks(member, given.get("task"))
    try:
        if found := _next(member, tasks, given):
            return Response(found)
    except Stopped as refusal:
        return Response({"detail": str(refusal), "code": refusal.code}, status=403)
    headers = {
        "Hakam-Held": leases.held_by_others(member, tasks),
        "Hakam-Pilot": max([0, *(t.pilot for t in tasks.values())]),
    }
    return Response(status=204, headers={name: str(value) for name, value in headers.items()})


@extend_schema(
    summary="List your earlier assignments, newest first",
    parameters=[shapes.EarlierSerializer],
    responses=shapes.AssignmentSerializer(many=True),
    tags=TAGS,
)
@api_view(["GET"])
def earlier(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.ANNOTATOR)
    given = checked(shapes.EarlierSerializer, request.query_params)
    tasks = _tasks(member, given.get("task"))
    done = member.assignments.filter(
        unsealed(member), item__task__in=tasks, state__in=[Assignment.State.SUBMITTED, Assignment.State.SKIPPED]
    )
    if "before" in given:
        done = done.filter(pk__lt=given["before"])
    return Response(_described(member, list(done.select_related("item").order_by("-id")[: given["limit"]]), tasks))


@extend_schema(summary="Read one of your assignments", responses=shapes.AssignmentSerializer, tags=TAGS)
@api_view(["GET"])
def assignment(request: Request, assignment_id: int) -> Response:
    work, tasks = own(request, assignment_id)
    return Response(_described(work.assignment.member, [work.assignment], tasks)[0])


@extend_schema(
    summary="Save an unfinished answer", request=shapes.DraftSerializer, responses={204: None, 409: STALE}, tags=TAGS
)
@api_view(["PUT"])
def draft(request: Request, assignment_id: int) -> Response:
    work, _open = own(request, assignment_id)
    answers.save_draft(work, **checked(shapes.DraftSerializer, request.data))
    return Response(status=204)


@extend_schema(
    summary="Submit an answer and get the next item",
    request=shapes.SubmissionSerializer,
    responses={200: shapes.OutcomeSerializer, 409: STALE},
    tags=TAGS,
)
@api_view(["POST"])
def submit(request: Request, assignment_id: int) -> Response:
    work, tasks = own(request, assignment_id)
    given = checked(shapes.SubmissionSerializer, request.data)
    submission = given["revision"], given["answer"], given.get("edition")
    try:
        revision = answers.submit(work, *submission)
    except answers.Overtaken:  # the change may well have been to other items
        work, tasks = own(request, assignment_id)
        revision = answers.submit(work, *submission)
    return Response(
        {
            "revision": revision,
            "lesson": answers.lesson(work),
            "next": _next_if_free(work.assignment.member, tasks, given),
        }
    )


@extend_schema(
    summary="Skip an item and get the next",
    request=shapes.SkipSerializer,
    responses={200: shapes.OutcomeSerializer, 409: STALE},
    tags=TAGS,
)
@api_view(["POST"])
def skip(request: Request, assignment_id: int) -> Response:
    work, tasks = own(request, assignment_id)
    given = checked(shapes.SkipSerializer, request.data)
    answers.skip(work.assignment, given["reason"])
    return Response({"revision": work.assignment.revision, "next": _next_if_free(work.assignment.member, tasks, given)})
