"""Lets the application that hosts this package translate its messages."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def use(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Marks a message that is translated where it is shown."""
    return message
