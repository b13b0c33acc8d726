"""How far apart laws on the unit cube can be, when some of its axes wrap around."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from densitylab.arrays import Floats, thinned

_MOST_PLACES = 256
_MOST_ROWS = 4096


def diameter(periodic: Sequence[bool]) -> float:
    return math.hypot(*(0.5 if wraps else 1 for wraps in periodic))


def holds_every_law(points: Floats, radius: float, *, periodic: Sequence[bool], p: int = 1) -> bool:
    """Whether every law is within `radius` of these rows in W_p. The furthest is a point mass.

    It is sought from up to 4,096 rows at up to 256 places: corners, or a grid on periodic axes.
    """
    if not diameter(periodic) / 2 <= radius < diameter(periodic):
        return radius >= diameter(periodic)
    around, rows = max(2, int(_MOST_PLACES ** (1 / len(periodic)))), thinned(points, _MOST_ROWS)
    axes = [np.arange(around) / around if wraps else (0, 1) for wraps in periodic]
    moves = (rows - place for place in itertools.islice(itertools.product(*axes), _MOST_PLACES))
    shortest = (move - np.round(move) * periodic for move in moves)
    return all(np.mean(np.linalg.norm(move, axis=1) ** p) <= radius**p for move in shortest)
