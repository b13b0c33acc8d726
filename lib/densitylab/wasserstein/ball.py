"""A confidence ball, its size in Wasserstein distance, and functions on its edge."""

import math
from dataclasses import dataclass, field

from densitylab.arrays import Floats
from densitylab.montecarlo import Seed, generator
from densitylab.wasserstein.embedding import Embedding, embedding
from densitylab.wasserstein.estimator import Estimate
from densitylab.wasserstein.grids import value_range
from densitylab.wasserstein.norms import class_bound
from densitylab.wasserstein.radii import Radius
from densitylab.wasserstein.recipe import Recipe
from densitylab.wasserstein.series import Expansion, Series, sign_pattern


@dataclass(frozen=True, eq=False)
class EdgePoint:
    """The centre, moved by exactly the radius along the wavelets of one level.

    `is_density` says that it is certainly non-negative, and `in_class` that it also obeys B, M, m.
    """

    series: Series
    level: int
    is_density: bool
    in_class: bool


@dataclass(frozen=True, eq=False)
class ConfidenceSet:
    """{g : ‖g - centre‖ ≤ radius} in H^{-t,δ}, from a sample of `n` points in all.

    The paper's set is the part of this ball that lies in F(r). `level_risks` holds the U_l, and
    `caveats` the reasons, in words, why the guarantee does not apply.
    """

    estimate: Estimate = field(repr=False)
    parts: Radius
    level_risks: Floats = field(repr=False)
    recipe: Recipe
    n: int
    caveats: tuple[str, ...]

    @property
    def centre(self) -> Series:
        """The signed estimate (32); `positive.as_density` makes a density of it."""
        return self.estimate.series

    @property
    def radius(self) -> float:
        return self.parts.value

    @property
    def guarantee_applies(self) -> bool:
        return not self.caveats

    @property
    def embedding(self) -> Embedding | None:
        """The constant behind the Wasserstein radii. None unless t = 1 and δ > 1/2."""
        return embedding(self.centre.basis, loss=self.recipe.loss)

    @property
    def w1_radius(self) -> float | None:
        """Every density in the ball is this close to the centre in W₁."""
        return None if self.embedding is None else self.embedding.w1(self.radius)

    @property
    def w2_radius(self) -> float | None:
        """The same in W₂, for densities above m. It needs a certainly non-negative centre."""
        if self.embedding is None or self.recipe.m is None:
            return None
        return self.embedding.w2(self.radius, floors=(self.recipe.m, value_range(self.centre)[0]))

    @property
    def w2_diameter(self) -> float | None:
        """Any two densities above m in the ball are this close in W₂, whatever the centre."""
        if self.embedding is None or self.recipe.m is None:
            return None
        return self.embedding.w2(2 * self.radius, floors=(self.recipe.m, self.recipe.m))

    def distance(self, density: Expansion) -> float:
        """From the centre to a test density or a series; `grids.expand` converts a function."""
        return self.recipe.loss.distance(self.centre, density)

    def contains(self, density: Expansion) -> bool:
        return self.distance(density) <= self.radius * (1 + 1e-12)  # the edge belongs to the ball

    def edge(self, level: int, *, rng: Seed = 0, opposite: bool = False) -> EdgePoint:
        """A point on the edge: a broad tilt at level 0, then ever finer and taller ripples.

        `opposite` gives the point across the centre from the one that the same `rng` gives.
        """
        direction = sign_pattern(self.centre.basis, level, generator(rng))
        step = self.radius / math.sqrt(self.recipe.loss.weights(level + 1)[level])
        series, recipe = self.centre.plus(direction, times=-step if opposite else step), self.recipe
        low, high = value_range(series)
        bounded = (recipe.m or 0) <= low and high <= recipe.M
        smooth = class_bound(series, r=recipe.r) <= recipe.B
        return EdgePoint(series, level, is_density=low >= 0, in_class=bounded and smooth)
