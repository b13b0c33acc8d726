"""The `duel` view with two formulas, and with normal curves and outliers."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

import densitylab as dl
from densitylab.studies.outliers import CLEAN, CURVES, outlier_trial
from densitylab.views.codec import decode, encode, fitting, result_key
from densitylab.views.supnorm.duel.view import CANDIDATES, Duel
from export.test_contract import (
    test_every_picture_has_a_caption_and_a_table_that_stand_alone as stands_alone,
)

FORMULAS = Duel(candidates="formulas")
NORMALS = Duel(candidates="normals")


def words(view):
    return view.summary(view.run())


def test_two_formulas_duel_as_by_hand():
    view = replace(FORMULAS, p_formula="1", q_formula="x^2", density="own", formula="1 + x")
    result, x = view.run(), view.truth().sample(view.n)[:, 0]
    (start, end), h = result.evidence.witness, result.evidence.h
    # ∫ from a to 1 of (3x² − 1) is a − a³, and the largest gap is 2.
    a = np.linspace(0, 1, 10_001)
    assert h == approx((a - a**3 - (1 - a)).max(), rel=0.01)
    assert (start, end) == approx((a[((a - a**3) / (1 - a + h)).argmax()], 1), abs=0.002)
    count = np.count_nonzero(x >= start)
    by_p, by_q = view.n * (1 - start), view.n * (1 - start**3)
    assert result.examine(None).predicted == approx((by_p, by_q), rel=1e-4)
    assert abs(count - by_p) < abs(count - by_q)
    assert f"witness, {count:,}, judges between them, and it sides with p." in words(view)
    assert view.table(result)["points counted"].tolist() == [count, count]
    chosen = dl.choose_among(x, candidates={"p": "1", "q": "x^2"})
    assert result.evidence.statistics == chosen.duel("p", "q").statistics


@pytest.mark.parametrize("step", ["witness", "count"])
def test_no_window_beats_the_witness_of_two_formulas(step):
    result, x = FORMULAS.run(), FORMULAS.truth().sample(FORMULAS.n)[:, 0]
    for place in np.linspace(0, 1, 11):
        seen = result.examine(place)
        assert seen.gap <= result.evidence.distance + 1e-9
        assert seen.count == np.count_nonzero((seen.ends[0] <= x) & (x < seen.ends[1]))
        view = replace(FORMULAS, step=step, on_witness=False, window=place)
        said = [view.summary(result), *(p.title + p.caption for p in view.figures(result).values())]
        assert not re.search("cell|level|degree|constants|same sample", " ".join(said))


def test_two_spellings_of_one_density_agree():
    view = replace(FORMULAS, p_formula="1 + x", q_formula="2*x + 2")
    assert words(view) == "Here p and q agree in every window, so T = 0. Change a formula's shape."
    assert view.figures(view.run())["beside"].figure.data


@pytest.mark.parametrize("text", ["1 +", "x - 0.5", "1/x", "y", ""])
@pytest.mark.parametrize(
    ("name", "blamed"),
    [("p_formula", "Candidate p"), ("q_formula", "Candidate q"), ("formula", "The true density")],
)
def test_the_faulty_formula_is_named(name, blamed, text):
    view = replace(FORMULAS, density="own", **{name: text})
    with pytest.raises(dl.InputError, match=f"^{blamed} cannot be used"):
        view.run()


def test_formulas_offer_only_the_steps_of_one_duel():
    assert fitting(Duel, {"candidates": "formulas", "step": "table"}) == {"candidates": "formulas"}
    assert decode(Duel, encode(FORMULAS)) == (FORMULAS, [])


@pytest.mark.parametrize("candidates", CANDIDATES)
def test_a_hidden_setting_has_no_effect(candidates):
    view = Duel(candidates=candidates)
    others = {"p": 3, "degree": 0, "bend": 1, "constants": "paper", "outliers": 0.3, "scatter": 1}
    others |= {"p_formula": "1 +", "density": "own", "formula": "(", "step": "table"}
    other = replace(view, **{name: x for name, x in others.items() if name in view.unused()})
    assert result_key(other) == result_key(view)
    assert words(other) == words(view)
    assert other.typeset() == ""


@pytest.mark.parametrize(
    "query",
    [
        "candidates=formulas",
        "candidates=formulas&step=count&on_witness=no&pin=q_formula:1",
        "candidates=formulas&pin=candidates:fits",
        "step=table&pin=candidates:formulas",
        "candidates=normals",
        "candidates=normals&outliers=0&pin=outliers:0.3+scatter:0.1",
        "candidates=normals&pin=candidates:formulas",
    ],
)
def test_its_pictures_stand_alone(query):
    stands_alone(f"duel?{query}")


def test_both_estimators_choose_among_the_same_curves():
    trial = outlier_trial(300, share=0.2, scatter=1, rng=1)
    literal = [stats.norm.logpdf(trial.points, *curve).mean() for curve in CURVES]
    assert trial.log_likelihoods == approx(literal)
    assert trial.by_likelihood == CURVES[np.argmax(literal)]
    assert trial.by_duels == CURVES[trial.criteria.argmin()]
    assert trial.points[: trial.count].mean() == approx(6, abs=0.4)
    assert CLEAN.distance(trial.law) == approx(0.2 * stats.norm.pdf(0), rel=1e-3)


@pytest.mark.parametrize(
    ("changes", "point"),
    [
        ({}, "The ℓ-estimator is much closer"),
        ({"outliers": 0}, "Both estimators choose the same curve"),
        ({"outliers": 0.4}, "The ℓ-estimator is only a little closer"),
        ({"outliers": 0.4, "scatter": 0.1}, "Here the ℓ-estimator is no closer"),
    ],
)
def test_the_summary_says_who_is_closer_and_the_picture_shows_both(changes, point):
    view = replace(NORMALS, **changes)
    trial = view.run()
    assert view.summary(trial).startswith(point)
    figure = view.figures(trial)["main"].figure
    peaks = {trace.name: trace.x[np.argmax(trace.y)] for trace in figure.data}
    assert peaks["ℓ-estimator"] == approx(trial.by_duels.mean)
    assert peaks["maximum likelihood"] == approx(trial.by_likelihood.mean)
    assert max(max(trace.y) for trace in figure.data) <= figure.layout.yaxis.range[1]
