"""`Truth`: a density that is known in full, so that an estimate's error can be measured."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_points, frozen, in_unit_cube
from densitylab.densities.factors import Factor, Intervals, derivative
from densitylab.errors import InputError, brief, one_of, real_number, whole_number
from densitylab.montecarlo import MOST_POINTS, Seed, generator
from densitylab.samples.prepare import Box
from densitylab.wavelets.basis import WAVELETS, Basis
from densitylab.wavelets.norms import class_bound
from densitylab.wavelets.series import Series, checked_axes, expand

Domain = Literal["cube", "torus", "space"]
Product = tuple[Factor, ...]

_BETWEEN_LANDMARKS = 0.01
"""By this share of its height, a mixture may rise or dip between its landmarks."""


def derivative_order(smoothness: float) -> int:
    """The derivative whose Hölder continuity defines β. A whole β means "β − 1 is Lipschitz"."""
    return math.ceil(smoothness) - 1


@dataclass(frozen=True, repr=False)
class Truth:
    """A known density: p*(x) = Σ_k weights[k] Π_f products[k][f](x), a mixture of products.

    `known_density` makes one by name, and `density` one of your own. The factors of a product take
    the axes in turn.

    Attributes:
        smoothness: Along each axis: inf if analytic, and 0 at a jump.
        domain: The unit "cube", outside which the density is 0; the "torus", on which it repeats
            with period 1; or all of "space".
        wavelet: The basis of `class_bound` and `level_energies`. `in_basis` changes it.
        sides: Those of the box that the cube is stretched to, if it is. `pdf`, `sample`, the
            height and its bounds are in the box's units. All else describes `on_cube`.
    """

    weights: tuple[float, ...]
    products: tuple[Product, ...]
    smoothness: tuple[float, ...]
    domain: Domain = "cube"
    wavelet: str = "db4"
    sides: tuple[tuple[float, float], ...] = ()

    @property
    def d(self) -> int:
        return len(self.smoothness)

    def __repr__(self) -> str:
        where = f"support={brief(self.sides)}" if self.sides else f"domain={self.domain!r}"
        return f"Truth(d={self.d}, smoothness={self.smoothness}, {where})"

    @property
    def support(self) -> tuple[tuple[float, float], ...]:
        """A (low, high) pair for each axis."""
        side = (-math.inf, math.inf) if self.domain == "space" else (0.0, 1.0)
        return self.sides or (side,) * self.d

    @cached_property
    def box(self) -> Box:
        """What `on_cube` is stretched to."""
        return Box(*np.transpose(self.sides or ((0.0, 1.0),) * self.d))

    @cached_property
    def on_cube(self) -> Truth:
        """The same law, with its box rescaled to the unit cube."""
        return replace(self, sides=()) if self.sides else self

    def pdf(self, points: ArrayLike) -> Floats:
        """The density at each point, as an array of shape (m,).

        Args:
            points: Of shape (m,) or (m, d).

        Examples:
            >>> import densitylab as dl
            >>> dl.known_density("normal").pdf([0, 1]).round(3)
            array([0.399, 0.242])
        """
        x = as_points("points", points, self.d)
        if self.sides:
            return self.on_cube.pdf(self.box.to_unit(x)) / self.box.volume
        at = x
        if self.domain == "cube":
            at = np.clip(x, 0, 1)
        elif self.domain == "torus":
            at = x % 1
        terms = [
            reduce(np.multiply, (f.at(at[:, a]) for f, a in _placed(p))) for p in self.products
        ]
        values = np.dot(self.weights, terms)
        return np.where(in_unit_cube(x), values, 0) if self.domain == "cube" else values

    def sample(self, n: int, *, rng: Seed = 0) -> Floats:
        """Draw independent points, as an array of shape (n, d).

        For a density on the cube whose factors each have one axis, a larger n extends the sample
        that the same seed gave.

        Args:
            n: How many.
            rng: A seed, a NumPy Generator or SeedSequence, or None for new points at each call.

        Examples:
            >>> import densitylab as dl
            >>> dl.known_density("cusp", d=2).sample(100, rng=1).shape
            (100, 2)
        """
        n, source = whole_number("n", n, 0, MOST_POINTS), generator(rng)
        if self.sides:
            return self.box.stretched(self.on_cube.sample(n, rng=source))
        if self.domain == "cube" and self.is_separable:
            return self._by_inversion(source.random((n, self.d + 1)))
        if len(self.products) == 1:
            return _draw(self.products[0], n, source)
        counts = source.multinomial(n, self.weights).tolist()
        parts = [_draw(p, count, source) for p, count in zip(self.products, counts, strict=True)]
        return source.permutation(np.concatenate(parts))

    def _by_inversion(self, uniform: Floats) -> Floats:
        """A row's last number picks its product, and the others its coordinates."""
        chosen = np.searchsorted(np.cumsum(self.weights)[:-1], uniform[:, -1])
        points = np.empty((len(uniform), self.d), order="F")
        for index, product in enumerate(self.products):
            rows = np.flatnonzero(chosen == index) if len(self.products) > 1 else slice(None)
            for axis, factor in enumerate(product):
                points[rows, axis] = factor.quantile(uniform[rows, axis])
        return points

    def marginal(self, axes: Sequence[int]) -> Truth:
        """The density of some of the coordinates, as another `Truth`.

        Args:
            axes: The coordinates to keep, counted from 0 and in increasing order.

        Examples:
            >>> import densitylab as dl
            >>> dl.known_density("cusp", d=3, smoothness=(0.5, 1, 2)).marginal([0, 2])
            Truth(d=2, smoothness=(0.5, 2.0), domain='cube')
        """
        wanted = checked_axes(axes, self.d)

        def kept(product: Product) -> Iterator[Factor]:
            for factor, own in _placed(product):
                if inner := [axis - own.start for axis in own if axis in wanted]:
                    yield factor.marginal(inner)

        products = tuple(tuple(kept(product)) for product in self.products)
        smoothness = tuple(self.smoothness[axis] for axis in wanted)
        sides = tuple(side for axis, side in enumerate(self.sides) if axis in wanted)
        return replace(self, products=products, smoothness=smoothness, sides=sides)

    # Values and masses on grids, which the sup-norm methods ask for.

    @cached_property
    def is_separable(self) -> bool:
        """Whether each factor has one axis. Grids then cost one evaluation per coordinate."""
        return all(len(product) == self.d for product in self.products)

    def factor_values(self, axis: int, x: Floats, order: int = 0) -> Floats:
        """If separable, each product's factor on an axis, or its derivative: (products, len(x))."""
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
        """The density on the product of one array of coordinates per axis, within its domain."""
        if not self.is_separable:
            return _mixed(
                self.weights,
                [
                    [f.on_grid([grid[a] for a in own]) for f, own in _placed(p)]
                    for p in self.products
                ],
            )
        return self.combine([self.factor_values(axis, x) for axis, x in enumerate(grid)])

    def box_masses(self, intervals: Intervals) -> Floats:
        """The probability of each box in a product of (starts, ends) per axis."""
        if not self.is_separable:
            return _mixed(
                self.weights,
                [
                    [f.masses([intervals[a] for a in own]) for f, own in _placed(product)]
                    for product in self.products
                ],
            )
        return self.combine(
            [
                np.array([p[a].masses([side]) for p in self.products])
                for a, side in enumerate(intervals)
            ]
        )

    def cell_averages(self, resolution: int) -> Floats:
        """The mean on each cell of side 2^-resolution."""
        self.basis.check_levels("resolution", resolution)
        return _mixed(
            self.weights, [[f.cell_averages(resolution) for f in p] for p in self.products]
        )

    def landmarks(self, axis: int, bins: int) -> Floats:
        """Sorted coordinates that resolve the density: a grid, local extremes, singular points."""
        factors = self._factors_on(axis)
        singular = np.array([x for factor, k in factors for x in factor.singular_along(k)])
        # The extremes of one factor of a mixture say nothing about those of the mixture.
        is_alone = len(factors) == factors[0][0].d == 1
        extremes = factors[0][0].extremes(bins) if is_alone else np.linspace(0, 1, 4 * bins)
        grid = np.linspace(0, 1, bins + 1)
        return np.unique(np.concatenate([grid, extremes, singular, np.nextafter(singular, 0)]))

    def _factors_on(self, axis: int) -> list[tuple[Factor, int]]:
        """Each product's factor that holds this axis, and which of the factor's axes it is."""
        placed = (pair for product in self.products for pair in _placed(product))
        return [(factor, own.index(axis)) for factor, own in placed if axis in own]

    # How high and how smooth it is.

    @cached_property
    def height(self) -> float:
        """‖p*‖_∞, as the largest value at the landmarks."""
        if len(self.products) > 1:
            return float(self._at_landmarks().max()) / self.box.volume
        return math.prod(factor.height for factor in self.products[0]) / self.box.volume

    @property
    def lower_bound(self) -> float:
        """An m with m ≤ p*."""
        terms = (math.prod(factor.bounds[0] for factor in product) for product in self.products)
        return float(np.dot(self.weights, list(terms))) / self.box.volume

    @property
    def upper_bound(self) -> float:
        """An M with p* ≤ M."""
        if len(self.products) > 1:
            return (1 + _BETWEEN_LANDMARKS) * self.height
        return math.prod(factor.bounds[1] for factor in self.products[0]) / self.box.volume

    def _at_landmarks(self) -> Floats:
        """Past three axes a full grid is too large, so an axis that all products share gets only
        the lowest and the highest point of its factor.
        """
        if self.d <= 3 or not self.is_separable:
            return self.on_grid([self.landmarks(axis, 32) for axis in range(self.d)])
        varies = [len({product[axis] for product in self.products}) > 1 for axis in range(self.d)]
        return self.on_grid(
            [
                self.landmarks(axis, 32) if differs else self.products[0][axis].extremes(1)
                for axis, differs in enumerate(varies)
            ]
        )

    @property
    def holder_exponents(self) -> tuple[float, ...]:
        """`smoothness`, but no more than that of any wavelets that the factors are built from."""
        return tuple(
            min(beta, *(factor.smoothest for factor, _ in self._factors_on(axis)))
            for axis, beta in enumerate(self.smoothness)
        )

    def seminorm(self, axis: int, smoothness: float) -> float:
        """|p*|_{i,β} of Maillard's Section 5, for a β no higher than its Hölder exponent.

        Numerical: the largest Hölder quotient from the landmarks, over steps an octave apart.
        """
        order = derivative_order(real_number("smoothness", smoothness, 0, 16, strict=True))
        steps = np.outer([-1, 1], 2.0 ** -np.arange(1, 15)).reshape(-1, 1)
        start = self.landmarks(axis, 128 // min(len(self.products), 8) if self.is_separable else 16)
        end = np.clip(start + steps, 0, 1)
        along = self.factor_values if self.is_separable else self._lines
        at_end = along(axis, end.ravel(), order).reshape(-1, *end.shape)
        rise = at_end - along(axis, start, order)[:, None]
        quotient = rise / np.maximum(abs(end - start), 2.0**-14) ** (smoothness - order)
        if not self.is_separable:
            return float(abs(quotient).max())
        others = [self.factor_values(a, self.landmarks(a, 8)) for a in range(self.d) if a != axis]
        if len(self.products) == 1:
            others = [values.max(axis=1, keepdims=True) for values in others]
        return float(abs(self.combine([*others, quotient.reshape(len(rise), -1)])).max())

    def _lines(self, axis: int, x: Floats, order: int) -> Floats:
        """A derivative along an axis, on a few lines in that direction: (lines, len(x))."""
        few = [self.landmarks(a, 1 if a > 1 else 3) for a in range(self.d)]

        def values(at: Floats) -> Floats:
            found = self.on_grid([*few[:axis], at, *few[axis + 1 :]])
            return np.moveaxis(found, axis, -1).reshape(-1, len(at))

        return derivative(values, x, order)

    # Wavelet coefficients, which the confidence sets ask for.

    @property
    def basis(self) -> Basis:
        require_cube(self)
        return Basis(self.wavelet, self.d)

    def in_basis(self, wavelet: str) -> Truth:
        """The same density, with its coefficients in another basis.

        Args:
            wavelet: "haar", "db2", "db4" or "db6".

        Examples:
            >>> import densitylab as dl
            >>> dl.known_density("sine").in_basis("haar").basis
            Basis(wavelet='haar', d=1, periodic=True)
        """
        one_of("wavelet", wavelet, WAVELETS)
        if wavelet == self.wavelet:
            return self
        return self._in_other_bases.setdefault(wavelet, replace(self, wavelet=wavelet))

    @cached_property
    def _in_other_bases(self) -> dict[str, Truth]:
        """Kept with their coefficients, which a study asks for at every sample."""
        return {}

    def class_bound(self, r: float) -> float:
        """The least B that puts this density in the class F(r) of its basis.

        It is the `B` to give `confidence_set`, with the same `r` and wavelet.

        Args:
            r: The smoothness, from 0 to 16.

        Examples:
            >>> import densitylab as dl
            >>> round(dl.known_density("sine").class_bound(0.5), 2)
            1.14
        """
        return class_bound(self.on_cube, r=r)

    @cached_property
    def _series(self) -> tuple[tuple[float, ...], list[list[Series]]]:
        """The weights, and the series of each product's factors."""
        basis = self.basis
        if len(self.products) > 1 and not self.is_separable:
            return (1.0,), [[expand(self.pdf, basis=basis)]]
        return self.weights, [[f.series(basis.wavelet) for f in p] for p in self.products]

    @cached_property
    def level_energies(self) -> Floats:
        """‖p*_l‖² at every level: a sum over all pairs of products."""
        weights, products = self._series
        levels = max(series.levels for product in products for series in product)
        inner = [[_inner_products(f, g, levels) for g in products] for f in products]
        return frozen(np.einsum("j,k,jkl->l", weights, weights, inner).clip(min=0))

    def truncated(self, levels: int) -> Series:
        """K_j(p*) with j = `levels`."""
        self.basis.check_levels("levels", levels)
        weights, products = self._series
        scalings = [[series.truncated(levels).scaling for series in p] for p in products]
        return Series.from_scaling(self.basis, _mixed(weights, scalings))


def require_truth(truth: object) -> None:
    if not isinstance(truth, Truth):
        raise InputError(
            f"The truth must come from known_density or density, not {type(truth).__name__}."
        )


def require_cube(truth: Truth) -> None:
    """Refuse a density on space or on another box, for a method that knows only the unit cube."""
    require_truth(truth)
    if truth.sides:
        raise InputError(
            f"This density lives on the box {brief(truth.sides)}, and the method works on the "
            "unit cube. truth.on_cube is the same law, rescaled to the cube."
        )
    if truth.domain == "space":
        raise InputError(
            "This density lives on all of space, and the method works on the unit cube. "
            "densitylab.densities.boxed(truth, half_width=8) rescales it to the cube."
        )


def _mixed(weights: Sequence[float], arrays: list[list[Floats]]) -> Floats:
    """Σ_k weights[k] times the outer product of arrays[k]."""
    terms = zip(weights, arrays, strict=True)
    return reduce(np.add, (weight * reduce(np.multiply.outer, parts) for weight, parts in terms))


def _placed(product: Product) -> Iterator[tuple[Factor, range]]:
    """Each factor with its axes."""
    start = 0
    for factor in product:
        yield factor, range(start, start + factor.d)
        start += factor.d


def _draw(product: Product, n: int, rng: np.random.Generator) -> Floats:
    return np.hstack([factor.draw(n, len(list(same)), rng) for factor, same in groupby(product)])


def _inner_products(first: list[Series], second: list[Series], levels: int) -> Floats:
    """⟨f_l, g_l⟩ for two products, taking in one factor at a time.

    ⟨K_l f, K_l g⟩ multiplies over the factors. If it is B for those so far and b for the next, and
    level l adds W and w, then it adds (B + W)(b + w) − Bb = W(b + w) + Bw to their product.
    """
    below, within = np.ones(levels), np.zeros(levels)
    for f, g in zip(first, second, strict=True):
        own = [np.vdot(a, b) for a, b in zip(f.blocks, g.blocks, strict=False)]
        at_level = np.pad(np.array(own, dtype=float), (0, levels - len(own)))
        under = f.mean * g.mean + np.cumsum(at_level) - at_level
        below, within = below * under, within * (under + at_level) + below * at_level
    return within
