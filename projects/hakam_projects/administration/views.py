from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from hakam_projects.accounts import links
from hakam_projects.accounts.models import User
from hakam_projects.administration import overview, people
from hakam_projects.administration.forms import AccountForm
from hakam_projects.audit import log
from hakam_projects.audit.models import Record
from hakam_projects.jobs import queue, workers
from hakam_projects.jobs.models import Job
from hakam_projects.projects.access import page
from hakam_projects.projects.models import ROLE_CHOICES, Member, Role
from hakam_projects.refusals import refusals_as_messages, refusals_on

PAGE = 100


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """The process answers. Restarting it would not mend anything else."""
    return JsonResponse({"alive": True})


@login_not_required
@require_safe
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    parts = overview.parts()
    return JsonResponse(parts, status=200 if parts["database"] and parts["files"] else 503)


def _for_administrators(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, **rest: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied(_("Only an administrator can do this."))
        return view(request, **rest)

    return never_cache(checked)


@_for_administrators
def server(request: HttpRequest) -> HttpResponse:
    context = {
        "parts": overview.parts(),
        "storage": overview.storage(),
        "workers": workers.alive(),
        "jobs": overview.jobs(),
        "projects": overview.projects(),
        "accounts": User.objects.filter(is_active=True).count(),
    }
    return render(request, "administration/server.html", context)


@_for_administrators
@require_POST
def retry(request: HttpRequest, job: int) -> HttpResponse:
    failed = get_object_or_404(Job, pk=job, state=Job.State.FAILED)
    queue.retry(failed)
    log.record("server", None, f"job {failed.pk} ({failed.kind}) retried")
    messages.success(request, _("The job will run again."))
    return redirect("administration")


@_for_administrators
def accounts(request: HttpRequest) -> HttpResponse:
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            person = people.add(**form.cleaned_data)
            return _account_page(request, person, f"{links.site(request)}/{people.password_path(person)}")
    wanted = request.GET.get("q", "").strip()
    found = User.objects.filter(Q(username__icontains=wanted) | Q(email__icontains=wanted))
    listed = Paginator(found.annotate(projects=Count("memberships")).order_by("-is_active", "username"), PAGE)
    context = {"page": listed.get_page(request.GET.get("page")), "form": form}
    return render(request, "administration/accounts.html", context)


@_for_administrators
def account(request: HttpRequest, account: int) -> HttpResponse:
    person, link = get_object_or_404(User, pk=account), ""
    if request.method == "POST":
        change = request.POST.get("change", "")
        with refusals_as_messages(request):
            if change == "link":
                link = f"{links.site(request)}/{people.password_path(person)}"
            elif change == "anonymise" and request.POST.get("confirm") != person.username:
                messages.error(request, _("To anonymise the account, type its name."))
            elif act := {**people.CHANGES, "anonymise": people.anonymise}.get(change):
                act(person)
                messages.success(request, _("Saved."))
            else:
                raise BadRequest
        if not link:
            return redirect("administer-account", person.pk)
    return _account_page(request, person, link)


def _account_page(request: HttpRequest, person: User, link: str) -> HttpResponse:
    memberships = person.memberships.filter(project__deleted=False).select_related("project").order_by("project__slug")
    context = {"person": person, "link": link, "memberships": memberships, "roles": ROLE_CHOICES}
    return render(request, "administration/account.html", context)


def _log(request: HttpRequest, *within: Q) -> HttpResponse:
    records = Record.objects.filter(*within).order_by("-id")
    if action := request.GET.get("action"):
        records = records.filter(action=action)
    if wanted := request.GET.get("q", "").strip():
        records = records.filter(Q(slug=wanted) | Q(actor_name=wanted) | Q(person_name=wanted))
    context = {"page": Paginator(records, PAGE).get_page(request.GET.get("page")), "actions": Record.Action.choices}
    return render(request, "administration/log.html", context)


@_for_administrators
def whole_log(request: HttpRequest) -> HttpResponse:
    return _log(request)


@page(Role.LEAD)
def project_log(request: HttpRequest, member: Member) -> HttpResponse:
    return _log(request, Q(project=member.project))
