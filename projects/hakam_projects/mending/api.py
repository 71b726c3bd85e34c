from dataclasses import asdict

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_corpus.document import Passage
from hakam_projects.annotation import items
from hakam_projects.annotation.serializers import ItemSerializer, identifier
from hakam_projects.mending import labels, texts
from hakam_projects.projects import corpus
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Role

TAGS = ["mending"]


class PreviewSerializer(serializers.Serializer):
    preview = serializers.BooleanField(default=False, help_text="Only count what would be affected.")


class RelabelSerializer(PreviewSerializer):
    label = serializers.CharField()  # type: ignore[assignment]
    to = serializers.CharField(
        allow_blank=True, help_text="A new name, another label to merge into, or empty to retire it."
    )


class MendSerializer(serializers.Serializer):
    id = serializers.IntegerField(allow_null=True)
    affected = serializers.DictField(
        allow_null=True,
        help_text="Counts of items, answers, gold and review; null until its job is done. "
        "A preview with `among` has counted in only so many sentences.",
    )
    error = serializers.CharField(source="problem", allow_blank=True)


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(default="", max_length=200, help_text="Text that the sentence contains.")
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**62, help_text="From the last reply.")


class SentenceSerializer(ItemSerializer):
    position = serializers.IntegerField()


class SentencesSerializer(serializers.Serializer):
    sentences = SentenceSerializer(many=True)
    after = serializers.IntegerField(allow_null=True, help_text="Go on until it is null, even past an empty page.")


class SentenceChangeSerializer(PreviewSerializer):
    action = serializers.ChoiceField(texts.ACTIONS)
    word = identifier(required=False, help_text="A token's id.")
    text = serializers.CharField(required=False, help_text="For respell. Spaces split the word.")
    edition = identifier(required=False, help_text="That of the sentence as you saw it.")


class MendedSerializer(serializers.Serializer):
    sentences = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    affected = serializers.DictField()


@extend_schema(
    summary="Rename, merge or retire a label",
    request=RelabelSerializer,
    responses={200: MendSerializer, 202: MendSerializer},
    tags=TAGS,
)
@api_view(["POST"])
def relabel(request: Request, slug: str, layer_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    layer, given = get_object_or_404(member.project.layers, pk=layer_id), checked(RelabelSerializer, request.data)
    old, new = given["label"], " ".join(given["to"].split())
    if given["preview"]:
        return Response({"id": None, "affected": vars(labels.preview(layer, old, new)), "error": ""})
    return Response(MendSerializer(labels.request_job(layer, member, old, new)).data, status=202)


@extend_schema(summary="Follow a change of a label or a layer", responses=MendSerializer, tags=TAGS)
@api_view(["GET"])
def mend(request: Request, slug: str, mend_id: int) -> Response:
    return Response(
        MendSerializer(get_object_or_404(enter(request.user, slug, Role.LEAD).project.mends, pk=mend_id)).data
    )


@extend_schema(
    summary="Find sentences, 50 at a time",
    parameters=[SearchSerializer],
    responses=SentencesSerializer,
    tags=TAGS,
)
@api_view(["GET"])
def sentences(request: Request, slug: str) -> Response:
    project, given = enter(request.user, slug, Role.LEAD).project, checked(SearchSerializer, request.query_params)
    found, after = corpus.search(project, given["q"], given["after"])
    listed = [
        items.describe(each.pk, Passage(each.text, each.words, name=each.name, edition=each.edition))
        | {"position": each.position}
        for each in found
    ]
    return Response({"sentences": listed, "after": after})


@extend_schema(
    summary="Correct, split or join words and sentences",
    request=SentenceChangeSerializer,
    responses={200: MendedSerializer, 409: OpenApiResponse(description="The sentence has a newer edition.")},
    tags=TAGS,
)
@api_view(["POST"])
def mend_sentence(request: Request, slug: str, sentence_id: int) -> Response:
    member = enter(request.user, slug, Role.LEAD)
    found = get_object_or_404(member.project.sentences, pk=sentence_id)
    return Response(asdict(texts.apply(found, member, **checked(SentenceChangeSerializer, request.data))))
