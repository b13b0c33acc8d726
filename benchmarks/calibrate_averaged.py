"""Choose c₁ and c₂ for the averaged estimator. Prints the pair for averaged/selection.py.

Run: python benchmarks/calibrate_averaged.py
"""

import itertools
import math

import numpy as np

from calibration_set import calibration_density
from densitylab.densities.density import Density
from densitylab.densities.factors import Normals
from densitylab.supnorm.averaged.selection import DEGREE, fit_widths
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.penalty import calibrated_terms
from densitylab.supnorm.tournament import Tournament, criteria, first_minimum

PAIRS = list(itertools.product([0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.4], [0.25, 0.5, 1.0, 2.0]))
DENSITIES = {1: 1200, 2: 240}


def detailed_density(d: int, number: int) -> Density:
    """A broad bell with narrow bumps on it: finer detail than the calibration set has."""
    rng = np.random.default_rng([1995, d, number])

    def factor() -> Normals:
        widths = np.exp(rng.uniform(math.log(0.002 * d), math.log(0.05), rng.integers(1, 8)))
        bumps = [(sd * rng.uniform(0.5, 5), rng.uniform(0.1, 0.9), sd) for sd in widths]
        return Normals(((1.0, rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.5)), *bumps))

    return Density((1.0,), (tuple(factor() for _ in range(d)),), (math.inf,) * d)


def log_errors(d: int, number: int) -> np.ndarray:
    """On one sample: the log of the winner's error under each pair, and last that of the least."""
    truth = (calibration_density if number % 4 else detailed_density)(d, number)
    n = 10 ** (3 + number % 3)
    candidates = fit_widths(truth.sample(n, rng=number), n, (DEGREE,) * d)
    table, terms = Tournament(candidates).table(), calibrated_terms(candidates, n)
    ruler = Ruler(truth)
    errors = np.log([ruler.error(candidate.function).size for candidate in candidates])
    winners = [first_minimum(criteria(table, pen), pen) for pen in np.dot(PAIRS, terms)]
    return errors[[*winners, errors.argmin()]]


if __name__ == "__main__":
    for d, count in DENSITIES.items():
        errors = np.exp(np.mean([log_errors(d, number) for number in range(count)], axis=0))
        ratios = errors[:-1] / errors[-1]
        print(f"d = {d}: (c₁, c₂) = {PAIRS[ratios.argmin()]}, ratio {ratios.min():.3f}", flush=True)
