"""The factors that a `Truth` is multiplied from, and those that have a closed form."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial import hermite_e
from numpy.typing import NDArray
from scipy import special

from densitylab.arrays import Floats, mesh
from densitylab.wavelets.basis import MAX_BITS
from densitylab.wavelets.series import Series, project

TABLE = np.linspace(0.0, 1.0, 2**16 + 1)
"""The points at which a factor is tabulated, for sampling and for finding extremes."""

Intervals = Sequence[tuple[Floats, Floats]]
"""Boxes: the products of one interval from each axis, where an axis is given as (starts, ends)."""

_GUIDE = 2**17
_SMOOTH_LEVELS = 14
_ROUNDING = 1e-26  # a smaller level energy is rounding error, which 4^{lr} would blow up


class Factor(ABC):
    """A density on [0, 1]. Subclasses give it up to a constant, with derivatives and primitive.

    One that has several axes, or lives on the whole line, replaces what does not suit it.
    """

    @property
    def d(self) -> int:
        return 1

    @property
    def smoothest(self) -> float:
        """A ceiling on the Hölder exponent that a truth made from it can claim."""
        return math.inf

    @abstractmethod
    def _derivative(self, x: Floats, order: int) -> Floats: ...

    @abstractmethod
    def _primitive(self, x: Floats) -> Floats: ...

    @property
    def singular_points(self) -> tuple[float, ...]:
        """Where the factor is least smooth. A grid could miss an extreme there."""
        return ()

    def singular_along(self, axis: int) -> tuple[float, ...]:
        """The same, along one of the axes of a factor that may have several."""
        return self.singular_points

    def pdf(self, x: Floats, order: int = 0) -> Floats:
        """The density at x, or its derivative of that order."""
        start, end = self._ends
        return self._derivative(x, order) / (end - start)

    def at(self, points: Floats) -> Floats:
        """The density at rows of d coordinates."""
        return self.pdf(points[:, 0])

    def on_grid(self, grid: Sequence[Floats]) -> Floats:
        return self.at(mesh(grid)).reshape([len(x) for x in grid])

    def cdf(self, x: Floats) -> Floats:
        start, end = self._ends
        return (self._primitive(x.clip(0, 1)) - start) / (end - start)

    def masses(self, intervals: Intervals) -> Floats:
        ((starts, ends),) = intervals
        return self.cdf(ends) - self.cdf(starts)

    def cell_averages(self, resolution: int) -> Floats:
        return np.diff(self.cdf(np.linspace(0, 1, 2**resolution + 1))) * 2**resolution

    def series(self, wavelet: str) -> Series:
        """Its coefficients, from its means on the finest cells that fit in memory."""
        found = project(self.cell_averages(MAX_BITS // self.d), wavelet=wavelet)
        return found if wavelet == "haar" else without_artefacts(found)

    def marginal(self, axes: Sequence[int]) -> Factor:
        return self

    def draw(self, n: int, copies: int, rng: np.random.Generator) -> Floats:
        """n points from the product of this many copies of the factor."""
        return self.quantile(rng.random(n * copies)).reshape(n, copies)

    @property
    def height(self) -> float:
        return float(self.table[1].max())

    @property
    def bounds(self) -> tuple[float, float]:
        """Numbers that the density lies between."""
        return max(float(self.table[1].min()), 0.0), self.height

    def quantile(self, u: Floats) -> Floats:
        """The inverse of the CDF on [0, 1), linear between the points of `TABLE`.

        So every dyadic interval of length 2⁻¹⁶ or more has exactly its true probability.
        """
        cdf = self._cdf_table
        place = self._guide.take((u * _GUIDE).astype(np.intp)).astype(np.intp)
        place += cdf[1:].take(place) <= u
        further = np.flatnonzero(cdf[1:].take(place) <= u)
        place[further] = np.searchsorted(cdf, u[further], side="right") - 1
        below = cdf.take(place)
        return (place + (u - below) / (cdf[1:].take(place) - below)) * TABLE[1]

    @cached_property
    def table(self) -> tuple[Floats, Floats]:
        """Sorted points, among them both sides of each singular one, and the density there."""
        singular = np.array(self.singular_points)
        points = np.sort(np.concatenate([TABLE, singular, np.nextafter(singular, 0)]))
        return points, self.pdf(points)

    def extremes(self, bins: int) -> Floats:
        """The points where the density is lowest and highest in each of `bins` equal stretches."""
        points, values = self.table
        length = len(points) // bins
        stretches = values[: bins * length].reshape(bins, length)
        found = np.stack([stretches.argmin(axis=1), stretches.argmax(axis=1)])
        return points[(found + length * np.arange(bins)).ravel()]

    @cached_property
    def _ends(self) -> Floats:
        return self._primitive(np.array([0.0, 1.0]))

    @cached_property
    def _cdf_table(self) -> Floats:
        below = self.cdf(TABLE[1:])
        return np.maximum.accumulate(np.r_[0, (below[:-1] / below[-1]).clip(0, 1), 1])

    @cached_property
    def _guide(self) -> NDArray[np.uint16]:
        """Where to start looking in the CDF's table: `np.interp` takes five times as long."""
        reached = np.ceil(self._cdf_table * _GUIDE).astype(np.intp)
        return np.arange(len(reached) - 1, dtype=np.uint16).repeat(np.diff(reached))


