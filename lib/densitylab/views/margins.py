"""How a band and proven peaks are drawn, on whichever page shows them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import cell_centres
from densitylab.margins import Band, Peaks
from densitylab.views import drawing as draw
from densitylab.views.base import Standing
from densitylab.views.words import number

_MOST_STEPS = 1024
_PIXELS = 96

BAND_STANDING = Standing(
    "Band",
    "exact",
    "Ours, in neither paper: Clopper and Pearson's interval for each cell, with α shared among all "
    "cells of all partitions. It holds at every n if the points are independent.",
)


def level(alpha: float) -> str:
    """Such as "95%"."""
    return f"{number(100 * (1 - alpha), 6)}%"


def band_name(band: Band) -> str:
    subject = "cell means" if band.smoothness is None else "the density"
    return f"{level(band.alpha)} band for {subject}"


def band_steps(band: Band, span: Sequence[float], cut: Sequence[float] = ()) -> draw.Trace:
    """The band over this span of the first axis, with the other coordinates fixed at `cut`."""
    along = band.edges[0]
    edges = np.unique(along.clip(span[0], span[1]))
    if len(edges) < 2:
        edges = along[:2]
    middles = (edges[:-1] + edges[1:]) / 2
    lower, upper = (each.ravel() for each in band.on_grid([middles, *np.reshape(cut, (-1, 1))]))
    firsts = np.arange(0, len(middles), -(-len(middles) // _MOST_STEPS))  # never drawn narrower
    lower, upper = np.minimum.reduceat(lower, firsts), np.maximum.reduceat(upper, firsts)
    x = np.r_[edges[firsts], edges[-1]].repeat(2)[1:-1]
    return draw.band(x, lower.repeat(2), upper.repeat(2), draw.ESTIMATE, band_name(band))


def band_maps(band: Band, axes: Sequence[draw.Trace], cut: Sequence[float] = ()) -> go.Figure:
    """The two bounds side by side, over the ranges of two axes and at `cut` along the others."""
    grid = [np.interp(cell_centres(_PIXELS, d=1)[:, 0], (0, 1), axis["range"]) for axis in axes]
    bounds = band.on_grid([*grid, *np.reshape(cut, (-1, 1))])
    top = draw.round_up(float(bounds[1].max()) or 1)
    scale = {"colorbar_title_text": "mean density", "colorbar_exponentformat": "power"}
    traces, titles = [], []
    for panel, name, values in zip(("", "2"), ("at least", "at most"), bounds, strict=True):
        place = {"xaxis": f"x{panel}", "showscale": bool(panel)}
        pixels = values.reshape(_PIXELS, _PIXELS)
        traces.append(draw.heatmap(grid[0], grid[1], pixels, 0, top, name=name, **place, **scale))
        corner = {"xref": f"x{panel} domain", "yref": "y domain", "xanchor": "left"}
        titles.append(draw.label(0, 1.01, name, yanchor="bottom", **corner))
    left, right = (axes[0] | {"domain": domain} for domain in ([0, 0.47], [0.53, 1]))
    return draw.figure(traces, left, axes[1], xaxis2=right, annotations=titles)


def peak_brackets(
    peaks: Peaks, span: Sequence[float], top: float, *, periodic: bool
) -> list[draw.Trace]:
    """A bar just under `top` over each stretch that holds a peak. Overlaps are staggered."""
    reaches = np.reshape(peaks.reaches, (-1, 2))
    if periodic:  # the part past the seam comes round again
        reaches = np.concatenate([reaches + turns * np.ptp(span) for turns in (-1, 0, 1)])
    bars = sorted(
        tuple(ends) for ends in reaches.clip(span[0], span[1]).tolist() if ends[0] < ends[1]
    )
    if not bars:
        return []
    staggered = any(left[1] >= right[0] for left, right in pairwise(bars))
    heights = [top * (0.97 - 0.045 * (k % 2 if staggered else 0)) for k in range(len(bars))]
    ends = {"mode": "lines+markers", "marker_symbol": "line-ns-open", "marker_size": 12}
    look = {"line_dash": "solid", "marker_color": draw.ORACLE.colour, "marker_line_width": 2}
    places = draw.joined(bars), draw.joined((y, y) for y in heights)
    name = "each bar spans a proven peak" if len(peaks) > 1 else "a peak lies here"
    bar = draw.line(*places, draw.ORACLE, name, hoverinfo="x", cliponaxis=False)
    return [bar | ends | look | draw.PLACES_ONLY]
