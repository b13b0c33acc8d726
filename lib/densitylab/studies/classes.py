"""The class of Deo and Randrianarisoa that a known density lies in, read on the torus."""

from typing import Any

import numpy as np

from densitylab.densities.truth import Truth

_MOST_B = 1e9
_FINEST, _GROWTH = 3, 1.2
"""B still grows if so many of the finest levels raise it by this factor."""


def own_class(truth: Truth, *, r: float) -> dict[str, Any]:
    """The tightest B, M and m of a `Recipe` that this density meets. Without a floor, m is None."""
    floor = min(truth.lower_bound, 1) or None
    return {"B": min(truth.class_bound(r), _MOST_B), "M": max(truth.upper_bound, 1), "m": floor}


def seems_rougher(truth: Truth, *, r: float) -> bool:
    """Whether its norm in F(r) is finite only because finitely many levels are computed."""
    energies = truth.level_energies
    terms = 2.0 ** (r * np.arange(len(energies))) * np.sqrt(energies)
    return bool(terms[-_FINEST:].max(initial=0) > _GROWTH * terms[:-_FINEST].max(initial=1e-3))


def jumps_at_seam(truth: Truth) -> bool:
    """Whether it differs on two opposite faces of the cube."""
    points = np.random.default_rng(0).random((256, truth.d))
    gaps = (
        truth.pdf(np.where(is_axis, 0, points)) - truth.pdf(np.where(is_axis, 1, points))
        for is_axis in np.eye(truth.d, dtype=bool)
    )
    return any(abs(gap).max() > 1e-4 * truth.height for gap in gaps)
