"""Quadratic splines, which turn means over small cells into a smooth function."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.piecewise import Basis, Matrix, quickest

_IN_LEGENDRE = np.array([[2, 8, 2], [-3, 0, 3], [1, -2, 1]]) / 12
"""The three B-splines that meet a cell (columns), in that cell's Legendre polynomials (rows)."""


@dataclass(frozen=True)
class Splines(Basis):
    """Along one axis: the quadratic B-splines on `cells` equal cells."""

    degree: int = 2

    @property
    def size(self) -> int:
        return self.cells + 2

    @property
    def stride(self) -> int:
        return 1

    def locate(self, x: Floats) -> tuple[Ints, Floats]:
        cell, values = super().locate(x)
        return cell, values @ _IN_LEGENDRE

    def integrals(self, starts: Floats, ends: Floats) -> Matrix:
        by_cell = sparse.csr_array(Basis(self.cells, 2).integrals(starts, ends))
        return quickest(by_cell @ _to_legendre(self.cells))


@lru_cache(maxsize=64)
def _to_legendre(cells: int) -> sparse.csr_array:
    columns = np.repeat(np.arange(cells), 3)[:, None] + np.arange(3)
    entries = np.tile(_IN_LEGENDRE.ravel(), cells), columns.ravel(), 3 * np.arange(3 * cells + 1)
    return sparse.csr_array(entries, (3 * cells, cells + 2))


@lru_cache(maxsize=64)
def from_means(cells: int) -> Matrix:
    """The matrix that takes a function's cell means to spline coefficients: exact for quadratics.

    A coefficient is (8 × a mean − its two neighbours)/6, with means past the ends extrapolated.
    """
    extended = sparse.lil_array(sparse.eye_array(cells + 4, cells, k=-2))
    beyond = np.array([[6.0, -8.0, 3.0], [3.0, -3.0, 1.0]])
    extended[:2, :3], extended[-2:, -3:] = beyond, np.flip(beyond)
    sharpen = sparse.diags_array(
        [-1 / 6, 8 / 6, -1 / 6], offsets=[0, 1, 2], shape=(cells + 2, cells + 4)
    )
    return quickest(sharpen @ extended.tocsr())
