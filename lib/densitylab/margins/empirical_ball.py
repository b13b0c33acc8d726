"""A W₁ ball around the sample itself, which assumes nothing but independent rows. It is ours."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import (
    Estimated,
    Floats,
    Names,
    block_means,
    cell_centres,
    density_at,
    frozen,
    require_dimension,
)
from densitylab.errors import InputError, brief, counted, real_number
from densitylab.margins.enclosure import Enclosure, enclose, share_at_most
from densitylab.margins.reach import holds_every_law
from densitylab.margins.w1_radii import unit_radius
from densitylab.samples.prepare import Box
from densitylab.samples.rows import Support
from densitylab.samples.turns import Period
from densitylab.wasserstein.transport import line_distance, wasserstein

_SIDES = {1: 4096, 2: 32, 3: 12}
_POINTS_PER_SIDE = 4
_LEAST_ALPHA = 1e-100


@dataclass(frozen=True, eq=False)
class EmpiricalSet:
    """The laws on a box that lie within `w1_radius` of the sample's rows.

    Lengths are in the data's units in d = 1. Beyond, each side of the box is 1 long.

    Attributes:
        centre: The rows that the ball is around, of shape (m, d), in the data's units. Rows that
            chose the box or lie outside it are not among them.
        w1_radius: With probability 1 − `alpha`, the law inside the box is at most this far away.
        rounding: The part of the radius that allows for rounding: the mean over rows of the
            furthest that a row may be from its unrounded place.
        n: The size of the whole sample.
        mass_outside: At most this share of the population lies outside the box, with a probability
            of 1 − `alpha` of its own. A given support that holds every row is trusted, and gives 0.
        notes: What the statement is about, if that is not the whole population, in sentences.
    """

    centre: Floats
    w1_radius: float
    rounding: float
    alpha: float
    n: int
    box: Box
    mass_outside: float
    columns: Names | None
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"EmpiricalSet(w1_radius={brief(self.w1_radius)}, alpha={brief(self.alpha)}, "
            f"n={self.n}, support={brief(self.support)})"
        )

    @property
    def d(self) -> int:
        return len(self.box.low)

    @property
    def support(self) -> tuple[tuple[float, float], ...]:
        """The (low, high) of the box on each axis."""
        return tuple(zip(self.box.low.tolist(), self.box.high.tolist(), strict=True))

    @cached_property
    def vacuous(self) -> bool:
        """Whether the ball holds every law on the box."""
        points, radius = self.box.to_unit(self.centre), self.w1_radius / _unit(self.box)
        return holds_every_law(points, radius, periodic=self.box.periodic)

    def distance(self, density: Estimated) -> float:
        """W₁ from the rows to a density in the data's units, given that it falls in the box.

        The density is anything with a `pdf`, or a function of points. In d = 2 and 3 both sides are
        put on 32² or 12³ cells, so the result may be off by up to a cell's diameter.
        """
        if self.d not in _SIDES or len(set(self.box.periodic)) > 1:
            raise InputError(
                "A distance can be computed for up to 3 columns, of which all or none are periodic."
            )
        require_dimension(density, self.d)
        points, side, periodic = self.box.to_unit(self.centre), _SIDES[self.d], self.box.periodic[0]
        if self.d == 1:
            return _unit(self.box) * self._along_the_line(density, np.sort(points[:, 0]))
        fine = side * _POINTS_PER_SIDE
        heights = self._heights(density, cell_centres(fine, d=self.d))
        theirs = _shares(block_means(heights.reshape((fine,) * self.d), side))
        ours = _shares(np.histogramdd(points, side, [(0, 1)] * self.d)[0])
        return wasserstein(ours * ours.size, second=theirs * theirs.size, periodic=periodic)

    def contains(self, density: Estimated) -> bool:
        """Whether that `distance` is at most the radius."""
        return self.distance(density) <= self.w1_radius

    def _along_the_line(self, density: Estimated, rows: Floats) -> float:
        """The cells also end at the rows, so they are fine wherever the data are dense."""
        edges = np.union1d(np.linspace(0, 1, _SIDES[1] + 1), rows)
        middles = (edges[:-1] + edges[1:]) / 2
        masses = _shares(self._heights(density, middles[:, None]) * np.diff(edges))
        atoms = rows, np.full(len(rows), 1 / len(rows))
        return line_distance(atoms, (middles, masses), p=1, periodic=self.box.periodic[0])

    def _heights(self, density: Estimated, unit_points: Floats) -> Floats:
        return density_at(density, self.box.stretched(unit_points), self.columns).clip(min=0)


def empirical_set(
    x: ArrayLike,
    *,
    alpha: float = 0.05,
    support: Support = None,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
) -> EmpiricalSet:
    """A W₁ ball around the sample that holds its law with probability at least 1 − `alpha`.

    That is proven for every n, and assumes only that the rows are independent draws from one law.
    Where no end of the support is given, the box ends at the most extreme row, and the statement is
    about the law inside the box. The `notes` of the `EmpiricalSet` that comes back say so.

    Args:
        x: The sample, of shape (n,) or (n, d), in any units.
        alpha: The probability with which the ball may miss the law.
        support: The (low, high) of each axis, with None for an end that is not known.
        period: The length of one turn, for an axis whose ends meet. Mass may then go either way.
        counts: How many times each row occurred, or the name of the column that says so.

    Examples:
        >>> from scipy import stats
        >>> law = stats.norm(170, 10)
        >>> ball = empirical_set(law.rvs(1000, random_state=0))
        >>> round(ball.w1_radius, 1), round(ball.mass_outside, 3), ball.contains(law)
        (1.4, 0.005, True)
    """
    alpha = real_number("alpha", alpha, 0, 1, strict=True)
    if alpha < _LEAST_ALPHA:
        raise InputError(f"alpha must be at least {_LEAST_ALPHA:g} to compute with, not {alpha:g}.")
    rows = enclose(x, support, period=period, counts=counts)
    if not len(rows.points):
        raise InputError(
            "Every row in the box lies on its edge, and none is left to measure with: give the "
            "support, or more rows."
        )
    box, rounding = rows.box, _rounding(rows)
    points = box.to_unit(rows.points)
    radius = unit_radius(points, alpha=alpha, periodic=box.periodic, rounding=rounding)
    outside, unit = _mass_outside(rows, alpha), _unit(box)
    return EmpiricalSet(
        centre=frozen(rows.points),
        w1_radius=unit * radius,
        rounding=unit * rounding,
        alpha=alpha,
        n=rows.rows,
        box=box,
        mass_outside=outside,
        columns=rows.columns,
        notes=(*rows.notes, *_notes(rows, alpha, outside, unit * rounding)),
    )


def _unit(box: Box) -> float:
    """How long a side of the box is, in the units of the radius."""
    return box.volume if len(box.low) == 1 else 1.0


def _shares(masses: Floats) -> Floats:
    if not 0 < (total := masses.sum()) < math.inf:
        raise InputError("The density must be finite and have some mass in the sample's box.")
    return np.asarray(masses / total)


def _rounding(rows: Enclosure) -> float:
    squares = np.zeros(len(rows.points))
    sides = rows.box.high - rows.box.low
    for x, rounding, side in zip(rows.points.T, rows.roundings, sides, strict=True):
        if rounding:
            squares += (np.maximum(x - rounding.starts, rounding.ends - x) / side) ** 2
    return float(np.sqrt(squares).mean())


def _mass_outside(rows: Enclosure, alpha: float) -> float:
    """What the chosen ends cut off, and Clopper and Pearson's bound for what the given ones do."""
    from scipy.special import betainccinv

    if not (strays := rows.n - len(rows.points)):
        return rows.mass_beyond(alpha)
    # A row that chose an end on one axis may lie outside the support on another.
    strays += rows.rows - rows.n
    alpha /= 2 if rows.chosen_ends else 1
    beyond_given = float(betainccinv(strays + 1, rows.rows - strays, alpha))
    return min(1.0, beyond_given + rows.mass_beyond(alpha))


def _notes(rows: Enclosure, alpha: float, outside: float, rounding: float) -> list[str]:
    notes = []
    if rows.chosen_ends:
        notes.append(
            "No margin holds on the whole line, so where no limit was given the box ends at the "
            "most extreme row, which is left out."
        )
    if strays := rows.n - len(rows.points):
        notes.append(f"The ball leaves out {counted(strays, 'row')} outside the given support.")
    if notes:
        notes.append(
            f"The ball is about the population inside the box. With {100 * (1 - alpha):.6g}% "
            f"confidence, at most {share_at_most(outside)} of the population lies outside."
        )
    if rounding:
        notes.append(
            f"The values look rounded, so the radius includes {rounding:.3g} for where they were "
            "before."
        )
    return notes
