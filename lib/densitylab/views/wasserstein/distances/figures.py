"""The figures of two densities and a transport plan, and the measures drawn along a knob."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.arrays import Floats, cell_centres
from densitylab.views import drawing as draw
from densitylab.views.limits import decades, first_to_hold
from densitylab.views.words import plain_label
from densitylab.wasserstein.transport import Bracket, Plan

if TYPE_CHECKING:
    from densitylab.views.wasserstein.distances.view import Measured

STROKES = 60
_CURVE_POINTS = 100
"""Enough for one bump. A ripple gets `_WAVE_POINTS` for each of its waves."""
_WAVE_POINTS = 20


class Measure(NamedTuple):
    name: str
    role: draw.Role
    read: Callable[[Measured], float | None]
    bracket: Callable[[Measured], Bracket] | None = None
    """For a distance that is known only to within an interval."""


_W1 = Measure("W₁", draw.ESTIMATE, lambda at: at.distances.w1, lambda at: at.w1)
_W2 = Measure("W₂", draw.Role(draw.ESTIMATE.colour, "dash", "square"), lambda at: at.w2)
_L2 = Measure("L₂", draw.BOUND, lambda at: at.distances.l2)
CONTRAST = (_L2._replace(name="gap in height, L₂"), _W1._replace(name="work of moving, W₁"))
DISTANCES = (
    Measure("L₁", draw.BOUND._replace(dash="solid"), lambda at: at.distances.l1),
    _L2,
    Measure("L∞", draw.BOUND._replace(dash="dot"), lambda at: at.distances.sup),
    _W1,
    _W2,
    Measure(
        "H<sup>−1,δ</sup>", draw.ORACLE._replace(dash="dashdot"), lambda a: a.distances.sobolev
    ),
)
BOUNDS = (
    _W1,
    Measure("bound on W₁", draw.ORACLE, lambda at: at.distances.w1_bound),
    _W2,
    Measure("bound on W₂", draw.PEER, lambda at: at.w2 and at.distances.w2_bound),
)
LEFT = Measure("left side", draw.ORACLE, lambda at: at.comparison.lower)
RIGHT = Measure("right side", draw.BOUND, lambda at: at.comparison.upper)
_SIDES = tuple(side._replace(name=f"{side.name} of (10)") for side in (LEFT, RIGHT))
TABULATED = (*DISTANCES, *BOUNDS, *_SIDES)


COSTS = {1: _W1, 2: _W2._replace(role=draw.ESTIMATE)}
"""By p, the distance that a plan minimises."""


def on_circle(f: Floats, g: Floats, plan: Plan) -> go.Figure:
    routes = _strokes(plan)
    across = draw.joined(route[:, 0].tolist() for route in routes)
    down = draw.joined([1, 0] for _ in routes)
    thin = {"line_width": 1, "line_dash": "solid", "hoverinfo": "skip"}
    filled = {"fill": "tozeroy", "fillcolor": draw.TRUTH.tint(0.25)}
    top = first_to_hold(1.02 * max(f.max(), g.max()), (2, 6, 20, 100))
    traces = [
        draw.line(*_outline(f), draw.TRUTH, "start f", **filled),
        draw.line(*_outline(g), draw.ESTIMATE, "target g"),
        draw.line(across, down, draw.PEER, "routes of the mass", yaxis="y2", **thin),
    ]
    return draw.figure(
        traces,
        draw.axis("x, on a circle", (0, 1), anchor="y2"),
        draw.axis("density", (0, top), domain=[0.38, 1]),
        yaxis2=draw.axis(
            "", (-0.15, 1), domain=[0, 0.3], tickvals=[0, 1], ticktext=["to g", "from f"]
        ),
    )


def _outline(values: Floats) -> tuple[Floats, Floats]:
    """The few points that draw a density: its peak, its corners, and an even share of the rest."""
    steps = np.diff(values)
    sloping, waves = np.flatnonzero(steps), np.count_nonzero((steps[:-1] > 0) & (steps[1:] <= 0))
    corners = np.flatnonzero(np.diff(steps == 0)) + 1
    stride = max(len(sloping) // max(_CURVE_POINTS, _WAVE_POINTS * int(waves)), 1)
    drawn = np.unique(np.r_[0, values.argmax(), len(steps), corners, sloping[::stride]])
    return (drawn + 0.5) / len(values), values[drawn]


def on_torus(f: Floats, g: Floats, plan: Plan) -> go.Figure:
    x, gap, routes = cell_centres(len(f), d=1)[::2, 0], (g - f)[::2, ::2], _strokes(plan)
    reach = first_to_hold(g.max() - min(f.min(), 1), (0.6, 6, 20, 60))
    across, up = (draw.joined(route[:, axis].tolist() for route in routes) for axis in (0, 1))
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 8, 0] * len(routes)}
    marker = heads | {"opacity": 1, "line_width": 0}
    arrows = {"mode": "lines+markers", "marker": marker, "showlegend": False}
    ink = draw.Role(draw.INK, "solid", "arrow")
    traces = [
        draw.heatmap(x, x, gap, -reach, reach, name="g − f", colorbar_title_text="g − f"),
        draw.line(across, up, ink, "routes of the mass", line_width=1, hoverinfo="skip", **arrows),
    ]
    return draw.figure(traces, draw.axis("x₁", (0, 1)), draw.axis("x₂", (0, 1)))


def knob_points(series: Sequence[Measure], points: Sequence[Measured], knob: str) -> pd.DataFrame:
    """A column for each series that has values, or two for the ends of its interval."""
    table: dict[str, list[float | None]] = {knob: [point.knob for point in points]}
    for name, _, read, bracket in series:
        if bracket:
            table[f"{name}, from"] = [bracket(point).low for point in points]
            table[f"{name}, to"] = [bracket(point).high for point in points]
        else:
            table[plain_label(name)] = list(map(read, points))
    return pd.DataFrame(table).dropna(axis=1, how="all")


def along_knob(
    series: Sequence[Measure], sweep: Sequence[Measured], here: Measured, knob: str, **layout: Any
) -> go.Figure:
    """Each series that has values, as a curve with a mark at the knob's present position.

    The curves and the axes come from the sweep alone, so that only the marks move with the knob.
    """
    x, drawn = [point.knob for point in sweep], [m for m in series if m.read(here) is not None]
    curves = np.array([list(map(measure.read, sweep)) for measure in drawn], dtype=float)
    traces = []
    for (name, role, _, bracket), curve in zip(drawn, curves, strict=True):
        traces.append(draw.line(x, curve, role, name))
        if bracket:
            low, high = np.transpose(list(map(bracket, sweep)))
            if (high > 1.01 * low).any():
                traces.insert(0, draw.band(x, low, high, role, None))
    now = np.array([measure.read(here) for measure in drawn], dtype=float)
    look = {
        "marker_color": [measure.role.colour for measure in drawn],
        "marker_symbol": [measure.role.symbol for measure in drawn],
    }
    traces.append(draw.marks([here.knob] * len(now), now, draw.ESTIMATE, None, **look))
    span = decades([curves.min() / 2, curves.max() * 2], per_decade=2)
    across = draw.log_axis(knob, (x[0], x[-1]), draw.log_ticks(np.array(x)))
    return draw.figure(traces, across, draw.log_axis("distance", span), **layout)


def contrast(sweep: Sequence[Measured], here: Measured, knob: str) -> go.Figure:
    """L₂ and W₁, named on the picture: the first above its curve, and the second below."""
    labels = []
    for (name, _, read, _), end, anchor in zip(
        CONTRAST, (max, min), ("bottom", "top"), strict=True
    ):
        # Each curve only rises or only falls, so one of its ends leaves the label clear of it.
        at = end(sweep[0], sweep[-1], key=lambda point: read(point) or 0)
        side, shift = "left" if at is sweep[0] else "right", 6 if anchor == "bottom" else -6
        place = math.log10(at.knob), math.log10(read(at) or 1)
        labels.append(draw.label(*place, name, xanchor=side, yanchor=anchor, yshift=shift))
    return along_knob(CONTRAST, sweep, here, knob, annotations=labels, showlegend=False)


def _strokes(plan: Plan) -> list[Floats]:
    """Routes that stand for equal shares of the mass, as (start, end) by axis.

    A route that leaves the square is drawn again where it comes back in.
    """
    shares = (np.arange(STROKES) + 0.5) / STROKES * plan.masses.sum()
    rows = np.searchsorted(plan.masses.cumsum(), shares)
    routes = np.stack([plan.sources[rows], plan.sources[rows] + plan.moves[rows]], axis=1)
    turns = np.floor(routes[:, 1:])
    return list(np.concatenate([routes, (routes - turns)[turns.any(axis=(1, 2))]]))
