"""`plot`: a figure of a fit, a known density, a band or a confidence set, in one call."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from densitylab.arrays import Estimated, Floats, Names, density_at, mesh
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.margins import Band
from densitylab.samples.atoms import Atom
from densitylab.samples.prepare import Box
from densitylab.studies.error_split import extremes, pixel_axis
from densitylab.supnorm.fit import SupNormFit
from densitylab.supnorm.loss import with_cell_edges
from densitylab.supnorm.piecewise import AxisBasis
from densitylab.views import drawing as draw
from densitylab.views.atoms import atom_lines, atom_stems, room_for
from densitylab.views.margins import band_maps, band_name, band_steps
from densitylab.views.supnorm.fitted import data_axis, pixel_count, worth_drawing
from densitylab.views.words import cells, number, percent, position
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.unbounded import UnboundedSet

Drawable = SupNormFit | Truth | Band | ConfidenceSet | UnboundedSet

_SEEN_OF_SPACE = 4.0
_CURVE_POINTS = 2**13 + 1
_MOST_PIXELS = 128


class _Subject(NamedTuple):
    """What is drawn: a density on a box, and the cells at whose edges it may jump."""

    title: str
    name: str
    density: Estimated | Band
    box: Box
    columns: Names | None = None
    bases: Sequence[AxisBasis] = ()
    atoms: Sequence[Atom] = ()

    def basis(self, axis: int) -> AxisBasis:
        return self.bases[axis] if self.bases else AxisBasis(1, 0)

    def label(self, axis: int) -> str:
        if self.columns:  # Plotly reads tags in a label.
            return escape(str(self.columns[axis]), quote=False)
        return "x" if len(self.box.low) == 1 else f"x<sub>{axis + 1}</sub>"

    def axis(self, axis: int) -> Any:
        return data_axis(room_for(self.atoms, self.box), axis, self.label(axis))

    def on_grid(self, density: Estimated, *unit: Floats) -> Floats:
        """A density on a grid of the box, whose coordinates are given from 0 to 1."""
        inside = mesh([self.box.from_unit(a, x) for a, x in enumerate(unit)])
        values = density_at(density, inside.clip(self.box.low, self.box.high), self.columns)
        return np.where(np.isinf(values), np.nan, values).reshape([len(x) for x in unit])


def plot(subject: Drawable, *, truth: Estimated | None = None) -> go.Figure:
    """A Plotly figure: a curve in d = 1, a map in d = 2, and beyond that a map of one slice.

    The slice holds the further coordinates at the middle of their ranges. Each pixel of a map
    shows its value furthest from 0, so that no peak is lost.

    Args:
        subject: A fit, a known density, a band, or a confidence set, of which the centre is drawn.
        truth: Another density to draw with it: a line in d = 1, and contours on a map. It may be
            anything with a `pdf`, such as one of scipy's laws or a second fit. Beyond d = 1 a band
            is two maps, and takes none.

    Examples:
        >>> import densitylab as dl
        >>> truth = dl.known_density("mw6")
        >>> figure = plot(dl.fit_supnorm(truth.sample(10_000)), truth=truth)
        >>> [trace.name for trace in figure.data]
        ['truth', 'estimate']
    """
    drawn = _described(subject)
    d, title = len(drawn.box.low), drawn.title
    middles = (drawn.box.low + drawn.box.high) / 2
    for axis in range(2, d):
        side = float(drawn.box.high[axis] - drawn.box.low[axis])
        title += "<br>At " if axis == 2 else ", "
        title += f"{drawn.label(axis)} = {position(float(middles[axis]), side)}"
    other = "second estimate" if isinstance(truth, SupNormFit) else "truth"
    figure = _curves(drawn, truth, other) if d == 1 else _map(drawn, truth, other)
    heading = {"text": title, "x": 0.02, "font_size": 15, "y": 0.95, "yanchor": "top"}
    return draw.on_white(figure).update_layout(title=heading, margin_t=85, height=430)


def _described(subject: Drawable) -> _Subject:
    if isinstance(subject, SupNormFit):
        model = subject.candidate.model
        name = "The zero function" if model.is_zero else f"The fit on {cells(model.levels)}"
        whose = "the paper's constants" if subject.constants == "paper" else "calibrated constants"
        if subject.method == "averaged":
            name, whose = "The averaged estimate", "our extension"
        title = f"{name}, from {subject.n:,} points ({whose})"
        return _Subject(
            title, "estimate", subject, subject.box, subject.columns, model.bases, subject.atoms
        )
    if isinstance(subject, Band):
        title, box = (
            f"Our {band_name(subject)}, from {subject.n:,} points",
            Box(*np.transpose(subject.support)),
        )
        return _Subject(title, "band", subject, box, subject.columns)
    if isinstance(subject, Truth):
        seen = _cube(-_SEEN_OF_SPACE, _SEEN_OF_SPACE, subject.d)
        box = seen if subject.domain == "space" else subject.box
        return _Subject("A known density", "truth", subject, box)
    if isinstance(subject, ConfidenceSet):
        title, centre = _set_title(subject, subject), subject.centre
        return _Subject(title, "centre", centre, _cube(0, 1, centre.d), centre.columns)
    if isinstance(subject, UnboundedSet):
        kappa, centre = subject.half_width, subject.cube.centre
        box = _cube(-kappa, kappa, centre.d)
        return _Subject(_set_title(subject, subject.cube), "centre", subject, box, centre.columns)
    raise InputError(
        "plot draws a fit, a known density, a band or a confidence set, not "
        f"{type(subject).__name__}. For a sample, call fit_supnorm first."
    )


def _cube(low: float, high: float, d: int) -> Box:
    return Box(np.full(d, float(low)), np.full(d, float(high)))


def _set_title(ball: ConfidenceSet | UnboundedSet, cube: ConfidenceSet) -> str:
    size = (
        f"W₁ radius {number(ball.w1_radius)}" if ball.w1_radius else f"radius {number(cube.radius)}"
    )
    whose = "the paper's" if cube.parts.method == "paper" else f"our {cube.parts.method}"
    title = f"The centre of {whose} {percent(1 - cube.recipe.alpha)} set, of {size}"
    if not ball.guarantee_applies:
        return f"{title}, without its guarantee"
    return f"{title}, which is vacuous" if ball.vacuous else title


def _curves(drawn: _Subject, truth: Estimated | None, other: str) -> go.Figure:
    grid = with_cell_edges(drawn.basis(0), np.linspace(0, 1, _CURVE_POINTS))

    def curve(density: Estimated, role: draw.Role, name: str) -> draw.Trace:
        unit = np.union1d(grid, density.landmarks(0, 32)) if isinstance(density, Truth) else grid
        values = drawn.on_grid(density, unit)
        kept = worth_drawing(values)
        return draw.line(drawn.box.from_unit(0, unit[kept]), values[kept], role, name)

    traces = [] if truth is None else [curve(truth, draw.TRUTH, other) | {"line_dash": "dash"}]
    if isinstance(drawn.density, Band):
        traces.insert(0, band_steps(drawn.density, drawn.density.support[0]))
    else:
        own = curve(drawn.density, draw.ESTIMATE, drawn.name)
        traces += [own, *atom_stems(drawn.atoms, 1.4 * np.nanmax(own["y"]) or 1)]
    upward = draw.axis("density", rangemode="tozero", exponentformat="power")
    return draw.figure(traces, drawn.axis(0), upward)


def _map(drawn: _Subject, truth: Estimated | None, other: str) -> go.Figure:
    if isinstance(drawn.density, Band):
        if truth is not None:
            raise InputError("Beyond one column a band is two maps: plot the other density apart.")
        middles = (drawn.box.low + drawn.box.high) / 2
        return band_maps(drawn.density, [drawn.axis(0), drawn.axis(1)], middles[2:].tolist())
    further = [np.array([0.5])] * (len(drawn.box.low) - 2)
    x, y = (pixel_axis(drawn.basis(a), pixel_count(drawn.basis(a), _MOST_PIXELS)) for a in (0, 1))
    across, up = drawn.box.from_unit(0, x.centres), drawn.box.from_unit(1, y.centres)

    def sliced(density: Estimated) -> Callable[[Floats, Floats], Floats]:
        return lambda u, v: drawn.on_grid(density, u, v, *further).reshape(len(u), len(v))

    values = extremes(sliced(drawn.density), x, y)
    scale: draw.Trace = {"colorbar_title_text": "density", "colorbar_exponentformat": "power"}
    top = float(values.max()) or 1.0
    traces = [draw.heatmap(across, up, values, 0, top, name=drawn.name, **scale)]
    traces += atom_lines(drawn.atoms, room_for(drawn.atoms, drawn.box))
    if truth is not None:
        lines = {"contours": {"coloring": "none"}, "ncontours": 7}
        lines |= {"line_color": draw.BOUND.colour, "line_width": 1.5}
        heights = sliced(truth)(x.centres, y.centres).T
        traces.append(
            {"type": "contour", "x": across, "y": up, "z": heights, "name": other} | lines
        )
    return draw.figure(traces, drawn.axis(0), drawn.axis(1))
