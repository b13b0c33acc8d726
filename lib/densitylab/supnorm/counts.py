"""The empirical measure of windows. These masses are all that the estimator sees of a sample."""

import math
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.model import Windows

_BATCH = 2**16
"""Points at a time, which stay in the processor's cache."""


@lru_cache(maxsize=64)
def _atoms(side: float, positions: int) -> tuple[Floats, Floats]:
    """Cut a cell at its windows' ends. Return the cuts and the (windows, atoms) 0–1 matrix."""
    starts = Windows(1, side, positions).offsets[:, None]
    cuts = np.unique(np.round([starts, starts + side], 14))
    middles = (cuts[:-1] + cuts[1:]) / 2
    return cuts, ((starts < middles) & (middles < starts + side)).astype(float)


def _atom_count(axis: Windows) -> int:
    return axis.cells * (len(_atoms(axis.side, axis.positions)[0]) - 1)


@lru_cache(maxsize=1024)
def _is_even(axis: Windows) -> bool:
    """Whether the atoms are of equal length, so that those of fewer cells are sums of them."""
    lengths = np.diff(_atoms(axis.side, axis.positions)[0])
    return bool(np.ptp(lengths) < 1e-12)


class Counter:
    """Counts a sample's points in the windows of many models, binning it as seldom as it can.

    Ask for the finest models first: a coarser histogram is then a sum of a finer one, and the
    cost is one pass over the points for each finest model.
    """

    def __init__(self, points: Floats, n: int) -> None:
        """`points` lie in the unit cube; `n` also counts those that fell outside it."""
        self._columns = np.ascontiguousarray(points.T)
        self._n = n
        self._indices: dict[tuple[int, Windows], Ints] = {}
        self._rows: dict[Windows, Ints] = {}
        self._histograms: dict[tuple[Windows, ...], Floats] = {}

    def masses(self, windows: tuple[Windows, ...]) -> Floats:
        """P_n(C) for each window C, with one array axis for each axis of the cube."""
        masses = self._histogram(windows) / self._n
        for a, axis in enumerate(windows):
            if _atom_count(axis) != axis.count:  # else each window is one atom
                membership = _atoms(axis.side, axis.positions)[1]
                cells = axis.cells * math.prod(before.count for before in windows[:a])
                masses = membership @ masses.reshape(cells, membership.shape[1], -1)
        return masses.reshape([axis.count for axis in windows])

    def _histogram(self, windows: tuple[Windows, ...]) -> Floats:
        if windows not in self._histograms:
            self._histograms[windows] = self._coarsen_or_bin(windows)
        return self._histograms[windows]

    def _coarsen_or_bin(self, windows: tuple[Windows, ...]) -> Floats:
        shape = [_atom_count(axis) for axis in windows]
        for factor, (a, axis) in product((2, 3, 4), enumerate(windows)):
            split = Windows(factor * axis.cells, axis.side, axis.positions)
            finer = self._histograms.get((*windows[:a], split, *windows[a + 1 :]))
            if finer is not None and _is_even(axis):
                parts = finer.reshape(math.prod(shape[: a + 1]), factor, -1)
                return reduce(np.add, parts.swapaxes(0, 1)).reshape(shape)
        histogram = np.zeros(math.prod(shape))
        rows, narrow = self._covered(windows[0]), np.min_scalar_type(len(histogram))
        indices = [self._atom_index(a, axis)[rows] for a, axis in enumerate(windows)]
        for start in range(0, len(indices[0]), _BATCH):
            flat, *others = (index[start : start + _BATCH] for index in indices)
            for index, count in zip(others, shape[1:], strict=True):
                flat = np.multiply(flat, count, dtype=narrow) + index
            np.add.at(histogram, flat, 1.0)  # `bincount` would first widen the indices
        return histogram.reshape(shape)

    def _covered(self, axis: Windows) -> Ints | slice:
        """The points that may count. The paper's windows hold few, even along the first axis."""
        if axis.side * axis.positions > 1 / 4:
            return slice(None)
        if axis not in self._rows:
            in_a_window = np.tile(_atoms(axis.side, axis.positions)[1].any(axis=0), axis.cells)
            self._rows[axis] = np.flatnonzero(in_a_window[self._atom_index(0, axis)])
        return self._rows[axis]

    def _atom_index(self, a: int, axis: Windows) -> Ints:
        if (a, axis) not in self._indices:
            x, count = self._columns[a], _atom_count(axis)
            narrow = np.min_scalar_type(count)  # every level's indices are kept
            if _is_even(axis):
                index = np.multiply(x, count, out=np.empty(len(x), narrow), casting="unsafe")
            else:
                cuts = _atoms(axis.side, axis.positions)[0]
                within = x * axis.cells
                index = within.astype(narrow)
                within -= index
                index *= len(cuts) - 1
                for cut in cuts[1:-1]:
                    index += within >= cut
            self._indices[a, axis] = np.minimum(index, count - 1, out=index)
        return self._indices[a, axis]
