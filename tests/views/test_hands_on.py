"""Earlier samples, handles, the averaged method and opening sentences of the sup-norm views."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import densitylab as dl
from densitylab.studies.error_split import split_averaged_error
from densitylab.views.settings import SEEDS
from densitylab.views.supnorm.duel.view import STEPS, Duel
from densitylab.views.supnorm.estimator import Estimator
from densitylab.views.supnorm.partition import Partition
from densitylab.views.words import number


def pictures(view):
    return view.figures(view.run())


def named(picture):
    return {trace.name: trace for trace in picture.figure.data}


def fit_of(view, seed, **options):
    sample = view.truth().sample(view.n, rng=seed)
    return dl.fit_supnorm(sample, support=[(0, 1)] * view.d, degree=view.degree, **options)


@pytest.mark.parametrize(
    ("view", "name", "options"),
    [
        (Estimator(n=2000, seed=1), "curves", {}),
        (Estimator(n=300, density="mw4"), "curves", {}),
        (Estimator(n=2000, method="averaged", degree=2), "curves", {"method": "averaged"}),
        (Estimator(d=2, n=2000, through_worst=False, section=0.3), "curves", {}),
        (Partition(d=1, n=2000, seed=7, degree=0), "cells", {}),
        (Partition(d=1, n=2000, levels=(4,)), "cells", {"levels": 4}),
    ],
)
def test_each_ghost_is_the_estimate_at_an_earlier_seed(view, name, options):
    ghosts = named(pictures(replace(view, earlier=3))[name])["3 earlier samples"]
    ends = np.flatnonzero(np.isnan(ghosts.x))
    assert len(ends) == 3
    between = np.linspace(0.0011, 0.9989, 300)
    points = np.c_[between, np.full((300, view.d - 1), 0.3)]
    for back, (start, end) in enumerate(zip([0, *ends + 1], ends, strict=False), 1):
        fit = fit_of(view, (view.seed - back) % SEEDS, **options)
        drawn = np.interp(between, ghosts.x[start:end], ghosts.y[start:end])
        assert drawn == approx(fit.pdf(points), abs=2e-3 if view.degree > 1 else 1e-8)


@pytest.mark.parametrize("view", [Partition(n=200), Partition(d=1, density="iris")])
def test_earlier_samples_are_unused_where_none_is_drawn(view):
    assert "earlier" in view.unused()
    assert pictures(replace(view, earlier=2))["cells"].figure == pictures(view)["cells"].figure


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_averaged_estimate_is_the_librarys_and_is_called_ours(d):
    view = Estimator(d=d, n=1000, method="averaged", degree=2, constants="paper", penalty=2)
    result, fit = view.run(), fit_of(view, 0, method="averaged", penalty_scale=2)
    table = view.table(result)
    assert table["estimate"].to_numpy() == approx(fit.pdf(table.iloc[:, :d]))
    assert f"about {number(dl.sup_error(fit, truth=view.truth()).size)} " in view.summary(result)
    assert "our extension, with no theorem" in view.figures(result)["curves"].title
    assert "no theorem" in view.standing(result)[0].detail
    assert "constants" in view.unused()


def test_the_averaged_approximation_is_what_a_sample_without_noise_gives():
    """The truth's quantiles fill every step with its true mass, but for rounding."""
    truth, x = dl.known_density("cusp", smoothness=0.5), np.linspace(0, 1, 200_001)
    cdf = np.r_[0, np.cumsum(truth.pdf((x[1:] + x[:-1]) / 2))]
    even = np.interp((np.arange(50_000) + 0.5) / 50_000, cdf / cdf[-1], x)
    fit = dl.fit_supnorm(even, support=[(0, 1)], method="averaged")
    split = split_averaged_error(fit.candidate.function, (2,), truth)
    assert split.noise.size < 0.02 * split.error.size
    assert split.approximation.size == approx(split.error.size, rel=0.02)


@pytest.mark.parametrize("d", [2, 3])
def test_the_cuts_handle_moves_the_cut_and_leaves_the_maps(d):
    view = Estimator(d=d, n=2000)
    before = pictures(view)["overview"]
    handle = before.handle
    assert handle.at[1] == view.run().split.error.point[1]
    moved = replace(view, **{handle.upward: 0.2}, **handle.also)
    assert not {handle.upward, *handle.also} & moved.unused()
    after = pictures(moved)["overview"]
    assert (after.handle.at[1], after.title) == (0.2, before.title)
    assert named(after)["error"].z == approx(named(before)["error"].z, abs=0.02)
    assert "x₂ = 0.2" in pictures(moved)["curves"].title


