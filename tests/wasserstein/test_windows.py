import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

from densitylab.errors import InputError
from densitylab.wasserstein import windows

LOSSES = st.one_of(
    st.just({"loss": "wasserstein"}),
    st.fixed_dictionaries({"loss": st.just("lp"), "p": st.floats(2, 50) | st.just(math.inf)}),
    st.fixed_dictionaries(
        {
            "loss": st.sampled_from(["sobolev", "besov"]),
            "t": st.integers(0, 40).map(lambda k: k / 8),
        }
    ),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(r=st.floats(0, 6), d=st.integers(1, 20), loss=LOSSES)
def test_limit_is_where_the_exponents_cross(r, d, loss):
    limit = windows.adaptation_limit(r, d, **loss)
    barrier = windows.testing_exponent(r, d, **loss)

    def gap(s):
        return windows.estimation_exponent(s, d, **loss) - barrier

    if math.isinf(limit):
        assert gap(1e9) <= 0
    else:
        assert limit == pytest.approx(brentq(gap, 0, 1e6), abs=1e-8)


@pytest.mark.parametrize("r", [0, 0.25, 2])
def test_limits_as_printed(r):
    for d in (1, 2, 3, 4):  # Theorem 1
        assert windows.adaptation_limit(r, d) == math.inf
    for d in (5, 8, 100):
        assert windows.adaptation_limit(r, d) == pytest.approx(((2 * d - 4) * r + d) / (d - 4))
    sobolev = windows.adaptation_limit(r, 8, loss="sobolev", t=1.5)  # Remark 8
    assert sobolev == pytest.approx((10 * r + 12) / 2)
    assert windows.adaptation_limit(r, 8, loss="sobolev", t=2) == math.inf
    assert windows.adaptation_limit(r, 3, loss="lp", p=3) == pytest.approx(1.5 * r)  # Section 2.3
    assert windows.adaptation_limit(r, 3, loss="lp", p=math.inf) == r
    assert windows.adaptation_limit(r, 3, loss="besov", t=1.4) == r  # Section 2.5
    assert windows.adaptation_limit(r, 3, loss="besov", t=1.5) == math.inf


def test_exponents_as_printed():
    assert windows.estimation_exponent(2, 5) == pytest.approx(3 / 9)  # Proposition 2
    assert windows.estimation_exponent(0.5, 1) == 0.5
    assert windows.testing_exponent(1, 8) == pytest.approx(2 / 6)  # Theorem 5
    assert windows.testing_exponent(1, 3) == 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"r": -1}, "r must"),
        ({"d": 2.5}, "d must"),
        ({"loss": "l2"}, "loss must"),
        ({"loss": "lp"}, "p must"),
        ({"loss": "lp", "p": 1}, "p must"),
        ({"loss": "sobolev"}, "t must"),
        ({"p": 2}, "p belongs"),
        ({"loss": "lp", "p": 2, "t": 1}, "t belongs"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        windows.adaptation_limit(**{"r": 1, "d": 5} | arguments)
