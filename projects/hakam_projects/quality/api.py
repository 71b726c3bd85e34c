from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.jobs.queue import busy
from hakam_projects.projects.access import enter
from hakam_projects.projects.models import Role
from hakam_projects.quality import progress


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
    tasks = serializers.DictField(help_text="The same counts for each task, by name.")


class AgreementSerializer(StoredSerializer):
    layers = serializers.DictField(
        help_text="By name. Each of its measures has a count, and a value with low and high, or a reason."
    )


@extend_schema(summary="Count items, annotations, gold and disputes", responses=StatusSerializer, tags=["quality"])
@api_view(["GET"])
def status(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    refreshing = busy(project.pk, *progress.COUNTING)
    report = progress.stored(project)
    return Response(
        StatusSerializer(report.progress | {"computed_at": report.counted_at, "refreshing": refreshing}).data
    )


@extend_schema(summary="Read each layer's agreement", responses=AgreementSerializer, tags=["quality"])
@api_view(["GET"])
def agreement(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.ADJUDICATOR).project
    refreshing = busy(project.pk, *progress.MEASURING)
    report = progress.stored(project)
    return Response({"layers": report.agreement, "computed_at": report.measured_at, "refreshing": refreshing})
