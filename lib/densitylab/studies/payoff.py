"""From what dimension and sample size an assumed smoothness gives the smaller ball in W₁."""

from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from densitylab.arrays import Floats, cell_centres, frozen
from densitylab.margins.reach import diameter
from densitylab.margins.w1_radii import cube_radius, unit_radius
from densitylab.montecarlo import generator
from densitylab.studies.growth import surrogate_trial
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.distances import embedding

PAYOFF_SIZES = (50, *(10**power for power in range(2, 7)))
PAYOFF_ROUNDS = 5
_PAYOFF_DIMENSIONS = (1, 2, 3, 5, 8)


@lru_cache(maxsize=32)
def payoff(energies: tuple[float, ...], recipe: Recipe, method: str) -> Mapping[int, Floats]:
    """By dimension, our W₁ radius on the torus over the assumption-free one, at `PAYOFF_SIZES`.

    Ours is the surrogate's median, for a truth with these level energies in every dimension.
    """
    rng, ratios = generator(0), {}
    for d in _PAYOFF_DIMENSIONS:
        basis = recipe.basis(d)
        link = embedding(basis, loss=recipe.loss)
        assert link is not None
        trial = partial(surrogate_trial, rng, energies=energies, d=d, recipe=recipe)
        radii = [
            trial(n=n, methods=[method], max_levels=basis.max_levels).radii[method].value
            for n in PAYOFF_SIZES
            for _ in range(PAYOFF_ROUNDS)
        ]
        medians = np.median(np.reshape(radii, (-1, PAYOFF_ROUNDS)), axis=1)
        free = [_free_radius(n, d, recipe.alpha) for n in PAYOFF_SIZES]
        ratios[d] = frozen(link.constant * medians / free)
    return ratios


@lru_cache(maxsize=256)
def _free_radius(n: int, d: int, alpha: float) -> float:
    """Only in d = 1 does it depend on the rows, which are then spread evenly."""
    if d == 1:
        return unit_radius(cell_centres(n, d=1), alpha=alpha, periodic=(True,))
    return cube_radius(n, d=d, alpha=alpha, diameter=diameter((True,) * d))
