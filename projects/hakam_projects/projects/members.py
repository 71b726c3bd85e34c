"""Who is in a project, and how they get there."""

import re
import secrets
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_projects.accounts.models import User
from hakam_projects.audit import log
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Invitation, Member, Project, Role

INVITATION_LIFE = timedelta(days=14)


def of(project: Project, user: User) -> Member:
    """The person's membership, made without roles if there is none. A namesake's imported work stays apart."""
    if member := project.members.filter(user=user).first():
        return member
    taken = set(project.members.values_list("name", flat=True))
    names = (user.username if number == 1 else f"{user.username} ({number})" for number in count(1))
    return project.members.get_or_create(
        user=user, defaults={"name": next(name for name in names if name not in taken)}
    )[0]


def named(project: Project, name: str) -> Member:
    """Whom imported work belongs to: the member of that name in any letter case, or a new one without an account."""
    return all_named(project, [name])[0]


def all_named(project: Project, names: Iterable[str]) -> list[Member]:
    """`named` for a whole crowd, with one reading of the members."""
    exact = {member.name: member for member in project.members.all()}
    alike, found = {name.casefold(): member for name, member in reversed(exact.items())}, []
    for name in (" ".join(each.split()) for each in names):
        if not 0 < len(name) <= 150 or "\0" in name:
            raise ValidationError({"annotator": _("An annotator's name needs 1 to 150 characters.")})
        if name.casefold() not in alike:
            alike[name.casefold()] = project.members.create(name=name)
        found.append(exact.get(name) or alike[name.casefold()])
    return found


def find(project: Project, name: str) -> Member | None:
    alike = [member for member in project.members.all() if member.name.casefold() == name.casefold()]
    return min(alike, key=lambda member: member.name != name, default=None)


@transaction.atomic
def add(project: Project, username: str, role: Role) -> Member:
    """A lead's own act, so work imported under that name becomes the person's."""
    user = User.objects.filter(username=username).first()
    if user is None:
        raise ValidationError({"name": _("There is no account named “%(name)s”.") % {"name": username}})
    namesake = find(project, username)
    if namesake and not namesake.user_id and not project.members.filter(user=user).exists():
        namesake.user = user
        namesake.save()
        enqueue("own work", namesake.pk)
    member = of(project, user)
    return set_roles(member, {*member.roles, role})


@transaction.atomic
def set_roles(member: Member, roles: Collection[str]) -> Member:
    """With no roles the person is out at once. Their answers stay."""
    leads = Member.objects.select_for_update(no_key=True).filter(project=member.project_id, lead=True)
    if Role.LEAD not in roles and list(leads) == [member]:
        raise ValidationError({"roles": _("A project needs a lead. Make someone else a lead first.")})
    before = Member.objects.get(pk=member.pk).roles
    for role in Role:
        setattr(member, role, role in roles)
    member.save()
    if member.roles != before:
        change = f"{', '.join(before) or 'none'} → {', '.join(member.roles) or 'none'}"
        log.record("roles", member.project, change, person=member.user)
    if not member.annotator:
        enqueue("refresh", member.project_id, 1)  # it frees what they held
    if member.lead:
        User.objects.filter(memberships=member).update(can_lead=True)
    return member


def invite(project: Project, role: Role) -> Invitation:
    log.record("roles", project, f"invitation link: {role}")
    return project.invitations.create(
        role=role, secret=secrets.token_urlsafe(18), expires_at=timezone.now() + INVITATION_LIFE
    )


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), project__archived=False).order_by("id")


def invites(path: str) -> bool:
    found = re.fullmatch(r"/join/([\w-]+)/", path)
    return bool(found and open_invitations().filter(secret=found[1]).exists())


def accept(invitation: Invitation, user: User) -> Member:
    """Call it in the transaction that locked the invitation."""
    if not invitation.reusable:
        invitation.delete()
    member = of(invitation.project, user)
    return set_roles(member, {*member.roles, invitation.role})
