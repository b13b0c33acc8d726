"""Pairs of windows of which one is proven to hold more mass than the other.

Windows are runs of cells, and the cells are halved again and again. Given the N rows in a pair of
equal windows, and all other rows, the count of the lighter one is at most Binomial(N, ½) in
distribution. So a pair's level may depend on N and on the M rows in its flanks, and it is

    α · N · M / (C · n²).

Two rows are a window's and a flank's row for at most C pairs, since their distance fixes the
scale. The levels therefore add up to at most α on every sample, however far its tails reach.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, Ints


class Layout(NamedTuple):
    """A pair of windows in cells: the width of each, and the gap between them."""

    width: int
    gap: int

    @property
    def span(self) -> int:
        return 2 * self.width + self.gap


LAYOUTS = (Layout(3, 1), Layout(4, 1))
FLANK = 12
"""A flank starts one cell beyond the pair, and ends this many cells beyond it."""

_FEWEST = 8
"""A window with fewer rows is not tried as the fuller one."""


class Placed(NamedTuple):
    """Rows on the line whose whole numbers, halves, quarters and so on are the cells' edges.

    Attributes:
        starts: Where each row may lie from, sorted.
        ends: Where each may lie up to, sorted.
        atoms: Sorted places that the fuller window of a pair may not hold.
        turn: The period, or infinity. On a circle the rows lie in the turn that starts at 0.
    """

    starts: Floats
    ends: Floats
    atoms: Floats
    turn: float


def proven_slopes(rows: Placed, alpha: float) -> tuple[Floats, Floats]:
    """The rises and the falls, each as a row of the four ends of its two windows, in order."""
    from scipy.special import bdtr

    n, turn = len(rows.starts), rows.turn
    if n < _FEWEST:
        return np.empty((0, 4)), np.empty((0, 4))
    share = alpha / (most_pairs_served() * n**2)
    if math.isfinite(turn):
        share /= 2  # two rows are at two distances, one for each way round
        rows = Placed(*(unrolled(places, turn) for places in rows[:3]), turn)
    edges, cells, firsts = _lattice(rows)
    begun, ended = np.searchsorted(rows.starts, edges), np.searchsorted(rows.ends, edges, "right")
    atoms_before = np.searchsorted(rows.atoms, edges)
    atoms_up_to = np.searchsorted(rows.atoms, edges, "right")

    def surely_in(start: Ints, end: Ints) -> Ints:
        return np.maximum(ended[end] - begun[start], 0)

    rises, falls = [], []
    for layout in LAYOUTS:
        width, span = layout.width, layout.span
        at = firsts
        if math.isfinite(turn):  # each pair once, and a whole cell from the next across the seam
            start, cell = edges[at], cells[at]
            at = at[(start >= 0) & (start + cell <= turn) & (span * cell <= turn)]
        room = np.minimum(turn / cells[at] - span, FLANK).astype(np.intp)
        flanks = surely_in(at - room, at - 1) + surely_in(at + span + 1, at + span + room)
        left, right = at, at + span - width
        levels = share * flanks * (surely_in(left, left + width) + surely_in(right, right + width))
        for found, fuller, other in ((rises, right, left), (falls, left, right)):
            many, few = surely_in(fuller, fuller + width), begun[other + width] - ended[other]
            # Only an excess of two standard deviations is worth an exact tail.
            tried = np.flatnonzero(many - few > 2 * np.sqrt(many + few))
            tried = tried[atoms_up_to[fuller[tried] + width] == atoms_before[fuller[tried]]]
            proven = tried[bdtr(few[tried], (many + few)[tried], 0.5) < levels[tried]]
            found.append(edges[at[proven, None] + [0, width, span - width, span]])
    return np.concatenate(rises), np.concatenate(falls)


def unrolled(places: Floats, turn: float) -> Floats:
    """With its copies one turn back, and one and two turns on."""
    return np.concatenate([places + k * turn for k in range(-1, 3)])


@cache
def most_pairs_served() -> float:
    """C: for how many pairs one of two rows can lie in a window and the other in a flank.

    It is the mean over the two ways of assigning those roles, which layouts treat alike.
    """
    reach = max(layout.span for layout in LAYOUTS) + FLANK
    # By how many cells the two rows are apart, the pairs on cells of one size that they serve.
    served = np.zeros(2 * reach + 1)
    for layout in LAYOUTS:
        for back in (*range(layout.width), *range(layout.width + layout.gap, layout.span)):
            served[back + 2 : back + FLANK + 1] += 1
    # A distance of j cells and a fraction puts the rows j or j + 1 cells apart.
    most = np.maximum(served[:-1], served[1:])
    distances = np.arange(reach, 2 * reach)
    return float(sum(most[distances >> k] for k in range(reach.bit_length() + 1)).max())


def _lattice(rows: Placed) -> tuple[Floats, Floats, Ints]:
    """Runs of edges near enough rows, the cell size at each, and the edges where a pair may start.

    Only empty stretches are skipped, so the work does not depend on how far the tails reach.
    """
    widest, span = max(layout.width for layout in LAYOUTS), max(x.span for x in LAYOUTS)
    # A window of 2k − 1 rows holds one of these groups of k.
    k = _FEWEST // 2
    lows, highs = rows.starts[: 1 - k : k], rows.ends[k - 1 :: k]
    lengths = highs - lows
    lows, lengths = lows[lengths > 0], lengths[lengths > 0]
    edges, cells, firsts, count = [np.empty(0)], [np.empty(0)], [np.empty(0, np.intp)], 0
    cell = 2.0 ** math.frexp(rows.ends[-1] - rows.starts[0])[1]
    while len(lows):
        numbers = np.unique(np.floor(lows / cell))
        apart = np.flatnonzero(np.diff(numbers) > 2 * (span + FLANK))
        begins = numbers[np.r_[0, apart + 1]] - span - FLANK
        sizes = (numbers[np.r_[apart, -1]] + span + FLANK + 1 - begins).astype(np.intp)
        within = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
        edges.append((np.repeat(begins, sizes) + within) * cell)
        cells.append(np.full(len(within), cell))
        has_room = (within >= FLANK) & (within < np.repeat(sizes, sizes) - span - FLANK)
        firsts.append(count + np.flatnonzero(has_room))
        count, cell = count + len(within), cell / 2
        kept = (lengths <= widest * cell) & (abs(lows) < 2.0**50 * cell)
        lows, lengths = lows[kept], lengths[kept]
    return np.concatenate(edges), np.concatenate(cells), np.concatenate(firsts)
