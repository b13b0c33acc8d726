"""The W₁ ball that assumes nothing, against sums over the binomial, scipy and a general solver."""

import math

import numpy as np
import ot
import pandas as pd
import pytest
from scipy import optimize, stats

from densitylab.errors import InputError
from densitylab.margins.empirical_ball import empirical_set
from densitylab.margins.w1_radii import cube_radius, line_radius, shortfall, shortfall_roof

UNIT = [(0, 1)]


def dkw(n, alpha):
    return math.sqrt(math.log(2 / alpha) / (2 * n))


def literal_shortfall(p, n, alpha):
    """The mean of |count/n − p| over the worst share alpha of outcomes."""
    errors = np.abs(np.arange(n + 1) / n - p)
    worst_first = np.argsort(-errors)
    reached = stats.binom.pmf(worst_first, n, p).cumsum().clip(max=alpha)
    return errors[worst_first] @ np.diff(reached, prepend=0) / alpha


@pytest.mark.parametrize("n", [2, 18, 333, 2000])
@pytest.mark.parametrize("alpha", [1e-12, 0.05, 0.9])
def test_the_roof_is_concave_and_lies_just_above_the_shortfall(n, alpha):
    shares = np.r_[np.geomspace(1e-9, 0.5, 40), np.random.default_rng(0).random(40) / 2]
    exact = np.array([literal_shortfall(p, n, alpha) for p in shares])
    knots, roof = shortfall_roof(n, alpha)
    slopes = np.diff(roof) / np.diff(knots)
    assert (knots[0], knots[-1]) == (0, 0.5)
    assert (np.diff(slopes) <= 1e-9).all()
    assert slopes.min() >= 0
    assert (shortfall(shares, n=n, alpha=alpha) >= exact * (1 - 1e-9)).all()
    assert (np.interp(shares, knots, roof) >= exact * (1 - 1e-9)).all()
    assert roof[-1] <= 1.03 * exact.max()


@pytest.mark.parametrize("rounding", [0, 0.02])
@pytest.mark.parametrize("power", [1, 8])
def test_the_radius_is_the_furthest_law_that_meets_the_inequality(power, rounding):
    n = 60
    x = np.sort(np.random.default_rng(1).random(n) ** power)
    lengths, ranks = np.diff(x, prepend=0, append=1), np.arange(n + 1) / n
    u, (knots, roof) = np.minimum(ranks, 1 - ranks), shortfall_roof(n, 0.05)
    # The unknowns are how far F moves towards one half on each stretch, and the roof there.
    slopes, eye = np.diff(roof) / np.diff(knots), np.eye(n + 1)
    rows = [np.hstack([-slope * eye, eye]) for slope in slopes] + [np.r_[lengths, -lengths]]
    ends = [roof[j] + slope * (u - knots[j]) for j, slope in enumerate(slopes)] + [[rounding]]
    best = optimize.linprog(
        np.r_[-lengths, 0 * lengths], np.vstack(rows), np.concatenate(ends), bounds=(0, None)
    )
    assert line_radius(x, alpha=0.05, rounding=rounding) == pytest.approx(-best.fun, rel=1e-5)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("alpha", [0.05, 0.5])
def test_every_law_on_two_points_is_covered_by_exact_enumeration(n, alpha):
    ones = np.arange(n + 1)
    radii = [line_radius(np.repeat([0.0, 1.0], [n - k, k]), alpha=alpha) for k in ones]
    p = np.linspace(0, 1, 1001)[:, None]
    missed = (stats.binom.pmf(ones, n, p) * (np.abs(ones / n - p) > radii)).sum(axis=1)
    assert alpha / 5 < missed.max() <= alpha


@pytest.mark.parametrize("n", [20, 21, 30, 50, 200, 1000, 10**4, 10**7])
def test_even_the_worst_case_is_below_dkw_with_two_rows_left_out(n):
    alphas = [*np.geomspace(1e-100, 1e-12, 12), *np.geomspace(1e-11, 0.999, 25)]
    assert all(shortfall_roof(n - 2, alpha)[1][-1] < dkw(n, alpha) for alpha in alphas)


@pytest.mark.parametrize(
    ("law", "most"), [(stats.uniform(), 0.8), (stats.norm(), 0.55), (stats.lognorm(1), 0.4)]
)
def test_peaked_data_get_a_smaller_radius(law, most):
    x = law.rvs(2000, random_state=0)
    ball = empirical_set(x)
    assert ball.support == ((x.min(), x.max()),)
    assert ball.w1_radius < most * np.ptp(x) * dkw(2000, 0.05)
    assert ball.contains(law)
    assert not ball.vacuous


def test_the_dyadic_bound_by_hand():
    # At n = 300 in d = 2, five levels are best.
    levels = sum(math.sqrt((4**level - 1) / 300) / 2 ** (level + 1) for level in range(1, 6))
    expected = math.sqrt(2) * (levels + 1 / 32 + math.sqrt(math.log(20) / 600))
    assert cube_radius(300, d=2, alpha=0.05, diameter=math.sqrt(2)) == pytest.approx(expected)


