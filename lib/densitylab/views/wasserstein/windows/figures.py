"""The figures of the `windows` view, and their tables."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.views import drawing as draw
from densitylab.views.words import number
from densitylab.wasserstein.windows import adaptation_limit

if TYPE_CHECKING:
    from densitylab.views.wasserstein.windows.view import LossWindow

MAX_R, MAX_S, MAX_D = 4, 16, 50
DIMENSIONS = np.arange(1, MAX_D + 1)
TARGETS = np.linspace(0, MAX_S, 161)

_ROLES = {"wasserstein": draw.ESTIMATE, "sobolev": draw.ORACLE, "lp": draw.BOUND, "sup": draw.PEER}


class Place(NamedTuple):
    d: int
    r: float
    s: float


def wedges(at: Place, result: dict[str, LossWindow]) -> go.Figure:
    r, traces = np.array([0.0, MAX_R]), []
    for loss, window in result.items():
        edge = np.minimum(window.limits_at_extreme_r, 1e3)  # linear in r, or off the chart
        name = window.label + (": no limit" if math.isinf(window.limit) else "")
        traces += [
            draw.band(r, r, edge, _ROLES[loss], None),
            draw.line(r, edge, _ROLES[loss], name),
        ]
    traces.append(draw.tag(at.r, at.s, "", draw.ESTIMATE, "chosen (r, s)"))
    return draw.figure(
        traces,
        draw.axis("guaranteed smoothness r", (0, MAX_R)),
        draw.axis("hoped-for smoothness s", (0, MAX_S)),
        annotations=[draw.label(3.2, 1.2, "s ≤ r: nothing to gain")],
    )


def edge_points(result: dict[str, LossWindow]) -> pd.DataFrame:
    """The ends of each wedge's straight edge."""
    return pd.DataFrame(
        {"loss": window.name, "guaranteed smoothness r": r, "largest s": limit}
        for window in result.values()
        for r, limit in zip((0, MAX_R), window.limits_at_extreme_r, strict=True)
    )


def widths(at: Place, result: dict[str, LossWindow]) -> go.Figure:
    top, finite = 60, DIMENSIONS > 4
    traces = [draw.shade([0.9, 4.5], (0.05, top), draw.ESTIMATE)]
    for loss in ("wasserstein", "sobolev", "lp"):
        window = result[loss]
        off_scale = np.isinf(window.width_by_d) | (window.width_by_d == 0)
        width = np.where(off_scale, np.nan, window.width_by_d)
        name = window.label + (": 0" if not window.width_by_d.any() else "")
        traces.append(draw.line(DIMENSIONS, width, _ROLES[loss], name))
    least = [adaptation_limit(0, int(d)) for d in DIMENSIONS[finite]]
    traces.append(draw.line(DIMENSIONS[finite], least, draw.TRUTH, "d/(d−4)", line_width=1.5))
    width_here = min(result["wasserstein"].limit - at.r, 0.85 * top)
    traces.append(draw.tag(at.d, width_here, "", draw.ESTIMATE))
    ticks = {"tickvals": [1, 2, 3, 4, 5, 8, 12, 20, 30, 50]}
    return draw.figure(
        traces,
        draw.axis("dimension d", (0.9, MAX_D), log=True, **ticks),
        draw.axis("width s − r", (0.05, top), log=True, tickvals=[0.1, 0.3, 1, 3, 10, 30]),
        annotations=[draw.label(0.3, 1.35, "d ≤ 4:<br>W<sub>p</sub> has no limit")],
    )


def exponents(at: Place, window: LossWindow) -> go.Figure:
    traces = [
        draw.shade([at.r, min(window.limit, MAX_S)], (0, 1), draw.ESTIMATE, "window"),
        draw.line(TARGETS, window.estimation_by_s, draw.ESTIMATE, "estimation at s"),
        draw.line([0, MAX_S], [window.testing] * 2, draw.BOUND, "testing at r"),
        draw.tag(at.s, window.estimation, "", draw.ESTIMATE, "chosen s"),
    ]
    if window.limit <= MAX_S:
        traces.append(draw.marks([window.limit], [window.testing], draw.BOUND, "edge"))
    return draw.figure(
        traces,
        draw.axis("hoped-for smoothness s", (0, MAX_S)),
        draw.axis("exponent e of the rate n<sup>−e</sup>", (0, 0.55)),
    )


def verdicts(at: Place, result: dict[str, LossWindow]) -> go.Figure:
    r, traces, labels = at.r, [], []
    for row, (loss, window) in enumerate(result.items()):
        ends = [r, min(window.limit, MAX_S)]
        traces += [
            draw.line(ends, [-row] * 2, _ROLES[loss], None, line_width=14, line_dash="solid"),
            draw.marks([r], [-row], _ROLES[loss], None, marker_symbol="line-ns-open"),
        ]
        text = f"{window.label}, {_reach(window)}: <b>{window.verdict}</b>"
        labels.append(draw.label(MAX_S, 0.3 - row, text, xanchor="right"))
    traces.append(draw.line([at.s] * 2, [-4, 1], draw.TRUTH, "chosen s", line_dash="dot"))
    return draw.figure(
        traces,
        draw.axis("hoped-for smoothness s", (0, MAX_S)),
        draw.axis("loss", (-3.5, 0.7), showticklabels=False, showgrid=False),
        annotations=labels,
    )


def _reach(window: LossWindow) -> str:
    return "any s" if math.isinf(window.limit) else f"s up to {number(window.limit, 4)}"
