"""Time every page in Chromium, on settings that the server has not seen. Part of speed.py.

A control's time runs from the release of the mouse to the last change that Plotly makes to a chart.
For a study it runs to the first change, since the rest fills in.
"""

import itertools
import statistics
import time

from timing import dimensions, header, is_study, milliseconds, row

# isort: split
from playwright.sync_api import Page, sync_playwright

from dashboard import CHART, IDLE, along, launch_chromium, server, slider
from densitylab.views.registry import VIEWS

REPEATS = 5
SEEDS = itertools.count(1789, 100)

# Views without a sample have a slider worked, from this start. The others get a new sample.
SLIDERS = {
    "kappa": ("u=0.001", "Resolution h"),
    "windows": ("s=1", "Hoped-for smoothness"),
    "distances": ("shift=0.05", "Shift"),
}

# Each view's slowest settings, from a sweep of d, n, degree, wavelet and density.
HEAVIEST = (
    "kappa?d=3&degree=2&total=yes",
    "partition?d=2&n=1e6&density=mw12",
    "partition?d=3&n=1e6",
    "partition?d=3&n=1e6&constants=paper",
    "estimator?d=1&n=1e6&density=mw5&degree=3&penalty=1e-8",
    "estimator?d=3&n=1e6&degree=3",
    "estimator?d=3&n=1e6&method=averaged",
    "duel?n=1e5&degree=3&density=mw5&step=table",
    "rates?d=3&first=8&last=14&study=saturation&samples=2",
    "bounds?d=1&n=1e14&degree=3&level=7&samples=10",
    "compare?d=1&n=1e6&density=mw5",
    "windows?d=50",
    "distances?wavelet=db6&p=2",
    "confidence?d=4&n=1e6&wavelet=db6",
    "confidence?d=6&n=1e6&wavelet=db4",
    "confidence?d=6&n=1e6&wavelet=db6",
    "confidence?d=8&n=1e6&wavelet=db6",
    "coverage?d=6&n=1e6&wavelet=db4&samples=10",
    "testing?d=8&n=1e6&samples=10",
    "unbounded?d=3&n=1e6&density=bimodal",
)

# A link, what to watch, and the role and the names of what is clicked in turn.
OTHERS = {
    "`kappa`, a first change of d": ("kappa?degree=1", ".main-svg", "radio", ["2", "3"]),
    "`partition`, on a projector": (
        "partition?projector=yes&seed=1689",
        ".main-svg",
        "button",
        ["New sample"] * REPEATS,
    ),
    "`data`, another degree": ("data", ".main-svg", "radio", ["0", "2", "3"]),
    "`lessons`, Next": ("lessons?lesson=cells", ".stMain", "button", ["Next"] * REPEATS),
    "`results`, a part": ("results", ".stMain", "radio", ["Glossary", "Wasserstein", "slips"]),
}

WATCH = """selector => {
    const release = () => Object.assign(window, {released: performance.now(), first: 0});
    addEventListener('pointerup', release, true);
    new MutationObserver(changes => {
        if (!changes.some(change => change.target.closest?.(selector))) return;
        window.last = performance.now();
        window.first ||= window.last;
    }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""
QUIET = "() => window.first && performance.now() - window.last > 300"


def click_the_track(page: Page, label: str) -> None:
    """A little further on each time."""
    track = slider(page, label)
    here = int(track.input_value()) / int(track.get_attribute("max") or 1)
    page.mouse.click(*along(track, here + 0.08))


def finish(page: Page) -> None:
    """A study's script can look idle between two of its stages."""
    page.get_by_text("Still computing").wait_for(state="detached")
    page.wait_for_selector(IDLE)


def answer_time(page: Page, *, study: bool = False) -> float:
    page.wait_for_function("window.first", polling=50)
    answered = page.evaluate("window.first - window.released")
    finish(page)
    page.wait_for_function(QUIET, polling=100)
    return answered if study else page.evaluate("window.last - window.released")


def time_control(page: Page, address: str) -> float:
    if address in SLIDERS:
        click_the_track(page, SLIDERS[address][1])
    else:
        page.get_by_role("button", name="New sample").click()
    return answer_time(page, study=is_study(VIEWS[address]))


def visit(page: Page, link: str, shown: str = CHART) -> None:
    page.goto(link, wait_until="commit")
    page.wait_for_selector(shown)


def watch(page: Page, selector: str = ".main-svg") -> None:
    finish(page)
    page.wait_for_timeout(500)
    page.evaluate(WATCH, selector)


def with_start(link: str) -> str:
    """The slider's start, or a seed that no earlier link has come near."""
    return f"{link}&{SLIDERS.get(link.partition('?')[0], [f'seed={next(SEEDS)}'])[0]}"


def others(page: Page, served: str) -> None:
    header("control", "median ms", "slowest ms")
    for title, (link, selector, role, names) in OTHERS.items():
        visit(page, f"{served}/{link}", "h1")
        if link == "data":
            page.get_by_text("More settings").click()
        watch(page, selector)
        times = []
        for name in names:
            page.get_by_role(role, name=name).first.click()
            times.append(answer_time(page))
        row(title, statistics.median(times), float(max(times)))


def defaults(page: Page, served: str) -> None:
    header("page", "d", "link to first chart, ms", "control, median ms", "slowest ms")
    for address, view_type in VIEWS.items():
        study = is_study(view_type)
        # A study is left to finish before each measurement, so it gets few samples.
        few = "&samples=10" * ("samples" in view_type.settings())
        tried = [view_type().d] if study else dimensions(view_type)
        opening, controls = [], []
        for d in tried:
            link = f"{served}/" + with_start(f"{address}?d={d}{few}")
            opening.append(milliseconds(lambda link=link: visit(page, link)))
            watch(page)
            controls.append([time_control(page, address) for _ in range(REPEATS)])
        columns = tried, opening, *(map(f, controls) for f in (statistics.median, max))
        cells = [" / ".join(f"{value:,.0f}" for value in column) for column in columns]
        row(f"`{address}`" + " (study)" * study, *cells)


def heaviest(page: Page, served: str) -> None:
    header("heaviest settings", "control, ms")
    for link in HEAVIEST:
        visit(page, f"{served}/{with_start(link)}")
        watch(page)
        assert not page.locator(".dl-notice").count(), link
        address = link.partition("?")[0]
        repeats = 1 if is_study(VIEWS[address]) else 3
        row(
            f"`{link}`",
            float(statistics.median(time_control(page, address) for _ in range(repeats))),
        )


def main() -> None:
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        with server() as served:
            visit(page, served)
            print(f"\nFrom the command to the first chart: {time.perf_counter() - start:.1f} s")
            for table in (others, defaults, heaviest):
                table(page, served)
