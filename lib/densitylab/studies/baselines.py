"""The sets that ask for no smoothness, as yardsticks for the adaptive ones."""

from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, thinned
from densitylab.margins.reach import holds_every_law
from densitylab.margins.w1_radii import unit_radius
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.fixed_radius import fixed_radius
from densitylab.wasserstein.unbounded import UnboundedSet, moment_reach


class Baseline(NamedTuple):
    """A radius, and whether it rules nothing out."""

    radius: float
    vacuous: bool


class Baselines(NamedTuple):
    """`free` is that of `empirical_set`, in W₁. `fixed` is Proposition 3's at D = 1, in W₂."""

    free: Baseline
    fixed: Baseline | None


def on_torus(points: Floats, recipe: Recipe) -> Baselines:
    """In d = 2, the sample stands in for Proposition 3's centre to decide if it is vacuous."""
    n, d = points.shape
    periodic = (True,) * d

    def judged(radius: float, p: int) -> Baseline:
        return Baseline(radius, holds_every_law(points, radius, periodic=periodic, p=p))

    free = judged(unit_radius(points, alpha=recipe.alpha, periodic=periodic), 1)
    return Baselines(free, judged(fixed_radius(n, d=d, recipe=recipe), 2) if d <= 2 else None)


class BoxedBaseline(NamedTuple):
    """A W₁ ball on R^d, in the terms of `UnboundedSet`."""

    box_term: float
    tail_term: float
    reach: float

    @property
    def w1_radius(self) -> float:
        return self.box_term + self.tail_term

    @property
    def vacuous(self) -> bool:
        return self.w1_radius >= self.reach


def on_space(points: Floats, ours: UnboundedSet) -> tuple[BoxedBaseline, BoxedBaseline | None]:
    """The same two sets in the box of `ours`, with its tail term, and both in W₁, which is ≤ W₂.

    Each row outside is moved to the nearest place in the box. Doing that to the law costs at most
    E[‖X‖; outside], which the tail term covers.
    """
    (n, d), kappa, recipe = points.shape, ours.half_width, ours.cube.recipe
    moved = points.clip(-kappa, kappa)
    some = thinned(moved)
    reach = moment_reach(some, np.full(len(some), 1 / len(some)), side=0, moment=ours.moment)

    def boxed(radius: float) -> BoxedBaseline:
        return BoxedBaseline(2 * kappa * radius, ours.tail_term, reach)

    free = unit_radius(moved / (2 * kappa) + 0.5, alpha=recipe.alpha, periodic=(False,) * d)
    return boxed(free), boxed(fixed_radius(n, d=d, recipe=recipe)) if d <= 2 else None
