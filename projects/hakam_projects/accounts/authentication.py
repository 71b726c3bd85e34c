from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from hakam_projects.accounts import tokens
from hakam_projects.accounts.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token …`, checked against stored hashes."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := tokens.owner(key):
            return user, None
        raise AuthenticationFailed(_("This token is not known, or has been revoked."))
