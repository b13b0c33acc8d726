"""The sup-norm distance from an estimate to a known truth, and where it is reached."""

from dataclasses import dataclass

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.supnorm.piecewise import Basis, Matrix, Piecewise, along_axes

_LANDMARK_BINS = {1: 2048, 2: 32, 3: 8}
_LINE_BINS = 512

_Axis = tuple[Floats, Matrix, Floats]
"""Coordinates along one axis, with a basis and the truth's factors evaluated there."""


@dataclass(frozen=True)
class Peak:
    """The size of the largest error, and a point where it is reached."""

    size: float
    point: tuple[float, ...]


def with_cell_edges(basis: Basis, x: Floats) -> Floats:
    """Add to sorted coordinates both sides of every cell edge, and points within each cell."""
    edges = np.arange(1, basis.cells) / basis.cells
    within = np.linspace(0, 1, basis.cells * (1 + 3 * (basis.degree > 1)) + 1)
    return np.unique(np.concatenate([x, within, edges - 1e-13]))


class Ruler:
    """Measures ‖p̂₊ − p*‖_∞ for many estimates of one truth.

    It searches a grid of the truth's landmarks and both sides of the estimate's cell edges. In
    d ≥ 2 it then climbs from the best point along much finer lines, one axis at a time. The result
    is a value that the error really takes, so it can only fall short of the supremum.
    """

    def __init__(self, truth: Density) -> None:
        self._truth = truth
        self._bins = _LANDMARK_BINS.get(truth.d, 2)
        self._landmarks: dict[tuple[int, int], Floats] = {}
        self._axes: dict[tuple[int, Basis, int], _Axis] = {}

    def error(self, estimate: Piecewise) -> Peak:
        return self.distance(estimate, None)

    def distance(self, estimate: Piecewise, other: Piecewise | None) -> Peak:
        """From the estimate to another on the same partition, or to the truth if that is None."""
        grid = [self._axis(a, basis, self._bins) for a, basis in enumerate(estimate.bases)]
        peak = self._search(estimate, other, grid)
        for axis in range(len(grid)) if len(grid) > 1 else ():
            grid[axis] = self._axis(axis, estimate.bases[axis], _LINE_BINS)
            line = [grid[a] if a == axis else _only(grid[a], x) for a, x in enumerate(peak.point)]
            peak = self._search(estimate, other, line)
        return peak

    def _search(self, estimate: Piecewise, other: Piecewise | None, grid: list[_Axis]) -> Peak:
        coordinates, matrices, factors = zip(*grid, strict=True)
        errors = np.maximum(along_axes(matrices, estimate.coefficients), 0)
        if other is None:
            errors -= self._truth.combine(factors)
        else:
            errors -= np.maximum(along_axes(matrices, other.coefficients), 0)
        place = np.unravel_index(np.abs(errors, out=errors).argmax(), errors.shape)
        point = tuple(float(x[k]) for x, k in zip(coordinates, place, strict=True))
        return Peak(float(errors[place]), point)

    def _axis(self, axis: int, basis: Basis, bins: int) -> _Axis:
        if (axis, bins) not in self._landmarks:
            # Finer sets include the coarse one, so that climbing never loses ground.
            sets = [self._truth.landmarks(axis, count) for count in {bins, self._bins}]
            self._landmarks[axis, bins] = np.concatenate(sets)
        if (axis, basis, bins) not in self._axes:
            x = with_cell_edges(basis, self._landmarks[axis, bins])
            self._axes[axis, basis, bins] = x, basis.values(x), self._truth.factor_values(axis, x)
        return self._axes[axis, basis, bins]


def _only(axis: _Axis, x: float) -> _Axis:
    """Reduce an axis of the grid to one of its coordinates."""
    coordinates, matrix, factors = axis
    k = int(np.searchsorted(coordinates, x))
    return coordinates[k : k + 1], matrix[k : k + 1], factors[:, k : k + 1]
