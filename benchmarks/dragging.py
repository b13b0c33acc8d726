"""Drag sliders in Chromium, on settings that are in no cache. Part of speed.py.

A slider is pressed, and then crosses its whole track at 60 stops a second, whether or not the page
keeps up. A redraw is a frame in which the main chart shows another figure than in the frame before.
The last chart in sight is counted too, since a second chart is drawn less often.

For some of the rows: python benchmarks/dragging.py TEXT-IN-THEIR-LINKS
"""

import sys

from timing import header, row, yardstick

# isort: split
from playwright.sync_api import Locator, Page, sync_playwright

from dashboard import along, at_rest, hold, launch_chromium, server, slider

THREE_COLUMNS = "x=life expectancy (years)&y=log₁₀ GDP per head&z=log₁₀ population"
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
    (f"data?{THREE_COLUMNS}", "Slice"),
    ("?d=2&seed=23", "Sample size"),
    ("kappa?d=2&degree=1", "Resolution h"),
    ("estimator?d=2&seed=24", "Sample size"),
    ("estimator?d=2&seed=25", "Smoothness"),
    ("partition?d=2&seed=26", "Sample size"),
    ("distances?d=2", "Shift"),
    ("confidence?d=2&seed=27", "Sample size"),
    ("unbounded?d=2&seed=28", "Sample size"),
)

WATCH = """() => {
    const inSight = [...document.querySelectorAll('.dl-chart')].filter(c => !c.chart.isOffScreen);
    const charts = [inSight[0], inSight.at(-1)], figures = charts.map(chart => chart.loaded);
    Object.assign(window, { redraws: [0, 0], released: 0, answered: 0 });
    addEventListener('pointerup', () => (released = performance.now()), true);
    (function look() {
        charts.forEach(({ loaded }, k) => (redraws[k] += figures[k] !== (figures[k] = loaded)));
        const isBusy = document.querySelector('[data-moving], [data-test-script-state=running]');
        if (released && !isBusy) answered = performance.now() - released;
        else requestAnimationFrame(look);
    })();
}"""
SWEEP = """async (range, way) => {
    const [last, start] = [Number(range.max), performance.now()];
    redraws.fill(0);
    for (let stop = 0; stop < last; await new Promise(requestAnimationFrame)) {
        stop = Math.min(Math.round((performance.now() - start) * 0.06), last);
        range.value = way > 0 ? stop : last - stop;
        range.dispatchEvent(new Event('input'));
    }
    return redraws.map(count => (1000 * count) / (performance.now() - start));
}"""
VISIT_EVERY_STOP = """async range => {
    const slider = range.closest('.dl-slider').parentElement.built;
    for (let stop = 0; stop <= range.max; stop++) await slider.moveTo(stop);
}"""


def measure(page: Page, track: Locator) -> list[float]:
    hold(page, track, 0)
    page.wait_for_timeout(300)
    page.evaluate(WATCH)
    fresh = track.evaluate(SWEEP, 1)
    track.evaluate(VISIT_EVERY_STOP)
    seen, _ = track.evaluate(SWEEP, -1)
    page.mouse.move(*along(track, 0.57))
    page.mouse.up()
    page.wait_for_function("answered", polling=100)
    return list(map(float, [*fresh, seen, page.evaluate("answered")]))


def main(wanted: str = "") -> None:
    print(yardstick())
    header("link", "slider", "redraws a second", "last chart", "over values seen", "release, ms")
    with sync_playwright() as playwright, server() as served:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        for link, label in (drag for drag in DRAGS if wanted in drag[0]):
            page.goto(f"{served}/{link}")
            at_rest(page)
            page.wait_for_timeout(1500)
            row(
                f"`{link.replace(THREE_COLUMNS, 'x=…&y=…&z=…')}`",
                label,
                *measure(page, slider(page, label).first),
            )
    print(yardstick())


if __name__ == "__main__":
    main(*sys.argv[1:2])
