import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from click.testing import CliRunner
from django.db.backends.signals import connection_created
from hypothesis import HealthCheck, settings

from hakam.cli import main
from tests.support.installation import TEMPLATES, Installation, migrated_template, stack_under_test

ROOT = Path(__file__).parents[1]
FIRST = {"server": 0, "browser": 1, "projects": 2}  # the slowest files go first, so that the workers end together
WITHOUT_DATABASE = ("corpus", "scoring")


def pytest_addoption(parser):
    parser.addoption("--installed", action="store_true", help="Run only the tests that install Hakam elsewhere.")
    parser.addoption("--all", action="store_true", help="Run the long tests too, and all of each property's examples.")


def _whole_suite(config):
    return not config.getoption("file_or_dir")


def pytest_xdist_auto_num_workers(config):
    """One more than there are cores, since browser tests often wait. For named paths, starting them would not pay."""
    return min((os.cpu_count() or 1) + 1, 6) if _whole_suite(config) else 0


def _quick(config):
    """Whether this is a plain `./run test`."""
    chosen = any(config.getoption(name) for name in ("all", "keyword", "markexpr"))
    return _whole_suite(config) and not chosen and not stack_under_test()


def _copy_tables(connection, **_details):
    """So that each worker's own SQLite database has nothing left to migrate."""
    if connection.vendor == "sqlite" and connection.is_in_memory_db() and not connection.introspection.table_names():
        with closing(sqlite3.connect(migrated_template({}))) as template:
            template.backup(connection.connection)


def pytest_configure(config):
    seeded = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
    settings.register_profile("seeded", max_examples=25 if _quick(config) else 120, **seeded)
    settings.load_profile("seeded")
    if hasattr(config, "workerinput"):
        connection_created.connect(_copy_tables)
    else:
        templates = TemporaryDirectory(prefix="hakam-templates-")
        config.add_cleanup(templates.cleanup)
        os.environ[TEMPLATES] = templates.name


def _wanted(item, config):
    if bool(item.get_closest_marker("installed")) != config.getoption("installed"):
        return False
    if stack_under_test() and _whole_suite(config) and item.path.parent.name in WITHOUT_DATABASE:
        return "django_db_setup" in item.fixturenames
    return not (_quick(config) and item.get_closest_marker("long"))


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    yield
    wanted = {item: _wanted(item, config) for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not wanted[item]])
    items[:] = sorted(filter(wanted.get, items), key=lambda item: FIRST.get(item.path.parent.name, len(FIRST)))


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
    return Installation(tmp_path).prepared()
