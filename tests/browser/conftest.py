import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from dashboard import launch_chromium, server

PATIENCE = 30_000


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            if os.environ.get("DENSITYLAB_REQUIRE_BROWSER"):
                raise
            pytest.skip("No Chromium found: install it, or run `playwright install chromium`.")
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def address(browser):
    with server() as served:
        yield served


@pytest.fixture
def page(browser):
    """A projector-sized tab. It fails the test if it shows an exception or asks another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE)
    tab, requests = context.new_page(), []
    tab.on("request", lambda request: requests.append(request.url))
    yield tab
    faults = tab.locator("[data-testid=stException], .katex-error").all_inner_texts()
    context.close()
    assert faults == []
    assert [
        url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))
    ] == []
