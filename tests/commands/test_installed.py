"""Hakam outside the checkout. These need a package index, so they run only with --installed."""

import subprocess
import sys
import venv

import pytest

from tests.conftest import ROOT
from tests.support.installation import Installation
from tests.support.main_job import main_job

pytestmark = pytest.mark.installed


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT], check=True
    )
    return str(next(folder.glob("hakam-*.whl")))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_main_job(tmp_path, source):
    venv.create(tmp_path / "environment", with_pip=True)
    programs = tmp_path / "environment" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], check=True, cwd=tmp_path)
    main_job(Installation(tmp_path / "elsewhere", command=[programs / "hakam"]))
