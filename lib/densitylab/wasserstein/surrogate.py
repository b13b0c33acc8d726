"""A Gaussian surrogate for sample sizes that cannot be drawn. It is a model, not the procedure.

Each empirical coefficient is replaced by the true one plus N(0, 1/n) noise, so a level is summed up
by two random numbers. The thresholds, the choice of j and the radii are the real ones.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_floats
from densitylab.errors import InputError, real_number, whole_number
from densitylab.wasserstein.basis import level_sizes
from densitylab.wasserstein.confidence import LEAST_POINTS, checked_methods
from densitylab.wasserstein.estimator import candidate_levels, levels_in_use, thresholds
from densitylab.wasserstein.radii import DEEPEST, METHODS, choose_levels, radius_from
from densitylab.wasserstein.recipe import Recipe
from densitylab.wasserstein.study import Trial

MAX_SIZE = 10**15
_NORMAL_BEYOND = 1e9  # χ²_N - N is then normal, and subtracting N would lose its digits


def boundary_energies(smoothness: float, *, B: float) -> Floats:
    """(B - 1)² 4^{-ls} at 60 levels: a truth that has all the energy that F(s) allows."""
    decay = real_number("smoothness", smoothness, 0, 100)
    return (real_number("B", B, 1, 1e9) - 1) ** 2 * 4.0 ** (-decay * np.arange(DEEPEST))


def surrogate_trial(
    rng: np.random.Generator,
    *,
    energies: ArrayLike,
    d: int,
    n: int,
    recipe: Recipe,
    methods: Sequence[str] = METHODS,
    max_levels: int = DEEPEST,
) -> Trial:
    """Mimic `study.trial` on `n` points in all, for a truth with these level `energies`.

    The cost does not depend on n. Real samples stop at `recipe.basis(d).max_levels`; pass that as
    `max_levels` to mimic the cap too.
    """
    truth = as_floats("energies", energies)
    if truth.ndim != 1 or len(truth) > DEEPEST or (truth < 0).any():
        raise InputError(f"energies must be a list of at most {DEEPEST} non-negative numbers.")
    truth = np.pad(truth, (0, DEEPEST - len(truth)))
    half = whole_number("n", n, LEAST_POINTS, MAX_SIZE) // 2
    most = whole_number("max_levels", max_levels, 1, DEEPEST)
    sizes = level_sizes(DEEPEST, whole_number("d", d, 1, 16))

    top, noise = min(most, candidate_levels(half, d)), sizes / half
    observed, error = _centred_energies(truth, sizes, half, rng)
    kept = (observed + noise)[:top] > thresholds(noise[:top], n=half, d=d, recipe=recipe)
    losses = np.concatenate([np.where(kept, (error + noise)[:top], truth[:top]), truth[top:]])

    risks, _ = _centred_energies(losses, sizes, half, rng)
    # The second half's own energies: at a dropped level they are its risks.
    fresh = risks.copy()
    fresh[:top][kept] = _centred_energies(truth, sizes, half, rng)[0][:top][kept]
    radii = {}
    for method in checked_methods(methods):
        j = choose_levels(method, recipe=recipe, n=half, d=d, used=levels_in_use(kept), most=most)
        radii[method] = radius_from(
            method, recipe=recipe, n=half, d=d, risks=risks[:j], energies=fresh[:j]
        )
    return Trial(recipe.loss.of_energies(losses), radii)


def _centred_energies(
    energies: Floats, sizes: Floats, n: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """‖f_l + ξ‖² - N/n and ‖ξ‖² - N/n, for ξ ~ N(0, I/n) in N = `sizes` dimensions."""
    along, across = rng.standard_normal(len(sizes)), sizes - 1
    exact = 2 * rng.standard_gamma(np.minimum(across, _NORMAL_BEYOND) / 2) - across
    normal = np.sqrt(2 * across) * rng.standard_normal(len(sizes))
    error = (along**2 - 1 + np.where(across < _NORMAL_BEYOND, exact, normal)) / n
    return energies + 2 * along * np.sqrt(energies / n) + error, error
