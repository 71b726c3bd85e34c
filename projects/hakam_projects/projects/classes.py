"""Inviting a whole class from its list."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_projects.accounts import identities, links, mailing
from hakam_projects.accounts.models import User
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import members
from hakam_projects.projects.models import Project, Role

MOST = 2000  # people in one list
LONGEST = 1_000_000  # characters

_AROUND_ADDRESSES = re.compile(r"[\s,;|<>\"()]+")
_HEADINGS = {"name", "names", "username", "user", "login", "uid", "email", "e-mail", "mail", "student", "students"}


class Invited(NamedTuple):
    name: str
    email: str
    new: bool
    mailed: bool
    path: str  # where a new person who got no mail chooses a password


def read(text: str) -> list[str]:
    """All the mail addresses of a pasted table or, if it has none, an account name from each line."""
    if len(text) > LONGEST:
        raise _refusal(_("A list may have at most %(most)d characters.") % {"most": LONGEST})
    lines = [(at, line) for at, line in enumerate(text.lstrip("\ufeff").splitlines(), 1) if re.search(r"\w", line)]
    found: dict[str, str] = {}
    for at, person in _addresses(lines) if "@" in text else _names(lines):
        try:
            (validate_email if "@" in text else User.username_validator)(person)
            if len(person) > 150:
                raise ValidationError("")
        except ValidationError:
            cause = _("Line %(line)d: “%(text)s” is neither a mail address nor an account name.")
            raise _refusal(cause % {"line": at, "text": person[:80]}) from None
        found.setdefault(person.casefold(), person)
    if not 0 < len(found) <= MOST:
        raise _refusal(_("A list needs 1 to %(most)d mail addresses or account names.") % {"most": MOST})
    return list(found.values())


def _addresses(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Lines above the first address are a title or headings. One further down is a student who would be left out."""
    found: list[tuple[int, str]] = []
    for at, line in lines:
        own = [each.strip("'").removeprefix("mailto:") for each in _AROUND_ADDRESSES.split(line) if "@" in each]
        if found and not own:
            raise _refusal(_("Line %(line)d has no mail address.") % {"line": at})
        found += [(at, each) for each in own]
    return found


def _names(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    found = [(at, User.normalize_username(line.strip().strip(',;"\t'))) for at, line in lines]
    return found[1:] if found and found[0][1].lower() in _HEADINGS else found


def _refusal(cause: str) -> ValidationError:
    return ValidationError({"people": cause})


@transaction.atomic
def invite(project: Project, text: str) -> list[Invited]:
    """Everyone becomes an annotator. No link is given for an account that was there before: it would be a key to it."""
    return [_invite(project, person) for person in read(text)]


def _invite(project: Project, person: str) -> Invited:
    email = person if "@" in person else ""
    known = list(User.objects.filter(**{"email__iexact" if email else "username__iexact": person})[:2])
    if len(known) > 1:
        raise _refusal(_("Several accounts match %(person)s. Add the right one by its name.") % {"person": person})
    user = known[0] if known else User.objects.create_user(identities.free_name(person.partition("@")[0]), email)
    member = members.of(project, user)
    members.set_roles(member, {*member.roles, Role.ANNOTATOR})
    mailed = bool(email and not known and mailing.possible())
    if mailed:
        enqueue("password link", user.pk)
    return Invited(user.username, email, not known, mailed, "" if known or mailed else links.password_path(user))
