"""Means, ratios and slopes of errors that were measured on the same samples.

An error is NaN where its method failed. Intervals are Student's at 95%. A ratio and a slope are
both a weighted sum of the logarithms of means, so one delta method serves the two.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from densitylab.arrays import Floats


class Simulated(NamedTuple):
    """A number from simulation. What too few samples cannot give is NaN."""

    value: float
    standard_error: float
    low: float
    high: float
    samples: int


def mean_of(errors: Floats) -> Simulated:
    """Over the samples that have an error."""
    known = errors[~np.isnan(errors)]
    return _around(float(known.mean()) if len(known) else math.nan, known)


def ratio_of(errors: Floats, baseline: Floats) -> Simulated:
    """The ratio of the two means, over the samples on which neither method failed."""
    pairs = _complete(np.array([errors, baseline]))
    if pairs[1].any() and not pairs[0].any():  # the truth itself, offered as an estimate
        return _around(0.0, pairs[0])
    value, error, low, high, count = _log_contrast(pairs, np.array([1.0, -1.0]))
    ratio = math.exp(value)
    return Simulated(ratio, ratio * error, float(np.exp(low)), float(np.exp(high)), count)


def slope_of(errors: Floats, x: Floats) -> Simulated:
    """Least squares of log mean error on log x, from one row of errors for each x.

    Rows without any error are left out, and then samples that lack one in another row. The
    interval covers the noise of the samples, and not the bend of the curve.
    """
    used = ~np.isnan(errors).all(axis=1)
    if used.sum() < 2:
        return mean_of(np.zeros(0))
    centred = np.log(x[used]) - np.log(x[used]).mean()
    return _log_contrast(_complete(errors[used]), centred / (centred @ centred))


def _complete(rows: Floats) -> Floats:
    return rows[:, ~np.isnan(rows).any(axis=0)]


def _log_contrast(rows: Floats, weights: Floats) -> Simulated:
    """Σ_k w_k log mean_k, which varies as the mean over samples of Σ_k w_k error_k / mean_k."""
    if not rows.any(axis=1).all():
        return Simulated(math.nan, math.nan, math.nan, math.nan, rows.shape[1])
    means = rows.mean(axis=1)
    return _around(float(weights @ np.log(means)), weights @ (rows / means[:, None]))


def _around(value: float, terms: Floats) -> Simulated:
    """For a value that varies as the mean of these terms does."""
    if (count := len(terms)) < 2:
        return Simulated(value, math.nan, math.nan, math.nan, count)
    error = float(terms.std(ddof=1)) / math.sqrt(count)
    margin = float(special.stdtrit(count - 1, 0.975)) * error
    return Simulated(value, error, value - margin, value + margin, count)
