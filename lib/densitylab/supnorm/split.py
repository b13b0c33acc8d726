"""An estimate's error, split into approximation and noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.supnorm.loss import Peak, Ruler
from densitylab.supnorm.one_model import Candidate, fit_models
from densitylab.supnorm.piecewise import Piecewise


class Fields(NamedTuple):
    """Values on a grid. error = estimate − truth = approximation + noise."""

    truth: Floats
    estimate: Floats
    error: Floats
    approximation: Floats
    noise: Floats


@dataclass(frozen=True, eq=False)
class ErrorSplit:
    """p̂ − p* = (p̄ − p*) + (p̂ − p̄), where p̄ is the same fit to the true masses of the windows.

    So p̄ is what an endless sample would give on this partition. Both fits are positive parts.
    """

    truth: Density
    estimate: Piecewise
    noiseless: Piecewise
    error: Peak
    approximation: Peak
    noise: Peak

    def on_grid(self, grid: Sequence[Floats]) -> Fields:
        truth = self.truth.on_grid(grid)
        estimate, noiseless = (
            np.maximum(f.on_grid(grid), 0) for f in (self.estimate, self.noiseless)
        )
        return Fields(truth, estimate, estimate - truth, noiseless - truth, estimate - noiseless)


def split_error(candidate: Candidate, truth: Density) -> ErrorSplit:
    model, estimate, ruler = candidate.model, candidate.function, Ruler(truth)
    masses = truth.box_masses([axis.intervals for axis in model.windows])
    noiseless = estimate if model.is_zero else fit_models([model], [masses])[0].function
    peaks = ruler.error(estimate), ruler.error(noiseless), ruler.distance(estimate, noiseless)
    return ErrorSplit(truth, estimate, noiseless, *peaks)
