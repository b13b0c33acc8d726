"""The box that a margin speaks of, and the rows that may be counted in it.

A mass too small to be sampled may lie anywhere, so no margin holds on the whole line. An end that
the user does not give is put at the most extreme row, and that row is left out. Given those rows,
the others are independent draws from the law inside the box. No row is trimmed, and none is moved.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Flags, Floats, Names, thinned
from densitylab.errors import InputError
from densitylab.samples.atoms import Atom
from densitylab.samples.columns import Rounding, distinct_values, find_rounding, rounding_step
from densitylab.samples.prepare import Box
from densitylab.samples.rows import Support, checked_range, column_titles, sample_rows, support_ends
from densitylab.samples.turns import Period, on_one_turn, periods_of, turn_start

_FEWEST_ON_A_GRID = 3
"""Any two values lie on an even grid, so they are no sign of rounding."""


@dataclass(frozen=True, eq=False)
class Enclosure:
    """A sample as it was recorded, in the data's units, without the rows that chose its box.

    Attributes:
        points: The other rows that lie in the box, of shape (m, d).
        n: How many rows a share is taken of: those, any outside a given support, and any
            of the atoms that were set apart.
        rows: The size of the whole sample.
        box: It holds the rows' rounding intervals too. A periodic side is one whole turn, which
            starts where a rounding interval does.
        chosen_ends: How many of the box's 2d ends were taken from the data.
        roundings: For each axis, where each of `points` may have been before it was rounded, or
            None if the column shows no rounding.
    """

    points: Floats
    n: int
    rows: int
    box: Box
    chosen_ends: int
    roundings: tuple[Rounding | None, ...]
    columns: Names | None
    notes: tuple[str, ...]

    def mass_beyond(self, alpha: float) -> float:
        """With probability 1 − alpha, the k chosen ends cut off at most this much of the law.

        As for a tolerance region, that mass is at most Beta(k, rows − k + 1) in distribution.
        """
        from scipy.special import betaincinv

        k = min(self.chosen_ends, self.rows)
        return float(betaincinv(k, self.rows - k + 1, 1 - alpha)) if k else 0.0

    @property
    def law(self) -> str:
        """In words, the law that the counted rows are drawn from."""
        if len(self.box.low) > 1:
            return "the law inside the box"
        low, high = self.box.low[0], self.box.high[0]
        digits = 6 + max(0, round(math.log10(max(-low, high) / (high - low))))
        return f"the law between {low:.{digits}g} and {high:.{digits}g}"

    def about(self, alpha: float, law: str = "") -> tuple[str, ...]:
        """If the data chose an end, the sentences that say what a margin is about."""
        if not self.chosen_ends:
            return ()
        return (
            f"The support is not known in full, so this is about {law or self.law}. With "
            f"{100 * (1 - alpha):.6g}% confidence, the ends that the data chose cut off at most "
            f"{share_at_most(self.mass_beyond(alpha))} of the population.",
        )


def share_at_most(share: float) -> str:
    """A percentage with two digits, rounded up so that it is still a bound."""
    digit = 10.0 ** (math.floor(math.log10(100 * share)) - 1)
    return f"{np.format_float_positional(math.ceil(100 * share / digit) * digit, 12, trim='-')}%"


def even_step(rounding: Rounding) -> float | None:
    """The length of the rounding intervals, if they have one. The support may cut some short."""
    lengths = rounding.ends - rounding.starts
    step = float(np.quantile(lengths, 0.9, method="higher"))
    return step if lengths.max() <= 1.001 * step else None


def enclose(
    x: ArrayLike,
    support: Support = None,
    *,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
    without: Sequence[Atom] = (),
) -> Enclosure:
    """In time linear in the sample's size. The arguments are those of `band`."""
    points, labels, notes = sample_rows(x, counts)
    rows, d = points.shape
    ends, periods = support_ends(support, d), periods_of(period, d)
    points = _apart_from(without, points, periods)
    sides = list(map(_side, points.T, column_titles(labels, d), ends, periods, strict=True))
    low, high = np.transpose([side.ends for side in sides])
    box = Box(low, high, tuple(length is not None for length in periods))
    points = np.column_stack([side.values for side in sides])
    if not (inside := box.contains(points)).any() or (low >= high).any():
        raise InputError("No point of the sample lies inside the support: check its limits.")
    box.require_computable()
    faces = [row for side in sides for row in side.faces]
    inside[faces] = False
    roundings = tuple(side.rounding and _of_rows(side.rounding, inside) for side in sides)
    n = rows - len(set(faces))
    return Enclosure(points[inside], n, rows, box, len(faces), roundings, labels, tuple(notes))


