"""What all figures share: one colour, dash and symbol for each role, and traces and axes."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from densitylab.arrays import Floats
from densitylab.montecarlo import Proportion
from densitylab.views.words import number

Trace = dict[str, Any]

TYPE_PIXELS = 14
_FONT = {"family": "Helvetica, Arial, 'DejaVu Sans', sans-serif", "size": TYPE_PIXELS}


class Role(NamedTuple):
    colour: str
    dash: str
    symbol: str

    def tint(self, opacity: float) -> str:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return f"rgba({red},{green},{blue},{opacity})"


# Okabe and Ito's hues, at a lightness that has a contrast of 3:1 on white and on the dark theme.
TRUTH = Role("#7d8590", "solid", "circle-open")
ESTIMATE = Role("#1f7fd1", "solid", "circle")
BOUND = Role("#d95f02", "dash", "diamond")
ORACLE = Role("#009e73", "dot", "star")
PEER = Role("#c262a0", "dashdot", "square")

SEQUENTIAL = [[0, "#f4f8fc"], [0.35, "#a5cbe9"], [0.7, "#3d8fd1"], [1, "#0b3c73"]]
DIVERGING = [[0, "#0b4f94"], [0.25, "#7fb5e0"], [0.5, "#f7f7f7"], [0.75, "#f3a96b"], [1, "#a33f00"]]
INK = "#1c2430"
"""For marks on top of a heatmap, whose colours are the same in both themes."""
PLACES_ONLY: Trace = {"meta": "no height"}
"""The style of a trace whose heights mean nothing, such as a rug. Its table gives only x."""
NOT_OVERLAID: Trace = {"meta": "not overlaid"}
"""The style of a detail that a pinned setting leaves out when it lies under the present one."""

LEGEND = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
_GROUPS = ("line", "marker", "colorbar")
_GRID = {"gridcolor": "rgba(125,133,144,0.22)", "zerolinecolor": "rgba(125,133,144,0.6)"}
_WALL = {"gridcolor": "rgba(125,133,144,0.4)", "showbackground": False}
_TEMPLATE = {
    "layout": {
        "font": {"size": 13},
        "xaxis": {**_GRID, "showgrid": False, "automargin": True, "ticks": "outside", "ticklen": 4},
        "yaxis": {**_GRID, "automargin": True},
        "scene": {"xaxis": _WALL, "yaxis": _WALL, "zaxis": _WALL},
    }
}


def line(x: ArrayLike, y: ArrayLike, role: Role, name: str | None, **style: Any) -> Trace:
    """A curve. `style` uses Plotly's a_b names.

    A trace without a name is a guide for the eye, and is in neither the legend nor a table. Give
    every trace of results a name, with `showlegend=False` if the legend does not need it.
    """
    look = {"line_color": role.colour, "line_dash": role.dash, "line_width": 2.5}
    return _scatter(x, y, name, "lines") | look | style


def marks(x: ArrayLike, y: ArrayLike, role: Role, name: str | None, **style: Any) -> Trace:
    """Separate points, as `line` draws a curve."""
    look = {"marker_color": role.colour, "marker_symbol": role.symbol, "marker_size": 12}
    return _scatter(x, y, name, "markers") | look | {"cliponaxis": False} | style


def tag(x: float, y: float, text: str, role: Role, name: str | None = None, **style: Any) -> Trace:
    """A white disc with a character or none on it, which reads on any ground."""
    disc = {"marker_color": "white", "marker_symbol": "circle", "marker_size": 17 if text else 12}
    ring = {"marker_line": {"color": role.colour, "width": 1.5 if text else 3}}
    words = {"mode": "markers+text", "text": text, "textfont": {"color": INK, "size": 12}}
    return marks([x], [y], role, name) | disc | ring | (words if text else {}) | style


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role, name: str | None) -> Trace:
    """The shaded region between two curves."""
    outline = np.r_[x, np.flip(x)], np.r_[low, np.flip(high)]
    fill = {"fill": "toself", "fillcolor": role.tint(0.16), "hoverinfo": "skip"}
    return line(*outline, role, name, line_width=0, **fill)


def shade(x: ArrayLike, span: Sequence[float], role: Role, name: str | None = None) -> Trace:
    """The stretch between two values of x, shaded over the whole of `span`."""
    return band(x, [span[0]] * 2, [span[1]] * 2, role, name)


def joined(pieces: Iterable[Sequence[float] | Floats]) -> Floats:
    """The coordinates of several separate strokes, for one trace."""
    return np.array([value for piece in pieces for value in (*piece, np.nan)])


def ghosts(curves: Sequence[tuple[Floats, Floats]], role: Role = ESTIMATE) -> list[Trace]:
    """The (x, y) of earlier samples' estimates as one faint trace, or none. List it first."""
    if not curves:
        return []
    x, y = (joined(along) for along in zip(*curves, strict=True))
    name = f"{len(curves)} earlier samples" if len(curves) > 1 else "1 earlier sample"
    faint = {"opacity": 0.5, "line_width": 1.3, "line_dash": "solid", "hoverinfo": "skip"}
    return [line(x, y, role, name, legendrank=1500, **faint)]


