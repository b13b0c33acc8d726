"""Find the boxes C on which |∫_C f| / (μ(C) + u) peaks: scan a coarse grid, then climb.

The largest of these ratios is the seminorm |f|_u. Edges are handled as angles, t = sin² φ, in
which a polynomial oscillates at an even pace up to the ends of the cell.
"""

from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.kappa.space import box_means, interval_means, volumes

_EDGES_PER_COEFFICIENT = {1: 5, 2: 3, 3: 2}
"""How fine the scan is, by dimension."""
_MOVES = np.array([0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0])
"""The moves of an edge, in steps. The shortest come first, and so win a tie."""
_MOVE_PAIRS = np.array(list(np.ndindex(len(_MOVES), len(_MOVES))))
_CREEP = 3e-6
"""The relative gain in one sweep at which a box still counts as rising."""
_FIRST_STEP, _LAST_STEP = 1 / 8, 1 / 128
"""Steps are shares of a side's angle. The first is too short to make two edges cross."""


class Scan:
    """A coarse grid of boxes, suited to one u and one degree per axis."""

    def __init__(self, degree: tuple[int, ...], u: float) -> None:
        d = int(np.count_nonzero(degree))  # A best box spans every axis of degree 0.
        edges = [_coarse_edges(r, d, u) for r in degree]
        pairs, self._neighbours = zip(*(_pairs(len(axis)) for axis in edges), strict=True)
        self._sides = [axis[pair] for axis, pair in zip(edges, pairs, strict=True)]
        self._means = [
            interval_means(sides[:, 0], sides[:, 1], r)
            for sides, r in zip(self._sides, degree, strict=True)
        ]
        volume = reduce(np.multiply.outer, (sides[:, 1] - sides[:, 0] for sides in self._sides))
        self._share = volume / (volume + u)

    def peaks(self, polynomial: Floats) -> Floats:
        """The boxes whose ratio is at least that of each neighbour, and half the largest."""
        mean = polynomial
        for means in self._means:
            mean = mean.reshape(means.shape[1], -1).T @ means.T
        ratio = np.abs(mean).ravel() * self._share.ravel()
        found = np.flatnonzero(ratio >= ratio.max() / 2)
        stride = ratio.size
        for moves in self._neighbours:
            stride //= moves.shape[1]
            for move in moves:
                neighbour = found + stride * move[found // stride % len(move)]
                found = found[ratio[found] >= ratio[neighbour]]
        indices = np.unravel_index(found, self._share.shape)
        return np.stack([sides[i] for sides, i in zip(self._sides, indices, strict=True)], axis=1)


def climb(
    polynomial: Floats, boxes: Floats, u: float, *, sweeps: int = 30
) -> tuple[Floats, Floats]:
    """Move each box uphill, axis by axis. Return the boxes and their ratios.

    A box keeps its step while it takes the longest move on offer, and then shortens it. At the
    last step, the leading boxes go on while they rise: a ridge across the axes allows only short
    moves.
    """
    boxes, ratios = boxes.copy(), np.zeros(len(boxes))
    steps = np.full(len(boxes), _FIRST_STEP)
    for _ in range(sweeps):
        moving = np.flatnonzero(steps >= _LAST_STEP)
        if moving.size == 0:
            break
        moved, step, before = boxes[moving], steps[moving], ratios[moving]
        keep = np.zeros(len(moving), dtype=bool)
        for axis in range(polynomial.ndim):
            moved[:, axis], ratios[moving], longest = _best_side(polynomial, moved, axis, step, u)
            keep |= longest
        rising = ratios[moving] > np.maximum(before * (1 + _CREEP), 0.99 * ratios.max())
        keep |= rising & (step / 4 < _LAST_STEP)
        boxes[moving], steps[moving] = moved, np.where(keep, step, step / 4)
    return boxes, ratios


def _best_side(
    polynomial: Floats, boxes: Floats, axis: int, step: Floats, u: float
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Try all `_MOVES` of both edges on `axis`: the best side, its ratio, and if it moved far."""
    profile, section = _integrate_across(polynomial, boxes, axis)
    angles = np.arcsin(np.sqrt(boxes[:, axis]))
    stride = (angles[:, 1] - angles[:, 0]) * step
    trials = angles[:, :, None] + stride[:, None, None] * _MOVES
    edges = np.sin(np.minimum(np.maximum(trials, 0.0), np.pi / 2)) ** 2
    primitive = np.zeros(edges.shape)
    for k in range(profile.shape[1], 0, -1):
        primitive = (primitive + profile[:, k - 1, None, None] / k) * edges
    mass = primitive[:, 1, None, :] - primitive[:, 0, :, None]
    volume = (edges[:, 1, None, :] - edges[:, 0, :, None]) * section[:, None, None]
    ratios = (np.abs(mass) / (volume + u)).reshape(len(boxes), -1)
    every, best = np.arange(len(boxes)), ratios.argmax(axis=1)
    chosen = _MOVE_PAIRS[best]
    sides = edges[every[:, None], (0, 1), chosen]
    return sides, ratios[every, best], chosen.max(axis=1) >= len(_MOVES) - 2


def chebyshev_edges(count: int) -> Floats:
    """The edges of `count` intervals from 0 to 1, at equal angles."""
    return np.sin(np.linspace(0, np.pi / 2, count + 1)) ** 2


def _integrate_across(polynomial: Floats, boxes: Floats, axis: int) -> tuple[Floats, Floats]:
    """Integrate f, and 1, over each box's other sides: a polynomial along `axis`, and an area."""
    rest = [i for i in range(polynomial.ndim) if i != axis]
    if not rest:
        return polynomial[None], np.ones(1)
    others = boxes[:, rest]
    means = box_means(others, [polynomial.shape[i] - 1 for i in rest])
    section = volumes(others)
    coefficients = polynomial.transpose(*rest, axis).reshape(means.shape[1], -1)
    return means @ coefficients * section[:, None], section


def _coarse_edges(degree: int, d: int, u: float) -> Floats:
    """Chebyshev's edges, and one near each end where small u calls for a thinner box there."""
    if degree == 0:
        return np.array([0.0, 1.0])
    edges = chebyshev_edges(_EDGES_PER_COEFFICIENT[d] * (degree + 1))
    thin = (u / (2 * degree**2)) ** (1 / (d + 1))  # θ of (11)
    if thin < edges[1] / 2:
        return np.concatenate([[0, thin], edges[1:-1], [1 - thin, 1]])
    return edges


@cache
def _pairs(count: int) -> tuple[Ints, Ints]:
    """All intervals between `count` edges, and how far in that list each one's neighbours lie."""
    low, high = np.triu_indices(count, 1)
    place = np.full((count + 1, count + 1), -1)
    place[low, high] = own = np.arange(len(low))
    near = np.array([place[low + i, high + j] for i, j in ((0, 1), (0, -1), (1, 0), (-1, 0))])
    return np.stack([low, high], axis=1), np.where(near < 0, 0, near - own)
