"""A test density on the unit cube: a mixture of products of one-dimensional factors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_points, in_unit_cube
from densitylab.densities.factors import Factor
from densitylab.errors import whole_number
from densitylab.montecarlo import Seed, generator


def derivative_order(smoothness: float) -> int:
    """The derivative whose Hölder continuity defines β. A whole β means "β − 1 is Lipschitz"."""
    return math.ceil(smoothness) - 1


@dataclass(frozen=True)
class Density:
    """p*(x) = Σ_k weights[k] Π_a products[k][a](x_a) on [0, 1]^d.

    `smoothness` is the Hölder exponent along each axis: inf if analytic, 0 at a jump.
    """

    weights: tuple[float, ...]
    products: tuple[tuple[Factor, ...], ...]
    smoothness: tuple[float, ...]

    @property
    def d(self) -> int:
        return len(self.smoothness)

    def pdf(self, points: ArrayLike) -> Floats:
        """The density at points of shape (m,) or (m, d); 0 outside the cube."""
        x = as_points("points", points, self.d)
        within = np.clip(x, 0, 1)
        values = math.prod(self.factor_values(a, within[:, a]) for a in range(self.d))
        return np.dot(self.weights, values) * in_unit_cube(x)

    def factor_values(self, axis: int, x: Floats, order: int = 0) -> Floats:
        """Each product's factor on one axis, or its derivative, at x: shape (products, len(x))."""
        return np.array([product[axis].pdf(x, order) for product in self.products])

    def combine(self, per_axis: Sequence[Floats]) -> Floats:
        """Mix the outer products of per-axis arrays, each of shape (products, points)."""
        leading = reduce(
            lambda left, right: (left[:, :, None] * right[:, None, :]).reshape(len(left), -1),
            per_axis[:-1],
            np.array(self.weights)[:, None],
        )
        return np.dot(leading.T, per_axis[-1]).reshape([part.shape[1] for part in per_axis])

    def on_grid(self, grid: Sequence[Floats]) -> Floats:
        """The density on the product of one array of coordinates per axis."""
        return self.combine([self.factor_values(axis, x) for axis, x in enumerate(grid)])

    def box_masses(self, intervals: Sequence[tuple[Floats, Floats]]) -> Floats:
        """The exact probability of each box in a product of (starts, ends) per axis."""
        return self.combine(
            [
                np.array([p[axis].cdf(ends) - p[axis].cdf(starts) for p in self.products])
                for axis, (starts, ends) in enumerate(intervals)
            ]
        )

    def sample(self, n: int, *, rng: Seed = 0) -> Floats:
        """Draw (n, d) points by inversion. With one seed, a larger n extends the same sample."""
        n = whole_number("n", n, 1, 10**8)
        uniform = generator(rng).random((n, self.d + 1))
        chosen = np.searchsorted(np.cumsum(self.weights)[:-1], uniform[:, -1])
        points = np.empty((n, self.d), order="F")
        for index, product in enumerate(self.products):
            rows = np.flatnonzero(chosen == index) if len(self.products) > 1 else slice(None)
            for axis, factor in enumerate(product):
                points[rows, axis] = factor.quantile(uniform[rows, axis])
        return points

    def landmarks(self, axis: int, bins: int) -> Floats:
        """Sorted coordinates that resolve the density: a grid, local extremes, singular points."""
        factors = [product[axis] for product in self.products]
        singular = np.array([x for factor in factors for x in factor.singular_points])
        # The extremes of one factor of a mixture say nothing about those of the mixture.
        extremes = factors[0].extremes(bins) if len(factors) == 1 else np.linspace(0, 1, 4 * bins)
        grid = np.linspace(0, 1, bins + 1)
        return np.unique(np.concatenate([grid, extremes, singular, np.nextafter(singular, 0)]))

    @cached_property
    def height(self) -> float:
        """‖p*‖_∞, as the largest value at the landmarks."""
        return float(self.on_grid([self.landmarks(axis, 32) for axis in range(self.d)]).max())

    def seminorm(self, axis: int, smoothness: float) -> float:
        """|p*|_{i,β} of Maillard's Section 5, for a β no higher than the true one.

        Numerical: the largest Hölder quotient from the landmarks, over steps an octave apart.
        """
        order = derivative_order(smoothness)
        others = [self.factor_values(a, self.landmarks(a, 8)) for a in range(self.d) if a != axis]
        if len(self.products) == 1:
            others = [values.max(axis=1, keepdims=True) for values in others]
        steps = np.outer([-1, 1], 2.0 ** -np.arange(1, 15)).reshape(-1, 1)
        start = self.landmarks(axis, 128 // min(len(self.products), 8))
        end = np.clip(start + steps, 0, 1)
        at_end = self.factor_values(axis, end.ravel(), order).reshape(-1, *end.shape)
        rise = at_end - self.factor_values(axis, start, order)[:, None]
        quotient = rise / np.maximum(abs(end - start), 2.0**-14) ** (smoothness - order)
        return float(abs(self.combine([*others, quotient.reshape(len(rise), -1)])).max())
