"""Which cell widths compete, and the tournament among their averaged fits."""

import itertools
import math
from functools import lru_cache

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import InputError
from densitylab.progress import tracked
from densitylab.supnorm.averaged.smoother import SHIFTS, averaged_means
from densitylab.supnorm.averaged.splines import Splines, from_means
from densitylab.supnorm.candidates import useful_depth
from densitylab.supnorm.counts import Counter
from densitylab.supnorm.model import Model, Windows
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.penalty import calibrated_terms
from densitylab.supnorm.piecewise import Basis, Matrix, Piecewise, along_axes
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


def select_averaged(
    points: Floats, n: int, degrees: tuple[int, ...], penalty_scale: float = 1.0
) -> Candidate:
    """The estimate at the width that the tournament chooses, for points in the unit cube."""
    candidates = fit_widths(points, n, degrees)
    pen = penalty_scale * np.dot(CALIBRATED, calibrated_terms(candidates, n))
    return refined(candidates[Tournament(candidates).winner(pen)], points, n, degrees, REFINEMENT)


def refined(
    winner: Candidate, points: Floats, n: int, degrees: tuple[int, ...], factor: float
) -> Candidate:
    """The fit on cells `factor` times narrower than the winner's.

    A window's mean understates the error at the tip of a peak, so the winner tends to be too wide.
    """
    steps = tuple(round(factor * basis.cells) for basis in winner.model.bases)
    return _candidate(Counter(points, n), steps, degrees)


def fit_widths(points: Floats, n: int, degrees: tuple[int, ...]) -> list[Candidate]:
    """The averaged fit at every width worth trying, widest first."""
    d = len(degrees)
    most = min(
        2 ** (useful_depth(points, (0,) * d) + 1) * _WINDOW_STEPS**d, most_cells(d) * SHIFTS**d
    )
    counter, grids = Counter(points, n), _step_counts(d, most)
    if d == 1:  # one pass then serves both families. With more axes their common grid is too large.
        counter.masses((Windows(math.lcm(*(steps for (steps,) in grids)), 1.0, 1),))
    finest_first = tracked(grids[::-1], "Fitting at every width")
    return [_candidate(counter, steps, degrees) for steps in finest_first][::-1]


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


def _candidate(counter: Counter, steps: tuple[int, ...], degrees: tuple[int, ...]) -> Candidate:
    masses = counter.masses(tuple(Windows(count, 1.0, 1) for count in steps))
    bases = tuple(map(Splines, steps))
    windows, sums = zip(*map(_windows, steps), strict=True)
    means = averaged_means(masses * masses.size, degrees)
    function = Piecewise(bases, along_axes(list(map(from_means, steps)), means))
    model = Model(bases, windows, math.prod(axis.side for axis in windows))
    return Candidate(model, function, along_axes(sums, masses))


@lru_cache(maxsize=64)
def _windows(steps: int) -> tuple[Windows, Matrix]:
    """Windows half a cell wide that slide along a whole axis, and the matrix that sums steps."""
    slide = math.gcd(steps, _SLIDE_STEPS)
    windows = Windows(1, _WINDOW_STEPS / steps, (steps - _WINDOW_STEPS) // slide + 1)
    return windows, steps * Basis(steps, 0).integrals(*windows.intervals)
