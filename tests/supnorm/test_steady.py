"""On densities that are highest at an edge, the tournament seldom makes a wild choice."""

import itertools

import numpy as np
import pytest

from densitylab import fit_supnorm, known_density, sup_error
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.model import dyadic_model
from densitylab.supnorm.partitions import all_levels, dyadic_tournament, fit_sample
from densitylab.supnorm.penalty import CALIBRATED, calibrated_terms, peaks_at_an_edge
from twins import supnorm as twin


def test_one_crowded_window_does_not_win_the_tournament():
    """This sample has 114 points in a window that expects 73, and 64 cells would err by 1.68."""
    truth = known_density("decay")
    fit = fit_supnorm(truth.sample(5000, rng=0), support=[(0, 1)])
    assert sup_error(fit, truth=truth).size < 0.5


def test_few_samples_err_by_three_times_the_best_partition():
    """Of 900 samples, a share of 0.5% is 4.5 and one of 2.5% is 22."""
    wild = 0
    for truth in map(known_density, ["decay", "half-normal", "valley"]):
        ruler = Ruler(truth)
        for n, seed in itertools.product([1000, 5000], range(150)):
            tournament = dyadic_tournament(truth.sample(n, rng=seed), n, (1,), "calibrated")
            errors = {each: ruler.error(each.function).size for each in tournament.candidates}
            wild += errors[tournament.winner()] > 3 * min(errors.values())
    assert wild <= 9


@pytest.mark.parametrize("degrees", [(1,), (2,)])
def test_the_edge_rule_matches_its_literal_twin(degrees):
    found = set()
    for name, n, depth in itertools.product(["valley", "cusp", "mw3"], [60, 1000], [0, 3]):
        points = known_density(name).sample(n, rng=1)
        models = [dyadic_model(j, degrees, "calibrated") for j in all_levels(1, depth)]
        at_edge = peaks_at_an_edge(fit_sample(models, points, n), n)
        assert at_edge == twin.peaks_at_an_edge(models, points)
        found.add(at_edge)
    assert found == {True, False}


@pytest.mark.parametrize(
    ("names", "degrees", "is_usual"),
    [
        (["decay"], (1,), False),
        (["ramp"], (2,), False),
        (["decay"], (3,), True),
        (["decay"], (0,), True),
        (["cusp"], (1,), True),
        (["decay", "decay"], (1, 1), True),
    ],
)
def test_which_fits_pay_the_higher_penalty(names, degrees, is_usual):
    n = 5000
    points = np.hstack([known_density(name).sample(n, rng=k) for k, name in enumerate(names)])
    tournament = dyadic_tournament(points, n, degrees, "calibrated")
    usual = np.dot(CALIBRATED[len(degrees)], calibrated_terms(tournament.candidates, n))
    assert (tournament.penalties == usual if is_usual else tournament.penalties > usual).all()


def test_a_flat_sample_has_no_peak_at_an_edge():
    points = np.random.default_rng(0).random((5000, 1))
    assert not peaks_at_an_edge(
        dyadic_tournament(points, 5000, (1,), "calibrated").candidates, 5000
    )
