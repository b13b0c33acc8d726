"""Two densities measured in each distance of the paper, and the constant that links the distances.

The paper leaves the constant of (12) unnamed. For h of mean zero, ‖h‖_{Ḣ⁻¹} ≤ C ‖h‖_{H^{-1,δ}}, and
one C serves every dimension. docs/wasserstein.md has the derivation.
"""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import brief, real_number
from densitylab.wasserstein.transport import Bracket, Gridded, paired_grids, w1_bracket, wasserstein
from densitylab.wavelets.basis import Basis
from densitylab.wavelets.norms import Sobolev, besov_norm
from densitylab.wavelets.series import Series, cell_averages, project

_LEVELS = 8
_MARGIN = 1.01  # on the numerical constant, for the levels left out

_ATOMS = 8192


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
    """The constant C in W₁ ≤ C ‖f - g‖_{H^{-1,δ}}, as an `Embedding`.

    It is None unless t = 1 and δ > 1/2.

    Args:
        basis: The wavelets that define the norm. C is proved for Haar, and numerical for the
            others.
        loss: The norm.

    Examples:
        >>> link = embedding(Basis("haar", 1), loss=Sobolev(delta=0.75))
        >>> round(link.constant, 3), link.standing
        (0.446, 'exact')
    """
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


@dataclass(frozen=True)
class PairDistances:
    """L₁, L₂, L_∞, W₁, W₂ and H^{-1,δ}, and the bounds on W₁ and W₂ that the last one implies.

    `w2` is None in d ≥ 2, where a grid inflates it, and for a signed function. A bound is None
    where no constant is known.
    """

    l1: float
    l2: float
    sup: float
    w1: float
    w2: float | None
    sobolev: float
    w1_bound: float | None
    w2_bound: float | None

    def __repr__(self) -> str:
        names = ("l1", "l2", "sup", "w1", "w2", "sobolev")
        shown = (f"{name}={brief(getattr(self, name))}" for name in names)
        return f"PairDistances({', '.join(shown)})"


@dataclass(frozen=True)
class BesovBounds:
    """The sides of (10): `lower` ≲ W_p ≲ `upper`. Their constants are unknown, so: rate only.

    `lower` is M^{-1/p'} times `weak_norm`, that of B^{-1}_{p∞}, and `upper` is m^{-1/p'} times
    `strong_norm`, that of B^{-1}_{p1}, where m ≤ max(f, g) ≤ M.
    """

    lower: float
    upper: float
    weak_norm: float
    strong_norm: float

    def __repr__(self) -> str:
        return f"BesovBounds(lower={brief(self.lower)}, upper={brief(self.upper)})"


def distances(
    first: Gridded,
    *,
    second: Gridded,
    delta: float = 0.75,
    wavelet: str = "db4",
    periodic: bool = True,
) -> PairDistances:
    """Measure two densities in L₁, L₂, L_∞, W₁, W₂ and H^{-1,δ}, and return `PairDistances`.

    Args:
        first: A known density, anything with a `pdf`, a function of points, or an array of cell
            averages of shape (2^l,)*d and mean 1. An array sets the grid for both.
        second: The other density, in any of those forms.
        delta: The power δ of the logarithmic factor in H^{-1,δ}.
        wavelet: The basis of that norm: "haar", "db2", "db4" or "db6".
        periodic: True for the torus. False for the cube, which needs wavelet="haar".

    Examples:
        >>> distances([1.5, 0.5], second=[1, 1], wavelet="haar", periodic=False)
        PairDistances(l1=0.5, l2=0.5, sup=0.5, w1=0.125, w2=0.1443, sobolev=0.5)
    """
    f, g = paired_grids(first, second)
    return _distances(f, g, wasserstein(f, second=g, periodic=periodic), delta, wavelet, periodic)


def smooth_distances(
    first: Gridded, *, second: Gridded, delta: float = 0.75, wavelet: str = "db4", w2: bool = True
) -> tuple[PairDistances, Bracket]:
    """Compare two smooth densities on the torus, by their values on cells that resolve them.

    Also return an interval that holds W₁ of the densities themselves; `w1` is its middle.
    W₂ takes most of the time, and `w2=False` leaves it out.
    """
    f, g = paired_grids(first, second)
    gap, side = f - g, len(f)
    # On cells of side h, averaging moves W₁ by up to h²/8 times the total variation along each
    # axis, and taking the central value for the average by h²/24 times it.
    variation = sum(side * np.abs(gap - np.roll(gap, 1, a)).mean() for a in range(gap.ndim))
    slack, (low, high) = float(variation) / (6 * side**2), w1_bracket(gap, periodic=True)
    w1 = Bracket(max(low - slack, 0), high + slack)
    return _distances(f, g, w1.middle, delta, wavelet, periodic=True, w2=w2), w1


def _distances(
    f: Floats, g: Floats, w1: float, delta: float, wavelet: str, periodic: bool, w2: bool = True
) -> PairDistances:
    loss, gap = Sobolev(delta=delta), np.abs(f - g)
    difference = _difference(f, g, wavelet, periodic)
    sobolev, bound = loss.norm(difference), embedding(difference.basis, loss=loss)
    floors = float(f.min()), float(g.min())
    has_w2 = w2 and f.ndim == 1 and min(floors) >= 0
    # Atoms inflate a W₂ below the cell width, so for it the cells are split.
    fine_f, fine_g = (np.repeat(cells, max(1, _ATOMS // cells.size)) for cells in (f, g))
    return PairDistances(
        l1=float(gap.mean()),
        l2=math.sqrt(np.mean(gap**2)),
        sup=float(gap.max()),
        w1=w1,
        w2=wasserstein(fine_f, second=fine_g, p=2, periodic=periodic) if has_w2 else None,
        sobolev=sobolev,
        w1_bound=None if bound is None else bound.w1(sobolev),
        w2_bound=None if bound is None else bound.w2(sobolev, floors=floors),
    )


def besov_comparison(
    first: Gridded,
    *,
    second: Gridded,
    p: float = 2,
    wavelet: str = "db4",
    periodic: bool = True,
) -> BesovBounds:
    """The Besov norms on either side of W_p in Proposition 1, as `BesovBounds`.

    The lower bound needs a smooth basis: with Haar, a narrow dipole breaks it.

    Args:
        first: A known density, anything with a `pdf`, a function of points, or an array of cell
            averages of shape (2^l,)*d and mean 1. An array sets the grid for both.
        second: The other density, in any of those forms.
        p: The order of the Wasserstein distance, at least 1.
        wavelet: The basis: "haar", "db2", "db4" or "db6".
        periodic: True for the torus. False for the cube, which needs wavelet="haar".

    Examples:
        >>> import densitylab as dl
        >>> besov_comparison(dl.known_density("sine"), second=np.ones(256))
        BesovBounds(lower=0.08855, upper=0.1518)
    """
    f, g = paired_grids(first, second)
    power = 1 - 1 / real_number("p", p, 1)
    difference, larger = _difference(f, g, wavelet, periodic), np.maximum(f, g)
    weak, strong = (besov_norm(difference, s=-1, p=p, q=q) for q in (math.inf, 1))
    floor = max(float(larger.min()), 0) ** power
    upper = strong / floor if floor else math.inf
    return BesovBounds(weak / float(larger.max()) ** power, upper, weak, strong)


def _difference(f: Floats, g: Floats, wavelet: str, periodic: bool) -> Series:
    return replace(project(f - g, wavelet=wavelet, periodic=periodic), mean=0.0)
