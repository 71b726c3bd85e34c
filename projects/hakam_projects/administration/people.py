"""What an administrator does to accounts. None of it touches anyone's annotations."""

import secrets
from collections.abc import Callable
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_projects.accounts import links
from hakam_projects.accounts.models import User
from hakam_projects.audit import log
from hakam_projects.audit.models import Record
from hakam_projects.coaching.models import Screening
from hakam_projects.exchange.models import Import
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects.models import Member


@transaction.atomic
def add(username: str, email: str = "", *, admin: bool = False) -> User:
    """An account that may create projects. It has no password until its owner opens a link."""
    if User.objects.filter(username__iexact=username).exists():
        raise ValidationError({"username": _("There is already an account named “%(name)s”.") % {"name": username}})
    user = User(username=username, email=email, is_superuser=admin, is_staff=admin, can_lead=True)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    log.record("account", None, "made, as an administrator" if admin else "made", person=user)
    return user


def password_path(user: User) -> str:
    if not user.is_active:
        raise ValidationError({"name": _("This account has been deactivated.")})
    log.record("account", None, "password link", person=user)
    return links.password_path(user)


@transaction.atomic
def _set(user: User, detail: str, **values: bool) -> None:
    administrators = User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True)
    if False in (values.get("is_active"), values.get("is_superuser")) and list(administrators) == [user]:
        raise ValidationError({"name": _("This is the only administrator. Make someone else one first.")})
    User.objects.filter(pk=user.pk).update(**values)
    user.refresh_from_db()
    log.record("account", None, detail, person=user)


@transaction.atomic
def revoke_tokens(user: User) -> None:
    user.tokens.all().delete()
    log.record("account", None, "tokens revoked", person=user)


@transaction.atomic
def anonymise(user: User) -> None:
    """Their work stays together under one new name, so agreement and history are what they were."""
    _set(user, "anonymised", is_active=False, is_superuser=False, is_staff=False, can_lead=False)
    former, name = user.username, f"anonymous-{secrets.token_hex(4)}"
    user.username, user.email, user.first_name, user.last_name, user.last_login = name, "", "", "", None
    user.set_unusable_password()
    user.save()
    user.tokens.all().delete()
    user.identities.all().delete()
    for member in user.memberships.all():
        for each in Import.objects.filter(member__project=member.project_id):
            _rename_in_import(each, {former, member.name}, name)
        _rename_in_results(member, name)
        enqueue("refresh", member.project_id)  # it frees what they held, and stored figures get the new name
    user.memberships.update(name=name, lead=False, adjudicator=False, annotator=False)
    Record.objects.filter(actor=user).update(actor_name=name)
    Record.objects.filter(person=user).update(person_name=name)


def _rename_in_results(member: Member, name: str) -> None:
    """For those that no refresh makes again. Filtered figures are measured anew when someone asks for them."""
    member.project.measurements.exclude(selection="").delete()
    for run in Screening.objects.filter(task__project=member.project_id):
        renamed = [each | {"annotator": name} if each["annotator"] == member.name else each for each in run.findings]
        Screening.objects.filter(pk=run.pk).update(findings=renamed)


def _rename_in_import(transfer: Import, former: set[str], name: str) -> None:
    """Its options and its report may say whose work it was."""
    folded = {each.casefold() for each in former}

    def renamed(value: object) -> object:
        if isinstance(value, dict):
            return {key: renamed(each) if "annotator" in key else each for key, each in value.items()}
        if isinstance(value, list):
            return [renamed(each) for each in value]
        return name if isinstance(value, str) and value.casefold() in folded else value

    Import.objects.filter(pk=transfer.pk).update(options=renamed(transfer.options), report=renamed(transfer.report))


CHANGES: dict[str, Callable[[User], None]] = {
    "deactivate": partial(_set, detail="deactivated", is_active=False),
    "reactivate": partial(_set, detail="reactivated", is_active=True),
    "promote": partial(_set, detail="made an administrator", is_superuser=True, is_staff=True),
    "demote": partial(_set, detail="no longer an administrator", is_superuser=False, is_staff=False),
    "allow-projects": partial(_set, detail="may create projects", can_lead=True),
    "forbid-projects": partial(_set, detail="may not create projects", can_lead=False),
    "revoke-tokens": revoke_tokens,
}
