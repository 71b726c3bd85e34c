from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_corpus.translation import reworded
from hakam_projects.audit import log
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Project, Role
from hakam_projects.ranking import designs, downloads, reports
from hakam_projects.ranking.models import Design, Method, Ranking

TAGS = ["best-worst"]
NO_STUDY = OpenApiResponse(description="The project is not a best-worst study.")
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY, 409: NO_STUDY}


class DesignSerializer(serializers.ModelSerializer):
    wishes = serializers.DictField(read_only=True, help_text="Settings that take effect once their tuples are made.")
    problem = serializers.CharField(read_only=True, help_text="Why the last of those were refused.")
    figures = serializers.DictField(read_only=True, help_text="Its units, tuples, and fewest and most appearances.")

    class Meta:
        model = Design
        fields = [*designs.SETTINGS, "wishes", "problem", "figures"]


class ScoringSerializer(serializers.Serializer):
    method = serializers.ChoiceField(Method.choices, required=False, help_text="It becomes the study's method.")


class StudySerializer(serializers.Serializer):
    tuples = serializers.IntegerField()
    judgments = serializers.IntegerField()
    awaited = serializers.IntegerField(help_text="Judgments that the design still asks for.")
    planned = serializers.IntegerField()
    layers = serializers.DictField(
        help_text="By dimension, once scored: its id, method, scored_at, error, reliability, annotators and positions."
    )
    refreshing = serializers.BooleanField(help_text="Whether newer figures are on their way.")


class FindingSerializer(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="Part of an id or a text.")
    after = serializers.IntegerField(required=False, min_value=0, max_value=2**31 - 1, help_text="From the last reply.")


class ScoresSerializer(serializers.Serializer):
    method = serializers.CharField(allow_null=True)
    items = serializers.ListField(child=serializers.DictField(), help_text="With the columns of the file of scores.")
    after = serializers.IntegerField(allow_null=True)


def _design(project: Project) -> dict[str, Any]:
    return dict(DesignSerializer(designs.of(project)).data)


@extend_schema(
    methods=["GET"], summary="Read a study's design", responses={200: DesignSerializer, 409: NO_STUDY}, tags=TAGS
)
@extend_schema(
    methods=["PATCH"],
    summary="Change a study's design, such as to ask for more judgments",
    request=DesignSerializer,
    responses={202: DesignSerializer, 409: NO_STUDY},
    tags=TAGS,
)
@api_view(["GET", "PATCH"])
def design(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    if request.method == "PATCH":
        reports.ask(project, **checked(DesignSerializer, request.data, partial=True))
    return Response(_design(project), status=202 if request.method == "PATCH" else 200)


@extend_schema(summary="Download a study's tuples", responses=FILE, tags=TAGS)
@api_view(["GET"])
def tuples(request: Request, slug: str) -> HttpResponse:
    return downloads.of_design(designs.of(enter(request.user, slug, Role.LEAD).project))


@extend_schema(
    methods=["GET"],
    summary="Read a study's progress and reliability",
    responses={200: StudySerializer, 409: NO_STUDY},
    tags=TAGS,
)
@extend_schema(
    methods=["POST"],
    summary="Score a study again, perhaps by another method",
    request=ScoringSerializer,
    responses={202: None, 409: NO_STUDY},
    tags=TAGS,
)
@api_view(["GET", "POST"])
def study(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR if request.method == "GET" else Role.LEAD).project
    designs.of(project)
    if request.method == "POST":
        reports.ask(project, **checked(ScoringSerializer, request.data))
        return Response(status=202)
    refreshing = reports.refreshing(project)
    layers = {
        layer.name: {"id": layer.pk, "method": each.method, "scored_at": each.scored_at, "error": reworded(each.error)}
        | each.figures
        for layer, each in reports.stored(project).items()
        if each
    }
    return Response(reports.counts(project) | {"layers": layers, "refreshing": refreshing})


@extend_schema(
    summary="List or search one dimension's scores, 50 at a time",
    parameters=[FindingSerializer],
    responses={200: ScoresSerializer, 409: NO_STUDY},
    tags=TAGS,
)
@api_view(["GET"])
def scores(request: Request, slug: str, layer_id: int) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    layer = get_object_or_404(project.layers, pk=layer_id)
    designs.of(project)
    given, ranking = (
        checked(FindingSerializer, request.query_params),
        Ranking.objects.filter(layer=layer).only("method").first(),
    )
    items, after = reports.rows(project, ranking, **given) if ranking else ([], None)
    return Response({"method": ranking and ranking.method, "items": items, "after": after})


@extend_schema(
    operation_id="projects_layers_scores_file",
    summary="Download scores.tsv, figures.json, ranking.svg or reliability.svg",
    responses=FILE,
    tags=TAGS,
)
@api_view(["GET"])
def download(request: Request, slug: str, layer_id: int, file: str) -> HttpResponse:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    layer = get_object_or_404(project.layers, pk=layer_id)
    designs.of(project)
    found = downloads.of_layer(layer, file)
    if not file.endswith(".svg"):  # the page shows the charts
        log.record("export", project, f"{layer.name}: {file}")
    return found
