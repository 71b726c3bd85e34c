"""Who is in a project, and how they get there."""

import re
import secrets
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from itertools import count

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hakam_projects.accounts.models import User
from hakam_projects.audit import log
from hakam_projects.audit.models import Record
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Invitation, Member, Project, Role

INVITATION_LIFE = timedelta(days=14)


def of(project: Project, user: User) -> Member:
    """The person's membership, made without roles if there is none. A namesake's imported work stays apart."""
    return project.members.filter(user=user).first() or all_of(project, [user])[0]


def all_of(project: Project, users: Sequence[User]) -> list[Member]:
    """`of` for a whole class. If someone takes a name or joins meanwhile, it looks again."""
    while True:
        everyone = list(project.members.all())
        found, taken = {each.user_id: each for each in everyone}, {each.name for each in everyone}
        new = [Member(project=project, user=user) for user in dict.fromkeys(users) if user.pk not in found]
        if not new:
            return [found[user.pk] for user in users]
        for member in new:
            names = (f"{member.user}" if number == 1 else f"{member.user} ({number})" for number in count(1))
            member.name = next(name for name in names if name not in taken)
            taken.add(member.name)
        Member.objects.bulk_create(new, ignore_conflicts=True)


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
        log.record("roles", member.project, _change(before, member.roles), person=member.user)
    if not member.annotator:
        enqueue("refresh", member.project_id, 1)  # it frees what they held
    if member.lead:
        User.objects.filter(memberships=member).update(can_lead=True)
    return member


def _change(before: list[Role], after: list[Role]) -> str:
    return f"{', '.join(before) or 'none'} → {', '.join(after) or 'none'}"


@transaction.atomic
def make_annotators(project: Project, users: Sequence[User]) -> None:
    """They keep their other roles."""
    new = {member: user for member, user in zip(all_of(project, users), users, strict=True) if not member.annotator}
    records = []
    for member, user in new.items():
        before, member.annotator = member.roles, True
        records.append(log.unsaved("roles", project, _change(before, member.roles), person=user))
    Member.objects.filter(pk__in=[each.pk for each in new]).update(annotator=True)
    Record.objects.bulk_create(records)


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
