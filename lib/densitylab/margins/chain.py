"""From proven rises and falls to the most peaks that they imply, each in its shortest stretch.

A slope is the four ends of its two windows. In a chain, rises and falls alternate. Each window lies
wholly after the matching window of the slope before, and after both of the slope before that. Two
neighbours may thus share a valley or a top, and still points can be picked from the windows, in
order, at which the density goes up and down in turn.
"""

import math
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.margins.slopes import unrolled

_START, _FIRST_END, _SECOND_START, _END = range(4)


def peak_stretches(rises: Floats, falls: Floats, turn: float) -> Floats:
    """Rows of (low, high) in order, each with a peak of its own. Neighbours may overlap.

    On a line, where `turn` is infinite, the density rises from 0 at −∞ and falls to 0 at ∞.
    """
    if math.isfinite(turn):
        rises, falls = unrolled(rises, turn), unrolled(falls, turn)
        chain = _closed(_longest_chain(rises, falls)[1:], turn)
    else:
        chain = _longest_chain(rises, falls)
        if len(chain) % 2:
            chain = np.vstack([chain, np.full(4, math.inf)])
    _delay_rises(chain, rises, turn)
    return np.column_stack([chain[::2, _START], chain[1::2, _END]])


class _Link(NamedTuple):
    slope: list[float]
    next_start: float
    """Where the next slope may start."""
    before: _Link | None


def _longest_chain(rises: Floats, falls: Floats) -> Floats:
    """It starts with a rise at −∞, and each slope ends as early as it can."""
    slopes = np.concatenate([rises, falls])
    order = np.lexsort((slopes[:, _FIRST_END], slopes[:, _END]))
    # For each length, the chains that no other beats in both their end and their `next_start`.
    best = [[_Link([-math.inf] * 4, -math.inf, None)]]
    for slope, is_fall in zip(slopes[order].tolist(), (order >= len(rises)).tolist(), strict=True):
        top = len(best) - (len(best) % 2 != is_fall)
        for length in range(top, max(top - 4, 0), -2):
            for last in best[length - 1]:
                if last.next_start <= slope[_START] and last.slope[_END] <= slope[_SECOND_START]:
                    link = _Link(slope, max(slope[_FIRST_END], last.slope[_END]), last)
                    if length == len(best):
                        best.append([link])
                    elif link.next_start < best[length][-1].next_start:
                        best[length].append(link)
                    break
    chain, link = [], best[-1][0]
    while link.before:
        chain.append(link.slope)
        link = link.before
    return np.array([link.slope, *reversed(chain)])


def _closed(chain: Floats, turn: float) -> Floats:
    """Of a chain from a fall on, the longest part from a rise on that repeats after a turn."""
    for length in range(len(chain) // 2 * 2, 0, -2):
        at = np.arange(1, len(chain) - length + 1, 2)
        first, second = chain[at] + turn, chain[at + 1] + turn
        last, before = chain[at + length - 1], chain[at + length - 2]
        closes = _follows(last, first) & _clears(before, first) & _clears(last, second)
        if closes.any():
            return chain[at[closes][-1] :][:length]
    return chain[:0]


def _delay_rises(chain: Floats, rises: Floats, turn: float) -> None:
    """Replace each rise of the chain by the latest that fits in its place."""
    rises = rises[np.argsort(rises[:, _START])]
    starts = rises[:, _START].copy()

    def slope(k: int) -> Floats:
        turns, place = divmod(k, len(chain))
        if turns and math.isinf(turn):
            return np.full(4, turns * turn)
        return chain[place] + (turns and turns * turn)

    for k in reversed(range(0, len(chain), 2)):
        later = rises[slice(*np.searchsorted(starts, chain[k : k + 2, _START]))]
        fits = _follows(slope(k - 1), later) & _follows(later, slope(k + 1))
        fits &= _clears(slope(k - 2), later) & _clears(later, slope(k + 2))
        if fits.any():
            chain[k] = later[fits][-1]


def _follows(slope: Floats, after: Floats) -> np.ndarray:
    firsts = slope[..., _FIRST_END] <= after[..., _START]
    return firsts & (slope[..., _END] <= after[..., _SECOND_START])


def _clears(slope: Floats, after: Floats) -> np.ndarray:
    return slope[..., _END] <= after[..., _START]
