"""Choose the penalty's c₁ and c₂ in each dimension. Prints the tables for supnorm/penalty.py.

Run: python benchmarks/calibrate.py [usual] [edge]
"""

import itertools
import sys

import numpy as np

from calibration_set import calibration_density, edge_density
from densitylab.supnorm.duel import Duels
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.penalty import CALIBRATED, EDGE_DEGREES, calibrated_terms
from densitylab.supnorm.tournament import criteria, first_minimum

Pairs = list[tuple[float, float]]

PAIRS = list(itertools.product([0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2], [0.3, 0.6, 1.0, 1.5, 2.0]))
DENSITIES = {1: 600, 2: 360, 3: 180}
DEGREES = (1, 0, 1, 2, 1, 3, 1, 1)  # the default degree weighs most

EDGE_PAIRS = list(itertools.product([0.7, 0.8, 0.9, 1.0, 1.1], [1.0, 1.5, 2.0, 3.0, 4.0, 8.0]))
EDGE_DENSITIES = 800
EDGE_SAMPLES = 21  # of each density: wild choices are rare
WILD = 3
WILD_WEIGHT = 10
"""One wild sample in a hundred counts as much as a tenth more error on all of them."""


def log_ratios(sample: np.ndarray, ruler: Ruler, degree: int, pairs: Pairs) -> np.ndarray:
    """On one sample, for each pair of constants: log(selected error / least error)."""
    n, d = sample.shape
    candidates = dyadic_tournament(sample, n, (degree,) * d, "calibrated").candidates
    table, terms = Duels(candidates).table(), calibrated_terms(candidates, n)
    errors = np.log([ruler.error(candidate.function).size for candidate in candidates])
    winners = [first_minimum(criteria(table, pen), pen) for pen in np.dot(pairs, terms)]
    return errors[winners] - errors.min()


def usual(d: int) -> str:
    """The pair with the least geometric mean ratio."""
    logs = []
    for number in range(DENSITIES[d]):
        truth, degree = calibration_density(d, number), DEGREES[number % len(DEGREES)]
        sample = truth.sample(10 ** (3 + number % 3), rng=number)
        logs.append(log_ratios(sample, Ruler(truth), degree, PAIRS))
    ratios = np.exp(np.mean(logs, axis=0))
    return f"(c₁, c₂) = {PAIRS[ratios.argmin()]}, ratio {ratios.min():.3f}"


def edge() -> str:
    """The pair that does best in d = 1 on peaks at an edge, where wild choices count too.

    It must not have a worse mean than the usual pair, either below n = 1,000 or above.
    """
    logs: list[np.ndarray] = []
    is_small, degrees = [], [degree for degree in DEGREES if degree in EDGE_DEGREES]
    for number in range(EDGE_DENSITIES):
        truth, rng = edge_density(1, number), np.random.default_rng(number)
        ruler = Ruler(truth)
        for _ in range(EDGE_SAMPLES):
            sample = truth.sample(int(10 ** rng.uniform(2, 5)), rng=rng)
            degree = degrees[len(logs) % len(degrees)]
            logs.append(log_ratios(sample, ruler, degree, EDGE_PAIRS))
            is_small.append(len(sample) < 1000)
    means, wild = np.mean(logs, axis=0), np.mean(np.exp(logs) > WILD, axis=0)
    by_size = np.array([np.compress(np.equal(is_small, k), logs, 0).mean(axis=0) for k in (0, 1)])
    no_worse = (by_size <= by_size[:, [EDGE_PAIRS.index(CALIBRATED[1])]]).all(axis=0)
    best = np.argmin(np.where(no_worse, means + WILD_WEIGHT * wild, np.inf))
    return f"(c₁, c₂) = {EDGE_PAIRS[best]}, ratio {np.exp(means[best]):.3f}, wild {wild[best]:.2%}"


if __name__ == "__main__":
    parts = sys.argv[1:] or ["usual", "edge"]
    for d in DENSITIES if "usual" in parts else ():
        print(f"d = {d}: {usual(d)}", flush=True)
    if "edge" in parts:
        print(f"At an edge: {edge()}")
