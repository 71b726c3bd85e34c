from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hakam_projects.discussion import agenda, api, threads
from hakam_projects.projects.access import page
from hakam_projects.projects.api import posted
from hakam_projects.projects.models import Member, Role
from hakam_projects.refusals import refusals_as_messages


@page(None)
def cases(request: HttpRequest, member: Member) -> HttpResponse:
    query = api.ThreadsSerializer(data=request.GET)
    chosen = query.validated_data if query.is_valid() else {}
    found = threads.page(member, **chosen)
    context = {
        "threads": found,
        "resolved": chosen.get("resolved"),
        "more": len(found) == threads.PAGE and found[-1]["id"],
    }
    meeting = agenda.of(member) if member.may_adjudicate and not any(chosen.values()) else {}
    return render(request, "discussion/cases.html", context | meeting)


@page(None)
@require_POST
def turn(request: HttpRequest, member: Member, thread_id: int) -> HttpResponse:
    thread = get_object_or_404(threads.readable(member), pk=thread_id)
    with refusals_as_messages(request):
        given = posted(api.TurnSerializer, request)
        api.take_turn(member, thread, **given)
        if given["step"] == "resolve" and given["to_guidelines"]:
            messages.success(request, _("The outcome is in the guidelines' draft. Annotators see it once you publish."))
    return redirect(
        f"{reverse('cases', args=[member.project.slug])}{'?resolved=true' * thread.resolved}#case-{thread.pk}"
    )


@page(Role.ADJUDICATOR)
@require_POST
def unflag(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    api.unflag(member, assignment_id)
    return redirect("cases", member.project.slug)
