import math

import numpy as np
import pytest

from densitylab.errors import InputError, per_axis, real_number, whole_number


@pytest.mark.parametrize("value", [2, 2.0, np.float32(2), np.int8(2)])
def test_any_real_type_is_a_number(value):
    assert real_number("x", value, 0, 2) == 2.0


@pytest.mark.parametrize("value", [math.nan, math.inf, 10**400, True, "2", None, 2j])
def test_what_is_not_a_finite_number_is_refused(value):
    with pytest.raises(InputError, match="x must be a finite number, not"):
        real_number("x", value)


def test_a_refusal_states_the_range():
    with pytest.raises(InputError, match="strictly between 0 and 1, not 1"):
        real_number("alpha", 1, 0, 1, strict=True)
    with pytest.raises(InputError, match=r"whole number of at least 1, not 1\.5"):
        whole_number("d", 1.5, 1)


def test_one_value_serves_every_axis():
    assert per_axis("degree", 2, 3) == (2, 2, 2)
    assert per_axis("degree", [0, 1], 2) == (0, 1)
