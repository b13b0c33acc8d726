"""Factors with no closed form. Their values are exact, and their masses come from a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from densitylab.arrays import Floats, block_means
from densitylab.densities.factors import Factor, Intervals, derivative, without_artefacts
from densitylab.densities.shape import Coordinates, Shape
from densitylab.errors import InputError
from densitylab.wavelets.series import Series, project

CELLS = {1: 2**16, 2: 2**9}
"""Along each axis of a table, by its dimension."""

_BESIDE, _FINEST = 1e-12, 2**41
_LINES = np.array([[0.2137, 0.2371], [0.7713, 0.8317]])
"""Points that no one would choose, through which more lines are searched in two dimensions."""
_PROBE = 0.382
"""How far from one entry of a table to the next it is checked against the function."""
_MOST_MISFIT, _MOST_EXCESS = 0.05, 0.4
"""What a table may miss: a share of the mass in all, and of the height at one point."""
_NO_FLOOR = 1e-6
_LEAST_HEIGHT, _MOST_HEIGHT = 1e-250, 1e250


@dataclass(frozen=True, eq=False)
class Tabulated(Factor):
    """A function on the unit interval or square, divided by its mass."""

    function: Callable[[Coordinates], Floats]
    cells: Floats
    """Its values at the centres of equal cells."""
    marks: tuple[tuple[float, ...], ...]
    """For each axis, the coordinates of its peak and of any abrupt changes."""
    tips: tuple[float, ...] = ()
    """Values that it tends to at the marks and the edges."""

    @property
    def d(self) -> int:
        return self.cells.ndim

    @cached_property
    def mass(self) -> float:
        return float(self.cells.mean())

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A floor that is tiny beside the height may be rounding, and is given as 0."""
        edges = [np.array([0.0, *marks, 1.0]) for marks in self.marks]
        fine = [np.r_[each, _centres(len(self.cells))] for each in edges]
        grids = [[*fine[:k], edges[k], *fine[k + 1 :]] for k in range(self.d)]
        values = [np.append(self.cells, self.tips) / self.mass, *map(self.on_grid, grids)]
        low, high = float(min(map(np.min, values))), float(max(map(np.max, values)))
        return low if low > _NO_FLOOR * high else 0.0, high

    @property
    def height(self) -> float:
        return self.bounds[1]

    def singular_along(self, axis: int) -> tuple[float, ...]:
        return self.marks[axis]

    def at(self, points: Floats) -> Floats:
        return self.function(list(points.T)) / self.mass

    def on_grid(self, grid: Sequence[Floats]) -> Floats:
        return self.function(np.ix_(*grid)) / self.mass

    def cell_averages(self, resolution: int) -> Floats:
        if 2**resolution <= len(self.cells):
            return block_means(self.cells, 2**resolution) / self.mass
        values = self.on_grid([_centres(2**resolution)] * self.d)
        return values / values.mean()

    def series(self, wavelet: str) -> Series:
        if wavelet not in self._series:
            whole = project(self.cells / self.mass, wavelet=wavelet)
            # On the finest levels, a smooth wavelet would see the table's steps.
            smooth = without_artefacts(whole.truncated(whole.levels - 1))
            self._series[wavelet] = whole if wavelet == "haar" else smooth
        return self._series[wavelet]

    @cached_property
    def _series(self) -> dict[str, Series]:
        return {}

    def _derivative(self, x: Floats, order: int) -> Floats:
        return derivative(lambda at: self.function([at]), x, order)

    def _primitive(self, x: Floats) -> Floats:
        place = x * len(self.cells)
        whole = np.minimum(place.astype(np.intp), len(self.cells) - 1)
        return (self._sums[whole] + (place - whole) * self.cells[whole]) / len(self.cells)

    @cached_property
    def _sums(self) -> Floats:
        return np.r_[0, self.cells.cumsum()]

    @property
    def singular_points(self) -> tuple[float, ...]:
        return self.marks[0]


class TabulatedPair(Tabulated):
    """One on the square that is no product."""

    def masses(self, intervals: Intervals) -> Floats:
        """Within a cell, mass accrues along a monotone cubic, so narrow boxes are accurate too."""
        masses = self.cells / self.cells.sum()
        for starts, ends in intervals:  # each pass takes the first axis and moves it to the end
            below = _accrued(masses, np.clip([starts, ends], 0, 1))
            masses = np.maximum(below[1] - below[0], 0).T
        return masses

    def marginal(self, axes: Sequence[int]) -> Factor:
        if len(axes) == self.d:
            return self
        means = self.cells.mean(axis=1 - axes[0])
        joined = partial(_joined, means)
        return Tabulated(joined, joined([_centres(CELLS[1])]), ((),))

    def draw(self, n: int, copies: int, rng: np.random.Generator) -> Floats:
        """A point's three numbers pick its cell, and its place within that."""
        uniform, side = rng.random((n * copies, 3)), len(self.cells)
        cell = np.searchsorted(self._sums, uniform[:, 0] * self._sums[-1], side="right") - 1
        corners = np.column_stack(np.divmod(np.minimum(cell, side**2 - 1), side))
        return ((corners + uniform[:, 1:]) / side).reshape(n, 2 * copies)


