"""Signing in through an OpenID Connect provider: the code flow, with PKCE, a state and a nonce."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from joserfc.errors import JoseError

from hakam_projects.accounts import links
from hakam_projects.accounts.identities import Person

logger = logging.getLogger(__name__)


@contextmanager
def _provider() -> Iterator[Any]:
    given = settings.HAKAM_OIDC
    try:
        yield OAuth().register(
            "university",
            client_id=given["client_id"],
            client_secret=given["client_secret"],
            server_metadata_url=f"{given['issuer'].rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "default_timeout": 10},
        )
    except (AuthlibBaseError, JoseError, OSError, ValueError, KeyError) as error:
        logger.warning(
            "A sign-in through OIDC_ISSUER failed: %s %.40r.", type(error).__name__, getattr(error, "error", "")
        )
        raise ValidationError(_("Signing in at the university did not succeed. Try again.")) from None


def begin(request: HttpRequest) -> HttpResponse:
    with _provider() as provider:
        response: HttpResponse = provider.authorize_redirect(request, links.site(request) + reverse("oidc-return"))
    return response


def finish(request: HttpRequest) -> Person:
    with _provider() as provider:
        token = provider.authorize_access_token(request)
        claims, trusted = token["userinfo"], settings.HAKAM_OIDC["name_claim"]  # of the verified ID token
        if (
            not {"email", trusted or "preferred_username"} <= set(claims)
            and "userinfo_endpoint" in provider.server_metadata
        ):
            more = provider.userinfo(token=token)
            claims = more | claims if more["sub"] == claims["sub"] else claims
        email, owned = str(claims.get("email") or ""), str(claims.get(trusted) or "")
        name = owned or str(claims.get("preferred_username") or email.partition("@")[0])
        return Person(claims["iss"], claims["sub"], name, bool(owned), email * (claims.get("email_verified") is True))
