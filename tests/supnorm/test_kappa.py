"""κ against closed forms, the paper's statements about it, and a dense linear programme."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from densitylab.errors import InputError
from densitylab.supnorm.kappa import U_RANGE, kappa, kappa_curve, worst_case
from densitylab.supnorm.proposition4 import kappa_bound
from twins.kappa import kappa_at, models

CLOSED_FORMS = [
    *[((0,) * d, lambda u: 1 / (1 + u)) for d in (1, 2, 3)],
    # (√(1+u) − √u)², in a form that loses no digits. An axis of degree 0 changes nothing.
    *[(r, lambda u: (np.sqrt(1 + u) + np.sqrt(u)) ** -2) for r in [(1,), (0, 1), (0, 1, 0)]],
]

# From an independent programme over a grid of boxes, which lies up to 0.6% too low.
GRID_VALUES = {
    (2,): [0.8846, 0.6932, 0.3616, 0.08740, 0.01079],
    (3,): [0.8356, 0.5961, 0.2614, 0.05282, 0.00613],
    (1, 1): [0.7365, 0.5133, 0.2337, 0.05086, 0.00610],
    (2, 1): [0.6298, 0.3796, 0.1378, 0.02441, 0.00274],
    (2, 2): [0.5076, 0.2594, 0.0759, 0.01137, 0.00122],
}
HIGHEST = [(4,), (3, 3), (2, 2, 2)]


@pytest.mark.parametrize(("degree", "exact"), CLOSED_FORMS)
def test_curve_brackets_the_closed_form_over_the_whole_range(degree, exact):
    curve = kappa_curve(degree, low=U_RANGE[0], high=U_RANGE[1])
    assert np.all(curve.lower <= exact(curve.u))
    assert np.all(exact(curve.u) <= curve.upper)
    u = np.geomspace(*U_RANGE, 5000)
    assert_allclose(np.interp(np.log(u), np.log(curve.u), curve.kappa), exact(u), rtol=0.01)


@pytest.mark.parametrize(("degree", "exact"), CLOSED_FORMS)
@pytest.mark.parametrize("u", [1e-9, 1e-4, 0.3, 50.0])
def test_one_value_resolves_both_kappa_and_its_distance_from_one(degree, exact, u):
    value = kappa(u, degree=degree)
    assert value == pytest.approx(exact(u), rel=1e-3)
    assert 1 - value == pytest.approx(1 - exact(u), rel=1e-3, abs=5e-7)


@pytest.mark.parametrize("degree", GRID_VALUES)
def test_matches_values_from_a_grid_of_boxes(degree):
    assert_allclose(kappa([0.001, 0.01, 0.1, 1, 10], degree=degree), GRID_VALUES[degree], rtol=0.01)


@pytest.mark.parametrize("degree", [*HIGHEST, (2,), (3, 1), (1, 0, 2)])
def test_large_u_gives_markovs_constant(degree):
    # The constraints then bound the primitive's oscillation by u, and Markov's inequality is sharp.
    assert 1e12 * kappa(1e12, degree=degree) == pytest.approx(
        1 / np.prod(np.add(degree, 1)) ** 2, rel=1e-3
    )


@pytest.mark.parametrize(
    ("degree", "total", "u", "count"),
    [
        ((4,), False, 1e-6, 80),
        ((4,), False, 0.2, 80),
        ((3, 2), False, 0.01, 48),
        ((3, 3), True, 0.1, 48),
    ],
)
def test_matches_the_dense_programme(degree, total, u, count):
    dense = kappa_at([0] * len(degree), u=u, degree=degree, total=total, count=count)
    worst = worst_case(u, degree=degree, total=total)
    assert dense <= worst.upper  # A grid has fewer constraints, so it can only lower κ.
    assert worst.kappa == pytest.approx(dense, rel=0.01)


@pytest.mark.parametrize(("degree", "total"), [((1, 1, 1), False), ((2, 2, 2), True)])
def test_brackets_the_dense_programme_in_three_dimensions(degree, total):
    # A grid that fits in memory is 2% off here, so it is given the witnesses' edges as well.
    worst = worst_case(0.05, degree=degree, total=total)
    edges = [witness.low + witness.high for witness in worst.witnesses]
    dense = kappa_at([0, 0, 0], u=0.05, degree=degree, total=total, count=4, extra=edges)
    assert worst.lower * (1 - 2e-5) <= dense <= worst.upper  # The twin stops within 1e-5.


@pytest.mark.parametrize("u", [1e-4, 3.0])
@pytest.mark.parametrize(
    ("degree", "total", "points", "count"),
    [
        ((4,), False, [[0.003], [0.1], [0.35], [0.5]], 40),
        ((2, 2), False, [[0, 0.03], [0, 0.5], [0.2, 0.7], [0.5, 0.5]], 16),
        ((3, 2), True, [[0.03, 0], [0, 0.3], [0.5, 0], [0.2, 0.7]], 16),
        ((1, 2, 1), False, [[0, 0.5, 0], [0.1, 0.3, 0], [0.5, 0.5, 0.5]], 6),
        ((2, 2, 2), True, [[0, 0, 0.5], [0, 0.2, 0.5], [0.3, 0.5, 0.1]], 6),
    ],
)
def test_no_edge_face_or_inner_point_is_worse_than_a_corner(degree, total, points, count, u):
    # The dense programme errs low, so passing shows that the true value there is higher too.
    elsewhere = [kappa_at(x, u=u, degree=degree, total=total, count=count) for x in points]
    assert min(elsewhere) > kappa(u, degree=degree, total=total)


@pytest.mark.parametrize(
    ("degree", "total"),
    [(r, total) for d in (1, 2, 3) for r, total in models(d) if any(r) and list(r) == sorted(r)],
)
def test_obeys_proposition_4_and_lemma_1(degree, total):
    curve = kappa_curve(degree, total=total, low=1e-10, high=1e3)
    r = max(degree) if total else sum(degree)
    assert np.all(curve.lower >= kappa_bound(curve.u, total_degree=r, d=len(degree)))
    assert np.all((curve.lower <= curve.kappa) & (curve.kappa <= curve.upper) & (curve.upper <= 1))
    assert np.all(np.maximum(curve.kappa / curve.lower, curve.upper / curve.kappa) < 1.01)
    fall = -np.diff(curve.kappa)
    assert np.all(fall >= 0)
    # Lemma 1 is an equality in the limit of large u, so the solves' own error shows there.
    assert np.all(fall <= (1 - curve.u[:-1] / curve.u[1:] + 1e-3) * curve.kappa[:-1])


@pytest.mark.parametrize("degree", HIGHEST)
def test_an_array_agrees_with_single_solves(degree):
    u = 10 ** np.random.default_rng(0).uniform(-12, 4, 400)
    single = [kappa(value, degree=degree) for value in u[:12]]
    assert_allclose(kappa(u, degree=degree)[:12], single, rtol=0.01)


def test_a_larger_model_has_a_smaller_kappa():
    nested = [((1, 1), True), ((1, 1), False), ((2, 1), False), ((2, 2), False), ((3, 3), False)]
    assert np.all(np.diff([kappa(0.02, degree=r, total=total) for r, total in nested]) < 0)


def test_the_order_of_the_axes_does_not_matter():
    values = [kappa(0.01, degree=r) for r in [(2, 1, 1), (1, 2, 1), (1, 1, 2)]]
    assert_allclose(values, values[0], rtol=1e-3)


def test_the_result_has_the_shape_and_order_of_u():
    assert isinstance(kappa(1), float)
    assert kappa(np.empty((0, 3))).shape == (0, 3)
    assert_allclose(kappa([[3, 1], [1, 9]], degree=0), [[0.25, 0.5], [0.5, 0.1]])
    assert kappa(0.1, degree=np.array([1, 2])) == kappa(0.1, degree=(1, 2))


def test_threads_get_the_results_of_a_single_thread():
    def compute(degree):
        return kappa(np.geomspace(1e-3, 1, 9), degree=degree)

    degrees = [(2,), (1, 1), (2, 2), (1, 1, 1)] * 3
    with ThreadPoolExecutor(6) as pool:
        assert_array_equal(list(pool.map(compute, degrees)), [compute(r) for r in degrees])


@pytest.mark.parametrize("function", [kappa, worst_case])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"u": 0}, "u must be .* from 1e-12"),
        ({"u": 1e13}, "u must be .* from 1e-12"),
        ({"u": [1.0, -1.0]}, "u must be"),
        ({"u": np.nan}, "NaN|finite"),
        ({"u": "small"}, "u must"),
        ({"degree": 5}, "d = 1, .* from 0 to 4"),
        ({"degree": (1, 4)}, "d = 2, .* from 0 to 3"),
        ({"degree": (3, 0, 0)}, "d = 3, .* from 0 to 2"),
        ({"degree": -1}, "from 0 to 4"),
        ({"degree": 1.5}, "whole number"),
        ({"degree": (1, 1, 1, 1)}, "1 to 3 dimensions"),
        ({"degree": ()}, "1 to 3 dimensions"),
        ({"total": "no"}, "True or False"),
    ],
)
def test_bad_input_is_refused_by_name(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(**{"u": 0.1, **arguments})


@pytest.mark.parametrize(("low", "high"), [(1, 1), (2, 1), (0, 1), (1, np.inf)])
def test_a_curve_needs_a_range(low, high):
    with pytest.raises(InputError, match=r"(low|high) must be"):
        kappa_curve(1, low=low, high=high)
