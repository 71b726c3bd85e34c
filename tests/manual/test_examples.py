"""Runs the manual's code blocks, page by page, in a copy of `docs/examples`.

A block marked `text output` is what the one before it prints, with ... for anything. One marked `file=NAME` is a file.
"""

import doctest
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.manual import pages
from tests.support.installation import Installation

ADDRESS = "http://127.0.0.1:8000"
SERVED = ("api.md", "notebook.md")
# By page and first words.
NOT_RUN = {
    ("README.md", "./run "): "CI itself runs ./run, and this would start the suite inside itself",
    ("tutorial.md", "./run"): "likewise",
    ("running.md", "export DATABASE_URL"): "it needs the reader's servers; tests/server runs the same on its own",
    ("server.md", "docker compose"): "it needs Docker and a public host name",
    ("development.md", "pin="): "it needs a package index, and rewrites the checkout",
    ("translating.md", "msgid"): "it is part of a catalogue",
    ("translating.md", "./run manage"): "it rewrites the checkout's catalogues",
}
READ_BY = {"best-worst.md": "bws score {} --output read.tsv", "formats.md": "convert {} read.conllu"}


def runnable(page):
    if page.name == "architecture.md":  # extension.py installs its blocks
        return []
    passed_over = tuple(start for name, start in NOT_RUN if name == page.name)
    return [block for block in pages.blocks(page) if not block.code.startswith(passed_over)]


class Reader:
    """Someone with a terminal and a notebook, which share their variables."""

    def __init__(self, site, hakam=None):
        self.hakam, self.names = hakam, {}
        programs = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = site.environment | {"PATH": programs, "no_proxy": "127.0.0.1"}

    def sh(self, code):
        """Without a server, a plain `hakam` line runs in this process, which saves its start."""
        if not self.hakam:
            return self.bash(code)
        return "".join(
            self.hakam(*shlex.split(line)[1:]).stdout if re.fullmatch(r"hakam [^|$<>&#]*", line) else self.bash(line)
            for line in code.splitlines()
        )

    def bash(self, code):
        script = f"set -aeuo pipefail\n{code}\nenv -0 > .environment"
        done = subprocess.run(["bash", "-c", script], env=self.environment, capture_output=True, timeout=120)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        self.environment = dict(each.split("=", 1) for each in Path(".environment").read_text().split("\0")[:-1])
        return done.stdout.decode()

    def python(self, code):
        with patch.dict(os.environ, self.environment), redirect_stdout(io.StringIO()) as out:
            exec(code, self.names)
        return out.getvalue()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("manual")).prepared()
    with site.serving():
        yield site


@pytest.mark.parametrize("page", list(filter(runnable, pages.PAGES)), ids=lambda page: page.name)
@pytest.mark.long
def test_the_examples_run_and_print_what_is_shown(page, request, db, tmp_path, monkeypatch, hakam):
    monkeypatch.chdir(shutil.copytree(pages.DOCS / "examples", tmp_path / "examples"))
    if page.name in SERVED:
        site = request.getfixturevalue("served")
        reader = Reader(site)
    else:
        site = Installation(tmp_path, {})
        reader = Reader(site, hakam)
    for block in runnable(page):
        place = f"{page.name}, line {block.line}"
        if block.file:
            Path(block.file).write_text(block.code, encoding="utf-8")
            hakam(*READ_BY[page.name].format(block.file).split())
            continue
        assert block.language in ("sh", "python"), f"{place}: make it runnable, or give the reason in NOT_RUN"
        printed = getattr(reader, block.language)(block.code.replace(ADDRESS, site.url)).replace(site.url, ADDRESS)
        loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        same = block.output is None or doctest.OutputChecker().check_output(block.output, printed, loosely)
        assert same, f"{place} printed:\n{printed}"


def test_each_example_that_is_not_run_still_exists():
    shown = [(page.name, block.code) for page in pages.PAGES for block in pages.blocks(page)]
    for name, start in NOT_RUN:
        assert any(page == name and code.startswith(start) for page, code in shown), (name, start)
