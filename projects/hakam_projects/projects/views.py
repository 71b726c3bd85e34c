from functools import cache
from urllib.parse import urlsplit

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, ValidationError
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from hakam_projects.accounts import links
from hakam_projects.accounts.forms import SignUpForm
from hakam_projects.accounts.models import User
from hakam_projects.projects import classes, members
from hakam_projects.projects.access import page
from hakam_projects.projects.models import ROLE_CHOICES, Member, Role
from hakam_projects.refusals import refusals_on


class ClassForm(forms.Form):
    people = forms.CharField(
        label=gettext_lazy("The class list"),
        help_text=gettext_lazy("Paste a table or a list with mail addresses, or give one account name on each line."),
        widget=forms.Textarea({"rows": 12}),
        strip=False,
    )


@page(Role.LEAD)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    site = links.site(request)
    visiting = Q(user__is_superuser=True, lead=False, adjudicator=False, annotator=False) & ~Q(pk=member.pk)
    boxes = cache(lambda *held: render_to_string("projects/roles.html", {"roles": ROLE_CHOICES, "held": held}))
    context = {
        "people": [(each, boxes(*each.roles)) for each in member.project.members.exclude(visiting).order_by("name")],
        "invitations": members.open_invitations().filter(project=member.project),
        "roles": ROLE_CHOICES,
        "site": site,
        "local": urlsplit(site).hostname in ("127.0.0.1", "localhost", "::1"),
    }
    return render(request, "projects/people.html", context)


def _chosen_role(request: HttpRequest) -> Role:
    try:
        return Role(request.POST.get("role", ""))
    except ValueError:
        raise BadRequest from None


@page(Role.LEAD)
@require_POST
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    members.invite(member.project, _chosen_role(request))
    return redirect("people", member.project.slug)


@page(Role.LEAD)
@never_cache
def invite_class(request: HttpRequest, member: Member) -> HttpResponse:
    form, invited = ClassForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            invited = classes.invite(member.project, form.cleaned_data["people"])
    return render(request, "projects/class.html", {"form": form, "invited": invited, "site": links.site(request) + "/"})


@page(Role.LEAD)
@require_POST
def withdraw_invitation(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    get_object_or_404(member.project.invitations, pk=invitation_id).delete()
    messages.success(request, _("The link no longer works."))
    return redirect("people", member.project.slug)


@page(Role.LEAD)
@require_POST
def add_member(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        added = members.add(
            member.project, request.POST.get("name", "").replace("\0", "").strip(), _chosen_role(request)
        )
        messages.success(request, _("%(name)s has been added.") % {"name": added.name})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("dashboard" if "back" in request.POST else "people", member.project.slug)


@page(Role.LEAD)
@require_POST
def set_roles(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=member_id, user__isnull=False)
    try:
        members.set_roles(person, request.POST.getlist("roles"))
        messages.success(request, _("The roles of %(name)s have been saved.") % {"name": person.name})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("people", member.project.slug)
    return redirect("people", member.project.slug) if person != member or person.may_lead else redirect("home")


@login_not_required
@transaction.atomic
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = members.open_invitations().select_for_update(of=["self"]).filter(secret=secret).first()
    if invitation is None:
        return render(request, "accounts/spent_link.html", status=404)
    user = request.user
    form = None if user.is_authenticated else SignUpForm(request.POST or None)
    if form and form.is_valid():
        user = form.save()
        auth.login(request, user)
    if request.method == "POST" and isinstance(user, User):
        members.accept(invitation, user)
        return redirect("dashboard", invitation.project.slug)
    return render(request, "projects/join.html", {"invitation": invitation, "form": form})