@pytest.mark.parametrize("d", [2, 3])
def test_beyond_one_dimension_it_holds_a_law_on_the_corners(d):
    rng, corners = np.random.default_rng(0), np.indices((2,) * d).reshape(d, -1).T * 1.0
    radius = empirical_set(corners[rng.integers(2**d, size=400)], support=UNIT * d).w1_radius
    even, costs = np.full(2**d, 2.0**-d), ot.dist(corners, metric="euclidean")
    distances = [ot.emd2(rng.multinomial(400, even) / 400, even, costs) for _ in range(100)]
    assert radius / 10 < max(distances) < radius


def test_units_are_the_datas_on_a_line_and_the_boxs_beyond():
    x = np.random.default_rng(0).random((500, 2))
    assert empirical_set(7 * x[:, 0] - 3).w1_radius == pytest.approx(
        7 * empirical_set(x[:, 0]).w1_radius
    )
    assert empirical_set(x * [7, 100]).w1_radius == pytest.approx(empirical_set(x).w1_radius)
    assert empirical_set(x, period=1).w1_radius < empirical_set(x, support=UNIT * 2).w1_radius


def test_rounding_is_allowed_for():
    law = stats.uniform(0.5, 6)
    ball = empirical_set(law.rvs(20_000, random_state=0).round())
    assert (ball.rounding, ball.support) == (pytest.approx(0.5), ((0.5, 6.5),))
    assert ball.w1_radius - ball.rounding < ball.distance(law) < ball.w1_radius
    assert "rounded" in ball.notes[-1]
    both = empirical_set(law.rvs((2000, 2), random_state=0).round())
    assert both.rounding == pytest.approx(math.hypot(0.5, 0.5) / 6)


def test_counts_stand_for_repeated_rows():
    values, counts = np.arange(8.0), np.arange(10, 18)
    ball = empirical_set(values, counts=counts)
    assert (ball.n, ball.w1_radius) == (108, empirical_set(values.repeat(counts)).w1_radius)


def test_it_says_what_law_it_is_about():
    x = np.random.default_rng(0).random(200)
    known, unknown = empirical_set(x, support=UNIT), empirical_set(x)
    assert (known.notes, known.mass_outside, len(known.centre)) == ((), 0, 200)
    assert (unknown.n, len(unknown.centre)) == (200, 198)
    assert unknown.mass_outside == pytest.approx(stats.beta.ppf(0.95, 2, 199))
    assert "population inside the box" in unknown.notes[-1]
    cut, strays = empirical_set(x, support=[(0, 0.8)]), int((x > 0.8).sum())
    interval = stats.binomtest(strays, 200, alternative="less").proportion_ci()
    assert cut.mass_outside == pytest.approx(interval.high)
    assert f"{strays} rows outside" in cut.notes[0]
    assert cut.contains(stats.uniform())
    assert empirical_set(x, support=[(None, 0.8)]).mass_outside > cut.mass_outside


def test_distance_on_a_line_is_scipys():
    law = stats.beta(2, 5, scale=10)
    x, quantiles = law.rvs(300, random_state=0), law.ppf((np.arange(30_000) + 0.5) / 30_000)
    ball = empirical_set(x, support=[(0, 10)])
    assert ball.distance(law) == pytest.approx(stats.wasserstein_distance(x, quantiles), rel=1e-3)
    assert not ball.contains(stats.uniform(0, 10))


def test_distance_goes_round_a_circle_and_across_a_square():
    x = np.random.default_rng(0).random((4000, 2))
    late = stats.uniform(21, 3)
    assert empirical_set(3 * x[:, 0], period=24).distance(late) == pytest.approx(3, rel=0.02)
    ball = empirical_set(pd.DataFrame(x * [1, 5]), support=[(0, 2), (0, 5)])
    assert ball.distance(lambda p: p[:, 0] > 1) == pytest.approx(0.5, abs=0.02)
    assert ball.contains(lambda p: p[:, 0] < 1)


def test_vacuous_is_a_radius_beyond_the_furthest_point_mass():
    rng, seen = np.random.default_rng(0), set()
    for n in range(6, 60, 4):
        ball = empirical_set(x := rng.random((n, 2)), support=UNIT * 2)
        places = np.indices((11, 11)).reshape(2, -1).T / 10
        reach = ot.dist(places, x, metric="euclidean").mean(axis=1).max()
        assert ball.vacuous == (ball.w1_radius >= reach)
        seen.add(ball.vacuous)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x: empirical_set(x, alpha=1), "alpha"),
        (lambda x: empirical_set(x, alpha=1e-200), "at least 1e-100"),
        (lambda x: empirical_set(x[:2, 0]), "none is left"),
        (lambda x: empirical_set(x).distance(stats.norm()), "up to 3 columns"),
        (lambda x: empirical_set(x[:, 0]).distance(stats.uniform(5, 1)), "some mass"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call(np.random.default_rng(0).random((50, 4)))
