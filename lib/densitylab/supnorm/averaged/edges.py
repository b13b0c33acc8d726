"""Where a small sample's density runs out smoothly, and the room that its tail then needs.

A fit keeps its height up to the end of its box. That is right where the density stops abruptly.
Where it runs out, the last point is not the end, and the fit needs to see the empty stretch beyond.
The constants were chosen on the tuning laws of benchmarks/small_samples.py.
"""

import math
from dataclasses import replace

import numpy as np

from densitylab.arrays import Floats
from densitylab.samples.prepare import Box, Prepared

MOST_POINTS = 500
"""A larger sample reaches far enough into its tails, and its box stays as it is."""

PADDING = 0.35
"""The room beyond a smooth edge, as a share of the box's side."""

PENALTY_FACTOR = 1.4
WIDEST_CELL = 7.5
"""In a padded box the penalty is heavier, and `widest_cells` keeps that from going too far."""

_RUNS = np.array([7, 10, 15, 21, 26])
"""Among 30 points, how many next to an edge are looked at. Each grows as √n."""

_FEWEST = 5


def padded(sample: Prepared) -> Prepared:
    """The sample in a box with room beyond each smooth edge. The same object if there is none."""
    if sample.limits is None or not _FEWEST <= len(sample.points) <= MOST_POINTS:
        return sample
    box, ordered = sample.box, np.sort(sample.points, axis=0).T
    room = PADDING * (box.high - box.low)
    low = np.maximum(box.low - room * [runs_out(x) for x in ordered], sample.limits[:, 0])
    high = np.minimum(box.high + room * [runs_out(-x[::-1]) for x in ordered], sample.limits[:, 1])
    if (low == box.low).all() and (high == box.high).all():
        return sample
    wider = Box(low, high, box.periodic)
    points = (sample.points * (box.high - box.low) + (box.low - low)) / (high - low)
    return replace(sample, points=points.clip(0, 1), box=wider)


def runs_out(ordered: Floats) -> bool:
    """Whether sorted values thin out towards the least of them.

    Under a flat density, those between the first and the m-th are uniform there, so their mean
    place is 1/2 with variance 1/(12(m − 2)). A mean further in shows that they thin out. The
    standard scores for several m are averaged. Few points get the benefit of the doubt. More need
    a higher score, so that a density that jumps and then rises keeps its jump.
    """
    growth = len(ordered) / 30
    m = (_RUNS * math.sqrt(growth)).astype(np.intp).clip(_FEWEST, len(ordered))
    places = ordered - ordered[0]
    if not places[m[0] - 1]:
        return False
    means = places.cumsum()[m - 2] / (m - 2) / places[m - 1]
    scores = (means - 0.5) * np.sqrt(12 * (m - 2))
    return bool(scores.mean() > -0.45 + 0.6 * math.log2(max(growth, 1)))


def widest_cells(points: Floats) -> Floats:
    """For each axis, a cell's side that suits a normal density of the same standard deviation.

    Few densities are smoother, but on a few points the tournament may choose a wider cell.
    """
    n, d = points.shape
    return np.asarray(WIDEST_CELL * points.std(axis=0, ddof=1) * n ** (-1 / (8 + d)))
