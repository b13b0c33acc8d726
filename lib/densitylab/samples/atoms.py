"""Atoms: single values that hold a share of the sample, which no density can describe.

Ties alone do not make an atom, since rounding causes them too. A value must be several times as
common as its neighbours lead one to expect, by more than chance explains.
"""

from typing import NamedTuple

import numpy as np

from densitylab.arrays import Flags, Floats, Ints, thinned
from densitylab.samples.columns import distinct_values, is_uneven, rounding_step

_FEWEST_ROWS = 5
_LEAST_SHARE = 0.002
_TIMES_EXPECTED = 3
_CHANCE = 1e-4
_CHANCE_AT_AN_END = 1e-3
_NEIGHBOURS = 8
_SPARSEST = 50
"""Values without ties count as lying this many steps apart, on a grid too fine to see."""


class Atom(NamedTuple):
    """The rows whose column number `axis` equals `value`. In d = 1 it is a point mass.

    `mass` is their share of the whole sample. It leaves out the rows that rounding alone would
    have put there, and those that an atom of an earlier column has counted.
    """

    axis: int
    value: float
    mass: float


def find_atoms(x: Floats, *, axis: int = 0, period: float | None = None) -> tuple[Atom, ...]:
    """All the atoms of one column, from the least value to the greatest.

    Args:
        x: The column, of shape (n,). With a period, its values lie within one turn.
        axis: The column's number, which the atoms carry.
        period: The length of a turn, if the values are angles.

    Examples:
        >>> find_atoms(np.minimum(np.arange(100.0), 80.5))
        (Atom(axis=0, value=80.5, mass=0.19),)
    """
    return tuple(Atom(axis, v, len(rows) / len(x)) for v, rows in atom_rows(x, period).items())


def atom_rows(x: Floats, period: float | None = None) -> dict[float, Ints]:
    """For each atom of a column, in rising order, the rows that make up its mass."""
    some = thinned(x)
    values, counts = distinct_values(np.sort(some))
    if len(values) < 3 or counts.max() < _FEWEST_ROWS:
        return {}
    places = values
    if period is not None:  # cut the circle open where it is emptiest
        gaps = np.diff(values, prepend=values[-1] - period)
        first = int((gaps / (counts + np.roll(counts, 1))).argmax())
        places = np.r_[values[first:], values[:first] + period]
        values, counts = np.roll(values, -first), np.roll(counts, -first)
    found, rows = _atoms_among(places, counts), {}
    for k in np.flatnonzero(found):
        tied = np.flatnonzero(abs(x - values[k]) <= 8 * np.spacing(abs(values[k])))
        fair = _fair_share(places[k], places[~found], counts[~found]) * len(x) / len(some)
        # Files are often sorted, so the rows that stay must not be the first ones.
        if len(taken := np.random.default_rng(0).permutation(tied)[round(fair) :]):
            rows[float(np.median(x[tied])) + 0.0] = taken
    return dict(sorted(rows.items()))


def _atoms_among(values: Floats, counts: Floats) -> Flags:
    """Which of these distinct, sorted values are atoms."""
    common = counts >= max(_FEWEST_ROWS, _LEAST_SHARE * counts.sum())
    # An atom must not outweigh the values that show the grid.
    step = rounding_step(values, np.minimum(counts, max(2, np.sort(counts)[-6:][0])))
    explained = step is not None or is_uneven(values, counts, step)
    if not explained and counts[common].sum() > 0.9 * counts.sum():
        return common
    found = np.zeros(len(values), bool)
    for _ in range(2):  # a large atom can hide a small one next to it
        left = np.flatnonzero(~found)
        found[left] = _standing_out(values[left], counts[left], common[left], step)
        if not found.any() or (~found).sum() < 3:
            break
    return found


