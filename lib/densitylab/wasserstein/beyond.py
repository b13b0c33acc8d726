"""Remark 6: adapting beyond the window, by giving up honesty on part of the class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from densitylab.arrays import as_floats
from densitylab.errors import InputError, real_number
from densitylab.montecarlo import Seed
from densitylab.wasserstein.assumptions import excess_levels
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.basis import unit_sample
from densitylab.wasserstein.confidence import LEAST_POINTS, confidence_sets
from densitylab.wasserstein.empirical import empirical
from densitylab.wasserstein.radii import printed_levels
from densitylab.wasserstein.recipe import Recipe
from densitylab.wasserstein.windows import adaptation_limit, testing_exponent


@dataclass(frozen=True)
class Window:
    """The smoothnesses from `low` to `high`, which one set can serve.

    To pass on to the next window, the densities of F(low) that lie outside F(high), but within
    about n^{-removed_exponent} of it, are removed from the model. The last window removes none.
    """

    low: float
    high: float
    removed_exponent: float | None


def window_chain(s: float, *, r: float, d: int) -> tuple[Window, ...]:
    """The consecutive Wasserstein windows that it takes to reach from `r` to `s`."""
    s = real_number("s", s, real_number("r", r, 0, 1e6), 1e6)
    chain = []
    while (high := adaptation_limit(r, d)) < s:
        chain.append(Window(r, high, testing_exponent(r, d)))
        r = high
    return (*chain, Window(r, high, None))


def pretested_set(
    x: ArrayLike,
    *,
    recipe: Recipe,
    smoother: Sequence[float],
    radius: str = "honest",
    rng: Seed = 0,
) -> ConfidenceSet:
    """The set for the largest smoothness in `smoother` that a test accepts, or else for `recipe.r`.

    The test compares unbiased level energies with what the class allows. The result's `recipe.r` is
    the choice. It can miss a truth that lies outside the chosen class by too little to be detected.
    """
    basis, points = unit_sample(
        x, wavelet=recipe.wavelet, periodic=recipe.periodic, least=LEAST_POINTS
    )
    listed = as_floats("smoother", smoother).ravel()
    options = [replace(recipe, r=real_number("smoother", s, recipe.r)) for s in listed.tolist()]
    if not options:
        raise InputError("smoother must list at least one smoothness above recipe.r.")
    levels = min(basis.max_levels, printed_levels(len(points), basis.d, recipe.r))
    sample = empirical(points, basis=basis, levels=levels)
    accepted = [option for option in options if not excess_levels(sample, option)]
    chosen = max(accepted, key=lambda option: option.r, default=recipe)
    return confidence_sets(points, recipe=chosen, methods=[radius], rng=rng)[radius]
