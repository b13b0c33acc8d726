"""All that we ask of Streamlit beyond its public interface: to serve, stay offline and forget.

Any minor release may change these, so pyproject.toml caps the version. The scripts and style
sheets in assets/ rely on the structure of its pages in the same way, and
.streamlit/config.toml on one unlisted option.
"""

import socket
from collections.abc import Iterable
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.routing import Route
from streamlit import config, file_util, net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli

from densitylab.errors import InputError
from densitylab.locations import APP_ROOT

_NO_TICKING = """<script>{
  const repeat = setInterval;
  window.setInterval = (call, pause, ...rest) => (pause === 200 ? 0 : repeat(call, pause, ...rest));
}</script>"""
"""Streamlit's running figure, which our style hides, is all that it redraws every 200 ms."""


def page_routes(addresses: Iterable[str]) -> list[Route]:
    """Serve Streamlit's own page at these addresses, with its running figure held still.

    A browser mounts controls and style only in a pause between redraws. A slow one would find no
    such pause during a long first computation, and leave the visitor no way to change the settings.
    """
    page = Path(file_util.get_static_dir(), "index.html").read_text("utf-8")
    still = page.replace("<head>", f"<head>{_NO_TICKING}")
    base = f"/{config.get_option('server.baseUrlPath').strip('/')}".rstrip("/")

    async def answer(_: object) -> HTMLResponse:
        return HTMLResponse(still, headers={"Cache-Control": "no-cache"})

    return [Route(f"{base}/{address}", answer) for address in addresses]


def serve(address: str, port: int | None, *, open_browser: bool) -> None:
    """Run until interrupted. Other options come from .streamlit/config.toml beside app.py."""
    _check_free(address, port or 0)
    flags = [f"--server.address={address}", f"--server.headless={not open_browser}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    stay_offline()
    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="densitylab")


def stay_offline() -> None:
    """Stop Streamlit from asking an outside service for this computer's public address.

    It would when it serves a whole network, and on meeting an unknown origin. No option stops it.
    """
    setattr(net_util, "get_external_ip", lambda: None)  # noqa: B010


def forget_uploads() -> None:
    """Drop Streamlit's copy of this visitor's uploads, which it keeps while the tab is open."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def _check_free(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {address!r}: {error}. Try another --address or --port."
        ) from None
