"""A summary's first sentence makes a point in words, and the point is true of the run."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from densitylab.studies.growth import SMOOTHEST
from densitylab.views.codec import decode_exactly, split_link
from densitylab.views.data import Data
from densitylab.views.registry import VIEWS
from densitylab.views.wasserstein import testing
from densitylab.views.wasserstein.windows import Windows


def opened(link):
    address, texts = split_link(link)
    view = decode_exactly((VIEWS | {"data": Data})[address], texts)
    return view, view.run()


def point(view, result):
    return view.summary(result).split(". ")[0]


@pytest.mark.parametrize(
    "link",
    [
        "kappa",
        "kappa?d=2&total=yes",
        "windows",
        "windows?loss=sobolev&s=9",
        *(f"distances?pair={pair}" for pair in ("bump", "spike", "ripple", "dipole")),
        "distances?shift=0.1",
        "confidence",
        "unbounded",
        "data",
    ],
)
def test_a_summary_that_follows_the_hand_is_short_and_opens_in_words(link):
    view, result = opened(link)
    assert len(re.findall(r"\S*\w\S*", view.summary(result))) <= 55
    assert len(re.findall(r"[0-9][0-9.,]*", point(view, result))) <= 1


@pytest.mark.parametrize("link", ["kappa", "kappa?d=2&total=yes", "kappa?d=3"])
def test_kappa_is_below_one_and_falls_with_h_and_with_the_degree(link):
    curves = opened(link)[1].curves
    u = np.log(curves[0].u)
    heights = np.array([np.interp(u, np.log(curve.u), curve.kappa) for curve in curves])
    assert heights.max() < 1
    assert (np.diff(heights, axis=0) < 0).all()
    assert (np.diff(heights, axis=1) < 0).all()


class TestWindows:
    @pytest.mark.parametrize("loss", ["wasserstein", "sobolev", "lp", "sup"])
    @pytest.mark.parametrize(
        ("d", "r", "s"), [(8, 1, 1.9), (8, 1, 50), (3, 1, 50), (5, 30, 100), (50, 100, 4)]
    )
    def test_the_dot_is_in_sight_and_in_the_wedge_just_if_the_answer_is_yes(self, d, r, s, loss):
        view = Windows(d=d, smoothness=r, s=s, loss=loss)
        pictures = view.figures(result := view.run())
        figure = pictures["map"].figure
        wedge, verdict = figure.data[0], figure.layout.annotations[0]
        inside = r < s <= np.interp(r, wedge.x[1:3], wedge.y[1:3]) - 1e-9
        assert point(view, result).startswith("Yes") == inside == ("adapts" in verdict.text)
        assert r <= figure.layout.xaxis.range[1]
        assert max(r, s) <= figure.layout.yaxis.range[1]
        for name in ("exponents", "verdicts"):
            assert max(r, s) <= pictures[name].figure.layout.xaxis.range[1]

    @pytest.mark.parametrize(("p", "t"), [(2, 0), (3.5, 0.5), (10, 2), (2, 4)])
    def test_the_widths_are_as_their_caption_says(self, p, t):
        result = Windows(smoothness=1.5, p=p, t=t).run()
        assert result["lp"].width_by_d == approx(1.5 / (p - 1))
        assert list(np.isfinite(result["sobolev"].width_by_d)) == [d > 4 * t for d in range(1, 51)]


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("shift", [0.02, 0.17, 0.2, 0.4])
def test_the_gap_between_two_bumps_is_said_to_grow_just_while_it_does(d, shift):
    view, result = opened(f"distances?d={d}&shift={shift}")
    now, next_one = result.here.distances, replace(view, shift=shift + 0.02).run().here.distances
    overlap = np.minimum(result.f, result.g).max() > result.f.min() + 1e-9
    assert ("still overlap" in point(view, result)) == overlap == (next_one.l2 > now.l2 + 1e-5)
    assert next_one.w1 > now.w1


def test_one_ball_is_said_and_drawn_to_hold_the_truth_just_if_it_does():
    outcomes = set()
    for seed in range(12):
        view, result = opened(f"confidence?n=20000&radius=sharp&alpha=0.5&r=1&B=3&seed={seed}")
        rim, centre, truth = view.figures(result)["ball"].figure.data
        ball = result.balls["sharp"]
        assert np.hypot(rim.x - centre.x[0], rim.y - centre.y[0]) == approx(ball.radius)
        assert np.hypot(truth.x[0], truth.y[0]) == approx(ball.distance(result.truth))
        outcomes.add(holds := ball.distance(result.truth) <= ball.radius)
        assert point(view, result).endswith("holds the truth" if holds else "misses the truth")
    assert outcomes == {True, False}


class TestRates:
    @pytest.mark.parametrize(
        ("settings", "words"),
        [
            ("last=8", "at a rate that agrees with theory"),
            ("last=8&smoothness=4&degree=0", "at a rate that agrees with theory"),
            ("last=5&constants=paper", "no clear fall"),
            ("last=6&study=seminorm", "grows as the density gets rougher"),
            ("last=6&study=height", "grows as the density gets taller"),
            ("last=7&study=partitions", "about the same error as square cells"),
            ("last=9&study=partitions", "a smaller error than square cells"),
            ("last=5&study=partitions&smoothness=2", "a larger error than square cells"),
            ("study=constants", "a smaller error than the paper's"),
            ("last=8&study=saturation", "falls faster for the smoothest"),
        ],
    )
    def test_each_study_says_what_its_curves_do(self, settings, words):
        view, curves = opened(f"rates?samples=2&{settings}")
        assert words in point(view, curves)
        means = [[each.mean for each in curve.points] for curve in curves]
        facts = {
            "agrees": lambda: curves[0].slope.value == approx(curves[0].exponent, abs=0.05),
            "no clear fall": lambda: means[0][-1] > 0.9 * means[0][0],
            "grows": lambda: means[0][-1] > means[0][0] and np.all(np.diff(xs(curves[0])) > 0),
            "smaller": lambda: means[0][-1] < means[1][-1],
            "larger": lambda: means[0][-1] > means[1][-1],
            "the same": lambda: means[0][-1] == approx(means[1][-1], rel=0.1),
            "faster": lambda: curves[-1].slope.value < curves[0].slope.value,
        }
        (fact,) = (fact for key, fact in facts.items() if key in words)
        assert fact()

    @pytest.mark.parametrize(("power", "words"), [(-0.2, "faster"), (0.1, "more slowly")])
    def test_a_slope_that_is_far_from_theory_is_not_said_to_agree(self, power, words):
        view, (curve,) = opened("rates?samples=2&last=8")
        bent = [replace(p, errors=tuple(e * p.n**power for e in p.errors)) for p in curve.points]
        assert words in point(view, (replace(curve, points=tuple(bent)),))


def xs(curve):
    return [each.x for each in curve.points]


class TestCoverage:
    @pytest.mark.parametrize(
        ("settings", "covers", "shrinks"),
        [
            ("samples=20", True, True),
            ("samples=20&n=200&radius=honest", True, False),
            ("samples=20&n=2000&smoothness=0.5", True, None),
            ("samples=100&n=2000&r=1&B=1.05&smoothness=0.5&M=1&alpha=0.01", False, False),
        ],
    )
    def test_the_repeats_say_whether_the_ball_covers_and_shrinks(self, settings, covers, shrinks):
        view, result = opened(f"coverage?{settings}")
        found, said = [arm.summaries[view.radius] for arm in result.arms], point(view, result)
        assert ("bear out" in said) == covers
        assert all(one.coverage.high >= 1 - view.alpha for one in found) == covers
        assert ("shrinks" in said) == (len(found) == 2) == (shrinks is not None)
        assert ("by itself" in said) == (found[-1].radius < 0.9 * found[0].radius) == bool(shrinks)

    @pytest.mark.parametrize(("d", "verb"), [(3, "keeps up with"), (8, "falls behind")])
    def test_the_radius_keeps_up_just_inside_the_window(self, d, verb):
        view, result = opened(f"coverage?study=growth&d={d}&n=100")
        assert f"radius {verb} the loss in H⁻¹, and falls behind it in L₂" in point(view, result)
        assert [loss.edge >= SMOOTHEST for loss in result.losses] == [d <= 4, False]


def test_a_ripple_is_called_faint_while_a_quarter_of_the_samples_miss_it():
    view = testing.Testing(d=3, n=500, samples=100)
    result, outcomes = view.run(), set()
    for barrier, share in result[1:]:
        said = point(replace(view, signal=round(barrier.signal, 6)), result)
        outcomes.add(faint := share.value < 0.75)
        assert ("often goes unnoticed" if faint else "mostly noticed") in said
    assert outcomes == {True, False}
