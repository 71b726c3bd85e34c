"""One-time links. Each stops working once it has done its job, so none needs to be stored."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.http import HttpRequest
from django.utils.http import urlsafe_base64_encode

from hakam_projects.accounts.models import User

# The paths are spelled out because `reverse` would make every command load every view.
SETUP = "setup/{token}/"
PASSWORD = "password/{uidb64}/{token}/"

_signer = signing.TimestampSigner(salt="first administrator")


def site(request: HttpRequest) -> str:
    """What a link for someone else starts with."""
    return str(settings.HAKAM_URL or f"{request.scheme}://{request.get_host()}")


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str:
    return SETUP.format(token=_signer.sign("first").replace(":", "."))


def opens_setup(token: str) -> bool:
    try:
        _signer.unsign(token.replace(".", ":"), max_age=settings.PASSWORD_RESET_TIMEOUT)
    except signing.BadSignature:
        return False
    return needs_administrator()


def password_path(user: User) -> str:
    uidb64 = urlsafe_base64_encode(str(user.pk).encode())
    return PASSWORD.format(uidb64=uidb64, token=default_token_generator.make_token(user))


def through_university() -> bool:
    return bool(settings.HAKAM_OIDC or settings.HAKAM_LDAP)


def context(request: HttpRequest) -> dict[str, object]:
    """The ways in, for the pages that offer them."""
    return {"oidc": settings.HAKAM_OIDC and {"title": settings.HAKAM_OIDC["title"]}, "ldap": bool(settings.HAKAM_LDAP)}
