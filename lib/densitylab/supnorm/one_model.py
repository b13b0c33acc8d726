"""The ℓ-estimator on one model (Maillard, Section 3), with a certificate of its tolerance δ.

A model is a vector space, so the supremum over rivals is one over windows:

    T_m(p) = max over windows C of |P(C) − P_n(C)| / (μ(C) + h).

Minimising it is a Chebyshev fit in each cell, with one design matrix for all cells.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.model import Model
from densitylab.supnorm.piecewise import AxisBasis, Piecewise, along_first_axis

RELATIVE_DELTA = 0.05
"""The fit stops once δ is at most this share of T_m."""

_MAX_ITERATIONS = 500
_BATCH_ENTRIES = 2**21


@dataclass(frozen=True, eq=False)
class Candidate:
    """A function that may enter the tournament, with the sample as seen through its windows."""

    model: Model
    function: Piecewise
    empirical: Floats
    """P_n(C) for each of the model's windows."""
    statistic: float = 0.0
    """T_m of the function."""
    delta: float = 0.0
    """No member of the model has a T_m below `statistic - delta`."""

    @cached_property
    def fullest(self) -> float:
        """The largest P_n(C) among the model's windows."""
        return float(self.empirical.max())


def fit_models(models: Sequence[Model], masses: Sequence[Floats]) -> list[Candidate]:
    """Fit models that differ only in their levels, each to the masses of its own windows."""
    designs = _designs(models[0])
    means = [_by_cell(m, mass / m.window_volume) for m, mass in zip(models, masses, strict=True)]
    starts = np.cumsum([0, *map(len, means)])
    solutions, upper, lower = _chebyshev(designs, np.concatenate(means), starts)
    candidates = []
    for k, (model, mass) in enumerate(zip(models, masses, strict=True)):
        function = Piecewise(model.bases, _by_axis(model, solutions[starts[k] : starts[k + 1]]))
        scale = model.window_volume / (model.window_volume + model.h)
        gap = max(upper[k] - lower[k], 0.0)
        candidates.append(Candidate(model, function, mass, scale * upper[k], scale * gap))
    return candidates


def _designs(model: Model) -> list[Floats]:
    """Per axis, the mean of each polynomial (columns) over each of a cell's windows (rows)."""
    return [
        np.asarray(AxisBasis(1, basis.degree).integrals(*replace(axis, cells=1).intervals))
        / axis.side
        for basis, axis in zip(model.bases, model.windows, strict=True)
    ]


def _normal_matrices(designs: list[Floats], weights: Floats) -> Floats:
    """AᵀWA for each row of weights, where A is the Kronecker product of the designs."""
    squares = [np.einsum("wi,wj->ijw", axis, axis).reshape(-1, len(axis)) for axis in designs]
    sizes, d = [axis.shape[1] for axis in designs], len(designs)
    tensor = reduce(lambda done, square: along_first_axis(square, done), squares, weights.T)
    paired = tensor.reshape(len(weights), *np.repeat(sizes, 2))
    rows_then_columns = paired.transpose([0, *range(1, 2 * d, 2), *range(2, 2 * d + 1, 2)])
    return rows_then_columns.reshape(len(weights), math.prod(sizes), -1)


def _by_cell(model: Model, values: Floats) -> Floats:
    """Regroup a value per window into one row per cell."""
    d = len(model.windows)
    split = values.reshape([k for axis in model.windows for k in (axis.cells, axis.positions)])
    grouped = split.transpose([*range(0, 2 * d, 2), *range(1, 2 * d, 2)])
    return grouped.reshape(np.prod(grouped.shape[:d]), -1)


def _by_axis(model: Model, rows: Floats) -> Floats:
    """Regroup one row of coefficients per cell into the layout of `Piecewise`."""
    bases, d = model.bases, len(model.bases)
    split = rows.reshape([b.cells for b in bases] + [b.degree + 1 for b in bases])
    paired = split.transpose([k for a in range(d) for k in (a, d + a)])
    return paired.reshape([b.size for b in bases])


def _chebyshev(
    designs: list[Floats], targets: Floats, starts: Ints
) -> tuple[Floats, Floats, Floats]:
    """Minimise the largest residual over each group of rows `starts[k]:starts[k + 1]`.

    Return the solutions and, for each group, the residual reached and a lower bound on the least.
    Lawson's iteration reweights a least-squares fit by its residuals; for any weights that sum to
    one, that fit's √(Σ w·residual²) is such a bound. A group's maximum rests on its worst cells,
    so the others keep the first fit that is good enough.
    """
    design = reduce(lambda left, right: np.kron(left, right).astype(float), designs)
    solutions = np.dot(targets, np.linalg.pinv(design).T)
    if design.shape[0] == design.shape[1]:  # interpolation
        return solutions, np.zeros(len(starts) - 1), np.zeros(len(starts) - 1)
    group = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    residuals = abs(targets - solutions @ design.T)
    worst = residuals.max(axis=1)
    lower = np.maximum.reduceat(np.sqrt(np.mean(residuals**2, axis=1)), starts[:-1])
    rounding = 1e-12 * abs(targets).max(axis=1)

    def unsettled(cells: Ints) -> Ints:
        gap = worst[cells] * (1 - RELATIVE_DELTA) - lower[group[cells]]
        return np.flatnonzero(gap > rounding[cells])

    def refine(cells: Ints) -> None:
        weights = residuals[cells]
        for _ in range(_MAX_ITERATIONS):
            keep = unsettled(cells)
            if not len(keep):
                return
            cells, weights = cells[keep], weights[keep]
            # The floor keeps the normal equations regular where many residuals vanish.
            weights += 1e-7 * weights.max(axis=1, keepdims=True)
            weights /= weights.sum(axis=1, keepdims=True)
            normal = _normal_matrices(designs, weights)
            trial = np.linalg.solve(normal, ((weights * targets[cells]) @ design)[..., None])[
                ..., 0
            ]
            misfit = abs(targets[cells] - trial @ design.T)
            np.maximum.at(lower, group[cells], np.sqrt(np.sum(weights * misfit**2, axis=1)))
            reached = misfit.max(axis=1)
            better = reached < worst[cells]
            solutions[cells[better]], worst[cells[better]] = trial[better], reached[better]
            weights *= misfit**1.5  # Lawson's own exponent, 1, takes half as many steps again

    # Each group's worst cell goes first: the bound it yields settles most of the others at once.
    refine(np.flatnonzero(worst == np.maximum.reduceat(worst, starts[:-1])[group]))
    remaining = unsettled(np.arange(len(targets)))
    batch = max(1, _BATCH_ENTRIES // design.shape[1] ** 2)
    for first in range(0, len(remaining), batch):
        refine(remaining[first : first + batch])
    return solutions, np.maximum.reduceat(worst, starts[:-1]), lower
