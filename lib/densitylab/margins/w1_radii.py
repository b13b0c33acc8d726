"""Bounds on W₁ between a law on the unit cube and n independent rows. See docs/margins.md.

On the line W₁ = ∫|F_n − F|, and n·F_n(t) is binomial. Let ρ(p) be the expected shortfall of
|Binomial(n, p)/n − p|: its mean over the worst share α of outcomes. Expected shortfall is
subadditive and lies above the quantile, so with probability 1 − α,

    W₁ ≤ ∫ρ(F).

ρ is small where F is near 0 or 1. F is unknown, but lies within W₁ of F_n, so the inequality can be
solved for W₁. That uses the same event, and α is not shared with anything.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from densitylab.arrays import Floats, frozen
from densitylab.margins import reach

_SHARES = 96
_BISECTIONS = 11


def unit_radius(
    points: Floats, *, alpha: float, periodic: Sequence[bool], rounding: float = 0.0
) -> float:
    """For rows in the unit cube. No way round a circle is longer than that along the line."""
    n, d = points.shape
    if d == 1:
        return line_radius(np.sort(points[:, 0]), alpha=alpha, rounding=rounding)
    return cube_radius(n, d=d, alpha=alpha, diameter=reach.diameter(periodic)) + rounding


def line_radius(ordered: Floats, *, alpha: float, rounding: float = 0.0) -> float:
    """For sorted rows in [0, 1], which on average lie within `rounding` of their true places.

    Let R be `shortfall_roof`, and u = min(F_n, 1 − F_n). At a knot p from which R has slope λ < 1,

        W₁ ≤ ∫R(F) + rounding ≤ ∫R(max(u, p)) − λ∫(p − u)₊ + λW₁ + rounding.

    All knots hold together, so the best one counts. The last has λ = 0, and is the worst case.
    """
    n = len(ordered)
    knots, roof = shortfall_roof(n, alpha)
    ranks = np.arange(n + 1)
    lengths = np.bincount(np.minimum(ranks, n - ranks), np.diff(ordered, prepend=0, append=1))
    u = np.arange(len(lengths)) / n
    # Each of three integrals, over the places where u is below a knot, and then over all places.
    running = np.cumulative_sum(
        lengths * [np.ones(len(u)), u, np.interp(u, knots, roof)], axis=1, include_initial=True
    )
    length, of_u, of_roof = running[:, np.searchsorted(u, knots)]
    slopes = np.append(np.diff(roof) / np.diff(knots), 0)
    bounds = running[2, -1] - of_roof + roof * length - slopes * (knots * length - of_u) + rounding
    return float((bounds[slopes < 1] / (1 - slopes[slopes < 1])).min())


@lru_cache(maxsize=64)
def shortfall_roof(n: int, alpha: float) -> tuple[Floats, Floats]:
    """The knots and values of a concave, rising broken line that lies above ρ on all of [0, ½].

    Thinning a binomial adds noise to a multiple of it, so ρ(p)/p falls, and by symmetry
    ρ(p)/(1 − p) rises. Between two shares, ρ is thus below two lines, and the knots are where
    these cross.
    """
    from scipy.optimize import isotonic_regression

    count = _SHARES - 2 * int(math.log(alpha))  # far in the tail, the lead over DKW is thin
    shares = 1 / (1 + (10.0 * n) ** np.linspace(1, 0, count) ** 1.5)
    values = shortfall(shares, n=n, alpha=alpha)
    rising, falling = values[:-1] / shares[:-1], values[1:] / (1 - shares[1:])
    crossings = falling / (rising + falling)
    # Up to the first share only the falling line is known, and it is highest at 0.
    knots, firsts = np.unique(np.r_[0, crossings.clip(max=0.5), 0.5], return_index=True)
    heights = np.r_[values[0] / (1 - shares[0]), rising * crossings, values[-1]]
    heights = np.maximum.reduceat(np.maximum.accumulate(heights), firsts)
    widths = np.diff(knots)
    hull = isotonic_regression(np.diff(heights) / widths, weights=widths, increasing=False)
    return frozen(knots[hull.blocks]), frozen(heights[hull.blocks])


def shortfall(shares: Floats, *, n: int, alpha: float) -> Floats:
    """ρ from above: c + E(|Binomial(n, p)/n − p| − c)₊/α for any c, and least at the quantile."""
    sides = np.array([shares, 1 - shares])  # a count too low is a count of the others too high
    log = math.log(2) - math.log(alpha)
    bernstein = np.sqrt(2 * log * sides.prod(axis=0) / n) + 2 * log / (3 * n)
    cut = step = np.minimum(bernstein, sides.max(axis=0))
    for _ in range(_BISECTIONS):
        step = step / 2
        beyond = _tail(n * (sides + cut - step), n, sides).sum(axis=0)
        cut = np.where(beyond <= alpha, cut - step, cut)
    ends = n * (sides + cut)
    excess = sides * _tail(ends - 1, n - 1, sides) - ends / n * _tail(ends, n, sides)
    return np.asarray(cut + excess.clip(min=0).sum(axis=0) / alpha)


def _tail(count: Floats, n: int, p: Floats) -> Floats:
    """P(Binomial(n, p) > count)."""
    from scipy.special import betainc

    k = np.floor(count)
    return np.where(k < 0, 1, np.where(k >= n, 0, betainc(k + 1, n - k, p)))


def cube_radius(n: int, *, d: int, alpha: float, diameter: float) -> float:
    """For any law on the unit cube, where no two points are further apart than `diameter`.

    Carry mass between the centres of dyadic cells down to level J, and then within them:

        E W₁ ≤ Σ_{l=1..J} (√d/2)·2^(−l)·√((2^(ld) − 1)/n) + √d·2^(−J).

    One row moves W₁ by at most diameter/n, and McDiarmid's inequality gives the second term.
    """
    sides = 2.0 ** np.arange(n.bit_length() // d + 3)
    means = np.cumsum(np.sqrt((sides**d - 1) / n) / (2 * sides)) + 1 / sides
    return math.sqrt(d) * float(means.min()) + diameter * math.sqrt(-math.log(alpha) / (2 * n))
