"""Pairs of windows of which one is proven to hold more mass than the other.

Windows are runs of cells, and the cells are halved again and again. Given the N rows in a pair of
equal windows, and all other rows, the count of the lighter one is at most Binomial(N, ½) in
distribution. So a pair's level may depend on N and on the M rows in its flanks, and it is

    α · N · M / (C · n²).

Two rows are a window's and a flank's row for at most C pairs, since their distance fixes the
scale. The levels therefore add up to at most α on every sample, however far its tails reach. Only
one direction of a pair can be wrong, so both are tested at that level. See docs/margins.md.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, Ints


class PairLayout(NamedTuple):
    """In cells: each window's width, the gap between them, and how far out the flanks lie."""

    width: int
    gap: int
    near: int
    far: int

    @property
    def span(self) -> int:
        return 2 * self.width + self.gap


LAYOUTS = (PairLayout(3, 1, 1, 6), PairLayout(4, 1, 1, 8))
STEP_LAYOUTS = (PairLayout(1, 0, 0, 3), PairLayout(1, 1, 0, 3), PairLayout(2, 0, 0, 4))
"""Narrower pairs, for cells that are single rounding steps and so cannot be halved."""

_WIDEST = max(layout.width for layout in LAYOUTS)
_REACH = max(layout.span + layout.far for layout in LAYOUTS)


class PlacedRows(NamedTuple):
    """Rows on the line whose whole numbers, halves, quarters and so on are the cells' edges.

    Attributes:
        starts: Where each row may lie from, sorted.
        ends: Where each may lie up to, sorted.
        atoms: Sorted places that the fuller window of a pair may not hold.
        turn: The period, or infinity. On a circle the rows lie in the turn that starts at 0.
        in_steps: Whether the whole numbers are the edges of rounding steps.
    """

    starts: Floats
    ends: Floats
    atoms: Floats
    turn: float
    in_steps: bool = False


class _Lattice(NamedTuple):
    """Runs of edges. Each has its cell size, and how many of its run lie before and after it."""

    edges: Floats
    cells: Floats
    passed: Ints
    remaining: Ints


def proven_slopes(rows: PlacedRows, alpha: float) -> tuple[Floats, Floats]:
    """The rises and the falls, each as a row of the four ends of its two windows, in order."""
    if len(rows.starts) < 2:
        return np.empty((0, 4)), np.empty((0, 4))
    n, periodic = len(rows.starts), math.isfinite(rows.turn)
    share = alpha / (most_pairs_served(in_steps=rows.in_steps, periodic=periodic) * n**2)
    if periodic:
        starts, ends, atoms = (np.sort(unrolled(places, rows.turn)) for places in rows[:3])
        rows = rows._replace(starts=starts, ends=ends, atoms=atoms)
    # Even against an empty window, with every other row in the flanks, fewer prove nothing.
    fewest = next(m for m in range(1, 2000) if 0.5**m <= 2 * share * m * n)
    found = list(_tested(rows, _lattice(rows, fewest), share))
    return np.concatenate(found[::2]), np.concatenate(found[1::2])


