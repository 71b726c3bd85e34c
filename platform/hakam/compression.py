"""Scripts and styles go out compressed, with or without a proxy in front.

Pages and API replies do not, since compressing them would help to guess the secrets in them.
"""

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import GZipMiddleware


class Compress(GZipMiddleware):
    """WhiteNoise compresses only what collectstatic has prepared, and an installation never runs that."""

    max_random_bytes = 0

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        kind = response.get("Content-Type", "")
        if (
            request.method != "GET"
            or response.status_code != 200
            or not kind.startswith(("text/javascript", "text/css"))
        ):
            return response
        # WhiteNoise would not know the weak tag that gzip makes of its own, so browsers ask by date instead.
        del response["ETag"]
        response = super().process_response(request, response)
        if isinstance(response, StreamingHttpResponse):  # without a length, waitress closes the connection
            body = response.getvalue()
            response.streaming_content, response["Content-Length"] = [body], len(body)
        return response
