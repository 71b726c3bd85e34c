"""The manual's links lead somewhere, and its reference has all that the code has, and no more."""

import re
import tomllib

import click
import pytest
from babel.messages.pofile import read_po
from drf_spectacular.generators import SchemaGenerator

import hakam_scoring
from hakam import environment
from hakam.cli import main
from hakam.cli.settings import SETTINGS
from hakam_corpus.formats import FORMATS
from hakam_corpus.kinds import KINDS
from hakam_projects.projects.presets import PRESETS
from hakam_scoring.levels import MEASURES
from tests.conftest import ROOT
from tests.manual import pages
from tests.manual.pages import DOCS

INSTRUCTIONS = ("tutorial", "editors", "adjudicating", "leading", "running", "accounts", "quality", "releases")


def first_cells(name):
    return {each for row in pages.rows(DOCS / name) for each in row[0]}


def commands(group, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        elif not command.hidden:
            yield " ".join((*path, name)), command


@pytest.mark.parametrize("page", pages.PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    for link in (each for each in pages.links(page) if "://" not in each):
        path, _mark, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), link
        assert not anchor or anchor in pages.anchors(target), link


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert {f"docs/{page.name}" for page in DOCS.glob("*.md")} <= set(pages.links(ROOT / "README.md"))
    linked = {(page.parent / link).resolve() for page in pages.PAGES for link in pages.links(page)}
    assert set(DOCS.glob("*.png")) <= linked


def test_the_buttons_and_pages_that_are_named_exist():
    """They are in bold, with a capital letter. A term that is being defined has none, and a lead-in ends in a stop."""
    with (ROOT / "platform/hakam/locale/uz/hakam.po").open("rb") as file:
        shown = {message.id for message in read_po(file)}
    named = {
        (page, name)
        for page in INSTRUCTIONS
        for phrase in pages.bold(DOCS / f"{page}.md")
        for name in phrase.split(" → ")
        if name[:1].isupper() and name[-1] not in ".:"
    }
    assert len(named) > 30 and not {each for each in named if each[1] not in shown}


def test_every_command_is_listed_with_its_options():
    listed = {
        re.match(r"[a-z ]+\b", row[0][0])[0].strip(): set(re.findall(r"--[a-z-]+", " ".join(row[2])))
        for row in pages.rows(DOCS / "commands.md")
        if len(row) == 3 and row[0]
    }
    assert listed == {
        name: {max(each.opts, key=len) for each in command.params if isinstance(each, click.Option) and not each.hidden}
        for name, command in commands(main)
    }


def test_every_setting_and_variable_is_listed():
    gunicorn = re.findall(r"\b(?:HAKAM|WEB)_[A-Z]+", (ROOT / "deploy/gunicorn.conf.py").read_text())
    listed = {each for each in first_cells("settings.md") if re.fullmatch(r"\w+", each)}
    assert listed == {*SETTINGS, *environment._known, *gunicorn}


def test_every_call_is_listed_with_its_methods():
    def plain(path):
        return re.sub(r"{\w+}", "{}", path.replace("…/", "projects/{slug}/").removeprefix("/api/v1/"))

    schema = SchemaGenerator().get_schema(public=True)["paths"]
    calls = {plain(path): {method.upper() for method in methods} for path, methods in schema.items()}
    listed = set()
    for paths, methods in re.findall(r"^\| (`.+?`) \| ([A-Z, ]+) \|", (DOCS / "api.md").read_text("utf-8"), re.M):
        own = set(map(plain, re.findall("`(.+?)`", paths)))
        assert own <= calls.keys()
        assert set(methods.split(", ")) == {method for path in own for method in calls[path]}, paths
        listed |= own
    assert listed == calls.keys()


def test_the_architecture_has_the_apps_in_their_order_and_names_what_exists():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    apps = [app for each in contracts if "containers" in each for level in each["layers"] for app in level.split(" | ")]
    page = DOCS / "architecture.md"
    assert [name for row in pages.rows(page) for name in row[0] if name in apps] == apps
    files = [path for top in ("platform", "projects", "scoring", "tests") for path in (ROOT / top).rglob("*.[pjt][ys]")]
    for name in pages.quoted(page):
        if re.fullmatch(r"[\w/]+\.(py|js)", name):
            assert any(path.as_posix().endswith("/" + name) for path in files), name
        elif re.fullmatch(r"\w+(\.\w+)+", name):
            *_packages, owner, member = name.split(".")
            texts = (
                path.read_text("utf-8") for path in files if owner in (path.stem, path.parent.name) or owner.istitle()
            )
            assert any(re.search(rf"\b{member}\b", text) for text in texts), name


def test_every_format_kind_template_and_function_is_listed():
    assert set(FORMATS) <= first_cells("formats.md")
    options = {option for kind in KINDS.values() for option in kind.options}
    assert {*KINDS, *PRESETS} <= first_cells("projects.md") and options <= pages.quoted(DOCS / "projects.md")
    assert set(MEASURES) <= pages.quoted(DOCS / "agreement.md")
    named = {re.match(r"\w*", each)[0] for each in pages.quoted(DOCS / "python.md")}
    assert set(hakam_scoring.__all__) <= named
