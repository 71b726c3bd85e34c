"""Finds the strings that are marked for translation in a checkout, and brings the catalogues up to date."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import write_po
from django.utils.translation import trans_real
from django.utils.translation.template import templatize

from hakam.locale import catalogues
from hakam.locale.checking import forms

ROOT = Path(__file__).parents[3]
FOLDERS = ("platform/hakam", "projects/hakam_projects", "projects/hakam_corpus", "scoring", "templates")
# Where the libraries word what Hakam's users can meet, and the words of those messages that they cannot.
LIBRARIES = (
    "django.contrib.auth.forms",
    "django.contrib.auth.models",
    "django.contrib.auth.password_validation",
    "django.contrib.auth.validators",
    "django.contrib.humanize.templatetags.humanize",
    "django.core.validators",
    "django.db.models.base",
    "django.db.models.constraints",
    "django.db.models.fields",
    "django.forms.fields",
    "django.forms.models",
    "django.template.defaultfilters",
    "django.utils.dates",
    "django.utils.text",
    "django.utils.timesince",
    "django.views.csrf",
    "rest_framework.authentication",
    "rest_framework.exceptions",
    "rest_framework.fields",
    "rest_framework.serializers",
)
_NEVER_MET = re.compile(
    r"illion|googol|^\{\}\w\w$|IPv|UUID|duration|image|(?i:permission)s|groups?\b|Designates|staff|superuser"
    r"|[Pp]assword-based|Raw passwords|hash|basic header|inline|duplicate|digits? (in total|before)|decimal place"
    r"|domain name|extension|^(one|two|three|four|five|six|seven|eight|nine)$|from now|[Dd]atetime|Time has|timezone"
    r"|Reset password|Set password|able to authenticate|^(En|Dis)abled$|content type|codename|^[a-z]{3}$"
    r"|biginteger|^URL$"
)
_NEVER_MET_CONTEXT = re.compile(r"ordinal|future|abbrev")
# Django capitalises Uzbek months and drops a space after its comma, and has no dual in Arabic ages.
_MISTRANSLATED = {"uz": re.compile(r"^alt\. month|^, $"), "ar": re.compile(r"^naturaltime-past| ago$")}
# Each function with the names of its leading arguments.
_MARKS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"], ("text",)),
    **dict.fromkeys(["ngettext", "ngettext_lazy"], ("text", "plural")),
    **dict.fromkeys(["pgettext", "pgettext_lazy"], ("context", "text")),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], ("context", "text", "plural")),
}


class Source(NamedTuple):
    text: str
    plural: str = ""
    context: str = ""

    @property
    def id(self) -> str | tuple[str, str]:
        return (self.text, self.plural) if self.plural else self.text


def _in_python(code: str) -> Iterator[Source]:
    """Python's own parser, since Babel's does not look into f-strings before Python 3.12."""
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        names = _MARKS.get(getattr(call.func, "id", "") or getattr(call.func, "attr", ""), ())
        given: list[Any] = [each.value for each in call.args[: len(names)] if isinstance(each, ast.Constant)]
        if names and len(given) == len(names):
            yield Source(**dict(zip(names, given, strict=True)))


def _in_file(file: Path) -> Iterable[Source]:
    code = file.read_text("utf-8")
    if file.suffix == ".py":
        return _in_python(code) if "gettext" in code else []
    if file.suffix != ".js":
        code = "\n".join(line.strip() for line in templatize(code).splitlines())
    method, options = "javascript" if file.suffix == ".js" else "python", {"parse_template_string": True, "jsx": False}
    found = extract(method, BytesIO(code.encode()), options=options)
    return (Source(*[ids] if isinstance(ids, str) else ids)._replace(context=at or "") for _, ids, _, at in found)


def marked() -> dict[Source, list[str]]:
    """With the files that have each, in the order of the files so that a page's strings stay together."""
    found: dict[Source, list[str]] = defaultdict(list)
    for folder in (ROOT / name for name in FOLDERS):
        for file in sorted(each for each in folder.rglob("*") if each.suffix in (".py", ".html", ".svg", ".js")):
            for source in dict.fromkeys(_in_file(file)):
                found[source].append(file.relative_to(folder).as_posix().removeprefix("static/hakam/"))
    return found


def borrowed(language: str) -> dict[Source, list[str]]:
    """The libraries' messages that their own catalogues leave in English, or get wrong."""
    theirs, found = trans_real.DjangoTranslation(language), {}
    for module in LIBRARIES:
        for source in _in_file(Path(find_spec(module).origin)):  # type: ignore[union-attr, arg-type]
            key = f"{source.context}\x04{source.text}" if source.context else source.text
            said = theirs.ngettext(key, key, 5) if source.plural else theirs.gettext(key)
            english = said in (key, source.text, source.plural) and re.search(r"(?<![%(\w])[A-Za-z]{2}", source.text)
            wrong = language in _MISTRANSLATED and _MISTRANSLATED[language].search(key)
            if (
                (english or wrong)
                and not _NEVER_MET.search(source.text)
                and not _NEVER_MET_CONTEXT.search(source.context)
            ):
                found[source] = [module]
    return found


def updated(language: str, sources: dict[Source, list[str]]) -> Catalog:
    """The catalogue as it should be. A string that has changed is translated anew."""
    file, made = catalogues.path(language), catalogues.empty(language)
    old = catalogues.read(file) if file.exists() else catalogues.empty(language)
    lent = {source: files for source, files in borrowed(language).items() if source not in sources}
    for source, files in (sources | lent).items():
        message = made.add(source.id, locations=[(each, 0) for each in files], context=source.context or None)
        message.string = ("",) * made.num_plurals if message.pluralizable else ""
        message.flags = set()  # Babel takes the "% o" of "85% of" for a placeholder
        if (known := old.get(source.id, message.context)) and known.id == message.id and any(forms(known)):
            message.string, message.user_comments = known.string, known.user_comments
            message.flags = known.flags & {"fuzzy"}
    return made


def as_text(language: str, catalogue: Catalog) -> str:
    """No dates, line numbers or wrapping, so that only a change of wording shows in a diff."""
    write_po(out := BytesIO(), catalogue, width=0, omit_header=True, include_lineno=False)
    header = [f"Language: {language}", "Content-Type: text/plain; charset=UTF-8"]
    header.append(f"Plural-Forms: {catalogues.PLURALS[language]}")
    lines = ["# Translated by a language model. docs/translating.md says how to correct it.", 'msgid ""', 'msgstr ""']
    entries = re.sub(r"^#, python(-brace)?-format\n", "", out.getvalue().decode(), flags=re.MULTILINE)
    return "\n".join([*lines, *(f'"{each}\\n"' for each in header), "", entries.rstrip(), ""])
