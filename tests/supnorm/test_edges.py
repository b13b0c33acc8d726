"""The room that the averaged estimate gives to a tail, and denies to a jump."""

import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.samples.prepare import prepare
from densitylab.supnorm.averaged.edges import MOST_POINTS, runs_out

RNG = np.random.default_rng(0)
BELL, DECAY = RNG.normal(size=200), RNG.exponential(size=200)


def averaged(x, **options):
    return dl.fit_supnorm(x, method="averaged", **options)


@pytest.mark.parametrize(
    ("law", "smooth"), [(stats.norm(), True), (stats.expon(), False), (stats.uniform(), False)]
)
def test_a_tail_is_told_from_a_jump(law, smooth):
    samples = np.sort(law.rvs((200, 250), random_state=1))
    assert np.mean([runs_out(x) == smooth for x in samples]) > 0.95


def test_each_edge_is_decided_on_its_own():
    ramp = np.random.default_rng(4).beta(1, 4, 200)
    x = np.c_[ramp, -ramp[::-1], BELL]
    own, wider = prepare(x).box, averaged(x).box
    assert (wider.low < own.low).tolist() == [False, True, True]
    assert (wider.high > own.high).tolist() == [True, False, True]


def test_the_box_never_shrinks_where_a_long_tail_was_cut():
    x = np.c_[DECAY, -DECAY[::-1], BELL]
    own, wider = prepare(x).box, averaged(x).box
    assert wider.contains(np.array([own.low, own.high])).all()


def test_a_padded_fit_is_a_density_that_falls_to_its_ends():
    fit = averaged(BELL[:60])
    t = np.linspace(*fit.support[0], 2001)
    assert np.trapezoid(fit.pdf(t), t) == pytest.approx(1, abs=1e-3)
    assert fit.pdf(t[[0, -1]]).max() < 0.01
    assert averaged(5 - 1e3 * BELL[:60]).pdf(5 - 1e3 * t) * 1e3 == pytest.approx(
        fit.pdf(t), abs=1e-3
    )


def test_a_bell_of_few_points_is_estimated_as_well_as_by_a_kernel():
    t, samples = np.linspace(-5, 5, 201), np.random.default_rng(2).normal(size=(30, 60))
    ours, scipys = (
        np.mean([abs(fit(x).pdf(t) - stats.norm.pdf(t)).max() for x in samples])
        for fit in (averaged, stats.gaussian_kde)
    )
    assert ours < 1.05 * scipys


def test_no_given_end_no_turn_and_no_outlier_is_crossed():
    low, high = averaged(BELL + 3.5, support=(0, None)).support[0]
    assert low == 0
    assert high > BELL.max() + 4.5
    assert averaged(BELL, support=(-4, 4)).support == ((-4, 4),)
    assert averaged(BELL + 12, period=24).support == ((0, 24),)
    for outlier in np.arange(10.0, 16, 0.5):
        fit = averaged(np.r_[BELL, 9, outlier])
        assert (fit.support[0][1] < outlier) == any("outside the box" in s for s in fit.notes)


def test_a_large_sample_keeps_its_box():
    x = np.random.default_rng(3).normal(size=MOST_POINTS + 1)
    assert averaged(x).support == dl.fit_supnorm(x).support


def test_a_heavy_penalty_still_widens_the_cells():
    assert averaged(BELL, penalty_scale=100).widths > averaged(BELL).widths
