"""Formulas that people type. They are parsed against a list of functions, and never run as code."""

from densitylab.densities.formula.parsing import LONGEST, parse
from densitylab.densities.formula.terms import COORDINATES, FUNCTIONS, Term
from densitylab.densities.formula.typeset import latex

__all__ = ["COORDINATES", "FUNCTIONS", "LONGEST", "Term", "latex", "parse"]
