"""A finite wavelet expansion, equation (2), and the ways to and from its values on a grid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import zip_longest
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import (
    Estimated,
    Floats,
    Names,
    as_floats,
    as_points,
    block_means,
    cell_centres,
    density_at,
    dimension_of,
    frozen,
    in_order,
    in_unit_cube,
    require_dimension,
)
from densitylab.errors import InputError, whole_number
from densitylab.wavelets.basis import (
    Basis,
    analyse,
    corner,
    interpolation_constants,
    offset,
    synthesise,
    unit_integrals,
)
from densitylab.wavelets.tensor import evaluate

_FINE_ENOUGH = 13  # levels, for an estimate that may be slow to evaluate


@runtime_checkable
class Expansion(Protocol):
    """A function whose coarse coefficients, and whose energy at every level, are known."""

    @property
    def basis(self) -> Basis: ...

    @property
    def level_energies(self) -> Floats: ...

    def truncated(self, levels: int) -> Series: ...


@dataclass(frozen=True, eq=False)
class Series:
    """mean + Σ_l Σ_k c_lk ψ_lk.

    `blocks[l]` has shape (2^{l+1},)*d. Along each axis its first half stands for φ and its second
    for ψ, so the corner at the origin is no wavelet and holds zeros.
    """

    basis: Basis
    mean: float = 1.0
    blocks: tuple[Floats, ...] = ()
    columns: Names | None = None
    """The names of the sample's columns, by which `pdf` matches a data frame's."""

    def __post_init__(self) -> None:
        for block in self.blocks:
            block.setflags(write=False)

    @classmethod
    def from_scaling(cls, basis: Basis, scaling: Floats) -> Series:
        """The function Σ_k scaling[k] φ_lk, for an array of shape (2^l,)*d."""
        blocks = []
        while len(scaling) > 1:
            block = analyse(basis.wavelet, scaling)
            scaling = block[corner(block)].copy()
            block[corner(block)] = 0
            blocks.append(block)
        return cls(basis, scaling.item(), tuple(reversed(blocks)))

    def __repr__(self) -> str:
        return f"Series(wavelet={self.basis.wavelet!r}, d={self.d}, levels={self.levels})"

    @property
    def d(self) -> int:
        return self.basis.d

    @property
    def levels(self) -> int:
        return len(self.blocks)

    @cached_property
    def level_energies(self) -> Floats:
        """‖⟨f, ψ_l·⟩‖₂² for each level l."""
        return frozen(np.array([np.vdot(block, block) for block in self.blocks], dtype=float))

    @cached_property
    def scaling(self) -> Floats:
        """The coefficients of the scaling functions at level `levels`."""
        scaling = np.full((1,) * self.basis.d, self.mean)
        for block in self.blocks:
            filled = block.copy()
            filled[corner(block)] = scaling
            scaling = synthesise(self.basis.wavelet, filled)
        return frozen(scaling)

    def pdf(self, points: ArrayLike) -> Floats:
        """The signed value at each point: periodic on the torus, zero outside the cube."""
        rows = as_points("points", in_order(points, self.columns), self.basis.d)
        values = evaluate(self.basis, self.scaling, self.basis.wrap(rows))
        return values if self.basis.periodic else values * in_unit_cube(rows)

    def truncated(self, levels: int) -> Series:
        """K_j(f) with j = `levels`; levels that the series lacks are zero."""
        levels = self.basis.check_levels("levels", levels)
        zeros = (np.zeros((2 << level,) * self.basis.d) for level in range(self.levels, levels))
        return replace(self, blocks=(*self.blocks[:levels], *zeros))

    def marginal(self, axes: Sequence[int]) -> Series:
        """Integrate out every axis but `axes`."""
        kept = checked_axes(axes, self.basis.d)
        others = tuple(axis for axis in range(self.basis.d) if axis not in kept)
        scaling = self.scaling.sum(axis=others) * 2 ** (-self.levels * len(others) / 2)
        series = Series.from_scaling(replace(self.basis, d=len(kept)), scaling)
        return replace(series, columns=self.columns and tuple(self.columns[k] for k in kept))

    def plus(self, other: Series, *, times: float = 1.0) -> Series:
        """self + times · other."""
        if (other.basis.wavelet, other.basis.d) != (self.basis.wavelet, self.basis.d):
            raise InputError(
                f"The functions must share a basis, but one is in {self.basis.wavelet} with "
                f"d={self.basis.d} and the other in {other.basis.wavelet} with d={other.basis.d}."
            )
        pairs = zip_longest(self.blocks, other.blocks, fillvalue=0.0)
        blocks = tuple(np.asarray(ours + times * theirs) for ours, theirs in pairs)
        return replace(self, mean=self.mean + times * other.mean, blocks=blocks)


def sign_pattern(basis: Basis, level: int, rng: np.random.Generator) -> Series:
    """2^{-ld/2} Σ_k ω_k ψ_lk for random signs ω, with ψ along every axis. Its L₂ norm is 1."""
    level = whole_number(f"In dimension {basis.d}, level", level, 0, basis.max_levels - 1)
    signs = rng.choice([-1.0, 1.0], size=(1 << level,) * basis.d)
    block = np.pad(signs / np.sqrt(signs.size), (1 << level, 0))
    return Series(basis, 0.0, (*Series(basis).truncated(level).blocks, block))


def checked_axes(axes: Sequence[int], d: int) -> list[int]:
    """Return `axes` if they are some of 0, ..., d - 1 in increasing order."""
    kept = [whole_number("Each of axes", axis, 0, d - 1) for axis in np.atleast_1d(axes).tolist()]
    if not kept or kept != sorted(set(kept)):
        raise InputError(f"axes must list distinct axes in increasing order, not {axes!r}.")
    return kept


def cell_averages(series: Estimated, *, resolution: int) -> Floats:
    """The exact mean of a series on each of equal cells, as an array of shape (2^resolution,)*d.

    Args:
        series: The function to average: a series, or any density, which is first made one.
        resolution: The cells have side 2^-resolution. At most 18/d.

    Examples:
        >>> cell_averages(project([2, 1, 1, 0], wavelet="haar"), resolution=1)
        array([1.5, 0.5])
    """
    series = as_series(series)
    d = series.basis.d
    levels = max(series.basis.check_levels("resolution", resolution), series.levels)
    fine = _overlap(series.basis, series.truncated(levels).scaling, -1) * 2 ** (levels * d / 2)
    return block_means(fine, 1 << resolution)


def project(values: ArrayLike, *, wavelet: str = "db4", periodic: bool = True) -> Series:
    """The `Series` of a step function up to the level of its cells: K_l, exactly.

    Args:
        values: The function's values on equal cells, of shape (2^l,)*d.
        wavelet: The basis: "haar", "db2", "db4" or "db6".
        periodic: True for the torus. False for the cube, which needs wavelet="haar".

    Examples:
        >>> series = project([2, 1, 1, 0], wavelet="haar")
        >>> series, series.level_energies
        (Series(wavelet='haar', d=1, levels=2), array([0.25, 0.25]))
    """
    cells = as_floats("values", values)
    basis = Basis(wavelet, cells.ndim, periodic)
    levels = len(cells).bit_length() - 1
    if levels < 0 or cells.shape != (1 << levels,) * basis.d:
        raise InputError(f"values must have one power of two as every side, not {cells.shape}.")
    basis.check_levels("the base-2 logarithm of the side", levels)
    return Series.from_scaling(basis, _overlap(basis, cells, 1) / np.sqrt(cells.size))


def expand(pdf: Estimated, *, basis: Basis) -> Series:
    """The `Series` of any function, by the midpoint rule on the finest grid that fits in memory.

    The grid has 2^⌊18/d⌋ cells a side, which is accurate for smooth functions up to d = 3 and
    coarse beyond.

    Args:
        pdf: A known density, anything else with a `pdf`, or a function from (m, d) points to m
            values.
        basis: The wavelets, with the dimension.

    Examples:
        >>> series = expand(lambda points: 2 * points[:, 0], basis=Basis("haar", 1))
        >>> series.pdf([0.25, 0.6]).round(3)
        array([0.5, 1.2])
    """
    return _sampled(pdf, basis, basis.max_levels, None)


def expansion_like(series: Series, density: Estimated) -> Expansion:
    """Any density in the basis of `series`: by its own coefficients, or else from a grid."""
    basis = series.basis
    require_dimension(density, basis.d)
    if in_basis := getattr(density, "in_basis", None):
        return in_basis(basis.wavelet)
    if isinstance(density, Series) and density.basis.wavelet == basis.wavelet:
        return density
    resolution = min(max(series.levels, _FINE_ENOUGH), basis.max_levels)
    return _sampled(density, basis, resolution, series.columns)


def as_series(density: Estimated, d: int = 1) -> Series:
    """A density's own series, as far as memory allows. If it has none, its series in Haar."""
    if isinstance(series := getattr(density, "series", density), Series):
        return series
    if isinstance(density, Expansion):
        return density.truncated(density.basis.max_levels)
    return expand(density, basis=Basis("haar", dimension_of(density) or d, periodic=False))


