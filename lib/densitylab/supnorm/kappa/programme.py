"""The linear programme for κ at one u, solved by cutting planes.

    1/κ(u) = max f(0)  subject to  |∫_C f| ≤ μ(C) + u  for every box C in the unit cell.

Its dual is the cheapest exact rule f(0) = Σ w_C ∫_C f, at the cost Σ |w_C| (μ(C) + u).
"""

from dataclasses import dataclass
from itertools import pairwise, product

import highspy
import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.kappa.search import Scan, chebyshev_edges, climb
from densitylab.supnorm.kappa.space import Space, volumes

U_RANGE = (1e-12, 1e12)
"""The values of u = h/h₀ for which κ is computed."""

_SOLVER_GAP = 5e-7
"""Bounds are never asked to come relatively closer than this: HiGHS meets a constraint to 1e-7."""
_SEARCH_MARGIN = 1e-3
"""The search is allowed to fall short of |f|_u by this share."""
_NO_WEIGHT = 1e-9
"""A smaller dual value is noise, and may have the wrong sign."""
_QUICK_SWEEPS = 2
"""So short a climb is enough to find good cuts."""
_MAX_ROUNDS = 200


@dataclass(frozen=True)
class Tolerance:
    """How far apart two bounds on κ may be: as a share of κ, and as a share of 1 − κ.

    The second keeps κ apart from 1, and from the bound of Proposition 4, at small u.
    """

    of_kappa: float
    of_shortfall: float

    def gap(self, height: Floats) -> Floats:
        """The relative distance allowed where 1/κ is about `height`."""
        return np.maximum(np.minimum(self.of_kappa, self.of_shortfall * (height - 1)), _SOLVER_GAP)


_ALONE, _FILLING = Tolerance(1e-3, 1e-3), Tolerance(4e-3, 0.05)
"""For a solve that stands alone or ends a curve, and for one inside a curve."""


@dataclass(frozen=True, eq=False)
class Solution:
    """A polynomial and a rule, which bound 1/κ from below and from above."""

    u: float
    polynomial: Floats
    """Scaled so that |f|_u = 1."""
    boxes: Floats
    weights: Floats
    """The w_C of the rule, one per box. It is exact on the `Space`."""

    @property
    def height(self) -> float:
        """f(0), a lower bound on 1/κ at this u."""
        return float(self.polynomial.flat[0])

    def cost(self, u: Floats) -> Floats:
        """The rule's cost, an upper bound on 1/κ at every u."""
        sizes = np.abs(self.weights)
        return sizes @ volumes(self.boxes) + sizes.sum() * u


def solve(space: Space, *, u: float, between: tuple[Solution, Solution] | None = None) -> Solution:
    """Solve at `u`. One that only fills a curve `between` two others starts from them."""
    scan, relaxation = Scan(space.degree, u), _Relaxation(space, u)
    cuts = _first_boxes(space.degree, u, between)
    for _ in range(_MAX_ROUNDS):
        polynomial, boxes, weights = relaxation.solve_with(cuts)
        gap = (_FILLING if between else _ALONE).gap(np.array(polynomial.flat[0]))
        starts = np.concatenate([scan.peaks(polynomial), boxes])
        found, ratios = climb(polynomial, starts, u, sweeps=_QUICK_SWEEPS)
        if ratios.max() <= 1 + gap:  # Only a verdict needs the whole climb.
            found, ratios = climb(polynomial, found, u)
        if ratios.max() <= 1 + gap:
            return Solution(u, polynomial / ratios.max(), boxes, weights)
        cuts = found[ratios > 1 + gap / 2]
    raise RuntimeError(f"The programme for κ did not converge at u = {u}, degree {space.degree}.")


def bracket(height: Floats, cost: Floats) -> tuple[Floats, Floats, Floats]:
    """From a lower and an upper bound on 1/κ: κ, a lower bound and an upper bound."""
    lower, upper = np.minimum(1 / cost, 1), np.minimum(1 / height, 1)
    return (
        (lower + upper) / 2,
        lower * (1 - _SOLVER_GAP),
        np.minimum(upper * (1 + _SEARCH_MARGIN), 1),
    )


class _Relaxation:
    """The programme on finitely many boxes. Each solve starts from the last one's basis.

    The unknown is f/(1 + u) and a row is a mean on a box, so that both are of order 1 at any u.
    """

    def __init__(self, space: Space, u: float) -> None:
        self._space, self._u = space, u
        self._boxes = np.empty((0, len(space.degree), 2))
        # One solver per programme, so threads share nothing. The option `threads` is left alone:
        # HiGHS refuses to run when it differs from that of an earlier run in the same thread.
        self._solver = highspy.Highs()  # type: ignore[no-untyped-call]
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("presolve", "off")
        self._solver.setOptionValue("simplex_scale_strategy", 0)
        self._solver.setOptionValue("dual_feasibility_tolerance", _NO_WEIGHT / 10)
        size = space.basis.shape[-1]
        self._solver.addVars(size, np.full(size, -np.inf), np.full(size, np.inf))
        # Every basis polynomial is 1 at the corner, and HiGHS minimises.
        self._solver.changeColsCost(size, np.arange(size, dtype=np.int32), -np.ones(size))

    def solve_with(self, cuts: Floats) -> tuple[Floats, Floats, Floats]:
        """Add the boxes `cuts`. Return the best f, the active boxes and their weights w_C."""
        self._boxes = np.concatenate([self._boxes, cuts])
        rows, limits = self._space.means(cuts), (1 + self._u / volumes(cuts)) / (1 + self._u)
        count, size = rows.shape
        entries = np.arange(rows.size, dtype=np.int32)
        starts, columns = entries[:count] * size, entries % size
        self._solver.addRows(count, -limits, limits, rows.size, starts, columns, rows.ravel())
        self._solver.run()
        status = self._solver.getModelStatus()
        if status != highspy.HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS ended with {status} in the programme for κ({self._u}).")
        solution = self._solver.getSolution()
        polynomial = self._space.basis @ np.array(solution.col_value) * (1 + self._u)
        duals = -np.array(solution.row_dual)
        active = np.abs(duals) > _NO_WEIGHT
        return polynomial, self._boxes[active], duals[active] / volumes(self._boxes[active])


def _first_boxes(
    degree: tuple[int, ...], u: float, between: tuple[Solution, Solution] | None
) -> Floats:
    """Boxes that carry an exact rule, so that the first relaxation is bounded."""
    if between is None:
        return np.array(list(product(*(pairwise(chebyshev_edges(r + 1)) for r in degree))))
    before, after = between
    share = (u - before.u) / (after.u - before.u)
    guess = (1 - share) * before.polynomial + share * after.polynomial
    boxes = np.concatenate([before.boxes, after.boxes])
    return np.concatenate([boxes, climb(guess, boxes, u, sweeps=_QUICK_SWEEPS)[0]])
