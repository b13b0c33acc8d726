"""The figures of a study of rates."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.studies.rates import ErrorCurve, Point
from densitylab.views import drawing as draw
from densitylab.views.words import COORDINATES, number

_ROLES = (draw.ESTIMATE, draw.PEER, draw.ORACLE, draw.BOUND)
_DASHES = ("solid", "dash", "dot")
_HEIGHT = 390
_TITLES = {"seminorm": "roughness L", "height": "height of the density"}
_THEOREMS = {5: "upper bound (Theorem 5)", 6: "lower bound (Theorem 6)"}


class Across(NamedTuple):
    """The horizontal axis: n from `least` to `most`, unless the study varies something else."""

    study: str
    least: float
    most: float

    @property
    def title(self) -> str:
        return _TITLES.get(self.study, "sample size n")

    def places(self, points: Sequence[Point]) -> Floats:
        return np.array([p.x if self.study in _TITLES else p.n for p in points], dtype=float)

    def axis(self, *, narrow: bool = False) -> Any:
        if self.study in _TITLES:
            return draw.axis(self.title, log=True)
        step = math.ceil(math.log10(self.most / self.least) / (4 if narrow else 12))
        return draw.axis(self.title, (self.least / 2, self.most * 2), log=True, dtick=step)


def errors(curves: Sequence[ErrorCurve], across: Across) -> go.Figure:
    traces: list[draw.Trace] = []
    for curve, role in zip(curves, _ROLES, strict=False):
        if curve.points:
            theory = _theorems(curve, across) if len(curves) == 1 else _guide(curve, across, role)
            traces += [*theory, *_measured(curve, across, role)]
    every = [error for curve in curves for point in curve.points for error in point.errors]
    highest = 20 if across.study == "wide" else 1.5  # room for the second regime's rate
    least_mean = min(point.mean for curve in curves for point in curve.points)
    lowest = max(min(every), least_mean / 100)  # a line can be met exactly, by chance
    # Limits in half decades seldom move as the samples come in.
    low, high = 2 * np.log10([lowest / 1.2, highest * max(every)])
    span = 10 ** (math.floor(low) / 2), 10 ** (math.ceil(high) / 2)
    figure = draw.figure(
        traces, across.axis(), draw.log_axis("sup-norm error", span), height=_HEIGHT
    )
    if across.study == "wide":
        _mark_second_regime(figure, curves[0], across, span)
    return figure


def error_points(curves: Sequence[ErrorCurve], across: Across) -> pd.DataFrame:
    """The table of `errors`: a row for each mark, with its band and the lines at that place."""
    parts = []
    for curve in (curve for curve in curves if curve.points):
        lines = {"slope in theory": curve.slope_line}
        if len(curves) == 1:
            lines = {"Theorem 5, scaled": curve.upper_line, "Theorem 6, scaled": curve.lower_line}
        low, high = np.transpose([point.spread for point in curve.points])
        columns = {
            "curve": curve.name,
            across.title: across.places(curve.points),
            "mean sup-norm error": [point.mean for point in curve.points],
            "10% quantile": low,
            "90% quantile": high,
            **{name: line.values if line else np.nan for name, line in lines.items()},
            "left out because": [str(point.limit or "") for point in curve.points],
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def levels(curves: Sequence[ErrorCurve], across: Across) -> go.Figure:
    traces, every = [], [0, 4]
    for curve, role in zip(curves, _ROLES, strict=False):
        chosen = [point for point in curve.points if point.levels]
        rows = np.transpose([point.levels or () for point in chosen])
        every += rows.ravel().tolist()
        shown = rows[:1] if curve.name == "isotropic" else rows
        for axis, row in enumerate(shown):
            words = [curve.name] if len(curves) > 1 else []
            if len(shown) > 1:
                words.append(COORDINATES[axis])
            style = {"line_dash": _DASHES[axis], "marker_symbol": role.symbol, "marker_size": 7}
            name = ", ".join(words) or "commonest choice"
            traces.append(
                draw.line(across.places(chosen), row, role, name, mode="lines+markers", **style)
            )
    span = 4 * (min(every) // 4) - 0.5, 4 * math.ceil(max(every) / 4) + 0.5
    traces = traces or [draw.line([], [], draw.ESTIMATE, "commonest choice")]
    upward = draw.axis("level j", span, dtick=2)
    return draw.figure(traces, across.axis(narrow=True), upward, height=_HEIGHT)


def slopes(curves: Sequence[ErrorCurve], degree: int, d: int) -> go.Figure:
    beta = np.linspace(0.25, 4, 46)
    usable = np.minimum(beta, degree + 1)
    traces = [
        draw.line(beta, beta / (2 * beta + d), draw.TRUTH, "best possible", line_dash="dot"),
        draw.line(beta, usable / (2 * usable + d), draw.TRUTH, f"degree {degree}"),
    ]
    heights = [0, 0.5]
    for curve, role in zip(curves, _ROLES, strict=False):
        if slope := curve.slope:
            place = curve.points[0].true.smoothness[:1]
            style = {"error_y": {"array": [slope.margin], "color": role.colour}}
            mark = draw.marks(place, [-slope.value], role, f"measured at {curve.name}", **style)
            traces.append(mark | {"showlegend": False})
            heights.append(-slope.value)
    across = draw.axis("smoothness β", (0, 4), dtick=1)
    upward = draw.axis("−slope", (min(heights), max(heights)))
    return draw.figure(traces, across, upward, height=_HEIGHT)


def _measured(curve: ErrorCurve, across: Across, role: draw.Role) -> list[draw.Trace]:
    points, x = curve.points, across.places(curve.points)
    low, high = np.transpose([point.spread for point in points])
    style = {
        "marker_symbol": [f"{role.symbol}-open" if p.limit else role.symbol for p in points],
        "marker_size": 10,
        "marker_line": {"width": 1.5, "color": role.colour},
        "hoverinfo": "text",
        "hovertext": [
            f"n = {number(p.n)}: error {number(p.mean)}<br>{p.limit or 'in the slope'}"
            for p in points
        ],
    }
    means = [point.mean for point in points]
    key = draw.marks([np.nan], [np.nan], role, curve.name)  # filled, whatever the first mark is
    band = draw.band(x, low, high, role, f"{curve.name}: 10% to 90% quantile")
    marks = draw.marks(x, means, role, f"{curve.name}: mean error", **style)
    return [band | {"showlegend": False}, marks | {"showlegend": False}, key]


def _theorems(curve: ErrorCurve, across: Across) -> list[draw.Trace]:
    x = across.places(curve.points)
    lines = [(5, curve.upper_line, draw.BOUND), (6, curve.lower_line, draw.ORACLE)]
    return [
        draw.line(x, line.values, role, f"{_THEOREMS[theorem]} × {number(line.constant, 2)}")
        for theorem, line, role in lines
        if line
    ]


def _guide(curve: ErrorCurve, across: Across, role: draw.Role) -> list[draw.Trace]:
    if not (line := curve.slope_line):
        return []
    style = {"line_width": 1.2, "line_dash": "solid", "hoverinfo": "skip", "showlegend": False}
    x, name = across.places(curve.points), f"{curve.name}: slope in theory"
    return [draw.line(x, line.values, role, name, connectgaps=True, **style)]


def _mark_second_regime(
    figure: go.Figure, curve: ErrorCurve, across: Across, span: tuple[float, float]
) -> None:
    ends, height = [across.least / 2, across.most * 2], curve.points[0].true.height
    figure.add_trace(draw.line(ends, [height] * 2, draw.TRUTH, None, line_width=1.5))
    right, level = math.log10(ends[1]), math.log10(height)
    figure.add_annotation(draw.label(right, level, "height", xanchor="right", yanchor="bottom"))
    if thin := [point.n for point in curve.points if point.second_regime]:
        shaded = [ends[0], thin[-1] * 10**0.25]
        figure.add_trace(draw.shade(shaded, span, draw.TRUTH))
        corner = math.log10(ends[0]), math.log10(span[0])
        figure.add_annotation(
            draw.label(*corner, "second regime", xanchor="left", yanchor="bottom")
        )
