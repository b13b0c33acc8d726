"""Which cell widths compete, and the tournament among their averaged fits."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import InputError
from densitylab.progress import tracked
from densitylab.samples.prepare import Box, Prepared
from densitylab.supnorm.averaged import edges
from densitylab.supnorm.averaged.smoother import SHIFTS, Splines, averaged_means, from_means
from densitylab.supnorm.counts import Counter
from densitylab.supnorm.distribution import positive_mass
from densitylab.supnorm.model import AxisWindows, Model
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.partitions import useful_depth
from densitylab.supnorm.penalty import calibrated_terms
from densitylab.supnorm.piecewise import AxisBasis, Matrix, Piecewise, along_axes
from densitylab.supnorm.tournament import Tournament

DEGREE = 2

CALIBRATED = (1.1, 0.25)
REFINEMENT = 1.1
"""c₁ and c₂, and how many times narrower the estimate's cells are than the winner's.

benchmarks/calibrate_averaged.py chooses them in d = 1 and 2 together, and d = 3 borrows them.
"""

MOST_STEPS = {1: 2**14, 2: 2**16, 3: 2**18}
"""The cell budget by dimension: the most steps of one candidate, multiplied over its axes."""

_MOST_ASPECT = {1: 1, 2: 32, 3: 4}
"""How many times as long as it is wide a cell may be."""

_FEWEST_STEPS = (4, 6)
_WINDOW_STEPS = SHIFTS // 2
_SLIDE_STEPS = 2


class Widths:
    """The averaged fits, at any width, to those of n points that lie in the unit cube."""

    def __init__(
        self, points: Floats, n: int, degrees: tuple[int, ...], periodic: Sequence[bool] = ()
    ) -> None:
        self._points, self._degrees, self._counter = points, degrees, Counter(points, n)
        self._periodic = periodic or (False,) * len(degrees)

    def tournament(self, penalty_scale: float = 1.0) -> Tournament:
        """Among every width worth trying, widest first."""
        d = len(self._degrees)
        useful = 2 ** (useful_depth(self._points, (0,) * d) + 1) * _WINDOW_STEPS**d
        grids = _step_counts(d, min(useful, most_cells(d) * SHIFTS**d))
        if d == 1:  # one pass then serves both families. With more axes, that grid is too large.
            self._counter.masses((AxisWindows(math.lcm(*(k for (k,) in grids)), 1.0, 1),))
        finest_first = tracked(grids[::-1], "Fitting at every width")
        candidates = tuple(map(self._candidate, finest_first))[::-1]
        terms = calibrated_terms(candidates, self._counter.n)
        return Tournament(candidates, penalty_scale * np.dot(CALIBRATED, terms))

    def refined(
        self, winner: Candidate, factor: float = REFINEMENT, widest: Floats | float = math.inf
    ) -> Candidate:
        """The fit on cells `factor` times narrower than the winner's, scaled to be a density.

        A window's mean understates the error at the tip of a peak, so winners tend to be too wide.
        On no axis is a cell wider than `widest`.
        """
        steps = np.maximum([factor * basis.cells for basis in winner.model.bases], SHIFTS / widest)
        fit = self._candidate(tuple(map(round, steps.tolist())))
        mass = positive_mass(fit.function, points=2**12)
        return replace(fit, function=Piecewise(fit.model.bases, fit.function.coefficients / mass))

    def _candidate(self, steps: tuple[int, ...]) -> Candidate:
        masses = self._counter.masses(tuple(AxisWindows(count, 1.0, 1) for count in steps))
        bases = tuple(map(Splines, steps))
        windows, sums = zip(*map(_windows, steps), strict=True)
        means = averaged_means(masses * masses.size, self._degrees, self._periodic)
        function = Piecewise(
            bases, along_axes(list(map(from_means, steps, self._periodic, strict=True)), means)
        )
        model = Model(bases, windows, math.prod(axis.side for axis in windows))
        return Candidate(model, function, along_axes(sums, masses))


def fit_averaged(
    sample: Prepared, degrees: tuple[int, ...], penalty_scale: float
) -> tuple[Candidate, Box]:
    """The averaged estimate of the rows outside the atoms, and the box that it lives on."""
    sample.require_cells(most_cells(len(degrees)))
    roomy = edges.padded(sample)
    widths = Widths(roomy.points, roomy.n_continuous, degrees, roomy.box.periodic)
    if roomy is sample:
        return widths.refined(widths.tournament(penalty_scale).winner()), sample.box
    winner = widths.tournament(edges.PENALTY_FACTOR * penalty_scale).winner()
    widest = max(penalty_scale, 1) * edges.widest_cells(roomy.points)
    return widths.refined(winner, widest=widest), roomy.box


def most_cells(d: int) -> int:
    """The cell budget of one candidate."""
    if d not in MOST_STEPS:
        raise InputError(
            f'method="averaged" takes at most {max(MOST_STEPS)} columns, not {d}: use fewer '
            'columns, or method="partition".'
        )
    return MOST_STEPS[d] // SHIFTS**d


def is_finest(estimate: Candidate) -> bool:
    """Whether the cell budget left no room for a rival half an octave finer than the winner."""
    steps = [basis.cells / REFINEMENT for basis in estimate.model.bases]
    return math.sqrt(2) * math.prod(steps) > MOST_STEPS[len(steps)]


@lru_cache(maxsize=64)
def _step_counts(d: int, most: int) -> list[tuple[int, ...]]:
    """Two dyadic families of grids, about half an octave apart, coarsest first."""
    grids = (
        tuple(fewest << level for level in levels)
        for fewest in _FEWEST_STEPS
        for levels in itertools.product(range(most.bit_length() // d + 3), repeat=d)
    )
    return sorted(
        (g for g in grids if math.prod(g) <= most and max(g) <= _MOST_ASPECT[d] * min(g)),
        key=math.prod,
    )


@lru_cache(maxsize=64)
def _windows(steps: int) -> tuple[AxisWindows, Matrix]:
    """Windows half a cell wide that slide along a whole axis, and the matrix that sums steps."""
    slide = math.gcd(steps, _SLIDE_STEPS)
    windows = AxisWindows(1, _WINDOW_STEPS / steps, (steps - _WINDOW_STEPS) // slide + 1)
    return windows, steps * AxisBasis(steps, 0).integrals(*windows.intervals)
