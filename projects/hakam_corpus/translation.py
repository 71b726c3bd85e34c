"""Lets the application that hosts this package translate its messages."""

import re
from collections.abc import Callable

_PLACEHOLDER = re.compile(r"%\((\w+)\)[.\d]*[sdfg]")

_translate: Callable[[str], str] = str


def use(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Marks a message that is translated where it is shown."""
    return message


def reworded(stored: str, *messages: str) -> str:
    """Text that several people read is stored in English. This gives it in the reader's language.

    It is a whole message, or one of `messages` with its placeholders filled in. Anything else stays as it is.
    """
    for message in messages:
        parts = _PLACEHOLDER.split(message.replace("%%", "%"))
        if found := re.fullmatch("(.*?)".join(map(re.escape, parts[::2])), stored, re.DOTALL):
            values = dict(zip(parts[1::2], found.groups(), strict=True))
            return _PLACEHOLDER.sub(r"%(\1)s", gettext(message)) % values
    return stored and gettext(stored)
