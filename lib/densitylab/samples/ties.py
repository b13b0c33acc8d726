"""Repeated values in one column."""

import numpy as np

from densitylab.arrays import Floats


def distinct_values(ordered: Floats) -> tuple[Floats, Floats]:
    """The distinct values of a sorted column and their counts. 0.1 + 0.2 counts as 0.3."""
    new = np.diff(ordered) > 4 * np.spacing(abs(ordered[1:]))
    firsts = np.flatnonzero(np.concatenate([[True], new]))
    return ordered[firsts], np.diff(firsts, append=len(ordered)).astype(float)


def atom(values: Floats, counts: Floats, step: float | None) -> tuple[float, float] | None:
    """The commonest value and its share, if it is far commoner than the values next to it."""
    top = int(counts.argmax())
    places = np.abs(np.arange(len(values)) - top)
    beside = (places == 1) | ((places > 0) & (abs(values - values[top]) < 1.5 * (step or 0)))
    share = counts[top] / counts.sum()
    if counts[top] >= 8 and share >= 0.02 and counts[top] > 6 * counts[beside].max(initial=1):
        return float(values[top]), float(share)
    return None
