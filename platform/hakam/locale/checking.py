"""What can be wrong with a translation."""

import re
from gettext import c2py

from babel.messages import Catalog, Message

_PLACEHOLDER = re.compile(r"%%|%\(\w+\)[.\d]*[sdfgr]|%[sd]\b|\{\w+\}")
_TAG = re.compile(r"</?\w[^>]*>")


def forms(message: Message) -> list[str]:
    return [message.string or ""] if isinstance(message.string, str | None) else list(message.string)


def _placeholders(text: str) -> list[str]:
    """A named one may be repeated, and a plain one may not."""
    found = _PLACEHOLDER.findall(text)
    return sorted([*{each for each in found if len(each) > 2}, *(each for each in found if each in ("%s", "%d"))])


def fault(message: Message, catalogue: Catalog) -> str:
    """Why the translation cannot be used, if it cannot. The catalogue gives the rule for plurals."""
    given, source = forms(message), message.id if isinstance(message.id, str) else message.id[-1]
    needed = catalogue.num_plurals if message.pluralizable else 1
    if not any(given):
        return "it is not translated"
    if message.fuzzy:
        return "it is marked fuzzy"
    if len(given) != needed or not all(each.strip() for each in given):
        return f"it needs {needed} forms"
    used = list(map(c2py(catalogue.plural_expr), range(200))) if message.pluralizable else []
    return next(filter(None, (_differs(source, text, used.count(at) == 1) for at, text in enumerate(given))), "")


def _differs(source: str, text: str, one_number: bool) -> str:
    """A plural form that serves one number alone, such as the Arabic dual, may say it in words."""
    wanted, found = _placeholders(source), _placeholders(text)
    spared = [[other for other in wanted if other != each] for each in wanted if one_number and len(each) > 2]
    if found not in [wanted, *spared]:
        return f"its placeholders must be: {' '.join(wanted) or 'none'}"
    if sorted(_TAG.findall(source)) != sorted(_TAG.findall(text)):
        return f"its HTML tags must be: {' '.join(_TAG.findall(source)) or 'none'}"
    # Templates put translations into pages and attributes unescaped, and a lone % or brace breaks formatting.
    plain_source, plain = (_TAG.sub("", _PLACEHOLDER.sub("", each)) for each in (source, text))
    if marks := [mark for mark in '%"<>{}' if mark in plain and mark not in plain_source]:
        return f"it has a stray {marks[0]}"
    if "%%" in text and "%" in plain_source:
        return "it needs % in place of %%"
    return ""
