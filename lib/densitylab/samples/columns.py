"""What one column of a sample is like: its ties, the bulk of its values, and its rounding."""

import math
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats

_WIDEST = {1: 1024, 2: 8}
_WIDEST_BEYOND = 4
"""By dimension, how many bulk widths a side of the box may span before its tails are cut."""


def distinct_values(ordered: Floats) -> tuple[Floats, Floats]:
    """The distinct values of a sorted column and their counts. 0.1 + 0.2 counts as 0.3."""
    new = np.diff(ordered) > 4 * np.spacing(abs(ordered[1:]))
    firsts = np.flatnonzero(np.concatenate([[True], new]))
    return ordered[firsts], np.diff(firsts, append=len(ordered)).astype(float)


def bulk_width(ordered: Floats) -> float:
    """Twice the shortest stretch that holds half of the distinct values: about 1 / height."""
    values, _ = distinct_values(ordered)
    if len(values) < 20:
        return float(values[-1] - values[0])
    half = len(values) // 2
    return 2 * float((values[half:] - values[:-half]).min())


def fences(ordered: Floats, n: int, d: int) -> tuple[float, float]:
    """Values beyond these stay outside the box. `ordered` is a sorted random part of n values.

    They cut off about √n/2 far stragglers on each side at most. Where the rest would still be too
    wide for the cell budget, they also cut tails in which the density is negligible.
    """
    k = stragglers(ordered, n)
    core, _ = distinct_values(ordered[k : len(ordered) - k])
    if len(core) < 2:
        return -math.inf, math.inf
    reach = 2 * (core[-1] - core[0])
    low, high = float(core[0] - reach), float(core[-1] + reach)
    kept = ordered[(low <= ordered) & (ordered <= high)]
    width = bulk_width(kept)
    widest = width * _WIDEST.get(d, _WIDEST_BEYOND)
    if kept[-1] - kept[0] <= widest:
        return low, high
    # The error of any estimate is about n^(−2/(4+d)) of the height, even for a smooth density.
    first, last = _above(kept, n ** (-2 / (4 + d)) / 2 / width)
    if last - first >= widest:
        return first - width, last + width
    # Among the widest stretches that hold those, take the one that holds the most values.
    starts = np.append(kept[(last - widest <= kept) & (kept < first)], first)
    held = np.searchsorted(kept, starts + widest) - np.searchsorted(kept, starts)
    start = float(starts[held.argmax()])
    return start, start + widest


def stragglers(ordered: Floats, n: int) -> int:
    """How many of `ordered` stand for √n/2 of the n values."""
    return int(len(ordered) / (2 * math.sqrt(n)))


def _above(ordered: Floats, level: float) -> tuple[float, float]:
    """The first and the last value near which the density reaches `level`. An atom counts once."""
    values, _ = distinct_values(ordered)
    run = max(4, math.isqrt(len(values)) // 2)
    dense = np.flatnonzero(level * len(values) * (values[run:] - values[:-run]) <= run)
    return float(values[dense[0]]), float(values[dense[-1] + run])


class Rounding(NamedTuple):
    """Where each value of a column may have been before it was rounded, and the steps in words."""

    starts: Floats
    ends: Floats
    steps: str


def rounding_step(values: Floats, counts: Floats) -> float | None:
    """The step of the even grid that the values lie on, if it is coarse enough to cause ties."""
    if len(values) < 2 or len(values) > 0.99 * counts.sum():
        return None
    # The commonest values come first, since a minority may have been recorded more finely.
    common = values[counts >= np.quantile(counts, 1 / 3, weights=counts, method="inverted_cdf")]
    return (grid_step(common) if len(common) >= 6 else None) or grid_step(values)


def grid_step(values: Floats) -> float | None:
    """The step of the even grid that nearly all of these distinct, sorted values lie on."""
    gaps = np.diff(values)
    step = np.median(gaps[gaps < 1.5 * gaps.min()])
    # A grid such as sixtieths, written with three decimals, is a little uneven.
    for trial in (step, np.quantile(gaps, 0.25, method="lower")):
        multiples = np.round(gaps / trial)
        on_grid = (multiples > 0) & (abs(gaps / trial - multiples) < 0.1)
        if on_grid.mean() >= 0.95:
            return float(gaps[on_grid].sum() / multiples[on_grid].sum())
    return None


def find_rounding(
    x: Floats, values: Floats, counts: Floats, step: float | None, limits: Floats
) -> Rounding | None:
    """`values` and `counts` are the distinct values of the column, or of a random part of it."""
    if is_uneven(values, counts, step):
        return _between_neighbours(x)
    if step is None:
        return None
    starts = x - step / 2
    fills_support = np.allclose(limits - [x.min(), x.max()], [0, step], atol=step / 100)
    starts_full = limits[0] == values[0] and limits[1] == math.inf and counts[0] > 0.85 * counts[1]
    if fills_support or starts_full:
        starts = x  # the support shows that the values were rounded down, as ages are
    ends = starts + step
    if values[0] == 0 == x.min() and counts[1] >= 30 and 0.35 < counts[0] / counts[1] < 0.7:
        starts = np.maximum(starts, 0)  # a half-empty first step: the quantity is never negative
    return Rounding(starts, ends, f"steps of {step:.3g}")


def is_uneven(values: Floats, counts: Floats, step: float | None) -> bool:
    """Whether the grid's step varies, as it does after a logarithm or with significant figures."""
    crowded = np.minimum(counts[:-1], counts[1:]) >= 5
    if step is not None:
        crowded &= np.diff(values) > 1.5 * step
    return bool(crowded.sum() >= 5 and counts[1:][crowded].sum() > 0.05 * counts.sum())


def _between_neighbours(x: Floats) -> Rounding:
    """Each value reaches halfway to its neighbours, but not far into a void between groups."""
    values, _ = distinct_values(np.sort(x))
    gaps = np.diff(values)
    beside = np.maximum(np.r_[0, gaps[:-1]], np.r_[gaps[1:], 0])
    halves = np.pad(np.minimum(gaps, 2 * beside) / 2, 1, mode="edge")
    place = np.searchsorted(values, x, side="right") - 1
    return Rounding(x - halves[place], x + halves[place + 1], "uneven steps")
