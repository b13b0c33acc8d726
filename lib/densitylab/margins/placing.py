"""Where each row may have been before it was recorded, on a line that suits its rounding."""

import math
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.margins.enclosure import Enclosure, even_step
from densitylab.margins.heaping import heap_reach
from densitylab.margins.slopes import PlacedRows
from densitylab.samples.atoms import find_atoms
from densitylab.samples.columns import distinct_values

_SLACK = 0.1
"""A value this many steps off a grid is on it, as sixtieths written to three decimals are."""


class Placing(NamedTuple):
    """The place t of `rows` is the value `origin + unit * t`."""

    rows: PlacedRows
    origin: float
    unit: float
    notes: list[str]


def place(sample: Enclosure) -> Placing:
    """Even rounding steps become the stretches between whole numbers."""
    x, (rounding,) = sample.points[:, 0], sample.roundings
    low, high = float(sample.box.low[0]), float(sample.box.high[0])
    (periodic,) = sample.box.periodic
    # Both ends are edges of cells, and the one nearer 0 costs the rows fewer digits.
    origin, unit = low if periodic else min(low, high, key=abs), high - low
    if not len(x):
        return Placing(PlacedRows(x, x, x, 1.0 if periodic else math.inf), origin, unit, [])
    values, counts = distinct_values(np.sort(x))
    found = find_atoms(x, period=high - low if periodic else None)
    atoms, notes = np.array([atom.value for atom in found]), []
    starts, ends = (rounding.starts, rounding.ends) if rounding else (x, x)
    step = even_step(rounding) if rounding else None
    if step:
        whole = ends - starts > 0.999 * step
        edge = float(starts[whole][abs(x[whole] - values[counts.argmax()]).argmin()])
        origin, unit = edge - step * (math.ceil((edge - low) / step - _SLACK) % 2**32), step
    if heaped := (reach := heap_reach(values, counts, step)).any():
        atoms = atoms[reach[np.searchsorted(values, atoms, side="right") - 1] == 0]
        reach = reach[np.searchsorted(values, x, side="right") - 1]
        starts, ends = np.minimum(starts, x - reach), np.maximum(ends, x + reach)
    starts, ends = (starts - origin) / unit, (ends - origin) / unit
    turn = (high - low) / unit if periodic else math.inf
    if step:
        starts, ends = _snapped(starts), _snapped(ends)
        turn = float(_snapped(np.array(turn))) if periodic else turn
    if rounding:
        notes.append(f"The values are rounded to {rounding.steps}, so no finer peak is sought.")
    if heaped:
        notes.append(
            "Some values are far commoner than their neighbours, as round numbers often are. They "
            "are taken as coarsely rounded, and not as peaks."
        )
    notes += [f"The atom at {value:.15g} is not counted as a peak." for value in atoms]
    rows = PlacedRows(np.sort(starts), np.sort(ends), (atoms - origin) / unit, turn, bool(step))
    return Placing(rows, origin, unit, notes)


def _snapped(places: Floats) -> Floats:
    nearest = places.round()
    return np.where(abs(places - nearest) <= _SLACK, nearest, places)
