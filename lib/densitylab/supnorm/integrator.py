"""Integrals of a piecewise polynomial over the windows of other models."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.model import Windows
from densitylab.supnorm.piecewise import Basis, Matrix, along_first_axis

Blocks = Callable[[Basis, Windows], Matrix]
Order = tuple[int, ...]
Step = Callable[[Floats], Floats]

_WHOLE_ENTRIES = 2**14
_KEPT_SIZE = 2**15
"""Larger blocks, by rows plus columns, are built for each tournament and not kept."""


def integral_block(basis: Basis, windows: Windows) -> Matrix:
    """The matrix that takes coefficients to the masses of windows, along one axis."""
    kept = basis.size + windows.count <= _KEPT_SIZE
    return (_kept_block if kept else _kept_block.__wrapped__)(basis, windows)


@lru_cache(maxsize=1024)
def _kept_block(basis: Basis, windows: Windows) -> Matrix:
    return basis.integrals(*windows.intervals)


def axis_integral(basis: Basis, windows: Windows, blocks: Blocks) -> Step:
    """What `along_first_axis` does with the whole matrix, without building a large one.

    That matrix repeats one block for each cell of the coarser partition, and the block depends
    only on the ratio of the two.
    """
    repeats = math.gcd(basis.cells, windows.cells)
    if repeats == 1 or basis.size * windows.count <= _WHOLE_ENTRIES:
        return partial(along_first_axis, blocks(basis, windows))
    block = blocks(
        replace(basis, cells=basis.cells // repeats),
        replace(windows, cells=windows.cells // repeats),
    )

    def integrate(tensor: Floats) -> Floats:
        by_cell = tensor.reshape(basis.size, -1).T.reshape(-1, block.shape[1])
        return along_first_axis(block, by_cell.T) / repeats

    return integrate


class Integrator:
    """Integrates one function over the windows of any model, reusing what models have in common.

    It takes the axes in `order`, and so do its results. `step` is `axis_integral`, for a basis and
    windows that are given by number.
    """

    def __init__(
        self, coefficients: Floats, bases: list[int], order: Order, step: Callable[[int, int], Step]
    ) -> None:
        self._bases, self._step = [bases[axis] for axis in order], step
        start = np.ascontiguousarray(coefficients.transpose(order))
        self._partial: dict[tuple[int, ...], Floats] = {(): start}

    def masses(self, axes: tuple[int, ...]) -> Floats:
        """Integrate over the leading axes, given in `order`, of some model's windows."""
        leading = axes[:-1]
        if (done := self._partial.get(leading)) is None:
            done = self._partial[leading] = self.masses(leading)
        return self._step(self._bases[len(leading)], axes[-1])(done).ravel()
