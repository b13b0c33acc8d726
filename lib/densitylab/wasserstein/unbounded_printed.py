"""Theorems 6 to 8 on R^d as printed, in the Haar basis. Their standing is rate only.

A level is held as the cells that contain a point, so it takes memory in proportion to n.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, Ints, Names, all_in_row, as_points, column_names, in_order
from densitylab.errors import InputError, brief, real_number, whole_number
from densitylab.montecarlo import Seed
from densitylab.wasserstein.confidence import LEAST_POINTS, split
from densitylab.wasserstein.empirical import level_noise
from densitylab.wasserstein.estimator import candidate_levels
from densitylab.wasserstein.radii import largest_loss, printed_levels
from densitylab.wasserstein.unbounded import Moment, moment_reach
from densitylab.wavelets.basis import MAX_DIMENSION, sample_rows

_Tally = tuple[Ints, Ints]  # sorted cell numbers, and the points in each


@dataclass(frozen=True, eq=False)
class LatticeLevel:
    """Σ_k f̂_lk ψ_lk over ‖k‖_∞ ≤ `reach`; level -1 stands for the φ_k.

    Haar's level l is the histogram of side 2^{-l-1} less that of side 2^{-l}.
    """

    level: int
    reach: int
    d: int
    n: int
    tallies: tuple[_Tally, ...] = field(repr=False)

    @classmethod
    def of(cls, points: Floats, *, level: int, half_width: float) -> LatticeLevel:
        """The level with the cut-off κ_ln = 2^l κ_0n, where κ_0n = κ_{-1n} = `half_width`."""
        n, d = points.shape
        reach = math.floor(half_width * 2 ** max(level, 0))
        if (4 * reach + 2) ** d >= 2**63:
            raise InputError(f"Level {level} has too many cells to number: raise r or lower gamma.")
        _, cells = _locate(points, level, reach)
        tallies = tuple(np.unique(numbers, return_counts=True) for numbers in cells)
        return cls(level, reach, d, n, tuple((found, counts) for found, counts in tallies))

    @property
    def _scales(self) -> list[float]:
        fine = 2.0 ** ((self.level + 1) * self.d)
        return [fine] if self.level < 0 else [fine, -fine / 2**self.d]

    @property
    def diagonal(self) -> float:
        """The sample mean of Σ_k ψ_lk²."""
        return sum(self._scales) * int(self.tallies[0][1].sum()) / self.n

    def inner(self, other: LatticeLevel) -> float:
        """Σ_k of the products of the two samples' coefficients."""
        terms = zip(self._scales, self.tallies, other.tallies, strict=True)
        pairs = sum(scale * int(own[1] @ _counts(their, own[0])) for scale, own, their in terms)
        return pairs / self.n / other.n

    def occupied(self) -> Floats:
        """The centres of the cells of side 2^{-l-1} that hold a point."""
        parts = 1 if self.level < 0 else 2
        shape = (parts * (2 * self.reach + 1),) * self.d
        cells = np.transpose(np.unravel_index(self.tallies[0][0], shape, order="F"))
        return (cells - parts * self.reach + 0.5) / 2.0 ** (self.level + 1)

    def values(self, points: Floats) -> Floats:
        inside, cells = _locate(points, self.level, self.reach)
        result = np.zeros(len(points))
        for scale, tally, numbers in zip(self._scales, self.tallies, cells, strict=True):
            result[inside] += scale * _counts(tally, numbers) / self.n
        return result


def _locate(points: Floats, level: int, reach: int) -> tuple[Ints, list[Ints]]:
    """The rows within reach, and the numbers of their cells: the finer first, then the coarser."""
    scale = 2.0 ** max(level, 0)
    within = (points >= -reach / scale) & (points < (reach + 1) / scale)
    inside = np.flatnonzero(all_in_row(within))
    scaled, numbers = points.take(inside, axis=0) * scale, []
    for parts in (1,) if level < 0 else (2, 1):
        cells = np.floor(scaled * parts).astype(np.intp) + parts * reach
        numbers.append(cells @ (parts * (2 * reach + 1)) ** np.arange(points.shape[1]))
    return inside, numbers


def _counts(tally: _Tally, numbers: Ints) -> Ints:
    cells, counts = np.append(tally[0], -1), np.append(tally[1], 0)
    position = np.searchsorted(tally[0], numbers)
    return counts[position] * (cells[position] == numbers)


