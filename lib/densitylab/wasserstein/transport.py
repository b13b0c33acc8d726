"""Exact transport between densities on a grid of the torus or the cube, through POT.

Each cell's mass sits at its centre. That moves W₁ by less than a cell's diameter, but inflates a W₂
below the cell width h to about √(h W₁), so in d ≥ 2 prefer W₁.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_floats
from densitylab.errors import InputError, whole_number
from densitylab.wasserstein.grids import cell_centres
from densitylab.wasserstein.series import frozen

MAX_PLAN_CELLS = 4096
MAX_LINE_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class Plan:
    """`masses[i]` moves from `sources[i]` by `moves[i]`, the short way round on the torus."""

    sources: Floats
    moves: Floats
    masses: Floats
    distance: float

    @property
    def targets(self) -> Floats:
        return (self.sources + self.moves) % 1


def wasserstein(first: ArrayLike, *, second: ArrayLike, p: int = 1, periodic: bool = True) -> float:
    """W_p, for p = 1 or 2, between two arrays of cell averages. For p = 1 they may be signed."""
    source, target = _masses(first, second, p)
    if source.ndim > 1:
        return transport_plan(first, second=second, p=p, periodic=periodic).distance
    centres = cell_centres(len(source), d=1)[:, 0]
    return line_distance((centres, source), (centres, target), p=p, periodic=periodic)


def line_distance(
    first: tuple[Floats, Floats], second: tuple[Floats, Floats], *, p: int, periodic: bool
) -> float:
    """W_p between two (sorted positions, masses) of equal total mass, on the line or the circle.

    On the circle it is the least cost on the line over where the second is cut open, and that cost
    is convex in the cut. POT 0.9.7's own search, `wasserstein_circle`, can add a whole turn: for a
    bump moved by 0.3 it returns 1.3.
    """
    import ot
    from scipy.optimize import minimize_scalar

    total = first[1].sum()
    if total == 0 or second[1].sum() == 0:
        return 0.0
    (u, a), (v, b) = ((at[mass > 0], mass[mass > 0] / mass.sum()) for at, mass in (first, second))
    turns, quantiles = np.concatenate([v - 1, v, v + 1]), np.append(-1, np.tile(b, 3)).cumsum()

    def cost(cut: float) -> float:
        masses = np.diff(np.clip(quantiles, cut, cut + 1))
        used = masses > 0
        return float(ot.wasserstein_1d(u, turns[used], a, masses[used], p=p, require_sort=False))

    if periodic:
        search = minimize_scalar(cost, bounds=(-1, 1), method="bounded", options={"xatol": 1e-12})
        least = search.fun
    else:
        least = ot.wasserstein_1d(u, v, a, b, p=p, require_sort=False)
    return float((total * least) ** (1 / p))  # POT returns W_p^p


def transport_plan(
    first: ArrayLike, *, second: ArrayLike, p: int = 1, periodic: bool = True
) -> Plan:
    """An optimal plan on at most 4,096 cells. For p = 1 it lists only the mass that moves."""
    source, target = _masses(first, second, p)
    if source.size > MAX_PLAN_CELLS:
        raise InputError(
            f"Exact transport is limited to {MAX_PLAN_CELLS:,} cells, not {source.size:,}: "
            "use a coarser grid."
        )
    centres = cell_centres(len(source), d=source.ndim)
    starts, ends = centres[source.ravel() > 0], centres[target.ravel() > 0]
    if not len(starts) or not len(ends):
        return Plan(starts[:0], starts[:0], np.zeros(0), 0.0)
    import ot

    cost = np.zeros((len(starts), len(ends)))
    for start, end in zip(starts.T, ends.T, strict=True):
        cost += _shortest(end - start[:, None], periodic) ** 2
    cost **= p / 2
    a, b = source[source > 0], target[target > 0]
    coupling, log = ot.emd(a / a.sum(), b / b.sum(), cost, numItermax=10**9, log=True)
    if log["warning"] is not None:
        raise RuntimeError(f"POT did not find the optimal plan: {log['warning']}")
    rows, columns = np.nonzero(coupling)
    masses = a.sum() * coupling[rows, columns]
    moves = _shortest(ends[columns] - starts[rows], periodic)
    distance = float(masses @ cost[rows, columns]) ** (1 / p)
    return Plan(frozen(starts[rows]), frozen(moves), frozen(masses), distance)


def paired_grids(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    """Check two arrays of cell averages on the same grid, each of mean one."""
    f, g = as_floats("first", first), as_floats("second", second)
    if f.shape != g.shape or len(set(f.shape)) != 1 or not 0 < f.size <= MAX_LINE_CELLS:
        raise InputError(
            f"The densities must be on one grid with equal sides and 1 to {MAX_LINE_CELLS:,} "
            f"cells, not on {f.shape} and {g.shape}."
        )
    if max(abs(f.mean() - 1), abs(g.mean() - 1)) > 1e-6:
        raise InputError(
            f"Each density must have mass 1, not {f.mean():.7g} and {g.mean():.7g}: "
            "divide each by its mean."
        )
    return f, g


def _masses(first: ArrayLike, second: ArrayLike, p: int) -> tuple[Floats, Floats]:
    f, g = paired_grids(first, second)
    if whole_number("p", p, 1, 2) == 1:  # W₁ depends on the difference alone, by (11)
        return np.maximum(f - g, 0) / f.size, np.maximum(g - f, 0) / f.size
    if min(f.min(), g.min()) < -1e-12:
        raise InputError("W₂ needs non-negative densities: use p=1, or positive.as_density.")
    return np.maximum(f, 0) / f.size, np.maximum(g, 0) / f.size


def _shortest(moves: Floats, periodic: bool) -> Floats:
    return moves - np.round(moves) if periodic else moves
