from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Role
from hakam_projects.releases import checking, making, sealing, trials
from hakam_projects.releases import serializers as shapes

TAGS = ["releases"]
MOST_TRIALS = 200


@extend_schema(
    methods=["GET"],
    summary="Read the last corpus check",
    parameters=[shapes.FindingsSerializer],
    responses=shapes.CheckSerializer,
    tags=TAGS,
)
@extend_schema(
    methods=["POST"], summary="Run it", request=shapes.CheckOptionsSerializer, responses={202: None}, tags=TAGS
)
@api_view(["GET", "POST"])
def check(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    if request.method == "POST":
        checking.request(project, **checked(shapes.CheckOptionsSerializer, request.data))
        return Response(status=202)
    return Response(checking.report(project, **checked(shapes.FindingsSerializer, request.query_params)))


@extend_schema(
    summary="Set texts aside, or bring them back",
    request=shapes.MoveSerializer,
    responses=shapes.MovedSerializer,
    tags=TAGS,
)
@api_view(["POST"])
def aside(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    return Response(checking.move(project, **checked(shapes.MoveSerializer, request.data)))


@extend_schema(
    methods=["GET"],
    operation_id="projects_releases_list",
    summary="List the releases that you may see",
    responses=shapes.ReleaseSerializer(many=True),
    tags=TAGS,
)
@extend_schema(
    methods=["POST"],
    summary="Make a release",
    request=shapes.NewReleaseSerializer,
    responses={202: shapes.ReleaseSerializer},
    tags=TAGS,
)
@api_view(["GET", "POST"])
def releases(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD if request.method == "POST" else None)
    if request.method == "GET":
        return Response(shapes.ReleaseSerializer(sealing.shown(member, sealing.readable(member)), many=True).data)
    made = making.request(member.project, member, **checked(shapes.NewReleaseSerializer, request.data))
    return Response(shapes.ReleaseSerializer(made).data, status=202)


@extend_schema(
    methods=["GET"], summary="Read a release and its log", responses=shapes.ReleaseDetailSerializer, tags=TAGS
)
@extend_schema(
    methods=["PATCH"],
    summary="Share it, or seal its test set",
    request=shapes.SharingSerializer,
    responses=shapes.ReleaseDetailSerializer,
    tags=TAGS,
)
@api_view(["GET", "PATCH"])
def release(request: Request, slug: str, release_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD if request.method == "PATCH" else None)
    found = get_object_or_404(sealing.readable(member), pk=release_id)
    if request.method == "PATCH":
        sealing.share(
            found, checked(shapes.SharingSerializer, request.data, partial=True).get("sharing", found.sharing)
        )
    [found] = sealing.shown(member, [found])
    shown = {
        "release": found,
        "trials": trials.readable(member, found)[:MOST_TRIALS],
        "downloads": sealing.downloads(found),
    }
    return Response(shapes.ReleaseDetailSerializer(shown).data)


@extend_schema(
    summary="Download it",
    parameters=[shapes.PartSerializer],
    responses={(200, "application/zip"): OpenApiTypes.BINARY},
    tags=TAGS,
)
@api_view(["GET"])
def download(request: Request, slug: str, release_id: int) -> FileResponse:
    member = enter(request.user, slug)
    found = get_object_or_404(sealing.readable(member), pk=release_id)
    return sealing.download(member, found, whole=checked(shapes.PartSerializer, request.query_params)["test"])


@extend_schema(
    summary="Score predictions against the test set, or run another check",
    request=shapes.NewTrialSerializer,
    responses={202: shapes.TrialSerializer},
    tags=TAGS,
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def trial(request: Request, slug: str, release_id: int) -> Response:
    member = enter(request.user, slug)
    found = get_object_or_404(sealing.readable(member), pk=release_id)
    started = trials.start(member, found, **checked(shapes.NewTrialSerializer, request.data))
    return Response(shapes.TrialSerializer(started).data, status=202)
