"""A view's controls: the widget for each kind of setting, and where on the page they go.

Widgets only mirror the view; `link` holds the state.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from densitylab.ui import link, projector
from densitylab.ui.mirror import mirror
from densitylab.ui.sketch import sketch_pad
from densitylab.ui.slider import slider
from densitylab.ui.text import plain
from densitylab.views.base import View
from densitylab.views.own_density import MayBeOwn
from densitylab.views.settings import (
    SEED,
    SEEDS,
    SHARED,
    Choice,
    FormulaText,
    Number,
    PerAxis,
    Whole,
)
from densitylab.views.variation import MOST_EARLIER, Comparable, Resampled
from densitylab.views.words import COORDINATES, number

_MOST_BUTTONS = 5


def control(view: View[Any], name: str, *, plays: bool = True, **look: Any) -> None:
    """Draw the control of one setting, greyed out if the setting has no effect."""
    setting, value = view.settings()[name], getattr(view, name)
    kind, choose = setting.kind_in(view), partial(link.choose, view, name)
    look |= {"help": setting.help, "disabled": name in view.unused()}
    widget: Callable[..., None] = partial(
        mirror, key=f"{view.address}-{name}", value=value, choose=choose, **look
    )
    if isinstance(kind, PerAxis):
        _per_axis(view, name, kind, plays)
    elif isinstance(kind, Choice):
        _options(widget, setting.label, dict(kind.options))
    elif isinstance(kind, FormulaText):
        widget(st.text_input, setting.label, max_chars=kind.longest, autocomplete="off")
        if isinstance(view, MayBeOwn) and name == "formula" and view.is_own and view.d == 1:
            sketch_pad(view)
    elif not isinstance(kind, Number):
        widget(st.toggle, setting.label)
    elif kind == SEED.kind:
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            widget(st.number_input, setting.label, min_value=0, max_value=SEEDS - 1)
            if name == "seed":
                _new_sample(view)
    elif isinstance(kind, Whole) and kind.high - kind.low < _MOST_BUTTONS:
        _options(widget, setting.label, {stop: number(stop) for stop in kind.stops()})
    else:
        slider(view, name, kind, setting.label, plays=plays)


def sidebar_controls(view: View[Any], in_sight: Sequence[str]) -> None:
    """The shared controls and those named stay in sight. The rest are folded away."""
    settings = view.settings()
    shown, folded = _own(view, in_sight)
    folded = [name for name in folded if name != "pin_as"]  # which is beside its button
    with st.sidebar:
        for name in [name for name in SHARED if name in settings] + shown:
            control(view, name)
        if folded:
            with st.expander("More settings", key="more"):
                for name in folded:
                    control(view, name, plays=False)
        if idle := [name for name in SHARED if name not in settings or name in view.unused()]:
            plain(f"Not used here: {', '.join(idle)}. Other pages keep your choice.", "caption")


def projector_strip(view: View[Any], in_sight: Sequence[str]) -> None:
    """The shared controls and those named, if they offer a choice."""
    settings, idle = view.settings(), {"seed", *view.unused()}
    if "d" in settings and getattr(settings["d"].kind_in(view), "high", None) == 1:
        idle.add("d")
    shared = [name for name in SHARED if name in settings and name not in idle]
    strip(view, shared + _own(view, in_sight)[0])


def heading_buttons(view: View[Any], in_sight: Sequence[str]) -> None:
    """The pin, and all that `projector_strip` leaves out. Here they cost the figures no height."""
    if not projector.is_on():
        if getattr(view, "pin", ""):
            with st.container(width=230):
                control(view, "pin_as", label_visibility="collapsed")
        pin_button(view)
        return
    pin_button(view)
    if "seed" in view.settings().keys() - view.unused():
        _new_sample(view)
    _more(view, _own(view, in_sight)[1])


def strip(view: View[Any], names: Sequence[str], key: str = "strip") -> None:
    """Controls side by side. Of the seed's, only the button is there."""
    with st.container(horizontal=True, vertical_alignment="center", key=key):
        for name in names:
            if name == "seed":
                _new_sample(view)
            elif name == "pin":
                pin_button(view)
            else:
                control(view, name)


def pin_button(view: View[Any]) -> None:
    """For a view that can keep its present setting to compare with the next."""
    if not isinstance(view, Comparable):
        return

    def press() -> None:
        link.choose(view, "pin", "" if view.pin else link.latest(view).pin_text())

    look: dict[str, Any] = {"icon": ":material/keep:", "key": "pin", "on_click": press}
    if view.pin:
        st.button("Unpin", **look)
    else:
        st.button("Pin", help="Keep this setting in the picture, to compare with the next.", **look)


def _new_sample(view: Any) -> None:
    """The button that moves a view on to its next seed."""

    def draw_again() -> None:
        latest = link.latest(view)
        link.choose(view, "seed", (latest.seed + 1) % SEEDS)
        if isinstance(latest, Resampled) and "earlier" not in latest.unused():
            link.choose(view, "earlier", min(latest.earlier + 1, MOST_EARLIER))

    st.button("New sample", on_click=draw_again, disabled="seed" in view.unused())


def _options(widget: Callable[..., None], label: str, options: dict[Any, str]) -> None:
    """A row of buttons where the labels fit in one, else a list."""
    if sum(len(text) + 4 for text in options.values()) <= 30:
        widget(st.segmented_control, label, required=True, width="stretch", labels=options)
    else:
        widget(st.selectbox, label, labels=options)


def _per_axis(view: View[Any], name: str, kind: PerAxis, plays: bool) -> None:
    label, count = view.settings()[name].label, len(getattr(view, name))

    def choose_separately(separate: bool) -> None:
        first = getattr(link.latest(view), name)[:1]
        link.choose(view, name, first * kind.axes if separate else first)

    for axis in range(count):
        along = f" along {COORDINATES[axis]}" if count > 1 else ""
        slider(view, name, kind.each, label + along, axis=axis, plays=plays)
    if kind.axes > 1:
        mirror(
            st.toggle,
            "One per axis",
            key=f"{view.address}-{name}-each",
            value=count > 1,
            choose=choose_separately,
            help="Give each axis its own value, for an anisotropic density.",
            disabled=name in view.unused(),
        )


def _more(view: View[Any], names: Sequence[str]) -> None:
    if names:
        with st.popover("More", key="more-popover"):
            for name in names:
                control(view, name, plays=False)


def _own(view: View[Any], in_sight: Sequence[str]) -> tuple[list[str], list[str]]:
    """The view's own controls that have an effect: those in sight, and the others."""
    hidden = view.unused() | set(SHARED)
    own = [name for name, s in view.settings().items() if not (s.picked or name in hidden)]
    shown = [name for name in in_sight if name in own]
    return shown, [name for name in own if name not in in_sight]
