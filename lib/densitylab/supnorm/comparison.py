"""Our two methods and their peers, each run on a sample from a known truth and scored alike."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from densitylab import baselines
from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.supnorm.fit import fit_supnorm
from densitylab.supnorm.loss import Peak, Ruler
from densitylab.supnorm.piecewise import Piecewise
from densitylab.wasserstein.transport import wasserstein

GRID = {1: 4096, 2: 384}
TRANSPORT_GRID = {1: 4096, 2: 32}
"""Points per axis, by dimension: for L₂, and for W₁."""

_RETIMED_BELOW = 1.0


class Method(NamedTuple):
    title: str
    fit: Callable[[Floats], Piecewise]
    """From points in the unit cube. It raises an InputError if it can give no estimate."""
    most_d: int = 1


def _ours(points: Floats, *, method: str) -> Piecewise:
    return fit_supnorm(points, method=method, support=[(0, 1)] * points.shape[1]).candidate.function


OURS = {
    "averaged": Method("averaged (our extension)", partial(_ours, method="averaged"), 3),
    "partition": Method("partition (Maillard)", partial(_ours, method="partition"), 3),
}
PEERS = {
    "isj": Method("ISJ", baselines.isj_kde),
    "reflected": Method("reflected ISJ", partial(baselines.isj_kde, reflected=True)),
    "doubled": Method("reflected ISJ × 2", partial(baselines.isj_kde, reflected=True, widening=2)),
    "fd": Method("histogram (FD)", partial(baselines.histogram, rule="fd")),
    "scott": Method("histogram (Scott)", partial(baselines.histogram, rule="scott")),
    "sturges": Method("histogram (Sturges)", partial(baselines.histogram, rule="sturges")),
    "scipy": Method("scipy's KDE", baselines.scipy_kde, 2),
}
METHODS = OURS | PEERS


def methods_in(d: int) -> list[str]:
    """The methods that work in this dimension. The one that can be slow comes last."""
    return [name for name, method in METHODS.items() if d <= method.most_d]


class Score(NamedTuple):
    """An estimate, the errors of its positive part, and the processor time that it took."""

    estimate: Piecewise
    sup: Peak
    l2: float
    w1: float
    """After scaling the estimate to mass 1 on the cube."""
    seconds: float


class Judge:
    """Scores methods on one sample, in d = 1 or 2."""

    def __init__(self, truth: Density, sample: Floats) -> None:
        self._sample, self._ruler = sample, Ruler(truth)
        self._grid = [(np.arange(GRID[truth.d]) + 0.5) / GRID[truth.d]] * truth.d
        self._truth = truth.on_grid(self._grid)

    def score(self, method: Method) -> Score:
        estimate, seconds = timed(method, self._sample)
        values = np.maximum(estimate.on_grid(self._grid), 0)
        l2 = math.sqrt(np.mean((values - self._truth) ** 2))
        w1 = wasserstein(_coarse(values), second=_coarse(self._truth), periodic=False)
        return Score(estimate, self._ruler.error(estimate), l2, w1, seconds)


def timed(method: Method, sample: Floats) -> tuple[Piecewise, float]:
    """A quick fit is run twice, since a first run may import a library or build a table."""
    for _ in range(2):
        start = time.thread_time()
        estimate = method.fit(sample)
        if (seconds := time.thread_time() - start) > _RETIMED_BELOW:
            break
    return estimate, seconds


def _coarse(values: Floats) -> Floats:
    """Means over the cells of the transport grid, scaled to mass 1."""
    cells = TRANSPORT_GRID[values.ndim]
    blocks = values.reshape([cells, len(values) // cells] * values.ndim)
    return blocks.mean(axis=tuple(range(1, blocks.ndim, 2))) / values.mean()