@pytest.mark.parametrize("step", ["witness", "count"])
@pytest.mark.parametrize("view", [Duel(), Duel(p=5, q=1, n=300), Duel(degree=0, p=1, q=1, bend=1)])
def test_a_dragged_window_is_counted_as_by_hand_on_axes_that_hold_still(view, step):
    view = replace(view, step=step)
    result, x = view.run(), view.truth().sample(view.n)[:, 0]
    still = view.figures(result)
    handle = still["main"].handle
    for place in (0, 0.2, 0.55, 0.8, handle.at[0]):
        moved = replace(view, **{handle.across: place}, **handle.also)
        drawn, summary = moved.figures(result), moved.summary(result)
        assert drawn["main"].handle.at == (place, handle.at[1])
        assert "window" not in moved.unused()
        for name, picture in drawn.items():
            for axis in ("xaxis", "yaxis"):
                assert picture.figure.layout[axis] == still[name].figure.layout[axis]
        if "window" not in named(drawn["main"]):
            assert summary == view.summary(result)
            continue
        assert place != handle.at[0]
        start, end = named(drawn["main"])["window"].x[:2]
        assert start <= place <= end
        inside = np.linspace(start, end, 4097)[1::2, None]
        by_p, by_q = (view.n * (end - start) * f.function(inside).mean() for f in result.rivals)
        count = np.count_nonzero((start <= x) & (x < end))
        gap = abs(by_p - by_q) / view.n / (end - start + result.evidence.h)
        written = float(re.search(r"differ by (\S+),", summary)[1].replace("×10⁻⁴", "e-4"))
        assert written == approx(gap, rel=0.01, abs=1e-9)
        assert ("differ less" in summary) == (gap < result.evidence.distance - 1e-6)
        side = "p" if abs(by_p - count) < abs(by_q - count) else "q"
        side = "neither" if by_p == approx(by_q) else side
        assert f"has {count:,}, which would side with {side}." in summary
        if step == "count":
            assert named(drawn["beside"])["points"].y == approx([by_p, count, by_q], abs=0.01)


@pytest.mark.parametrize(
    ("penalty", "cause"), [(0.01, "follows the noise"), (1, "both"), (100, "too wide")]
)
def test_the_estimator_first_says_why_it_errs(penalty, cause):
    view = Estimator(density="cusp", smoothness=1, degree=0, penalty=penalty)
    result = view.run()
    bias, noise = view.table(result)[["approximation", "noise"]].abs().max()
    assert (noise > 2 * bias, bias > 2 * noise) == (
        cause == "follows the noise",
        cause == "too wide",
    )
    assert cause in view.summary(result).partition(". ")[0]


@pytest.mark.parametrize("penalty", [0.01, 1, 100])
@pytest.mark.parametrize("smoothness", [(0.5,), (0.5, 2), (2, 0.5), (1, 1)])
def test_the_partition_first_says_what_was_chosen(smoothness, penalty):
    view = Partition(d=len(smoothness), smoothness=smoothness, penalty=penalty, degree=0)
    result = view.run()
    said, table = view.summary(result).partition(". ")[0], view.table(result)
    chosen, best = (table.loc[table[name].idxmin()] for name in ("criterion", "sup-norm error"))
    if view.d == 1:
        is_poor = chosen["sup-norm error"] > 1.3 * best["sup-norm error"]
        assert ("too wide" in said) == (is_poor and chosen["j1"] < best["j1"])
        assert ("too narrow" in said) == (is_poor and chosen["j1"] > best["j1"])
        assert ("right width" in said) == (chosen["j1"] == best["j1"])
        return
    lead = chosen["j1"] - chosen["j2"]
    is_whole = chosen["j1"] == chosen["j2"] == 0
    assert ("x₁" in said, "x₂" in said) == (lead > 0, lead < 0)
    assert ("alike" in said, "no cut" in said) == (lead == 0 and not is_whole, is_whole)
    assert ("roughest" in said) == (lead * (smoothness[1] - smoothness[0]) > 0)


@pytest.mark.parametrize(
    "view",
    [
        *(kind(d=d, n=1000) for kind in (Estimator, Partition) for d in (1, 2, 3)),
        *(Duel(step=step) for step in STEPS),
    ],
)
def test_every_axis_of_numbers_has_a_range_and_the_summary_is_short(view):
    result = view.run()
    assert len(re.findall(r"\w[\w.,']*", view.summary(result))) <= 56
    for picture in view.figures(result).values():
        figure = picture.figure
        has_bars = any(trace.type == "bar" for trace in figure.data)
        axes = [*figure.select_yaxes(), *(() if has_bars else figure.select_xaxes())]
        assert all(axis.range for axis in axes)
