"""Product densities on the torus whose wavelet coefficients and bounds are known."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_points
from densitylab.errors import whole_number
from densitylab.montecarlo import Seed, generator
from densitylab.wasserstein.basis import Basis
from densitylab.wasserstein.grids import cell_averages
from densitylab.wasserstein.norms import class_bound
from densitylab.wasserstein.series import Series, checked_axes, frozen

MAX_SAMPLE = 20_000_000
_BATCH = 1 << 16


@dataclass(frozen=True, eq=False)
class Factor:
    """A density on a few axes, between `low` and `high`. `formula` is its closed form, if any."""

    series: Series
    low: float
    high: float
    formula: Callable[[Floats], Floats] | None = field(default=None, repr=False)

    def pdf(self, points: Floats) -> Floats:
        return self.series.pdf(points) if self.formula is None else self.formula(points[:, 0])

    def sample(self, n: int, rng: np.random.Generator) -> Floats:
        """Exact draws, by rejection."""
        d = self.series.basis.d
        if self.low == self.high:
            return rng.random((n, d))
        batches, missing = [np.empty((0, d))], n
        while missing > 0:
            count = min(_BATCH, math.ceil(1.05 * self.high * missing) + 16)
            points, heights = rng.random((count, d)), self.high * rng.random(count)
            accepted = heights < self.low
            accepted[~accepted] = heights[~accepted] < self.pdf(points[~accepted])
            batches.append(points[accepted][:missing])
            missing -= len(batches[-1])
        return np.concatenate(batches)


@dataclass(frozen=True, eq=False)
class WaveletDensity:
    """The product of `factors`, which take the axes in turn. `smoothness` is its s."""

    factors: tuple[Factor, ...] = field(repr=False)
    smoothness: float

    @cached_property
    def basis(self) -> Basis:
        d = sum(factor.series.basis.d for factor in self.factors)
        return replace(self.factors[0].series.basis, d=d)

    @property
    def lower_bound(self) -> float:
        """An m with m ≤ f."""
        return math.prod(factor.low for factor in self.factors)

    @property
    def upper_bound(self) -> float:
        """An M with f ≤ M."""
        return math.prod(factor.high for factor in self.factors)

    def class_bound(self, r: float) -> float:
        """The least B that puts this density in F(r)."""
        return class_bound(self, r=r)

    @cached_property
    def level_energies(self) -> Floats:
        """‖f_l‖² at every level. Squared norms of the projections K_l multiply over the factors."""
        levels = max(factor.series.levels for factor in self.factors)
        below, energies = np.ones(levels), np.zeros(levels)
        for series in (factor.series for factor in self.factors):
            own = np.pad(series.level_energies, (0, levels - series.levels))
            own_below = series.mean**2 + np.cumsum(own) - own
            below, energies = below * own_below, energies * (own_below + own) + below * own
        return frozen(energies)

    def truncated(self, levels: int) -> Series:
        """K_j(f) with j = `levels`."""
        self.basis.check_levels("levels", levels)
        parts = [factor.series.truncated(levels).scaling for factor in self.factors]
        return Series.from_scaling(self.basis, reduce(np.multiply.outer, parts))

    def cell_averages(self, resolution: int) -> Floats:
        """The mean on each cell of side 2^-resolution."""
        self.basis.check_levels("resolution", resolution)
        parts = [cell_averages(factor.series, resolution=resolution) for factor in self.factors]
        return reduce(np.multiply.outer, parts)

    def pdf(self, points: ArrayLike) -> Floats:
        rows = as_points("points", points, self.basis.d)
        return np.prod([factor.pdf(rows[:, axes]) for factor, axes in self._placed()], axis=0)

    def sample(self, n: int, *, rng: Seed = 0) -> Floats:
        """n independent points, with shape (n, d)."""
        n, source = whole_number("n", n, 0, MAX_SAMPLE), generator(rng)
        return np.hstack([factor.sample(n, source) for factor in self.factors])

    def marginal(self, axes: Sequence[int]) -> "WaveletDensity":
        """The density of the coordinates `axes`."""
        wanted, factors = checked_axes(axes, self.basis.d), []
        for factor, own in self._placed():
            kept = [axis - own.start for axis in own if axis in wanted]
            if len(kept) == len(own):
                factors.append(factor)
            elif kept:
                factors.append(replace(factor, series=factor.series.marginal(kept)))
        return replace(self, factors=tuple(factors))

    def _placed(self) -> Iterator[tuple[Factor, range]]:
        start = 0
        for factor in self.factors:
            yield factor, range(start, start + factor.series.basis.d)
            start += factor.series.basis.d
