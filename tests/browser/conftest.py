import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    names = [os.environ.get("HAKAM_TEST_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("browser tests need Chromium on the PATH, or its path in HAKAM_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def new_page(chromium):
    """Each page is another person's browser. An error in a script fails the test."""
    contexts, errors = [], []

    def make(**options):
        contexts.append(chromium.new_context(**options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error.stack))
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert not errors
