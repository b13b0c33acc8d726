"""Values that were preferred when a sample was recorded, such as ages that end in 0 or 5.

The rows at such a heap may have come from anywhere near it. Allowing for that can only withdraw
claims, so a heap that is seen by mistake costs some power and no confidence.
"""

import numpy as np

from densitylab.arrays import Flags, Floats

_FEWEST_HEAPS = 3
"""Fewer show no habit of rounding, and may be narrow peaks."""


def heap_reach(values: Floats, counts: Floats, step: float | None) -> Floats:
    """For each distinct value, half the way to the nearest other heap, or 0 if it is no heap."""
    reach = np.zeros(len(values))
    if counts.max() == 1:
        return reach
    if step:  # the grid's unused values are neighbours too
        places = np.append(0, np.clip(np.diff(values) / step, 1, 3).round().cumsum()).astype(int)
        heaps = np.flatnonzero(_stands_out(np.bincount(places, counts))[places])
    else:
        heaps = np.flatnonzero(_stands_out(counts))
    while len(heaps) >= _FEWEST_HEAPS:
        gaps = np.pad(np.diff(values[heaps]), 1, mode="edge")
        reach[heaps] = np.minimum(gaps[:-1], gaps[1:]) / 2
        heaps = heaps[_stands_out(counts[heaps])]  # tens stand out among the fives
    return reach


def _stands_out(counts: Floats) -> Flags:
    """Two standard deviations above both neighbours, without the shoulders that a peak has."""
    padded = np.pad(counts, 2, mode="reflect")
    left, right, outer = padded[1:-3], padded[3:-1], (padded[:-4] + padded[4:]) / 2
    higher, mean = np.maximum(left, right), (left + right) / 2
    return (counts - higher > 2 * np.sqrt(counts + higher)) & (counts - mean > 2 * (mean - outer))
