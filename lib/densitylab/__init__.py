"""Sup-norm density estimation and adaptive Wasserstein confidence sets.

>>> import densitylab as dl
>>> truth = dl.known_density("mw6")
>>> dl.fit_supnorm(truth.sample(10_000), support=[(0, 1)])
SupNormFit(levels=(4,), support=((0, 1),), n=10000)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from densitylab.densities import Truth, density, known_density
from densitylab.errors import InputError
from densitylab.margins import Band, EmpiricalSet, Peaks, band, empirical_set, peaks
from densitylab.samples import Sample, read_sample
from densitylab.studies.comparison import compare
from densitylab.supnorm import SupNormFit, fit_supnorm, sup_error
from densitylab.supnorm.finite import choose_among
from densitylab.supnorm.kappa import kappa, worst_case
from densitylab.wasserstein import (
    ConfidenceSet,
    Moment,
    adaptation_limit,
    box_recipe,
    confidence_set,
    estimation_exponent,
    testing_exponent,
    unbounded_set,
)

if TYPE_CHECKING:
    from densitylab.export import save
    from densitylab.views.plot import plot
    from densitylab.views.registry import view

__version__ = "0.5.0"

__all__ = [
    "Band",
    "ConfidenceSet",
    "EmpiricalSet",
    "InputError",
    "Moment",
    "Peaks",
    "Sample",
    "SupNormFit",
    "Truth",
    "adaptation_limit",
    "band",
    "box_recipe",
    "choose_among",
    "compare",
    "confidence_set",
    "density",
    "empirical_set",
    "estimation_exponent",
    "fit_supnorm",
    "kappa",
    "known_density",
    "peaks",
    "plot",
    "read_sample",
    "save",
    "sup_error",
    "testing_exponent",
    "unbounded_set",
    "view",
    "worst_case",
]

_DRAWING = {"plot": "views.plot", "save": "export", "view": "views.registry"}
"""These need Plotly, so they are imported on first use."""


def __getattr__(name: str) -> Any:
    if name not in _DRAWING:
        raise AttributeError(f"module 'densitylab' has no attribute {name!r}")
    return getattr(import_module(f"densitylab.{_DRAWING[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
