"""The interval that each rounded value stands for."""

from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.samples.ties import distinct_values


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
    return (_grid_step(common) if len(common) >= 6 else None) or _grid_step(values)


def _grid_step(values: Floats) -> float | None:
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
    x: Floats, values: Floats, counts: Floats, step: float | None, limits: Floats | None
) -> Rounding | None:
    """`values` and `counts` are the distinct values of the column, or of a random part of it."""
    if _is_uneven(values, counts, step):
        return _between_neighbours(x)
    if step is None:
        return None
    starts = x - step / 2
    if limits is not None and np.allclose(limits - [x.min(), x.max()], [0, step], atol=step / 100):
        starts = x  # the support shows that the values were rounded down, as ages are
    ends = starts + step
    if values[0] == 0 == x.min() and counts[1] >= 30 and 0.35 < counts[0] / counts[1] < 0.7:
        starts = np.maximum(starts, 0)  # a half-empty first step: the quantity is never negative
    return Rounding(starts, ends, f"steps of {step:.3g}")


def _is_uneven(values: Floats, counts: Floats, step: float | None) -> bool:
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
