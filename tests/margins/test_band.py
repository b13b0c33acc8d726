"""The band against scipy's exact intervals, and against laws whose cell masses are known."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import densitylab as dl
from densitylab.margins.enclosure import enclose


def covers(band, cdf, *, conditional):
    (edges,) = band.edges
    masses = np.diff(cdf(edges))
    means = masses / (masses.sum() if conditional else 1) / np.diff(edges)
    return bool(((band.lower <= means * (1 + 1e-9)) & (means <= band.upper * (1 + 1e-9))).all())


@pytest.mark.parametrize(("levels", "partitions"), [((3,), 21), ((2, 1), 136)])
def test_each_cell_has_the_exact_binomial_interval_at_its_share_of_alpha(levels, partitions):
    d, rng = len(levels), np.random.default_rng(0)
    x = 2 * rng.beta(2, 5, size=(300, d))
    band = dl.band(x, alpha=0.1, support=[(0, 2)] * d, levels=levels)
    counts, _ = np.histogramdd(x, [2**j for j in levels], [(0, 2)] * d)
    level, volume = 1 - 0.1 / partitions / counts.size, 2**d / counts.size
    exact = [stats.binomtest(int(k), 300).proportion_ci(level) for k in counts.ravel()]
    found = np.column_stack([band.lower.ravel(), band.upper.ravel()])
    assert found * volume == pytest.approx(np.array(exact), rel=1e-5, abs=1e-10)
    with pytest.raises(dl.InputError, match="cell budget"):  # no partition beyond those counted
        dl.band(x, levels=[{1: 21, 2: 16}[d]] + [0] * (d - 1))
    assert math.comb({1: 20, 2: 15}[d] + d, d) == partitions


@pytest.mark.parametrize("law", [stats.uniform(), stats.lognorm(1), stats.beta(0.3, 0.3)])
@pytest.mark.parametrize("n", [20, 400])
def test_it_keeps_its_level_for_the_law_inside_the_box(law, n):
    rng = np.random.default_rng(n)
    bands = [dl.band(law.rvs(n, random_state=rng), alpha=0.3) for _ in range(40)]
    assert np.mean([covers(band, law.cdf, conditional=True) for band in bands]) >= 0.7


def test_the_mass_beyond_the_extreme_rows_has_the_law_that_is_claimed():
    x = np.random.default_rng(0).random((4000, 30))
    band = dl.band(x[0], alpha=0.2)
    assert np.mean(1 - np.ptp(x, axis=1) <= band.mass_outside) == pytest.approx(0.8, abs=0.02)
    assert f"the law between {x[0].min():.6g} and {x[0].max():.6g}" in band.notes[0]
    known = dl.band(x[0], support=[(0, 1)])
    assert (known.mass_outside, known.notes) == (0, ())


@pytest.mark.parametrize("step", [0.3, 1 / 60])
def test_no_edge_cuts_a_rounding_step_so_the_band_is_for_the_unrounded_law_too(step):
    exact = np.random.default_rng(1).normal(size=100_000)
    rounded = (step * (exact / step).round()).round(3)
    band = dl.band(rounded, levels=7)
    (edges,) = band.edges
    assert abs(edges / step % 1 - 0.5).max() < 0.25  # nearer a boundary than a value
    assert covers(band, stats.norm.cdf, conditional=True)


def test_uneven_rounding_does_not_make_the_band_miss_the_unrounded_law():
    law = stats.gamma(8, scale=3)
    logs = np.log(law.rvs(50_000, random_state=0).round())
    band = dl.band(logs, levels=5)
    assert covers(band, lambda t: law.cdf(np.exp(t)), conditional=True)


def test_whole_degrees_on_a_circle_fill_one_turn():
    angles = np.random.default_rng(0).uniform(-180, 180, 50_000).round()
    band = dl.band(angles, period=360, levels=7)
    assert band.support[0] == pytest.approx((-0.5, 359.5))
    assert covers(band, lambda t: t / 360, conditional=False)


def test_rows_outside_a_given_support_count_in_n():
    x = np.random.default_rng(0).normal(size=5000)
    assert covers(dl.band(x, support=[(0, 2)]), stats.norm.cdf, conditional=False)


def test_the_box_trims_nothing_and_leaves_out_one_row_for_each_chosen_end():
    x = np.r_[np.random.default_rng(0).normal(size=200), 500]
    sample = enclose(x)
    assert (sample.box.low[0], sample.box.high[0], sample.n) == (x.min(), 500, 199)
    assert enclose(x, [(-9, None)]).n == 200


@pytest.mark.parametrize("d", [1, 2])
def test_under_a_true_promise_it_holds_the_density_at_every_point(d):
    truth, grid = dl.known_density("cusp", d=d, smoothness=0.5), [np.linspace(0, 1, 301)] * d
    constant = sum(truth.seminorm(axis, 0.5) for axis in range(d))
    x, cube = truth.sample(20_000), [(0, 1)] * d
    band = dl.band(x, support=cube, smoothness=0.5, constant=constant)
    lower, upper = band.on_grid(grid)
    assert ((lower <= truth.on_grid(grid)) & (truth.on_grid(grid) <= upper)).all()
    means = dl.band(x, support=cube, levels=band.levels)
    diameter = math.hypot(*(2.0**-j for j in band.levels))
    assert band.upper - means.upper == pytest.approx(constant * diameter**0.5)
    others = [dl.band(x, support=cube, levels=j, smoothness=0.5, constant=constant) for j in (2, 6)]
    assert band.width <= min(other.width for other in others)


@given(st.integers(0, 2**16), st.integers(2, 200), st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_other_units_and_another_order_give_the_same_band(seed, n, shift, scale):
    x = np.random.default_rng(seed).normal(size=n)
    band, moved = dl.band(x), dl.band(shift + scale * x[::-1])
    assert moved.edges[0] == pytest.approx(shift + scale * band.edges[0], abs=1e-9)
    assert moved.upper * scale == pytest.approx(band.upper, rel=1e-6)
    widths = np.diff(band.edges[0])
    assert band.lower @ widths <= 1 <= band.upper @ widths + 1e-9


def test_a_frequency_table_gives_the_band_of_its_rows():
    table = pd.DataFrame({"age": np.arange(20.0), "count": np.arange(20) + 5})
    band = dl.band(table, counts="count")
    assert band.columns == ("age",)
    assert np.array_equal(band.upper, dl.band(table["age"].repeat(table["count"])).upper)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"alpha": 1}, "alpha must be"),
        ({"smoothness": 0.5}, "both a smoothness and its constant"),
        ({"smoothness": 2, "constant": 1}, "at most 1"),
        ({"support": [(5, 6)]}, "No point of the sample"),
        ({"support": [(5, None)]}, "No point of the sample"),
        ({"levels": (1, 2)}, "levels must be"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, cause):
    with pytest.raises(dl.InputError, match=cause):
        dl.band([0.1, 0.25, 0.7], **arguments)


def test_a_far_outlier_costs_no_more_cells_than_the_rows_warrant_and_is_named():
    x = np.r_[np.random.default_rng(0).normal(size=1000), 1e9]
    band = dl.band(x)
    assert band.lower.size <= 4 * len(x)
    assert "give a support" in band.notes[-1]
    assert dl.band(x, support=[(-5, 5)]).upper.max() > 0.4


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("levels", [None, 6])
def test_an_atom_in_rounded_data_leaves_no_hole(seed, levels):
    law = stats.norm(50, 5)
    x = np.r_[law.rvs(1500, random_state=seed).round(), np.full(500, 50)]
    band = dl.band(x, without=dl.fit_supnorm(x).atoms, levels=levels)
    assert covers(band, lambda t: 0.75 * law.cdf(t), conditional=False)
    assert band.upper.max() < 2 * 0.75 * law.pdf(50)


def test_rows_outside_a_half_line_are_named_and_not_scaled_away():
    x = np.random.default_rng(0).normal(size=5000)
    band = dl.band(x, support=[(0, None)])
    assert covers(band, stats.norm.cdf, conditional=False)
    assert f"the {(x < 0).sum():,} rows outside the support" in band.notes[-1]
    assert any("outside the support" in note for note in dl.peaks(x, support=[(0, None)]).notes)


def test_values_that_were_rounded_down_count_in_the_cell_above_them():
    tenths = np.floor(10 * np.random.default_rng(0).exponential(3, size=100_000)) / 10
    band = dl.band(tenths, support=[(0, None)], levels=9)
    assert covers(band, stats.expon(scale=3).cdf, conditional=True)
