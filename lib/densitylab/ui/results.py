"""The cache of results. All visitors share it, except for results from a visitor's own file."""

import threading
from typing import Any

import streamlit as st

from densitylab.views.base import Stage, View
from densitylab.views.codec import result_key


class _Computation:
    """One view's stages. Whoever is waiting advances them, so work stops when all have left."""

    def __init__(self, view: View[Any]) -> None:
        self._view = view
        self._stages = view.stages()
        self._latest: Stage[Any] | None = None
        self._lock = threading.Lock()

    def advance(self) -> Stage[Any]:
        seen = self._latest
        with self._lock:
            # Another visitor may have advanced it while this one waited for the lock.
            if self._latest is None or (self._latest is seen and self._latest.done < 1):
                try:
                    self._latest = next(self._stages)
                except BaseException:
                    self._stages, self._latest = self._view.stages(), None
                    raise
            return self._latest


@st.cache_resource(max_entries=64, show_spinner=False)
def _computation(key: tuple[str, ...], _view: View[Any]) -> _Computation:
    return _Computation(_view)


def next_stage(view: View[Any]) -> Stage[Any]:
    """The view's result, one stage further on if it is not finished."""
    key = result_key(view)
    if view.own_file is None:
        return _computation(key, view).advance()
    if key not in st.session_state.get("private", {}):
        st.session_state["private"] = {key: _Computation(view)}
    return st.session_state["private"][key].advance()


def forget_private() -> None:
    st.session_state.pop("private", None)
