"""An estimate's error, split into approximation and noise, and maps that lose none of its peaks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.densities.truth import Truth
from densitylab.supnorm.averaged.smoother import averaged_means, from_means
from densitylab.supnorm.distribution import positive_mass
from densitylab.supnorm.loss import EDGE_GAP, Peak, Ruler, with_cell_edges
from densitylab.supnorm.model import AxisWindows
from densitylab.supnorm.one_model import Candidate, fit_models
from densitylab.supnorm.piecewise import AxisBasis, Piecewise, along_axes

_SCALES = 10.0 ** np.arange(3, 16)

_BLOCK = 1024
"""About this many points along each axis are evaluated at once."""


class Fields(NamedTuple):
    """Values on a grid. error = estimate − truth = approximation + noise."""

    truth: Floats
    estimate: Floats
    error: Floats
    approximation: Floats
    noise: Floats


class Maps(NamedTuple):
    """Pixels centred at (x[i], y[k]), each with its value that lies furthest from 0."""

    x: Floats
    y: Floats
    truth: Floats
    estimate: Floats
    error: Floats


@dataclass(frozen=True, eq=False)
class ErrorSplit:
    """p̂ − p* = (p̄ − p*) + (p̂ − p̄), where p̄ is the same fit to the true masses of the windows.

    So p̄ is what an endless sample would give on this partition. Both fits are positive parts.
    """

    truth: Truth
    estimate: Piecewise
    noiseless: Piecewise
    error: Peak
    approximation: Peak
    noise: Peak
    worst_point: tuple[float, ...]
    """`error.point` in few decimals: in the same cell, and with the same error to three digits."""

    @property
    def is_below_an_edge(self) -> bool:
        """Whether the largest error is approached from below a cell's edge, where the fit jumps."""
        point = np.array(self.error.point)
        return _cell(self.estimate, point) != _cell(self.estimate, point + 2 * EDGE_GAP)

    def on_grid(self, grid: Sequence[Floats]) -> Fields:
        truth = self.truth.on_grid(grid)
        estimate, noiseless = (
            np.maximum(f.on_grid(grid), 0) for f in (self.estimate, self.noiseless)
        )
        return Fields(truth, estimate, estimate - truth, noiseless - truth, estimate - noiseless)

    def maps(self, counts: Sequence[int], further: Sequence[float] = ()) -> Maps:
        """`counts` pixels along the first two axes, with any other coordinates at `further`."""
        x, y = (
            pixel_axis(basis, count, np.append(self.truth.landmarks(axis, count), worst))
            for axis, (basis, count, worst) in enumerate(
                zip(self.estimate.bases, counts, self.error.point, strict=False)
            )
        )

        def on_grid(across: Floats, upward: Floats) -> Floats:
            grid = [across, upward, *np.reshape(further, (-1, 1))]
            truth, estimate = self.truth.on_grid(grid), np.maximum(self.estimate.on_grid(grid), 0)
            return np.stack([truth, estimate, estimate - truth]).reshape(3, len(across), -1)

        return Maps(x.centres, y.centres, *extremes(on_grid, x, y))


def split_error(candidate: Candidate, truth: Truth) -> ErrorSplit:
    model, estimate = candidate.model, candidate.function
    masses = truth.box_masses([axis.intervals for axis in model.windows])
    noiseless = estimate if model.is_zero else fit_models([model], [masses])[0].function
    return _split(estimate, noiseless, truth)


def split_averaged_error(estimate: Piecewise, degrees: tuple[int, ...], truth: Truth) -> ErrorSplit:
    """For an averaged fit, p̄ is the same smoother at the same width, on the steps' true masses."""
    steps = [basis.cells for basis in estimate.bases]
    masses = truth.box_masses([AxisWindows(count, 1.0, 1).intervals for count in steps])
    means = averaged_means(masses * masses.size, degrees, (False,) * len(steps))
    smooth = Piecewise(estimate.bases, along_axes(list(map(from_means, steps)), means))
    scaled = smooth.coefficients / positive_mass(smooth, points=2**12)
    return _split(estimate, Piecewise(estimate.bases, scaled), truth)


