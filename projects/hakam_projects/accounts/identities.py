"""From a university account to an account here. Sharing a name or an address never gives anyone a used account."""

import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from hakam_projects.accounts.models import Identity, User


class Person(NamedTuple):
    """Whom the university vouches for."""

    provider: str
    subject: str
    name: str  # a wish, unless `owns_name`
    owns_name: bool
    email: str  # empty unless it is verified


def _is_taken(name: str) -> bool:
    return User.objects.filter(username__iexact=name).exists()


def free_name(wish: str, is_taken: Callable[[str], bool] = _is_taken) -> str:
    stem = re.sub(r"[^\w.@+-]+", ".", User.normalize_username(wish)).strip(".")[:140] or "person"
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    return next(name for name in names if not is_taken(name))


def unused() -> QuerySet[User]:
    """Accounts that were made for someone who has not come yet."""
    return User.objects.filter(
        last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX, identities=None, tokens=None
    )


@transaction.atomic
def admit(person: Person, going_to: str) -> User:
    """`going_to` is the path that they wanted, which may be an invitation."""
    known = Identity.objects.filter(provider=person.provider, subject=person.subject).first()
    user = known.user if known else _awaited(person) or _newcomer(person, going_to)
    if not user.is_active:
        raise ValidationError(_("This account has been deactivated."))
    connect(user, person)
    return user


def _awaited(person: Person) -> User | None:
    """An account with an address was made for that address, and its name may be anybody's."""
    by_name = Q(username__iexact=person.name, email="") if person.owns_name else Q(pk=None)
    by_address = Q(email__iexact=person.email) if person.email else Q(pk=None)
    return unused().filter(by_name | by_address).order_by("id").first()


def _newcomer(person: Person, going_to: str) -> User:
    invited: Callable[[str], bool] = import_string(settings.HAKAM_INVITED)
    if not (settings.HAKAM_OPEN_SIGN_IN or invited(going_to)):
        raise ValidationError(_("The university knows you, but you have not been invited. Ask a lead for a link."))
    return User.objects.create_user(free_name(person.name), person.email[:254])


def connect(user: User, person: Person) -> None:
    found, _made = Identity.objects.get_or_create(
        provider=person.provider, subject=person.subject, defaults={"user": user}
    )
    if found.user_id != user.pk:
        raise ValidationError(_("That university account belongs to another account here."))