def _tested(rows: PlacedRows, lattice: _Lattice, share: float) -> Iterator[Floats]:
    """For each layout its rises, and then its falls.

    A row that may lie on either side of an edge is counted against the claim.
    """
    from scipy.special import bdtr

    edges, cells, passed, remaining = lattice
    begun, ended = np.searchsorted(rows.starts, edges), np.searchsorted(rows.ends, edges, "right")

    def surely_in(start: Ints, end: Ints) -> Ints:
        return np.maximum(ended[end] - begun[start], 0)

    for layout in LAYOUTS + (STEP_LAYOUTS if rows.in_steps else ()):
        width, span, near = layout.width, layout.span, layout.near
        usable = (passed >= layout.far) & (remaining >= span + layout.far)
        if layout in STEP_LAYOUTS:
            usable &= cells == 1
        if math.isfinite(rows.turn):  # each pair once, and a whole cell from the next at the seam
            usable &= (edges >= 0) & (edges + cells <= rows.turn) & (span * cells <= rows.turn)
        firsts = np.flatnonzero(usable)
        surely = np.maximum(ended[width:] - begun[:-width], 0)
        maybe = begun[width:] - ended[:-width]
        for fuller, other in ((span - width, 0), (0, span - width)):
            many, few = surely[firsts + fuller], maybe[firsts + other]
            # Only an excess of two standard deviations is worth an exact tail.
            tried = np.flatnonzero((many > few) & ((many - few) ** 2 > 4 * (many + few)))
            at, many, few = firsts[tried], many[tried], few[tried]
            far = np.minimum(rows.turn / cells[at] - span, layout.far).astype(np.intp)
            flanks = surely_in(at - far, at - near) + surely_in(at + span + near, at + span + far)
            at = at[bdtr(few, many + few, 0.5) < share * (many + surely[at + other]) * flanks]
            before = np.searchsorted(rows.atoms, edges[at + fuller])
            at = at[before == np.searchsorted(rows.atoms, edges[at + fuller + width], "right")]
            yield edges[at[:, None] + [0, width, span - width, span]]


def unrolled(places: Floats, turn: float) -> Floats:
    """With its copies one turn back, and one and two turns on."""
    return np.concatenate([places + k * turn for k in range(-1, 3)])


@cache
def most_pairs_served(*, in_steps: bool, periodic: bool) -> int:
    """C: for how many pairs one row can lie in a window, and another in the flank to its right."""
    distances = np.arange(2 * _REACH)  # a longer one serves as many as its half does

    def served(layouts: tuple[PairLayout, ...], apart: Ints) -> Ints:
        """On cells of one size, for a distance of `apart` cells and a fraction."""
        # The rows' cells are then that far apart, or one more.
        steps = apart + np.array([[0], [1]])
        by_window = np.array(
            [
                (np.minimum(steps - back - near, width) - np.maximum(steps - back - far, 0)).clip(0)
                for width, gap, near, far in layouts
                for back in (0, width + gap)
            ]
        )
        if periodic:  # across the seam, that may differ from window to window
            return by_window.max(axis=1).sum(axis=0)
        return by_window.sum(axis=0).max(axis=0)

    total = sum(served(LAYOUTS, distances >> k) for k in range(_REACH.bit_length() + 1))
    most = int(np.max(total + (served(STEP_LAYOUTS, distances) if in_steps else 0)))
    return 2 * most if periodic else most  # each way round has its own distance


def _lattice(rows: PlacedRows, fewest: int) -> _Lattice:
    """The edges near each window of at least `fewest` rows, on cells of every size.

    Sparse stretches are skipped, so the work does not depend on how far the tails reach.
    """
    # Such a window holds one of these groups of rows whole.
    stride = max(1, fewest // 4)
    highs = rows.ends[fewest - stride :: stride]
    lows = rows.starts[::stride][: len(highs)]
    lows, lengths = lows[highs > lows], (highs - lows)[highs > lows]
    parts = [_Lattice(np.empty(0), np.empty(0), np.empty(0, np.intp), np.empty(0, np.intp))]
    cell = 2.0 ** math.frexp(rows.ends[-1] - rows.starts[0])[1]
    while len(lows) and (cell >= 1 or not rows.in_steps):
        numbers = np.floor(lows / cell)
        apart = np.flatnonzero(np.diff(numbers) > 2 * _REACH)
        lasts = numbers[np.append(apart, -1)] + _REACH
        sizes = (lasts - numbers[np.append(0, apart + 1)] + _REACH + 1).astype(np.intp)
        remaining = np.repeat(sizes.cumsum() - 1, sizes) - np.arange(sizes.sum())
        edges = (np.repeat(lasts, sizes) - remaining) * cell
        passed = np.repeat(sizes - 1, sizes) - remaining
        parts.append(_Lattice(edges, np.full(len(edges), cell), passed, remaining))
        cell /= 2
        kept = (lengths <= _WIDEST * cell) & (abs(lows) < 2.0**50 * cell)
        lows, lengths = lows[kept], lengths[kept]
    return _Lattice(*map(np.concatenate, zip(*parts, strict=True)))
