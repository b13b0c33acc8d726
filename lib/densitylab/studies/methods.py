"""Our two methods and their peers, as functions from a sample in the unit cube to an estimate.

The peers run through their own libraries, and are given the support if they can use it. Each
returns a `Piecewise`, so that one ruler measures them and ours.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from densitylab.arrays import Floats, mesh
from densitylab.errors import InputError
from densitylab.samples.prepare import Box
from densitylab.supnorm.averaged.smoother import Splines
from densitylab.supnorm.fit import fit_supnorm
from densitylab.supnorm.piecewise import AxisBasis, Piecewise, along_axes

OnCube = Callable[[Floats], Floats]
"""An estimate, as a function of (m, d) points in the unit cube. A `Piecewise` is one."""

_NODES_PER_BANDWIDTH = {1: 3.0, 2: 1.6, 3: 1.6}
"""gaussian_kde costs n operations at each node, so it is evaluated no more finely than it needs."""
_LEAST_CELLS = 8

_FFT_CELLS = 4096

_ISJ_UNITS = 1000
"""KDEpy pads the range by at least 6 of the data's units, which would blur a sample in [0, 1]."""


def scipy_kde(points: Floats) -> Piecewise:
    """`scipy.stats.gaussian_kde` with Scott's rule, its default."""
    from scipy.stats import gaussian_kde

    d = points.shape[1]
    return kde_spline(gaussian_kde(points.T), Box(np.zeros(d), np.ones(d)))


def kde_cells(kde: Any, box: Box) -> list[int]:
    """How many cells along each side of the box a spline needs, to follow a `gaussian_kde`."""
    bandwidths = (box.high - box.low) * np.sqrt(np.diag(kde.inv_cov))
    return [math.ceil(_NODES_PER_BANDWIDTH[kde.d] * count) for count in bandwidths]


def kde_spline(kde: Any, box: Box) -> Piecewise:
    """A spline through the values of a `gaussian_kde` on the box, rescaled to the unit cube."""
    bases = tuple(Splines(max(cells, _LEAST_CELLS)) for cells in kde_cells(kde, box))
    nodes = [np.r_[0, (np.arange(basis.cells) + 0.5) / basis.cells, 1] for basis in bases]
    values = box.volume * kde(mesh([box.from_unit(a, x) for a, x in enumerate(nodes)]).T)
    solvers = [
        np.linalg.inv(b.values(x) @ np.eye(len(x))) for b, x in zip(bases, nodes, strict=True)
    ]
    return Piecewise(bases, along_axes(solvers, values))


def isj_bandwidth(points: Floats) -> float:
    """KDEpy's Improved Sheather–Jones bandwidth, in d = 1.

    Version 1.1.12 multiplies by the range of the data where the rule has the range of its mesh,
    which is twice that. So on a normal sample it gives half the bandwidth that is best in L₂.
    """
    from KDEpy.bw_selection import improved_sheather_jones

    try:
        with np.errstate(all="ignore"):
            return float(improved_sheather_jones(points * _ISJ_UNITS)) / _ISJ_UNITS
    except ValueError as error:
        raise InputError(f"KDEpy's ISJ rule found no bandwidth: {error}") from None


def isj_kde(points: Floats, *, reflected: bool = False, widening: float = 1.0) -> Piecewise:
    """KDEpy's Gaussian `FFTKDE` at `widening` times its ISJ bandwidth, in d = 1.

    `reflected` folds what spills over 0 and 1 back in, which is the same as mirroring the sample.
    """
    from KDEpy import FFTKDE

    kde = FFTKDE(bw=widening * isj_bandwidth(points)).fit(points)
    cells = _FFT_CELLS
    wide = kde.evaluate(np.linspace(-1, 2, 3 * cells + 1))
    values = wide[cells : 2 * cells + 1]
    if reflected:
        values = values + wide[cells::-1] + wide[: 2 * cells - 1 : -1]
    return broken_line(values)


def broken_line(values: Floats) -> Piecewise:
    """Join values at equally spaced points from 0 to 1."""
    lines = np.column_stack([values[1:] + values[:-1], np.diff(values)]) / 2
    return Piecewise((AxisBasis(len(lines), 1),), lines.ravel())


def histogram(points: Floats, *, rule: str) -> Piecewise:
    """`numpy.histogram` on [0, 1] with one of its rules for the number of bins, in d = 1."""
    heights, _ = np.histogram(points[:, 0], bins=rule, range=(0, 1), density=True)
    return Piecewise((AxisBasis(len(heights), 0),), heights)


class Method(NamedTuple):
    title: str
    fit: Callable[[Floats], OnCube]
    """From points in the unit cube. It raises an InputError if it can give no estimate."""
    most_d: int = 1
    kind: Literal["ours", "peer", "rival"] = "peer"


def _ours(points: Floats, *, method: str) -> Piecewise:
    return fit_supnorm(points, method=method, support=[(0, 1)] * points.shape[1]).candidate.function


OURS = {
    "averaged": Method("averaged (our extension)", partial(_ours, method="averaged"), 3, "ours"),
    "partition": Method("partition (Maillard)", partial(_ours, method="partition"), 3, "ours"),
}
PEERS = {
    "isj": Method("ISJ", isj_kde),
    "reflected": Method("reflected ISJ", partial(isj_kde, reflected=True)),
    "doubled": Method("reflected ISJ × 2", partial(isj_kde, reflected=True, widening=2)),
    "fd": Method("histogram (FD)", partial(histogram, rule="fd")),
    "scott": Method("histogram (Scott)", partial(histogram, rule="scott")),
    "sturges": Method("histogram (Sturges)", partial(histogram, rule="sturges")),
    "scipy": Method("scipy's KDE", scipy_kde, 2),
}
METHODS = OURS | PEERS
SLOW_PEERS = ("scipy",)
"""Those that cost n operations at each point where they are evaluated."""


def methods_in(d: int) -> list[str]:
    """The methods that work in this dimension. The one that can be slow comes last."""
    return [name for name, method in METHODS.items() if d <= method.most_d]
