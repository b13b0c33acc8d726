"""Draw a figure as SVG, PNG or PDF in a Chrome on this computer, cut off from the network."""

import asyncio
import logging
import os
import signal
import sys
import threading
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from shutil import which
from typing import Any

import plotly
import plotly.graph_objects as go
from choreographer import Browser
from choreographer.browsers import Chromium

from densitylab.errors import InputError
from densitylab.export.printing import Plate
from densitylab.locations import ASSETS

NO_CHROME = (
    "PDF, and SVG or PNG outside a page, need Chrome or Chromium where densitylab runs, and none "
    "was found. Install one or set BROWSER_PATH, or choose HTML, or take SVG or PNG from the page."
)
PATIENCE = 60
"""The seconds that Chrome has for one figure, and that a figure waits for its turn."""

_CLEANING_SECONDS = 5
_INSTEAD = "Try again, or choose HTML, or take SVG or PNG from the page."
_PLOTLY = Path(plotly.__file__).resolve().parent / "package_data" / "plotly.min.js"
_ONE_AT_A_TIME = threading.Lock()
_LAST_STEPS = {
    "svg": "return drawing.text;",
    "png": """
        const reader = new FileReader();
        reader.readAsDataURL(await toPng(drawing));
        await new Promise((done) => (reader.onloadend = done));
        return reader.result.split(",")[1];""",
    "pdf": """
        document.body.innerHTML = `<style>
            @page { size: ${drawing.width}mm ${drawing.height}mm; margin: 0 }
            body > svg { position: fixed; left: 0; top: 0 }
        </style>${drawing.text}`;
        await Promise.all([...document.fonts].map((face) => face.load()));""",
}
"""In JavaScript, what follows the drawing of the SVG."""

# A failure is told in our own words. Its details reach only those who have set up logging.
logging.getLogger("choreographer").addHandler(logging.NullHandler())


class _Offline(Chromium):
    def get_cli(self) -> Sequence[str]:
        offline = ["--disable-background-networking", "--no-proxy-server"]
        return [*super().get_cli(), *offline, "--host-resolver-rules=MAP * ~NOTFOUND"]


def has_chrome() -> bool:
    return bool(which(Chromium.find_browser(skip_local=False) or ""))


def image(figure: Plate | go.Figure, kind: str) -> bytes:
    plate = figure if isinstance(figure, Plate) else Plate.of(figure)
    if not has_chrome():
        raise InputError(NO_CHROME)
    if not _ONE_AT_A_TIME.acquire(timeout=PATIENCE):
        raise InputError(f"Chrome is busy with other figures. {_INSTEAD}")
    try:
        return _Drawing(plate, kind).finished()
    finally:
        _ONE_AT_A_TIME.release()


async def _drawn(tab: Any, plate: Plate, kind: str) -> bytes:
    async def ask(command: str, **arguments: Any) -> Any:
        answer = await tab.send_command(command, arguments)
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise RuntimeError(answer)
        return answer["result"]

    # Chrome reads Plotly from its file many times faster than through the pipe.
    await ask("Page.navigate", url=(ASSETS / "plate.html").as_uri())
    script = f"""(async () => {{
        if (document.readyState !== "complete") await new Promise((done) => (onload = done));
        await new Promise((onload, onerror) => document.head.append(Object.assign(
            document.createElement("script"), {{ src: "{_PLOTLY.as_uri()}", onload, onerror }}
        )));
        const {{ toSvg, toPng }} = await import(new URL("scripts/plate.js", location));
        const drawing = await toSvg(Plotly, {plate.json()});
        {_LAST_STEPS[kind]}
    }})()"""
    evaluated = await ask("Runtime.evaluate", expression=script, awaitPromise=True)
    answer = evaluated["result"].get("value")
    if kind == "pdf":
        answer = (await ask("Page.printToPDF", preferCSSPageSize=True))["data"]
    return answer.encode() if kind == "svg" else b64decode(answer)


class _Drawing(threading.Thread):
    """One Chrome at work. The time limit covers its start and its end too."""

    def __init__(self, plate: Plate, kind: str) -> None:
        super().__init__(daemon=True)
        self._plate, self._kind = plate, kind
        self._task: asyncio.Task[Any] | None = None
        self._image: bytes | None = None
        self._failure: BaseException | None = None
        self._browser = Browser(browser_cls=_Offline)

    def finished(self) -> bytes:
        self.start()
        try:
            self.join(PATIENCE)
        finally:
            if hung := self.is_alive():
                self._end_chrome()
                self._stop_waiting()
                self.join(_CLEANING_SECONDS)
        if self._image is not None:
            return self._image
        if hung:
            raise InputError(
                f"Chrome drew nothing in {PATIENCE} seconds, so it was stopped. {_INSTEAD}"
            )
        raise InputError(f"Chrome failed to draw the figure. {_INSTEAD}") from self._failure

    def run(self) -> None:
        try:
            asyncio.run(self._draw())
        except (Exception, asyncio.CancelledError) as error:  # Chrome fails in many ways.
            self._failure = error

    async def _draw(self) -> None:
        self._task = asyncio.current_task()
        try:
            await self._browser.open()
            tab = self._browser.get_tab() or await self._browser.create_tab()
            self._image = await _drawn(tab, self._plate, self._kind)
        finally:
            await self._browser.close()

    def _stop_waiting(self) -> None:
        if self._task:
            with suppress(RuntimeError):  # The loop has closed meanwhile.
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)

    def _end_chrome(self) -> None:
        """With the processes that it started, which share its group."""
        if process := getattr(self._browser, "subprocess", None):
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()  # Or else it would be asked to close, and would never answer.
