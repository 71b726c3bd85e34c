from typing import cast

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.accounts.models import User
from hakam_projects.mending.api import MendSerializer
from hakam_projects.projects import presets
from hakam_projects.projects.access import enter, visible_projects
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Role
from hakam_projects.workspace import configs, removal, revising, scheme, starting
from hakam_projects.workspace import serializers as shapes
from hakam_projects.workspace.views import creator

TAGS = ["projects"]
IN_A_JOB = (
    f"In a task of over {revising.AT_ONCE:,} items, or over {revising.ANSWERED_AT_ONCE} with annotations, "
    "a job checks the stored annotations. Follow it at `mends/{id}/`."
)


@extend_schema(
    methods=["GET"],
    operation_id="projects_list",
    summary="List your projects",
    responses=shapes.ProjectSerializer(many=True),
    tags=TAGS,
)
@extend_schema(
    methods=["POST"],
    summary="Create a project from a template, or with layers of your own",
    request=shapes.NewProjectSerializer,
    responses={201: shapes.ProjectDetailSerializer},
    tags=TAGS,
)
@api_view(["GET", "POST"])
def project_list(request: Request) -> Response:
    if request.method == "GET":
        return Response(shapes.ProjectSerializer(visible_projects(cast(User, request.user)), many=True).data)
    lead, given = creator(request.user), checked(shapes.NewProjectSerializer, request.data)
    project = (starting.with_layers if "layers" in given else presets.create_project)(lead=lead, **given)
    return Response(shapes.ProjectDetailSerializer(project).data, status=201)


@extend_schema(
    summary="Create a best-worst study from a Potato config",
    request=shapes.NewStudySerializer,
    responses={201: shapes.StartedStudySerializer},
    tags=TAGS,
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def studies(request: Request) -> Response:
    lead = creator(request.user)
    given = checked(shapes.NewStudySerializer, request.data)
    transfer, notes = configs.create(lead, files=given.pop("file"), **given)
    started = {"project": transfer.member.project, "import_id": transfer.pk, "notes": notes}
    return Response(shapes.StartedStudySerializer(started).data, status=201)


@extend_schema(
    methods=["GET"],
    summary="Read a project, with its tasks and layers",
    responses=shapes.ProjectDetailSerializer,
    tags=TAGS,
)
@extend_schema(
    methods=["PATCH"],
    summary="Change or archive a project",
    request=shapes.ProjectSerializer,
    responses=shapes.ProjectDetailSerializer,
    tags=TAGS,
)
@extend_schema(
    methods=["DELETE"],
    summary="Delete a project for good",
    parameters=[shapes.DeletionSerializer],
    responses={204: None},
    tags=TAGS,
)
@api_view(["GET", "PATCH", "DELETE"])
def project_detail(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, None if request.method == "GET" else Role.LEAD).project
    if request.method == "DELETE":
        removal.delete(project, checked(shapes.DeletionSerializer, request.query_params)["confirm"])
        return Response(status=204)
    if request.method == "PATCH":
        scheme.save_project(project, **checked(shapes.ProjectDetailSerializer, request.data, partial=True))
    return Response(shapes.ProjectDetailSerializer(project).data)


@extend_schema(
    summary="Change a task's name, overlap or people",
    request=shapes.TaskSerializer,
    responses=shapes.TaskSerializer,
    tags=TAGS,
)
@api_view(["PATCH"])
def task(request: Request, slug: str, task_id: int) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    found = get_object_or_404(project.tasks, pk=task_id)
    changes = checked(shapes.TaskSerializer, request.data, partial=True, context={"project": project})
    return Response(shapes.TaskSerializer(scheme.save_task(project, found, **changes)).data)


@extend_schema(
    summary="Add a layer", request=shapes.NewLayerSerializer, responses={201: shapes.LayerSerializer}, tags=TAGS
)
@api_view(["POST"])
def layers(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    given = checked(shapes.NewLayerSerializer, request.data)
    name = given.pop("task", None)
    found = project.tasks.filter(name=name).first()
    if name and not found:
        raise ValidationError({"task": _("There is no task named “%(name)s”.") % {"name": name}})
    return Response(shapes.LayerSerializer(scheme.add_layer(project, found, **given)).data, status=201)


@extend_schema(
    methods=["PATCH"],
    summary="Change a layer's labels or options",
    description=IN_A_JOB,
    request=shapes.LayerSerializer,
    responses={200: shapes.LayerSerializer, 202: MendSerializer},
    tags=TAGS,
)
@extend_schema(
    methods=["DELETE"],
    summary="Remove a layer that nobody has used",
    description=IN_A_JOB,
    responses={202: MendSerializer, 204: None},
    tags=TAGS,
)
@api_view(["PATCH", "DELETE"])
def layer(request: Request, slug: str, layer_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    found = get_object_or_404(member.project.layers, pk=layer_id)
    changes = None if request.method == "DELETE" else checked(shapes.LayerSerializer, request.data, partial=True)
    if mend := revising.request(found, member, changes):
        return Response(MendSerializer(mend).data, status=202)
    if changes is None:
        return Response(status=204)
    return Response(shapes.LayerSerializer(get_object_or_404(member.project.layers, pk=layer_id)).data)
