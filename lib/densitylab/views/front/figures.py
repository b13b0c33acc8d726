"""The front page's two figures."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from densitylab.supnorm.piecewise import Piecewise
from densitylab.views import drawing as draw
from densitylab.views.supnorm.fitted import Backdrop, cells_figure
from densitylab.views.words import number

_SLICE = 0.45
_SMOOTHEST = 14
_ROLES = (draw.ESTIMATE, draw.BOUND, draw.PEER)
_GOLDEN = 0.618


def estimate(backdrop: Backdrop, function: Piecewise, earlier: Sequence[Piecewise]) -> go.Figure:
    """In d = 1 the points are heaped under the truth, where a page lets new ones fall."""
    figure = cells_figure(backdrop, function, _SLICE, earlier)
    if len(backdrop.names) == 1 and backdrop.truth:
        x = backdrop.points[:, 0]
        heights = backdrop.truth.pdf(x) * (np.arange(len(x)) * _GOLDEN % 1)
        figure.data[1].update(x=x, y=heights, marker={"symbol": "circle", "size": 6})
        figure.layout.yaxis.range = 0, figure.layout.yaxis.range[1]
    figure.layout.height = 410
    return figure


def margins(guaranteed: float, limits: Mapping[str, float]) -> go.Figure:
    """A bar for each distance, from the guaranteed smoothness to that distance's limit."""
    traces, labels = [], []
    for row, ((name, limit), role) in enumerate(zip(limits.items(), _ROLES, strict=True)):
        ends = [guaranteed - 0.03, min(limit, _SMOOTHEST)]
        traces.append(draw.line(ends, [-row] * 2, role, None, line_width=22, line_dash="solid"))
        reach = "no limit" if math.isinf(limit) else f"up to {number(limit)}"
        text = f"{name}: <b>{reach if limit > guaranteed else 'not at all'}</b>"
        labels.append(draw.label(guaranteed - 0.06, 0.45 - row, text, xanchor="left"))
    return draw.figure(
        traces,
        draw.axis("smoothness of the truth", (0.5, _SMOOTHEST), dtick=1),
        draw.axis("", (-2.4, 0.75), visible=False),
        annotations=labels,
        height=260,
        margin={"l": 8, "r": 16, "t": 4, "b": 58},
    )
