"""Samples of the kinds that have tripped other density tools, through the public calls."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import densitylab as dl
from densitylab.samples.prepare import prepare
from densitylab.wasserstein.transport import wasserstein

METHODS = ["partition", "averaged"]


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(params=METHODS)
def fit(request):
    return lambda x, **options: dl.fit_supnorm(x, method=request.param, **options)


def mass(estimate, low, high):
    x = np.linspace(low, high, 20_001)
    return np.trapezoid(estimate.pdf(x), x)


def said(estimate):
    return " ".join(estimate.notes)


@pytest.mark.parametrize("outlier", [1e12, -1e12, 1e305, 60])
def test_one_far_outlier_changes_next_to_nothing(fit, rng, outlier):
    x, at = rng.normal(size=1000), np.linspace(-4, 4, 801)
    estimate = fit(np.append(x, outlier))
    assert estimate.pdf(at) == pytest.approx(fit(x).pdf(at), abs=0.01)
    assert "1 point lies outside the box" in said(estimate)
    assert estimate.n == 1001


@pytest.mark.parametrize("n", [5, 20, 100])
def test_an_outlier_is_set_aside_from_a_small_sample_too(rng, n):
    assert prepare(np.append(rng.normal(size=n), 1e12)).box.high[0] < 10


def test_heavy_tails_leave_the_peak_resolved(fit):
    at = np.linspace(-30, 30, 6001)
    errors = [
        abs(fit(rng.standard_cauchy(10_000)).pdf(at) - stats.cauchy.pdf(at)).max()
        for rng in map(np.random.default_rng, range(5))
    ]
    assert max(errors) < 0.07


def test_a_far_second_group_keeps_its_mass(fit, rng):
    estimate = fit(np.r_[rng.normal(size=900), rng.normal(1000, size=100)])
    assert mass(estimate, -10, 10) == pytest.approx(0.9, abs=0.05)
    assert mass(estimate, 990, 1010) == pytest.approx(0.1, abs=0.02)
    assert mass(estimate, -2, 2) == pytest.approx(0.9 * 0.9545, abs=0.05)


def test_near_ties_are_ties(fit):
    near, exact = (fit([0.3] * 6 + [other] * 6 + [0, 1]) for other in (0.1 + 0.2, 0.3))
    at = np.linspace(0, 1, 101)
    assert near.pdf(at) == pytest.approx(exact.pdf(at))
    assert near.pdf(at).max() < 20
    assert "atom" in said(near)


def test_a_large_offset_only_shifts(fit, rng):
    x, at = 3600 * rng.beta(2, 5, size=5000), np.linspace(1, 3599, 500)
    assert fit(x + 1.7e9).pdf(at + 1.7e9) == pytest.approx(fit(x).pdf(at), abs=1e-8)


@pytest.mark.parametrize("digits", [1, 12])
def test_units_only_rescale(fit, rng, digits):
    x, at = rng.normal(size=2000).round(digits), np.linspace(-3, 3, 500)
    assert 1e-4 * fit(x * 1e-4).pdf(at * 1e-4) == pytest.approx(fit(x).pdf(at), abs=1e-6)


@pytest.mark.parametrize(("n", "repeats"), [(300, 20), (10**4, 5), (10**6, 1)])
def test_rounded_values_are_estimated_about_as_well_as_exact_ones(fit, rng, n, repeats):
    at, samples = np.linspace(30, 110, 4001), rng.normal(70, 12, size=(repeats, n))
    truth = stats.norm.pdf(at, 70, 12)
    exact, rounded = ([fit(x) for x in each] for each in (samples, samples.round()))
    errors = [np.mean([abs(f.pdf(at) - truth).max() for f in fits]) for fits in (exact, rounded)]
    # Spread values have a staircase for a density: off by up to half a step times the truth's
    # slope, which is 2.5% of its height. A comb would be off by many times that height.
    assert errors[1] < errors[0] + abs(np.gradient(truth, at)).max() / 2
    assert all("rounded to steps of 1:" in said(estimate) for estimate in rounded)


def test_the_spread_is_independent_of_a_sample_drawn_with_seed_zero():
    x = (10 * np.random.default_rng(0).random(10**5)).astype(int)
    counts, _ = np.histogram(prepare(x).points, bins=100)
    assert stats.chisquare(counts).pvalue > 0.001


def test_rounding_is_found_beside_a_few_values_off_the_grid(fit, rng):
    x = np.r_[rng.normal(70, 12, size=10**5).round(), rng.normal(70, 12, size=300).round(2)]
    assert fit(x).pdf(np.linspace(30, 110, 4001)).max() < 1.2 * stats.norm(70, 12).pdf(70)


def test_mostly_one_value_is_called_an_atom(fit):
    estimate = fit([0] * 17 + [1, 4, 9])
    assert estimate.atoms == ((0, 0, 0.85),)
    assert 0 < estimate.pdf([4])[0] < 0.15
    assert "atom: 85% of the sample is piled up at exactly 0" in said(estimate)


def test_a_constant_column_is_refused_by_name(fit, rng):
    with pytest.raises(dl.InputError, match="'depth' is constant"):
        fit(pd.DataFrame({"x": rng.random(20), "depth": [5.0] * 20}))


def test_collinear_columns_give_a_finite_estimate_along_their_line(fit, rng):
    x = rng.normal(size=2000)
    on, off = fit(np.c_[x, 3 * x]).pdf([[0.1, 0.3], [2, -6]])
    assert off < 0.01 * on < np.inf


def test_nan_and_infinity_are_refused_with_their_count(fit):
    with pytest.raises(dl.InputError, match="2 NaN or infinite"):
        fit([0.2, np.nan, 0.7, np.inf])


def test_mass_at_an_edge_stays_there(fit, rng):
    below, above = fit(rng.exponential(size=5000)).pdf([-0.005, 0.005])
    assert below == 0
    assert above == pytest.approx(1, abs=0.15)


def test_a_narrow_peak_keeps_its_height(fit, rng):
    estimate = fit(np.r_[rng.random(8000), rng.normal(0.4, 0.00025, size=2000)])
    height = 0.8 + 0.2 * stats.norm(0, 0.00025).pdf(0)
    assert estimate.pdf(np.linspace(0.399, 0.401, 999)).max() == pytest.approx(height, rel=0.25)


def test_the_gap_between_two_groups_is_empty(fit, rng):
    estimate = fit(np.r_[rng.random(500), 9 + rng.random(500)])
    assert estimate.pdf(np.linspace(3, 7, 99)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("d", [1, 2])
def test_an_even_grid_is_flat(fit, d):
    side = (np.arange(1024 if d == 1 else 32) + 0.5) / (1024 if d == 1 else 32)
    points = np.stack(np.meshgrid(*[side] * d), axis=-1).reshape(-1, d)
    assert fit(points).pdf(points) == pytest.approx(1, abs=0.2)


def test_preparing_is_reproducible_and_leaves_the_input_alone(rng):
    x = rng.integers(0, 9, size=(500, 2)).astype(float)
    before = x.copy()
    assert np.array_equal(prepare(x).points, prepare(x).points)
    assert np.array_equal(x, before)


def test_the_seam_of_the_circle_is_nowhere_special(rng):
    first, second = (np.histogram(rng.beta(a, 5, 900), 100, (0, 1))[0] / 9 for a in (2, 20))
    turned = wasserstein(np.roll(first, 37), second=np.roll(second, 37))
    assert turned == pytest.approx(wasserstein(first, second=second))
