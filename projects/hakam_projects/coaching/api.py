from collections.abc import Callable
from typing import Any, TypeVar

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_corpus.rules import Rule
from hakam_projects.adjudication.api import item_of
from hakam_projects.annotation.models import Key
from hakam_projects.coaching import material, people, pilots, resending, screening
from hakam_projects.coaching import serializers as shapes
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Member, Role, Task
from hakam_projects.quality import alerts, profiles

View = TypeVar("View", bound=Callable[..., Any])
LIST = shapes.RecordsSerializer


def _schema(summary: str, method: str = "", **more: Any) -> Callable[[View], View]:
    return extend_schema(methods=[method] if method else None, summary=summary, tags=["quality control"], **more)


def _task(request: Request, slug: str, task_id: int) -> tuple[Member, Task]:
    member = enter(request.user, slug, Role.LEAD)
    return member, get_object_or_404(member.project.tasks, pk=task_id)


def person_for(member: Member, member_id: int) -> Member:
    """Leads see everyone, and others themselves."""
    if not member.may_lead and member_id != member.pk:
        raise Http404
    return get_object_or_404(member.project.members, pk=member_id)


@_schema("List items with known answers", "GET", parameters=[shapes.KeysSerializer], responses=LIST)
@_schema("Draw some from the gold", "POST", request=shapes.DrawSerializer, responses={201: shapes.DrawSerializer})
@api_view(["GET", "POST"])
def keys(request: Request, slug: str, task_id: int) -> Response:
    member, task = _task(request, slug, task_id)
    if request.method == "GET":
        return Response(
            {"results": material.listed(member, task, **checked(shapes.KeysSerializer, request.query_params))}
        )
    given = checked(shapes.DrawSerializer, request.data)
    return Response(given | {"count": material.draw(task, **given)}, status=201)


@_schema("Change its use or explanation", "PATCH", request=shapes.KeySerializer, responses={204: None})
@_schema("Stop using it", "DELETE", responses={204: None})
@api_view(["PATCH", "DELETE"])
def key(request: Request, slug: str, key_id: int) -> Response:
    found = get_object_or_404(Key, pk=key_id, task__project=enter(request.user, slug, Role.LEAD).project)
    if request.method == "DELETE":
        material.remove(found)
    else:
        material.change(found, **checked(shapes.KeySerializer, request.data))
    return Response(status=204)


@_schema("Make a gold item an example, or use it for teaching", request=shapes.UseSerializer, responses={204: None})
@api_view(["POST"])
def use(request: Request, slug: str, item_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    material.use_item(member, item_of(member, item_id), **checked(shapes.UseSerializer, request.data))
    return Response(status=204)


@_schema("Read the pilot rounds' reports, newest first", "GET", responses=LIST)
@_schema("Start a pilot round", "POST", request=shapes.RoundSerializer, responses={201: LIST})
@_schema("End the pilot and open the main phase", "DELETE", responses={204: None})
@api_view(["GET", "POST", "DELETE"])
def pilot(request: Request, slug: str, task_id: int) -> Response:
    _member, task = _task(request, slug, task_id)
    if request.method == "DELETE":
        pilots.open_main(task)
        return Response(status=204)
    if request.method == "POST":
        pilots.start(task, **checked(shapes.RoundSerializer, request.data))
    return Response({"results": pilots.reports(task)}, status=201 if request.method == "POST" else 200)


@_schema("Read a task's rules", "GET", responses=shapes.RulesSerializer)
@_schema("Replace them", "PUT", request=shapes.RulesSerializer, responses=shapes.RulesSerializer)
@api_view(["GET", "PUT"])
def rules(request: Request, slug: str, task_id: int) -> Response:
    _member, task = _task(request, slug, task_id)
    if request.method == "PUT":
        screening.keep(task, [Rule(**each) for each in checked(shapes.RulesSerializer, request.data)["rules"]])
    return Response({"rules": task.rules})


@_schema("Read the last run of the rules over gold and imports", "GET", responses=shapes.ScreeningSerializer)
@_schema("Run them", "POST", request=None, responses={202: None})
@api_view(["GET", "POST"])
def screen(request: Request, slug: str, task_id: int) -> Response:
    member, task = _task(request, slug, task_id)
    if request.method == "POST":
        enqueue("screening", task.pk)
        return Response(status=202)
    return Response(screening.report(member, task))


@_schema("List what was sent back", "GET", responses=LIST)
@_schema("Send back the items with some labels", "POST", request=shapes.ResendingSerializer, responses={202: LIST})
@api_view(["GET", "POST"])
def resend(request: Request, slug: str, layer_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    layer = get_object_or_404(member.project.layers, pk=layer_id)
    if request.method == "POST":
        resending.request_job(layer, member, **checked(shapes.ResendingSerializer, request.data))
    found = layer.resendings.order_by("-id").values("labels", "comment", "items", "unanswerable", "created_at")
    return Response({"results": list(found[:20])}, status=202 if request.method == "POST" else 200)


@_schema("Read the team's figures, or as an annotator your own", responses=LIST)
@api_view(["GET"])
def team(request: Request, slug: str) -> Response:
    member = enter(request.user, slug)
    return Response(
        {"results": profiles.rows(member.project, None if member.may_lead else member, for_lead=member.may_lead)}
    )


@_schema("Order retraining, let someone in, or set their quota", request=shapes.ActionSerializer, responses={204: None})
@api_view(["POST"])
def standing(request: Request, slug: str, member_id: int) -> Response:
    member = enter(request.user, slug)
    person, given = person_for(member, member_id), checked(shapes.ActionSerializer, request.data)
    people.act(member, person, get_object_or_404(member.project.tasks, pk=given.pop("task")), **given)
    return Response(status=204)


@_schema("List the open alerts", responses=LIST)
@api_view(["GET"])
def alert_list(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    return Response({"results": [alerts.described(each, project) for each in alerts.open_alerts(project)]})


@_schema("Dismiss an alert", responses={204: None})
@api_view(["DELETE"])
def alert(request: Request, slug: str, alert_id: int) -> Response:
    alerts.dismiss(enter(request.user, slug, Role.LEAD).project, alert_id)
    return Response(status=204)
