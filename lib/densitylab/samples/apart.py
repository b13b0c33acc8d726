"""Set a sample's atoms apart from its other rows, and say so."""

from collections.abc import Sequence

import numpy as np

from densitylab.arrays import Floats, thinned
from densitylab.errors import InputError, in_a_list
from densitylab.samples.atoms import Atom, atom_rows
from densitylab.samples.rows import checked_range, in_full
from densitylab.samples.turns import on_one_turn, turn_start, wrapped

_MOST_NAMED = 5
"""A sentence names so many atoms at most."""


def without_atoms(
    points: Floats, names: list[str], ends: Floats, periods: list[float | None]
) -> tuple[Floats, tuple[Atom, ...], tuple[Floats, ...], Floats]:
    """The other rows, the atoms, their rows, and the `ends` with any limits that atoms show.

    An atom at the least or the greatest value of a column is a limit, as a cap or a dry day is.
    Rows outside the support belong to no atom.
    """
    n, limits, atoms, rows = len(points), ends.copy(), [], []
    straight = np.array([period is None for period in periods])
    for axis, (name, period) in enumerate(zip(names, periods, strict=True)):
        x, kept = points[:, axis], np.ones(len(points), bool)
        if period is not None:
            start = turn_start(name, ends[axis], period)
            x, _ = on_one_turn(x, start, period)
        with np.errstate(over="ignore", invalid="ignore"):  # such values are refused later
            found = atom_rows(x, period)
        for value, tied in found.items():
            own = points[tied][:, straight]
            taken = tied[((ends[straight, 0] <= own) & (own <= ends[straight, 1])).all(axis=1)]
            if not len(taken):
                continue
            if period is None:
                reached = [x[tied].min() <= x.min(), x[tied].max() >= x.max()]
                limits[axis] = np.where(reached, value, limits[axis])
            else:
                value = float(wrapped(np.array(value), start, period))
            atoms.append(Atom(axis, value, len(taken) / n))
            rows.append(thinned(points[taken]))
            rows[-1][:, axis], kept[taken] = value, False
        if not kept.all():
            for column, title in zip(points.T, names, strict=True):
                checked_range(column, title)
            points = points[kept]
            if len(points) < max(2, len(names)) or not np.ptp(points, axis=0).all():
                raise InputError(
                    f"{name} takes little else than {_values_of(atoms, axis)}, which leaves too "
                    "little to estimate a density from. Count how often each value occurs instead."
                )
    return points, tuple(atoms), tuple(rows), limits


def _values_of(atoms: Sequence[Atom], axis: int) -> str:
    values = [in_full(atom.value) for atom in atoms if atom.axis == axis]
    if len(values) > _MOST_NAMED:
        return f"{len(values)} values from {values[0]} to {values[-1]}"
    return in_a_list(values)


def atom_notes(atoms: Sequence[Atom], names: list[str]) -> list[str]:
    notes = []
    for axis, name in enumerate(names):
        if masses := [atom.mass for atom in atoms if atom.axis == axis]:
            count = "an atom" if len(masses) == 1 else f"{len(masses)} atoms"
            share = f"{sum(masses):.{0 if 0.02 < sum(masses) < 0.98 else 1}%}"
            notes.append(
                f"{name} has {count}: {share} of the sample is piled up at exactly "
                f"{_values_of(atoms, axis)}. That share is set apart, and the density describes "
                "the rest."
            )
    return notes