def _accrued(masses: Floats, x: Floats) -> Floats:
    """The mass below each x along the first axis, in each column."""
    from scipy.interpolate import PchipInterpolator

    sums, place = np.pad(masses.cumsum(axis=0), [(1, 0), (0, 0)]), x * len(masses)
    if not (place % 1).any():
        return sums[place.astype(np.intp)]
    with np.errstate(all="ignore"):  # where the density underflows
        return PchipInterpolator(np.arange(len(sums)), sums)(place)


def _joined(values: Floats, coordinates: Coordinates) -> Floats:
    return np.interp(coordinates[0], _centres(len(values)), values)


def _centres(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def tabulate(shape: Shape) -> Tabulated:
    """The factor of a shape with one axis or two. One that a table cannot follow is refused."""
    d = len(shape.axes)
    centres = _centres(CELLS[d])
    cells = shape.checked(np.ix_(*[centres] * d))
    highest = centres[list(np.unravel_index(cells.argmax(), cells.shape))]
    lines = np.vstack([highest, *(_LINES if d > 1 else ())])
    turns = [shape.turns(k, lines) for k in range(d)]
    if d == 1:
        shape = shape.mended(turns[0])
        cells = shape([centres]) if shape.holes else cells
    special = np.ix_(*(np.r_[0, turns[k], lines[:, k], 1] for k in range(d)))
    shape.require_no_pole(special)
    peak = _climb(shape, highest, 1 / CELLS[d])
    marks = [_off_the_edges(np.append(_both_sides(turns[k]), peak[k])) for k in range(d)]
    _require_resolved(shape, cells, [np.r_[0, marks[k], lines[:, k], 1] for k in range(d)])
    kind = TabulatedPair if d > 1 else Tabulated
    tips = tuple(shape.tips(special).tolist())
    return kind(shape, cells, tuple(tuple(each.tolist()) for each in marks), tips)


def _both_sides(turns: Floats) -> Floats:
    distinct = turns[np.diff(turns, prepend=-1) > _BESIDE]
    return np.add.outer(distinct, [-_BESIDE, _BESIDE]).clip(0, 1)


def _off_the_edges(x: Floats) -> Floats:
    """Clear of every dyadic cell's edge. Just below one, a shape has the value from above it."""
    return np.unique((np.floor(np.minimum(x * _FINEST, _FINEST - 1)) + 0.5) / _FINEST)


def _climb(shape: Shape, point: Floats, reach: float) -> Floats:
    """To the top of the peak within `reach` of the point, on ever finer grids."""
    while reach > _BESIDE:
        grid = np.add.outer(point, reach * np.linspace(-1, 1, 33)).clip(0, 1)
        values = shape(np.meshgrid(*grid, indexing="ij", sparse=True))
        point = grid[range(len(point)), np.unravel_index(values.argmax(), values.shape)]
        if np.ptp(values) <= 1e-4 * values.max():
            break
        reach /= 16
    return point


def _require_resolved(shape: Shape, cells: Floats, marks: list[Floats]) -> None:
    side, d = len(cells), cells.ndim

    def too_spiky(grid: Sequence[Floats], misfit: Floats) -> InputError:
        return InputError(
            f"{shape.called} changes too fast to follow near "
            f"{shape.where(np.ix_(*grid), misfit.argmax())}: it is unbounded there, or has detail "
            f"finer than about 1/{side // 4:,} of its range. Make that peak or wave wider."
        )

    marked = shape.checked(np.ix_(*marks), cells.max())
    height = max(marked.max(), cells.max())
    if height < _LEAST_HEIGHT:
        raise InputError(f"{shape.called} is 0, or too small to compute, all over its range.")
    if height > _MOST_HEIGHT:
        raise InputError(f"{shape.called} is too large to compute with. Divide it by a constant.")
    # At a mark, its value should be near those of the table's entries around it.
    below = [np.floor(x * side - 1.5).astype(int) for x in marks]
    around = [
        cells[np.ix_(*((k + step).clip(0, side - 1) for k, step in zip(below, steps, strict=True)))]
        for steps in np.ndindex((4,) * d)
    ]
    excess = np.maximum(marked - np.max(around, axis=0), np.min(around, axis=0) - marked)
    if excess.max() > _MOST_EXCESS * height:
        raise too_spiky(marks, excess)
    # Between its entries, the table's straight lines should follow the function.
    between, guess = [_centres(side)[:-1] + _PROBE / side] * d, cells
    for _ in range(d):
        guess = (guess[:-1] + _PROBE * np.diff(guess, axis=0)).T
    misfit = abs(shape(np.ix_(*between)) - guess)
    if misfit.sum() > _MOST_MISFIT * cells.sum():
        raise too_spiky(between, misfit)
