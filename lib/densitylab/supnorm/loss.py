"""The sup-norm distance from an estimate to a known truth, and where it is reached."""

import math
from dataclasses import dataclass, replace

import numpy as np

from densitylab.arrays import Estimated, Floats, density_at, mesh
from densitylab.densities.truth import Truth, require_cube, require_truth
from densitylab.errors import brief
from densitylab.supnorm.fit import SupNormFit
from densitylab.supnorm.piecewise import AxisBasis, Matrix, Piecewise, along_axes, shrinking_first

EDGE_GAP = 1e-13
"""A point this far below a cell edge stands for the limit from that side."""

_LANDMARK_BINS = {1: 2048, 2: 32, 3: 8}
_LINE_BINS = 512
_SLAB = 2**17

_Axis = tuple[Floats, Matrix, Floats]
"""Coordinates along one axis, with a basis and the truth's factors evaluated there."""


@dataclass(frozen=True)
class Peak:
    """The size of the largest error, and a point where it is reached."""

    size: float
    point: tuple[float, ...]

    def __repr__(self) -> str:
        return f"Peak(size={brief(self.size)}, point={brief(self.point)})"


def sup_error(estimate: Estimated, *, truth: Truth) -> Peak:
    """The sup-norm error of an estimate's positive part on the truth's box, and where it lies.

    They come back as the `size` and the `point` of a `Peak`.

    The search follows the truth's peaks and a fit's cells, and may fall a little short. Of any
    other estimate, it can miss a peak that is narrower than its grid.

    Args:
        estimate: A fit, anything else with a `pdf`, or a function of (m, d) points.
        truth: A known density on the cube, the torus or a box of your own.

    Examples:
        >>> import densitylab as dl
        >>> peak = dl.sup_error(lambda points: np.ones(len(points)), truth=dl.known_density("sine"))
        >>> round(peak.size, 3)
        0.2
    """
    require_truth(truth)
    if not truth.sides:
        return Ruler(truth).error(estimate)
    box = truth.box

    def on_cube(points: Floats) -> Floats:
        return box.volume * density_at(estimate, box.stretched(points))

    scaled: Estimated = on_cube
    if isinstance(estimate, SupNormFit) and estimate.d == truth.d:  # it keeps its cells
        low, high = box.to_unit(np.array([estimate.box.low, estimate.box.high]))
        scaled = replace(estimate, box=replace(estimate.box, low=low, high=high))
    peak = Ruler(truth.on_cube).error(scaled)
    point = (float(box.from_unit(axis, np.array(x))) for axis, x in enumerate(peak.point))
    return Peak(peak.size / box.volume, tuple(point))


def with_cell_edges(basis: AxisBasis, x: Floats) -> Floats:
    """Add to sorted coordinates both sides of every cell edge, and points within each cell."""
    edges = np.arange(1, basis.cells) / basis.cells
    within = np.linspace(0, 1, basis.cells * (4 if basis.degree > 1 else 1) + 1)
    return np.unique(np.concatenate([x, within, edges - EDGE_GAP]))


