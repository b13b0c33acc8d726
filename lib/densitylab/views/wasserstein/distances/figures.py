"""The figures of two densities, a transport plan, and distances along a knob."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.views import drawing as draw
from densitylab.views.wasserstein.distances.pairs import Measured
from densitylab.views.words import number
from densitylab.wasserstein.grids import cell_centres
from densitylab.wasserstein.transport import Plan

STROKES = 60


class Series(NamedTuple):
    name: str
    role: draw.Role
    read: Callable[[Measured], float | None]


def _strokes(plan: Plan) -> list[Floats]:
    """Routes that stand for equal shares of the mass, as (start, end) by axis.

    A route that leaves the square is drawn again where it comes back in.
    """
    shares = (np.arange(STROKES) + 0.5) / STROKES * plan.masses.sum()
    rows = np.searchsorted(plan.masses.cumsum(), shares)
    routes = np.stack([plan.sources[rows], plan.sources[rows] + plan.moves[rows]], axis=1)
    turns = np.floor(routes[:, 1:])
    return list(np.concatenate([routes, (routes - turns)[turns.any(axis=(1, 2))]]))


def on_circle(f: Floats, g: Floats, plan: Plan) -> go.Figure:
    x, routes = cell_centres(len(f), d=1)[:, 0], _strokes(plan)
    across = draw.joined(route[:, 0].tolist() for route in routes)
    down = draw.joined([1, 0] for _ in routes)
    thin = {"line_width": 1, "line_dash": "solid", "hoverinfo": "skip"}
    traces = [
        draw.line(x, f, draw.TRUTH, "f", fill="tozeroy", fillcolor=draw.TRUTH.tint(0.25)),
        draw.line(x, g, draw.ESTIMATE, "g"),
        draw.line(across, down, draw.PEER, "routes of the mass", yaxis="y2", **thin),
    ]
    return draw.figure(
        traces,
        draw.axis("x, on a circle", (0, 1), anchor="y2"),
        draw.axis("density", (0, draw.round_up(1.02 * max(f.max(), g.max()))), domain=[0.38, 1]),
        yaxis2=draw.axis(
            "", (-0.15, 1), domain=[0, 0.3], tickvals=[0, 1], ticktext=["to g", "from f"]
        ),
    )


def on_torus(f: Floats, g: Floats, plan: Plan) -> go.Figure:
    x, routes = cell_centres(len(f), d=1)[:, 0], _strokes(plan)
    reach = draw.round_up(np.abs(g - f).max())
    across, up = (draw.joined(route[:, axis].tolist() for route in routes) for axis in (0, 1))
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 8, 0] * len(routes)}
    arrows = {"mode": "lines+markers", "marker": heads | {"opacity": 1, "line_width": 0}}
    ink = draw.Role(draw.INK, "solid", "arrow")
    traces = [
        draw.heatmap(x, x, g - f, -reach, reach, colorbar_title_text="g − f"),
        draw.line(across, up, ink, None, line_width=1, hoverinfo="skip", **arrows),
    ]
    return draw.figure(traces, draw.axis("x₁", (0, 1)), draw.axis("x₂", (0, 1)))


def along_knob(
    series: Sequence[Series], sweep: Sequence[Measured], here: Measured, knob: str
) -> go.Figure:
    """Each series that has values, as a curve with a mark at the knob's present position."""
    points = sorted([*sweep, here], key=lambda point: point.knob)
    x, traces, every = [point.knob for point in points], [], []
    for name, role, read in series:
        if (value := read(here)) is not None:
            traces += [
                draw.line(x, np.array([read(point) for point in points], dtype=float), role, name),
                draw.marks([here.knob], [value], role, None, marker_size=10),
            ]
            every += [read(point) for point in sweep]
    values, ticks = np.array(every, dtype=float), draw.log_ticks(np.array(x))
    span = values.min() / 1.5, values.max() * 1.5
    heights = draw.log_ticks(np.array(span))
    return draw.figure(
        traces,
        draw.axis(knob, (x[0], x[-1]), log=True, tickvals=ticks, ticktext=list(map(number, ticks))),
        draw.axis(
            "distance", span, log=True, tickvals=heights, ticktext=list(map(number, heights))
        ),
    )
