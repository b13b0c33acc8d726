"""What the views of confidence sets say of the sets that ask for no smoothness."""

import math

import numpy as np
import pytest
from scipy import stats

from densitylab.margins.empirical_ball import empirical_set
from densitylab.views.wasserstein.baselines import compared
from densitylab.views.wasserstein.confidence import Confidence
from densitylab.views.wasserstein.coverage import Coverage
from densitylab.views.wasserstein.unbounded import Unbounded
from densitylab.wasserstein import fixed_radius_set

approx = pytest.approx


@pytest.mark.parametrize(
    ("free", "ours", "words"),
    [
        (1, 7.26, "7.3 times smaller"),
        (6, 2, "3 times larger"),
        (1, 1.02, "about the same"),
        (1, 0, "larger"),
    ],
)
def test_two_radii_are_compared_in_words(free, ours, words):
    assert compared(free, ours) == words


@pytest.mark.parametrize(("d", "n"), [(1, 50), (1, 5000), (2, 5000), (3, 5000), (8, 500)])
def test_the_bars_are_the_librarys_radii_each_under_its_distance(d, n):
    view = Confidence(d=d, n=n, wavelet="haar", alpha=0.1)
    result = view.run()
    x, ours = result.truth.sample(n, rng=view.seed), result.balls[view.radius]
    free = empirical_set(x, alpha=0.1, period=1)
    expected = [("W₁", ours.w1_radius, ours.vacuous), ("W₁", free.w1_radius, free.vacuous)]
    if d <= 2:
        fixed = fixed_radius_set(x, recipe=ours.recipe)
        expected += [("W₂", ours.w2_radius, ours.vacuous), ("W₂", fixed.radius, fixed.vacuous)]
    table = view.figures(result)["baselines"].points
    assert list(zip(table.distance, table.radius, table.vacuous, strict=True)) == expected


@pytest.mark.parametrize(("d", "word"), [(1, "smaller"), (3, "larger")])
def test_smoothness_pays_in_three_dimensions_and_not_in_one(d, word):
    views = Confidence(d=d, n=10_000, wavelet="haar"), Coverage(d=d, n=10_000, samples=10)
    for view in views:
        assert view.summary(view.run()).endswith(f"times {word}.")


@pytest.mark.parametrize("d", [1, 2, 3, 5])
def test_a_real_run_lies_on_the_surrogates_line(d):
    view = Confidence(d=d, n=10_000, wavelet="haar")
    traces = {each.name: each for each in view.figures(view.run())["payoff"].figure.data}
    line = traces[f"d = {d}"]
    assert traces["this run"].y[0] == approx(np.interp(10_000, line.x, line.y), rel=0.1)


def test_without_a_wasserstein_radius_nothing_is_compared():
    for view in (Coverage(n=500, samples=10, delta=0), Confidence(d=3, n=500, delta=0)):
        pictures = view.figures(result := view.run())
        assert view.summary(result).endswith("in W₁.")
        assert list(pictures["baselines"].points["set"]) == ["assuming nothing"]
    assert "δ = 0.75" in pictures["payoff"].caption


def test_a_study_compares_the_chosen_truths_median_in_w1():
    view = Coverage(n=2000, samples=10, smoothness=0.5, r=1)
    ours, free = view.figures(result := view.run())["baselines"].points.radius
    haar = math.sqrt(3 * 2.6123753) / (2 * math.pi)  # with ζ(3/2)
    assert ours == approx(haar * result.arms[0].summaries["sharp"].radius)
    assert free == empirical_set(result.arms[0].truth.sample(2000), period=1).w1_radius


@pytest.mark.parametrize("half_width", [1.5, 4])
def test_on_all_of_space_the_ball_around_the_sample_pays_for_the_tails(half_width):
    view = Unbounded(n=20_000, half_width=half_width)
    result = view.run()
    moved = view.law.sample(view.n, rng=view.seed)[:, 0].clip(-half_width, half_width)
    boxed = empirical_set(moved, support=[(-half_width, half_width)])
    assert result.free.box_term == approx(boxed.w1_radius)
    distance = stats.wasserstein_distance(moved, stats.norm.ppf(np.arange(0.5, 1e5) / 1e5))
    assert distance < result.free.w1_radius < result.sets["sharp"].w1_radius
    assert (distance > result.free.box_term) == (half_width < 2)
    assert result.fixed.box_term == approx(2 * half_width / math.sqrt(0.05 * view.n))
    # In the small box the tail term, which both share, outweighs the rest.
    assert ("about the same" if half_width < 2 else "times smaller") in view.summary(result)
