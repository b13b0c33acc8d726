"""Play, step and reset through a picture that grows one item at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from densitylab.ui.page import show_picture
from densitylab.views.base import Picture, View
from densitylab.views.codec import result_key

_BEAT = 0.25  # seconds


@dataclass
class _Tape:
    """Where a visitor is in one result. `shown` is None while everything is shown."""

    result: tuple[str, ...]
    shown: int | None = None
    playing: bool = False

    def step(self, count: int) -> None:
        """From the end, a step starts again."""
        self.shown = 1 if self.shown is None or self.shown >= count else self.shown + 1

    def press(self, button: str, count: int) -> None:
        self.playing = button == "Play"
        if button == "Step":
            self.step(count)
        elif button == "Reset":
            self.shown = 0


def player(view: View[Any], picture: Callable[[int], Picture], count: int) -> None:
    """Show `picture(k)` for k up to `count`. A new result opens complete."""
    key = f"{view.address}-player"
    if key not in st.session_state or st.session_state[key].result != result_key(view):
        st.session_state[key] = _Tape(result_key(view))
    tape = st.session_state[key]

    @st.fragment(run_every=_BEAT if tape.playing else None)
    def frame() -> None:
        if tape.playing:
            if tape.shown == count - 1:
                tape.shown, tape.playing = None, False
                st.rerun()
            tape.step(count)
        show_picture(picture(count if tape.shown is None else tape.shown), f"{key}-picture")

    first = ("Pause", "pause") if tape.playing else ("Play", "play_arrow")
    with st.container(horizontal=True):
        for place, (name, icon) in enumerate((first, ("Step", "skip_next"), ("Reset", "replay"))):
            look: dict[str, Any] = {"icon": f":material/{icon}:", "key": f"{key}-{place}"}
            st.button(name, on_click=tape.press, args=(name, count), **look)
    frame()
