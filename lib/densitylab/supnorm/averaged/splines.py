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
    return _three_in_a_row(np.tile(_IN_LEGENDRE, (cells, 1)), np.repeat(np.arange(cells), 3))


@lru_cache(maxsize=64)
def from_means(cells: int) -> Matrix:
    """The matrix that takes a function's cell means to spline coefficients: exact for quadratics.

    A coefficient is (8 × a mean − its two neighbours)/6, with means past the ends extrapolated.
    """
    sharpen = np.array([-1, 8, -1]) / 6
    extended = np.vstack([[[6, -8, 3], [3, -3, 1]], np.eye(3)])
    entries = np.tile(sharpen, (cells + 2, 1))
    entries[:2] = sharpen @ extended[:3], sharpen @ extended[1:4]
    entries[-2:] = np.flip(entries[:2])
    return quickest(_three_in_a_row(entries, np.clip(np.arange(cells + 2) - 2, 0, cells - 3)))


def _three_in_a_row(entries: Floats, firsts: Ints) -> sparse.csr_array:
    """The matrix whose rows hold three neighbouring entries, from the columns `firsts` on."""
    columns = firsts[:, None] + np.arange(3)
    return sparse.csr_array((entries.ravel(), columns.ravel(), 3 * np.arange(len(firsts) + 1)))
