"""κ_m(h) of Maillard (2022), Definition 1, by linear programming. See docs/kappa.md."""

from densitylab.supnorm.kappa.curve import KappaCurve, kappa, kappa_curve
from densitylab.supnorm.kappa.programme import U_RANGE
from densitylab.supnorm.kappa.space import MAX_DEGREE
from densitylab.supnorm.kappa.worst import CellPolynomial, Witness, WorstCase, worst_case

__all__ = [
    "MAX_DEGREE",
    "U_RANGE",
    "CellPolynomial",
    "KappaCurve",
    "Witness",
    "WorstCase",
    "kappa",
    "kappa_curve",
    "worst_case",
]
