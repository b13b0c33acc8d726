"""The figures of a confidence set on R^d."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from densitylab.densities.wavelet_unbounded import UnboundedDensity
from densitylab.views import drawing as draw
from densitylab.views.bars import bars
from densitylab.views.wasserstein.stated import ROLES
from densitylab.views.wasserstein.unbounded.result import OnSpace
from densitylab.views.words import number
from densitylab.wasserstein.grids import cell_averages, cell_centres
from densitylab.wasserstein.unbounded import UnboundedSet

_REACH = 7
_CROSS = {"marker_symbol": "x", "marker_size": 6, "cliponaxis": True}


def box(result: OnSpace, law: UnboundedDensity) -> go.Figure:
    """The estimate in its box, and the points outside. In d = 3, the marginal of two axes."""
    ours, strays, shown = result.sets["honest"], result.strays, min(law.d, 2)
    kappa, marginal = ours.half_width, UnboundedDensity(law.shape, shown)
    centre = ours.cube.centre.marginal(range(shown))
    values = cell_averages(centre, resolution=max(centre.levels, 1)) / (2 * kappa) ** shown
    top = draw.round_up(1.1 * marginal.upper_bound)
    frame = np.array([[-1, -1, 1, 1, -1], [-1, 1, 1, -1, -1]]) * kappa
    if shown == 1:
        x, edges = np.linspace(-_REACH, _REACH, 561), np.linspace(-kappa, kappa, len(values) + 1)
        top = max(top, draw.round_up(values.max()))
        traces = [
            draw.line(x, marginal.pdf(x), draw.TRUTH, "truth", line_width=2),
            draw.line(
                np.repeat(edges, 2), np.pad(np.repeat(values, 2), 1), draw.ESTIMATE, "estimate"
            ),
            draw.line(frame[0], frame[1] * 10, draw.ORACLE, "box"),
            draw.marks(strays[:, 0], np.zeros(len(strays)), draw.BOUND, "outside", **_CROSS),
        ]
        upward = draw.axis("density", (min(-0.05 * top, values.min()), top))
        return draw.figure(traces, draw.axis("x", (-_REACH, _REACH)), upward)
    x = kappa * (2 * cell_centres(len(values), d=1)[:, 0] - 1)
    traces = [
        draw.heatmap(x, x, values, 0, top, colorbar_title_text="estimate"),
        draw.line(frame[0], frame[1], draw.ORACLE, "box"),
        draw.marks(strays[:, 0], strays[:, 1], draw.BOUND, "outside", **_CROSS),
    ]
    span = (-_REACH, _REACH)
    return draw.figure(traces, draw.axis("x₁", span), draw.axis("x₂", span, showgrid=False))


def radii(result: OnSpace) -> go.Figure:
    printed = result.printed
    columns = {
        "true<br>distance": (result.distance, draw.TRUTH),
        **{f"our<br>{name}": (one.w1_radius, ROLES[name]) for name, one in result.sets.items()},
        "as printed" + "<br><b>vacuous</b>" * printed.vacuous: (printed.w1_radius, ROLES["paper"]),
    }
    sizes, roles = zip(*columns.values(), strict=True)
    span = min(1e-3, min(sizes) / 2), max(1e3, 5 * max(sizes))
    ticks = draw.log_ticks(np.array(span))
    upward = draw.axis("W₁", span, log=True, tickvals=ticks, ticktext=list(map(number, ticks)))
    limit = [printed.class_diameter] * 2
    traces = [
        bars(list(columns), sizes, roles, x=np.arange(len(sizes))),
        draw.line([-1, len(sizes)], limit, draw.ORACLE, "known without data", line_width=1.5),
    ]
    names: dict[str, Any] = {
        "tickvals": list(range(len(sizes))),
        "ticktext": list(columns),
        "tickangle": 0,
    }
    return draw.figure(traces, draw.axis("", (-0.5, len(sizes) - 0.5), **names), upward)


def trade_off(result: OnSpace, ours: UnboundedSet) -> go.Figure:
    kappa, inside, tail = np.transpose(result.terms)
    traces = [
        draw.line(kappa, inside + tail, draw.ESTIMATE, "radius", line_width=3),
        draw.line(kappa, inside, draw.ORACLE, "box term", mode="lines+markers"),
        draw.line(kappa, tail, draw.BOUND, "tail term"),
        draw.tag(ours.half_width, ours.w1_radius, "", draw.ESTIMATE, "your box"),
    ]
    ticks = [0.01, 0.1, 1, 10, 100]
    span = 0.005, max(30, 1.5 * (inside + tail).max())
    upward = draw.axis("W₁", span, log=True, tickvals=ticks, ticktext=list(map(number, ticks)))
    return draw.figure(traces, draw.axis("half-width κ of the box"), upward, height=340)
