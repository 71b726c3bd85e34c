"""What can be wrong with a file or an answer. The messages are for users."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hakam_corpus.translation import gettext as _


class InputError(Exception):
    """A file cannot be used. Code that lacks the file or the line leaves them for its caller to add."""

    def __init__(self, cause: str, line: int = 0, file: str = "", choices: list[str] | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.file = file
        self.choices = choices or []

    def __str__(self) -> str:
        place = [self.file, _("line %(line)d") % {"line": self.line} if self.line else ""]
        return ": ".join(filter(None, [", ".join(filter(None, place)), self.cause]))


class AnswerError(Exception):
    """A value does not fit its layer."""


class LossError(Exception):
    """A format cannot hold some annotations, so nothing was written."""

    def __init__(self, losses: list[str]) -> None:
        super().__init__(
            _("Nothing was written, because this format cannot hold every annotation. JSON Lines holds them all.")
        )
        self.losses = losses


@contextmanager
def about(file: str) -> Iterator[None]:
    """Names the file in an `InputError` that names none."""
    try:
        yield
    except InputError as error:
        error.file = error.file or file
        raise


@contextmanager
def accessing(path: Path) -> Iterator[None]:
    """Turns what the system refuses, such as a missing file or a full disk, into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(error.strerror or str(error), file=str(path)) from None
