"""The figures of an estimate, its truth and its error. `cut` fixes the coordinates after x₁."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.studies.error_split import ErrorSplit, Fields, Maps
from densitylab.studies.honest_band import CheckedBand
from densitylab.supnorm.piecewise import Piecewise
from densitylab.views import drawing as draw
from densitylab.views.margins import band_steps
from densitylab.views.supnorm.fitted import curve_grid, ghost_curve, pixel_count, worth_drawing
from densitylab.views.words import number

Cut = tuple[float, ...]

_PANELS = {"": "truth", "2": "estimate", "3": "error"}
_CROSS = {"marker_symbol": "x", "marker_line": {"color": "white", "width": 1}, "marker_size": 13}
_RING = {"marker_symbol": "circle-open", "marker_size": 17}
"""On the error's map, a cross would hide the very pixel that it marks."""
_MOST_PIXELS = 128
_MOST_MEANS = 257
_EYE = (1.35, -1.9, 0.9)
_EYE_WHEN_NARROW = (2.35, -3.25, 1.55)


def cross_section(split: ErrorSplit, cut: Cut) -> tuple[Floats, Fields]:
    peaks = [peak.point[0] for peak in (split.error, split.approximation, split.noise)]
    x = np.union1d(curve_grid(split.estimate.bases[0], split.truth), peaks)
    fields = split.on_grid([x, *np.reshape(cut, (-1, 1))])
    return x, Fields(*(values.ravel() for values in fields))


def curves(
    split: ErrorSplit, cut: Cut, earlier: Sequence[Piecewise] = (), band: CheckedBand | None = None
) -> go.Figure:
    (x, fields), (top, reach) = cross_section(split, cut), _scales(split)

    def curve(values: Floats, role: draw.Role, name: str, **style: Any) -> draw.Trace:
        kept = worth_drawing(values)
        return draw.line(x[kept], values[kept], role, name, **style)

    below = {"yaxis": "y2", "line_width": 2}
    shaded = {"fill": "tozeroy", "fillcolor": draw.PEER.tint(0.2), "line_dash": "solid"}
    dashed = {"line_dash": "dash"} | draw.NOT_OVERLAID
    ghosts = [ghost_curve(estimate, cut) for estimate in earlier]
    shading = _band(band, cut) if band else []
    heights = np.concatenate(
        [fields.estimate, *(values for _, values in ghosts), *(t["y"] for t in shading[:1])]
    )
    traces = [
        *shading,
        *draw.ghosts(ghosts),
        curve(fields.truth, draw.TRUTH, "truth", line_width=2),
        curve(fields.estimate, draw.ESTIMATE, "estimate", line_width=3),
        curve(fields.error, draw.PEER, "error", **shaded, **below),
        curve(fields.approximation, draw.ORACLE, "approximation", **dashed, **below),
    ]
    if _meets_worst(split, cut):
        k = np.searchsorted(x, split.error.point[:1]).tolist()
        gap = [fields.truth[k[0]], fields.estimate[k[0]]]
        traces += [
            draw.marks(x[k], fields.error[k], draw.BOUND, "worst point", **_CROSS, yaxis="y2"),
            draw.line(x[k * 2], gap, draw.BOUND, None, line_dash="solid", line_width=4)
            | draw.NOT_OVERLAID,
        ]
    return draw.figure(
        traces,
        draw.axis("x₁" if cut else "x", (0, 1), anchor="y2"),
        draw.axis("density", (0, _holding(top, heights)), domain=[0.42, 1]),
        yaxis2=draw.axis("error", (-reach, reach), domain=[0, 0.35], zeroline=True, nticks=5),
        height=410,
    )


