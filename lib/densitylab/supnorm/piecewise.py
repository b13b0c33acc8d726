"""Piecewise polynomials on a regular partition of the unit cube (Maillard, Definition 4)."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse

from densitylab.arrays import Floats, Ints

type Matrix = Floats | sparse.csr_array

_DENSE_ENTRIES = 2**14
"""Up to this size a dense product is quicker than a sparse one."""


def quickest(matrix: Matrix) -> Matrix:
    """The matrix as dense or as sparse, whichever multiplies sooner."""
    rows, columns = matrix.shape
    stored = sparse.csr_array(matrix)
    return stored.toarray() if rows * columns <= _DENSE_ENTRIES else stored


def along_axes(matrices: Sequence[Matrix], tensor: Floats) -> Floats:
    """Apply one matrix to each axis of a tensor."""
    for matrix in matrices:
        tensor = along_first_axis(matrix, tensor)
    return tensor.reshape([matrix.shape[0] for matrix in matrices])


def shrinking_first(before: Sequence[int], after: Sequence[int]) -> tuple[int, ...]:
    """The order of axes that keeps partial results smallest, on the way between two shapes."""
    return tuple(sorted(range(len(before)), key=lambda axis: after[axis] / before[axis]))


def along_first_axis(matrix: Matrix, tensor: Floats) -> Floats:
    """Apply a matrix to a tensor's first axis and move that axis last. Only the order is kept."""
    columns = tensor.reshape(matrix.shape[1], -1)
    return np.dot(columns.T, matrix.T) if isinstance(matrix, np.ndarray) else (matrix @ columns).T


@cache
def _primitives(degree: int) -> Floats:
    """Of the Legendre polynomials (columns), in those of one degree more (rows)."""
    return np.asarray(legendre.legint(np.eye(degree + 1)), dtype=float)


@dataclass(frozen=True)
class AxisBasis:
    """Along one axis: the Legendre polynomials up to `degree` on each of `cells` equal cells."""

    cells: int
    degree: int

    @property
    def size(self) -> int:
        return self.cells * (self.degree + 1)

    @property
    def stride(self) -> int:
        """How far apart the first coefficients of two neighbouring cells are."""
        return self.degree + 1

    def locate(self, x: Floats) -> tuple[Ints, Floats]:
        """Each point's cell, and the values there of that cell's polynomials: (m, degree + 1)."""
        cell = np.clip((x * self.cells).astype(np.intp), 0, self.cells - 1)
        within = 2 * (x * self.cells - cell) - 1
        return cell, np.asarray(legendre.legvander(within, self.degree), dtype=float)

    def values(self, x: Floats) -> Matrix:
        """The matrix that takes coefficients to values at x."""
        cell, values = self.locate(x)
        return self._matrix(np.ones(len(x), dtype=np.intp), cell, values)

    def integrals(self, starts: Floats, ends: Floats) -> Matrix:
        """The matrix that takes coefficients to integrals over intervals, which may span cells."""
        first = (starts * self.cells).astype(np.intp)
        spanned = np.minimum(np.ceil(ends * self.cells).astype(np.intp), self.cells) - first
        row = np.repeat(np.arange(len(starts)), spanned)
        cell = first[row] + np.arange(len(row)) - (np.cumsum(spanned) - spanned)[row]
        limits = 2 * np.clip(np.stack([starts[row], ends[row]]) * self.cells - cell, 0, 1) - 1
        low, high = legendre.legvander(limits, self.degree + 1)
        entries = (high - low) @ _primitives(self.degree) / (2 * self.cells)
        return self._matrix(spanned, cell, entries)

    def cell_ceilings(self, sizes: Floats) -> Floats:
        """A bound on each cell, from the coefficients' sizes along the first axis: |P_k| ≤ 1."""
        return sizes.reshape(self.cells, self.degree + 1, *sizes.shape[1:]).sum(axis=1)

    def _matrix(self, cells_per_row: Ints, cell: Ints, entries: Floats) -> Matrix:
        rows, width = len(cells_per_row), self.degree + 1
        columns = cell[:, None] * self.stride + np.arange(width)
        if rows * self.size <= _DENSE_ENTRIES:
            dense = np.zeros((rows, self.size))
            dense[np.repeat(np.arange(rows), cells_per_row)[:, None], columns] = entries
            return dense
        row_starts = np.concatenate([[0], np.cumsum(cells_per_row)]) * width
        return sparse.csr_array((entries.ravel(), columns.ravel(), row_starts), (rows, self.size))


@dataclass(frozen=True, eq=False)
class Piecewise:
    """A function on the unit cube: one coefficient for each product of the axes' basis functions.

    Cells are closed on the left, so at an edge the function takes the value from its right.
    """

    bases: tuple[AxisBasis, ...]
    coefficients: Floats

    def __call__(self, points: Floats) -> Floats:
        """Values at points of shape (m, d). Cost: m times the number of coefficients in a cell."""
        located = [basis.locate(x) for basis, x in zip(self.bases, points.T, strict=True)]
        firsts = [cell * b.stride for b, (cell, _) in zip(self.bases, located, strict=True)]
        total = np.zeros(len(points))
        for powers in itertools.product(*(range(basis.degree + 1) for basis in self.bases)):
            term = self.coefficients[tuple(i + k for i, k in zip(firsts, powers, strict=True))]
            for (_, values), power in zip(located, powers, strict=True):
                term *= values[:, power]
            total += term
        return total

    def on_grid(self, grid: Sequence[Floats]) -> Floats:
        """Values on the product of one array of coordinates per axis."""
        matrices = [basis.values(x) for basis, x in zip(self.bases, grid, strict=True)]
        return along_axes(matrices, self.coefficients)
