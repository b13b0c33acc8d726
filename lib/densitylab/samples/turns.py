"""Columns of angles or times of day, and the turn that they are wrapped onto."""

import math
from collections.abc import Sequence

import numpy as np

from densitylab.arrays import Floats
from densitylab.errors import InputError, per_axis, real_number

Period = float | Sequence[float | None] | None


def periods_of(period: Period, d: int) -> list[float | None]:
    return [
        None if length is None else real_number("period", length, 0, strict=True)
        for length in per_axis("period", period, d)
    ]


def turn_start(name: str, ends: Floats, period: float) -> float:
    """Where the turn of a periodic column starts, given its support."""
    low, high = ends.tolist()
    start = low if math.isfinite(low) else high - period if math.isfinite(high) else 0.0
    if math.isfinite(high) and not math.isclose(high - start, period, rel_tol=1e-9):
        raise InputError(
            f"{name} has period {period:g}, so its support must be one whole turn, such as "
            f"({start:g}, {start + period:g})."
        )
    return start


def on_one_turn(x: Floats, start: float, period: float) -> tuple[Floats, Floats]:
    """Angles within one turn that keeps any grid they lie on, and limits that leave them room."""
    least, most = float(x.min()), float(x.max())
    if most - least < period and (least < start or most > start + period):
        # One turn that starts elsewhere, as from −π to π. Wrapping it first would break its grid.
        turn = (least + most + np.array([-period, period])) / 2
    else:
        x = wrapped(x, start, period)
        if (largest := max(-least, most)) > abs(start) + period:  # 24.1 and 48.1 wrap a bit apart
            x = wrapped(x.round(13 - math.ceil(math.log10(largest))), start, period)
        if np.ptp(x) > period / 2 and np.isin(x, [x.min(), x.max()]).all():
            x = np.where(x == x.min(), x + period, x)  # two values are a step apart the short way
        turn = start + np.array([-period, 3 * period])  # room to spread a value across the seam
    return x, turn


def wrapped(x: Floats, start: Floats | float, period: Floats | float) -> Floats:
    return start + (x - start) % period