def _sampled(density: Estimated, basis: Basis, resolution: int, columns: Names | None) -> Series:
    values = density_at(density, cell_centres(1 << resolution, d=basis.d), columns)
    if hasattr(density, "pdf") and abs(values.mean() - getattr(density, "mass", 1)) > 0.5:
        raise InputError(
            f"On a grid of the unit cube this density has mass {values.mean():.3g}. Rescale the "
            "data so that each coordinate runs from 0 to 1."
        )
    cells = values.reshape((1 << resolution,) * basis.d)
    return project(cells, wavelet=basis.wavelet, periodic=basis.periodic)


def value_range(series: Series) -> tuple[float, float]:
    """Bounds low ≤ f ≤ high. They are attained with Haar, and otherwise loosen as d grows.

    At a fine level, f is close to the multilinear interpolant of its scaling coefficients. The two
    are exchanged one axis at a time, each at the price of that axis's second differences.
    """
    basis = series.basis
    if basis.wavelet == "haar" or not series.levels:
        values, error = series.scaling, 0.0
    else:
        values = series.truncated(min(basis.max_levels, series.levels + 6)).scaling
        growth, curvature = interpolation_constants(basis.wavelet)
        bends = [
            np.abs(np.roll(values, 1, axis) - 2 * values + np.roll(values, -1, axis)).max()
            for axis in range(basis.d)
        ]
        error = curvature * np.sort(bends)[::-1] @ growth ** np.arange(basis.d)
    scale = np.sqrt(values.size)
    return float(scale * (values.min() - error)), float(scale * (values.max() + error))


def _overlap(basis: Basis, array: Floats, direction: int) -> Floats:
    """Apply the matrix of ∫_cell φ_lk along every axis: cells to k for 1, k to cells for -1."""
    weights = unit_integrals(basis.wavelet)
    shifts = direction * (offset(basis.wavelet) - np.arange(len(weights)))
    for axis in range(basis.d):
        array = reduce(
            np.add, [w * np.roll(array, s, axis) for w, s in zip(weights, shifts, strict=True)]
        )
    return array
