"""Inviting a whole class from its list."""

import re
from collections import defaultdict
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext as _

from hakam_projects.accounts import identities, links, mailing
from hakam_projects.accounts.models import User
from hakam_projects.jobs.queue import enqueue
from hakam_projects.projects import members
from hakam_projects.projects.models import Project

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
    people, keys = read(text), defaultdict(list)
    for key, name, email in User.objects.values_list("id", "username", "email"):
        keys["username", name.casefold()].append(key)
        keys["email", email.casefold()].append(key)
    known, new = {}, {}
    for person in people:
        email = person if "@" in person else ""
        found = keys.get(("email" if email else "username", person.casefold()), [])
        if len(found) > 1:
            raise _refusal(_("Several accounts match %(person)s. Add the right one by its name.") % {"person": person})
        if found:
            known[person] = found[0]
        else:
            name = identities.free_name(person.partition("@")[0], lambda name: ("username", name.casefold()) in keys)
            keys["username", name.casefold()] = []
            new[person] = User(username=name, email=User.objects.normalize_email(email), password=make_password(None))
    User.objects.bulk_create(new.values())
    existing = User.objects.in_bulk(known.values())
    users = [new.get(person) or existing[known[person]] for person in people]
    members.make_annotators(project, users)
    return [
        _invited(user, person if "@" in person else "", person in new)
        for person, user in zip(people, users, strict=True)
    ]


def _invited(user: User, email: str, new: bool) -> Invited:
    mailed = bool(email and new and mailing.possible())
    if mailed:
        enqueue("password link", user.pk)
    return Invited(user.username, email, new, mailed, links.password_path(user) if new and not mailed else "")
