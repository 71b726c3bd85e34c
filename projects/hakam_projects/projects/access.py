"""The one door: every page, API call, download and job that touches a project comes through `enter`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from hakam_projects.accounts.models import User
from hakam_projects.database import fetch
from hakam_projects.projects import members
from hakam_projects.projects.models import Member, Project, Role

Caller = AbstractBaseUser | AnonymousUser | None


def enter(user: Caller, slug: str, role: Role | None = None) -> Member:
    """The caller's membership, with its project. Outsiders get 404, and members without the role 403.

    A lead may also adjudicate, and an administrator may lead every project. Only annotators annotate.
    """
    if not isinstance(user, User) or not user.is_active:
        raise Http404
    member: Member
    source = "projects_member m JOIN projects_project p ON p.id = m.project_id WHERE m.user_id = %s AND p.slug = %s"
    if found := fetch(source, [user.pk, slug], m=Member, p=Project):
        [(member, member.project)] = found
    elif user.is_superuser and (project := Project.objects.filter(slug=slug).first()):
        member = members.of(project, user)
    else:
        raise Http404
    if member.project.deleted or not (member.roles or user.is_superuser):
        raise Http404
    member.user = user
    if role is Role.LEAD and not member.may_lead:
        raise PermissionDenied(_("Only the project's leads can do this."))
    if role is Role.ADJUDICATOR and not member.may_adjudicate:
        raise PermissionDenied(_("Only the project's adjudicators and leads can do this."))
    if role is Role.ANNOTATOR and not member.annotator:
        raise PermissionDenied(_("You are not an annotator in this project. A lead can give you that role."))
    if role in (Role.ANNOTATOR, Role.ADJUDICATOR) and member.project.archived:
        raise PermissionDenied(_("This project is archived."))
    return member


def unsealed(member: Member, item: str = "item") -> Q:
    """Rows that the seal on a test set does not keep from this person. `item` is their item's field, or ""."""
    return Q() if member.may_lead else Q(**{f"{item}__sealed".removeprefix("__"): False})


def check_seal(member: Member, sealed: bool) -> None:
    if sealed and not member.may_lead:
        raise PermissionDenied(_("This item is in a sealed test set, which only the project's leads can see."))


def still_leads(member: Member) -> Member:
    return still_member(member, Role.LEAD)


def still_member(member: Member, role: Role | None = None) -> Member:
    """For a job: the person who asked for it must have the role when it runs, too."""
    try:
        return enter(member.user, member.project.slug, role)
    except Http404:
        raise PermissionDenied(_("The person who asked for this has left the project.")) from None


def visible_projects(user: User) -> QuerySet[Project]:
    projects = Project.objects.filter(deleted=False).order_by("archived", "-id")
    if user.is_superuser:
        return projects
    return projects.filter(
        Q(members__lead=True) | Q(members__adjudicator=True) | Q(members__annotator=True), members__user=user
    )


def page(role: Role | None) -> Callable[[Callable[..., HttpResponseBase]], Callable[..., HttpResponseBase]]:
    """Hands a view the caller's membership in place of the slug. With None, any member may open the page."""

    def decorate(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def entered(request: HttpRequest, slug: str, **rest: Any) -> HttpResponseBase:
            member = request.member = enter(request.user, slug, role)  # type: ignore[attr-defined]
            return view(request, member, **rest)

        return entered

    return decorate


def context(request: HttpRequest) -> dict[str, Any]:
    """Gives every template under a project its navigation."""
    member = getattr(request, "member", None)
    return {"member": member, "project": member.project} if member else {}
