"""Sums of tensor scaling functions over many points, in time linear in the points.

A point touches width^d of the 2^{ld} scaling functions. Where that is a small share, those alone
are visited. Otherwise the axes are split in two groups, and one matrix product does the sum.
"""

from collections.abc import Iterator

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.wasserstein.basis import Basis, active_values, support

_Axes = list[tuple[Ints, Floats]]
_WORKSPACE = 1 << 18  # entries in the largest temporary array
_PRODUCT_SPEEDUP = 100  # terms of a matrix product that take as long as one indexed term


def accumulate(basis: Basis, points: Floats, level: int) -> Floats:
    """Σ_i φ_lk(X_i) for every k, with shape (2^l,)*d."""
    size = 1 << level
    total = np.zeros(size**basis.d)
    dense = _prefers_product(basis, size)
    for _, axes in _chunks(basis, points, level, dense):
        if dense:
            left, right = _halves(axes, size)
            total += (left @ right.T).ravel()
        else:
            indices, values = _touched(axes, size)
            np.add.at(total, indices.ravel(), values.ravel())
    return total.reshape((size,) * basis.d)


def evaluate(basis: Basis, scaling: Floats, points: Floats) -> Floats:
    """Σ_k scaling[k] φ_lk(x) at each point."""
    size = len(scaling)
    result = np.empty(len(points))
    dense = _prefers_product(basis, size)
    for rows, axes in _chunks(basis, points, size.bit_length() - 1, dense):
        if dense:
            left, right = _halves(axes, size)
            result[rows] = np.einsum("ki,ki->i", left, scaling.reshape(len(left), -1) @ right)
        else:
            indices, values = _touched(axes, size)
            result[rows] = np.einsum("ki,ki->i", scaling.take(indices), values)
    return result


def kernel_trace(basis: Basis, points: Floats, level: int) -> float:
    """Σ_i Σ_k φ_lk(X_i)², which factorises over the axes."""
    if basis.wavelet == "haar" or level == 0:
        return len(points) * 2.0 ** (level * basis.d)
    total = 0.0
    for rows in _slices(len(points), 16 * support(basis.wavelet)):
        squares = [active_values(basis.wavelet, x, level)[1] ** 2 for x in points[rows].T]
        total += np.prod([square.sum(axis=0) for square in squares], axis=0).sum()
    return total


def _prefers_product(basis: Basis, size: int) -> bool:
    product_cost = size**basis.d / _PRODUCT_SPEEDUP + size ** ((basis.d + 1) // 2)
    return bool(product_cost < min(size, support(basis.wavelet)) ** basis.d)


def _slices(count: int, entries_per_point: int) -> Iterator[slice]:
    step = max(1, _WORKSPACE // entries_per_point)
    return (slice(start, start + step) for start in range(0, count, step))


def _chunks(basis: Basis, points: Floats, level: int, dense: bool) -> Iterator[tuple[slice, _Axes]]:
    size = 1 << level
    width = min(size, support(basis.wavelet))
    entries = size ** ((basis.d + 1) // 2) if dense else width**basis.d
    for rows in _slices(len(points), max(entries, 8 * width * basis.d)):
        yield rows, [active_values(basis.wavelet, x, level) for x in points[rows].T]


def _touched(axes: _Axes, size: int) -> tuple[Ints, Floats]:
    indices, values = axes[0]
    for axis_indices, axis_values in axes[1:]:
        indices = (size * indices[:, None] + axis_indices).reshape(-1, indices.shape[1])
        values = _khatri_rao(values, axis_values)
    return indices, values


def _halves(axes: _Axes, size: int) -> tuple[Floats, Floats]:
    count = axes[0][0].shape[1]
    halves = [np.ones((1, count)), np.ones((1, count))]
    for axis, (indices, values) in enumerate(axes):
        full = np.zeros((size, count))
        np.put_along_axis(full, indices, values, axis=0)
        side = int(axis >= len(axes) // 2)
        halves[side] = _khatri_rao(halves[side], full)
    return halves[0], halves[1]


def _khatri_rao(first: Floats, second: Floats) -> Floats:
    return (first[:, None] * second).reshape(-1, first.shape[1])
