"""The errors of one estimate of a known truth, in the units of the truth's box."""

import math
import statistics
import time
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, cell_centres, frozen, mesh
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.studies.methods import Method, OnCube
from densitylab.supnorm.loss import Peak, Ruler, with_cell_edges
from densitylab.supnorm.piecewise import Piecewise

LOSSES = ("sup-norm", "L₂", "W₁")

GRID = {1: 4096, 2: 160, 3: 36}
TRANSPORT_GRID = {1: 4096, 2: 32, 3: 12}
"""Points per axis, by dimension: for L₂ (with more where the truth is dense), and for W₁."""

_SECTION_BINS = 512
_MOST_TRACED_CELLS = 1024


class Section(NamedTuple):
    """An estimate's positive part and the truth, along the first axis."""

    x: Floats
    estimate: Floats
    truth: Floats
    cut: tuple[float, ...]
    """The other coordinates, which are those of the truth's highest point."""


class Score(NamedTuple):
    """The errors of an estimate's positive part, in the order of `LOSSES`, and its cost."""

    sup: float
    l2: float
    w1: float
    """After scaling the estimate to mass 1 on the box."""
    seconds: float
    """Processor time for the fit and for its values on the grid."""


class Judge:
    """Scores methods against one truth on a box, in d ≤ 3. It works on the unit cube."""

    def __init__(self, truth: Truth) -> None:
        self._cube, self._box = truth.on_cube, truth.box
        self._ruler = Ruler(self._cube)
        self._edges = [_edges(self._cube, axis) for axis in range(truth.d)]
        self._grid = [(edges[:-1] + edges[1:]) / 2 for edges in self._edges]
        self._volumes = reduce(np.multiply.outer, map(np.diff, self._edges))
        self._truth = self._cube.on_grid(self._grid)

    def score(
        self, method: Method, sample: Floats, *, traced: bool = False
    ) -> tuple[Score, Section | None]:
        """For a sample in the unit cube. The section is there if it is `traced`."""
        start = time.thread_time()
        estimate = method.fit(sample)
        values = _positive_on(self._grid, estimate)
        seconds = time.thread_time() - start
        if not values.any():
            raise InputError("Its estimate is nowhere above 0 on the truth's box.")
        errors, volume = abs(values - self._truth), self._box.volume
        worst = np.unravel_index(errors.argmax(), errors.shape)
        on_grid = Peak(float(errors[worst]), tuple(map(np.take, self._grid, worst, strict=True)))
        peak = max(self._ruler.error(estimate), on_grid, key=lambda each: each.size)
        l2 = math.sqrt(np.sum(errors**2 * self._volumes) / volume)
        score = Score(peak.size / volume, l2, self._w1(values), seconds)
        return score, self._section(estimate, peak) if traced else None

    def _w1(self, values: Floats) -> float:
        """Each cell's mass sits at its centre. Only the difference from the truth has to move."""
        side = TRANSPORT_GRID[values.ndim]
        ours, true = values * self._volumes, self._truth * self._volumes
        surplus = ours / ours.sum() - true / true.sum()
        for axis, x in enumerate(self._grid):
            surplus = np.add.reduceat(surplus, np.searchsorted(x, np.arange(side) / side), axis)
        surplus = surplus.ravel()
        widths = self._box.high - self._box.low
        if values.ndim == 1:  # the area between the two distribution functions
            return float(abs(surplus.cumsum()).mean() * widths[0])
        gives, takes = surplus > 0, surplus < 0
        if not (gives.any() and takes.any()):
            return 0.0
        # `wasserstein` knows only the cube, and a box may be longer on one side.
        import ot
        from scipy.spatial.distance import cdist

        centres = cell_centres(side, d=values.ndim) * widths / widths.max()
        source, target = (surplus[cells] / surplus[cells].sum() for cells in (gives, takes))
        cost = ot.emd2(source, target, cdist(centres[gives], centres[takes]), numItermax=10**9)
        return float(cost * surplus[gives].sum() * widths.max())

    @cached_property
    def _cut(self) -> list[float]:
        """The coordinates after the first of the highest point, or of a plateau's middle."""
        grid = [self._cube.landmarks(axis, 32) for axis in range(self._cube.d)]
        values = self._cube.on_grid(grid)
        places = np.nonzero(values == values.max())
        return [x[statistics.median_low(k)] for x, k in zip(grid[1:], places[1:], strict=True)]

    def _section(self, estimate: OnCube, peak: Peak) -> Section:
        x = np.union1d(self._cube.landmarks(0, _SECTION_BINS), peak.point[:1])
        if isinstance(estimate, Piecewise) and estimate.bases[0].cells <= _MOST_TRACED_CELLS:
            x = with_cell_edges(estimate.bases[0], x)
        line, box = [x, *np.reshape(self._cut, (-1, 1))], self._box
        return Section(
            frozen(box.from_unit(0, x)),
            frozen(_positive_on(line, estimate).ravel() / box.volume),
            frozen(self._cube.on_grid(line).ravel() / box.volume),
            tuple(box.from_unit(axis, line[axis]).item() for axis in range(1, len(line))),
        )


def _edges(truth: Truth, axis: int) -> Floats:
    """Of equal cells, each cut into as many parts as it holds twice the average mass."""
    equal = np.linspace(0, 1, GRID[truth.d] + 1)
    sides = [(np.zeros(1), np.ones(1))] * truth.d
    sides[axis] = equal[:-1], equal[1:]
    parts = np.ceil(truth.box_masses(sides).ravel() * GRID[truth.d] / 2).clip(min=1)
    return np.interp(np.arange(parts.sum() + 1), np.r_[0, parts.cumsum()], equal)


def _positive_on(grid: Sequence[Floats], estimate: OnCube) -> Floats:
    if isinstance(estimate, Piecewise):
        return np.maximum(estimate.on_grid(grid), 0)
    return np.maximum(estimate(mesh(grid)), 0).reshape([len(x) for x in grid])
