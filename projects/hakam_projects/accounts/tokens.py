"""API tokens."""

import secrets
from hashlib import sha256

from hakam_projects.accounts.models import Token, User


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def issue(user: User) -> str:
    secret = secrets.token_hex(24)
    Token.objects.create(user=user, digest=_digest(secret), hint=secret[:6])
    return secret


def owner(secret: str) -> User | None:
    sql = """SELECT u.id, u.username, u.is_superuser, u.is_active, u.can_lead
             FROM accounts_user u JOIN accounts_token t ON t.user_id = u.id WHERE t.digest = %s AND u.is_active"""
    return next(iter(User.objects.raw(sql, [_digest(secret)])), None)
