from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.jobs.queue import busy
from hakam_projects.projects.access import enter
from hakam_projects.projects.models import Role
from hakam_projects.quality import agreement as measuring
from hakam_projects.quality import confusions, progress
from hakam_projects.quality.selection import Selection


class StoredSerializer(serializers.Serializer):
    computed_at = serializers.DateTimeField(allow_null=True)
    refreshing = serializers.BooleanField(help_text="Whether newer figures are on their way.")


class StatusSerializer(StoredSerializer):
    items = serializers.IntegerField()
    annotations = serializers.IntegerField()
    gold = serializers.IntegerField()
    disputed = serializers.IntegerField()
    skipped = serializers.IntegerField(help_text="Items without gold that someone skipped.")
    review = serializers.IntegerField(help_text="Items to look at again after mending.")
    tasks = serializers.DictField(help_text="The same counts for each task by name, and the day that it may `finish`.")


class AgreementSerializer(StoredSerializer):
    layers = serializers.DictField(
        help_text="By name. Each of its measures has a count, and a value with low and high, or a reason."
    )


class SelectionSerializer(serializers.Serializer):
    annotator = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="One: their items. Several: their answers alone."
    )
    document = serializers.CharField(required=False, help_text="The start of a document's, sentence's or file's name.")
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)
    version = serializers.IntegerField(required=False, help_text="Only answers given under these guidelines.")
    round = serializers.IntegerField(required=False, help_text="The answers of this pilot round instead.")


class CellSerializer(SelectionSerializer):
    first = serializers.CharField(required=False, help_text='A label. Leave it out for "nothing here".')
    second = serializers.CharField(required=False)
    page = serializers.IntegerField(required=False)


class ConfusedSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="All items of the cell, of which the last 200 are listed.")
    next_page = serializers.IntegerField(allow_null=True)
    items = serializers.ListField(child=serializers.DictField())


@extend_schema(summary="Count items, annotations, gold and disputes", responses=StatusSerializer, tags=["quality"])
@api_view(["GET"])
def status(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    refreshing = busy(project.pk, *progress.COUNTING)
    report = progress.stored(project)
    return Response(
        StatusSerializer(report.progress | {"computed_at": report.counted_at, "refreshing": refreshing}).data
    )


@extend_schema(
    summary="Read each layer's agreement",
    parameters=[SelectionSerializer],
    responses=AgreementSerializer,
    tags=["quality"],
)
@api_view(["GET"])
def agreement(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    found, refreshing = measuring.latest(project, Selection.checked(request.query_params, project))
    return Response({"layers": found.layers, "computed_at": found.measured_at, "refreshing": refreshing})


@extend_schema(
    summary="List the items in a cell of the confusion matrix",
    parameters=[CellSerializer],
    responses=ConfusedSerializer,
    tags=["quality"],
)
@api_view(["GET"])
def confused(request: Request, slug: str, layer_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    layer = get_object_or_404(member.project.layers, pk=layer_id)
    return Response(confusions.cell(member, layer, request.query_params))
