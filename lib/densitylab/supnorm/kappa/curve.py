"""κ at many u from few solves.

1/κ is the least cost of a rule, and each cost is a rising line in u. So 1/κ is concave and rising:
it lies below every rule's line, and above the chords between the polynomials' heights. A further
programme is solved only where those two bounds are still too far apart.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, as_floats
from densitylab.errors import InputError, real_number
from densitylab.supnorm.kappa.programme import U_RANGE, Solution, Tolerance, bracket, solve
from densitylab.supnorm.kappa.space import Degree, Space, polynomial_space

_WIDTH = Tolerance(of_kappa=0.015, of_shortfall=0.3)
"""The distance allowed between the bounds. κ is their midpoint, so within half of it."""
_POINTS_PER_DECADE = 24


@dataclass(frozen=True, eq=False)
class KappaCurve:
    """κ and its bounds at each `u`. The bounds have the standing given in `WorstCase`."""

    u: Floats
    kappa: Floats
    lower: Floats
    upper: Floats


@overload
def kappa(u: float, *, degree: Degree = 1, total: bool = False) -> float: ...
@overload
def kappa(u: Floats | Sequence[float], *, degree: Degree = 1, total: bool = False) -> Floats: ...
def kappa(u: ArrayLike, *, degree: Degree = 1, total: bool = False) -> Floats | float:
    """κ_m(h) of Maillard (2022), Definition 1, for piecewise polynomials and all boxes, within 1%.

    `u` is h/h₀, with h₀ the volume of the smallest cell: a number or an array, from 1e-12 to 1e12.
    The result has its shape. `degree` is a whole number in one dimension, or one per axis: at most
    4 in d = 1, 3 in d = 2 and 2 in d = 3. With `total`, the total degree is also at most
    max(degree). The cost is one linear programme for a number, and a few dozen for any array.
    """
    space = polynomial_space(degree, total=total)
    values = as_floats("u", u)
    if values.size == 0:
        return np.empty(values.shape)
    for extreme in (values.min(), values.max()):
        real_number("u", float(extreme), *U_RANGE)
    distinct, places = np.unique(values.ravel(), return_inverse=True)
    return _curve(space, distinct).kappa[places].reshape(values.shape)[()]


def kappa_curve(
    degree: Degree, *, total: bool = False, low: float = 1e-9, high: float = 100.0
) -> KappaCurve:
    """κ from u = `low` to `high`, at points whose joining lines on a log axis stay within 1%."""
    space = polynomial_space(degree, total=total)
    low, high = real_number("low", low, *U_RANGE), real_number("high", high, *U_RANGE)
    if low >= high:
        raise InputError(f"low must be below high, but they are {low:g} and {high:g}.")
    count = math.ceil(_POINTS_PER_DECADE * math.log10(high / low)) + 1
    return _curve(space, np.geomspace(low, high, count))


def _curve(space: Space, u: Floats) -> KappaCurve:
    """The curve at rising values of `u`."""
    solutions = _solutions(space, u)
    heights = np.maximum.accumulate([solution.height for solution in solutions])
    chords = np.interp(u, [solution.u for solution in solutions], heights)
    costs = reduce(np.minimum, (solution.cost(u) for solution in solutions))
    table = np.array([u, *bracket(chords, costs)])
    table.flags.writeable = False
    return KappaCurve(*table)


def _solutions(space: Space, u: Floats) -> list[Solution]:
    """Solutions, in rising order, that hold the bounds close at every one of `u`."""
    done = [solve(space, u=u[0])]
    ahead = [solve(space, u=u[-1])] if len(u) > 1 else []
    while ahead:
        left, right = done[-1], ahead[-1]
        inside = u[np.searchsorted(u, left.u, side="right") : np.searchsorted(u, right.u)]
        chord = np.interp(inside, [left.u, right.u], [left.height, right.height])
        cost = np.minimum(left.cost(inside), right.cost(inside))
        loose = inside[cost > (1 + _WIDTH.gap(chord)) * chord]
        if loose.size:
            ahead.append(solve(space, u=loose[loose.size // 2], between=(left, right)))
        else:
            done.append(ahead.pop())
    return done
