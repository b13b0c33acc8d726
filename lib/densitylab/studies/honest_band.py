"""A band beside the truth that it is for: whether it holds, and whether its promise is true."""

from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.truth import Truth
from densitylab.margins import Band

_POINTS_PER_AXIS = {1: 256, 2: 32, 3: 8}


class CheckedBand(NamedTuple):
    band: Band
    true_means: Floats
    """The truth's mean on each cell."""
    holds: bool
    """Exact for cell means. For the density, it is checked on a grid with the truth's peaks."""
    least_constant: float
    """The truth needs at least this L at the promised smoothness. It is 0 without a promise."""

    @property
    def margin(self) -> float:
        """Half of the band's largest width, which compares with a sup-norm error."""
        return self.band.width / 2


def check_band(band: Band, truth: Truth) -> CheckedBand:
    """For a truth on the unit cube, in d ≤ 3."""
    cells = [(edges[:-1], edges[1:]) for edges in band.edges]
    means = truth.box_masses(cells) * band.lower.size
    if (r := band.smoothness) is None:
        return CheckedBand(band, means, _between(band.lower, means, band.upper), 0)
    grid = [truth.landmarks(axis, _POINTS_PER_AXIS[truth.d]) for axis in range(truth.d)]
    lower, upper = band.on_grid(grid)
    needed = np.inf
    if min(truth.holder_exponents) >= r:
        needed = max(truth.seminorm(axis, r) for axis in range(truth.d))
    return CheckedBand(band, means, _between(lower, truth.on_grid(grid), upper), needed)


def _between(lower: Floats, values: Floats, upper: Floats) -> bool:
    return bool(((lower - 1e-9 <= values) & (values <= upper + 1e-9)).all())
