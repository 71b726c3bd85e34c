from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.guidelines import images, notes, versions
from hakam_projects.guidelines.models import Wording
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Project, Role

TAGS = ["guidelines"]


def _text(most: int) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=most, trim_whitespace=False)


class NoteSerializer(serializers.Serializer):
    layer = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    definition = _text(notes.LONGEST)
    examples = _text(notes.LONGEST)
    edge_cases = _text(notes.LONGEST)


class WordingSerializer(serializers.Serializer):
    text = _text(500_000)
    labels = NoteSerializer(many=True, required=False, help_text="What you leave out stays as it is.")


class GuidelineSerializer(WordingSerializer):
    version = serializers.IntegerField(read_only=True)
    summary = _text(1000)


class VersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, max_value=10**6, required=False, help_text="By default the latest.")


class ImageSerializer(serializers.Serializer):
    image = serializers.FileField(write_only=True)
    markdown = serializers.CharField(read_only=True)


def _shown(wording: Wording, project: Project) -> dict[str, Any]:
    labels = [
        {"layer": layer.name, "label": label, **note}
        for layer in project.layers.all()
        for label, note in notes.of(wording, layer).items()
    ]
    return {"text": wording.text, "labels": labels}


def _redraft(project: Project, given: dict[str, Any]) -> None:
    with versions.drafting(project) as draft:
        draft.text = given.get("text", draft.text)
        for note in given.get("labels", ()):
            notes.write(draft, get_object_or_404(project.layers, name=note.pop("layer")), note.pop("label"), note)


@extend_schema(
    methods=["GET"],
    summary="Read the guidelines",
    parameters=[VersionSerializer],
    responses=GuidelineSerializer,
    tags=TAGS,
)
@extend_schema(
    methods=["PUT"],
    summary="Publish the draft, with these changes, as a new version",
    request=GuidelineSerializer,
    responses=GuidelineSerializer,
    tags=TAGS,
)
@api_view(["GET", "PUT"])
def guidelines(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD if request.method == "PUT" else None)
    project = member.project
    if request.method == "PUT":
        given = checked(GuidelineSerializer, request.data)
        _redraft(project, given)
        versions.publish(project, None, member, given.get("summary", ""))
    version = checked(VersionSerializer, request.query_params).get("version")
    found = get_object_or_404(project.guidelines, version=version) if version else versions.current(project)
    return Response({"version": found.version, "summary": found.summary} | _shown(found, project))


@extend_schema(methods=["GET"], summary="Read the draft", responses=WordingSerializer, tags=TAGS)
@extend_schema(methods=["PUT"], summary="Change it", request=WordingSerializer, responses=WordingSerializer, tags=TAGS)
@api_view(["GET", "PUT"])
def draft(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    if request.method == "PUT":
        _redraft(project, checked(WordingSerializer, request.data))
    return Response(_shown(versions.draft(project), project))


@extend_schema(summary="Say that you have read a version", request=VersionSerializer, responses={204: None}, tags=TAGS)
@api_view(["POST"])
def acknowledge(request: Request, slug: str) -> Response:
    member = enter(request.user, slug)
    versions.acknowledge(
        member, checked(VersionSerializer, request.data).get("version", member.project.guideline_version)
    )
    return Response(status=204)


@extend_schema(summary="Upload an image", request=ImageSerializer, responses={201: ImageSerializer}, tags=TAGS)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def upload(request: Request, slug: str) -> Response:
    project = enter(request.user, slug, Role.LEAD).project
    return Response({"markdown": images.add(project, checked(ImageSerializer, request.data)["image"])}, status=201)
