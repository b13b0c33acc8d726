"""The penalty of Maillard's (14), with the paper's constants or with calibrated ones."""

import math
from collections.abc import Sequence

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.one_model import Candidate

CONSTANTS = ("calibrated", "paper")

CALIBRATED = {1: (0.7, 1.5), 2: (0.7, 1.0), 3: (1.0, 0.6)}
"""c₁ and c₂ by dimension, as chosen by benchmarks/calibrate.py. Higher d uses those of d = 3."""

AT_AN_EDGE = (0.8, 4.0)
"""c₁ and c₂ in d = 1, at `EDGE_DEGREES`, for a sample that `peaks_at_an_edge`.

Window means flatten the tip of a peak, so `CALIBRATED` makes up for bias that duels do not see: at
coarse partitions it is no larger than a duel's noise. A peak at an edge hides no tip. There that
leniency lets one window's chance excess win, which the fit then extrapolates to the edge.
"""

EDGE_DEGREES = (1, 2)
"""A histogram extrapolates nothing. Degree 3 gains little, and in d = 2 the mean error rises."""

_WIDEST_AT_EDGE = 1 / 8
_SHARE_OF_PEAK = 0.85
_ABOVE_FLAT = 1.2


def penalties(candidates: Sequence[Candidate], n: int, constants: str) -> Floats:
    """Each candidate's penalty, for a sample of size n."""
    d = len(candidates[0].model.bases)
    if constants == "paper":
        return _paper_penalties(candidates, n, d)
    degree = candidates[0].model.bases[0].degree
    at_edge = d == 1 and degree in EDGE_DEGREES and peaks_at_an_edge(candidates, n)
    return np.dot(AT_AN_EDGE if at_edge else CALIBRATED[min(d, 3)], calibrated_terms(candidates, n))


def peaks_at_an_edge(candidates: Sequence[Candidate], n: int) -> bool:
    """Whether a sample in d = 1 is nearly as high at an end of the box as anywhere.

    Heights are those of Definition 5 at h = 1/√n, which discounts windows of few points. Wide
    windows are left out, since they reach an end wherever the peak is. A sample that looks flat has
    no peak: its detail, if any, is finer than these heights show.
    """
    h, top, at_ends = 1 / math.sqrt(n), 0.0, 0.0
    for c in candidates:
        if c.model.window_volume <= _WIDEST_AT_EDGE:
            scale = c.model.window_volume + h
            top = max(top, c.fullest / scale)
            at_ends = max(at_ends, c.empirical.item(0) / scale, c.empirical.item(-1) / scale)
    flat = _WIDEST_AT_EDGE / (_WIDEST_AT_EDGE + h)
    return at_ends >= max(_SHARE_OF_PEAK * top, _ABOVE_FLAT * flat)


def complexity(n: int, d: int) -> float:
    """Γ of (7) for boxes, whose VC dimension is 2d."""
    shattered = sum(math.comb(n, k) for k in range(min(2 * d, n) + 1))
    return math.log(math.ceil(math.log2(n))) + math.log(2 * shattered)


def _paper_penalties(candidates: Sequence[Candidate], n: int, d: int) -> Floats:
    """pen_a(h) of (14), with the a = 3 of Theorem 5's proof. The zero function, h = ∞, pays 0."""
    h, heights = _heights(candidates)
    load = (complexity(n, d) + 3 * np.log(np.maximum(1 / h, 1))) / h
    return math.sqrt(4 / 3) * (29 * np.sqrt(heights.max(axis=1) * load / n) + 29**2 * load / n)


def calibrated_terms(candidates: Sequence[Candidate], n: int) -> Floats:
    """The two terms that c₁ and c₂ multiply: √(|p̂|_h Λ/(hn)) and Λ/(hn), shape (2, candidates).

    |p̂|_h looks only at windows at least as large as the model's own. Λ = log(1 + N/4) stands for
    the paper's Γ + a·log₋h. Here N = 1/(|p̂|_h (μ + h)) is one over the fullest window's share of
    the sample: about that many windows lie near the peak, and only they vie for the largest error.
    """
    h, heights = _heights(candidates)
    volume = np.array([c.model.window_volume for c in candidates])
    height = np.where(volume >= volume[:, None] * (1 - 1e-9), heights, 0).max(axis=1)
    load = np.log1p(1 / (4 * height * (volume + h))) / (h * n)
    return np.stack([np.sqrt(height * load), load])


def _heights(candidates: Sequence[Candidate]) -> tuple[Floats, Floats]:
    """Each h, and the |p̂|_h of Definition 5 for each h (row) over each model's windows (column)."""
    h = np.array([c.model.h for c in candidates])
    volume = np.array([c.model.window_volume for c in candidates])
    fullest = np.array([c.fullest for c in candidates])
    return h, fullest / (volume + h[:, None])