def _split(estimate: Piecewise, noiseless: Piecewise, truth: Truth) -> ErrorSplit:
    ruler = Ruler(truth)
    approximation = ruler.error(noiseless)
    if approximation.size < 1e-9:  # the cells' polynomials hold the truth, but for rounding
        approximation = Peak(0.0, approximation.point)
    peaks = ruler.error(estimate), approximation, ruler.distance(estimate, noiseless)
    return ErrorSplit(truth, estimate, noiseless, *peaks, _shortened(peaks[0], estimate, truth))


def _shortened(peak: Peak, estimate: Piecewise, truth: Truth) -> tuple[float, ...]:
    """Rounding to the nearest decimal would carry a point just below an edge into the next cell."""
    point, cell = np.array(peak.point), _cell(estimate, np.array(peak.point))
    for axis, exact in enumerate(peak.point):
        trials = np.tile(point, (2 * len(_SCALES), 1))
        trials[:, axis] = _decimals_beside(exact)
        sizes = abs(np.maximum(estimate(trials), 0) - truth.pdf(trials))
        alike = (
            trial
            for trial, size in zip(trials, sizes, strict=True)
            if f"{size:.3g}" == f"{peak.size:.3g}" and _cell(estimate, trial) == cell
        )
        point = next(alike, point)
    return tuple(point.tolist())


def _decimals_beside(x: float) -> Floats:
    """The two decimals on either side of x, the nearer first, with ever more digits."""
    nearer = np.round(x * _SCALES)
    other = nearer + np.sign(x * _SCALES - nearer)
    return (np.array([nearer, other]) / _SCALES).T.ravel().clip(0, 1)


def _cell(function: Piecewise, point: Floats) -> list[int]:
    located = zip(function.bases, point[:, None], strict=True)
    return [basis.locate(x)[0].item() for basis, x in located]


class PixelAxis(NamedTuple):
    """Equal pixels on [0, 1], and the sorted points at which they are searched."""

    centres: Floats
    points: Floats
    starts: Ints
    """The index of each pixel's first point."""

    def blocks(self) -> Iterator[tuple[Floats, Ints]]:
        """The points and the starts of runs of whole pixels."""
        step = max(1, _BLOCK * len(self.starts) // len(self.points))
        runs = np.split(self.points, self.starts[step::step])
        for k, points in enumerate(runs):
            starts = self.starts[k * step : (k + 1) * step]
            yield points, starts - starts[0]


def pixel_axis(basis: AxisBasis, count: int, landmarks: Sequence[float] | Floats = ()) -> PixelAxis:
    """Pixels searched at their ends and centres, beside every cell edge and at the landmarks."""
    edges, centres = np.arange(count + 1) / count, (np.arange(count) + 0.5) / count
    points = with_cell_edges(basis, np.r_[edges, centres, edges[1:-1] - EDGE_GAP, landmarks])
    return PixelAxis(centres, points, np.searchsorted(points, edges[:-1]))


def extremes(on_grid: Callable[[Floats, Floats], Floats], x: PixelAxis, y: PixelAxis) -> Floats:
    """In each pixel, the value furthest from 0. `on_grid` gives arrays of shape (…, x, y)."""

    def block(across: tuple[Floats, Ints], upward: tuple[Floats, Ints]) -> Floats:
        # Across rows, this loop takes a sixth of the time of `reduceat`.
        strips = np.split(on_grid(across[0], upward[0]), across[1][1:], axis=-2)
        low, high = (
            pick.reduceat(np.stack([pick.reduce(s, axis=-2) for s in strips], -2), upward[1], -1)
            for pick in (np.minimum, np.maximum)
        )
        return np.where(high >= -low, high, low)

    return np.block([[block(across, upward) for upward in y.blocks()] for across in x.blocks()])
