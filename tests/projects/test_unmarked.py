"""Every page, in every language: no text escapes translation, and no number that a browser reads is localised."""

import re
from html.parser import HTMLParser

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from hakam_projects.accounts.models import User
from hakam_projects.workspace import demo
from tests.conftest import ROOT
from tests.projects.best_worst import judge, things
from tests.projects.conftest import run_jobs
from tests.projects.furniture import furnished, patterns
from tests.support.pseudo import pseudo  # noqa: F401

SPOKEN = {"aria-label", "aria-description", "aria-valuetext", "title", "placeholder", "alt", "label", "data-copied"}
VERBATIM = {"script", "style", "code", "kbd", "pre", "textarea", "bdi", "datalist"}
EMPTY = {"input", "img", "br", "hr", "meta", "link", "col", "wbr"}
# Names that are the same in every language.
NAMES = {
    *("Hakam", "API", "SQLite", "PostgreSQL", "Redis", "Latin", "Windows", "Krippendorff", "Hripcsak", "Rothschild"),
    *("CSV", "TSV", "JSON", "JSONL", "Lines", "SVG", "LaTeX", "Markdown", "CoNLL", "Excel", "Label", "Studio"),
    *("brat", "doccano"),
}
# Names of files, formats, sides and a job, and what `furnished` types.
DATA = {"README", "md", "csv", "jsonl", "text", "items", "train", "dev", "test", "refresh", "Be", "fair", "Why", "Uch"}


class Page(HTMLParser):
    """Its words, apart from users' own text and code, and the numbers in its other attributes."""

    def __init__(self, html):
        super().__init__()
        self.words, self.numbers, self.open = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        for name, value in attributes:
            if name in SPOKEN:
                self.handle_data(value or "")
            elif given.get("name") != "csrfmiddlewaretoken" and given.get("type") != "submit":
                self.numbers += [(tag, name, each) for each in re.findall(r"\d(?:[\d.,\xa0]*\d)?", value or "")]
        if tag not in EMPTY:
            self.open.append((tag, tag in VERBATIM or (tag != "html" and "lang" in given)))

    def handle_endtag(self, tag):
        while tag in dict(self.open) and self.open.pop()[0] != tag:
            pass

    def handle_data(self, data):
        if not any(verbatim for _tag, verbatim in self.open):
            self.words.update(re.findall(r"[A-Za-z]{2,}", data))


def listed(found):
    return "\n".join(f"{place}: {' '.join(sorted(words))}" for place, words in found.items() if words)


def test_no_branch_of_a_template_has_unmarked_text():
    def unmarked(file):
        text = re.sub(r"(</?)(?:{% if .*?{% endif %}|{{.*?}})", r"\1div ", file.read_text("utf-8"))  # a chosen tag
        marked = r"{% (blocktranslate|comment).*?{% end\1 %}|{% block width %}\w*|{%.*?%}|{{.*?}}|{#.*?#}"
        return Page(re.sub(marked, " ", text, flags=re.DOTALL)).words - NAMES

    found = {file.relative_to(ROOT): unmarked(file) for file in (ROOT / "templates").rglob("*.*")}
    assert not listed(found), listed(found)


@pytest.fixture
def site(study, pseudo):  # noqa: F811
    """An administrator's browser, and a sample of every kind of page that it can reach."""

    def led_in_russian(*arguments):
        made = study(*arguments)
        made.lead.defaults["HTTP_ACCEPT_LANGUAGE"] = "ru"
        return made

    made, _annotator, values = furnished(led_in_russian)
    made.person("lead", "annotator")
    ranked = study("bws", things(*range(9)))
    judge(ranked.person("ali"))
    judge(ranked.person("vali"), best=lambda row: sorted(row)[2])
    User.objects.filter(username="lead").update(is_superuser=True)
    demos = demo.create([made.lead.user])
    run_jobs()
    urls = [
        reverse(each.name, kwargs={name: values[name] for name in each.pattern.converters})
        for each in patterns()
        if not each.name.startswith("api-") and set(each.pattern.converters) <= set(values)
    ]
    urls += [reverse(name, args=[ranked.slug]) for name in ("dashboard", "ranking", "ranking-design")]
    urls += [reverse(name, args=[demos[1].slug]) for name in ("dashboard", "agreement", "disputes", "team")]
    client = Client()
    client.force_login(made.lead.user)
    return client, urls


@pytest.mark.long
def test_every_page_in_every_language(site):
    (client, urls), data = site, stored_words() | NAMES | DATA
    unmarked, fractions = {}, set()
    for url in urls:
        first = client.get(url)
        run_jobs()  # a page may start one, and pages mention jobs that have waited long
        if "html" not in first["Content-Type"] or not first.content:
            continue
        english = Page(client.get(url).content.decode()).numbers
        fractions |= {name for _tag, name, number in english if "." in number}
        for language, direction in (("uz", "ltr"), ("ar", "rtl"), ("ru", "ltr")):
            html = client.get(url, HTTP_ACCEPT_LANGUAGE=language).content.decode()
            page = Page(html)
            assert page.numbers == english, (language, url)
            assert "<html" not in html or f'<html lang="{language}" dir="{direction}"' in html, url
        unmarked[url] = page.words - data
    assert not listed(unmarked), listed(unmarked)
    assert len(unmarked) > 50 and {"style", "cx", "value"} <= fractions


def stored_words():
    """What people typed or imported, which no catalogue could translate."""
    typed = {
        "accounts.User": ["username"],
        "projects.Project": ["name", "slug"],
        "projects.Member": ["name"],
        "projects.Task": ["name"],
        "projects.Layer": ["name", "labels"],
        "projects.Sentence": ["text"],
    }
    rows = [list(apps.get_model(table).objects.values_list(*columns)) for table, columns in typed.items()]
    return set(re.findall(r"[A-Za-z]{2,}", str(rows)))
