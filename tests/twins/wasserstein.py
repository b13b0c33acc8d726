"""The paper's definitions, one basis function and one pair of points at a time."""

import itertools
import math
from functools import cache

import numpy as np
import pywt


@cache
def _at_integers(wavelet):
    """φ at 0, 1, ..., by iterating the two-scale relation."""
    taps = math.sqrt(2) * np.array(pywt.Wavelet(wavelet).rec_lo)
    values = np.eye(len(taps))[1]
    for _ in range(200):
        values = np.convolve(taps, values)[::2]
    return values


@cache
def _mother(wavelet, kind, x):
    """φ (kind 0) or ψ (kind 1) at a float, which is dyadic, so that the recursion ends."""
    filters = pywt.Wavelet(wavelet)
    if not 0 <= x < filters.rec_len - 1:
        return 0.0
    if kind == 0 and wavelet == "haar":
        return 1.0
    if kind == 0 and x == int(x):
        return _at_integers(wavelet)[int(x)]
    taps = filters.rec_hi if kind else filters.rec_lo
    return math.sqrt(2) * sum(tap * _mother(wavelet, 0, 2 * x - k) for k, tap in enumerate(taps))


def periodised(wavelet, kind, level, k, x):
    length = pywt.Wavelet(wavelet).rec_len
    shifts = [2**level * m - k + length // 2 - 1 for m in range(-length, length + 1)]
    inside = [u for shift in shifts if 0 <= (u := 2**level * x + shift) < length]
    return 2 ** (level / 2) * sum(_mother(wavelet, kind, u) for u in inside)


def wavelets_at(wavelet, level, points):
    """Every ψ_lk at every point, laid out as a block of `Series`, with the points first."""
    blocks = []
    for point in points:
        block = np.ones(())
        for x in point:
            indices = itertools.product((0, 1), range(2**level))
            row = [periodised(wavelet, kind, level, k, x) for kind, k in indices]
            block = np.multiply.outer(block, row)
        block[(slice(2**level),) * len(point)] = 0
        blocks.append(block)
    return np.array(blocks)


def pair_mean(rows):
    """The mean over pairs i < i' of the inner product of rows i and i'."""
    return np.mean([np.vdot(a, b) for a, b in itertools.combinations(rows, 2)])


def u_statistic(points, centre, levels, t, delta):
    """Equation (13)."""
    total = 0
    for level, theta in enumerate(centre.truncated(levels).blocks):
        weight = 2 ** (-2 * level * t) * max(level, 1) ** (2 * delta)
        total += weight * pair_mean(wavelets_at(centre.basis.wavelet, level, points) - theta)
    return total


def haar_on_lattice(level, half_width, points):
    """Every φ_k (level -1) or ψ_lk of R^d with ‖k‖_∞ ≤ κ_l, one row per point."""
    scale, d = 2 ** max(level, 0), points.shape[1]
    reach = math.floor(half_width * scale)
    kinds = [(0,) * d] if level < 0 else list(itertools.product((0, 1), repeat=d))[1:]
    columns = []
    for k in itertools.product(range(-reach, reach + 1), repeat=d):
        u = scale * points - k
        box = (u >= 0) & (u < 1)
        for kind in kinds:
            signs = np.where(np.array(kind, dtype=bool) & (u >= 0.5), -1, 1)
            columns.append(scale ** (d / 2) * np.prod(box * signs, axis=1))
    return np.array(columns).T
