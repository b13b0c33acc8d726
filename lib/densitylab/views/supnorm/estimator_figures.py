"""The figures of an estimate, its truth and its error. `cut` fixes the coordinates after x₁."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.supnorm.split import ErrorSplit, Fields
from densitylab.views import drawing as draw
from densitylab.views.supnorm.fitted import curve_grid, pixel_grid, worth_drawing
from densitylab.views.words import number

Cut = tuple[float, ...]

_PANELS = {"": "truth", "2": "estimate", "3": "error"}
_CROSS = {"marker_symbol": "x", "marker_line": {"color": "white", "width": 1}, "marker_size": 13}


def cross_section(split: ErrorSplit, cut: Cut) -> tuple[Floats, Fields]:
    x = np.union1d(curve_grid(split.estimate.bases[0], split.truth), split.error.point[:1])
    fields = split.on_grid([x, *np.reshape(cut, (-1, 1))])
    return x, Fields(*(values.ravel() for values in fields))


def _scales(split: ErrorSplit) -> tuple[float, float]:
    """The tops of the scales of density and of error. The second moves only by factors of 2."""
    top = draw.round_up(1.1 * split.truth.height)
    largest = 1.05 * max(split.error.size, split.approximation.size, split.noise.size)
    return top, top * 2.0 ** math.ceil(math.log2(largest / top))


def curves(split: ErrorSplit, cut: Cut) -> go.Figure:
    (x, fields), (top, reach) = cross_section(split, cut), _scales(split)

    def curve(values: Floats, role: draw.Role, name: str, **style: Any) -> draw.Trace:
        kept = worth_drawing(values)
        return draw.line(x[kept], values[kept], role, name, **style)

    below = {"yaxis": "y2", "line_width": 2}
    shaded = {"fill": "tozeroy", "fillcolor": draw.PEER.tint(0.2), "line_dash": "solid"}
    traces = [
        curve(fields.truth, draw.TRUTH, "truth", line_width=2),
        curve(fields.estimate, draw.ESTIMATE, "estimate", line_width=3),
        curve(fields.error, draw.PEER, "error", **shaded, **below),
        curve(fields.approximation, draw.ORACLE, "approximation", line_dash="dash", **below),
    ]
    if cut == split.error.point[1:]:
        k = [abs(fields.error).argmax()]
        traces += [
            draw.marks(x[k], fields.error[k], draw.BOUND, "worst point", **_CROSS, yaxis="y2"),
            draw.line(
                x[k * 2],
                [fields.truth[k[0]], fields.estimate[k[0]]],
                draw.BOUND,
                None,
                line_dash="solid",
                line_width=4,
            ),
        ]
    highest = max(top, draw.round_up(fields.estimate.max() + 1e-9))
    return draw.figure(
        traces,
        draw.axis("x₁" if cut else "x", (0, 1), anchor="y2"),
        draw.axis("density", (0, highest), domain=[0.42, 1]),
        yaxis2=draw.axis("error", (-reach, reach), domain=[0, 0.35], zeroline=True, nticks=5),
        height=410,
    )


def bars(split: ErrorSplit) -> go.Figure:
    sizes = [split.error.size, split.approximation.size, split.noise.size]
    columns = {
        "type": "bar",
        "x": ["error", "approx-<br>imation", "noise"],
        "y": sizes,
        "text": list(map(number, sizes)),
        "textposition": "outside",
        "cliponaxis": False,
        "marker_color": [draw.PEER.colour, draw.ORACLE.colour, draw.TRUTH.colour],
        "hoverinfo": "skip",
    }
    upward = draw.axis("sup-norm", (0, 1.08 * _scales(split)[1]))
    return draw.figure([columns], draw.axis("", tickangle=0), upward, showlegend=False, height=410)


def _slice(split: ErrorSplit, grid: list[Floats], cut: Cut) -> Fields:
    fields = split.on_grid([*grid, *np.reshape(cut[1:], (-1, 1))])
    return Fields(*(values.reshape(len(grid[0]), -1) for values in fields))


def heatmaps(split: ErrorSplit, cut: Cut) -> go.Figure:
    x, y = grid = [pixel_grid(basis) for basis in split.estimate.bases[:2]]
    fields, (top, reach) = _slice(split, grid, cut), _scales(split)
    traces = [
        draw.heatmap(x, y, fields.truth, 0, top, showscale=False),
        draw.heatmap(x, y, fields.estimate, 0, top, xaxis="x2", yaxis="y2", colorbar_x=0.615),
        draw.heatmap(x, y, fields.error, -reach, reach, xaxis="x3", yaxis="y3", colorbar_x=1.0),
        draw.line(
            [0, 1],
            [cut[0]] * 2,
            draw.TRUTH,
            None,
            xaxis="x3",
            yaxis="y3",
            line_dash="dot",
            line_color=draw.INK,
            line_width=1,
        ),
    ]
    if cut[1:] == split.error.point[2:]:
        worst = np.reshape(split.error.point[:2], (2, 1))
        traces.append(
            draw.marks(
                worst[0], worst[1], draw.BOUND, "worst point", xaxis="x3", yaxis="y3", **_CROSS
            )
        )
    domains = [[0, 0.29], [0.325, 0.615], [0.71, 1]]
    across = [
        draw.axis("x₁", (0, 1), domain=domain, dtick=0.5, anchor=f"y{panel}", constrain="domain")
        for panel, domain in zip(_PANELS, domains, strict=True)
    ]
    upward = [  # the cube's slices stay square, so that cells keep their shape
        draw.axis(
            "x₂", (0, 1), anchor=f"x{k}", scaleanchor=f"x{k}", constrain="domain", visible=not k
        )
        for k in _PANELS
    ]
    corner = {"xanchor": "left", "yanchor": "bottom"}
    titles = [
        draw.label(0, 1.01, name, xref=f"x{panel} domain", yref=f"y{panel} domain", **corner)
        for panel, name in _PANELS.items()
    ]
    figure = draw.figure(
        traces,
        across[0],
        upward[0],
        xaxis2=across[1],
        xaxis3=across[2],
        yaxis2=upward[1],
        yaxis3=upward[2],
        annotations=titles,
        height=350,
    )
    return _stacked_when_narrow(
        figure.update_layout(legend={"x": 1, "xanchor": "right"}, margin_t=30)
    )


def _stacked_when_narrow(figure: go.Figure) -> go.Figure:
    layout: draw.Trace = {"height": 840, "legend": {"y": 1.0}}
    scales = []
    for panel, foot in zip(_PANELS, (0.74, 0.37, 0), strict=True):
        layout[f"xaxis{panel}"] = {"domain": [0, 1]}
        layout[f"yaxis{panel}"] = {"domain": [foot, foot + 0.26], "visible": True}
        scales.append({"showscale": True, "colorbar": {"x": 1, "y": foot + 0.13, "len": 0.28}})
    return draw.when_narrow(figure, layout, scales)


def surface(split: ErrorSplit, cut: Cut) -> go.Figure:
    x, y = grid = [pixel_grid(basis) for basis in split.estimate.bases[:2]]
    fields, (top, _) = _slice(split, grid, cut), _scales(split)
    rows, columns = (np.linspace(0, len(along) - 1, 13).astype(int) for along in grid)
    strokes = [(np.full(len(y), x[i]), y, fields.truth[i]) for i in rows]
    strokes += [(x, np.full(len(x), y[k]), fields.truth[:, k]) for k in columns]
    mesh = {
        name: draw.joined(stroke[a].tolist() for stroke in strokes) for a, name in enumerate("xyz")
    }
    traces: list[draw.Trace] = [
        {
            "type": "surface",
            "x": x,
            "y": y,
            "z": fields.estimate.T.astype(np.float32),
            "name": "estimate",
            "colorscale": draw.SEQUENTIAL,
            "cmin": 0,
            "cmax": top,
            "showscale": False,
        },
        {
            "type": "scatter3d",
            "mode": "lines",
            "name": "truth",
            "line": {"color": draw.TRUTH.colour, "width": 3},
            **mesh,
        },
    ]
    scene = {
        "xaxis": {"title": "x₁", "tickvals": [0.5, 1]},
        "yaxis": {"title": "x₂", "dtick": 0.5},
        "zaxis": {"title": "density", "nticks": 4, "range": [0, max(top, fields.estimate.max())]},
        "aspectratio": {"x": 1.5, "y": 1.5, "z": 0.8},
        "camera": {"eye": {"x": 1.35, "y": -1.9, "z": 0.9}, "center": {"z": -0.3}},
    }
    figure = draw.figure(
        traces, None, None, scene=scene, height=410, margin={"l": 0, "r": 0, "t": 32, "b": 0}
    )
    further = {"scene": {"camera": {"eye": {"x": 2.35, "y": -3.25, "z": 1.55}}}}
    return draw.when_narrow(figure, further)
