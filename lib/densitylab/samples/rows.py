"""Check a sample's rows and its stated support, and spell out a frequency table."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, Names, as_floats, as_points, column_names
from densitylab.errors import InputError, counted, listed
from densitylab.samples.read import Sample

Support = ArrayLike | Sequence[Any] | None

MOST_COUNTED = 10**7
"""A frequency table is spelled out point by point, so its counts may add up to this at most."""


def sample_rows(
    x: ArrayLike, counts: ArrayLike | Hashable = None
) -> tuple[Floats, Names | None, list[str]]:
    """A checked sample of shape (n, d), the names of its columns, and the notes so far."""
    points, labels, notes = as_points("The sample", x), column_names(x), []
    if isinstance(x, Sample):
        notes, counts = list(x.notes), x.counts if counts is None else counts
    if counts is not None:
        points, labels, note = spelled_out(points, labels, counts)
        notes.append(note)
    n, d = points.shape
    if n < 2:
        raise InputError(f"The sample has {counted(n, 'point')}, and an estimate needs at least 2.")
    if d > n:
        raise InputError(f"The sample has {n} rows and {d} columns: it needs one row per point.")
    return points, labels, notes


def column_titles(labels: Names | None, d: int) -> list[str]:
    """How a sentence that starts with a column calls it."""
    return [f"Column {label!r}" for label in labels or range(1, d + 1)]


def spelled_out(
    points: Floats, labels: Names | None, counts: ArrayLike | Hashable
) -> tuple[Floats, Names | None, str]:
    """A frequency table with each row repeated, the names that are left, and a note."""
    called = "counts"
    if isinstance(counts, pd.Series) and counts.name in (labels or ()) and points.shape[1] > 1:
        counts = counts.name  # it is one of the sample's own columns, and so no coordinate
    if not np.iterable(counts) or isinstance(counts, str):
        if labels is None or labels.count(counts) != 1 or len(labels) == 1:
            known = f"Its columns are {listed(labels)}." if labels else "It has no names."
            raise InputError(
                f"counts must be one number for each row, or the name of a column beside the "
                f"sample's values, not {counts!r}. {known}"
            )
        k, called = labels.index(counts), f"Column {counts!r}"
        counts, points = points[:, k], np.delete(points, k, axis=1)
        labels = labels[:k] + labels[k + 1 :]
    times = as_points(called, np.asanyarray(counts), 1)[:, 0]
    if len(times) != len(points):
        raise InputError(f"There are {len(times):,} counts for {counted(len(points), 'row')}.")
    if len(faulty := times[(times < 0) | (times % 1 != 0)]):
        raise InputError(
            f"{called} must say how often each row occurs, in whole numbers from 0, but it holds "
            f"{in_full(faulty[0])}. Shares or weights do not tell the size of the sample."
        )
    if (total := float(np.minimum(times, 1e18).sum())) > MOST_COUNTED:
        raise InputError(
            f"The counts add up to more than {MOST_COUNTED:,}, which is the limit. Divide them by "
            "one number and round, which gives a coarser estimate of the same shape."
        )
    note = f"The counts turn {counted(len(points), 'row')} into {counted(int(total), 'point')}."
    return np.repeat(points, times.astype(np.intp), axis=0), labels, note


def support_ends(support: Support, d: int) -> Floats:
    """(low, high) for each axis, infinite where an end is left to the data."""
    if support is None:
        return np.tile([-math.inf, math.inf], (d, 1))
    refusal = InputError(
        f"support must be {counted(d, 'pair')} (low, high) with low < high, where None leaves an "
        f"end or an axis to the data, not {support!r}."
    )
    try:
        pairs: list[Any] = list(support)  # type: ignore[arg-type]
        if d == 1 and len(pairs) == 2 and not any(map(np.iterable, pairs)):
            pairs = [pairs]
        filled = [
            (-math.inf if low is None else low, math.inf if high is None else high)
            for low, high in ((None, None) if pair is None else pair for pair in pairs)
        ]
        ends = as_floats("support", filled, infinite=True)
    except TypeError, ValueError:
        raise refusal from None
    if ends.shape != (d, 2) or (ends[:, 0] >= ends[:, 1]).any():
        raise refusal
    return ends


def checked_range(x: Floats, name: str) -> tuple[float, float]:
    """The least and the greatest value of a column that can have a density."""
    least, most = float(x.min()), float(x.max())
    if most - least <= 4 * np.spacing(max(abs(least), abs(most))):
        raise InputError(
            f"{name} is constant (always {in_full(least)}), so it has no density: drop it."
        )
    if max(-least, most) > 1e306:
        raise InputError(f"{name} has values too large to compute with: rescale it.")
    return least, most


def in_full(value: float) -> str:
    """A value of the data, to be looked up there. Any rounding would turn −999 into −1,000."""
    return f"{value + 0.0:.15g}"
