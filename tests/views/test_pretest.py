"""Remark 6 on the `testing` page: what its study finds, and that the words follow it."""

import math

import pytest

from densitylab.densities.wavelet import alternative
from densitylab.studies import pretest
from densitylab.studies.pretest import Pretested, Ripple
from densitylab.views.wasserstein.testing import view as testing


@pytest.fixture(scope="module")
def opened():
    view = testing.Testing(study="adapt", per_height=1)
    return view, view.run()


def test_the_set_shrinks_on_smooth_data_and_misses_only_in_the_shell(opened):
    ripples = opened[1]
    (flat,), (tallest,) = ripples[0].samples, ripples[-1].samples
    assert flat.radius < 0.6 * flat.untested_radius
    assert tallest.noticed
    assert tallest.radius == tallest.untested_radius
    missed = {ripple.height for ripple in ripples if ripple.samples[0].missed}
    assert missed
    assert missed < {ripple.height for ripple in pretest.shell(ripples)}
    assert all(one.distance < one.untested_radius for each in ripples for one in each.samples)


def test_the_distance_is_the_ripples_own_norm_while_the_centre_is_flat(opened):
    height, (sample,) = opened[1][5]
    assert sample.distance == pytest.approx(height * 2**-2 * 2**0.75)


def test_the_classes_hold_the_ripples_that_they_are_said_to():
    def norm(height, r):
        return alternative(pretest.LEVEL, d=2, r=0, amplitude=height).class_bound(r)

    assert norm(pretest.SMOOTH_UP_TO, pretest.SMOOTH) == pytest.approx(pretest.BOUND)
    assert norm(pretest.HEIGHTS[-1], pretest.ROUGH) == pytest.approx(pretest.BOUND)


def test_the_picture_marks_each_miss(opened):
    view, result = opened
    traces = {trace.name: trace for trace in view.figures(result)["pretest"].figure.data}
    table = view.table(result)
    assert list(traces["the same, where it misses"].x) == list(table.height[~table.covered])


@pytest.mark.parametrize(
    ("noticed_from", "said", "zones"),
    [
        (0.3, "thinner than the step", 2),
        (0.6, "In the shell of fainter ripples it covers in 1 of 3 samples", 3),
        (math.inf, "In the shell of fainter ripples it covers in 1 of 7 samples", 2),
    ],
)
def test_the_words_and_zones_follow_the_shell(noticed_from, said, zones):
    def ripple(height):
        noticed = height >= noticed_from
        return Ripple(height, (Pretested(noticed, 1 if noticed else 0.35, 1, height),))

    view = testing.Testing(study="adapt")
    result = tuple(map(ripple, pretest.HEIGHTS))
    assert said in view.summary(result)
    assert ("reliably noticed" in view.summary(result)) == (noticed_from < 1)
    assert len(view.figures(result)["pretest"].figure.layout.annotations) == zones
