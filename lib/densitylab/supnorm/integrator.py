"""Integrals of a piecewise polynomial over the windows of other models."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.model import Windows
from densitylab.supnorm.piecewise import Basis, Matrix, Piecewise, along_first_axis

Blocks = Callable[[Basis, Windows], Matrix]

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


def axis_integral(basis: Basis, windows: Windows, blocks: Blocks) -> Callable[[Floats], Floats]:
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

    It takes the function's finest axis first, which keeps the partial results small. So the axes
    of a result come in that `order`. Windows are named by their place in a shared list.
    """

    def __init__(self, function: Piecewise, windows: list[Windows], blocks: Blocks) -> None:
        bases = function.bases
        self.order = tuple(sorted(range(len(bases)), key=lambda axis: -bases[axis].size))
        self._bases = [bases[axis] for axis in self.order]
        self._windows, self._blocks = windows, blocks
        start = np.ascontiguousarray(function.coefficients.transpose(self.order))
        self._partial: dict[tuple[int, ...], Floats] = {(): start}
        self._steps: dict[tuple[int, int], Callable[[Floats], Floats]] = {}

    def masses(self, axes: tuple[int, ...]) -> Floats:
        """Integrate over the leading axes, given in `order`, of some model's windows."""
        leading, step = axes[:-1], (len(axes) - 1, axes[-1])
        if leading not in self._partial:
            self._partial[leading] = self.masses(leading)
        if step not in self._steps:
            basis, windows = self._bases[step[0]], self._windows[step[1]]
            self._steps[step] = axis_integral(basis, windows, self._blocks)
        return self._steps[step](self._partial[leading]).ravel()
