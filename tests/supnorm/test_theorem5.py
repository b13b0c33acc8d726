import math

import pytest

from densitylab import known_density
from densitylab.supnorm.theorem5 import Regularity, regularity


def test_the_proofs_partition_follows_appendix_c2():
    n, betas, seminorms, height = 10**7, (0.5, 2.5), (3.0, 400.0), 2.0
    beta = 2 / (1 / 0.5 + 1 / 2.5)
    mean = 3.0 ** (beta / 2 / 0.5) * 400.0 ** (beta / 2 / 2.5)
    w = mean ** (2 / (2 * beta + 2)) * (math.log(n) / n) ** (beta / (2 * beta + 2))
    rate = w * height ** (beta / (2 * beta + 2))
    sides = (rate / 3.0) ** (1 / 0.5), (rate * 2 / 400.0) ** (1 / 2.5)
    usable = Regularity(betas, seminorms, height)
    assert usable.rate(n) == pytest.approx(rate)
    for j, side in zip(usable.proof_levels(n), sides, strict=True):
        assert 2.0**-j <= side < 2.0 ** (1 - j)


def test_a_low_density_is_in_the_second_regime():
    assert Regularity((1.0,), (2.0,), 1e-6).rate(1000) == pytest.approx(
        math.sqrt(2 * math.log(1000) / 1000)
    )


def test_smoothness_is_capped_by_the_degree_and_a_jump_has_none():
    truth = known_density("cusp", d=2, smoothness=(0.5, 4))
    assert regularity(truth, (1, 1)).smoothness == (0.5, 2)
    assert regularity(known_density("jump"), (1,)) is None
