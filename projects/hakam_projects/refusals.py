"""The one refusal that Django has no exception for, and showing refusals on a form."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError

if TYPE_CHECKING:
    from django.forms import BaseForm


class Conflict(Exception):
    """The request builds on a state that has changed since. The message is for the user."""


@contextmanager
def refusals_on(form: "BaseForm") -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        for name, causes in error.message_dict.items():
            form.add_error(name if name in form.fields else None, ValidationError(causes))
    except Conflict as error:
        form.add_error(None, str(error))
