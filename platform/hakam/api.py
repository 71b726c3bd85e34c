"""What all API calls share: reading JSON, and turning a refusal into a response."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, parsers, views
from rest_framework.response import Response

from hakam_projects.refusals import Conflict

DEEPEST = 50


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(most + 1)
        if len(body) > most:
            raise exceptions.ParseError(_("A request may have at most %(most)d bytes.") % {"most": most})
        try:
            value = msgspec.json.decode(body)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise exceptions.ParseError(_("The body is not valid JSON: %(why)s") % {"why": error}) from None
        if body.count(b"[") + body.count(b"{") > DEEPEST and _too_deep(value):
            raise exceptions.ParseError(_("JSON may be nested at most %(most)d levels deep.") % {"most": DEEPEST})
        return value


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, list | dict) else []
    for _depth in range(DEEPEST):
        inner = (each for outer in level for each in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [each for each in inner if isinstance(each, list | dict)]):
            return False
    return True


def refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        return Response(
            error.message_dict if hasattr(error, "error_dict") else {"detail": " ".join(error.messages)}, status=400
        )
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, exceptions.NotAuthenticated):
        cause = _("Send the header “Authorization: Token …”. You can make a token on your account page.")
        error.detail = exceptions.ErrorDetail(cause)
    if isinstance(error, exceptions.UnsupportedMediaType):
        takes = context["request"].parsers[0].media_type
        error.detail = exceptions.ErrorDetail(_("Send this call's body as %(type)s.") % {"type": takes})
    return views.exception_handler(exceptions.NotFound() if isinstance(error, Http404) else error, context)
