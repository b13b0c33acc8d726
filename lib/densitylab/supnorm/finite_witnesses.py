"""The witness of every pair of candidates, among all boxes whose sides lie on a grid.

For f = p − q, the witness maximises |∫_C f| / (μ(C) + h). That ratio exceeds a level λ exactly when

    max over C of  ±∫_C f − λ μ(C)  exceeds  λ h,

and along one axis this is a largest sum of neighbouring cells, which one pass finds. Dinkelbach's
iteration raises λ to the ratio of the box just found, and ends at the witness after a few passes.
The other axes' intervals are all tried: each choice of them is a *strip*.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.progress import tracked
from densitylab.supnorm.finite_laws import Edges

_BLOCK = 2**13
"""Pairs are taken in blocks of about this many numbers, which fit in a processor's cache."""

_ALIKE = 1e-7
"""Two candidates that differ by less than this share of their height are the same."""

_TILT = 1e-7
"""The search takes later cells to be wider by up to about this share. So of two mirror images the
lower is the witness, whatever the rounding errors."""


def running_totals(cells: Floats, d: int) -> Floats:
    """The mass below each corner of the grid, from the cells' masses along the last d axes."""
    padded = np.pad(cells, [(0, 0)] * (cells.ndim - d) + [(1, 0)] * d)
    return reduce(np.cumsum, range(-d, 0), padded)


def total_in(totals: Floats, boxes: Ints, *leading: Any) -> Floats:
    """The mass of boxes, given as (…, d, 2) numbers of lines. `leading` picks whose it is."""
    d, mass = boxes.shape[-2], np.zeros(boxes.shape[:-2])
    for corner in product((0, 1), repeat=d):
        lines = (boxes[..., axis, side] for axis, side in enumerate(corner))
        mass += (-1) ** (d - sum(corner)) * totals[*leading, *lines]
    return mass


def pass_length(cells: int, d: int) -> int:
    """How many numbers one pass reads for one pair."""
    return int((cells * (cells + 1) // 2) ** (d - 1)) * (cells + 1)


class _Richest(NamedTuple):
    places: Ints
    """A row for each function: the strip, and the first and last line along it."""
    masses: Floats
    volumes: Floats


class WitnessSearch:
    """Built from the grid's lines, and each candidate's masses in its cells."""

    def __init__(self, edges: Edges, masses: Floats) -> None:
        count, d = len(masses), len(edges)
        self._sides = [np.transpose(np.triu_indices(len(lines), 1)) for lines in edges[:-1]]
        totals = running_totals(masses, d)
        for axis, sides in enumerate(self._sides, start=1):
            totals = totals.take(sides[:, 1], axis) - totals.take(sides[:, 0], axis)
        self._totals = totals.reshape(count, -1, len(edges[-1]))
        *across, along = (_tilted(lines, axis) for axis, lines in enumerate(edges))
        widths = [np.diff(x[sides]).ravel() for x, sides in zip(across, self._sides, strict=True)]
        self._volumes = np.outer(reduce(np.multiply.outer, widths, np.ones(1)), along)
        self._block = max(1, _BLOCK // self._volumes.size)
        self._scratch = np.empty((2, 2 * self._block, *self._volumes.shape))

        heights = (masses / reduce(np.multiply.outer, map(np.diff, edges))).reshape(count, -1)
        self.gaps = np.array([abs(heights - own).max(axis=1) for own in heights])
        """‖p − q‖_∞, as the largest mean over a cell."""
        self.tallest = abs(heights).max(axis=1)
        self.gaps[self.gaps <= _ALIKE * np.maximum.outer(self.tallest, self.tallest)] = 0

    def largest_h(self) -> float:
        """The largest h with κ_m(h) ≥ 1/2. Some two candidates must differ.

        A pair has |f|_h ≥ ‖f‖_∞ / 2 while h ≤ max over C of 2 |∫_C f| / ‖f‖_∞ − μ(C).
        """
        least = np.inf
        for p, q, signed in self._blocks("Choosing h"):
            level = np.tile(self.gaps[p, q] / 2, 2)
            found = self._richest(signed, level)
            allowed = (found.masses / level - found.volumes).reshape(2, -1).max(axis=0)
            least = min(least, allowed.min())
        return float(least)

    def witnesses(self, h: float) -> Ints:
        """For each p and q, the numbers of the lines that bound the witness: (p, q, axis, end).

        It is empty for two candidates that are the same.
        """
        boxes = np.zeros((*self.gaps.shape, len(self._sides) + 1, 2), np.intp)
        for p, q, signed in self._blocks("Finding the witnesses"):
            places = self._climb(signed, self.gaps[p, q] / 2, h)
            strips = np.unravel_index(places[:, 0], [*map(len, self._sides), 1])
            across = [sides[k] for sides, k in zip(self._sides, strips, strict=False)]
            boxes[p, q] = boxes[q, p] = np.stack([*across, places[:, 1:]], axis=1)
        return boxes

    def _blocks(self, task: str) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Pairs that differ, with the running totals of each p − q and then of each q − p."""
        first, second = np.nonzero(np.triu(self.gaps))
        for start in tracked(range(0, len(first), self._block), task):
            p, q = first[start : start + self._block], second[start : start + self._block]
            difference = self._totals[p] - self._totals[q]
            yield p, q, np.concatenate([difference, -difference])

    def _climb(self, signed: Floats, level: Floats, h: float) -> Ints:
        """Dinkelbach's iteration. A pair's two signs share the best ratio so far."""
        count = len(level)
        best, places = np.full(count, -np.inf), np.zeros((count, 3), np.intp)
        pairs = np.tile(np.arange(count), 2)
        while len(pairs):
            found = self._richest(signed, level[pairs])
            ratios = found.masses / (found.volumes + h)
            rising = ratios > best[pairs]
            np.maximum.at(best, pairs, ratios)
            leading = rising & (ratios == best[pairs])
            places[pairs[leading]] = found.places[leading]
            signed, pairs, level = signed[rising], pairs[rising], best
        return places

    def _richest(self, totals: Floats, level: Floats) -> _Richest:
        """For each function, the box with the most mass above its level."""
        excess, lowest = self._scratch[:, : len(totals)]
        np.subtract(totals, np.multiply.outer(level, self._volumes, out=excess), out=excess)
        lowest[..., 0] = np.inf
        np.minimum.accumulate(excess[..., :-1], axis=-1, out=lowest[..., 1:])
        gains = np.subtract(excess, lowest, out=excess)
        rows = np.arange(len(totals))
        strips, ends = np.divmod(gains.reshape(len(rows), -1).argmax(axis=1), gains.shape[-1])
        # The box starts where the running minimum came down to its value at the box's end.
        starts = (lowest[rows, strips] == lowest[rows, strips, ends, None]).argmax(axis=1) - 1
        return _Richest(
            np.column_stack([strips, starts, ends]),
            totals[rows, strips, ends] - totals[rows, strips, starts],
            self._volumes[strips, ends] - self._volumes[strips, starts],
        )


def _tilted(lines: Floats, axis: int) -> Floats:
    """The lines, measured from the middle one. Each axis has a tilt of its own."""
    stretch = _TILT * np.sqrt(axis + 2) * np.linspace(0, 1, len(lines) - 1)
    extra, middle = np.r_[0, (stretch * np.diff(lines)).cumsum()], len(lines) // 2
    return np.asarray(lines - lines[middle] + (extra - extra[middle]))
