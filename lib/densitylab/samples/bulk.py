"""Where the bulk of one column lies, and which of its tails are too thin to matter in sup-norm."""

import math

import numpy as np

from densitylab.arrays import Floats
from densitylab.samples.ties import distinct_values

_WIDEST = {1: 1024, 2: 8}
_WIDEST_BEYOND = 4
"""By dimension, how many bulk widths a side of the box may span before its tails are cut."""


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
