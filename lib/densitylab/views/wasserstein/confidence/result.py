"""What the `confidence` view keeps of a sample."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from densitylab.densities.wavelet_product import WaveletDensity
from densitylab.wasserstein.ball import ConfidenceSet, EdgePoint

_EDGE_LEVELS = {1: 6, 2: 4}


class OneSet(NamedTuple):
    """The three `balls` share a centre, whose distance from the truth is `loss`."""

    truth: WaveletDensity
    balls: Mapping[str, ConfidenceSet]
    loss: float
    w2_radius: float | None
    edge: tuple[EdgePoint, ...]


def edge_points(ball: ConfidenceSet, seed: int) -> tuple[EdgePoint, ...]:
    """Up to three densities on the edge, from coarse to fine; or one signed function, if none."""
    levels = range(_EDGE_LEVELS[ball.centre.basis.d])
    points = (ball.edge(level, rng=seed) for level in levels)
    found = list(takewhile(lambda point: point.is_density, points))
    if not found:
        return (ball.edge(0, rng=seed),)
    if len(found) >= 3:
        return found[0], found[len(found) // 2], found[-1]
    across = ball.edge(0, rng=seed, opposite=True)
    return (found[0], across, *found[1:]) if across.is_density else tuple(found)
