"""Why the window ends: the testing problem (16), as in the proofs of Theorems 5 and 9.

The null is the uniform density, and the alternatives are f_ω with N = 2^{ld} unknown signs. They
are far from every smooth density, yet no test finds them until γ√N is of order one.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from densitylab.densities.truth import Truth
from densitylab.densities.wavelet import alternative
from densitylab.errors import InputError, real_number, whole_number
from densitylab.montecarlo import Seed
from densitylab.wasserstein.empirical import empirical, level_noise
from densitylab.wavelets.basis import Basis


@dataclass(frozen=True, kw_only=True)
class Barrier:
    """The problem of telling the uniform density from a ripple of Haar wavelets with unknown signs.

    On R^d, Theorem 9 puts the same ripple on a plateau.

    Args:
        d: The dimension, from 1 to 8.
        level: The wavelet level l of the ripple, which has 2^{ld} signs.
        n: The size of the sample.
        height: The density is 1 ± `height`, which is the paper's ε 2^{-lr}. From 0 to 0.999.
        alpha: The level of the test: how often it may reject the uniform density.

    Examples:
        >>> problem = Barrier(d=2, level=4, n=1000, height=0.1)
        >>> round(problem.normal_power, 2), round(problem.power_bound, 2)
        (0.11, 0.15)
    """

    d: int
    level: int
    n: int
    height: float
    alpha: float = 0.05

    def __post_init__(self) -> None:
        deepest = Basis("haar", self.d).max_levels - 1
        whole_number(f"In dimension {self.d}, level", self.level, 0, deepest)
        whole_number("n", self.n, 2, 10**15)
        real_number("height", self.height, 0, 0.999)
        real_number("alpha", self.alpha, 0, 1, strict=True)

    @classmethod
    def at_signal(
        cls, signal: float, *, d: int, level: int, n: int, alpha: float = 0.05
    ) -> Barrier:
        """The problem whose `signal` is the one given."""
        half = cls(d=d, level=level, n=n, height=0.5, alpha=alpha)
        height = 0.5 * math.sqrt(real_number("signal", signal, 0) / half.signal)
        if height > 0.999:
            raise InputError(
                f"signal={signal:g} would make the density negative: it must be below "
                f"{4 * half.signal:.3g} here. Raise n or lower the level."
            )
        return cls(d=d, level=level, n=n, height=height, alpha=alpha)

    @property
    def signs(self) -> int:
        """N."""
        return 1 << (self.level * self.d)

    @property
    def signal(self) -> float:
        """γ√(N/2) with γ = n · coefficient²: the mean of U in null standard deviations."""
        return self.n * self.height**2 / math.sqrt(2 * self.signs)

    @property
    def chi_square_bound(self) -> float:
        """cosh(γ)^N - 1, above the χ² divergence of the mixture over ω from the null."""
        gamma = self.n * self.height**2 / self.signs
        exponent = self.signs * math.log1p(2 * math.sinh(min(gamma, 705) / 2) ** 2)
        return math.expm1(exponent) if exponent < 700 else math.inf

    @property
    def power_bound(self) -> float:
        """α + √(α(1 - α)χ²): no test of level α has more power, on average over the signs."""
        return min(1, self.alpha + math.sqrt(self.alpha * (1 - self.alpha) * self.chi_square_bound))

    @property
    def normal_power(self) -> float:
        """Φ(signal - z_α), which the power of the U-test approaches for large N."""
        return NormalDist().cdf(self.signal + NormalDist().inv_cdf(self.alpha))

    def density(self, rng: Seed = 0) -> Truth:
        """One f_ω."""
        return alternative(self.level, d=self.d, r=0, amplitude=self.height, rng=rng)

    def statistic(self, rng: np.random.Generator) -> float:
        """Draw new signs and a sample; return the U-statistic of those N wavelets, standardised."""
        truth = self.density(rng)
        sample = empirical(truth.sample(self.n, rng=rng), basis=truth.basis, levels=self.level + 1)
        own = sample.series.blocks[-1][(slice(1 << self.level, None),) * self.d]
        energy = float(np.sum(own**2))
        unbiased = energy - level_noise(self.signs, energy, self.n)
        return unbiased * math.sqrt(self.n * (self.n - 1) / (2 * self.signs))

    @property
    def critical_value(self) -> float:
        """The upper α quantile of the statistic's limit under the null, (χ²_N - N)/√(2N)."""
        from scipy.special import chdtri

        return (float(chdtri(self.signs, self.alpha)) - self.signs) / math.sqrt(2 * self.signs)

    def rejects(self, rng: np.random.Generator) -> bool:
        """One replicate of the U-test, for `montecarlo.replicate`."""
        return self.statistic(rng) > self.critical_value
