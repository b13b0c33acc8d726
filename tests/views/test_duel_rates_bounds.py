"""What the `duel`, `rates` and `bounds` views say, beyond what every view must do."""

from dataclasses import replace

import pytest

from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.views.supnorm.bounds import Bounds
from densitylab.views.supnorm.duel.view import STEPS, Duel
from densitylab.views.supnorm.rates.view import STUDIES, Rates


@pytest.mark.parametrize("seed", range(3))
def test_the_duel_table_has_the_estimators_winner(seed):
    view = Duel(seed=seed, step="table")
    sample = view.truth().sample(view.n, rng=seed)
    (level,) = dyadic_tournament(sample, view.n, view.degrees(), "calibrated").winner().model.levels
    assert f"so level {level} wins" in view.summary(view.run())


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    "settings", [{"p": 2}, {"p": 7, "n": 50, "bend": -1}, {"constants": "paper", "degree": 0}]
)
def test_every_step_is_drawn(step, settings):
    view = Duel(step=step, **settings)
    result = view.run()
    assert all(picture.figure.data for picture in view.figures(result).values())
    assert "nan" not in view.summary(result).split()


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_is_drawn_at_every_stage(study):
    view = Rates(study=study, last=6, samples=2, smoothness=1.5, doublings=2)
    shares = []
    for stage in view.stages():
        shares.append(stage.done)
        assert all(picture.figure.data for picture in view.figures(stage.result).values())
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert " ± " in view.summary(stage.result)


def test_the_summary_says_what_ends_a_slope():
    view = Rates(first=8, last=12, samples=2)
    assert "last wave" in view.summary(view.run())


def test_a_broken_statement_is_named():
    view = Bounds(samples=10)
    result = view.run()
    first, *rest = result.checks
    broken = replace(result, checks=(replace(first, left=2 * first.right), *rest))
    assert "checks hold" in view.summary(result)
    assert "these fail: Lemma 1" in view.summary(broken)
    assert view.summary(broken).startswith("Not every inequality")
    assert "fails" in [trace.name for trace in view.figures(broken)["ratios"].figure.data]
