"""Samples whose tails, groups or rounding would otherwise give a wrong estimate."""

import io
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import densitylab as dl

both = pytest.mark.parametrize("method", ["partition", "averaged"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@both
@pytest.mark.parametrize(("d", "tolerance"), [(2, 0.3), (3, 0.6)])
def test_heavy_tails_leave_the_peak_resolved(rng, method, d, tolerance):
    fit = dl.fit_supnorm(rng.standard_cauchy((10_000, d)), method=method)
    assert fit.pdf(np.zeros((1, d))) == pytest.approx(np.pi**-d, rel=tolerance)
    assert any("outside the box" in note for note in fit.notes)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_light_tails_are_kept_whole(rng, d):
    assert dl.fit_supnorm(rng.normal(size=(10_000, d))).notes == ()


@both
def test_far_copies_of_one_value_leave_the_bulk_resolved(rng, method):
    fit = dl.fit_supnorm(np.r_[rng.normal(size=1000), [1e12] * 40], method=method)
    assert fit.pdf([0.0]) == pytest.approx(0.4, abs=0.1)
    assert fit.atoms == ((0, 1e12, 40 / 1040),)


@both
def test_groups_too_far_apart_for_one_box_are_refused(rng, method):
    with pytest.raises(dl.InputError, match="too far for one box"):
        dl.fit_supnorm(rng.normal(size=1000) + 1e12 * (np.arange(1000) < 100), method=method)


def test_the_finest_partitions_take_bounded_memory_and_give_it_back(rng):
    x = np.r_[rng.random(5000), 0.4 + 1e-7 * rng.random(1000)]
    tracemalloc.start()
    fit = dl.fit_supnorm(x)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert fit.levels == (19,)
    assert peak < 600e6
    assert kept < 100e6


@both
def test_logarithms_of_whole_numbers_give_no_comb(rng, method):
    fit = dl.fit_supnorm(np.log(rng.lognormal(3, 0.5, 20_000).round()), method=method)
    x = np.linspace(2, 4, 400)
    assert abs(fit.pdf(x) - stats.norm.pdf(x, 3, 0.5)).max() < 0.12
    assert "uneven steps" in fit.notes[0]


@both
def test_two_significant_figures_give_no_comb(rng, method):
    fit = dl.fit_supnorm([float(f"{v:.2g}") for v in rng.lognormal(0, 1, 5000)], method=method)
    x = np.linspace(0.5, 4, 400)
    assert abs(fit.pdf(x) - stats.lognorm.pdf(x, 1)).max() < 0.15


@both
def test_rounding_keeps_an_edge_at_zero(rng, method):
    fit = dl.fit_supnorm(rng.exponential(size=5000).round(1), method=method)
    assert fit.pdf([-0.04, 0.01]) == pytest.approx([0, 1], abs=0.12)


@both
def test_a_support_can_show_that_values_were_rounded_down(rng, method):
    fit = dl.fit_supnorm(rng.integers(0, 10, 20_000), support=(0, 10), method=method)
    assert fit.pdf([0.2, 5, 9.8]) == pytest.approx(0.1, abs=0.015)


def test_dates_with_points_are_not_numbers():
    rows = "".join(f"{day:02}.02.2020;{day},5\n" for day in range(1, 9))
    assert list(dl.read_sample(io.BytesIO(f"date;temp\n{rows}".encode())).columns) == ["temp"]


def test_a_very_wide_table_is_refused(rng):
    with pytest.raises(dl.InputError, match="40 columns"):
        dl.fit_supnorm(rng.normal(size=(500, 40)), degree=0)
