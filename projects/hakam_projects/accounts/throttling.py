"""Slowing down the guessing of passwords. Someone who has not failed is never refused for their address."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from hakam_projects.accounts.models import Attempt

MINUTES = 15
TRIES = 10  # for one name from one address
TRIES_ANYWHERE = 100  # for one name
SUSPECT, TRIES_IF_SUSPECT = 200, 2  # failures from an address, and what each name then gets from it


def address(request: HttpRequest) -> str:
    """A proxy adds the caller's to the end of the header. What comes before it is the caller's own claim."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return str(forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))


def _hashed(value: str) -> str:
    return salted_hmac("attempts", "".join(value.casefold().split()), algorithm="sha256").hexdigest()


def allows(request: HttpRequest, name: str, tries: int = TRIES) -> bool:
    """The attempt is recorded before it is judged, so that many sent at once gain nothing."""
    Attempt.objects.filter(created_at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    attempt = Attempt.objects.create(name=_hashed(name), address=_hashed(address(request)))
    named, local = Q(name=attempt.name), Q(address=attempt.address)
    found = Attempt.objects.filter(named | local).aggregate(
        both=Count("id", filter=named & local), named=Count("id", filter=named), local=Count("id", filter=local)
    )
    if found["both"] <= (TRIES_IF_SUSPECT if found["local"] > SUSPECT else tries) and found["named"] <= TRIES_ANYWHERE:
        return True
    attempt.delete()
    return False


def forgive(name: str, request: HttpRequest | None = None) -> None:
    attempts = Attempt.objects.filter(name=_hashed(name))
    (attempts.filter(address=_hashed(address(request))) if request else attempts).delete()
