from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.guidelines import versions
from hakam_projects.guidelines.models import Guideline
from hakam_projects.projects.access import enter
from hakam_projects.projects.api import checked
from hakam_projects.projects.models import Role


class GuidelineSerializer(serializers.ModelSerializer):
    class Meta:
        model = Guideline
        fields = ["version", "text"]
        read_only_fields = ["version"]
        extra_kwargs = {"text": {"required": True}}


@extend_schema(methods=["GET"], summary="Read the guidelines", responses=GuidelineSerializer, tags=["projects"])
@extend_schema(
    methods=["PUT"],
    summary="Publish new guidelines",
    request=GuidelineSerializer,
    responses=GuidelineSerializer,
    tags=["projects"],
)
@api_view(["GET", "PUT"])
def guidelines(request: Request, slug: str) -> Response:
    member = enter(request.user, slug, Role.LEAD if request.method == "PUT" else None)
    if request.method == "PUT":
        versions.publish(member.project, checked(GuidelineSerializer, request.data)["text"], member)
    return Response(GuidelineSerializer(versions.current(member.project)).data)
