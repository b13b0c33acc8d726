"""Sup-norm density estimation and adaptive Wasserstein confidence sets."""

from densitylab.densities.catalogue import known_density
from densitylab.errors import InputError
from densitylab.samples.read import read_sample
from densitylab.supnorm.fit import SupNormFit, fit_supnorm
from densitylab.supnorm.kappa import kappa, worst_case
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.confidence import confidence_set
from densitylab.wasserstein.windows import adaptation_limit, estimation_exponent, testing_exponent

__all__ = [
    "ConfidenceSet",
    "InputError",
    "SupNormFit",
    "adaptation_limit",
    "confidence_set",
    "estimation_exponent",
    "fit_supnorm",
    "kappa",
    "known_density",
    "read_sample",
    "testing_exponent",
    "worst_case",
]
