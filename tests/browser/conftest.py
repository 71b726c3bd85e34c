import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import browser
from tests.support.desk import Desk
from tests.support.installation import Installation

expect.set_options(timeout=30_000)

UNUSED = [
    # Each new context would load these, which takes twice as long as all the rest of opening a page.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    # Playwright turns these off too, and this list replaces its own. They delay pages, or go online.
    *("PaintHolding", "AvoidUnnecessaryBeforeUnloadCheckSync", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    "PreconnectToSearch",
]


@pytest.fixture(scope="package")
def chromium():
    names = [os.environ.get("HAKAM_TEST_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("browser tests need Chromium on the PATH, or its path in HAKAM_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=path, args=[*quiet, f"--disable-features={','.join(UNUSED)}"])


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


@pytest.fixture(scope="package")
def site(tmp_path_factory, chromium):
    site = Installation(tmp_path_factory.mktemp("site")).prepared()
    with site.serving():
        page = browser.sign_up(chromium.new_page(), site.setup_link(), "ali")
        site.signed_in, site.client = page.context.storage_state(), site.api("ali")
        page.context.close()
        yield site


@pytest.fixture
def desk(site, new_page):
    return lambda *arguments, **options: Desk(site, new_page, *arguments, **options)


@pytest.fixture
def look():
    """Saves a picture of a page at two widths, if HAKAM_TEST_PICTURES names a folder."""

    def look(page, name):
        if folder := os.environ.get("HAKAM_TEST_PICTURES"):
            for width in (375, 1280):
                page.set_viewport_size({"width": width, "height": 720})
                page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)

    return look
