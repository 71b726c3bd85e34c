"""API tokens."""

import secrets
from hashlib import sha256

from hakam_projects.accounts.models import Token, User
from hakam_projects.database import fetch


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def issue(user: User) -> str:
    secret = secrets.token_hex(24)
    Token.objects.create(user=user, digest=_digest(secret), hint=secret[:6])
    return secret


def owner(secret: str) -> User | None:
    source = "accounts_user u JOIN accounts_token t ON t.user_id = u.id WHERE t.digest = %s AND u.is_active"
    return next((user for (user,) in fetch(source, [_digest(secret)], u=User)), None)
