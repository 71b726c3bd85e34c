"""A catalogue in which every letter is ж, so that any Latin word left on a page was never marked."""

import re
from functools import cache

import pytest
from django.utils.translation import trans_real

from hakam.locale import catalogues, extracting
from hakam_projects.languages import speaking

_KEPT = re.compile(r"(%\(\w+\)[.\d]*\w|%[sd]\b|\{\w+\}|</?\w[^>]*>|&\w+;)|[A-Za-z]")

marked = cache(extracting.marked)


def disguised(text):
    return _KEPT.sub(lambda found: found[1] or "ж", text)


@cache
def catalogue():
    made = extracting.updated("ru", marked())
    for message in (each for each in made if each.id):
        message.string = (disguised(message.id[1]),) * 3 if message.pluralizable else disguised(message.id)
    return made


@pytest.fixture
def pseudo(monkeypatch):
    """Stands in for Russian, so that these tests do not depend on its wording."""
    with speaking("ru"):
        pass
    standing_in = trans_real.DjangoTranslation("ru")
    standing_in.merge(catalogues.as_translations(catalogue()))
    monkeypatch.setitem(trans_real._translations, "ru", standing_in)
