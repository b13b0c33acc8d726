"""An estimate beside its sample, in the data's units, and the picture of its cells."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.samples.prepare import Box
from densitylab.supnorm.loss import with_cell_edges
from densitylab.supnorm.piecewise import Basis, Piecewise
from densitylab.views import drawing as draw

MOST_POINTS = 4000
"""How much of a sample a `Scene` needs to keep."""

_DRAWN_POINTS = 700
_DRAWN_EDGES = 512


@dataclass(frozen=True, eq=False)
class Scene:
    """Some of a sample's points in the unit cube, their box and names, and the truth if known."""

    points: Floats
    n: int
    box: Box
    names: tuple[str, ...]
    truth: Density | None


def curve_grid(basis: Basis, truth: Density | None, axis: int = 0) -> Floats:
    """Coordinates at which a drawn curve keeps its jumps, and the truth its peaks."""
    landmarks = np.linspace(0, 1, 257) if truth is None else truth.landmarks(axis, 256)
    return with_cell_edges(basis, landmarks)


def pixel_grid(basis: Basis) -> Floats:
    """The centres of a heatmap's pixels along one axis. No pixel straddles a dyadic cell's edge."""
    count = min(max(96 if 96 % basis.cells == 0 else 128, basis.cells), 512)
    return (np.arange(count) + 0.5) / count


def cells_figure(scene: Scene, estimate: Piecewise, position: float) -> go.Figure:
    """The cells and the estimate over the data. In d = 3, the slice at `position` of axis 3."""
    return _curve(scene, estimate) if len(scene.names) == 1 else _map(scene, estimate, position)


def _edges(scene: Scene, estimate: Piecewise, axis: int) -> Floats:
    count = estimate.bases[axis].cells
    inner = np.arange(1, count) / count if count <= _DRAWN_EDGES else np.empty(0)
    return scene.box.from_unit(axis, inner)


def _ceiling(scene: Scene, values: Floats) -> float:
    """The top of the density's scale: set by the truth where there is one, so it holds still."""
    height = scene.truth.height if scene.truth else max(values.max(), 1 / scene.box.volume)
    return draw.round_up(1.1 * height)


def _curve(scene: Scene, estimate: Piecewise) -> go.Figure:
    box, unit = scene.box, curve_grid(estimate.bases[0], scene.truth)
    x, values = box.from_unit(0, unit), np.maximum(estimate.on_grid([unit]), 0) / box.volume
    top = max(_ceiling(scene, values), draw.round_up(values.max() + 1e-300))
    edges, rug = _edges(scene, estimate, 0), box.from_unit(0, scene.points[:300, 0])
    walls = draw.joined((edge, edge) for edge in edges), draw.joined((0, top) for _ in edges)
    ticks = {"marker_symbol": "line-ns-open", "marker_size": 9, "opacity": 0.5, "hoverinfo": "skip"}
    traces = [
        draw.line(*walls, draw.ESTIMATE, "cell edges", line_width=1, line_dash="dot", opacity=0.7),
        draw.marks(
            rug, np.full(len(rug), -0.03 * top), draw.TRUTH, _some(len(rug), scene.n), **ticks
        ),
    ]
    if scene.truth:
        traces.append(
            draw.line(x, scene.truth.on_grid([unit]), draw.TRUTH, "truth", line_width=1.5)
        )
    traces.append(draw.line(x, values, draw.ESTIMATE, "estimate", line_width=3))
    across = draw.axis(scene.names[0], (box.low[0], box.high[0]), showgrid=False)
    return draw.figure(traces, across, draw.axis("density", (-0.06 * top, top)))


def _map(scene: Scene, estimate: Piecewise, position: float) -> go.Figure:
    box, points = scene.box, scene.points
    grid = [pixel_grid(basis) for basis in estimate.bases[:2]]
    if len(scene.names) == 3:
        grid.append(np.array([position]))
        slab, _ = estimate.bases[2].locate(np.append(points[:, 2], position))
        points = points[slab[:-1] == slab[-1]]
    values = np.maximum(estimate.on_grid(grid), 0).reshape(len(grid[0]), -1) / box.volume
    spans = [(box.low[axis], box.high[axis]) for axis in (0, 1)]
    upright, level = _edges(scene, estimate, 0), _edges(scene, estimate, 1)
    walls = (
        draw.joined([(edge, edge) for edge in upright] + [spans[0]] * len(level)),
        draw.joined([spans[1]] * len(upright) + [(edge, edge) for edge in level]),
    )
    shown = [box.from_unit(axis, points[:_DRAWN_POINTS, axis]) for axis in (0, 1)]
    dots = {"marker_symbol": "circle", "marker_size": 3, "marker_color": draw.INK, "opacity": 0.6}
    pixels = [box.from_unit(axis, grid[axis]) for axis in (0, 1)]
    traces = [
        draw.heatmap(
            pixels[0], pixels[1], values, 0, _ceiling(scene, values), colorbar_title_text="estimate"
        ),
        draw.marks(
            shown[0], shown[1], draw.TRUTH, _some(len(shown[0]), scene.n), hoverinfo="skip", **dots
        ),
        draw.line(
            *walls, draw.BOUND, "cell edges", line_width=1.5, line_dash="solid", hoverinfo="skip"
        ),
    ]
    return draw.figure(
        traces, draw.axis(scene.names[0], spans[0]), draw.axis(scene.names[1], spans[1])
    )


def _some(shown: int, n: int) -> str:
    return "the sample" if shown == n else f"{shown:,} of the points"
