"""The scripts and thumbnails that the browser fetches once, and the components made of them."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any

import plotly
import streamlit as st
from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from densitylab.locations import ASSETS

_TYPES = {"js": "text/javascript", "webp": "image/webp"}
_LIBRARY = "plotly.js"
"""The copy of Plotly's JavaScript that the Python package holds."""

FILES = {
    path.name: path.read_bytes()
    for path in sorted([*ASSETS.glob("scripts/*.js"), *ASSETS.glob("thumbnails/*.webp")])
}
FOLDER = "files-" + hashlib.sha256(repr((plotly.__version__, FILES)).encode()).hexdigest()[:12]
"""Its name changes with any of its files, so a browser may keep them for good."""


def component(name: str) -> Callable[..., Any]:
    """What mounts assets/scripts/NAME.js. A script that is served can import another."""
    module = f'await import(new URL("{FOLDER}/{name}.js", location))'
    script = f"const module = {module};\nexport default module.default;"
    return st.components.v2.component(name, js=script, isolate_styles=False)


@cache
def _compressed(name: str) -> bytes:
    content = get_plotlyjs().encode() if name == _LIBRARY else FILES[name]
    return gzip.compress(content, compresslevel=2)


def _file(request: Request) -> Response:
    if (name := request.path_params["name"]) not in {_LIBRARY, *FILES}:
        return Response(status_code=404)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(_compressed(name), headers=headers, media_type=_TYPES[name.rpartition(".")[2]])


FILE_ROUTE = Route("/{prefix:path}" + FOLDER + "/{name}", _file)
"""Under any path prefix."""
