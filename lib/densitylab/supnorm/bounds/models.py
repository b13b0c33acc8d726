"""The statements that need no sample: Lemma 1, Propositions 4 and 6, and Theorem 4."""

import math
from functools import lru_cache, reduce

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.density import derivative_order
from densitylab.supnorm.bounds.check import Check
from densitylab.supnorm.bounds.setup import Setup
from densitylab.supnorm.bounds.suprema import Gauge, approximation
from densitylab.supnorm.kappa import kappa
from densitylab.supnorm.model import Windows, dyadic_model
from densitylab.supnorm.piecewise import Matrix
from densitylab.supnorm.proposition4 import kappa_bound, selection_u, single_model_u
from densitylab.supnorm.theorem5 import regularity


def kappa_star(degrees: tuple[int, ...]) -> float:
    """The right side of Theorem 4."""
    return 1 / (4 * (1 + 4 * math.sqrt(math.prod(r + 1 for r in degrees))))


@lru_cache(maxsize=8)
def kappa_checks(degrees: tuple[int, ...]) -> tuple[Check, ...]:
    r, d = sum(degrees), len(degrees)
    small, large = selection_u(r, d=d), single_model_u(r, d=d)
    at_small, at_large = (float(kappa(u, degree=degrees)) for u in (small, large))
    lemma = Check(
        "Lemma 1",
        "|κ(h₁) − κ(h₂)| ≤ (1 − h₁/h₂) κ(h₁)",
        abs(at_small - at_large),
        (1 - small / large) * at_small,
        "no sample",
        "At the h₁ of (17) and the h₂ of (12). Each κ is a linear programme over all boxes, within "
        "1% either way.",
    )
    falling = Check(
        "Lemma 1", "κ(h₂) ≤ κ(h₁)", at_large, at_small, "no sample", "The same two values of κ."
    )
    proposition = Check(
        "Proposition 4",
        "γ(h/h₀) ≤ κ(h)",
        float(kappa_bound(large, total_degree=r, d=d)),
        at_large,
        "no sample",
        "At the h of (12), with r the sum of the degrees. κ is within 1%.",
    )
    theorem = Check(
        "Theorem 4",
        "κ* ≤ κ of two models",
        kappa_star(degrees),
        pair_kappa(degrees),
        "no sample",
        "At the h of (17), for "
        + ("one cell against two" if d == 1 else "2 × 1 cells against 1 × 2, which are not nested")
        + ". Finitely many boxes make κ too small, against the paper. One pair of models, and "
        "peaks tried only at corners, make it too large.",
    )
    return lemma, falling, proposition, theorem


def pair_kappa(degrees: tuple[int, ...]) -> float:
    """κ_{m∪m′}(h_m ∧ h_m′) for the levels (0,) and (1,), or (1, 0) and (0, 1).

    It is one over the largest f(x) with |∫_C f| ≤ μ(C) + h, for f a sum from the two models.
    """
    from scipy.optimize import linprog

    d = len(degrees)
    pair = [dyadic_model(j, degrees, "paper") for j in ([(0,), (1,)], [(1, 0), (0, 1)])[d - 1]]
    sides = 0.5 ** np.arange(1, 9, 0.25 if d == 1 else 2)
    sliding = [Windows(2, side, 33 if d == 1 else 2 * max(degrees) + 1) for side in sides]
    slots = [Windows(1, 1, 1), Windows(2, 1, 1), *sliding]
    starts, ends = np.unique(np.hstack([axis.intervals for axis in slots]), axis=1)

    def both(per_model: list[list[Matrix]]) -> Floats:
        dense = [[matrix @ np.eye(matrix.shape[1]) for matrix in axes] for axes in per_model]
        return np.hstack([reduce(np.kron, axes) for axes in dense])

    scales = reduce(np.kron, [ends - starts] * d) + min(model.h for model in pair)
    rows = both([[b.integrals(starts, ends) for b in m.bases] for m in pair]) / scales[:, None]
    # By symmetry, the corners of one cell of the common refinement stand for all.
    inner = 0.5 - 1e-12
    corners = [(0.0,), (inner,)] if d == 1 else [(0.0, 0.0), (0.0, inner), (inner, inner)]
    heights = []
    for corner in corners:
        places = np.reshape(corner, (d, 1))
        at = both([[b.values(x) for b, x in zip(m.bases, places, strict=True)] for m in pair])
        limits = np.vstack([rows, -rows]), np.ones(2 * len(rows))
        heights.append(-linprog(-at[0], *limits, bounds=(None, None)).fun)
    return float(1 / max(heights))


def proposition6(setup: Setup) -> Check | None:
    """None if the truth jumps, for then it has no Hölder seminorm."""
    truth = setup.mixture
    theory = regularity(truth, setup.degrees)
    if theory is None:
        return None
    lebesgue = 2 / math.pi * math.log(1 + setup.degree) + 1
    constant = 1 + sum(lebesgue**j for j in range(1, setup.d + 1))  # b_d(r) of (18)
    bias = max(
        2.0 ** (-setup.level * beta) / math.factorial(derivative_order(beta)) * seminorm
        for beta, seminorm in zip(theory.smoothness, theory.seminorms, strict=True)
    )
    nearest = approximation(truth, (setup.level,) * setup.d, setup.degrees).nearest
    return Check(
        "Proposition 6",
        "approximation ≤ 2b max side^β L / ⌊β⌋!",
        Gauge(truth, nearest.bases).error(nearest),
        2 * constant * bias,
        "no sample",
        "With b of (18), and β at most the degree plus 1. The left side is the error of one near "
        "best fit, and L is a maximum over finitely many pairs of points: both err against the "
        "paper.",
        truth.height,
    )
