"""The one refusal that Django has no exception for, and showing refusals on a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.contrib import messages
from django.core.exceptions import ValidationError

if TYPE_CHECKING:
    from django.forms import BaseForm
    from django.http import HttpRequest


class Conflict(Exception):
    """The request builds on a state that has changed since. The message is for the user."""


@contextmanager
def refusals_as_messages(request: "HttpRequest") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    except Conflict as error:
        messages.error(request, str(error))


@contextmanager
def refusals_on(form: "BaseForm") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        for name, causes in error.message_dict.items():
            form.add_error(name if name in form.fields else None, ValidationError(causes))
    except Conflict as error:
        form.add_error(None, str(error))
