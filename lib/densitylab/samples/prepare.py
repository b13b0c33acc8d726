"""Map a sample to the unit cube: choose its box, set stragglers aside and undo rounding."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import (
    Flags,
    Floats,
    Names,
    all_in_row,
    in_unit_cube,
    thinned,
)
from densitylab.errors import InputError
from densitylab.samples.apart import atom_notes, without_atoms
from densitylab.samples.atoms import Atom
from densitylab.samples.columns import (
    Rounding,
    bulk_width,
    distinct_values,
    fences,
    find_rounding,
    rounding_step,
    stragglers,
)
from densitylab.samples.rows import (
    Support,
    checked_range,
    column_titles,
    sample_rows,
    support_ends,
)
from densitylab.samples.turns import Period, on_one_turn, periods_of, turn_start, wrapped

_SPREAD_SEED = 0x5EED_71E5
"""Not one that users choose: with the seed that drew the sample, the spread would depend on it."""


class TooSpreadOut(InputError):
    """The bulk of the sample would vanish inside one of a method's cells."""


@dataclass(frozen=True, eq=False)
class Box:
    """A product of intervals, in the data's units."""

    low: Floats
    high: Floats
    periodic: tuple[bool, ...] = ()
    """For each axis whether its two ends are one place, or nothing if none is so."""

    @property
    def volume(self) -> float:
        return math.prod((self.high - self.low).tolist())

    def require_computable(self) -> None:
        if not 1e-290 < self.volume < 1e290:
            raise InputError(
                "The sample's range is too large or too small to compute with: rescale it."
            )

    def contains(self, points: Floats) -> Flags:
        return all_in_row((self.low <= points) & (points <= self.high))

    def wrap(self, points: Floats) -> Floats:
        """Bring the coordinates on periodic axes onto the box's turn."""
        if not any(self.periodic):
            return points
        turned = np.minimum(wrapped(points, self.low, self.high - self.low), self.high)
        return np.where(self.periodic, turned, points)

    def to_unit(self, points: Floats) -> Floats:
        return (points - self.low) / (self.high - self.low)

    def stretched(self, points: Floats) -> Floats:
        """The inverse of `to_unit`, as a new array that rounding never takes out of the box."""
        return np.minimum(self.low + (self.high - self.low) * points, self.high, order="C")

    def from_unit(self, axis: int, x: Floats) -> Floats:
        return self.low[axis] + x * (self.high[axis] - self.low[axis])


@dataclass(frozen=True, eq=False)
class Prepared:
    """The points inside `box`, mapped to the unit cube.

    `n` also counts those outside, and the rows of the `atoms`, which are not among the points.
    """

    points: Floats
    n: int
    box: Box
    notes: tuple[str, ...]
    spreads: tuple[float, ...] = ()
    """How many times as wide as the bulk of the data each side is, where the data chose it."""
    columns: Names | None = None
    atoms: tuple[Atom, ...] = ()
    atom_rows: tuple[Floats, ...] = ()
    """For each atom its rows, or a random part of many, in the data's units."""
    limits: Floats | None = None
    """For each axis the (low, high) that a wider box may not cross. An end may be infinite."""

    @property
    def n_continuous(self) -> int:
        """How many of the n rows belong to no atom."""
        return self.n - round(self.n * sum(atom.mass for atom in self.atoms))

    def require_cells(self, budget: float) -> None:
        """Refuse a sample whose bulk would vanish inside one of `budget` cells."""
        # A side of up to 4 bulk widths costs no cells, and the bulk needs about 4 of its own.
        if math.prod(max(1, spread / 4) for spread in self.spreads) > max(budget / 4, 8):
            raise TooSpreadOut(
                f"The sample has groups about {max(self.spreads):.2g} times as far apart as they "
                "are wide, which is too far for one box. Fit each on its own, or give the limits "
                "of one as the support."
            )


def prepare(
    x: ArrayLike,
    support: Support = None,
    *,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
) -> Prepared:
    """Check a sample and map it to the unit cube, in time linear in its size.

    The arguments are those of `fit_supnorm`.
    """
    points, labels, notes = sample_rows(x, counts)
    n, d = points.shape
    names = column_titles(labels, d)
    ends, periods = support_ends(support, d), periods_of(period, d)
    points, atoms, rows, limits = without_atoms(points, names, ends, periods)
    notes += atom_notes(atoms, names)
    axes = [_column(points, a, names[a], ends[a], limits[a], periods[a]) for a in range(d)]
    low, high = np.transpose([axis.side for axis in axes])
    box = Box(low, high, tuple(length is not None for length in periods))
    notes += [note for axis in axes for note in axis.notes]
    box.require_computable()
    unit = np.empty(points.shape, order="F")
    for a, axis in enumerate(axes):
        np.subtract(axis.values, box.low[a], out=unit[:, a])
        with np.errstate(over="ignore"):
            unit[:, a] /= box.high[a] - box.low[a]
    if not all(axis.within_side for axis in axes) and not (inside := in_unit_cube(unit)).all():
        unit = unit[inside]
        if not len(unit):
            raise InputError("No point of the sample lies inside the support: check its limits.")
        lost = len(points) - len(unit)
        outside = "1 point lies" if lost == 1 else f"{lost:,} points lie"
        notes.append(f"{outside} outside the box, where the estimate is 0; all count in n.")
    limits = np.array([axis.limits for axis in axes])
    spreads = tuple(axis.spread for axis in axes)
    return Prepared(unit, n, box, tuple(notes), spreads, labels, atoms, rows, limits)


