"""The picture of the criterion over all partitions. Each point carries its levels, for clicks."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.views import drawing as draw
from densitylab.views.settings import spell
from densitylab.views.words import number, vector

Levels = tuple[int, ...]
_Places = dict[Levels, tuple[float, float]]
_Plot = tuple[_Places, list[draw.Trace], dict[str, Any]]
"""Where each partition is drawn, the traces, and the other arguments of `drawing.figure`."""

_USUAL_SPAN = (0.02, 5)
"""On the cube this holds most criteria and errors, so that their axis can stay still."""
_PANELS_ACROSS = 3
_PALE_IS_LOW = [[0, "#fdf6d8"], [0.3, "#d3cdb8"], [0.65, "#8d929b"], [1, "#4a5362"]]


_FLAGS = (
    ("selected", draw.ESTIMATE, "circle", 18),
    ("best in hindsight", draw.ORACLE, "star", 13),
    ("the proof's choice", draw.BOUND, "diamond-open", 18),
    ("picked", draw.PEER, "square-open", 22),
)

NEXT_TO_ZERO = 1e-12
"""A log scale cannot show a criterion of 0, so any up to this is drawn at half the next lowest."""

HOW_IT_IS_JUDGED = (
    "A fit's criterion is its worst duel, less that rival's penalty, plus its own penalty."
)


class Flagged(NamedTuple):
    """The partitions to point out. Each may be missing."""

    selected: Levels | None
    best: Levels | None = None
    proof: Levels | None = None
    picked: Levels | None = None


def criterion_points(
    levels: Sequence[Levels], criteria: Floats, errors: Floats | None
) -> pd.DataFrame:
    """The table of `criterion_figure`, whose colours are logarithms and whose panels are packed."""
    names = ["level j"] if len(levels[0]) == 1 else ["level j₁", "level j₂", "level j₃"]
    columns = dict(zip(names, np.transpose(levels), strict=False)) | {"criterion": criteria}
    return pd.DataFrame(columns if errors is None else columns | {"sup-norm error": errors})


def criterion_figure(
    levels: Sequence[Levels], criteria: Floats, errors: Floats | None, flagged: Flagged
) -> go.Figure:
    """A curve in d = 1, a triangle of squares in d = 2, and one triangle for each j₃ in d = 3."""
    heights = np.maximum(criteria, criteria[criteria > NEXT_TO_ZERO].min(initial=1) / 2)
    d = len(levels[0])
    places, traces, layout = _curve(heights, errors) if d == 1 else _triangles(levels, heights)
    shrink = 0.6 if d == 3 else 1
    for (name, role, symbol, size), j in zip(_FLAGS, flagged, strict=True):
        if j is not None and j in places:
            outline = {"color": "white", "width": 2.5 if "open" in symbol else 1}
            style = {"marker_symbol": symbol, "marker_size": size * shrink, "marker_line": outline}
            x, y = places[j]
            quiet = {"hoverinfo": "skip", "showlegend": name != "picked"}
            traces.append(draw.marks([x], [y], role, name, **quiet, **style))
    notes = [
        f"j = {vector(j)}<br>criterion {number(c)}" for j, c in zip(levels, criteria, strict=True)
    ]
    if errors is not None:
        notes = [f"{note}<br>true error {number(e)}" for note, e in zip(notes, errors, strict=True)]
    # Heatmaps and lines send no clicks, so unseen markers lie on top.
    xs, ys = np.transpose([places[j] for j in levels])
    unseen = {"opacity": 0, "marker_size": 24 * shrink, "hoverinfo": "text", "hovertext": notes}
    labels = [[spell(j)] for j in levels]
    traces.append(draw.marks(xs, ys, draw.TRUTH, None, customdata=labels, **unseen))
    return draw.figure(traces, **layout)


def _curve(heights: Floats, errors: Floats | None) -> _Plot:
    j, quiet = np.arange(len(heights)), {"hoverinfo": "skip"}
    traces = [draw.line(j, heights, draw.ESTIMATE, "criterion", mode="lines+markers", **quiet)]
    if errors is not None:
        traces.append(draw.line(j, errors, draw.ORACLE, "true error", **quiet))
    drawn = heights if errors is None else np.r_[heights, errors]
    low, high = _decades(np.array([drawn.min() / 1.1, drawn.max() * 1.1]))
    if errors is not None:
        low = _USUAL_SPAN[0] if drawn.min() > 1.1 * _USUAL_SPAN[0] else low
        high = _USUAL_SPAN[1] if drawn.max() < _USUAL_SPAN[1] / 1.1 else high
    last = _in_fours(len(j) - 1)
    axes = {
        "x": draw.axis(
            "level j, for 2<sup>j</sup> cells", (-0.5, last + 0.5), dtick=1 + last // 13
        ),
        "y": draw.log_axis(
            "criterion" if errors is None else "criterion and true error", (low, high)
        ),
    }
    return {(k,): (k, height) for k, height in enumerate(heights.tolist())}, traces, axes


def _decades(values: Floats) -> tuple[float, float]:
    """The powers of ten on either side of the values."""
    return draw.power_above(values.min(), 10) / 10, draw.power_above(values.max(), 10)


def _in_fours(level: int) -> int:
    """The end of an axis of levels, which then stays put while n grows about sixteenfold."""
    return 4 * math.ceil(level / 4)


def _panel_corners(d: int, depth: int) -> list[tuple[int, int]]:
    """Where each j₃ has its triangle, of side depth + 1 − j₃. Smaller ones are packed closer."""
    if d == 2:
        return [(0, 0)]
    corners = []
    for k in range(depth + 1):
        row, column = divmod(k, _PANELS_ACROSS)
        x = sum(depth + 2 - before for before in range(column))
        y = -sum(max(depth + 2 - _PANELS_ACROSS * above, 3) for above in range(1, row + 1))
        corners.append((x, y))
    return corners


def _triangles(levels: Sequence[Levels], heights: Floats) -> _Plot:
    d, depth = len(levels[0]), max(map(sum, levels))
    corners = _panel_corners(d, depth)
    # The whole square of each panel has places, so that a j beyond the budget can be marked too.
    places: _Places = {
        (j1, j2, j3)[:d]: (x + j1, y + j2)
        for j3, (x, y) in enumerate(corners)
        for j1, j2 in np.ndindex(depth + 1 - j3, depth + 1 - j3)
    }
    at = np.array([places[j] for j in levels], dtype=int).T
    xs, ys = (np.arange(along.min(), along.max() + 1.0) for along in at)
    colours = np.full((len(xs), len(ys)), np.nan)
    colours[tuple(at - at.min(axis=1, keepdims=True))] = np.log10(heights)
    ticks = draw.log_ticks(heights)
    low = np.log10(max(tick for tick in ticks if tick <= heights.min()))
    high = np.log10(min(tick for tick in [*ticks, 10 * ticks[-1]] if tick > heights.max()))
    squares = draw.heatmap(xs, ys, colours, low, high, xgap=1, ygap=1) | {
        "name": "criterion",
        "colorscale": _PALE_IS_LOW,
        "hoverinfo": "skip",
        "hovertemplate": None,
        "colorbar_title_text": "criterion",
        "colorbar_tickvals": np.log10(ticks),
        "colorbar_ticktext": list(map(number, ticks)),
    }
    titles = [
        draw.label(
            x + (depth - k) / 4 + 0.7, y + depth - k, f"j₃ = {k}", xanchor="left", font={"size": 11}
        )
        for k, (x, y) in enumerate(corners if d == 3 else [])
    ]
    step, room = 1 if d == 2 else 3, 4 if d == 3 and depth < 5 else 0
    if d == 2:
        xs = ys = np.arange(_in_fours(depth) + 1.0)
    across = _level_axis("j₁", {x for x, _ in corners}, xs, step, room)
    upward = _level_axis("j₂", {y for _, y in corners}, ys, step, room=0)
    return places, [squares], {"x": across, "y": upward, "annotations": titles}


def _level_axis(name: str, origins: set[int], span: Floats, step: int, room: int) -> Any:
    """An axis whose count starts again from 0 at each panel's origin."""
    starts = sorted(origins)
    ends = [start - 1 for start in starts[1:]] + [math.ceil(span[-1]) + 1]
    ticks = {
        start + k: k
        for start, end in zip(starts, ends, strict=True)
        for k in range(0, end - start, step)
    }
    return draw.axis(
        f"level {name} (each level halves the cells)" if name == "j₁" else f"level {name}",
        (span[0] - 0.7, span[-1] + 0.7 + room),
        showgrid=False,
        tickangle=0,
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
    )
