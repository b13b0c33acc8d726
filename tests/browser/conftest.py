import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from dashboard import COMMAND, at_rest, command_after, free_port, launch_chromium, server
from densitylab.ui.contents import SECTIONS

PATIENCE = 120_000
"""In milliseconds. It only ends a vain wait, since no test is about speed."""
NAMES = {entry.address: entry.name for section in SECTIONS.values() for entry in section}
TRAVEL = """address => new Promise(begun => {
    const watch = new MutationObserver(() => (watch.disconnect(), begun(true)));
    const state = { attributeFilter: ['data-test-script-state'] };
    watch.observe(document.querySelector('.stApp'), state);
    History.prototype.pushState.call(history, {}, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
})"""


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
    """Its scenes may take any time, so that no test depends on the machine's speed."""
    patient = command_after("from densitylab.ui import scenes; scenes.MOST_SECONDS = 600")
    with server(patient) as served:
        yield served


@pytest.fixture(scope="session")
def own_server(tab):
    """Starts a server for one test. They share a port, so that the browser's cache serves all."""
    port = free_port()

    def start(command=COMMAND):
        tab.goto("about:blank")  # or the last one's page would reconnect, and warm this one
        return server(command, port)

    return start


@pytest.fixture(scope="session")
def tab(browser):
    """All tests use this one: a page loads in a third of the time that it takes in a new tab."""
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def visit(page, address):
    """Shows a link at rest. If the last test did so too, it goes there as Back or Forward would.

    That spares loading Streamlit again, and the random walk checks that it gives the same screen.
    """

    def show(link, width=1280, height=720):
        page.set_viewport_size({"width": width, "height": height})
        if page.evaluate("window.visitedAt") == [address, width]:
            page.wait_for_function(TRAVEL, arg=f"{address}/{link}")
        else:
            page.goto(f"{address}/{link}")
            page.evaluate("at => { window.visitedAt = at }", [address, width])
        at_rest(page)
        assert page.title() == f"{NAMES.get(link.partition('?')[0], 'Home')} · densitylab"

    return show


@pytest.fixture
def page(tab, request):
    """A projector-sized tab. It fails the test if it shows an exception or asks another host."""
    requests, errors = [], []
    listeners = {
        "request": lambda asked: requests.append(asked.url),
        "pageerror": lambda error: errors.append(error.message),
    }
    if "visit" not in request.fixturenames:
        tab.set_viewport_size({"width": 1280, "height": 720})
        tab.emulate_media(color_scheme="light", reduced_motion="reduce")
        tab.evaluate("delete window.visitedAt")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    faults = tab.locator("[data-testid=stException], .katex-error").all_inner_texts()
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    for other in tab.context.pages[1:]:
        other.close()
    if tab.url.startswith("http"):
        tab.evaluate("localStorage.clear(), sessionStorage.clear()")
    tab.mouse.move(0, 0)
    assert faults + errors == []
    assert [
        url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))
    ] == []