class _Column(NamedTuple):
    values: Floats
    side: tuple[float, float]
    within_side: bool
    spread: float
    limits: Floats
    notes: list[str]


def _column(
    points: Floats, axis: int, name: str, ends: Floats, limits: Floats, period: float | None
) -> _Column:
    """One column with its rounding undone, its side of the box, and notes about it."""
    if period is None:
        return _on_a_line(points[:, axis], axis, name, ends, limits, points.shape[1])
    start = turn_start(name, ends, period)
    x, turn = on_one_turn(points[:, axis], start, period)
    column = _on_a_line(x, axis, name, turn, turn, points.shape[1])
    side = start, start + period
    return column._replace(
        values=wrapped(column.values, start, period), side=side, limits=np.array(side)
    )


def _on_a_line(x: Floats, axis: int, name: str, ends: Floats, limits: Floats, d: int) -> _Column:
    least, most = checked_range(x, name)
    ordered = np.sort(thinned(x))
    values, counts = distinct_values(ordered)
    step, notes = rounding_step(values, counts), []
    if rounding := find_rounding(x, values, counts, step, ends):
        x = _unrounded(x, rounding, limits, axis)
        ordered, least, most = np.sort(thinned(x)), float(x.min()), float(x.max())
        notes.append(f"{name} is rounded to {rounding.steps}: each value is spread over its step.")
    side, spread = (ends[0], ends[1]), 1.0
    if not np.isfinite(ends).all():
        allowed = ordered[(ends[0] <= ordered) & (ordered <= ends[1])]
        if len(allowed) < 2:
            raise InputError(f"{name} has too few values inside the support: check its limits.")
        fenced = np.clip(fences(allowed, len(x), d), *ends)
        bulk = allowed[(fenced[0] <= allowed) & (allowed <= fenced[1])]
        covered = np.clip(_extent(x, (least, most), fenced, bulk, rounding), *limits)
        # A known end beyond its fence would only add empty cells, so there the data decide.
        side = tuple(np.where(np.isfinite(ends) & (fenced == ends), ends, covered).tolist())
        spread = (side[1] - side[0]) / (bulk_width(bulk) or math.inf)
        # A wider box must not take in the values that were left outside.
        outermost = min(fenced[0], side[0]), max(fenced[1], side[1])
        limits = np.where([least < fenced[0], most > fenced[1]], outermost, limits)
    return _Column(x, side, side[0] <= least and most <= side[1], spread, limits, notes)


def _extent(
    x: Floats,
    extremes: tuple[float, float],
    fenced: Floats,
    bulk: Floats,
    rounding: Rounding | None,
) -> tuple[float, float]:
    """The stretch that the values between the fences cover. `bulk` is a sorted part of them."""
    all_kept = fenced[0] <= extremes[0] and extremes[1] <= fenced[1]
    kept = slice(None) if all_kept else (fenced[0] <= x) & (x <= fenced[1])
    if rounding:
        return float(rounding.starts[kept].min()), float(rounding.ends[kept].max())
    values = x[kept]
    least, most = extremes if all_kept else (float(values.min()), float(values.max()))
    return _widened(least, most, len(values), bulk)


def _unrounded(x: Floats, rounding: Rounding, limits: Floats, axis: int) -> Floats:
    """Each value goes anywhere in its rounding interval, but stays on its side of the limits."""
    low, high = limits
    starts, ends = np.maximum(rounding.starts, low), np.minimum(rounding.ends, high)
    shares = np.random.default_rng([_SPREAD_SEED, axis]).random(len(x))
    return np.where((low <= x) & (x <= high), starts + shares * (ends - starts), x)


def _widened(least: float, most: float, n: int, ordered: Floats) -> tuple[float, float]:
    """The range of n values, widened by about one gap between them."""
    k = stragglers(ordered, n)
    # Where the data stop abruptly, the gaps at that edge are far below the mean gap.
    gap, outer = (most - least) / n, max(1, k) * n / len(ordered)
    below, above = (ordered[k] - least) / outer, (most - ordered[-1 - k]) / outer
    return least - min(gap, float(below)), most + min(gap, float(above))
