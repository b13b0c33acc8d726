"""The densities that constants are calibrated on. None of them is in the catalogue."""

import math

import numpy as np

from densitylab.densities.factors import Cusp, Factor, Normals
from densitylab.densities.truth import Truth


def _random_factor(rng: np.random.Generator) -> tuple[Factor, float]:
    """A cusp of random place, width and smoothness, or a few normals that may reach the edge."""
    if rng.random() < 0.4:
        beta = rng.uniform(0.4, 3.0)
        widths = rng.uniform(0.08, 0.5), rng.uniform(0.08, 0.5)
        return Cusp(beta, rng.uniform(0.1, 0.9), widths, rng.uniform(0, 1) ** 2), beta
    margin = rng.choice([-0.1, 0.3])
    parts = tuple(
        (rng.uniform(0.2, 1) * math.sqrt(sd), rng.uniform(margin, 1 - margin), sd)
        for sd in np.exp(rng.uniform(math.log(0.015), math.log(0.5), rng.integers(1, 5)))
    )
    return Normals(parts), math.inf


def _edge_factor(rng: np.random.Generator) -> tuple[Factor, float]:
    """Half a cusp whose tip is an end of the box, or normals centred near or past the ends.

    A third are usual factors that happen to peak at an end. They have detail inside the box, which
    too high a penalty would smooth away.
    """
    if rng.random() < 1 / 3:
        while True:
            factor, beta = _random_factor(rng)
            heights = factor.pdf(np.linspace(0, 1, 257))
            if heights[[0, -1]].max() >= 0.85 * heights.max():
                return factor, beta
    ends = rng.permutation([0.0, 1.0]).tolist()
    if rng.random() < 0.5:
        beta, width = rng.uniform(0.8, 3.0), rng.uniform(0.1, 0.9)
        return Cusp(beta, ends[0], (width, width), rng.uniform(0, 1) ** 3), beta
    parts = tuple(
        (rng.uniform(0.2, 1), end + (2 * end - 1) * sd * rng.uniform(-0.3, 1.5), sd)
        for end, sd in zip(ends, rng.uniform(0.1, 0.6, rng.integers(1, 3)), strict=False)
    )
    return Normals(parts), math.inf


def calibration_density(d: int, number: int) -> Truth:
    rng = np.random.default_rng([2022, d, number])
    return _product([_random_factor(rng) for _ in range(d)])


def edge_density(d: int, number: int) -> Truth:
    """One that is highest at, or just beside, an edge of the box along every axis."""
    rng = np.random.default_rng([2027, d, number])
    return _product([_edge_factor(rng) for _ in range(d)])


def _product(parts: list[tuple[Factor, float]]) -> Truth:
    factors, smoothness = zip(*parts, strict=True)
    return Truth((1.0,), (factors,), smoothness)
