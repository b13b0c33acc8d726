"""An estimate beside its sample, in the data's units, and the picture of its cells."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats, Ints
from densitylab.densities.truth import Truth
from densitylab.samples.atoms import Atom
from densitylab.samples.prepare import Box
from densitylab.studies.error_split import extremes, pixel_axis
from densitylab.supnorm.loss import EDGE_GAP, with_cell_edges
from densitylab.supnorm.piecewise import AxisBasis, Piecewise
from densitylab.views import drawing as draw
from densitylab.views.atoms import atom_lines, atom_stems, room_for

KEPT_POINTS = 4000
"""How much of a sample a `Backdrop` needs to keep."""

_DRAWN_POINTS, _RUG_POINTS = 400, 150
_DRAWN_EDGES = 512
_WIDE_CELLS = 64
_CURVE_GROUPS = 2000
_MOST_PIXELS = 256


@dataclass(frozen=True, eq=False)
class Backdrop:
    """Some of a sample's points in the unit cube, their box and names, and the truth if known."""

    points: Floats
    n: int
    box: Box
    names: tuple[str, ...]
    truth: Truth | None
    atoms: tuple[Atom, ...] = ()
    """Their rows are not among `points`."""

    def axis(self, axis: int) -> Any:
        return data_axis(room_for(self.atoms, self.box), axis, self.names[axis])

    def rug(self, top: float) -> draw.Trace:
        """In d = 1, ticks under the axis of a plot that reaches `top`."""
        x = self.box.from_unit(0, self.points[:_RUG_POINTS, 0])
        ticks = {"marker_symbol": "line-ns-open", "marker_size": 9, "hoverinfo": "skip"}
        below = np.full(len(x), -0.03 * top)
        return draw.marks(x, below, draw.TRUTH, _some(len(x), self.n), **ticks) | draw.PLACES_ONLY


def curve_grid(basis: AxisBasis, truth: Truth | None, axis: int = 0) -> Floats:
    """Coordinates at which a drawn curve keeps its jumps, and the truth its peaks."""
    landmarks = np.linspace(0, 1, 257) if truth is None else truth.landmarks(axis, 256)
    return with_cell_edges(basis, landmarks)


def pixel_count(basis: AxisBasis, most: int) -> int:
    """A heatmap's pixels along one axis. Dyadic cells are whole pixels, or pixels whole cells.

    Keep `most` below the map's width on a screen, where a browser would leave some pixels out.
    """
    return min(max(96 if 96 % basis.cells == 0 else 128, basis.cells), most)


def worth_drawing(values: Floats) -> Ints:
    """Which points of a curve to draw. A long one is thinned, but keeps every peak and trough."""
    kept = np.arange(len(values))
    if len(kept) > 4 * _CURVE_GROUPS:
        kept = np.flatnonzero(np.convolve(np.r_[1, values[1:-1] != 0, 1], np.ones(3), "same"))
    if len(kept) > 4 * _CURVE_GROUPS:
        groups = np.array_split(kept, _CURVE_GROUPS)
        kept = np.unique(
            [(g[0], g[values[g].argmin()], g[values[g].argmax()], g[-1]) for g in groups]
        )
    return kept