def heatmap(x: Floats, y: Floats, values: Floats, low: float, high: float, **style: Any) -> Trace:
    """`values[i, k]` at (x[i], y[k]), coloured from `low` to `high`: two hues if `low` < 0."""
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": values.T.astype(np.float32),
        "zmin": low,
        "zmax": high,
        "colorscale": DIVERGING if low < 0 else SEQUENTIAL,
        "colorbar_thickness": 10,
        "colorbar_outlinewidth": 0,
        "colorbar_title_side": "right",
        "hovertemplate": "(%{x}, %{y}): %{z:.3g}<extra></extra>",
        **style,
    }


def bars(
    names: Sequence[str], sizes: Sequence[float], roles: Sequence[Role], **style: Any
) -> Trace:
    """One bar for each name, with its size written above it."""
    return {
        "type": "bar",
        "x": list(names),
        "y": list(sizes),
        "text": list(map(number, sizes)),
        "textposition": "outside",
        "marker_color": [role.colour for role in roles],
        "cliponaxis": False,
        "showlegend": False,
        **style,
    }


def error_bars(shares: Sequence[Proportion], scale: float = 1) -> dict[str, Any]:
    """Plotly's `error_y` for the intervals of these proportions."""
    return {
        "array": [scale * (share.high - share.value) for share in shares],
        "arrayminus": [scale * (share.value - share.low) for share in shares],
    }


def axis(
    title: str, span: Sequence[float] | None = None, *, log: bool = False, **style: Any
) -> Any:
    """A labelled axis. Give `span`, in the data's units, so that it holds still between runs."""
    settings: dict[str, Any] = {
        "title": {"text": title, "standoff": 9},
        "automargin": True,
        "zeroline": False,
    }
    if span is not None:
        settings["range"] = [math.log10(end) for end in span] if log else list(span)
    if log:
        settings |= {"type": "log", "exponentformat": "power", "dtick": 1}
    return settings | style


def log_axis(title: str, span: Sequence[float] | None, ticks: list[float] | None = None) -> Any:
    """A log axis with its numbers written as in a sentence. The ticks default to round ones."""
    ticks = ticks or log_ticks(np.array(span))
    return axis(title, span, log=True, tickvals=ticks, ticktext=list(map(number, ticks)))


def named_axis(names: Sequence[str]) -> Any:
    """An axis with a name at each of 0, 1, 2, …."""
    places = list(range(len(names)))
    return axis("", (-0.5, len(names) - 0.5), tickvals=places, ticktext=names, tickangle=0)


def round_up(value: float) -> float:
    """The next of 1, 1.5, 2, 3, 4, 6, 8, 10, 15, …: an axis limit that seldom has to move."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 1.5, 2, 3, 4, 6, 8, 10, 15) if step * decade >= value)


def power_above(value: float, base: float) -> float:
    """The least power of `base` that reaches the value: an axis limit that moves more seldom."""
    return float(base ** math.ceil(math.log(value, base)))


def log_ticks(values: Floats) -> list[float]:
    """Round numbers across the range of positive values, for a log scale."""
    low, high = math.floor(math.log10(values.min())), math.ceil(math.log10(values.max()))
    digits = (1, 2, 5) if high - low <= 3 else (1,)
    return [digit * 10.0**power for power in range(low, high + 1) for digit in digits]


def label(x: float, y: float, text: str, **style: Any) -> dict[str, Any]:
    """Words inside the plot, in the theme's text colour. On a log axis give log₁₀ of the place."""
    return {"x": x, "y": y, "text": text, "showarrow": False, **style}


def figure(
    traces: Iterable[Trace], x: Any, y: Any, *, height: int = 380, **layout: Any
) -> go.Figure:
    """A figure with its legend above it. It has no ground of its own: a theme supplies that."""
    shared = {
        "template": _TEMPLATE,
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 62, "r": 16, "t": 32, "b": 58},
        "showlegend": True,
        "legend": LEGEND,
    }
    return go.Figure(list(map(_nested, traces)), shared | layout)


def when_narrow(figure: go.Figure, layout: Trace, traces: Sequence[Trace] = ()) -> go.Figure:
    """Say what changes in the layout, and in the first traces, when a page is a phone's width.

    The browser merges these in as they are, so spell them as nested dictionaries, not as a_b.
    """
    changes = {"layout": layout, "data": {str(k): trace for k, trace in enumerate(traces)}}
    return figure.update_layout(meta={"narrow": changes})


def on_white(figure: go.Figure) -> go.Figure:
    return go.Figure(figure).update_layout(
        paper_bgcolor="white", plot_bgcolor="white", font=_FONT | {"color": "black"}
    )


def _scatter(x: ArrayLike, y: ArrayLike, name: str | None, mode: str) -> Trace:
    named = {"name": name or "", "showlegend": name is not None}
    return {"type": "scatter", "x": x, "y": y, "mode": mode, **named}


def _nested(trace: Trace) -> Trace:
    """Spell a_b names as dictionaries. Plotly takes either, but these in half the time."""
    nested: Trace = {}
    for name, value in trace.items():
        group, _, rest = name.partition("_")
        if rest and group in _GROUPS:
            nested[group] = nested.get(group, {}) | {rest: value}
        else:
            nested[name] = value
    return nested
