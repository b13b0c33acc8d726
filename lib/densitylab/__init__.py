"""Sup-norm density estimation and adaptive Wasserstein confidence sets."""

from densitylab.densities.catalogue import known_density
from densitylab.errors import InputError
from densitylab.supnorm.fit import SupNormFit, fit_supnorm
from densitylab.supnorm.kappa import kappa, worst_case
from densitylab.wasserstein.windows import adaptation_limit, estimation_exponent, testing_exponent

__all__ = [
    "InputError",
    "SupNormFit",
    "adaptation_limit",
    "estimation_exponent",
    "fit_supnorm",
    "kappa",
    "known_density",
    "testing_exponent",
    "worst_case",
]
