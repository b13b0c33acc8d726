"""One duel of a finite list laid open, in d = 1: its witness beside other windows like it."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.duel import Evidence, Profile
from densitylab.supnorm.finite import Selection

_STEPS = 25
"""The windows are about this many steps to the whole grid apart."""


class WindowMasses(NamedTuple):
    """Windows that span equally many cells of the grid. The witness is one of them."""

    starts: Floats
    ends: Floats
    by_p: Floats
    by_q: Floats
    observed: Floats


def laid_open(selection: Selection, p: Hashable, q: Hashable) -> tuple[Evidence, WindowMasses]:
    """If p and q are the same, the whole grid stands for their witness."""
    model, duel = selection.model, selection.duel(p, q)
    (lines,), i, k = model.edges, model.place(p), model.place(q)
    first, last = model.boxes[i, k, 0] if duel.distance else (0, len(lines) - 1)
    step = len(lines) // _STEPS
    starts = np.arange(first % step, len(lines) - (last - first), step)
    ends = starts + last - first
    totals = model.totals[i], model.totals[k], selection.totals
    windows = WindowMasses(lines[starts], lines[ends], *(t[ends] - t[starts] for t in totals))
    gaps = (windows.by_p - windows.by_q) / (windows.ends - windows.starts + model.h)
    start, end, by_p, by_q, observed = (column.item(first // step) for column in windows)
    profile = Profile(windows.starts, windows.ends, gaps)
    found = Evidence(
        model.h, (profile,), duel.distance, (start, end), (by_p, by_q), observed, duel.statistics
    )
    return found, windows
