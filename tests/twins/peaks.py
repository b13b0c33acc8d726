"""The tests of `margins.slopes` and the chains of `margins.chain`, one at a time and in full."""

import math
from bisect import bisect_left, bisect_right

import numpy as np

from densitylab.margins.slopes import LAYOUTS, STEP_LAYOUTS, most_pairs_served


def every_pair(rows, alpha, cells):
    """For each pair near a row: its ends, its level, and its windows' least and greatest counts."""
    periodic, n = math.isfinite(rows.turn), len(rows.starts)
    shifts = [k * rows.turn for k in range(-2, 4)] if periodic else [0]
    starts, ends = (sorted(np.add.outer(shifts, places).flat) for places in rows[:2])
    share = alpha / most_pairs_served(in_steps=rows.in_steps, periodic=periodic) / n**2

    def least(a, b):
        return max(0, bisect_right(ends, b) - bisect_left(starts, a))

    def greatest(a, b):
        return bisect_left(starts, b) - bisect_right(ends, a)

    for cell in cells:
        for width, gap, near, far in LAYOUTS + (
            STEP_LAYOUTS if rows.in_steps and cell == 1 else ()
        ):
            span = 2 * width + gap
            firsts = {math.floor(x / cell) - back for x in starts for back in range(span + 1)}
            if periodic:
                firsts = range(int(rows.turn / cell)) if span * cell <= rows.turn else ()
            reach = int(min(far, rows.turn / cell - span)) * cell
            for first in firsts:
                a, b, c, d = ((first + k) * cell for k in (0, width, width + gap, span))
                flanks = least(a - reach, a - near * cell) + least(d + near * cell, d + reach)
                level = share * (least(a, b) + least(c, d)) * flanks
                yield (
                    (a, b, c, d),
                    level,
                    (least(a, b), greatest(a, b)),
                    (least(c, d), greatest(c, d)),
                )


def slopes(rows, alpha, cells):
    def tail(many, few):
        return sum(math.comb(many + few, k) for k in range(few + 1)) / 2 ** (many + few)

    rises, falls = set(), set()
    for ends, level, left, right in every_pair(rows, alpha, cells):
        if tail(right[0], left[1]) < level:
            rises.add(ends)
        if tail(left[0], right[1]) < level:
            falls.add(ends)
    return rises, falls


def most_peaks_on_a_line(rises, falls):
    def longest(before, last, now, then):
        fitting = (s for s in now if last[1] <= s[0] and last[3] <= s[2] and before[3] <= s[0])
        return max((1 + longest(last, slope, then, now) for slope in fitting), default=0)

    start = [-math.inf] * 4
    return 1 + longest(start, start, falls.tolist(), rises.tolist()) // 2
