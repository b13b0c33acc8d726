"""The figures of the `windows` view, and their tables."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.views import drawing as draw
from densitylab.views.words import number
from densitylab.wasserstein.windows import adaptation_limit

if TYPE_CHECKING:
    from densitylab.views.wasserstein.windows.view import LossWindow

USUAL_R, USUAL_S, MAX_D = 4, 16, 50
"""Where the sliders end, and the axes too unless a higher r or s is typed."""
DIMENSIONS = np.arange(1, MAX_D + 1)

_ROLES = {"wasserstein": draw.ESTIMATE, "sobolev": draw.ORACLE, "lp": draw.BOUND, "sup": draw.PEER}
_LEAST_WIDTH = 0.05


class Place(NamedTuple):
    d: int
    r: float
    s: float

    @property
    def top_r(self) -> float:
        return USUAL_R if self.r <= USUAL_R else draw.round_up(1.1 * self.r)

    @property
    def top_s(self) -> float:
        """It leaves room for the window that starts at r."""
        highest = max(self.s, 2 * self.r)
        return USUAL_S if highest <= USUAL_S else draw.round_up(1.1 * highest)

    @property
    def targets(self) -> Floats:
        """The values of s along its axis."""
        return np.linspace(0, self.top_s, 161)


def wedge(at: Place, shown: dict[str, LossWindow]) -> go.Figure:
    """The wedge of the first loss, with its verdict beside the point, and that of any second."""
    traces = [_wedge(at, loss, window, showlegend=False) for loss, window in shown.items()]
    labels = [
        _edge_label(at, window, share)
        for window, share in zip(shown.values(), (0.62, 0.98), strict=False)
    ]
    side, shift = ("right", -28) if at.r > 0.65 * at.top_r else ("left", 28)
    place = {"xanchor": side, "xshift": shift, "yshift": 10 if at.s < 0.04 * at.top_s else 0}
    verdict = draw.label(at.r, at.s, f"<b>{next(iter(shown.values())).verdict}</b>", **place)
    return _plane(at, [*traces, _point(at)], [verdict, *labels])


def all_wedges(at: Place, result: dict[str, LossWindow]) -> go.Figure:
    traces = [_wedge(at, loss, window) for loss, window in result.items()]
    return _plane(at, [*traces, _point(at)], [])


def _wedge(at: Place, loss: str, window: LossWindow, **style: Any) -> draw.Trace:
    """The edge is straight. It is drawn, and the stretch down to the diagonal is shaded."""
    role, (start, end) = _ROLES[loss], np.minimum(window.limits_at_extreme_r, 1e3 * at.top_s)
    # The fill closes the line along the diagonal. Its upright sides lie just beyond the axes.
    shares = np.array([-0.01, 1.01])
    beyond, heights = shares * at.top_r, start + shares * (end - start)
    x, y = beyond.repeat(2), [beyond[0], *heights, beyond[1]]
    name = window.label + (": no limit" if math.isinf(window.limit) else "")
    fill = {"fill": "toself", "fillcolor": role.tint(0.16), "hoverinfo": "skip"}
    return draw.line(x, y, role, name, **fill, **style)


def _point(at: Place) -> draw.Trace:
    look = {"marker_size": 18, "marker_line": {"color": "white", "width": 2}, "showlegend": False}
    return draw.marks([at.r], [at.s], draw.ESTIMATE, "chosen (r, s)", **look)


def _plane(at: Place, traces: list[draw.Trace], labels: list[dict[str, Any]]) -> go.Figure:
    # It gives way to the dot, when that is below the diagonal.
    corner = {"xanchor": "right", "yanchor": "bottom", "visible": at.s > at.r}
    below = draw.label(at.top_r, 0, "s ≤ r: nothing to gain", **corner)
    return draw.figure(
        traces,
        draw.axis("guaranteed smoothness r", (0, at.top_r)),
        draw.axis("hoped-for smoothness s", (0, at.top_s)),
        annotations=[*labels, below],
    )


def _edge_label(at: Place, window: LossWindow, share: float) -> dict[str, Any]:
    """Above the edge, at this share of the width. An edge that is too high has it underneath."""
    start, end = window.limits_at_extreme_r
    roof, under = 0.97 * at.top_s, {"xanchor": "left", "yanchor": "top", "xshift": 8}
    if math.isinf(start):
        return draw.label(0, roof, f"no limit in {window.label}", **under)
    if start > roof:
        return draw.label(0, roof, f"the limit in {window.label} is higher still", **under)
    text, height = f"limit in {window.label}", start + share * (end - start)
    if height > 0.9 * at.top_s:
        crossing = at.top_r * (roof - start) / (end - start)
        if crossing < 0.65 * at.top_r:
            return draw.label(crossing, roof, text, **under)
        share, height = (0.9 * at.top_s - start) / (end - start), 0.9 * at.top_s
    return draw.label(share * at.top_r, height, text, xanchor="right", yanchor="bottom")


def edge_points(at: Place, shown: dict[str, LossWindow]) -> pd.DataFrame:
    """The ends of each wedge's straight edge."""
    return pd.DataFrame(
        {"loss": window.name, "guaranteed smoothness r": r, "largest s": limit}
        for window in shown.values()
        for r, limit in zip((0, at.top_r), window.limits_at_extreme_r, strict=True)
    )


