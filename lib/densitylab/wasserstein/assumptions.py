"""What a confidence set is told, and the checks of its B, M and m against the data.

The checks fire only on plain contradictions, about once in 10,000 samples or less when the class is
right. Silence proves nothing: that a class cannot be verified is the point of Theorem 5.
"""

import math
from dataclasses import dataclass, fields

import numpy as np

from densitylab.arrays import Floats, cell_numbers
from densitylab.errors import InputError, brief, one_of, real_number
from densitylab.wasserstein.empirical import Empirical
from densitylab.wavelets.basis import MAX_BITS, Basis, level_sizes
from densitylab.wavelets.norms import Sobolev

THRESHOLDS = ("calibrated", "paper")
LEAST_DECAY = 0.05  # of r + t: the bias allowance is a series with ratio 4^{-(r+t)}

_REMEDIES = {
    "B": "raise B or lower r",
    "M": "raise M",
    "m": "lower m or leave it out",
    "moment": "centre the data, or weaken the moment",
    "radius": 'use radius="honest"',
}

_SURPRISE = math.log(1e6)  # per level and per check


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings of `confidence_set` as one object, to use again on many samples.

    They describe the class F(r) of Definition 1, the level, the loss H^{-t,δ}, the basis and the
    estimator. The class holds the densities with m ≤ f ≤ M and norm at most B in B^r_{2∞}. The norm
    counts the constant term, so level l has energy at most (B - 1)² 4^{-lr}.

    Args:
        r: The least smoothness that is assumed.
        B: The largest norm that is assumed. The uniform density has norm 1.
        M: An upper bound on the density.
        m: A lower bound on the density, above 0. Only W₂ needs it.
        alpha: The probability with which a set may miss the density.
        t: How much the loss discounts fine detail. Wasserstein radii need t = 1.
        delta: The power δ of the loss's logarithmic factor. Wasserstein radii need δ > 1/2.
        wavelet: The basis: "haar", "db2", "db4" or "db6".
        periodic: True for the torus. False for the cube, which needs wavelet="haar".
        threshold: The rule for keeping a level: "calibrated" (ours) or "paper".
        tau: With threshold="paper", the τ of (32). By default τ² = M(2^d - 1).

    Examples:
        >>> Recipe(r=1, B=1.5, wavelet="haar", periodic=False)
        Recipe(r=1, B=1.5, M=3, wavelet='haar', periodic=False)
    """

    r: float = 0.5
    B: float = 1.3
    M: float = 3.0
    m: float | None = None
    alpha: float = 0.05
    t: float = 1.0
    delta: float = 0.75
    wavelet: str = "db4"
    periodic: bool = True
    threshold: str = "calibrated"
    tau: float | None = None

    def __post_init__(self) -> None:
        moments = self.basis(1).vanishing_moments
        if real_number("r", self.r, 0) > moments:
            raise InputError(
                f"r={self.r:g} is more than {self.wavelet} can carry: its coefficients decay at "
                f"order {moments} at most. Lower r, or choose a longer wavelet."
            )
        real_number("B", self.B, 1, 1e9)
        real_number("M", self.M, 1, 1e12)
        if self.m is not None and real_number("m", self.m, 0, 1) == 0:
            raise InputError("m must be above 0: leave it out if the density may vanish.")
        real_number("alpha", self.alpha, 1e-12, 1, strict=True)
        if self.r + self.loss.t < LEAST_DECAY:
            raise InputError(
                f"r + t must be at least {LEAST_DECAY}: the bias is unbounded as it nears 0."
            )
        one_of("threshold", self.threshold, THRESHOLDS)
        if self.tau is not None:
            real_number("tau", self.tau, 0, 1e9)
            if self.threshold != "paper":
                raise InputError('tau belongs to the printed rule: add threshold="paper".')

    def __repr__(self) -> str:
        """The class, and whatever else differs from its default."""
        shown = (
            f"{each.name}={brief(getattr(self, each.name))}"
            for each in fields(self)
            if each.name in ("r", "B", "M") or getattr(self, each.name) != each.default
        )
        return f"Recipe({', '.join(shown)})"

    @property
    def loss(self) -> Sobolev:
        return Sobolev(t=self.t, delta=self.delta)

    def basis(self, d: int) -> Basis:
        return Basis(self.wavelet, d, self.periodic)


@dataclass(frozen=True)
class Conflict:
    """`finding` is a sentence on what is wrong with `setting`. The data suggest `needed` for it."""

    setting: str
    finding: str
    needed: float | None = None

    def __str__(self) -> str:
        return f"{self.finding} The guarantee does not apply; {_REMEDIES[self.setting]}."


def excess_levels(sample: Empirical, recipe: Recipe) -> list[int]:
    """The levels whose energy is plainly above (B - 1)² 4^{-lr}.

    The margin has Bernstein's form: Lemma 1's variance, then terms for the skew of a χ² variable
    and for pairs of points that share a cell.
    """
    n, levels = sample.n, sample.series.levels
    sizes = level_sizes(levels, sample.series.basis.d)
    allowed = (recipe.B - 1) ** 2 * 4.0 ** (-recipe.r * np.arange(levels))
    pair = 2 * sizes / n / (n - 1)
    variance = 4 * recipe.M * allowed / n + recipe.M**2 * pair
    margin = np.sqrt(2 * _SURPRISE * variance) + _SURPRISE * (2 * recipe.M / n + pair)
    return np.flatnonzero(sample.unbiased_energies > allowed + margin).tolist()


def smoothness_conflicts(samples: tuple[Empirical, ...], recipe: Recipe) -> list[Conflict]:
    """One if any of `samples` contradicts B."""
    needed = [
        (1 + 2 ** (level * recipe.r) * math.sqrt(sample.unbiased_energies[level]), level)
        for sample in samples
        for level in excess_levels(sample, recipe)
    ]
    if not needed:
        return []
    bound, level = max(needed)
    finding = (
        f"The data contradict B = {recipe.B:g} at r = {recipe.r:g}: wavelet level {level} alone "
        f"needs a B of about {_rounded(bound)}."
    )
    return [Conflict("B", finding, bound)]


def height_conflicts(points: Floats, *, n: int, recipe: Recipe) -> list[Conflict]:
    """One if some dyadic cell is too full for M, and one if some cell is too empty for m."""
    d = points.shape[1]
    deepest = min(MAX_BITS, (4 * n).bit_length()) // d
    counts = np.bincount(cell_numbers(points, 1 << deepest), minlength=1 << (deepest * d))
    found: dict[str, Conflict] = {}
    for level in range(deepest, 0, -1):
        for name, bound, count, side in (
            ("M", recipe.M, int(counts.max()), 1),
            ("m", recipe.m, int(counts.min()), -1),
        ):
            if bound is None or name in found:
                continue
            expected = bound * n / counts.size
            if side * (count - expected) > 0 and _surprising(count, expected, counts.size):
                height = float(count * counts.size / n)
                finding = (
                    f"The data contradict {name} = {bound:g}: in a cell of side 1/{1 << level}, "
                    f"the sample's own density is {_rounded(height)}."
                )
                found[name] = Conflict(name, finding, height)
        for axis in range(d):
            pairs = counts.reshape(-1, 2, 1 << (level - 1) * axis)
            counts = (pairs[:, 0] + pairs[:, 1]).ravel()
    return [found[name] for name in sorted(found)]


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.15g}"


def _surprising(count: int, expected: float, cells: int) -> bool:
    """Chernoff's bound on either tail of a binomial count, with a union bound over the cells."""
    exponent = expected - count + (count * math.log(count / expected) if count else 0)
    return exponent > _SURPRISE + math.log(cells)
