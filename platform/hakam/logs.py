"""Logs that hold no secret and no corpus text, so that they can be kept and sent to others."""

import logging
import re
import traceback
from typing import Any

_SECRETS = re.compile(r"(?<=/join/)\S+|(?<=/setup/)\S+|(?<=/password/)\S+|(?<=://)[^/@\s]*(?=@)")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler's rendering
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            route = {"msg": "%s: /%s", "args": (getattr(record, "status_code", "Refused"), match.route)}
            record = logging.makeLogRecord(vars(record) | route)
        return _SECRETS.sub("…", super().format(record))

    def formatException(self, ei: Any) -> str:
        """Where it happened and its type. Its message may quote a row or an answer."""
        parts: list[str] = []
        error = ei[1]
        while error is not None and len(parts) < 10:
            frames = "".join(traceback.format_tb(error.__traceback__))
            parts.insert(0, f"Traceback (most recent call last):\n{frames}{cause(error)}")
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "\n\nwhich led to\n\n".join(parts)


def cause(error: BaseException) -> str:
    """The words of the system and the database about their own state are safe, and are what an administrator needs."""
    name = type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        return f"{name}: {error.strerror}"
    if isinstance(error, ImportError) or any(each.__name__ == "OperationalError" for each in type(error).__mro__):
        return f"{name}: {error}".partition("\n")[0]
    return name
