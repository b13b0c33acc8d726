"""Proposition 3: in d = 1 and 2 the rate does not depend on smoothness, so the radius is fixed."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, cell_centres, column_names, frozen
from densitylab.errors import InputError, brief, real_number
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.ball import domain_reach
from densitylab.wasserstein.confidence import LEAST_POINTS
from densitylab.wasserstein.estimator import StepDensity, as_density, empirical_levels, thresholded
from densitylab.wasserstein.transport import (
    Gridded,
    as_cells,
    line_distance,
    paired_grids,
    wasserstein,
)
from densitylab.wavelets.basis import unit_sample
from densitylab.wavelets.series import cell_averages, project

_REACH_CELLS = 4096


@dataclass(frozen=True, eq=False)
class FixedRadiusSet:
    """A W₂ ball around the sample's points (d = 1) or a density (d = 2). It is rate only."""

    centre: Floats | StepDensity = field(repr=False)
    radius: float
    constant: float
    d: int
    periodic: bool

    def __repr__(self) -> str:
        return f"FixedRadiusSet(radius={brief(self.radius)}, d={self.d}, periodic={self.periodic})"

    @property
    def vacuous(self) -> bool:
        """Whether the ball holds every law on the domain."""
        if isinstance(self.centre, StepDensity):
            split = max(1, math.isqrt(_REACH_CELLS // self.centre.values.size))
            cells = self.centre.values.repeat(split, axis=0).repeat(split, axis=1)
        else:
            cells = np.histogram(self.centre, _REACH_CELLS, (0, 1), density=True)[0]
        return self.radius >= domain_reach(cells, periodic=self.periodic, p=2)

    def distance(self, cells: Gridded) -> float:
        """W₂ from the centre to a density, or to its cell averages of shape (2^l,)*d."""
        values = as_cells(cells, (_REACH_CELLS,) if self.d == 1 else (32, 32))
        paired_grids(values, values)
        if values.ndim != self.d or values.min() < -1e-12:
            raise InputError(f"cells must hold a non-negative density on {self.d} axis or axes.")
        if isinstance(self.centre, StepDensity):
            steps = project(self.centre.values, wavelet="haar")
            ours = cell_averages(steps, resolution=project(values, wavelet="haar").levels)
            return wasserstein(ours, second=values, p=2, periodic=self.periodic)
        atoms = self.centre, np.full(len(self.centre), 1 / len(self.centre))
        grid = cell_centres(len(values), d=1)[:, 0], np.maximum(values, 0) / len(values)
        return line_distance(atoms, grid, p=2, periodic=self.periodic)

    def contains(self, cells: Gridded) -> bool:
        return self.distance(cells) <= self.radius


def fixed_radius(n: int, *, d: int, recipe: Recipe) -> float:
    """The radius at D = 1."""
    return (math.log(n) ** (2 + recipe.delta) if d == 2 else 1) / math.sqrt(recipe.alpha * n)


def fixed_radius_set(
    x: ArrayLike, *, constant: float = 1.0, recipe: Recipe | None = None
) -> FixedRadiusSet:
    """Proposition 3's W₂ ball, of radius D/√(αn), times (log n)^{2+δ} in d = 2.

    It uses all n points. The `FixedRadiusSet` that comes back has a `radius`, and its `contains`
    takes a known density, anything with a `pdf`, or an array of cell averages.

    Args:
        x: The sample, in d = 1 or 2, with coordinates from 0 to 1.
        constant: D. The paper does not name it, and no value of it carries a guarantee.
        recipe: It gives α, δ, the domain and, in d = 2, the estimator. By default, `Recipe()`.

    Examples:
        >>> fixed_radius_set(np.random.default_rng(0).random(2000))
        FixedRadiusSet(radius=0.1, d=1, periodic=True)
    """
    recipe = recipe or Recipe()
    wavelet, periodic = recipe.wavelet, recipe.periodic
    basis, points = unit_sample(x, wavelet=wavelet, periodic=periodic, least=LEAST_POINTS)
    if basis.d > 2:
        raise InputError(f"Proposition 3 is for d = 1 and 2, not {basis.d}: use confidence_set.")
    constant, n = real_number("constant", constant, 0, strict=True), len(points)
    radius = constant * fixed_radius(n, d=basis.d, recipe=recipe)
    if basis.d == 1:
        return FixedRadiusSet(frozen(np.sort(points[:, 0])), radius, constant, 1, periodic)
    fit = thresholded(empirical_levels(points, basis=basis, n=n), recipe, column_names(x))
    return FixedRadiusSet(as_density(fit.series, method="uniform"), radius, constant, 2, periodic)