def _standing_out(values: Floats, counts: Floats, common: Flags, step: float | None) -> Flags:
    # Where a share s of the values are tied, about 2s of a grid's steps are occupied.
    tied = max(int((counts > 1).sum()) - 1, 1e-9)
    apart = float(np.clip((len(values) - 1) / (2 * tied), 1, _SPARSEST))
    places = apart * np.arange(len(values)) if step is None else values / step
    beside = np.maximum(np.r_[0, counts[:-1]], np.r_[counts[1:], 0])
    found = np.zeros(len(values), bool)
    for k in np.flatnonzero(common & (counts > _TIMES_EXPECTED * beside / apart)).tolist():
        found[k] = (
            counts[k] - 2 * np.sqrt(counts[k])
            > _TIMES_EXPECTED * _expected(k, places, counts, apart)
            and not _is_narrow_peak(k, places, counts)
            and _is_beyond_chance(k, counts, apart)
        )
    if step is not None:
        for k in (0, -1):
            found[k] |= common[k] and _is_cap(abs(places - places[k]), counts)
    if len(values) > _NEIGHBOURS / 2:  # a code such as −999 has no neighbours to compare with
        for k, (own, nearest, *_, last) in ((0, values[:10]), (-1, values[:-11:-1])):
            found[k] |= common[k] and abs(nearest - own) > 10 * abs(last - nearest)
    return found


def _is_cap(away: Floats, counts: Floats) -> bool:
    """Whether the value at an end, from which the others lie so many steps away, gathers a tail.

    The counts do not rise towards it, and yet it is far commoner than the three steps before it.
    """
    from scipy.special import bdtrc

    own, near, far, rest = np.bincount(np.digitize(away, [0.5, 3.5, 6.5]), counts, minlength=4)
    if not rest or near > far + np.sqrt(near + far):
        return False
    return bool(bdtrc(own - 1, int(own + near), 1 / 3) < _CHANCE_AT_AN_END)


def _expected(k: int, places: Floats, counts: Floats, apart: float) -> float:
    """The count at value k if the rise towards it, from either side, went on at the same rate."""
    levels = []
    for side in (np.s_[k + 1 :], np.s_[k - 1 :: -1] if k else np.s_[:0]):
        away, held = abs(places[side] - places[k]), counts[side]
        # Values recorded more finely than the rest may lie between the grid's own.
        near, far = np.searchsorted(away, [1.5, 4.5]).tolist()
        if not near:  # the grid is sparse or uneven here, so the nearest values stand for its steps
            near, far = 1, 4
        first, second = held[:near].max(initial=0), held[near:far].max(initial=0)
        levels.append(first * max(1, (first + 1) / (second + 1)))
    return float(max(levels)) / apart


def _is_narrow_peak(k: int, places: Floats, counts: Floats) -> bool:
    """Whether the other rows lie within a few steps of value k, as small counts do of 0."""
    away = abs(places - places[k])
    return bool(away.max() < 3.5 or 2 * counts[away > 2.5].sum() < counts.sum() - counts[k])


def _is_beyond_chance(k: int, counts: Floats, apart: float) -> bool:
    """A binomial test of value k against a step twice as likely as those around it."""
    from scipy.special import bdtrc

    start = max(0, min(k - _NEIGHBOURS // 2, len(counts) - _NEIGHBOURS - 1))
    around = counts[start : start + _NEIGHBOURS + 1]
    share = 2 / (2 + apart * (len(around) - 1))
    return bool(bdtrc(counts[k] - 1, int(around.sum()), share) < _CHANCE)


def _fair_share(value: float, others: Floats, counts: Floats) -> float:
    """How many rows rounding alone would put at an atom, to judge by the values that are none.

    An atom at an end of the data is a limit, so only the inner half of its step counts.
    """
    if len(others) < 2:
        return 0
    step, away = rounding_step(others, counts), abs(others - value)
    place = int(np.searchsorted(others, value))
    sides = 2 if 0 < place < len(others) else 1
    if is_uneven(others, counts, step):
        nearest = np.s_[max(place - 1, 0) : place + 1]
        widest = np.diff(others[max(place - 3, 0) : place + 3]).max()
        return float(counts[nearest][away[nearest] < 2 * widest].sum()) / 2
    if step is None or (abs(away / step - np.round(away / step)) > 0.1)[away < 4 * step].all():
        return 0
    # Two steps on each side steady a small count. A large one follows the slope better with one.
    reach = 1 if counts[away < 1.5 * step].sum() >= 10 * sides else 2
    return float(counts[away < (reach + 0.5) * step].sum()) / (2 * reach)
