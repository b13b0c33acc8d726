"""Time every page in Chromium, on settings that the server has not seen. Part of speed.py.

A control's time runs from the release of the mouse to the last change that Plotly makes to a chart.
For a study it runs to the first change, since the rest fills in.
"""

import statistics
import time

from timing import dimensions, header, is_study, milliseconds, row

# isort: split
from playwright.sync_api import Page, sync_playwright

from dashboard import CHART, launch_chromium, server, settle
from densitylab.views.registry import VIEWS

REPEATS = 5

# Views without a sample have a slider worked, from this start. The others get a new sample.
SLIDERS = {
    "kappa": ("u=0.001", "Resolution h"),
    "windows": ("s=1", "Hoped-for smoothness"),
    "distances": ("shift=0.05", "Shift"),
}

WATCH = """() => {
    const release = () => Object.assign(window, {released: performance.now(), first: 0});
    addEventListener('pointerup', release, true);
    new MutationObserver(changes => {
        if (!changes.some(change => change.target.closest?.('.main-svg'))) return;
        window.last = performance.now();
        window.first ||= window.last;
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""
QUIET = "() => window.first && performance.now() - window.last > 300"


def drag_one_stop(page: Page, label: str) -> None:
    """A drag is reported on release, whereas Streamlit holds a key press back for a while."""
    slider = page.get_by_test_id("stSlider").filter(has_text=label).first
    value = slider.get_by_test_id("stSliderThumbValue")
    before, box = value.inner_text(), value.locator("..").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    while value.inner_text() == before and x < box["x"] + 300:
        page.mouse.move(x := x + 3, y)
    page.mouse.up()


def time_control(page: Page, address: str) -> float:
    if address in SLIDERS:
        drag_one_stop(page, SLIDERS[address][1])
    else:
        page.get_by_role("button", name="New sample").click()
    page.wait_for_function("window.first", polling=50)
    answered = page.evaluate("window.first - window.released")
    settle(page)
    page.wait_for_function(QUIET, polling=100)
    return answered if is_study(VIEWS[address]) else page.evaluate("window.last - window.released")


def visit(page: Page, link: str) -> None:
    page.goto(link, wait_until="commit")
    page.wait_for_selector(CHART)


def main() -> None:
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        with server() as served:
            visit(page, served)
            print(f"\nFrom the command to the first chart: {time.perf_counter() - start:.1f} s")
            header("page", "d", "link to first chart, ms", "control, median ms", "slowest ms")
            for address, view_type in VIEWS.items():
                study = is_study(view_type)
                # A study is left to finish before each measurement, so it gets few samples.
                few = "&samples=10" * ("samples" in view_type.settings())
                query = SLIDERS.get(address, ("seed=1789",))[0] + few
                tried = [view_type().d] if study else dimensions(view_type)
                opening, controls = [], []
                for d in tried:
                    link = f"{served}/{address}?d={d}&{query}"
                    opening.append(milliseconds(lambda link=link: visit(page, link)))
                    settle(page)
                    page.wait_for_timeout(500)
                    page.evaluate(WATCH)
                    controls.append([time_control(page, address) for _ in range(REPEATS)])
                columns = tried, opening, *(map(f, controls) for f in (statistics.median, max))
                cells = [" / ".join(f"{value:,.0f}" for value in column) for column in columns]
                row(f"`{address}`" + " (study)" * study, *cells)
