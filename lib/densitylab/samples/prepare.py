"""Map a sample to the unit cube: choose its box, set stragglers aside and undo rounding."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from densitylab.arrays import (
    Flags,
    Floats,
    Names,
    all_in_row,
    as_floats,
    as_points,
    column_names,
    in_unit_cube,
    thinned,
)
from densitylab.errors import InputError, counted, listed, per_axis, real_number
from densitylab.samples.atoms import Atom, atom_rows
from densitylab.samples.columns import (
    Rounding,
    bulk_width,
    distinct_values,
    fences,
    find_rounding,
    rounding_step,
    stragglers,
)
from densitylab.samples.read import Sample

Support = ArrayLike | Sequence[Any] | None
Period = float | Sequence[float | None] | None

MOST_COUNTED = 10**7
"""A frequency table is spelled out point by point, so its counts may add up to this at most."""

_MOST_NAMED = 5
"""A sentence names so many atoms at most."""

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
        turned = np.minimum(_wrapped(points, self.low, self.high - self.low), self.high)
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
    points, atoms, rows, limits = _without_atoms(points, names, ends, periods)
    notes += _atom_notes(atoms, names)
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


def sample_rows(
    x: ArrayLike, counts: ArrayLike | Hashable = None
) -> tuple[Floats, Names | None, list[str]]:
    """A checked sample of shape (n, d), the names of its columns, and the notes so far."""
    points, labels, notes = as_points("The sample", x), column_names(x), []
    if isinstance(x, Sample):
        notes, counts = list(x.notes), x.counts if counts is None else counts
    if counts is not None:
        points, labels, note = spelled_out(points, labels, counts)
        notes.append(note)
    n, d = points.shape
    if n < 2:
        raise InputError(f"The sample has {counted(n, 'point')}, and an estimate needs at least 2.")
    if d > n:
        raise InputError(f"The sample has {n} rows and {d} columns: it needs one row per point.")
    return points, labels, notes


def column_titles(labels: Names | None, d: int) -> list[str]:
    """How a sentence that starts with a column calls it."""
    return [f"Column {label!r}" for label in labels or range(1, d + 1)]


def spelled_out(
    points: Floats, labels: Names | None, counts: ArrayLike | Hashable
) -> tuple[Floats, Names | None, str]:
    """A frequency table with each row repeated, the names that are left, and a note."""
    called = "counts"
    if isinstance(counts, pd.Series) and counts.name in (labels or ()) and points.shape[1] > 1:
        counts = counts.name  # it is one of the sample's own columns, and so no coordinate
    if not np.iterable(counts) or isinstance(counts, str):
        if labels is None or labels.count(counts) != 1 or len(labels) == 1:
            known = f"Its columns are {listed(labels)}." if labels else "It has no names."
            raise InputError(
                f"counts must be one number for each row, or the name of a column beside the "
                f"sample's values, not {counts!r}. {known}"
            )
        k, called = labels.index(counts), f"Column {counts!r}"
        counts, points = points[:, k], np.delete(points, k, axis=1)
        labels = labels[:k] + labels[k + 1 :]
    times = as_points(called, np.asanyarray(counts), 1)[:, 0]
    if len(times) != len(points):
        raise InputError(f"There are {len(times):,} counts for {counted(len(points), 'row')}.")
    if len(faulty := times[(times < 0) | (times % 1 != 0)]):
        raise InputError(
            f"{called} must say how often each row occurs, in whole numbers from 0, but it holds "
            f"{_in_full(faulty[0])}. Shares or weights do not tell the size of the sample."
        )
    if (total := float(np.minimum(times, 1e18).sum())) > MOST_COUNTED:
        raise InputError(
            f"The counts add up to more than {MOST_COUNTED:,}, which is the limit. Divide them by "
            "one number and round, which gives a coarser estimate of the same shape."
        )
    note = f"The counts turn {counted(len(points), 'row')} into {counted(int(total), 'point')}."
    return np.repeat(points, times.astype(np.intp), axis=0), labels, note


def support_ends(support: Support, d: int) -> Floats:
    """(low, high) for each axis, infinite where an end is left to the data."""
    if support is None:
        return np.tile([-math.inf, math.inf], (d, 1))
    refusal = InputError(
        f"support must be {counted(d, 'pair')} (low, high) with low < high, where None leaves an "
        f"end or an axis to the data, not {support!r}."
    )
    try:
        pairs: list[Any] = list(support)  # type: ignore[arg-type]
        if d == 1 and len(pairs) == 2 and not any(map(np.iterable, pairs)):
            pairs = [pairs]
        filled = [
            (-math.inf if low is None else low, math.inf if high is None else high)
            for low, high in ((None, None) if pair is None else pair for pair in pairs)
        ]
        ends = as_floats("support", filled, infinite=True)
    except TypeError, ValueError:
        raise refusal from None
    if ends.shape != (d, 2) or (ends[:, 0] >= ends[:, 1]).any():
        raise refusal
    return ends


def periods_of(period: Period, d: int) -> list[float | None]:
    return [
        None if length is None else real_number("period", length, 0, strict=True)
        for length in per_axis("period", period, d)
    ]


def _without_atoms(
    points: Floats, names: list[str], ends: Floats, periods: list[float | None]
) -> tuple[Floats, tuple[Atom, ...], tuple[Floats, ...], Floats]:
    """The other rows, the atoms, their rows, and the `ends` with any limits that atoms show.

    An atom at the least or the greatest value of a column is a limit, as a cap or a dry day is.
    Rows outside the support belong to no atom.
    """
    n, limits, atoms, rows = len(points), ends.copy(), [], []
    straight = np.array([period is None for period in periods])
    for axis, (name, period) in enumerate(zip(names, periods, strict=True)):
        x, kept = points[:, axis], np.ones(len(points), bool)
        if period is not None:
            x, _ = on_one_turn(x, turn_start(name, ends[axis], period), period)
        with np.errstate(over="ignore", invalid="ignore"):  # such values are refused later
            found = atom_rows(x, period)
        for value, tied in found.items():
            own = points[tied][:, straight]
            taken = tied[((ends[straight, 0] <= own) & (own <= ends[straight, 1])).all(axis=1)]
            if not len(taken):
                continue
            if period is None:
                reached = [x[tied].min() <= x.min(), x[tied].max() >= x.max()]
                limits[axis] = np.where(reached, value, limits[axis])
            else:
                value = float(
                    _wrapped(np.array(value), turn_start(name, ends[axis], period), period)
                )
            atoms.append(Atom(axis, value, len(taken) / n))
            rows.append(thinned(points[taken]))
            rows[-1][:, axis], kept[taken] = value, False
        if not kept.all():
            for column, title in zip(points.T, names, strict=True):
                checked_range(column, title)
            points = points[kept]
            if len(points) < max(2, len(names)) or not np.ptp(points, axis=0).all():
                raise InputError(
                    f"{name} takes little else than {_values_of(atoms, axis)}, which leaves too "
                    "little to estimate a density from. Count how often each value occurs instead."
                )
    return points, tuple(atoms), tuple(rows), limits


def _values_of(atoms: Sequence[Atom], axis: int) -> str:
    values = [_in_full(atom.value) for atom in atoms if atom.axis == axis]
    if len(values) > _MOST_NAMED:
        return f"{len(values)} values from {values[0]} to {values[-1]}"
    return " and ".join(filter(None, [", ".join(values[:-1]), values[-1]]))


def _atom_notes(atoms: Sequence[Atom], names: list[str]) -> list[str]:
    notes = []
    for axis, name in enumerate(names):
        if masses := [atom.mass for atom in atoms if atom.axis == axis]:
            count = "an atom" if len(masses) == 1 else f"{len(masses)} atoms"
            share = f"{sum(masses):.{0 if 0.02 < sum(masses) < 0.98 else 1}%}"
            notes.append(
                f"{name} has {count}: {share} of the sample is piled up at exactly "
                f"{_values_of(atoms, axis)}. That share is set apart, and the density describes "
                "the rest."
            )
    return notes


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
        values=_wrapped(column.values, start, period), side=side, limits=np.array(side)
    )


def turn_start(name: str, ends: Floats, period: float) -> float:
    """Where the turn of a periodic column starts, given its support."""
    low, high = ends.tolist()
    start = low if math.isfinite(low) else high - period if math.isfinite(high) else 0.0
    if math.isfinite(high) and not math.isclose(high - start, period, rel_tol=1e-9):
        raise InputError(
            f"{name} has period {period:g}, so its support must be one whole turn, such as "
            f"({start:g}, {start + period:g})."
        )
    return start


def on_one_turn(x: Floats, start: float, period: float) -> tuple[Floats, Floats]:
    """Angles within one turn that keeps any grid they lie on, and limits that leave them room."""
    least, most = float(x.min()), float(x.max())
    if most - least < period and (least < start or most > start + period):
        # One turn that starts elsewhere, as from −π to π. Wrapping it first would break its grid.
        turn = (least + most + np.array([-period, period])) / 2
    else:
        x = _wrapped(x, start, period)
        if (largest := max(-least, most)) > abs(start) + period:  # 24.1 and 48.1 wrap a bit apart
            x = _wrapped(x.round(13 - math.ceil(math.log10(largest))), start, period)
        if np.ptp(x) > period / 2 and np.isin(x, [x.min(), x.max()]).all():
            x = np.where(x == x.min(), x + period, x)  # two values are a step apart the short way
        turn = start + np.array([-period, 3 * period])  # room to spread a value across the seam
    return x, turn


def _wrapped(x: Floats, start: Floats | float, period: Floats | float) -> Floats:
    return start + (x - start) % period


def checked_range(x: Floats, name: str) -> tuple[float, float]:
    """The least and the greatest value of a column that can have a density."""
    least, most = float(x.min()), float(x.max())
    if most - least <= 4 * np.spacing(max(abs(least), abs(most))):
        raise InputError(
            f"{name} is constant (always {_in_full(least)}), so it has no density: drop it."
        )
    if max(-least, most) > 1e306:
        raise InputError(f"{name} has values too large to compute with: rescale it.")
    return least, most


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


def _in_full(value: float) -> str:
    """A value of the data, to be looked up there. Any rounding would turn −999 into −1,000."""
    return f"{value + 0.0:.15g}"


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