@dataclass(frozen=True, eq=False)
class PrintedEstimate:
    """The φ_k and the levels that were kept, cut off at κ_0n = (log n)^γ = `half_width`."""

    layers: tuple[LatticeLevel, ...] = field(repr=False)
    half_width: float
    columns: Names | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        return (
            f"PrintedEstimate(half_width={brief(self.half_width)}, kept_levels={self.kept_levels})"
        )

    @property
    def kept_levels(self) -> tuple[int, ...]:
        return tuple(layer.level for layer in self.layers[1:])

    def pdf(self, points: ArrayLike) -> Floats:
        rows = as_points("points", in_order(points, self.columns), self.layers[0].d)
        return np.sum([layer.values(rows) for layer in self.layers], axis=0)

    def reach(self, moment: Moment) -> float:
        """A bound on W₁ to any law with this moment: that of the φ_k, plus each level's cost."""
        base, *levels = self.layers
        centres = base.occupied()
        total = moment_reach(centres, base.values(centres), side=1, moment=moment)
        for layer in levels:
            # A level has mean zero on each cell of side 2^{-l}, so it is moved to their centres.
            side, heights = 2.0**-layer.level, layer.values(layer.occupied())
            moved = 2 * np.maximum(heights, 0).sum() * (side / 2) ** layer.d
            total += float(moved) * side * math.sqrt(layer.d / 12)
        return total


@dataclass(frozen=True, eq=False)
class PrintedSet:
    """The set (30): `radius` is in the pseudo-distance (28), `risk` is V of (29) and `bias` is G.

    W₁ ≤ `factor` · `radius` + `tail_term`, with factor √(3 (log n)^{γ(d+2)}) and tail term √(3Δ_n).
    Every law with the stated moment is within `reach` of the centre in W₁.
    """

    centre: PrintedEstimate
    radius: float
    risk: float
    bias: float
    levels: int
    factor: float
    tail_term: float
    reach: float

    def __repr__(self) -> str:
        return f"PrintedSet(w1_radius={brief(self.w1_radius)}, vacuous={self.vacuous})"

    @property
    def box_term(self) -> float:
        return self.factor * self.radius

    @property
    def w1_radius(self) -> float:
        return self.box_term + self.tail_term

    @property
    def vacuous(self) -> bool:
        return self.w1_radius >= self.reach


def printed_estimate(
    x: ArrayLike, *, gamma: float = 1.0, tau: float | None = None
) -> PrintedEstimate:
    """Theorem 7's estimator (42) of a density on R^d, as a `PrintedEstimate` with a signed `pdf`.

    Level l is kept if its energy exceeds τ² κ_ln^d log(n)/n.

    Args:
        x: The sample, of shape (n,) or (n, d).
        gamma: From 1 to 4. The estimate is cut off at about κ_0n = (log n)^γ along each axis.
        tau: The τ of the threshold. A level's mean noise is at most (2^d - 1) 2^{ld}/n, wherever
            the cut-off lies, so τ² defaults to (2^d - 1)/κ_0n^d.

    Examples:
        >>> printed_estimate(np.random.default_rng(0).normal(size=5000)).pdf([0, 2]).round(2)
        array([0.36, 0.03])
    """
    points, half_width = _checked(x, gamma)
    n, d = points.shape
    tau = math.sqrt((2**d - 1) / half_width**d) if tau is None else tau
    limit = real_number("tau", tau, 0, 1e9) ** 2 * half_width**d * math.log(n) / n
    base, *levels = _layers(points, candidate_levels(n, d), half_width)
    kept = [layer for layer in levels if layer.inner(layer) > limit * 2.0 ** (layer.level * d)]
    return PrintedEstimate((base, *kept), half_width, column_names(x))


def projection_estimate(x: ArrayLike, *, smoothness: float, gamma: float = 1.0) -> PrintedEstimate:
    """Theorem 6's estimator, which knows s and keeps every level with 2^l ≤ n^{1/(2s+d)}.

    The `PrintedEstimate` that comes back has a `pdf` on R^d.

    Args:
        x: The sample, of shape (n,) or (n, d).
        smoothness: s, the smoothness of the density.
        gamma: From 1 to 4. The estimate is cut off at about κ_0n = (log n)^γ along each axis.

    Examples:
        >>> projection_estimate(np.random.default_rng(0).normal(size=5000), smoothness=1)
        PrintedEstimate(half_width=8.517, kept_levels=(0, 1, 2, 3, 4))
    """
    points, half_width = _checked(x, gamma)
    n, d = points.shape
    top = int(math.log2(n) / (2 * real_number("smoothness", smoothness, 0) + d))
    return PrintedEstimate(tuple(_layers(points, top + 1, half_width)), half_width, column_names(x))


