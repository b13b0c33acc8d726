"""The rate of Maillard's Theorem 5, and the partition that its proof picks (Appendix C.2)."""

import math
from dataclasses import dataclass
from statistics import harmonic_mean

from densitylab.densities.truth import Truth, derivative_order, require_cube

_ROUNDING = 1e-5
"""A seminorm from differences can be this share of the height where it is 0."""


@dataclass(frozen=True)
class Regularity:
    """What Theorem 5 needs to know of a density: each β_i, each |p*|_{i,β_i}, and ‖p*‖_∞."""

    smoothness: tuple[float, ...]
    seminorms: tuple[float, ...]
    height: float

    @property
    def mean_smoothness(self) -> float:
        """β, the harmonic mean."""
        return harmonic_mean(self.smoothness)

    @property
    def exponent(self) -> float:
        """β/(2β + d), the power of log n / n in the rate."""
        return self.mean_smoothness / (2 * self.mean_smoothness + len(self.smoothness))

    @property
    def mean_seminorm(self) -> float:
        """L_β(p*) = Π |p*|_{i,β_i}^(β/(dβ_i))."""
        share = self.mean_smoothness / len(self.smoothness)
        pairs = zip(self.seminorms, self.smoothness, strict=True)
        return math.prod(seminorm ** (share / beta) for seminorm, beta in pairs)

    def rate(self, n: float) -> float:
        """Theorem 5's bound without its constant: the larger of its two regimes."""
        w = self.mean_seminorm ** (1 - 2 * self.exponent) * (math.log(n) / n) ** self.exponent
        return max(self.height**self.exponent * w, w ** (1 / (1 - self.exponent)))

    def proof_levels(self, n: float) -> tuple[int, ...]:
        """The j with 2^−j_i ≤ z_i < 2^(1−j_i), where cells of side z_i have the rate as bias.

        The unit cube has no cell wider than 1, so a negative level becomes 0.
        """
        sides = [
            (self.rate(n) * math.factorial(derivative_order(beta)) / seminorm) ** (1 / beta)
            for seminorm, beta in zip(self.seminorms, self.smoothness, strict=True)
        ]
        return tuple(max(0, math.ceil(-math.log2(side))) for side in sides)


def regularity(truth: Truth, degrees: tuple[int, ...]) -> Regularity | None:
    """The regularity that these degrees can use: β_i ≤ degree + 1.

    None if the truth jumps, or is so flat along an axis that the theorem's rate is 0.
    """
    require_cube(truth)
    usable = tuple(
        min(beta, r + 1) for beta, r in zip(truth.holder_exponents, degrees, strict=True)
    )
    if min(usable) == 0:
        return None
    seminorms = tuple(truth.seminorm(axis, beta) for axis, beta in enumerate(usable))
    is_curved = min(seminorms) > _ROUNDING * truth.height
    return Regularity(usable, seminorms, truth.height) if is_curved else None
