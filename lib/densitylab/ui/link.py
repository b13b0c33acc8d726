"""The address bar holds every choice that the visitor has made. This module reads and writes it."""

from typing import Any

import streamlit as st

from densitylab.locations import ASSETS
from densitylab.views.base import View
from densitylab.views.codec import PROJECTOR_KEY
from densitylab.views.kinds import spell
from densitylab.views.settings import SHARED

_HISTORY = (ASSETS / "history.js").read_text(encoding="utf-8")


def follow(address: str) -> None:
    """Call once a run. Streamlit empties the query on a change of page, so this refills it."""
    st.components.v2.component("history", js=_HISTORY)(key="history")
    memory: dict[str, dict[str, str]] = st.session_state.setdefault("choices", {})
    choices = st.query_params.to_dict()
    if st.session_state.get("address") != address:
        remembered = memory.get("shared", {}) | memory.get(address, {})
        refilled = (choices or remembered) | memory.get("mode", {})
        if refilled != choices:
            st.query_params.from_dict(choices := refilled)
    st.session_state["address"] = address
    memory["mode"] = {name: choices.pop(name) for name in [PROJECTOR_KEY] if name in choices}
    memory["shared"] = {name: choices.pop(name) for name in SHARED if name in choices}
    memory[address] = choices


def forget(address: str) -> None:
    """Let the menu open this page afresh, not where the visitor left it."""
    st.session_state["choices"].pop(address, None)


def choose(view: View[Any], name: str, value: object) -> None:
    """Record a choice. Call it from a widget's callback, which runs before the page does."""
    settings, choices = view.settings(), st.query_params.to_dict()
    if not settings[name].display_only:
        for picked in (other for other, setting in settings.items() if setting.picked):
            choices.pop(picked, None)
    if (text := spell(value)) or not settings[name].picked:
        choices[name] = text
    else:
        choices.pop(name, None)
    st.query_params.from_dict(choices)


def drop(*names: str) -> None:
    """Return these settings to their defaults."""
    choices = st.query_params.to_dict()
    st.query_params.from_dict({name: choices[name] for name in choices if name not in names})
