"""Draw a figure as SVG, PNG or PDF in a Chrome on this computer, cut off from the network."""

import threading
from collections.abc import Sequence
from shutil import which

import kaleido
import plotly.graph_objects as go
from choreographer.browsers import Chromium
from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

from densitylab.errors import InputError
from densitylab.export.printing import PNG_SCALE

NO_CHROME = (
    "PDF, and SVG or PNG outside a page, need Chrome or Chromium where densitylab runs, and none "
    "was found. Install one or set BROWSER_PATH, or choose HTML, or take SVG or PNG from the page."
)

_ONE_AT_A_TIME = threading.Lock()


class _Offline(Chromium):
    def get_cli(self) -> Sequence[str]:
        offline = ["--disable-background-networking", "--no-proxy-server"]
        return [*super().get_cli(), *offline, "--host-resolver-rules=MAP * ~NOTFOUND"]


def has_chrome() -> bool:
    return bool(which(Chromium.find_browser(skip_local=False) or ""))


def image(figure: go.Figure, kind: str) -> bytes:
    size = {"width": figure.layout.width, "height": figure.layout.height}
    options = size | {"format": kind, "scale": PNG_SCALE if kind == "png" else 1}
    try:
        with _ONE_AT_A_TIME:
            return kaleido.calc_fig_sync(
                figure, opts=options, kopts={"mathjax": False, "browser_cls": _Offline}
            )
    except ChromeNotFoundError:
        raise InputError(NO_CHROME) from None
    except (BrowserClosedError, BrowserFailedError, TimeoutError):
        raise InputError("Chrome failed to draw the figure: check it, or choose HTML.") from None
