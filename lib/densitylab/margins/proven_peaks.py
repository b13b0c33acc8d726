"""The peaks that a sample proves, with no assumption but independent rows.

This is ours, in the spirit of Dümbgen and Walther (2008). `slopes` proves that the density rises
or falls between two windows, and `chain` finds the most peaks that those slopes imply.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats
from densitylab.errors import InputError, brief, real_number
from densitylab.margins.chain import peak_stretches
from densitylab.margins.enclosure import Enclosure, enclose
from densitylab.margins.placing import place
from densitylab.margins.slopes import proven_slopes
from densitylab.samples.rows import Support
from densitylab.samples.turns import Period

type Stretch = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Peaks(Sequence[Stretch]):
    """One (low, high) stretch for each proven peak, disjoint and in order, in the data's units.

    With probability 1 − alpha, the density has at least this many peaks, one in each of `reaches`.
    With a period, a stretch across the seam has its high end beyond the turn's end.

    Attributes:
        stretches: The items of the sequence. They are the `reaches`, except that two which
            overlap are cut at the middle of their overlap. A note then says so.
        reaches: Where each peak is proven to lie. Two overlap if the data prove a valley between
            their peaks, but not yet where it is.
        n: The size of the sample.
        notes: Sentences on what the statement is about.
    """

    stretches: tuple[Stretch, ...]
    reaches: tuple[Stretch, ...]
    alpha: float
    n: int
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.stretches)

    @overload
    def __getitem__(self, index: int) -> Stretch: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Stretch, ...]: ...
    def __getitem__(self, index: int | slice) -> Stretch | tuple[Stretch, ...]:
        return self.stretches[index]

    def __repr__(self) -> str:
        shown = [*map(brief, self[:6]), *([f"and {len(self) - 6} more"] if self[6:] else [])]
        return f"Peaks([{', '.join(shown)}], alpha={self.alpha:g}, n={self.n})"


def peaks(
    x: ArrayLike,
    *,
    alpha: float = 0.05,
    support: Support = None,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
) -> Peaks:
    """The peaks that one column proves. Their number is a lower confidence bound, at every n.

    A peak is a local maximum of the density, and may be flat or lie at an end of the support. So on
    a line there is always one, while on a circle none may be proven. An atom is not counted.

    Args:
        x: The sample: n independent values.
        alpha: The chance, at most, that there are fewer peaks, or that one is not where stated.
        support: (low, high), where None leaves an end to the data. The peaks are those of the law
            between the two ends.
        period: The length of a turn, for angles or times of day.
        counts: How often each row occurs, or the name of the column that says so.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> found = peaks(np.r_[rng.normal(0, 1, 300), rng.normal(6, 1, 200)])
        >>> len(found)
        2
        >>> [low < top < high for (low, high), top in zip(found, (0, 6))]
        [True, True]
    """
    alpha = real_number("alpha", alpha, 0, 1, strict=True)
    sample = enclose(x, support, period=period, counts=counts)
    if (d := sample.points.shape[1]) != 1:
        raise InputError(f"Peaks are proven for one column, and the sample has {d}: choose one.")
    rows, origin, unit, notes = place(sample)
    reaches = origin + unit * peak_stretches(*proven_slopes(rows, alpha), rows.turn)
    low, high = float(sample.box.low[0]), float(sample.box.high[0])
    turn = high - low if math.isfinite(rows.turn) else math.inf
    if math.isinf(turn):
        reaches = reaches.clip(low, high)
    stretches, shared = _parted(reaches, turn)
    if math.isfinite(turn):
        back = turn * np.floor((stretches[:, :1] - low) / turn)
        order = np.argsort((stretches - back)[:, 0])
        stretches, reaches = (stretches - back)[order], (reaches - back)[order]
        if (stretches > high).any():
            notes.append(
                f"The last stretch crosses the seam at {high:.6g}, and is written past it."
            )
    if shared:
        notes.append(
            "Where two stretches meet, a valley is proven but not its exact place, so a peak may "
            "lie somewhat past the meeting point."
        )
    every_note = (*sample.notes, *_subject(sample, alpha), *notes)
    return Peaks(_as_tuples(stretches), _as_tuples(reaches), alpha, sample.rows, every_note)


def _parted(reaches: Floats, turn: float) -> tuple[Floats, bool]:
    """Disjoint stretches, and whether any had to be cut."""
    lows, highs = reaches.T.copy()
    following = np.append(lows[1:], lows[:1] + turn)
    cut = following < highs
    highs[cut] = (highs[cut] + following[cut]) / 2
    before = np.append(highs[-1:] - turn, highs[:-1])
    lows = np.maximum(lows, np.nextafter(before, math.inf))
    return np.column_stack([lows, highs]), bool(cut.any())


def _subject(sample: Enclosure, alpha: float) -> list[str]:
    """What the peaks are peaks of, if that is not the whole law."""
    notes = list(sample.about(alpha))
    if len(sample.points) < sample.n:
        notes.append(f"Some rows lie outside the support, so these are peaks of {sample.law}.")
    return [*notes, "The whole law has at least as many peaks."] if notes else []


def _as_tuples(stretches: Floats) -> tuple[Stretch, ...]:
    return tuple((low, high) for low, high in stretches.tolist())
