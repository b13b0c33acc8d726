"""The paper's suprema over boxes and over points, and its infima over a model."""

from dataclasses import replace
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.supnorm.bounds.setup import Setup
from densitylab.supnorm.loss import with_cell_edges
from densitylab.supnorm.model import Model, Windows, dyadic_model
from densitylab.supnorm.one_model import fit_models
from densitylab.supnorm.piecewise import Basis, Piecewise
from densitylab.supnorm.tally import Tally, windows_of

_LANDMARK_BINS = {1: 2048, 2: 48}
_PROBES = {1: 25, 2: 7}
_PROBE_SIDE = 2**-7


class Deviation(NamedTuple):
    """The two sides of (8) in one box, whose probability is `mass`."""

    size: float
    allowance: float
    mass: float


class Process:
    """P_n − P* over a setup's finite family of boxes. Each supremum can only fall short."""

    def __init__(self, setup: Setup) -> None:
        self._families = setup.families
        volumes = [
            reduce(np.outer, [ends - starts for starts, ends in boxes]) for boxes in setup.families
        ]
        self._scales = np.concatenate([volume.ravel() for volume in volumes]) + setup.model.h
        masses = [setup.mixture.box_masses(boxes).ravel() for boxes in setup.families]
        self._true = np.maximum(np.concatenate(masses), 0)
        self._allowance = np.maximum(29 * np.sqrt(self._true * setup.load), 20 * setup.load)

    def empirical(self, tally: Tally) -> Floats:
        return np.concatenate([tally.masses(boxes).ravel() for boxes in self._families])

    def seminorm(self, masses: Floats) -> float:
        """|·|_h, at the h of (12), of the measure with these masses."""
        return float((abs(masses) / self._scales).max())

    @property
    def true_seminorm(self) -> float:
        """|p*|_h."""
        return self.seminorm(self._true)

    def noise(self, empirical: Floats) -> float:
        """Z(h) of Definition 2."""
        return self.seminorm(empirical - self._true)

    def worst_deviation(self, empirical: Floats) -> Deviation:
        """The box that comes closest to breaking (8), and so the event Ω_x."""
        sizes = abs(empirical - self._true)
        worst = (sizes / self._allowance).argmax()
        return Deviation(*(float(values[worst]) for values in (sizes, self._allowance, self._true)))


class Gauge:
    """Measures ‖f − p*‖_∞ on a grid, for functions on one partition.

    The paper's bounds are for the estimator itself, so unlike `Ruler` it keeps negative parts.
    """

    def __init__(self, truth: Density, bases: tuple[Basis, ...]) -> None:
        bins = _LANDMARK_BINS[truth.d]
        self._grid = [with_cell_edges(b, truth.landmarks(a, bins)) for a, b in enumerate(bases)]
        self._truth = truth.on_grid(self._grid)

    def error(self, function: Piecewise) -> float:
        return float(abs(function.on_grid(self._grid) - self._truth).max())


class Approximation(NamedTuple):
    lower: float
    """No member of the model is this close to p*: certified."""
    nearest: Piecewise
    """A member that comes close to the best."""


@lru_cache(maxsize=64)
def approximation(
    truth: Density, levels: tuple[int, ...], degrees: tuple[int, ...]
) -> Approximation:
    """inf_p ‖p − p*‖_∞ over one model, by a Chebyshev fit to the true means of small windows.

    A mean of p − p* is no larger than its sup-norm, so the fit's lower bound holds for that too.
    """
    bases = dyadic_model(levels, degrees, "paper").bases
    probes = Windows(1, _PROBE_SIDE, _PROBES[truth.d])
    model = Model(bases, tuple(replace(probes, cells=basis.cells) for basis in bases), 0.0)
    (fit,) = fit_models([model], [truth.box_masses(windows_of(model))])
    return Approximation(max(float(fit.statistic - fit.delta), 0.0), fit.function)
