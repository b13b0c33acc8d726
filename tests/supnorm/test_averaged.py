import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from scipy import integrate, interpolate, stats

import densitylab as dl
from densitylab.supnorm.averaged.selection import CALIBRATED, REFINEMENT, Widths
from densitylab.supnorm.averaged.smoother import SHIFTS, SHORTEST_FIT, Splines, from_means, smoother
from densitylab.supnorm.duel import Duels
from densitylab.supnorm.penalty import calibrated_terms
from densitylab.supnorm.piecewise import Piecewise
from densitylab.supnorm.tournament import criteria, first_minimum

NORMAL = np.random.default_rng(0).normal(size=(20_000, 3))


def averaged(x, **options):
    return dl.fit_supnorm(x, method="averaged", **options)


def step_means(polynomial, steps):
    return np.diff(polynomial.integ()(np.linspace(0, 1, steps + 1))) * steps


def literal_average(values, degree):
    """One weighted fit for each cell of each shift. A polynomial's step means are a polynomial."""
    steps = len(values)
    middles, total, weight = np.arange(steps) + 0.5, np.zeros(steps), np.zeros(steps)
    for shift in range(SHIFTS):
        for start in range(-shift, steps, SHIFTS):
            end = start + SHIFTS
            low, high = min(start, steps - SHORTEST_FIT), max(end, SHORTEST_FIT)
            used = (low < middles) & (middles < high)
            x = middles[used]
            fit = Polynomial.fit(x, values[used], degree, w=np.sqrt((x - low) * (high - x)))
            share = np.maximum((middles - start) * (end - middles), 0)
            total, weight = total + share * fit(middles), weight + share
    return total / weight


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize("steps", [4, 5, 7, 12, 38, 192])
def test_the_smoother_is_the_average_of_separate_fits(steps, degree):
    values = np.random.default_rng(steps).random(steps)
    assert smoother(steps, degree) @ values == pytest.approx(literal_average(values, degree))


@given(st.lists(st.floats(-5, 5), min_size=3, max_size=3), st.sampled_from([4, 6, 48, 256]))
def test_a_quadratic_survives_smoothing_up_to_the_very_edge(coefficients, steps):
    quadratic, x = Polynomial(coefficients), np.linspace(0, 1, 41)
    means = smoother(steps, 2) @ step_means(quadratic, steps)
    spline = Piecewise((Splines(steps),), from_means(steps) @ means)
    assert spline(x[:, None]) == pytest.approx(quadratic(x), abs=1e-8)


@pytest.mark.parametrize("cells", [5, 600])
def test_splines_agree_with_scipys(cells):
    rng = np.random.default_rng(1)
    coefficients, basis = rng.normal(size=cells + 2), Splines(cells)
    theirs = interpolate.BSpline(np.arange(-2, cells + 3) / cells, coefficients, 2)
    starts, ends = np.sort(rng.random((2, 50)), axis=0)
    assert basis.values(ends) @ coefficients == pytest.approx(theirs(ends))
    assert basis.integrals(starts, ends) @ coefficients == pytest.approx(
        [float(theirs.integrate(a, b)) for a, b in zip(starts, ends, strict=True)]
    )


def test_the_tournament_sees_the_true_counts_and_its_winner_sets_the_width():
    points = dl.known_density("ring", d=2).sample(2000)
    candidates = Widths(points, len(points), (2, 2)).tournament().candidates
    for candidate in candidates[::5]:
        index = candidate.empirical.argmax()
        low, high = np.transpose(candidate.model.window(index))
        inside = ((low <= points) & (points < high)).all(axis=1)
        assert candidate.empirical.flat[index] == pytest.approx(inside.mean())
    pen = np.dot(CALIBRATED, calibrated_terms(candidates, len(points)))
    winner = candidates[first_minimum(criteria(Duels(candidates).table(), pen), pen)]
    widths = [SHIFTS / round(REFINEMENT * basis.cells) for basis in winner.model.bases]
    assert averaged(points, support=[(0, 1)] * 2).widths == pytest.approx(widths)


@pytest.mark.parametrize(("d", "share_of_height"), [(1, 0.05), (2, 0.12), (3, 0.25)])
def test_a_normal_density_is_recovered(d, share_of_height):
    points = NORMAL[:2000, :d]
    truth = stats.norm.pdf(points).prod(axis=1)
    error = abs(averaged(NORMAL[:, :d]).pdf(points) - truth).max()
    assert error < share_of_height * truth.max()


def test_mass_at_an_edge_keeps_its_height():
    fit = averaged(np.random.default_rng(0).exponential(size=5000))
    assert fit.pdf([-0.01, 0.001]) == pytest.approx([0, 1], abs=0.1)


def test_heavy_tails_leave_the_peak_resolved():
    x = np.linspace(-20, 20, 2001)
    fit = averaged(np.random.default_rng(0).standard_cauchy(10_000))
    assert abs(fit.pdf(x) - stats.cauchy.pdf(x)).max() < 0.07


def test_a_far_second_group_keeps_its_mass():
    fit = averaged(NORMAL[:1000, 0] + 1000 * (np.arange(1000) < 100))
    x = np.linspace(-20, 20, 4001)
    masses = [integrate.trapezoid(fit.pdf(centre + x), x) for centre in (0, 1000)]
    assert masses == pytest.approx([0.9, 0.1], abs=0.03)


def test_the_narrow_axis_gets_the_narrow_cells():
    x = np.column_stack([stats.norm.cdf(NORMAL[:, 0]), 0.5 + 0.02 * NORMAL[:, 1]])
    wide, narrow = averaged(x, support=[(0, 1)] * 2).widths
    assert wide > 3 * narrow


@pytest.mark.parametrize(
    "x", [[0.0, 1.0], [0] * 17 + [1, 4, 9], np.linspace(0, 1, 512), NORMAL[:999, :1] * [1, 3]]
)
@pytest.mark.parametrize("degree", range(4))
def test_awkward_samples_give_a_finite_estimate(x, degree):
    fit = averaged(x, degree=degree)
    values, in_atom = fit.pdf(x), np.isin(x, [atom.value for atom in fit.atoms])
    assert np.isfinite(values).all()
    assert np.median(values[~in_atom.reshape(len(x), -1).any(axis=1)]) > 0


def test_the_fit_claims_no_partition_and_no_certificate():
    fit, scaled = averaged(NORMAL[:, 0]), averaged(1e-4 * NORMAL[:, 0])
    assert (fit.method, fit.levels, fit.delta) == ("averaged", None, None)
    assert scaled.widths[0] == pytest.approx(1e-4 * fit.widths[0])
    assert averaged(NORMAL[:, 0], penalty_scale=100).widths > fit.widths


def test_reaching_the_budget_is_noted():
    spike = averaged(0.5 + 1e-6 * NORMAL[:, 0], support=(0, 1))
    assert "cell budget" in spike.notes[-1]
    assert averaged(NORMAL[:, 0]).notes == ()


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        (NORMAL, {"levels": 2}, "not in the paper"),
        (NORMAL, {"constants": "paper"}, "not in the paper"),
        (NORMAL.reshape(-1, 4), {}, "at most 3 columns"),
    ],
)
def test_what_it_cannot_do_is_refused(x, options, cause):
    with pytest.raises(dl.InputError, match=cause):
        averaged(x, **options)
