"""What holds for every request: its limits, the content security policy, and a plain answer during an outage."""

import errno
import logging
import sys
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import is_valid_path
from django.utils import translation
from django.utils.translation import gettext as _
from django.views import defaults

from hakam import logs
from hakam_corpus.extensions import NotInstalled
from hakam_projects.accounts import language, throttling
from hakam_projects.languages import speaking

logger = logging.getLogger(__name__)

POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; font-src 'self'; "
    "style-src 'self'; style-src-attr 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def _refusal(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    headers = {"Retry-After": "1"} if status in (429, 503) else {}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    return HttpResponse(cause, "text/plain; charset=utf-8", status, headers=headers)


class Guard:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond
        self.second, self.counts = 0, Counter[int]()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._too_often(request) or self.respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    def _too_often(self, request: HttpRequest) -> HttpResponse | None:
        """Each process counts for itself, which costs no query and works while Redis is down."""
        if (second := int(monotonic())) != self.second:
            self.second, self.counts = second, Counter()
        caller = request.META.get("HTTP_AUTHORIZATION") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        key = hash(caller or throttling.address(request))
        self.counts[key] += 1
        if self.counts[key] <= settings.HAKAM_RATE:
            return None
        with speaking(language.of_visitor(request)):
            cause = _("You may send at most %(most)d requests a second.") % {"most": settings.HAKAM_RATE}
        return _refusal(request, 429, cause)

    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        """Before anything reads the body. A call reads none until it knows the caller."""
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refusal(request, 400, _("An address cannot hold a NUL character."))
        length = str(request.META.get("CONTENT_LENGTH") or "")
        size, most = int(length[:20]) if length.isdecimal() else 0, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        large = size > most and request.content_type == "multipart/form-data"
        if large and (request.path.startswith("/api/") or request.user.is_authenticated):
            most = settings.HAKAM_LARGEST_UPLOAD
        if size > most:
            return _refusal(request, 413, _("This request may have at most %(most)d MB.") % {"most": most // 2**20})
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NotInstalled):
            return _refusal(request, 409, str(error))
        if response := _outage(request, error):
            logger.error("A request could not be served. %s", logs.cause(error))
        return response


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if not (full or isinstance(error, OperationalError | InterfaceError)):
        return None
    cause = _("The database cannot be reached, or the disk is full. Saved work is safe. Try again shortly.")
    return _refusal(request, 503, cause)


def server_error(request: HttpRequest) -> HttpResponse:
    """Reading the session can meet an outage before any view does."""
    spoken = translation.get_language() if request.resolver_match else None
    with speaking(spoken or language.of_visitor(request)):
        return _outage(request, sys.exception()) or defaults.server_error(request)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        if request.method not in ("GET", "HEAD") and is_valid_path(request.path_info + "/"):
            # After a 404 Django would redirect, and clients follow that with a GET that seems to succeed.
            return _refusal(request, 400, _("Add a / to the end of this address."))
        return _refusal(request, 404, _("There is no such call. They are listed at /api/v1/docs/."))
    return defaults.page_not_found(request, exception)
