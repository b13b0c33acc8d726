"""Drag sliders in Chromium, on settings that are in no cache. Part of speed.py.

The mouse crosses the whole track, by at most one stop in each of the screen's frames. A redraw is
a frame in which the main chart shows another figure than in the frame before.

For some of the rows: python benchmarks/dragging.py TEXT-IN-THEIR-LINKS
"""

import sys
import time

from timing import header, row

# isort: split
from playwright.sync_api import Locator, Page, sync_playwright

from dashboard import along, at_rest, hold, launch_chromium, server, slider

DRAGS = (
    ("?seed=11", "Sample size"),
    ("?seed=12", "Smoothness"),
    ("kappa?degree=3", "Resolution h"),
    ("windows?d=7", "Hoped-for smoothness"),
    ("estimator?seed=13", "Sample size"),
    ("estimator?seed=14", "Smoothness"),
    ("estimator?seed=15&earlier=4", "Sample size"),
    ("estimator?seed=16&pin=smoothness:2", "Sample size"),
    ("estimator?seed=17&projector=yes", "Sample size"),
    ("lessons?lesson=three-ways&seed=18", "Sample size"),
    ("partition?d=1&seed=19", "Sample size"),
    ("duel?seed=20", "Sample size"),
    ("distances?delta=1", "Shift"),
    ("confidence?seed=21", "Sample size"),
    ("unbounded?seed=22", "Sample size"),
    ("data?confidence=yes", "Bound B"),
    ("?d=2&seed=23", "Sample size"),
    ("kappa?d=2&degree=1", "Resolution h"),
    ("estimator?d=2&seed=24", "Sample size"),
    ("estimator?d=2&seed=25", "Smoothness"),
    ("partition?d=2&seed=26", "Sample size"),
    ("distances?d=2", "Shift"),
    ("confidence?d=2&seed=27", "Sample size"),
    ("unbounded?d=2&seed=28", "Sample size"),
)
FRAME = 1 / 60

WATCH = """() => {
    const chart = document.querySelector('.dl-chart');
    let figure = chart.loaded;
    Object.assign(window, { redraws: 0, released: 0, answered: 0 });
    addEventListener('pointerup', () => (released = performance.now()), true);
    (function look() {
        redraws += figure !== (figure = chart.loaded);
        const isBusy = document.querySelector('[data-moving], [data-test-script-state=running]');
        if (released && !isBusy) answered = performance.now() - released;
        else requestAnimationFrame(look);
    })();
}"""


def sweep(page: Page, places: list[tuple[float, float]]) -> float:
    """Redraws a second."""
    before, start = page.evaluate("redraws"), time.perf_counter()
    for count, place in enumerate(places, 1):
        page.mouse.move(*place)
        time.sleep(max(0, start + count * FRAME - time.perf_counter()))
    return float(page.evaluate("redraws") - before) / (time.perf_counter() - start)


def measure(page: Page, track: Locator) -> tuple[float, float, float]:
    count = int(track.get_attribute("max") or 0)
    hold(page, track, 0)
    places = [along(track, stop / count) for stop in range(count + 1)]
    page.wait_for_timeout(300)
    page.evaluate(WATCH)
    fresh = sweep(page, places)
    for place in places:  # slowly, so that every value has been seen
        before = page.evaluate("redraws")
        page.mouse.move(*place)
        due = time.perf_counter() + 0.7
        while page.evaluate("redraws") == before and time.perf_counter() < due:
            time.sleep(0.01)
    seen = sweep(page, places[::-1])
    page.mouse.move(*along(track, 0.57))
    page.mouse.up()
    page.wait_for_function("answered", polling=100)
    return fresh, seen, float(page.evaluate("answered"))


def main(wanted: str = "") -> None:
    header("link", "slider", "redraws a second", "over values seen", "release, ms")
    with sync_playwright() as playwright, server() as served:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        for link, label in (drag for drag in DRAGS if wanted in drag[0]):
            page.goto(f"{served}/{link}")
            at_rest(page)
            page.wait_for_timeout(1500)
            row(f"`{link}`", label, *measure(page, slider(page, label).first))


if __name__ == "__main__":
    main(*sys.argv[1:2])
