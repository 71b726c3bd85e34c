from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hakam_projects.annotation import editors
from hakam_projects.projects.access import page
from hakam_projects.projects.models import Member, Role


@page(Role.ADJUDICATOR)
def adjudicate(request: HttpRequest, member: Member) -> HttpResponse:
    tasks = member.project.tasks.prefetch_related("layers")
    return render(request, "adjudication/adjudicate.html", editors.context(request, member, tasks))
