"""The evidence in a `WorstCase`, checked with code that shares nothing with the library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from densitylab.errors import InputError
from densitylab.supnorm.kappa import CellPolynomial, kappa, worst_case
from twins.kappa import integral, models, seminorm

MODELS = [model for d in (1, 2, 3) for model in models(d)]
CASES = [
    *[
        (*model, 10**x)
        for model, x in zip(
            MODELS, np.random.default_rng(0).uniform(-9, 2, len(MODELS)), strict=True
        )
    ],
    *[(degree, False, u) for degree in [(4,), (3, 3), (2, 2, 2)] for u in (1e-12, 1e12)],
    # The best box is far thinner than a cube of volume u.
    ((0, 3), False, 2e-5),
    ((0, 0, 2), False, 4e-5),
]


def detection(f, witness, u):
    """∫_C f / (μ(C) + u), with the witness's sign."""
    box = np.transpose([witness.low, witness.high])
    return witness.sign * integral(f, box) / (np.prod(np.diff(box)) + u)


@pytest.mark.parametrize(("degree", "total", "u"), CASES)
def test_the_witnesses_prove_the_lower_bound(degree, total, u):
    worst = worst_case(u, degree=degree, total=total)
    coefficients = np.random.default_rng(1).normal(size=np.add(degree, 1))
    coefficients[total & (np.indices(coefficients.shape).sum(axis=0) > max(degree))] = 0
    coefficients.flat[0] = 1
    g = CellPolynomial(coefficients)
    weights = np.array([witness.weight for witness in worst.witnesses])
    assert weights.sum() == pytest.approx(1)
    assert weights.min() > 0
    assert np.all(np.diff(weights) <= 0)
    # An average of ratios is at most the largest, so |g|_u ≥ lower · g(peak).
    average = weights @ [detection(g, witness, u) for witness in worst.witnesses]
    assert average == pytest.approx(worst.lower * g([worst.peak])[0], rel=2e-6, abs=0)


@pytest.mark.parametrize(("degree", "total", "u"), CASES)
def test_the_polynomial_proves_the_upper_bound(degree, total, u):
    worst = worst_case(u, degree=degree, total=total)
    f, d = worst.polynomial, len(degree)
    assert (
        not total
        or not f.coefficients[np.indices(np.add(degree, 1)).sum(axis=0) > max(degree)].any()
    )
    assert f([worst.peak]) == pytest.approx(1)
    assert np.abs(f.on_grid(*[np.linspace(0, 1, 33)] * d)).max() <= worst.upper / worst.lower
    found = seminorm(f, u=u, degree=degree, count={1: 80, 2: 20, 3: 6}[d])
    assert worst.lower <= worst.kappa <= worst.upper <= 1.0025 * worst.lower
    assert 0.999 * worst.lower <= found <= worst.upper * (1 + 1e-8)
    ratios = [detection(f, witness, u) for witness in worst.witnesses]
    assert_allclose(ratios, [witness.ratio for witness in worst.witnesses], rtol=1e-6)
    assert_allclose(ratios, worst.kappa, rtol=1e-3)


@pytest.mark.parametrize(
    ("degree", "u"), [((3, 2), 0.05085852922349421), ((2, 0, 2), 0.0913137818)]
)
def test_the_search_follows_a_ridge_within_a_quarter_of_its_margin(degree, u):
    worst = worst_case(u, degree=degree, total=True)
    found = seminorm(worst.polynomial, u=u, degree=degree, count={2: 24, 3: 7}[len(degree)])
    assert found <= worst.upper * (1 - 7.5e-4)


def test_the_worst_line_is_witnessed_at_both_ends():
    worst = worst_case(1.0, degree=1)
    first, second = worst.witnesses
    assert (first.low, first.sign, second.high, second.sign) == ((0,), 1, (1,), -1)
    # A free edge of a best box lies where |f| has fallen to κ.
    assert_allclose(
        worst.polynomial([*first.high, *second.low]), [worst.kappa, -worst.kappa], atol=0.02
    )
    assert worst.kappa == kappa(1.0, degree=1)


def test_points_grids_and_slices_agree():
    f = CellPolynomial(np.arange(12.0).reshape(2, 3, 2))
    x, y, z = [0.1, 0.9], [0.0, 0.4, 1.0], 0.5
    points = np.array([(a, b, z) for a in x for b in y])
    literal = sum(f.coefficients[k] * np.prod(points**k, axis=1) for k in np.ndindex(2, 3, 2))
    assert_allclose(f(points), literal)
    assert_allclose(f.on_grid(x, y, z), literal.reshape(2, 3))


def test_points_of_another_dimension_are_refused():
    f = worst_case(0.1, degree=(1, 1)).polynomial
    with pytest.raises(InputError, match=r"shape \(m, 2\)"):
        f([0.1, 0.2, 0.3])
    with pytest.raises(InputError, match="needs 2"):
        f.on_grid([0.5])
