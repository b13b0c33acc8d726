"""Ends for axes, so far apart that a moving slider seldom takes an axis from one to the next."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from densitylab.views.drawing import round_up


def roomy(value: float) -> float:
    """The next of 1.2, 4, 12, 40, …, for a quantity that ranges over several decades."""
    power = math.floor(math.log10(value))
    ends = (float(f"{step}e{power}") for step in (1.2, 4, 12))
    return next(end for end in ends if end >= value)


def first_to_hold(value: float, ends: Sequence[float]) -> float:
    """The first of these ends that `value` does not pass, or else a round number beyond them."""
    return next((end for end in ends if value <= end), None) or round_up(value)


def decades(values: ArrayLike, *, per_decade: int = 1) -> tuple[float, float]:
    """The ends of a log axis that holds these positive values, at powers of ten or their roots."""
    powers = per_decade * np.log10(np.asarray(values, dtype=float))
    low, high = math.floor(powers.min()), math.ceil(powers.max())
    return 10 ** (low / per_decade), 10 ** (high / per_decade)
