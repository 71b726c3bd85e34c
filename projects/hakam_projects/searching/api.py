from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.jobs.queue import busy, enqueue
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Role
from hakam_projects.searching import consistency, hits

TAGS = ["search"]


class QuerySerializer(serializers.Serializer):
    words = serializers.CharField(required=False, help_text="Words in a row. Each may end in * to match any ending.")
    label = serializers.CharField(required=False, help_text="A label, tag, feature or lemma, on the first word.")  # type: ignore[assignment]
    layer = serializers.CharField(required=False, help_text="By default the first that lists the label.")
    within = serializers.ChoiceField(["gold", "own"], required=False)
    after = serializers.IntegerField(required=False, help_text="From the last reply, for the next hits.")


class HitsSerializer(serializers.Serializer):
    layer = serializers.CharField()
    hits = serializers.ListField(
        child=serializers.DictField(), help_text="Each has left, words, right, labels, and an item or an assignment."
    )
    after = serializers.IntegerField(
        allow_null=True, help_text="Go on until it is null, even past a page with no hits."
    )
    complete = serializers.BooleanField(help_text="False while the latest work is still being made searchable.")


class PageSerializer(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)


class ConsistencySerializer(serializers.Serializer):
    count = serializers.IntegerField(allow_null=True)
    variations = serializers.ListField(child=serializers.DictField(), help_text="Each has a count and some hits.")
    next_page = serializers.IntegerField(allow_null=True)
    irregular = serializers.ListField(child=serializers.DictField(), help_text="Such as trees with several roots.")
    irregular_count = serializers.IntegerField()
    made_at = serializers.DateTimeField(allow_null=True)
    refreshing = serializers.BooleanField()


@extend_schema(
    summary="Search the gold or your own answers", parameters=[QuerySerializer], responses=HitsSerializer, tags=TAGS
)
@api_view(["GET"])
def search(request: Request, slug: str) -> Response:
    member = enter(request.user, slug)
    form = hits.SearchForm(request.query_params, hits.layers_for(member))
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return Response(hits.find(member, **form.cleaned_data))


@extend_schema(
    methods=["GET"],
    summary="Read the last search for inconsistent gold",
    parameters=[PageSerializer],
    responses=ConsistencySerializer,
    tags=TAGS,
)
@extend_schema(methods=["POST"], summary="Search for inconsistent gold", request=None, responses={202: None}, tags=TAGS)
@api_view(["GET", "POST"])
def inconsistencies(request: Request, slug: str, layer_id: int) -> Response:
    member = enter(request.user, slug, Role.ADJUDICATOR)
    layer = get_object_or_404(member.project.layers, pk=layer_id)
    if request.method == "POST":
        enqueue("consistency", layer.pk)
        return Response(status=202)
    refreshing = busy(layer.pk, "consistency")
    return Response(
        consistency.report(member, layer, **checked(PageSerializer, request.query_params)) | {"refreshing": refreshing}
    )
