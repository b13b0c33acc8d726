"""The ℓ-estimator and maximum likelihood choose among the same normal curves, despite outliers.

Most points are N(0, 1). A fixed share are outliers, from a normal law far to the right. Theorem 1
allows that: it is about the mixture p* of the points' laws, which is near N(0, 1) in sup-norm as
long as the outliers are few, or thinly spread.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats

from densitylab.arrays import Floats, frozen
from densitylab.errors import real_number, whole_number
from densitylab.montecarlo import MOST_POINTS, Seed, generator
from densitylab.supnorm.finite import FiniteModel, finite_model

MEANS = tuple(quarter / 4 for quarter in range(-4, 25))
SPREADS = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0)
OUTLIERS_MEAN = 6.0

_ROOT = float(np.sqrt(2 * np.pi))
_LINE = frozen(np.linspace(-5, 11, 3201))
"""Where sup-norm distances are sought."""


class Bell(NamedTuple):
    """A normal curve."""

    mean: float
    spread: float

    def pdf(self, x: Floats) -> Floats:
        return np.exp(-0.5 * ((x - self.mean) / self.spread) ** 2) / (self.spread * _ROOT)

    def distance(self, other: Bell | Tainted) -> float:
        """In sup-norm."""
        return float(abs(self.pdf(_LINE) - other.pdf(_LINE)).max())


CLEAN = Bell(0.0, 1.0)
CURVES = tuple(Bell(*pair) for pair in product(MEANS, SPREADS))


class Tainted(NamedTuple):
    """The mixture p* of `CLEAN` and a share of outliers."""

    share: float
    outliers: Bell

    def pdf(self, x: Floats) -> Floats:
        return (1 - self.share) * CLEAN.pdf(x) + self.share * self.outliers.pdf(x)


@dataclass(frozen=True, eq=False)
class OutlierTrial:
    """What both estimators make of one sample. Arrays have a value for each of `CURVES`."""

    law: Tainted
    points: Floats
    count: int
    """How many of them are outliers. Those come first."""
    criteria: Floats
    """T_m."""
    log_likelihoods: Floats
    """Per point."""
    by_duels: Bell
    by_likelihood: Bell
    h: float


@cache
def normal_curves() -> FiniteModel:
    """The witnesses do not depend on the sample, so they are found once."""
    return finite_model({curve: stats.norm(*curve) for curve in CURVES})


def outlier_trial(n: int, *, share: float, scatter: float, rng: Seed = 0) -> OutlierTrial:
    """Draw a sample, and let both estimators choose.

    Args:
        n: The size of the sample.
        share: Of outliers, which is rounded to whole points. With the same seed, a larger share
            turns more of the same points into outliers.
        scatter: The outliers' standard deviation.
        rng: A seed, a NumPy Generator or SeedSequence, or None for new points at each call.

    Examples:
        >>> trial = outlier_trial(2000, share=0.05, scatter=1.5)
        >>> trial.by_duels, trial.by_likelihood
        (Bell(mean=0.0, spread=1.0), Bell(mean=0.25, spread=1.5))
    """
    n = whole_number("n", n, 1, MOST_POINTS)
    count = round(n * real_number("share", share, 0, 1))
    outliers = Bell(OUTLIERS_MEAN, real_number("scatter", scatter, 0.05))
    points = generator(rng).standard_normal(n)
    points[:count] = outliers.mean + outliers.spread * points[:count]
    chosen = normal_curves().choose(points)
    means, spreads = np.transpose(CURVES)
    squares = points.var() + (points.mean() - means) ** 2
    likelihoods = -np.log(spreads * _ROOT) - squares / (2 * spreads**2)
    return OutlierTrial(
        Tainted(count / n, outliers),
        frozen(points),
        count,
        frozen(np.array(chosen.criteria, dtype=np.float64)),
        frozen(likelihoods),
        CURVES[chosen.model.place(chosen.name)],
        CURVES[likelihoods.argmax()],
        chosen.h,
    )
