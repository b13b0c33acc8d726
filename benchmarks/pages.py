"""Time from a control to the redrawn page, in Chromium, on settings that the server has not seen.

Each time runs from the release of a key or button to the last change that Plotly makes to a chart.

Run: python benchmarks/pages.py [ADDRESS ...]
"""

import statistics
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dashboard import launch_chromium, server, settle

REPEATS = 7

# A link, and the control to work: a button is clicked, and a slider is moved by one stop.
CASES = [
    *((f"kappa?d={d}&u=0.001", "Resolution h") for d in (1, 2, 3)),
    *(
        (f"{view}?d={d}&n=10000&smoothness=0.25", control)
        for view in ("partition", "estimator")
        for d in (1, 2, 3)
        for control in ("New sample", "Smoothness")
    ),
    ("windows?d=2", "Dimension d"),
]

WATCH = """() => {
    const note = name => () => { window[name] = performance.now(); };
    for (const kind of ['keyup', 'pointerup']) addEventListener(kind, note('released'), true);
    new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.('.js-plotly-plot'))) note('drawn')();
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""
QUIET = "() => window.drawn > window.released && performance.now() - window.drawn > 400"


def time_control(page: Page, control: str) -> float:
    button = page.get_by_role("button", name=control, exact=True)
    if button.count():
        button.click()
    else:
        # A drag is reported on release, whereas Streamlit holds a key press back for a while.
        slider = page.get_by_test_id("stSlider").filter(has_text=control).first
        thumb = slider.get_by_test_id("stSliderThumbValue")
        before, box = thumb.inner_text(), thumb.locator("..").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        while thumb.inner_text() == before and x < box["x"] + 300:
            page.mouse.move(x := x + 3, y)
        page.mouse.up()
    page.wait_for_function(QUIET, polling=100)
    settle(page)
    page.wait_for_function(QUIET, polling=100)
    return page.evaluate("window.drawn - window.released")


def main(addresses: list[str]) -> None:
    print("| link | control | median ms | slowest ms |\n|---|---|---|---|")
    with server() as served, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        for link, control in CASES:
            if addresses and link.split("?")[0] not in addresses:
                continue
            page.goto(f"{served}/{link}")
            settle(page)
            page.evaluate(WATCH)
            times = [time_control(page, control) for _ in range(REPEATS)]
            print(
                f"| `{link}` | {control} | {statistics.median(times):.0f} | {max(times):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
