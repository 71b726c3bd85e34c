"""Which language a person gets: the one on their account, or chosen before signing in, or their browser's."""

from collections.abc import Callable
from copy import copy
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils.cache import patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language_from_request
from django.views.decorators.http import require_POST

from hakam_projects.accounts.models import User
from hakam_projects.languages import speaking

COOKIE = settings.LANGUAGE_COOKIE_NAME  # holds a choice until there is an account to put it on
OFFERED = dict(settings.LANGUAGES)


def _accepted(request: HttpRequest) -> str:
    """By Accept-Language alone."""
    bare = copy(request)
    bare.COOKIES = {}
    return get_language_from_request(bare)


def of_visitor(request: HttpRequest) -> str:
    """Without asking the database. A program gets English unless it asks, whatever its owner reads."""
    if COOKIE in request.COOKIES and _is_program(request):
        return _accepted(request)
    return get_language_from_request(request)


def _is_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") and request.META.get("HTTP_AUTHORIZATION", "")[:6].lower() == "token "


def middleware(respond: Callable[[HttpRequest], HttpResponseBase]) -> Callable[[HttpRequest], HttpResponseBase]:
    """It reads the account only where the view would, so it adds no query."""

    def spoken(request: HttpRequest) -> HttpResponseBase:
        if request.path in settings.HAKAM_ALWAYS_ENGLISH:
            return respond(request)
        person = not _is_program(request)
        chosen: str = getattr(request.user, "language", "") if person else ""
        language = chosen or of_visitor(request)
        with speaking(language):
            response = respond(request)
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["Accept-Language"])
        if person and COOKIE in request.COOKIES and request.user.is_authenticated:
            response.delete_cookie(COOKIE)  # or the next person at this computer would inherit it
        return response

    return spoken


def context(request: HttpRequest) -> dict[str, object]:
    """Each language under its own name. Django's list would translate "English" for those who cannot read it."""
    return {"offered_languages": settings.LANGUAGES}


def adopt(request: HttpRequest, user: User, **_signal: Any) -> None:
    """On signing in, a choice made at the door goes to an account that has none."""
    chosen, accepted = request.COOKIES.get(COOKIE), _accepted(request)
    if not user.language and (chosen in OFFERED or accepted != user.browser_language):
        user.language, user.browser_language = chosen if chosen in OFFERED else "", accepted
        user.save(update_fields=["language", "browser_language"])


@login_not_required
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    """An empty language hands the choice back to the browser."""
    language, wanted = request.POST.get("language", ""), request.POST.get("next", "")
    if language and language not in OFFERED:
        raise BadRequest
    safe = wanted[:1] == "/" and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    response = HttpResponseRedirect(wanted if safe else "/")
    if request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=language, browser_language=_accepted(request))
    else:
        response.set_cookie(COOKIE, language, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
    return response