def _band(checked: CheckedBand, cut: Cut) -> list[draw.Trace]:
    """The band and, if it is for cell means, the truth's."""
    band = checked.band
    steps = band_steps(band, (0, 1), cut)
    if band.smoothness is not None or len(edges := band.edges[0]) > _MOST_MEANS:
        return [steps]
    middles = (edges[:-1] + edges[1:]) / 2
    means = checked.true_means[band.cells([middles, *np.reshape(cut, (-1, 1))])].ravel()
    strokes = draw.joined(pairwise(edges)), draw.joined((mean, mean) for mean in means)
    dotted = draw.line(*strokes, draw.TRUTH, "true means", line_dash="dot", line_width=2)
    return [steps, dotted | draw.NOT_OVERLAID]


def bars_with_band(split: ErrorSplit, band: CheckedBand) -> go.Figure:
    sizes, roles = [split.error.size, band.margin], [draw.PEER, draw.ESTIMATE]
    return _bars(["error", "band"], sizes, roles, draw.power_above(1.1 * max(sizes), 2))


def bars(split: ErrorSplit) -> go.Figure:
    sizes = [split.error.size, split.approximation.size, split.noise.size]
    names, roles = ["error", "approx-<br>imation", "noise"], [draw.PEER, draw.ORACLE, draw.TRUTH]
    return _bars(names, sizes, roles, 1.08 * _scales(split)[1])


def _bars(names: list[str], sizes: list[float], roles: list[draw.Role], top: float) -> go.Figure:
    columns = draw.bars(names, sizes, roles, name="largest size", hoverinfo="skip")
    upward = draw.axis("largest size (sup-norm)", (0, top))
    return draw.figure([columns], draw.axis("", tickangle=0), upward, showlegend=False, height=410)


def heatmaps(split: ErrorSplit, cut: Cut) -> go.Figure:
    maps, (top, reach) = _maps(split, cut), _scales(split, factor=2)  # or its colours would be pale
    top = _holding(top, maps.estimate)

    def coloured(key: str, low: float, high: float, scale: str, **style: Any) -> draw.Trace:
        name = _PANELS[key]
        style |= {"xaxis": f"x{key}", "yaxis": f"y{key}", "colorbar_title_text": scale}
        return draw.heatmap(maps.x, maps.y, getattr(maps, name), low, high, name=name, **style)

    dotted = draw.TRUTH._replace(colour=draw.INK, dash="dot")
    traces = [
        coloured("", 0, top, "density", showscale=False),
        coloured("2", 0, top, "density", colorbar_x=0.6),
        coloured("3", -reach, reach, "error", colorbar_x=1.0),
        draw.line([0, 1], [cut[0]] * 2, dotted, None, line_width=1),
    ]
    if _meets_worst(split, cut[1:]):
        x, y = np.reshape(split.worst_point[:2], (2, 1))
        ring = {"xaxis": "x3", "yaxis": "y3", "hoverinfo": "skip", "marker_line_width": 2}
        traces.append(draw.marks(x, y, draw.BOUND, "worst point") | _RING | ring)
    domains = [[0, 0.285], [0.315, 0.6], [0.715, 1]]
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
    axes = {"xaxis2": across[1], "xaxis3": across[2], "yaxis2": upward[1], "yaxis3": upward[2]}
    layout: draw.Trace = {
        "annotations": titles,
        "legend": draw.LEGEND | {"x": 1, "xanchor": "right"},
        **axes,
    }
    return _stacked_when_narrow(draw.figure(traces, across[0], upward[0], height=350, **layout))


