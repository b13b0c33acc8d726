"""The windows of all the losses, at one choice of d, r and s."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats

MAX_R, MAX_S, MAX_D = 4, 16, 50
DIMENSIONS = np.arange(1, MAX_D + 1)
TARGETS = np.linspace(0, MAX_S, 161)


@dataclass(frozen=True, eq=False)
class Window:
    """One loss's window at the chosen d and r, and how it changes with r, d and s."""

    name: str
    label: str
    verdict: str
    limit: float
    limits_at_extreme_r: tuple[float, float]
    width_by_d: Floats
    estimation_by_s: Floats
    estimation: float
    testing: float


class Place(NamedTuple):
    d: int
    r: float
    s: float
