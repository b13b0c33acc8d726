"""Repeated values in one column: rounding, which is undone, and atoms, which are reported."""

import numpy as np

from densitylab.arrays import Floats


def distinct_values(ordered: Floats) -> tuple[Floats, Floats]:
    """The distinct values of a sorted column and their counts. 0.1 + 0.2 counts as 0.3."""
    new = np.diff(ordered) > 4 * np.spacing(abs(ordered[1:]))
    firsts = np.flatnonzero(np.concatenate([[True], new]))
    return ordered[firsts], np.diff(firsts, append=len(ordered)).astype(float)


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


def atom(values: Floats, counts: Floats, step: float | None) -> tuple[float, float] | None:
    """The commonest value and its share, if it is far commoner than the values next to it."""
    top = int(counts.argmax())
    places = np.abs(np.arange(len(values)) - top)
    beside = (places == 1) | ((places > 0) & (abs(values - values[top]) < 1.5 * (step or 0)))
    share = counts[top] / counts.sum()
    if counts[top] >= 8 and share >= 0.02 and counts[top] > 6 * counts[beside].max(initial=1):
        return float(values[top]), float(share)
    return None