def surface(split: ErrorSplit, cut: Cut, eye: tuple[float, ...]) -> go.Figure:
    """`eye` is the camera's place: three numbers, one for all axes, or none for the usual view."""
    maps, (top, _) = _maps(split, cut), _scales(split)
    x, y, summit = maps.x, maps.y, np.unravel_index(maps.truth.argmax(), maps.truth.shape)
    rows, columns = (
        np.union1d(np.linspace(0, len(along) - 1, 13).astype(int), [k])
        for along, k in zip((x, y), summit, strict=True)
    )
    strokes = [(np.full(len(y), x[i]), y, maps.truth[i]) for i in rows]
    strokes += [(x, np.full(len(x), y[k]), maps.truth[:, k]) for k in columns]
    mesh = {
        name: draw.joined(stroke[a].tolist() for stroke in strokes) for a, name in enumerate("xyz")
    }
    traces: list[draw.Trace] = [
        {
            "type": "surface",
            "x": x,
            "y": y,
            "z": maps.estimate.T.astype(np.float32),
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
    if _meets_worst(split, cut[1:]):
        traces.append(_worst_gap(split))
    scene = {
        "xaxis": {"title": "x₁", "tickvals": [0.5, 1]},
        "yaxis": {"title": "x₂", "dtick": 0.5},
        "zaxis": {"title": "density", "nticks": 4, "range": [0, max(top, maps.estimate.max())]},
        "aspectratio": {"x": 1.5, "y": 1.5, "z": 0.8},
        "camera": {"eye": _xyz(eye or _EYE), "center": {"z": -0.3}},
    }
    figure = draw.figure(
        traces, None, None, scene=scene, height=410, margin={"l": 0, "r": 0, "t": 32, "b": 0}
    )
    return draw.when_narrow(figure, {"scene": {"camera": {"eye": _xyz(eye or _EYE_WHEN_NARROW)}}})


def _meets_worst(split: ErrorSplit, fixed: Cut) -> bool:
    """Whether these last coordinates are the worst point's, exactly or as they are written."""
    first = len(split.worst_point) - len(fixed)
    return fixed in (split.error.point[first:], split.worst_point[first:])


def _scales(split: ErrorSplit, factor: int = 4) -> tuple[float, float]:
    """The tops of the scales of density and of error. The second moves only by this factor."""
    top = draw.round_up(1.1 * split.truth.height)
    largest = 1.05 * max(split.error.size, split.approximation.size, split.noise.size)
    usual = top * 2 / 3
    return top, usual * draw.power_above(largest / usual, factor)


def _holding(top: float, estimate: Floats) -> float:
    """The top of the scale of density, raised if the estimate passes it."""
    return draw.round_up(max(top, estimate.max()))


def _maps(split: ErrorSplit, cut: Cut) -> Maps:
    return _slice(split, cut[1:])


@lru_cache(maxsize=8)
def _slice(split: ErrorSplit, further: Cut) -> Maps:
    """Kept, since moving the cross-section leaves the maps as they are."""
    counts = [pixel_count(basis, _MOST_PIXELS) for basis in split.estimate.bases[:2]]
    return split.maps(counts, further)


def _stacked_when_narrow(figure: go.Figure) -> go.Figure:
    layout: draw.Trace = {"height": 840, "legend": {"y": 1.0}}
    scales = []
    for panel, foot in zip(_PANELS, (0.74, 0.37, 0), strict=True):
        layout[f"xaxis{panel}"] = {"domain": [0, 1]}
        layout[f"yaxis{panel}"] = {"domain": [foot, foot + 0.26], "visible": True}
        scales.append({"showscale": True, "colorbar": {"x": 1, "y": foot + 0.13, "len": 0.28}})
    return draw.when_narrow(figure, layout, scales)


def _xyz(place: tuple[float, ...]) -> dict[str, float]:
    return dict(zip("xyz", np.broadcast_to(place, 3).tolist(), strict=True))


def _worst_gap(split: ErrorSplit) -> draw.Trace:
    """The upright stroke between truth and estimate where they are furthest apart."""
    there = split.on_grid(list(np.reshape(split.error.point, (-1, 1))))
    x, y = split.worst_point[:2]
    return {
        "type": "scatter3d",
        "mode": "lines+markers+text",
        "name": "largest error",
        "x": [x, x],
        "y": [y, y],
        "z": sorted([there.truth.item(), there.estimate.item()]),
        "text": ["", f"error {number(split.error.size)}"],
        "line": {"color": draw.BOUND.colour, "width": 9},
        "marker": {"color": draw.BOUND.colour, "size": 4},
    }
