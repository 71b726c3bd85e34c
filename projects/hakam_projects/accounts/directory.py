"""Checking a password against an LDAP directory."""

import logging
from contextlib import suppress
from urllib.parse import urlsplit

import ldap
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ldap.filter import escape_filter_chars

from hakam_projects.accounts.identities import Person

logger = logging.getLogger(__name__)

TIMEOUT = 10  # seconds


def check(name: str, password: str) -> Person | None:
    if not password:  # a directory takes that for an anonymous bind, which succeeds
        return None
    try:
        return _check(name, password, settings.HAKAM_LDAP)
    except ldap.LDAPError as error:
        logger.error("The directory of LDAP_URL cannot be used: %s.", type(error).__name__)
        cause = _("The university's directory cannot be reached, so it cannot check this password.")
        raise ValidationError(cause) from None


def _check(name: str, password: str, given: dict[str, str]) -> Person | None:
    link, address = ldap.initialize(given["url"]), urlsplit(given["url"])
    for option, value in ((ldap.OPT_NETWORK_TIMEOUT, TIMEOUT), (ldap.OPT_TIMEOUT, TIMEOUT), (ldap.OPT_REFERRALS, 0)):
        link.set_option(option, value)
    try:
        if address.scheme == "ldap" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
            link.start_tls_s()
        link.simple_bind_s(given["bind_dn"], given["bind_password"])
        wanted = f"(&({given['name']}={escape_filter_chars(name)}){given['filter']})"
        results = link.search_s(given["base"], ldap.SCOPE_SUBTREE, wanted, [given["name"], "mail"])
        found = [(dn, ldap.cidict.cidict(values)) for dn, values in results if dn]  # the rest are referrals
        # Directories match loosely, and each other spelling of a name would bring new tries.
        if len(found) != 1 or name.lower() not in [
            each.decode().lower() for each in found[0][1].get(given["name"], [])
        ]:
            return None
        try:
            link.simple_bind_s(found[0][0], password)
        except ldap.INVALID_CREDENTIALS:
            return None
        return Person("ldap", name.lower(), name.lower(), True, found[0][1].get("mail", [b""])[0].decode())
    finally:
        with suppress(ldap.LDAPError):
            link.unbind_s()
