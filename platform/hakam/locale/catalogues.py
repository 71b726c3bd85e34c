"""Reads the .po files. They are compiled in memory, so there is no .mo file to go stale and no need of gettext."""

import logging
from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from django.conf import settings
from django.utils.translation import trans_real

from hakam.locale.checking import fault, forms

logger = logging.getLogger(__name__)

PLURALS = {
    "uz": "nplurals=2; plural=(n != 1);",
    "ru": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
    "ar": "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);",
}


def path(language: str) -> Path:
    return Path(__file__).parent / language / "hakam.po"


def empty(language: str) -> Catalog:
    made = Catalog(language, fuzzy=False, charset="utf-8")
    made.mime_headers = [("Plural-Forms", PLURALS[language])]
    return made


def read(file: Path) -> Catalog:
    with file.open(encoding="utf-8-sig") as lines:
        return read_po(lines, abort_invalid=True)


def _corrections(language: str) -> Iterable[Message]:
    """A department's own wording. It lies in the data folder, which an upgrade leaves alone."""
    file = settings.HAKAM_HOME / "translations" / f"{language}.po"
    try:
        if not file.exists():
            return []
        # A file of a few entries has no header, and Babel would keep only two of their plural forms.
        header = ['msgid ""', f'msgstr "Plural-Forms: {PLURALS[language]}\\n"', ""]
        return read_po([*header, *file.read_text("utf-8-sig").splitlines()], charset="utf-8", abort_invalid=True)
    except (OSError, ValueError, PoFileError) as error:
        logger.warning("%s is not used, since it cannot be read: %s", file, error)
        return []


@cache
def compiled(language: str) -> tuple[GNUTranslations, GNUTranslations]:
    """All translations, and those that the scripts need. One that could break a page is left out."""
    shipped, everything, scripts = read(path(language)), empty(language), empty(language)
    rules = empty(language)
    usable = {}
    for message in (each for each in [*shipped, *_corrections(language)] if each.id and any(forms(each))):
        if why := fault(message, rules):
            logger.warning("The %s translation of %r is not used: %s.", language, message.id, why)
        else:
            usable[message.id, message.context] = message
    for message in usable.values():
        everything[message.id] = message
        known = shipped.get(message.id, message.context)
        if known and any(file.endswith(".js") for file, _line in known.locations):
            scripts[message.id] = message
    return as_translations(everything), as_translations(scripts)


def as_translations(catalogue: Catalog) -> GNUTranslations:
    write_mo(file := BytesIO(), catalogue)
    file.seek(0)
    return GNUTranslations(file)


def install(language: str) -> None:
    """Lay the catalogue over those of Django and the REST framework."""
    if language in PLURALS:
        trans_real.translation(language).merge(compiled(language)[0])
