from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from hakam_projects.projects.access import enter, page
from hakam_projects.projects.models import Member, Role
from hakam_projects.workspace import background

TAGS = ["projects"]


class JobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text=f"One of: {', '.join(background.WORK)}.")
    state = serializers.CharField(help_text="queued, running or cancelling.")
    progress = serializers.FloatField(help_text="From 0 to 1.")


@page(Role.LEAD)
def bars(request: HttpRequest, member: Member) -> HttpResponse:
    """The part of every lead's page that refreshes itself while there is work."""
    if not request.headers.get("HX-Request"):
        return redirect("dashboard", member.project.slug)
    return render(request, "parts/background.html", {"jobs": background.under_way(member.project)})


@require_POST
@page(Role.LEAD)
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    background.cancel(member.project, job_id)
    origin = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(origin, {request.get_host()}):
        return redirect(origin)
    return redirect("dashboard", member.project.slug)


@extend_schema(summary="List the background work that is under way", responses=JobSerializer(many=True), tags=TAGS)
@api_view(["GET"])
def job_list(request: Request, slug: str) -> Response:
    return Response(JobSerializer(background.under_way(enter(request.user, slug, Role.LEAD).project), many=True).data)


@extend_schema(summary="Cancel a piece of background work", responses={204: None}, tags=TAGS)
@api_view(["DELETE"])
def job(request: Request, slug: str, job_id: int) -> Response:
    background.cancel(enter(request.user, slug, Role.LEAD).project, job_id)
    return Response(status=204)
