"""What the `rates` view says of its figures, against the points themselves."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from densitylab.studies.rates import Limit
from densitylab.views.supnorm.rates import Rates
from densitylab.views.words import number


@cache
def shown(**settings):
    view = Rates(**{"samples": 2, "first": 3, "last": 5} | settings)
    return view, view.run()


def traces(view, result, picture="errors"):
    return {trace.name: trace for trace in view.figures(result)[picture].figure.data}


def written(value):
    return f"{value:.3f}".replace("-", "−")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"constants": "paper"},
        {"study": "wide", "last": 7},
        {"smoothness": 0.25, "first": 2, "last": 4},
        {"study": "seminorm"},
    ],
)
def test_each_theorems_line_touches_the_marks_from_its_own_side(settings):
    view, result = shown(**settings)
    (curve,) = result
    means = np.array([point.mean for point in curve.points])
    free = np.array([point.limit is None for point in curve.points])
    lines = [t for name, t in traces(view, result).items() if "Theorem" in name]
    assert lines
    for line in lines:
        drawn = np.isfinite(line.y)
        ratios = (means / line.y)[drawn & free if any(drawn & free) else drawn]
        nearest = ratios.max() if "upper bound (Theorem 5)" in line.name else ratios.min()
        assert nearest == pytest.approx(1)


def test_a_theorem_that_applies_nowhere_has_no_line():
    view, result = shown(study="wide", last=7)
    thin = replace(result[0], points=result[0].points[:2])
    assert all(point.second_regime for point in thin.points)
    assert not any("Theorem 6" in name for name in traces(view, (thin,)))
    assert "in its first regime" in view.summary((thin,))


def test_the_stated_slope_is_that_of_the_filled_marks_in_the_table():
    view, result = shown(study="wide", last=7)
    table = view.figures(result)["errors"].points
    filled = table[table["left out because"] == ""]
    n = filled["sample size n"]
    line = stats.linregress(np.log(n / np.log(n)), np.log(filled["mean sup-norm error"]))
    assert 3 <= len(filled) < len(table)
    assert f"n / log n is {written(line.slope)} ± " in view.summary(result)


def test_hollow_marks_are_counted_and_need_not_be_neighbours():
    view, (curve,) = shown()
    limits = [Limit.BUDGET, None, None, None, Limit.BUDGET]
    points = tuple(replace(p, limit=limit) for p, limit in zip(curve.points, limits, strict=True))
    result = (replace(curve, points=points),)
    symbols = traces(view, result)["estimator: mean error"].marker.symbol
    assert [symbol.endswith("open") for symbol in symbols] == list(map(bool, limits))
    assert "2 marks are hollow, between n = 1,000 and 100,000, because" in view.summary(result)


def test_thin_lines_have_the_slopes_of_theory():
    view, result = shown(study="saturation", degree=1)
    drawn = traces(view, result)
    for beta, exponent in [(0.5, 1 / 4), (1.5, 3 / 8), (2.5, 2 / 5), (3.5, 2 / 5)]:
        line = drawn[f"β = {beta}: slope in theory"]
        n, y = (np.array(values)[np.isfinite(line.y)] for values in (line.x, line.y))
        assert np.diff(np.log(y)) / np.diff(np.log(n / np.log(n))) == pytest.approx(-exponent)
        assert f"(β = {beta}; theory {written(-exponent)})" in view.summary(result)


def test_a_slope_far_from_theory_stays_on_its_axis():
    view, (curve, *rest) = shown(study="saturation", degree=1)
    rising = tuple(replace(p, errors=(math.sqrt(p.x),), limit=None) for p in curve.points)
    figure = view.figures((replace(curve, points=rising), *rest))["beside"].figure
    assert figure.layout.yaxis.range[0] == pytest.approx(-0.5)


@pytest.mark.parametrize(("smoothness", "same"), [((0.5, 1.5), False), ((1.5, 4.0), True)])
def test_theory_sees_no_gap_exactly_when_its_slopes_agree(smoothness, same):
    view, result = shown(study="partitions", smoothness=smoothness, degree=0)
    free, square = result
    ratio = np.mean(square.points[-1].errors) / np.mean(free.points[-1].errors)
    assert math.isclose(free.exponent, square.exponent) == same
    assert ("no gap" in view.summary(result)) == same
    assert f"isotropic error is {number(ratio, 2)} times" in view.summary(result)


@pytest.mark.parametrize(("smoothness", "saturated"), [(2.0, False), (3.0, True)])
def test_saturation_is_said_only_past_the_degree_plus_one(smoothness, saturated):
    view, result = shown(smoothness=smoothness)
    assert "Theorem 5 gives −0.400" in view.summary(result)
    assert (f"Theorem 6 gives {written(-3 / 7)}" in view.summary(result)) == saturated


def test_the_study_of_roughness_says_how_far_the_height_moves():
    view, result = shown(study="seminorm")
    assert f"a height of 1 to {number(view.table(result)['height'].max(), 2)}," in view.summary(
        result
    )


@pytest.mark.parametrize(("constants", "marks"), [("calibrated", 5), ("paper", 0)])
def test_the_zero_function_is_said_to_have_no_mark(constants, marks):
    view, result = shown(constants=constants)
    assert len(traces(view, result, "beside")["commonest choice"].x) == marks
    assert ("no mark" in view.figures(result)["beside"].caption) == (marks == 0)
