"""Between wavelet series and values on the 2^{ld} equal cells of the unit cube."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_floats
from densitylab.errors import InputError
from densitylab.wasserstein.basis import Basis, interpolation_constants, offset, unit_integrals
from densitylab.wasserstein.series import Series


def cell_centres(side: int, *, d: int) -> Floats:
    """The centres of the side^d cells, as rows in the order of `ravel`."""
    return (np.indices((side,) * d).reshape(d, -1).T + 0.5) / side


def cell_averages(series: Series, *, resolution: int) -> Floats:
    """The exact mean of `series` on each of (2^resolution,)*d cells."""
    d = series.basis.d
    levels = max(series.basis.check_levels("resolution", resolution), series.levels)
    fine = _overlap(series.basis, series.truncated(levels).scaling, -1) * 2 ** (levels * d / 2)
    grouped = fine.reshape((1 << resolution, 1 << (levels - resolution)) * d)
    return grouped.mean(axis=tuple(range(1, 2 * d, 2)))


def project(values: ArrayLike, *, wavelet: str = "db4", periodic: bool = True) -> Series:
    """K_l, exactly, of the step function with these `values`, of shape (2^l,)*d."""
    cells = as_floats("values", values)
    basis = Basis(wavelet, cells.ndim, periodic)
    levels = len(cells).bit_length() - 1
    if levels < 0 or cells.shape != (1 << levels,) * basis.d:
        raise InputError(f"values must have one power of two as every side, not {cells.shape}.")
    basis.check_levels("the base-2 logarithm of the side", levels)
    return Series.from_scaling(basis, _overlap(basis, cells, 1) / np.sqrt(cells.size))


def expand(pdf: Callable[[Floats], ArrayLike], *, basis: Basis) -> Series:
    """The series of any function, by the midpoint rule on the finest grid that fits in memory.

    `pdf` maps (m, d) points to m values. The grid has 2^⌊18/d⌋ cells a side, which is accurate
    for smooth functions up to d = 3 and coarse beyond.
    """
    side = 1 << basis.max_levels
    values = as_floats("The result of pdf", pdf(cell_centres(side, d=basis.d)))
    if values.size != side**basis.d:
        raise InputError(f"pdf must return one value per point, not shape {values.shape}.")
    cells = values.reshape((side,) * basis.d)
    return project(cells, wavelet=basis.wavelet, periodic=basis.periodic)


def value_range(series: Series) -> tuple[float, float]:
    """Bounds low ≤ f ≤ high. They are attained with Haar, and otherwise loosen as d grows.

    At a fine level, f is close to the multilinear interpolant of its scaling coefficients. The two
    are exchanged one axis at a time, each at the price of that axis's second differences.
    """
    basis = series.basis
    if basis.wavelet == "haar" or not series.levels:
        values, error = series.scaling, 0.0
    else:
        values = series.truncated(min(basis.max_levels, series.levels + 6)).scaling
        growth, curvature = interpolation_constants(basis.wavelet)
        bends = [
            np.abs(np.roll(values, 1, axis) - 2 * values + np.roll(values, -1, axis)).max()
            for axis in range(basis.d)
        ]
        error = curvature * np.sort(bends)[::-1] @ growth ** np.arange(basis.d)
    scale = np.sqrt(values.size)
    return float(scale * (values.min() - error)), float(scale * (values.max() + error))


def _overlap(basis: Basis, array: Floats, direction: int) -> Floats:
    """Apply the matrix of ∫_cell φ_lk along every axis: cells to k for 1, k to cells for -1."""
    weights = unit_integrals(basis.wavelet)
    shifts = direction * (offset(basis.wavelet) - np.arange(len(weights)))
    for axis in range(basis.d):
        array = reduce(
            np.add, [w * np.roll(array, s, axis) for w, s in zip(weights, shifts, strict=True)]
        )
    return array