def printed_set(
    x: ArrayLike,
    *,
    M: float,
    moment: Moment,
    r: float = 0.5,
    alpha: float = 0.05,
    gamma: float = 1.0,
    tau: float | None = None,
    constant: float = 1.0,
    rng: Seed = 0,
) -> PrintedSet:
    """Theorem 8's confidence set on R^d, as a `PrintedSet` with a `centre` and a `w1_radius`.

    It shows the rate only, since the theorem leaves its constants unnamed. For a set with a
    guarantee, use `unbounded_set`.

    Args:
        x: The sample, of shape (n,) or (n, d).
        M: An upper bound on the density, in the data's units.
        moment: The bound on the tails.
        r: The least smoothness that you assume, from 0 to 1.
        alpha: The nominal probability of missing the law.
        gamma: From 1 to 4. The estimate is cut off at about κ_0n = (log n)^γ along each axis.
        tau: The centre's threshold, as for `printed_estimate`.
        constant: It stands for the theorem's C(d) and C_d.
        rng: A seed, a NumPy Generator or SeedSequence, or None. It decides the split.

    Examples:
        >>> x = np.random.default_rng(0).normal(size=5000)
        >>> printed_set(x, M=0.4, moment=Moment(rate=0.25, power=2, bound=1.42))
        PrintedSet(w1_radius=8.419, vacuous=True)
    """
    first, second = split(sample_rows(x, least=LEAST_POINTS), rng)
    r, alpha = (
        real_number("With Haar, r", r, 0, 1),
        real_number("alpha", alpha, 1e-12, 1, strict=True),
    )
    constant = real_number("constant", constant, 0, 1e9, strict=True)
    M = real_number("M", M, 0, 1e12, strict=True)
    centre = replace(printed_estimate(first, gamma=gamma, tau=tau), columns=column_names(x))
    (n, d), log_n = second.shape, math.log(len(second))
    j = printed_levels(n, d, r)
    risk = printed_risk(second, centre=centre, levels=j)
    bias = log_n ** (gamma * d + 1) * 4.0 ** (-j * (r + 1))
    # λ² by the first line of Lemma 3, whose bracket is at most j times the squared distance.
    pairs = (j * M) ** 2 * log_n ** (gamma * d) * sum(2.0 ** (i * (d - 4)) for i in range(j))
    floor, slope = constant / 2 * pairs / n / (n - 1), constant**3 / 2 * j * M / n
    square = largest_loss(risk + bias, slope=slope, floor=floor, z=math.sqrt(2 / alpha))
    return PrintedSet(
        centre,
        radius=constant * math.sqrt(square),
        risk=risk,
        bias=bias,
        levels=j,
        factor=math.sqrt(3 * log_n ** (gamma * (d + 2))),
        tail_term=moment.bound * log_n**gamma * math.sqrt(3 * constant / n),
        reach=centre.reach(moment),
    )


def printed_risk(points: Floats, *, centre: PrintedEstimate, levels: int) -> float:
    """V_{n,j} of (29) with j = `levels`."""
    kept, total = {layer.level: layer for layer in centre.layers}, 0.0
    for layer in _layers(points, levels, centre.half_width):
        energy = layer.inner(layer)
        risk = energy - level_noise(layer.diagonal, energy, layer.n)
        if (ours := kept.get(layer.level)) is not None:
            risk += ours.inner(ours) - 2 * ours.inner(layer)
        total += risk if layer.level < 0 else levels * 4.0**-layer.level * risk
    return total


def _checked(x: ArrayLike, gamma: float) -> tuple[Floats, float]:
    points = sample_rows(x, least=LEAST_POINTS // 2)
    whole_number("The dimension d", points.shape[1], 1, MAX_DIMENSION)
    return points, math.log(len(points)) ** real_number("gamma", gamma, 1, 4)


def _layers(points: Floats, levels: int, half_width: float) -> Iterator[LatticeLevel]:
    for level in range(-1, levels):
        yield LatticeLevel.of(points, level=level, half_width=half_width)
