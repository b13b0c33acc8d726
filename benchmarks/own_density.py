"""Type and draw densities in Chromium. Every formula is new, so none is in a cache."""

import statistics

from timing import header, row, yardstick

# isort: split
from playwright.sync_api import Page, sync_playwright

from dashboard import at_rest, launch_chromium, server
from dragging import WATCH

LINE = "1 + normal(x, 0.{k}, 0.05)/4 + (x > 0.7)*sqrt(x)"
PRODUCT = "(2 + sin({k}*x/9)) * exp(-abs(y - 0.4))"
SHEET = "0.2 + exp(-((x - 0.5)^2 + (y - 0.5)^2 - 0.09)^2 * 3{k})"
TYPED = (
    ("estimator?d=1", LINE),
    ("partition?d=1", LINE),
    ("duel?d=1", LINE),
    ("confidence?d=1", LINE),
    ("estimator?d=2", PRODUCT),
    ("estimator?d=2", SHEET),
    ("partition?d=2", SHEET),
    ("confidence?d=2", SHEET),
)
DRAWN = ("estimator?d=1", "partition?d=1", "duel?d=1", "confidence?d=1")

UNTIL_REDRAWN = """() => {
    const chart = document.querySelector('.dl-chart'), before = chart.loaded;
    window.taken = 0;
    addEventListener('keydown', ({ timeStamp }) => (function look() {
        if (chart.loaded === before) return requestAnimationFrame(look);
        Promise.resolve(chart.drawing).then(() => (taken = performance.now() - timeStamp));
    })(), { once: true, capture: true });
}"""
SCRIBBLE = """async pad => {
    const [box, start] = [pad.getBoundingClientRect(), performance.now()];
    redraws.fill(0);
    for (let t = 0; t < 3; await new Promise(requestAnimationFrame)) {
        t = (performance.now() - start) / 1000;
        const clientY = box.top + box.height * (0.5 + 0.4 * Math.sin(5 * t));
        const clientX = box.left + (box.width * t) / 3;
        pad.dispatchEvent(new PointerEvent('pointermove', { clientX, clientY }));
    }
    return (1000 * redraws[0]) / (performance.now() - start);
}"""


def enter(page: Page, formula: str) -> float:
    box = page.get_by_role("textbox", name="Formula")
    box.fill(formula)
    page.evaluate(UNTIL_REDRAWN)
    box.press("Enter")
    page.wait_for_function("taken", polling=100)
    at_rest(page)
    return float(page.evaluate("taken"))


def scribble(page: Page) -> float:
    pad = page.get_by_role("slider", name="Draw the density")
    pad.hover()
    page.mouse.down()
    page.wait_for_timeout(1000)
    page.evaluate(WATCH)
    rate = float(pad.evaluate(SCRIBBLE))
    page.mouse.up()
    return rate


def main() -> None:
    print(yardstick())
    with sync_playwright() as playwright, server() as served:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})

        def visit(link: str) -> None:
            page.goto(f"{served}/{link}&density=own")
            at_rest(page)
            page.wait_for_timeout(1000)

        header("link", "formula", "Enter to redrawn, ms")
        for place, (link, formula) in enumerate(TYPED, 1):
            visit(link)
            times = [enter(page, formula.format(k=f"{place}{k}")) for k in range(1, 8)]
            row(f"`{link}`", f"`{formula.format(k=f'{place}1')}`", statistics.median(times))
        header("link", "redraws a second while drawing")
        for link in DRAWN:
            visit(link)
            row(f"`{link}`", scribble(page))
    print(yardstick())


if __name__ == "__main__":
    main()
