"""The address holds every choice that the visitor has made. This module reads and writes it.

A request from the browser carries the address that it last heard of, which a quick second click
makes stale. So the session keeps the address, and takes the browser's only when the visitor has
come from elsewhere: by a link, the menu, Back or Forward.
"""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from densitylab.ui.served import component
from densitylab.views.base import View
from densitylab.views.codec import PROJECTOR_KEY, decode, encode, fitting, split_link
from densitylab.views.data import Data
from densitylab.views.own_density import OWN, MayBeOwn
from densitylab.views.registry import SHOWN
from densitylab.views.scene import outdated, revised
from densitylab.views.settings import spell

Query = dict[str, str]


@dataclass
class _Visit:
    page: str | None = None
    query: Query = field(default_factory=dict)
    moves: int = 0
    """How often the address has been set. The first is the link that opened the tab."""
    trips: int = 0
    """How often the visitor has gone Back or Forward."""
    heard: int = 0
    """The number of the latest release of a slider or a handle that has been taken in."""
    left_at: dict[str, Query] = field(default_factory=dict)
    """By page, the query that the menu opens it with again."""
    shared: Query = field(default_factory=dict)
    """By meaning, the values that follow the visitor from page to page."""
    is_own: bool = False
    """The latest page that could show the visitor's own density did, so the next one does too."""

    @property
    def mode(self) -> Query:
        """Projector mode, which stays on from screen to screen."""
        return {name: text for name, text in self.query.items() if name == PROJECTOR_KEY}

    def write(self, query: Query) -> None:
        self.remember(query, [name for name, text in self.query.items() ^ query.items()])

    def choose(self, view: View[Any], changes: Query) -> None:
        settings, is_guest = view.settings(), self.page != view.address
        # An empty choice is left out, except where it must overrule a lesson's own.
        empty = [name for name, text in changes.items() if not text and settings[name].picked]
        lost = [*outdated(view, changes), *([] if is_guest else empty)]
        choices = _without(self.query | changes, *lost)
        fitted = fitting(type(view), encode(view) | choices)
        # A view that is shown on another page, as in a lesson, leaves that page's own keys alone.
        foreign = _without(choices, *settings) if is_guest else {}
        usable = fitted | foreign
        self.write({key: usable[key] for key in choices if key in usable})

    def remember(self, query: Query, chosen: list[str]) -> None:
        for name, meaning in _meanings(self.page).items():
            if name in chosen:
                self.shared[meaning] = query.get(name, "")
        if _may_be_own(self.page):
            self.is_own = _shows_own(query)
        self.query = self.left_at[self.page or ""] = query
        self.moves += 1

    def resumed(self, page: str) -> Query:
        """The page as it was left, with the shared values as near to the latest as it can take."""
        query = _without(self.left_at.get(page, {}), PROJECTOR_KEY, *_meanings(page))
        if page not in SHOWN:
            return query
        shared = {name: self.shared.get(meaning) for name, meaning in _meanings(page).items()}
        brought = {name: text for name, text in shared.items() if text}
        if _may_be_own(page) and (self.is_own or _shows_own(brought | query)):
            query["density"] = OWN if self.is_own else SHOWN[page].settings()["density"].preset
        return fitting(SHOWN[page], brought | query)


def _visit() -> _Visit:
    """Up to date with the releases that assets/scripts/history.js sends with every request."""
    visit: _Visit = st.session_state.setdefault("visit", _Visit())
    for choice in st.session_state.get("history", {}).get("choices") or []:
        if choice["number"] > visit.heard:
            visit.heard = choice["number"]
            if choice["page"] == visit.page:
                address, texts = split_link(choice["link"])
                view = decode({**SHOWN, Data.address: Data}[address], texts)[0]
                visit.choose(view, choice["changes"])
    return visit


def _meanings(page: str | None) -> dict[str, str]:
    return SHOWN[page].shared() if page in SHOWN else {}


def _may_be_own(page: str | None) -> bool:
    return page in SHOWN and issubclass(SHOWN[page], MayBeOwn)


def _shows_own(query: Query) -> bool:
    return (MayBeOwn.implied(query) | query).get("density") == OWN


def _without(query: Query, *names: str) -> Query:
    return {name: text for name, text in query.items() if name not in names}


def follow(page: str) -> None:
    """Call once a run, before the page. After it, `st.query_params` and the address bar agree."""
    visit, brought = _visit(), st.query_params.to_dict()
    verbatim = is_new = visit.page is None
    # The latest Back or Forward, which assets/scripts/history.js sends along with every request.
    trip = st.session_state.get("history", {}).get("trip")
    if trip and trip["number"] > visit.trips and (trip["page"] == page or page != visit.page):
        visit.trips = trip["number"]
        if trip["page"] == page and not verbatim:
            verbatim, brought = True, trip["query"]
    if verbatim or page != visit.page:
        mode = {} if verbatim else visit.mode
        visit.page = page
        if verbatim or brought:
            visit.remember(brought | mode, list(_meanings(page)))
        else:
            visit.remember(visit.resumed(page) | mode, [])
    if visit.query != st.query_params.to_dict():
        st.query_params.from_dict(visit.query)
    address = {"page": page, "query": urlencode(visit.query, safe=",:")}
    data = address | {"moves": visit.moves, "trips": visit.trips, "heard": visit.heard}
    states = dict.fromkeys(("on_trip_change", "on_choices_change"), lambda: None)
    sent = component("history")(key="history", data=data, **states)
    if is_new:  # A tab that outlived its last session still sends what that one had heard.
        visit.heard = max((choice["number"] for choice in sent.get("choices") or []), default=0)
        visit.trips = (sent.get("trip") or {"number": 0})["number"]


def receipt() -> dict[str, Any]:
    """Goes with each part of a page, so that the browser knows which releases it reflects."""
    return {"page": _visit().page, "heard": _visit().heard}


def trips() -> int:
    return _visit().trips


def query() -> Query:
    """The latest choices. A callback reads these, since `st.query_params` may be stale there."""
    return dict(_visit().query)


def latest[AnyView: View[Any]](view: AnyView) -> AnyView:
    """The view, with what has been chosen since it was drawn."""
    return revised(view, query())


def switch(script: str) -> None:
    """Go to another page. Streamlit forgets what came with this request, so that is taken in."""
    _visit()
    st.switch_page(script)


def go(choices: Query) -> None:
    """Replace all choices but projector mode. Like the others below, call it from a callback."""
    _visit().write(choices | _visit().mode)


def update(choices: Query) -> None:
    _visit().write(query() | choices)


def drop(*names: str) -> None:
    """Return these settings to their defaults."""
    _visit().write(_without(query(), *names))


def choose(view: View[Any], name: str, value: object) -> None:
    """Record a choice, and move the earlier ones that it leaves no room for."""
    _visit().choose(view, {name: spell(value)})