def ghost_curve(estimate: Piecewise, cut: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """An estimate along the first axis of the cube, through as few points as show its shape."""
    basis = estimate.bases[0]
    x = with_cell_edges(basis, np.linspace(0, 1, 129 if basis.degree > 1 else 2))
    if basis.degree == 1:  # a line that is cut off at 0 has a corner
        signed = estimate.on_grid([x, *np.reshape(cut, (-1, 1))]).ravel()
        k = np.flatnonzero((signed[:-1] * signed[1:] < 0) & (np.diff(x) > 2 * EDGE_GAP))
        x = np.union1d(x, x[k] + np.diff(x)[k] * signed[k] / (signed[k] - signed[k + 1]))
    values = np.maximum(estimate.on_grid([x, *np.reshape(cut, (-1, 1))]).ravel(), 0)
    kept = worth_drawing(values)
    return x[kept], values[kept]


def data_axis(box: Box, axis: int, name: str) -> Any:
    """An axis in the data's units. Hovering resolves a millionth of it, wherever the data lie."""
    low, high = span = box.low[axis], box.high[axis]
    digits = min(7 + math.ceil(math.log10(max(-low, high) / (high - low))), 16)
    hover = f".{digits}~g"
    return draw.axis(name, span, exponentformat="power", minexponent=5, hoverformat=hover)


def cells_figure(
    backdrop: Backdrop, estimate: Piecewise, position: float, earlier: Sequence[Piecewise] = ()
) -> go.Figure:
    """The cells and the estimate over the data. In d = 3, the slice at `position` of axis 3."""
    if len(backdrop.names) == 1:
        return _curve_figure(backdrop, estimate, earlier)
    return maps_figures(backdrop, [(backdrop.box, estimate)], position)[0]


def _curve_figure(
    backdrop: Backdrop, estimate: Piecewise, earlier: Sequence[Piecewise]
) -> go.Figure:
    """In d = 1, the estimate on its cells over the data, with any earlier ones."""
    box, (x, values) = backdrop.box, outline(backdrop.box, estimate, backdrop.truth)
    ghosts = [(box.from_unit(0, u), y / box.volume) for u, y in map(ghost_curve, earlier)]
    top = _ceiling(backdrop, np.concatenate([values, *(y for _, y in ghosts)]))
    edges = _edges(backdrop, estimate, 0)
    reach = (0 if len(edges) < _WIDE_CELLS else 0.95 * top, top)  # Many would hide the curve.
    # The dots of many close lines would merge into level stripes.
    thin = {"line_width": 1, "line_dash": "dot"} if len(edges) < 32 else {"line_width": 0.3}
    walls = draw.joined((edge, edge) for edge in edges), draw.joined(reach for _ in edges)
    label = "cell edges (along the top)" if reach[0] else "cell edges"
    traces = [
        draw.line(*walls, draw.ESTIMATE, label, showlegend=len(edges) > 0, **thin)
        | draw.PLACES_ONLY,
        backdrop.rug(top),
        *atom_stems(backdrop.atoms, top),
        *draw.ghosts(ghosts),
    ]
    if backdrop.truth:
        unit = curve_grid(AxisBasis(1, 0), backdrop.truth)
        truth = box.from_unit(0, unit), backdrop.truth.on_grid([unit])
        traces.append(draw.line(*truth, draw.TRUTH, "truth", line_width=1.5))
    traces.append(draw.line(x, values, draw.ESTIMATE, "estimate", line_width=3))
    return draw.figure(traces, backdrop.axis(0), density_axis(top))


def density_axis(top: float) -> Any:
    """With room for a rug below 0."""
    return draw.axis("density", (-0.06 * top, top), exponentformat="power")


def maps_figures(
    backdrop: Backdrop, estimates: Sequence[tuple[Box, Piecewise]], position: float
) -> list[go.Figure]:
    """In d ≥ 2, an estimate on its cells and any others without them, on one scale of colour.

    Each has its own box. The axes and `position` are those of the backdrop's.
    """
    height = backdrop.box.from_unit(-1, np.array(position))
    drawn = [_pixels(box, function, height) for box, function in estimates]
    top = max(_ceiling(backdrop, pixels.values) for pixels in drawn)
    return [
        _map(backdrop, estimates[0][1], position, pixels, top, walled=k == 0)
        for k, pixels in enumerate(drawn)
    ]


def _edges(backdrop: Backdrop, estimate: Piecewise, axis: int) -> Floats:
    count = estimate.bases[axis].cells
    inner = np.arange(1, count) / count if count <= _DRAWN_EDGES else np.empty(0)
    return backdrop.box.from_unit(axis, inner)


def _ceiling(backdrop: Backdrop, values: Floats) -> float:
    """The top of the density's scale. It holds still, at the truth's, while the values fit."""
    height = backdrop.truth.height if backdrop.truth else max(values.max(), 1 / backdrop.box.volume)
    return draw.round_up(max(1.1 * height, values.max()))


def outline(box: Box, estimate: Piecewise, truth: Truth | None = None) -> tuple[Floats, Floats]:
    """A curve in the data's units."""
    unit = curve_grid(estimate.bases[0], truth)
    values = np.maximum(estimate.on_grid([unit]), 0) / box.volume
    kept = worth_drawing(values)
    return box.from_unit(0, unit[kept]), values[kept]


class _Pixels(NamedTuple):
    x: Floats
    y: Floats
    values: Floats


def _pixels(box: Box, estimate: Piecewise, height: Floats) -> _Pixels:
    """Each pixel shows its highest value, so that no peak is lost. A third axis is at `height`."""
    x, y = (pixel_axis(basis, pixel_count(basis, _MOST_PIXELS)) for basis in estimate.bases[:2])
    cut = [box.to_unit(height)[2:].clip(0, 1).round(12)] if len(box.low) == 3 else []

    def on_grid(across: Floats, upward: Floats) -> Floats:
        return np.maximum(estimate.on_grid([across, upward, *cut]), 0).reshape(len(across), -1)

    highest = extremes(on_grid, x, y) / box.volume
    return _Pixels(box.from_unit(0, x.centres), box.from_unit(1, y.centres), highest)


def _map(
    backdrop: Backdrop,
    estimate: Piecewise,
    position: float,
    pixels: _Pixels,
    top: float,
    *,
    walled: bool,
) -> go.Figure:
    box, points = backdrop.box, backdrop.points
    if len(backdrop.names) == 3:
        slab, _ = estimate.bases[2].locate(np.append(points[:, 2], position))
        points = points[slab[:-1] == slab[-1]]
    spans = [(box.low[axis], box.high[axis]) for axis in (0, 1)]
    upright, level = _edges(backdrop, estimate, 0), _edges(backdrop, estimate, 1)
    walls = (
        draw.joined([(edge, edge) for edge in upright] + [spans[0]] * len(level)),
        draw.joined([spans[1]] * len(upright) + [(edge, edge) for edge in level]),
    )
    x, y = (box.from_unit(axis, points[:_DRAWN_POINTS, axis]) for axis in (0, 1))
    dots = {"marker_symbol": "circle", "marker_size": 3.5, "marker_color": draw.INK}
    dots["marker_line"] = {"color": "white", "width": 0.5}  # for the darkest cells and the legend
    scale = {"colorbar_title_text": "estimated density", "colorbar_exponentformat": "power"}
    traces = [
        draw.heatmap(*pixels, 0, top, name="estimate") | scale,
        draw.marks(x, y, draw.TRUTH, _some(len(x), backdrop.n), hoverinfo="skip", **dots),
        *atom_lines(backdrop.atoms, room_for(backdrop.atoms, box)),
    ]
    if walled:
        style = {"line_width": 1.5, "line_dash": "solid", "hoverinfo": "skip"}
        edges = draw.line(*walls, draw.BOUND, "cell edges", showlegend=len(walls[0]) > 0)
        traces.append(edges | style)
    return draw.figure(traces, backdrop.axis(0), backdrop.axis(1))


def _some(shown: int, n: int) -> str:
    return "the sample" if shown == n else "some of the points"
