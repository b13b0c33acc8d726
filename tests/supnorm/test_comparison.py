import numpy as np
import pytest
from scipy import stats

import densitylab as dl
from densitylab.densities.factors import Normals
from densitylab.densities.truth import Truth
from densitylab.studies import methods
from densitylab.studies.judge import Judge
from densitylab.studies.methods import Method
from densitylab.supnorm.piecewise import AxisBasis, Piecewise

SAMPLE = dl.known_density("valley").sample(2000)
X = np.linspace(0, 1, 301)


@pytest.mark.parametrize(("name", "d"), [("valley", 1), ("mw5", 1), ("valley", 2), ("ring", 2)])
def test_the_spline_is_scipys_estimate(name, d):
    sample = dl.known_density(name, d=d).sample(1000)
    theirs = stats.gaussian_kde(sample.T)(sample.T)
    assert methods.scipy_kde(sample)(sample) == pytest.approx(theirs, abs=0.005 * theirs.max())


@pytest.mark.parametrize(("reflected", "widening"), [(False, 1), (True, 1), (True, 2)])
def test_isj_is_a_sum_of_kernels_over_the_sample_and_its_mirror_images(reflected, widening):
    centres = np.r_[SAMPLE, -SAMPLE, 2 - SAMPLE] if reflected else SAMPLE
    bandwidth = widening * methods.isj_bandwidth(SAMPLE)
    literal = stats.norm.pdf(X, centres, bandwidth).sum(axis=0) / len(SAMPLE)
    estimate = methods.isj_kde(SAMPLE, reflected=reflected, widening=widening)
    assert estimate(X[:, None]) == pytest.approx(literal, abs=2e-3)


def test_kdepys_bandwidth_is_half_the_optimal_one():
    """The reason for the doubled peer. If KDEpy changes this, that peer should go."""
    n, sd = 10**5, 0.1
    sample = np.random.default_rng(0).normal(0.5, sd, (n, 1))
    assert 2 * methods.isj_bandwidth(sample) == pytest.approx(sd * (4 / 3 / n) ** 0.2, rel=0.05)


def test_a_histogram_spans_the_support():
    estimate = methods.histogram(SAMPLE / 2, rule="fd")
    assert estimate.coefficients.mean() == pytest.approx(1)
    assert estimate(np.array([[0.9]])) == 0


@pytest.mark.parametrize("d", [1, 2])
def test_scores_match_closed_forms(d):
    """The uniform density against 2x₁: errors of 1, 1/√3 and 1/6."""
    truth = Truth((1.0,), ((Normals(((1.0, 0.5, 1000.0),)),) * d,), (1.0,) * d)
    tilted = Piecewise((AxisBasis(1, 1), AxisBasis(1, 0))[:d], np.ones((2, 1)[:d]))
    score, _ = Judge(truth).score(Method("tilted", lambda _: tilted), truth.sample(9))
    assert (score.sup, score.l2, score.w1) == pytest.approx((1, 3**-0.5, 1 / 6), rel=2e-3)


@pytest.mark.parametrize("d", [2, 3])
def test_a_narrow_truth_has_its_exact_l2_error(d):
    truth = dl.density("*".join(f"normal({x}, 0.31, 0.01)" for x in "xyz"[:d]))
    flat = {"flat": lambda sample: lambda points: np.ones(len(points))}
    found = dl.compare(flat, truth=truth, n=50, samples=2, peers="none")
    exact = np.sqrt((2 * np.sqrt(np.pi) * 0.01) ** -d - 1)
    assert found.mean("flat", loss="L2").value == pytest.approx(exact, rel=0.01)
