"""Densities on [0, 1] in closed form: the factors that test densities are multiplied from."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import hermite_e
from numpy.typing import NDArray
from scipy import special

from densitylab.arrays import Floats

TABLE = np.linspace(0.0, 1.0, 2**16 + 1)
"""The points at which a factor is tabulated, for sampling and for finding extremes."""

_GUIDE = 2**17


class Factor(ABC):
    """A density on [0, 1]. Subclasses give it up to a constant, with derivatives and primitive."""

    @abstractmethod
    def _derivative(self, x: Floats, order: int) -> Floats: ...

    @abstractmethod
    def _primitive(self, x: Floats) -> Floats: ...

    @property
    def singular_points(self) -> tuple[float, ...]:
        """Where the factor is least smooth. A grid could miss an extreme there."""
        return ()

    def pdf(self, x: Floats, order: int = 0) -> Floats:
        """The density at x, or its derivative of that order."""
        start, end = self._ends
        return self._derivative(x, order) / (end - start)

    def cdf(self, x: Floats) -> Floats:
        start, end = self._ends
        return (self._primitive(x) - start) / (end - start)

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
        return np.maximum.accumulate(np.r_[0, self.cdf(TABLE[1:-1]).clip(0, 1), 1])

    @cached_property
    def _guide(self) -> NDArray[np.uint16]:
        """Where to start looking in the CDF's table: `np.interp` takes five times as long."""
        starts = np.arange(_GUIDE) / _GUIDE
        return (np.searchsorted(self._cdf_table, starts, side="right") - 1).astype(np.uint16)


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
        return bump + self.floor * (order == 0)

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
        return self._waves(x, order) + (order == 0)

    def _primitive(self, x: Floats) -> Floats:
        return x + self._waves(x, -1)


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
        return self._rise(x, order) + self.floor * (order == 0)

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
