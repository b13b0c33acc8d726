"""The constant that the paper leaves unnamed in (12): from H^{-1,δ} to W₁ and W₂.

For h of mean zero, ‖h‖_{Ḣ⁻¹} ≤ C ‖h‖_{H^{-1,δ}}, and one C serves every dimension.
docs/wasserstein.md has the derivation.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from densitylab.arrays import Floats
from densitylab.wasserstein.basis import Basis
from densitylab.wasserstein.grids import cell_averages
from densitylab.wasserstein.norms import Sobolev
from densitylab.wasserstein.series import Series

_LEVELS = 8
_MARGIN = 1.01  # on the numerical constant, for the levels left out


@dataclass(frozen=True)
class Embedding:
    """C, and its standing: "exact" if it is proved, or "numerical"."""

    constant: float
    standing: str

    def w1(self, distance: float) -> float:
        """W₁ ≤ ‖f - g‖_{Ḣ⁻¹}, even if one of the two is signed."""
        return self.constant * distance

    def w2(self, distance: float, *, floors: tuple[float, float]) -> float | None:
        """W₂ ≤ 2‖f - g‖_{Ḣ⁻¹}/(√min f + √min g), unless one is signed or both reach zero."""
        if min(floors) < 0 or max(floors) == 0:
            return None
        return 2 * self.constant * distance / (math.sqrt(floors[0]) + math.sqrt(floors[1]))


@lru_cache(maxsize=64)
def embedding(basis: Basis, *, loss: Sobolev) -> Embedding | None:
    """C for `basis`, or None unless t = 1 and δ > 1/2."""
    if loss.t != 1 or loss.delta <= 0.5:
        return None
    delta = min(loss.delta, 1.0)  # the norm grows with δ, so the constant of δ = 1 serves beyond
    if basis.wavelet != "haar":
        return Embedding(_MARGIN * operator_norm(basis.wavelet, delta=delta), "numerical")
    from scipy.special import zeta

    total = float(zeta(2 * delta)) + (0 if basis.periodic else 1)
    return Embedding(math.sqrt(3 * total) / (2 * math.pi), "exact")


def operator_norm(wavelet: str, *, delta: float, levels: int = _LEVELS) -> float:
    """The best C on the circle, among functions with `levels` levels."""
    weights = np.repeat(Sobolev(delta=delta).weights(levels), 1 << np.arange(levels))
    scaled = _gram(wavelet, levels) / np.sqrt(np.outer(weights, weights))
    return math.sqrt(np.linalg.eigvalsh(scaled)[-1])


@cache
def _gram(wavelet: str, levels: int) -> Floats:
    """Inner products in Ḣ⁻¹, which on the circle are covariances of antiderivatives."""
    basis, resolution = Basis(wavelet, 1), levels + 4
    rows = []
    for level in range(levels):
        block = np.zeros(2 << level)
        block[1 << level] = 1
        first = Series(basis, 0.0, (*Series(basis).truncated(level).blocks, block))
        integral = np.cumsum(cell_averages(first, resolution=resolution)) / 2**resolution
        integral -= integral.mean()
        rows += [np.roll(integral, k << (resolution - level)) for k in range(1 << level)]
    return np.array(rows) @ np.array(rows).T / 2**resolution