class Ruler:
    """Measures ‖p̂₊ − p*‖_∞ for many estimates of one truth.

    It searches a grid of the truth's landmarks and both sides of the estimate's cell edges. In
    d ≥ 2 it then climbs from the best point along much finer lines, one axis at a time. The result
    is a value that the error really takes, so it can only fall short of the supremum.
    """

    def __init__(self, truth: Truth) -> None:
        require_cube(truth)
        self._truth = truth
        self._bins = _LANDMARK_BINS.get(truth.d, 2)
        self._landmarks: dict[tuple[int, int], Floats] = {}
        self._axes: dict[tuple[int, AxisBasis, tuple[float, float], int], _Axis] = {}

    def error(self, estimate: Estimated) -> Peak:
        """For anything with a `pdf`. Only a fit shows where its cells end."""
        if isinstance(estimate, SupNormFit) and estimate.support == ((0, 1),) * self._truth.d:
            estimate = estimate.candidate.function
        return self.distance(estimate, None)

    def distance(self, estimate: Estimated, other: Piecewise | None) -> Peak:
        """From the estimate to another on the same partition, or to the truth if that is None."""
        grid = [self._axis(estimate, axis, self._bins) for axis in range(self._truth.d)]
        peak = self._search(estimate, other, grid)
        for axis in range(len(grid)) if len(grid) > 1 else ():
            grid[axis] = self._axis(estimate, axis, _LINE_BINS)
            line = [grid[a] if a == axis else _only(grid[a], x) for a, x in enumerate(peak.point)]
            peak = self._search(estimate, other, line)
        return peak

    def _search(self, estimate: Estimated, other: Piecewise | None, grid: list[_Axis]) -> Peak:
        """A large grid goes in slabs across its longest axis, small enough for the cache."""
        lengths = [len(x) for x, _, _ in grid]
        rows = max(1, _SLAB * max(lengths) // math.prod(lengths))
        if rows >= max(lengths):
            return self._peak(estimate, other, grid)
        axis = lengths.index(max(lengths))
        slabs = (
            [*grid[:axis], _part(grid[axis], start, rows), *grid[axis + 1 :]]
            for start in range(0, lengths[axis], rows)
        )
        return max((self._peak(estimate, other, slab) for slab in slabs), key=lambda p: p.size)

    def _peak(self, estimate: Estimated, other: Piecewise | None, grid: list[_Axis]) -> Peak:
        lengths = [len(x) for x, _, _ in grid]
        sizes = estimate.coefficients.shape if isinstance(estimate, Piecewise) else lengths
        order = shrinking_first(sizes, lengths)
        _, matrices, factors = zip(*(grid[axis] for axis in order), strict=True)

        def positive_part(function: Estimated) -> Floats:
            if isinstance(function, Piecewise):
                values = along_axes(matrices, function.coefficients.transpose(order))
                return np.maximum(values, 0, out=values)
            if function is self._truth:
                return self._truth.on_grid([x for x, _, _ in grid]).transpose(order)
            values = density_at(function, mesh([x for x, _, _ in grid]))
            return np.maximum(values, 0).reshape(lengths).transpose(order)

        errors = positive_part(estimate)
        if other is None and self._truth.is_separable:
            errors -= self._truth.combine(factors)
        else:
            errors -= positive_part(other or self._truth)
        place = np.unravel_index(np.abs(errors, out=errors).argmax(), errors.shape)
        point = tuple(float(grid[axis][0][k]) for axis, k in sorted(zip(order, place, strict=True)))
        return Peak(float(errors[place]), point)

    def _axis(self, estimate: Estimated, axis: int, bins: int) -> _Axis:
        if (axis, bins) not in self._landmarks:
            # Finer sets include the coarse one, so that climbing never loses ground.
            sets = [self._truth.landmarks(axis, count) for count in {bins, self._bins}]
            self._landmarks[axis, bins] = np.concatenate(sets)
        basis, side = _cells_of(estimate, axis)
        if (key := (axis, basis, side, bins)) not in self._axes:
            if side == (0, 1):
                x = with_cell_edges(basis, self._landmarks[axis, bins])
            else:  # rounding decides which cell an edge itself falls in, so step off it both ways
                own = side[0] + (side[1] - side[0]) * with_cell_edges(basis, np.array([0.0, 1.0]))
                beside = np.add.outer(own, [-EDGE_GAP, EDGE_GAP]).clip(0, 1)
                x = np.union1d(self._landmarks[axis, bins], beside)
            factors = self._truth.factor_values(axis, x) if self._truth.is_separable else x[None]
            self._axes[key] = x, basis.values(x), factors
        return self._axes[key]


def _cells_of(estimate: Estimated, axis: int) -> tuple[AxisBasis, tuple[float, float]]:
    """An estimate's cells along an axis, and the stretch that they divide."""
    if isinstance(estimate, Piecewise):
        return estimate.bases[axis], (0, 1)
    if isinstance(estimate, SupNormFit) and axis < estimate.d:
        return estimate.candidate.model.bases[axis], estimate.support[axis]
    return AxisBasis(1, 0), (0, 1)


def _only(axis: _Axis, x: float) -> _Axis:
    """Reduce an axis of the grid to one of its coordinates."""
    return _part(axis, int(np.searchsorted(axis[0], x)), 1)


def _part(axis: _Axis, start: int, count: int) -> _Axis:
    (coordinates, matrix, factors), rows = axis, slice(start, start + count)
    return coordinates[rows], matrix[rows], factors[:, rows]
