"""The formulas of Proposition 4, (11), (12) and (17), against the paper's own expressions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from densitylab.errors import InputError
from densitylab.supnorm.kappa import U_RANGE, worst_case
from densitylab.supnorm.proposition4 import kappa_bound, selection_u, single_model_u, window_side
from twins.kappa import integral

SETTINGS = [(1, 1), (4, 1), (2, 2), (6, 2), (6, 3)]


@pytest.mark.parametrize(("r", "d"), SETTINGS)
def test_gamma_and_theta_are_as_printed(r, d):
    u = np.geomspace(1e-12, 1e3, 60).reshape(6, 10)
    first = np.minimum(1 / u / (2 * r**2) ** d, 1) / (2 * (d + 1))
    second = np.maximum(1 - (2 * r**2) ** (d / (d + 1)) * u ** (1 / (d + 1)), 0) ** 2
    theta = np.where(first >= second, d / (d + 1) / (2 * r**2), (u / (2 * r**2)) ** (1 / (d + 1)))
    assert_allclose(kappa_bound(u, total_degree=r, d=d), np.maximum(first, second))
    assert_allclose(window_side(u, total_degree=r, d=d), theta)


@pytest.mark.parametrize(("r", "d"), SETTINGS)
def test_the_papers_two_choices_of_h(r, d):
    single, selection = single_model_u(r, d=d), selection_u(r, d=d)
    assert kappa_bound(single, total_degree=r, d=d) == pytest.approx(1 / 2)
    assert kappa_bound(selection, total_degree=r, d=d) == pytest.approx(9 / 16)
    assert window_side(selection, total_degree=r, d=d) == pytest.approx(1 / (8 * r**2))
    assert U_RANGE[0] < selection < single


@pytest.mark.parametrize("degree", [(1,), (4,), (2, 2), (1, 1, 1)])
@pytest.mark.parametrize("u", [1e-8, 1e-4, 0.01])
def test_the_window_of_10_detects_the_worst_polynomial_at_small_u(degree, u):
    r, d = sum(degree), len(degree)
    side = window_side(u, total_degree=r, d=d)
    mass = integral(worst_case(u, degree=degree).polynomial, np.array([[0, side]] * d))
    assert mass / (side**d + u) >= kappa_bound(u, total_degree=r, d=d)


def test_extreme_u_does_not_overflow():
    assert_allclose(kappa_bound([5e-324, 1e300], total_degree=6, d=3), [1, 0], atol=1e-300)


@pytest.mark.parametrize("function", [kappa_bound, window_side])
@pytest.mark.parametrize(
    ("u", "r", "d", "message"),
    [
        (0, 1, 1, "above 0"),
        ([1, np.inf], 1, 1, "infinite"),
        (1, 0, 1, "total_degree"),
        (1, 1, 0, "d must"),
    ],
)
def test_bad_input_is_refused_by_name(function, u, r, d, message):
    with pytest.raises(InputError, match=message):
        function(u, total_degree=r, d=d)


@pytest.mark.parametrize("function", [single_model_u, selection_u])
def test_degree_zero_has_no_h(function):
    with pytest.raises(InputError, match="total_degree"):
        function(0, d=1)
