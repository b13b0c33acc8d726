"""Coverage, size and speed of `empirical_set` at 95%. It fails if a case covers less often.

A run counts as covered only if an upper bound on the true W₁ is within the radius. The truth is the
unrounded law inside the ball's box.
"""

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, cell_numbers
from densitylab.margins.empirical_ball import EmpiricalSet, empirical_set
from densitylab.margins.w1_radii import shortfall_roof
from timing import header, milliseconds, row, yardstick

ALPHA = 0.05


class Law(NamedTuple):
    cdf: Callable[[Floats], Floats]
    quantile: Callable[[Floats], Floats]
    support: tuple[float | None, float | None]
    rounded: bool = False


def two_points(share: float) -> Law:
    """Two slivers at the ends of [0, 1], with `share` of the mass in the first."""
    x, u = [0, 1e-3, 1 - 1e-3, 1], [0, share, share, 1]
    return Law(partial(np.interp, xp=x, fp=u), partial(np.interp, xp=u, fp=x), (0, 1))


LAWS = {
    "rounded": Law(lambda x: (x / 20).clip(0, 1) ** 2, lambda u: 20 * np.sqrt(u), (0, 20), True),
    "exponential": Law(lambda x: -np.expm1(-x), lambda u: -np.log1p(-u), (0, None)),
    "Pareto, cut": Law(lambda x: (1 - 1 / x) / 0.999, lambda u: 1 / (1 - 0.999 * u), (1, 1000)),
    "two points": two_points(0.5),
    "two points, 1:19": two_points(0.05),
}
CASES = {
    1: [[name] for name in LAWS],
    2: [["exponential", "Pareto, cut"], ["rounded", "two points"]],
    3: [["rounded", "exponential", "Pareto, cut"], ["two points"] * 3],
}


def on_the_line(ball: EmpiricalSet, law: Law) -> float:
    """∫|Q − Q_n| over quantiles, with each of at least 4,000 steps at its worse end."""
    rows = np.sort(ball.centre[:, 0]).repeat(math.ceil(4000 / len(ball.centre)))
    ends = law.quantile(np.linspace(*law.cdf(np.array(ball.support[0])), len(rows) + 1))
    return float(np.maximum(rows - ends[:-1], ends[1:] - rows).mean())


def in_the_cube(ball: EmpiricalSet, laws: Sequence[Law], rng: np.random.Generator) -> float:
    """The cost of spreading rounded rows over their steps, and then going by dyadic cells."""
    (m, d), box, moves = ball.centre.shape, ball.box, np.zeros(ball.centre.shape)
    for axis in np.flatnonzero([law.rounded for law in laws]):
        moves[:, axis] = rng.random(m) - 0.5
    spreading = np.abs(moves).mean(axis=0) @ (1 / (box.high - box.low))
    points = box.to_unit(ball.centre + moves).clip(0, 1 - 1e-12)
    side = 2 ** math.ceil(math.log2(m) / d - 0.5)
    masses = [
        np.diff(law.cdf(np.linspace(*ends, side + 1)))
        for law, ends in zip(laws, ball.support, strict=True)
    ]
    gaps = np.bincount(cell_numbers(points, side), minlength=side**d).reshape((side,) * d) / m
    gaps -= reduce(np.multiply.outer, [each / each.sum() for each in masses])
    cost = 1 / side
    while side > 1:  # the lesser of going on from this level, and of stopping above it
        cost = min(cost + np.abs(gaps).sum() / (2 * side), 2 / side)
        side //= 2
        for axis in range(d):
            gaps = np.add.reduceat(gaps, np.arange(0, 2 * side, 2), axis=axis)
    return float(spreading + math.sqrt(d) * cost)


def one_run(laws: Sequence[Law], n: int, given: bool, rng: np.random.Generator) -> Floats:
    """The bound on W₁ over the radius, and in d = 1 the radius less rounding over DKW's."""
    drawn = [(law.quantile(rng.random(n)), law.rounded) for law in laws]
    x = np.column_stack([values.round() if rounded else values for values, rounded in drawn])
    ball = empirical_set(x, alpha=ALPHA, support=[law.support for law in laws] if given else None)
    if len(laws) > 1:
        return np.array([in_the_cube(ball, laws, rng) / ball.w1_radius, np.nan])
    dkw = ball.box.volume * math.sqrt(math.log(2 / ALPHA) / (2 * n))
    distance = on_the_line(ball, laws[0])
    return np.array([distance / ball.w1_radius, (ball.w1_radius - ball.rounding) / dkw])


def coverage(dimensions: Sequence[int], sizes: Sequence[int], runs: int) -> bool:
    titles = "covered", "bound on W₁ / radius, median", "radius / DKW, median", "largest"
    header("n", "law", "support", *titles)
    rng, kept = np.random.default_rng(0), True
    for n, names in ((n, names) for n in sizes for d in dimensions for names in CASES[d]):
        for given in (True, False):
            laws = [LAWS[name] for name in names]
            shares, to_dkw = np.transpose([one_run(laws, n, given, rng) for _ in range(runs)])
            figures = np.mean(shares <= 1), np.median(shares), np.median(to_dkw), to_dkw.max()
            cells = ("" if np.isnan(figure) else f"{figure:.3f}" for figure in figures)
            row(n, " × ".join(names), "given" if given else "none", *cells)
            kept &= bool(figures[0] >= 1 - ALPHA and not to_dkw.max() > 1)
    return kept


def speed(dimensions: Sequence[int], sizes: Sequence[int]) -> None:
    def afresh(x: Floats) -> None:
        shortfall_roof.cache_clear()
        empirical_set(x)

    print(yardstick())
    header("d", *(f"ms at n = {n:,}" for n in sizes))
    for d in dimensions:
        samples = (np.random.default_rng(0).normal(size=(n, d)) for n in sizes)
        row(d, *(f"{milliseconds(partial(afresh, x), repeats=9):.1f}" for x in samples))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["coverage", "speed"])
    parser.add_argument("--dimensions", type=int, nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 300, 10_000, 100_000])
    parser.add_argument("--runs", type=int, default=1000)
    given = parser.parse_args()
    if given.study == "speed":
        speed(given.dimensions, given.sizes)
    elif not coverage(given.dimensions, given.sizes, given.runs):
        sys.exit("A case covered too seldom, or had a radius above DKW's.")
