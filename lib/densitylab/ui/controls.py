"""A view's controls: the widget for each kind of setting, and where on the page they go.

Widgets only mirror the view; `link` holds the state.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from densitylab.ui import link
from densitylab.ui.mirror import mirror
from densitylab.ui.text import plain
from densitylab.views.base import View
from densitylab.views.settings import SEEDS, SHARED, Choice, Flag, Kind, Number, PerAxis, Whole
from densitylab.views.words import COORDINATES, number

_MOST_STOPS = 500
_MOST_BUTTONS = 4


def control(view: View[Any], name: str) -> None:
    """Draw the control of one setting, greyed out if the setting has no effect."""
    setting, value = view.settings()[name], getattr(view, name)
    kind, key = setting.kind_in(view), f"{view.address}-{name}"
    look = {"help": setting.help, "disabled": name in view.unused()}
    choose = partial(link.choose, view, name)
    if isinstance(kind, PerAxis):
        _per_axis(view, name, kind, key, look)
    elif name == "seed":
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            _widget(setting.label, kind, value, key, choose, look)
            _new_sample(view)
    else:
        _widget(setting.label, kind, value, key, choose, look)


def sidebar_controls(view: View[Any], in_sight: Sequence[str]) -> None:
    """The shared controls and those named stay in sight. The rest are folded away."""
    settings = view.settings()
    shown, folded = _own(view, in_sight)
    with st.sidebar:
        for name in [name for name in SHARED if name in settings] + shown:
            control(view, name)
        if folded:
            with st.expander("More settings", key="more"):
                for name in folded:
                    control(view, name)
        if idle := [name for name in SHARED if name not in settings or name in view.unused()]:
            plain(f"Not used here: {', '.join(idle)}. Other pages keep your choice.", "caption")


def projector_strip(view: View[Any], in_sight: Sequence[str]) -> None:
    """The shared controls and those named, if they offer a choice."""
    settings, idle = view.settings(), {"seed", *view.unused()}
    if "d" in settings and getattr(settings["d"].kind_in(view), "high", None) == 1:
        idle.add("d")
    shared = [name for name in SHARED if name in settings and name not in idle]
    strip(view, shared + _own(view, in_sight)[0])


def projector_buttons(view: View[Any], in_sight: Sequence[str]) -> None:
    """What `projector_strip` leaves out. Beside the title, it costs the figures no height."""
    if "seed" in view.settings().keys() - view.unused():
        _new_sample(view)
    _more(view, _own(view, in_sight)[1])


def strip(view: View[Any], names: Sequence[str], folded: Sequence[str] = ()) -> None:
    """Controls side by side. Of the seed's, only the button is there."""
    with st.container(horizontal=True, vertical_alignment="center", key="strip"):
        for name in names:
            if name == "seed":
                _new_sample(view)
            else:
                control(view, name)
        _more(view, folded)


def _new_sample(view: Any) -> None:
    """The button that moves a view on to its next seed."""

    def draw_again() -> None:
        link.choose(view, "seed", (link.latest(view).seed + 1) % SEEDS)

    st.button("New sample", on_click=draw_again, disabled="seed" in view.unused())


def _widget(
    label: str,
    kind: Kind,
    value: Any,
    key: str,
    choose: Callable[[Any], None],
    look: dict[str, Any],
) -> None:
    widget = _widget_for(kind, value)
    mirror(widget.func, label, key=key, value=value, choose=choose, **widget.keywords, **look)


def _widget_for(kind: Kind, value: Any) -> partial[Any]:
    if isinstance(kind, Choice):
        return _options(dict(kind.options))
    if not isinstance(kind, Number):
        return partial(st.toggle)
    if isinstance(kind, Whole) and not kind.log and kind.high - kind.low > _MOST_STOPS:
        return partial(st.number_input, min_value=int(kind.low), max_value=int(kind.high))
    # A link may hold a value between two stops.
    stops = {stop: number(stop, 7) for stop in sorted({*kind.round_values(), value})}
    if isinstance(kind, Whole) and len(stops) <= _MOST_BUTTONS + 1:
        return _options(stops)
    return partial(st.select_slider, labels=stops)


def _options(options: dict[Any, str]) -> partial[Any]:
    """A row of buttons where the labels fit in one, else a list."""
    if sum(len(text) + 4 for text in options.values()) <= 30:
        return partial(st.segmented_control, required=True, width="stretch", labels=options)
    return partial(st.selectbox, labels=options)


def _per_axis(view: View[Any], name: str, kind: PerAxis, key: str, look: dict[str, Any]) -> None:
    label, values = view.settings()[name].label, getattr(view, name)

    def choose_axis(axis: int, chosen: float) -> None:
        latest = getattr(link.latest(view), name)
        link.choose(view, name, (*latest[:axis], chosen, *latest[axis + 1 :]))

    def choose_separately(separate: bool) -> None:
        first = getattr(link.latest(view), name)[:1]
        link.choose(view, name, first * kind.axes if separate else first)

    for axis, value in enumerate(values):
        along = f" along {COORDINATES[axis]}" if len(values) > 1 else ""
        _widget(label + along, kind.each, value, f"{key}-{axis}", partial(choose_axis, axis), look)
    if kind.axes > 1:
        look = look | {"help": "Give each axis its own value, for an anisotropic density."}
        _widget("One per axis", Flag(), len(values) > 1, f"{key}-each", choose_separately, look)


def _more(view: View[Any], names: Sequence[str]) -> None:
    if names:
        with st.popover("More", key="more-popover"):
            for name in names:
                control(view, name)


def _own(view: View[Any], in_sight: Sequence[str]) -> tuple[list[str], list[str]]:
    """The view's own controls that have an effect: those in sight, and the others."""
    hidden = view.unused() | set(SHARED)
    own = [name for name, s in view.settings().items() if not (s.picked or name in hidden)]
    shown = [name for name in in_sight if name in own]
    return shown, [name for name in own if name not in in_sight]