def is_at(value: float, x: Floats, period: float | None) -> Flags:
    away = abs(x - value)
    if period is not None:
        away = np.minimum(away % period, -away % period)
    return away <= 8 * np.spacing(np.maximum(abs(x), period or 0))


def _apart_from(atoms: Sequence[Atom], points: Floats, periods: list[float | None]) -> Floats:
    """As in a fit, the rows that rounding alone would have put at an atom's value stay."""
    rows = len(points)
    for atom in atoms:
        if not isinstance(atom, Atom) or atom.axis not in range(len(periods)):
            raise InputError(f"without must hold the atoms of a fit to this sample, not {atom!r}.")
        tied = np.flatnonzero(is_at(atom.value, points[:, atom.axis], periods[atom.axis]))
        taken = np.random.default_rng(0).permutation(tied)[: round(atom.mass * rows)]
        points = np.delete(points, taken, axis=0)
    if not len(points):
        raise InputError("Every row belongs to an atom, so no density is left to bound.")
    return points


class _Side(NamedTuple):
    values: Floats
    ends: tuple[float, float]
    faces: list[int]
    """For each end that the data chose, the row that lies on it."""
    rounding: Rounding | None


def _side(x: Floats, name: str, ends: Floats, period: float | None) -> _Side:
    if period is not None:
        return _turn(x, name, turn_start(name, ends, period), period)
    checked_range(x, name)
    rounding = _rounding(x, ends)
    starts, stops = (rounding.starts, rounding.ends) if rounding else (x, x)
    (low, high), faces = ends.tolist(), []
    # Files are often sorted. Among tied rows, the one that is left out must not depend on that.
    if math.isinf(low):
        faces.append(_any_of(x == x.min()))
        low = float(starts[faces[-1]])
    if math.isinf(high):
        faces.append(_any_of(x == x.max()))
        high = float(stops[faces[-1]])
    if rounding:
        rounding = rounding._replace(starts=starts.clip(min=low), ends=stops.clip(max=high))
    return _Side(x, (low, high), faces, rounding)


def _turn(x: Floats, name: str, start: float, period: float) -> _Side:
    x, limits = on_one_turn(x, start, period)
    checked_range(x, name)
    if rounding := _rounding(x, limits):
        past = (start - rounding.starts) % period  # how far into each interval the turn starts
        start -= float(past[past < rounding.ends - rounding.starts].max(initial=0))
    shift = period * np.floor((x - start) / period)
    if rounding:
        rounding = rounding._replace(starts=rounding.starts - shift, ends=rounding.ends - shift)
    return _Side((x - shift).clip(start, start + period), (start, start + period), [], rounding)


def _rounding(x: Floats, limits: Floats) -> Rounding | None:
    values, counts = distinct_values(np.sort(thinned(x)))
    if len(values) < _FEWEST_ON_A_GRID:
        return None
    return find_rounding(x, values, counts, rounding_step(values, counts), limits)


def _any_of(tied: Flags) -> int:
    return int(np.random.default_rng(0).choice(np.flatnonzero(tied)))


def _of_rows(rounding: Rounding, kept: Flags) -> Rounding:
    return rounding._replace(starts=rounding.starts[kept], ends=rounding.ends[kept])
