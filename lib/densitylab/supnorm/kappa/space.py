"""The polynomials that the linear programme for κ ranges over, and their means on boxes.

A polynomial is a tensor of coefficients of the monomials on the unit cell. A list of boxes is an
array (count, d, 2) of low and high edges.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import permutations

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import InputError, whole_number

Degree = int | Sequence[int]

MAX_DEGREE = {1: 4, 2: 3, 3: 2}
"""The largest degree on an axis for which κ is computed, by dimension."""


@dataclass(frozen=True, eq=False)
class Space:
    """The polynomials of a model that do not change when axes of equal degree are swapped.

    The programme at a corner is unchanged by those swaps, so the average of a solution over them
    is a solution: nothing is lost, and degree (2, 2, 2) has 10 unknowns in place of 27.
    """

    degree: tuple[int, ...]
    basis: Floats
    """Sums of products of Legendre polynomials, with the last axis running over the basis."""
    swaps: tuple[tuple[int, ...], ...]
    """The permutations of the axes that keep the degrees."""

    def means(self, boxes: Floats) -> Floats:
        """The mean of each basis polynomial on each box: (count, size of the basis)."""
        return box_means(boxes, self.degree) @ self.basis.reshape(-1, self.basis.shape[-1])


def polynomial_space(degree: Degree, *, total: bool) -> Space:
    """The space with these degrees per axis; with `total`, also of total degree ≤ max(degree)."""
    degrees = _checked(degree)
    if not isinstance(total, bool | np.bool_):
        raise InputError(f"total must be True or False, not {total!r}.")
    orders = permutations(range(len(degrees)))
    swaps = tuple(order for order in orders if tuple(degrees[i] for i in order) == degrees)
    orbits: dict[tuple[int, ...], list[Floats]] = {}
    for index in np.ndindex(*(r + 1 for r in degrees)):
        if not total or sum(index) <= max(degrees):
            product = reduce(np.multiply.outer, map(_legendre, index, degrees, strict=True))
            first = min(tuple(index[i] for i in swap) for swap in swaps)
            orbits.setdefault(first, []).append(product)
    basis = np.stack([np.mean(orbit, axis=0) for orbit in orbits.values()], axis=-1)
    return Space(degrees, basis, swaps)


def interval_means(low: Floats, high: Floats, degree: int) -> Floats:
    """The means of 1, t, ..., t^degree from `low` to `high`, along a new last axis.

    The mean of t^k is Σ low^i high^(k−i) / (k+1), which loses no digits on a short interval.
    """
    means = np.ones((*low.shape, degree + 1))
    series = power = means[..., 0]
    for k in range(1, degree + 1):
        power = power * low
        series = series * high + power
        means[..., k] = series / (k + 1)
    return means


def box_means(boxes: Floats, degree: Sequence[int]) -> Floats:
    """The mean of each monomial on each box: (count, number of monomials)."""
    factors = interval_means(boxes[..., 0], boxes[..., 1], max(degree))
    means = np.ones((len(boxes), 1))
    for axis, r in enumerate(degree):
        means = means[:, :, None] * factors[:, None, axis, : r + 1]
        means = means.reshape(len(boxes), math.prod(means.shape[1:]))
    return means


def volumes(boxes: Floats) -> Floats:
    """μ(C) for each box."""
    return (boxes[..., 1] - boxes[..., 0]).prod(axis=-1)


def _legendre(k: int, degree: int) -> Floats:
    """The coefficients, up to t^degree, of P_k(1 − 2t), which is 1 at t = 0."""
    return np.array(
        [(-1.0) ** i * math.comb(k, i) * math.comb(k + i, i) for i in range(degree + 1)]
    )


def _checked(degree: object) -> tuple[int, ...]:
    if isinstance(degree, np.ndarray):
        degree = degree.tolist()
    given = degree if isinstance(degree, tuple | list) else [degree]
    d = len(given)
    if d not in MAX_DEGREE:
        raise InputError(
            f"κ is computed in 1 to {max(MAX_DEGREE)} dimensions: give one degree per axis, "
            f"not {d} degrees."
        )
    return tuple(whole_number(f"degree, for κ in d = {d},", r, 0, MAX_DEGREE[d]) for r in given)
