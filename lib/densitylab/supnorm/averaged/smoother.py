"""Polynomial fits on the cells of a partition, averaged over its shifts.

An axis is cut into equal steps. A cell is `SHIFTS` steps wide, and one starts at every step, so
the cells make up `SHIFTS` shifted partitions.
"""

from functools import lru_cache

import numpy as np
from scipy import sparse

from densitylab.arrays import Floats
from densitylab.supnorm.piecewise import Basis, Matrix, along_axes, quickest

SHIFTS = 8

SHORTEST_FIT = 6
"""A cell that the box cuts down to fewer steps than this is fitted on this many."""

FLOOR = 0.12
"""The share of its own height that is added to the pilot, to keep the ratio to it steady."""


def averaged_means(histogram: Floats, degrees: tuple[int, ...]) -> Floats:
    """The estimate's mean on each step, from the histogram's.

    With A_r the average of the fits of degree r, and the pilot g = (A_{r−1} histogram)₊ + floor,
    it is g · A_r(histogram / g), scaled to the histogram's mass. Correcting a pilot by a factor
    keeps the height of peaks that a single fit would flatten.
    """

    def average(values: Floats, lower: int) -> Floats:
        axes = zip(values.shape, degrees, strict=True)
        return along_axes([smoother(steps, max(r - lower, 0)) for steps, r in axes], values)

    pilot = np.maximum(average(histogram, 1), 0)
    pilot += FLOOR * pilot.max()
    product = pilot * average(histogram / pilot, 0)
    return product * (histogram.sum() / product.sum())


@lru_cache(maxsize=128)
def smoother(steps: int, degree: int) -> Matrix:
    """A_r along one axis, as a matrix from means on the steps to means on the steps."""
    if steps <= 4 * SHIFTS:
        return _cell_by_cell(steps, degree)
    # Away from the ends every row is the same, so a short axis has all the rows there are.
    short = sparse.csr_array(smoother(4 * SHIFTS, degree))
    place = np.arange(steps)
    source = np.minimum(place, 2 * SHIFTS) + np.maximum(place - (steps - 2 * SHIFTS), 0)
    rows = short[source]
    columns = rows.indices + np.repeat(place - source, np.diff(rows.indptr))
    return quickest(sparse.csr_array((rows.data, columns, rows.indptr), (steps, steps)))


def _cell_by_cell(steps: int, degree: int) -> Floats:
    """Both in its least-squares fit and in the average, a cell counts most at its middle."""
    total, weight = np.zeros((steps, steps)), np.zeros(steps)
    for start in range(1 - SHIFTS, steps):
        low, high = min(start, steps - SHORTEST_FIT), max(start + SHIFTS, SHORTEST_FIT)
        used = np.arange(max(low, 0), min(high, steps))
        fit = _weighted_fit(tuple(_taper(used, low, high)), degree)
        share = _taper(used, start, start + SHIFTS)
        total[np.ix_(used, used)] += share[:, None] * fit
        weight[used] += share
    return total / weight[:, None]


@lru_cache(maxsize=256)
def _weighted_fit(weights: tuple[float, ...], degree: int) -> Floats:
    """The matrix that takes means on equal steps to those of their least-squares polynomial."""
    edges, root = np.linspace(0, 1, len(weights) + 1), np.sqrt(weights)
    design = np.asarray(Basis(1, degree).integrals(edges[:-1], edges[1:]))
    return design @ np.linalg.pinv(design * root[:, None]) * root


def _taper(steps: np.ndarray, start: int, end: int) -> Floats:
    """A parabola over the steps from `start` to `end`, and 0 on the others."""
    return np.maximum((steps + 0.5 - start) * (end - steps - 0.5), 0)
