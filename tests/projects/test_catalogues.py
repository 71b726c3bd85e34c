"""The .po files are complete and sound. `./run manage translations` brings them up to date."""

import gzip
from gettext import c2py

import pytest
from babel import Locale
from babel.messages import Message
from django.conf import settings

from hakam.locale import catalogues, checking, extracting
from hakam_scoring.estimate import Estimate, Reason
from tests.support.pseudo import marked

LANGUAGES = [code for code, _name in settings.LANGUAGES if code != "en"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_catalogue_has_every_string_and_no_other(language):
    def entries(catalogue):
        # The editors get the entries that name a script.
        return {(m.id, m.context, any(file.endswith(".js") for file, _ in m.locations)) for m in catalogue if m.id}

    found, wanted = catalogues.read(catalogues.path(language)), entries(extracting.updated(language, marked()))
    missing, obsolete = list(wanted - entries(found))[:10], [*(entries(found) - wanted), *found.obsolete][:10]
    assert not missing and not obsolete, "run ./run manage translations"
    assert found.plural_forms == catalogues.PLURALS[language]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_is_translated_soundly(language):
    catalogue = catalogues.read(catalogues.path(language))
    faults = [f"{each.id!r}: {why}" for each in catalogue if each.id and (why := checking.fault(each, catalogue))]
    assert not faults[:10], f"{len(faults)} entries in all"


@pytest.mark.parametrize("language", LANGUAGES)
def test_plural_forms_divide_numbers_as_cldr_does(language):
    catalogue, cldr = catalogues.empty(language), Locale(language).plural_form
    pairs = {(c2py(catalogue.plural_expr)(n), cldr(n)) for n in range(1200)}
    assert len(pairs) == len(dict(pairs)) == len({name for _form, name in pairs}) == catalogue.num_plurals


ITEMS = ("%(n)s item", "%(n)s items")


@pytest.mark.parametrize(
    "language, source, text, fault",
    [
        ("ru", "%(a)s of %(b)d", "%(b)d: %(a)s", ""),
        ("ru", "85% of it", "85% ж", ""),
        ("ar", ITEMS, ("ж", "ж", "ж", "%(n)s", "%(n)s", "%(n)s"), ""),
        ("ru", "Save", "", "not translated"),
        ("ru", ITEMS, ("%(n)s", "%(n)s"), "3 forms"),
        ("ru", ITEMS, ("%(n)s", "", "%(n)s"), "3 forms"),
        ("ru", ITEMS, ("ж", "%(n)s", "%(n)s"), "placeholders"),  # the first form serves 21 too
        ("ru", "%(n)d left", "%(n)s", "placeholders"),
        ("ru", "%s MB", "%s %s", "placeholders"),
        ("ru", "At most {most}", "{ж}", "placeholders"),
        ("ru", "%(n)d%% done", "%(n)d% ж", "stray %"),
        ("ru", "%(n)d done", "%(n)d % ж", "stray %"),
        ("ru", "Keys", '"ж"', 'stray "'),
        ("ru", "<b>Keys</b>", "<b>ж", "tags"),
    ],
)
def test_faults_are_found(language, source, text, fault):
    found = checking.fault(Message(source, text), catalogues.empty(language))
    assert fault in found and bool(found) == bool(fault)


def test_a_fuzzy_translation_is_a_fault():
    assert "fuzzy" in checking.fault(Message("Save", "ж", flags=["fuzzy"]), catalogues.empty("ru"))


def test_the_words_of_the_scoring_package_are_listed():
    words = {*Reason, *(Estimate(value / 10, 1).band for value in range(-2, 11))}
    assert words <= {source.text for source in marked()}


@pytest.fixture
def corrections(settings, tmp_path):
    settings.HAKAM_HOME = tmp_path
    (tmp_path / "translations").mkdir()
    catalogues.compiled.cache_clear()
    yield tmp_path / "translations"
    catalogues.compiled.cache_clear()


def test_a_department_corrects_entries_and_a_faulty_one_is_left_out(corrections, client, caplog):
    forms = "".join(f'msgstr[{n}] "%(count)s form {n}"\n' for n in range(6))
    (corrections / "ar.po").write_text(
        '\ufeffmsgid "Sign in"\nmsgstr "OURS"\n\nmsgid "Saved"\nmsgstr "KEPT"\n\n'
        f'msgid "%(count)s vote"\nmsgid_plural "%(count)s votes"\n{forms}\n'
        'msgid "line %(line)d"\nmsgstr "BROKEN %(row)d"\n',
        "utf-8",
    )
    found = catalogues.compiled("ar")[0]
    assert found.gettext("Sign in") == "OURS" and found.ngettext("%(count)s vote", "", 11) == "%(count)s form 4"
    assert "BROKEN" not in found.gettext("line %(line)d") and "placeholders must be: %(line)d" in caplog.text
    script = client.get("/translations.js?language=ar", HTTP_ACCEPT_ENCODING="gzip").content
    script = gzip.decompress(script).decode()
    assert "KEPT" in script and "form 5" in script and "n==2" in script and "OURS" not in script
    assert "KEPT" not in client.get("/translations.js?language=../ar").content.decode()


@pytest.mark.parametrize("content", [b"Sign in = Kirish\n", 'msgid "Sign in"\nmsgstr "Вход"\n'.encode("cp1251")])
def test_unreadable_corrections_are_named_in_the_log(corrections, caplog, content):
    (corrections / "ru.po").write_bytes(content)
    assert catalogues.compiled("ru") and "ru.po is not used" in caplog.text
