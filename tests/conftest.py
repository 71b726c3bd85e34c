import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from hakam.cli import main
from tests.support.installation import Installation

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--installed", action="store_true", help="Run only the tests that install Hakam elsewhere.")


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if bool(item.get_closest_marker("installed")) == config.getoption("installed")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def data():
    """Public corpora, which are not part of this project."""
    folder = Path(os.environ.get("HAKAM_TEST_DATA") or ROOT.parent / "shared" / "data").resolve()
    if not folder.is_dir():
        pytest.skip("the public test corpora are absent; set HAKAM_TEST_DATA to their folder")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def hakam():
    """The command line, in this process."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)