def derivative(function: Callable[[Floats], Floats], x: Floats, order: int) -> Floats:
    """By differences that stay within [0, 1), in steps that keep rounding far below them."""
    if not order:
        return function(x)
    step = 2.0 ** -(24 // (order + 1))
    start = np.clip(x - order * step / 2, 0, 1 - order * step - 1e-9)
    values = [function(start + k * step) for k in range(order + 1)]
    return np.diff(values, order, axis=0)[0] / step**order


def without_artefacts(series: Series) -> Series:
    """Drop what a series from a grid owes to the grid's steps and to rounding."""
    coarse = series.truncated(min(series.levels, _SMOOTH_LEVELS))
    signal = coarse.level_energies > _ROUNDING
    blocks = tuple(block * keep for block, keep in zip(coarse.blocks, signal, strict=True))
    return replace(coarse, blocks=blocks)


@dataclass(frozen=True)
class Cusp(Factor):
    """floor + exp(−|t|^β), with t = (x − centre) / width and another width on each side.

    The unequal widths make the centre singular at even β too, where |t|^β is a polynomial.
    """

    smoothness: float
    centre: float
    widths: tuple[float, float] = (0.4, 0.6)
    floor: float = 0.0

    @property
    def singular_points(self) -> tuple[float, ...]:
        return (self.centre,)

    def _signed_width(self, x: Floats) -> Floats:
        return np.where(x < self.centre, -self.widths[0], self.widths[1])

    def _derivative(self, x: Floats, order: int) -> Floats:
        beta, width = self.smoothness, self._signed_width(x)
        t = (x - self.centre) / width
        # Each derivative of exp(−t^β) is exp(−t^β) times a sum of terms c·t^p.
        terms = [(1.0, 0.0)]
        for _ in range(order):
            terms = [(c * p, p - 1) for c, p in terms if p] + [
                (-c * beta, p + beta - 1) for c, p in terms
            ]
        bump = np.exp(-(t**beta)) * sum(c * t**p for c, p in terms) / width**order
        return bump + (0 if order else self.floor)

    def _primitive(self, x: Floats) -> Floats:
        power, width = 1 / self.smoothness, self._signed_width(x)
        reached = special.gammainc(power, ((x - self.centre) / width) ** self.smoothness)
        return self.floor * x + width * math.gamma(1 + power) * reached


@dataclass(frozen=True)
class Lacunary(Factor):
    """A Weierstrass sum, 1 + A Σ 2^(−kβ) cos(2^k π(x − centre)) over k < 15: rough everywhere.

    At a whole β that sum has no Lipschitz derivative of order β − 1, so term k is also divided
    by (k + 1)^1.1, which restores it and adds no further smoothness.
    """

    smoothness: float
    centre: float

    @property
    def singular_points(self) -> tuple[float, ...]:
        return (self.centre,)

    def _waves(self, x: Floats, order: int) -> Floats:
        k = np.arange(15)
        weights = 2.0 ** (-k * self.smoothness)
        if self.smoothness % 1 == 0:
            weights /= (k + 1) ** 1.1
        frequencies = np.pi * 2.0**k
        weights *= 0.9 / weights.sum() * frequencies**order
        wave = np.exp(1j * np.pi * (x - self.centre))
        total = np.zeros_like(wave)
        for weight in weights:
            total += weight * wave
            wave *= wave  # doubles the frequency
        return (1j**order * total).real

    def _derivative(self, x: Floats, order: int) -> Floats:
        return self._waves(x, order) + (0 if order else 1)

    def _primitive(self, x: Floats) -> Floats:
        return x + self._waves(x, -1)


@dataclass(frozen=True)
class Rippled(Lacunary):
    """The Weierstrass sum with its waves scaled by `depth`, continued over [0, `width`].

    Like every factor it lives on [0, 1], so that interval is squeezed. Unsqueezed, its height
    falls as 1/width and its seminorm as depth/width.
    """

    depth: float = 1.0
    width: int = 1

    @property
    def singular_points(self) -> tuple[float, ...]:
        return (self.centre / self.width,)

    def _waves(self, x: Floats, order: int) -> Floats:
        return self.depth * float(self.width) ** order * super()._waves(x * self.width, order)


@dataclass(frozen=True)
class Ramp(Factor):
    """floor + t₊^β, with t = (x − start) / (1 − start): flat, then rising. β = 0 is a jump."""

    smoothness: float
    start: float
    floor: float = 0.3

    @property
    def singular_points(self) -> tuple[float, ...]:
        return (self.start,)

    def _rise(self, x: Floats, order: int) -> Floats:
        beta, width = self.smoothness, 1 - self.start
        t = np.maximum(x - self.start, 0) / width
        scale = special.poch(beta - order + 1, order) / width**order
        return scale * t ** (beta - order) * (x >= self.start)

    def _derivative(self, x: Floats, order: int) -> Floats:
        return self._rise(x, order) + (0 if order else self.floor)

    def _primitive(self, x: Floats) -> Floats:
        return self._rise(x, -1) + self.floor * x


@dataclass(frozen=True)
class Exponential(Factor):
    """exp(−rate·x), cut off at 1."""

    rate: float

    def _derivative(self, x: Floats, order: int) -> Floats:
        return (-self.rate) ** order * np.exp(-self.rate * x)

    def _primitive(self, x: Floats) -> Floats:
        return self._derivative(x, -1)


@dataclass(frozen=True)
class Normals(Factor):
    """A mixture of normal densities, cut off at 0 and 1. Each part is (weight, mean, sd)."""

    parts: tuple[tuple[float, float, float], ...]

    def _derivative(self, x: Floats, order: int) -> Floats:
        total = np.zeros(np.shape(x))
        for weight, mean, sd in self.parts:
            z = (x - mean) / sd
            hermite = hermite_e.hermeval(-z, [0] * order + [1]) if order else 1
            total += weight * hermite * np.exp(-z * z / 2) / sd ** (order + 1)
        return total / math.sqrt(2 * math.pi)

    def _primitive(self, x: Floats) -> Floats:
        return np.sum([w * special.ndtr((x - mean) / sd) for w, mean, sd in self.parts], axis=0)


class OnLine(Factor):
    """A density on the whole line, of mass 1 as given, and at its highest somewhere in [0, 1]."""

    def pdf(self, x: Floats, order: int = 0) -> Floats:
        return self._derivative(x.clip(-1e9, 1e9), order)

    def cdf(self, x: Floats) -> Floats:
        return self._primitive(x)

    @abstractmethod
    def moment(self, share: float) -> tuple[float, int, float]:
        """β, a and log E exp(β|X|^a) or more, at this share of the β where that is infinite."""


@dataclass(frozen=True)
class TwinNormals(OnLine):
    """N(−mean, sd²) and N(mean, sd²), half and half."""

    mean: float
    sd: float

    @property
    def _normals(self) -> Normals:
        return Normals(((0.5, -self.mean, self.sd), (0.5, self.mean, self.sd)))

    def _derivative(self, x: Floats, order: int) -> Floats:
        return self._normals._derivative(x, order)

    def _primitive(self, x: Floats) -> Floats:
        return self._normals._primitive(x)

    def draw(self, n: int, copies: int, rng: np.random.Generator) -> Floats:
        return rng.normal(rng.choice([-self.mean, self.mean], (n, copies)), self.sd)

    @property
    def bounds(self) -> tuple[float, float]:
        # On either side of 0, one half is below its peak and the other below its value at 0.
        both = 1 + math.exp(-((self.mean / self.sd) ** 2) / 2)
        return 0.0, both / (2 * self.sd * math.sqrt(2 * math.pi))

    def moment(self, share: float) -> tuple[float, int, float]:
        rate = share / (2 * self.sd**2)
        return rate, 2, rate * self.mean**2 / (1 - share) - math.log1p(-share) / 2


@dataclass(frozen=True)
class Laplace(OnLine):
    """exp(−|x| / scale) / (2 scale)."""

    scale: float

    def _derivative(self, x: Floats, order: int) -> Floats:
        return (-np.sign(x) / self.scale) ** order * np.exp(-abs(x) / self.scale) / (2 * self.scale)

    def _primitive(self, x: Floats) -> Floats:
        return (1 - np.sign(x) * np.expm1(-abs(x) / self.scale)) / 2

    def draw(self, n: int, copies: int, rng: np.random.Generator) -> Floats:
        return rng.laplace(0, self.scale, (n, copies))

    @property
    def bounds(self) -> tuple[float, float]:
        return 0.0, 1 / (2 * self.scale)

    def moment(self, share: float) -> tuple[float, int, float]:
        return share / self.scale, 1, -math.log1p(-share)
