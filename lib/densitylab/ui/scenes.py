"""Where the browser gets scenes while a control is held.

A route serves all visitors, and knows only views that a link describes in full. Scenes of a
visitor's own file come through that visitor's session instead.
"""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from densitylab.errors import InputError, one_of
from densitylab.progress import Progress, listening
from densitylab.ui import link
from densitylab.ui.results import Shelf
from densitylab.ui.served import component
from densitylab.ui.traffic import giving_way, let_pages_pass
from densitylab.views.base import Study, View
from densitylab.views.codec import decode_exactly, result_key, split_link, to_link
from densitylab.views.registry import SHOWN
from densitylab.views.scene import Scene, revised, scene

MOST_SECONDS = 0.5
"""A scene that needs more work than this is abandoned, and waits for the control's release."""
MOST_WAITING = 64
_MOST_PICTURES = 8

_PUBLIC = {address: each for address, each in SHOWN.items() if not issubclass(each, Study)}
_workers = ThreadPoolExecutor(2, "scenes")  # the second, so that one heavy scene halts no other
_waiting: set[asyncio.Future[Any]] = set()
_passing: Shelf[Any] = Shelf(16)
"""Results apart from the pages' own, which one drag would push out."""


class _TooHeavy(Exception):
    pass


def following(view: View[Any]) -> dict[str, Any]:
    """What a control or a picture of this view tells the player."""
    source = "route" if view.address in _PUBLIC else "session"
    follows = None if isinstance(view, Study) else source
    return {"link": to_link(view), "follows": follows, **link.receipt()}


def session_scenes(view: View[Any]) -> None:
    """Answer the player's requests for a view that the route does not serve."""
    if following(view)["follows"] == "session":
        st.fragment(_courier)(view)


def _courier(view: View[Any]) -> None:
    def note() -> None:
        st.session_state["wanted scene"] = st.session_state["courier"].get("request")

    reply = {}
    if request := st.session_state.pop("wanted scene", None):
        found = _scene(view, request, lambda each: each.run())
        reply = {"number": request["number"], "scene": found}
    component("courier")(key="courier", data=reply, on_request_change=note)


def _scene(
    view: View[Any], request: Mapping[str, str], run: Callable[[View[Any]], Any]
) -> Scene | None:
    """None if it is too heavy. Time spent in giving way to pages does not count."""
    let_pages_pass()
    give_way, due = giving_way(), time.monotonic() + MOST_SECONDS

    def check(progress: Progress) -> None:
        nonlocal due
        if (now := time.monotonic()) > due:
            raise _TooHeavy
        give_way(progress)
        due += time.monotonic() - now

    names = request.get("pictures", "").split(",")[:_MOST_PICTURES]
    try:
        view = revised(view, dict(parse_qsl(request.get("changes", ""), keep_blank_values=True)))
        with listening(check):
            return scene(view, run(view), names)
    except InputError as error:
        return {"refusal": str(error)}
    except _TooHeavy:
        return None


def _public_scene(request: Mapping[str, str]) -> Response:
    try:
        address, texts = split_link(request.get("link", ""))
        view = decode_exactly(_PUBLIC[one_of("The view", address, _PUBLIC)], texts)
    except InputError as error:
        return PlainTextResponse(str(error), 400)
    found = _scene(view, request, lambda each: _passing.get(result_key(each), each.run))
    # Streamlit would compress the reply, which takes longer than computing it.
    headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
    return Response(json.dumps(found), headers=headers, media_type="application/json")


async def _answer(request: Request) -> Response:
    # A browser lets no other site's page send this header, so none can put the server to work.
    if request.headers.get("X-Densitylab") != "scene":
        return PlainTextResponse("Only the dashboard's own pages may ask for scenes.", 403)
    if len(_waiting) >= MOST_WAITING:
        return PlainTextResponse("Too many scenes are waiting.", 503)
    reply = asyncio.wrap_future(_workers.submit(_public_scene, request.query_params))
    _waiting.add(reply)
    reply.add_done_callback(_waiting.discard)
    return await reply


SCENE_ROUTE = Route("/{prefix:path}scene.json", _answer)
"""Under any path prefix."""
