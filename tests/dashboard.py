"""Start the dashboard on loopback and drive it in Chromium. The benchmarks use this too."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress

from densitylab.ui.contents import SECTIONS

COMMAND = (
    sys.executable,
    "-c",
    "from densitylab.cli import main; main()",
    "--no-browser",
    "--port",
)
CHART = ".js-plotly-plot .main-svg"
IDLE = "[data-test-script-state=notRunning]"
AT_REST = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const charts = all('.dl-chart');
    return all('[data-test-script-state=notRunning] h1').length > 0
        && !all('[data-stale=true], [data-testid=stSkeleton], [data-moving]').length
        && all('.st-key-summary, [class*=st-key-][class*=-picture], [class*=st-key-slider-], ' +
            '[class*=st-key-sketch-]')
            .every(part => part.querySelector('.dl-words, .dl-chart, .dl-slider, .dl-sketch'))
        && charts.every(node => node.loaded === node.chart.given.shown.figure && node._fullLayout);
}"""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def command_after(setup):
    """The dashboard's command, with this Python code run first."""
    python, flag, script, *options = COMMAND
    return python, flag, f"{setup}\n{script}", *options


@contextmanager
def server(command=COMMAND, port=None):
    with running_server(command, port) as (address, _):
        yield address


@contextmanager
def running_server(command=COMMAND, port=None):
    """Run `command PORT` from an empty folder. Give its address and process once it listens."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen([*command, str(port)], cwd=folder, stdout=subprocess.DEVNULL)
        try:
            _wait_for(port, process)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_for(port, process):
    for _ in range(6000):
        assert process.poll() is None, "The server stopped."
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.02)
    raise TimeoutError("The server did not start.")


def launch_chromium(playwright):
    """The system's Chromium or Chrome, or else Playwright's own. Its bare shell is quickest."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    found = map(shutil.which, names)
    return playwright.chromium.launch(executable_path=next(filter(None, found), None), args=_QUIET)


def until(page, condition, seconds=120):
    """Wait for what only Python can see, while the page's events go on being handled."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "What the test waited for did not happen."
        page.wait_for_timeout(50)


def settle(page):
    """Wait until the script has run to its end and a chart is drawn."""
    page.wait_for_selector(f"{CHART}, [data-testid=stException]")
    page.wait_for_selector(IDLE)


def at_rest(page):
    """Wait until the script has ended, and all that it sent is drawn at its final size."""
    page.wait_for_function(AT_REST, polling=50, timeout=120_000)
    page.wait_for_function(  # unlike `evaluate`, it has a time limit
        """() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))
        .then(() => Promise.all([...document.querySelectorAll('.dl-chart')].map(c => c.drawing)))
        .then(() => true)""",
        timeout=120_000,
    )


def choose(page, label, option):
    page.get_by_role("radiogroup", name=label).get_by_role("radio", name=option).click()


def upload(page, name, content):
    data = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def paste_box(page):
    page.get_by_role("button", name="Paste numbers").click()
    return page.get_by_role("textbox", name="One row per point")


def open_by_menu(page, address):
    """Go to a page by the menu bar."""
    banner = page.get_by_role("banner")
    for section, entries in SECTIONS.items():
        for entry in (entry for entry in entries if entry.address == address):
            if section:
                banner.get_by_text(section).click()
                page.get_by_role("menuitem", name=entry.name).click()
            else:
                banner.get_by_role("link", name=entry.name).click()


def summary_of(view):
    return view.summary(view.run())


def slider(page, label):
    return page.get_by_role("slider", name=label)


def box_of(page, label):
    return page.get_by_role("textbox", name=f"Type a value for {label}")


def along(track, share):
    """The point on the screen at this share of a slider's length."""
    box, thumb = track.bounding_box(), 16
    return box["x"] + thumb / 2 + share * (box["width"] - thumb), box["y"] + box["height"] / 2


def hold(page, track, *shares):
    """Press on a slider at the first of these places, and drag through the others."""
    track.scroll_into_view_if_needed()
    page.mouse.move(*along(track, shares[0]))
    page.mouse.down()
    for share in shares[1:]:
        page.mouse.move(*along(track, share), steps=4)


def drag(page, grip, right, down):
    """Press on a chart's grip, and move it by so many pixels."""
    grip.hover()
    box = grip.bounding_box()
    page.mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x + right, y + down, steps=5)
