"""Where one candidate's masses differ most from another's, among that other's windows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import idamax

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.model import AxisWindows
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.piecewise import AxisBasis, Matrix, along_first_axis, shrinking_first

Blocks = Callable[[AxisBasis, AxisWindows], Matrix]
Order = tuple[int, ...]
Step = Callable[[Floats], Floats]

_WHOLE_ENTRIES = 2**14
_KEPT_SIZE = 2**15
"""Larger blocks, by rows plus columns, are built for each tournament and not kept."""


_KEPT_INTEGRATORS = 16

_BULGE = 2**14
"""A visitor takes its finest axis first, so that owners can share partial results, unless the first
of those would have more entries than this."""


def integral_block(basis: AxisBasis, windows: AxisWindows) -> Matrix:
    """The matrix that takes coefficients to the masses of windows, along one axis."""
    kept = basis.size + windows.count <= _KEPT_SIZE
    return (_kept_block if kept else _kept_block.__wrapped__)(basis, windows)


@lru_cache(maxsize=1024)
def _kept_block(basis: AxisBasis, windows: AxisWindows) -> Matrix:
    return basis.integrals(*windows.intervals)


def axis_integral(basis: AxisBasis, windows: AxisWindows, blocks: Blocks) -> Step:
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


class _Layout(NamedTuple):
    """A candidate's windows with their axes in some order: names, own masses and flat indices."""

    axes: tuple[int, ...]
    masses: Floats
    indices: Ints


def _numbered[Part](rows: list[tuple[Part, ...]]) -> tuple[list[Part], list[list[int]]]:
    """The distinct parts, and each row as places among them, which are quicker to look up."""
    places: dict[Part, int] = {}
    numbers = [[places.setdefault(part, len(places)) for part in row] for row in rows]
    return list(places), numbers


class Gaps:
    """A question costs time linear in the owner's windows, and less for a recent visitor."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        bases, self._bases = _numbered([c.function.bases for c in candidates])
        windows, self._windows = _numbered([c.model.windows for c in candidates])
        blocks = cache(integral_block)
        self._step = cache(lambda basis, axis: axis_integral(bases[basis], windows[axis], blocks))
        self._coefficients = [c.function.coefficients for c in candidates]
        self._orders = [shrinking_first(c.shape, (1,) * c.ndim) for c in self._coefficients]
        self._integrators: dict[tuple[int, Order], Integrator] = {}
        self._layouts: dict[tuple[int, Order], _Layout] = {}
        self.own = [
            self._own_masses(p).reshape(c.empirical.shape) for p, c in enumerate(candidates)
        ]
        """Each candidate's P(C) on its own windows."""

    def widest(self, visitor: int, owner: int) -> tuple[int, float]:
        """The owner's window where the two differ most, and the visitor's mass less the owner's."""
        order, coefficients = self._orders[visitor], self._coefficients[visitor]
        counts, sizes = self.own[owner].shape, coefficients.shape
        if coefficients.size * counts[order[0]] > _BULGE * sizes[order[0]]:
            order = shrinking_first(sizes, counts)
        integrator = self._integrators.get((visitor, order)) or self._new_integrator(visitor, order)
        axes, own, indices = self._layouts.get((owner, order)) or self._new_layout(owner, order)
        gaps = integrator.masses(axes)
        gaps -= own
        place = idamax(gaps)
        return indices.item(place), gaps.item(place)

    def _own_masses(self, p: int) -> Floats:
        masses = self._coefficients[p]
        for step in map(self._step, self._bases[p], self._windows[p], strict=True):
            masses = step(masses)
        return masses

    def _new_integrator(self, p: int, order: Order) -> Integrator:
        if len(self._integrators) > _KEPT_INTEGRATORS:
            del self._integrators[next(iter(self._integrators))]
        integrator = Integrator(self._coefficients[p], self._bases[p], order, self._step)
        return self._integrators.setdefault((p, order), integrator)

    def _new_layout(self, p: int, order: Order) -> _Layout:
        own = self.own[p]
        self._layouts[p, order] = _Layout(
            tuple(self._windows[p][axis] for axis in order),
            own.transpose(order).ravel(),
            np.arange(own.size).reshape(own.shape).transpose(order).ravel(),
        )
        return self._layouts[p, order]