def widths(at: Place, shown: dict[str, LossWindow]) -> go.Figure:
    """The width against d of the first loss, with a mark at the chosen d, and of any second."""
    top, traces, labels = 15 * at.top_r, [], []
    first, focus = next(iter(shown.items()))
    if unlimited := int(np.isinf(focus.width_by_d).sum()):
        traces.append(draw.shade([0.9, unlimited + 0.5], (_LEAST_WIDTH, top), _ROLES[first]))
        middle = math.log10(0.9 * (unlimited + 0.5)) / 2
        labels.append(draw.label(middle, math.log10(top), "no<br>limit", yanchor="top", yshift=-20))
    if first == "wasserstein":
        beyond = DIMENSIONS[4:]
        least = [adaptation_limit(0, d) for d in beyond.tolist()]
        thin = {"line_width": 1.5, "showlegend": False}
        traces.append(draw.line(beyond, least, draw.TRUTH, "d/(d−4)", **thin))
        labels.append(draw.label(math.log10(5), math.log10(4), "floor<br>d/(d−4)", xanchor="right"))
    for loss, window in shown.items():
        off_scale = np.isinf(window.width_by_d) | (window.width_by_d == 0)
        width = np.where(off_scale, np.nan, window.width_by_d)
        traces.append(draw.line(DIMENSIONS, width, _ROLES[loss], window.label, showlegend=False))
        labels.append(_width_label(window, top, above=loss == first))
    if here := focus.limit - at.r:
        traces.append(draw.tag(at.d, min(max(here, _LEAST_WIDTH), top), "", _ROLES[first]))
    return draw.figure(
        traces,
        draw.axis("dimension d", (0.9, MAX_D), log=True, tickvals=[1, 2, 4, 8, 20, 50]),
        draw.log_axis("width s − r", (_LEAST_WIDTH, top), [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000]),
        annotations=labels,
    )


def _width_label(window: LossWindow, top: float, *, above: bool) -> dict[str, Any]:
    """At the right end. A width of 0 has no place on the scale, so the label says it."""
    width = float(window.width_by_d[13])  # where a falling curve passes the label's left end
    text = window.label if width else f"{window.label}: width 0"
    floor = _LEAST_WIDTH * (2 if above else 1.8)
    height = math.log10(min(max(width, floor), top / 2))
    anchors = {"xanchor": "right", "yanchor": "bottom" if above else "top"}
    return draw.label(math.log10(MAX_D), height, text, **anchors)


def exponents(at: Place, window: LossWindow) -> go.Figure:
    traces = [
        draw.shade([at.r, min(window.limit, at.top_s)], (0, 1), draw.ESTIMATE, "window"),
        draw.line(at.targets, window.estimation_by_s, draw.ESTIMATE, "estimation at s"),
        draw.line([0, at.top_s], [window.testing] * 2, draw.BOUND, "testing at r"),
        draw.tag(at.s, window.estimation, "", draw.ESTIMATE, "chosen s"),
    ]
    if window.limit <= at.top_s:
        traces.append(draw.marks([window.limit], [window.testing], draw.BOUND, "edge"))
    return draw.figure(
        traces,
        draw.axis("hoped-for smoothness s", (0, at.top_s)),
        draw.axis("exponent e of the rate n<sup>−e</sup>", (0, 0.55)),
    )


def verdicts(at: Place, result: dict[str, LossWindow]) -> go.Figure:
    r, traces, labels = at.r, [], []
    for row, (loss, window) in enumerate(result.items()):
        ends = [r, min(window.limit, at.top_s)]
        traces += [
            draw.line(ends, [-row] * 2, _ROLES[loss], None, line_width=14, line_dash="solid"),
            draw.marks([r], [-row], _ROLES[loss], None, marker_symbol="line-ns-open"),
        ]
        text = f"{window.label}, {_reach(window)}: <b>{window.verdict}</b>"
        labels.append(draw.label(at.top_s, 0.3 - row, text, xanchor="right"))
    traces.append(draw.line([at.s] * 2, [-4, 1], draw.TRUTH, "chosen s", line_dash="dot"))
    return draw.figure(
        traces,
        draw.axis("hoped-for smoothness s", (0, at.top_s)),
        draw.axis("loss", (-3.5, 0.7), showticklabels=False, showgrid=False),
        annotations=labels,
    )


def _reach(window: LossWindow) -> str:
    return "any s" if math.isinf(window.limit) else f"s up to {number(window.limit, 4)}"
