"""Reading settings from the environment. A wrong one is refused by its name, and its value is never repeated."""

import os
from collections.abc import Callable
from difflib import get_close_matches
from email.utils import parseaddr
from importlib.util import find_spec
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SWITCHES = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["0", "false", "no", "off"], False)
_known = {"HAKAM_HOME"}


def refuse(name: str, should: str) -> NoReturn:
    raise ImproperlyConfigured(f"{name} must {should}.") from None


def text(name: str, default: str = "") -> str:
    _known.add(name)
    return os.environ.get(name, "").strip() or default


def parsed(name: str, parse: Callable[[str], T], default: T, should: str) -> T:
    try:
        return parse(given) if (given := text(name)) else default
    except (ValueError, LookupError, OSError, ImproperlyConfigured):
        refuse(name, should)


def _only(value: T, holds: Any) -> T:
    if not holds:
        raise ValueError
    return value


def switch(name: str) -> bool:
    return parsed(name, lambda given: _SWITCHES[given.lower()], False, "be yes or no")


def number(name: str, default: int, least: int = 1) -> int:
    should = f"be a whole number, at least {least}"
    return parsed(name, lambda given: _only(int(given), int(given) >= least), default, should)


def url(name: str, schemes: tuple[str, ...], example: str) -> str:
    def parse(given: str) -> str:
        parts = urlsplit(given)
        return _only(given, parts.scheme in schemes and parts.port != 0 and (parts.hostname or parts.path))

    return parsed(name, parse, "", f"be an address such as {example}")


def site(name: str) -> str:
    def parse(given: str) -> str:
        parts = urlsplit(given.lower().rstrip("/"))
        origin = f"{parts.scheme}://{parts.netloc}"
        plain = parts.hostname and parts.port != 0 and not parts.username and parts.geturl() == origin
        return _only(origin, parts.scheme in ("http", "https") and plain and " " not in origin)

    return parsed(name, parse, "", "be an address without a path, such as https://hakam.example.edu")


def secret(name: str) -> str:
    should = "have at least 50 random characters, or be left out for Hakam to make one"
    return parsed(name, lambda given: _only(given, len(given) >= 50 and len(set(given)) >= 5), "", should)


def time_zone(name: str) -> str:
    should = "name a time zone, such as Asia/Tashkent"
    return parsed(name, lambda given: given if given == "UTC" else ZoneInfo(given).key, "UTC", should)


def sender(name: str, default: str) -> str:
    should = "be a mail address, such as Hakam <hakam@example.edu>"
    return parsed(name, lambda given: _only(given, "@" in parseaddr(given)[1] and given.isprintable()), default, should)


def oidc() -> dict[str, str]:
    issuer = url("OIDC_ISSUER", ("https", "http"), "https://login.example.edu")
    found = {name: text(f"OIDC_{name.upper()}") for name in ("client_id", "client_secret", "name_claim", "title")}
    if not issuer:
        return refuse("OIDC_ISSUER", "be set with the other OIDC settings") if any(found.values()) else {}
    if issuer.startswith("http:") and urlsplit(issuer).hostname not in LOOPBACK:
        refuse("OIDC_ISSUER", "begin with https")
    for name in ("OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"):
        if not text(name):
            refuse(name, "be set with OIDC_ISSUER")
    _needs("OIDC_ISSUER", "authlib", "oidc")
    return found | {"issuer": issuer}


def ldap() -> dict[str, str]:
    address = url("LDAP_URL", ("ldaps", "ldap"), "ldaps://ldap.example.edu")
    found = {name: text(f"LDAP_{name.upper()}") for name in ("base", "bind_dn", "bind_password", "filter", "name")}
    if not address:
        return refuse("LDAP_URL", "be set with the other LDAP settings") if any(found.values()) else {}
    if "=" not in found["base"]:
        refuse("LDAP_BASE", "say where people are, as in ou=people,dc=example,dc=edu")
    if found["bind_dn"] and not found["bind_password"]:
        refuse("LDAP_BIND_PASSWORD", "be set with LDAP_BIND_DN")
    if found["filter"] and found["filter"][0] + found["filter"][-1] != "()":
        refuse("LDAP_FILTER", "be in brackets, as in (objectClass=person)")
    _needs("LDAP_URL", "ldap", "ldap")
    return found | {"url": address, "name": found["name"] or "uid"}


def _needs(name: str, module: str, extra: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(f"{name} needs an extra. In Hakam's folder, run: pip install '.[{extra}]'")


def refuse_misspelt() -> None:
    """Call it last. A misspelt DATABASE_URL would otherwise put people's work into SQLite."""
    for name in set(os.environ) - _known:
        if name.startswith(("HAKAM", "DATAB")) and (meant := get_close_matches(name, _known, 1, 0.9)):
            raise ImproperlyConfigured(f"{name} is not a setting. Is it meant to be {meant[0]}?")
