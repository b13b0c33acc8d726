"""How atoms are drawn: stems on a line, and lines across a map. Neither has a height."""

from collections.abc import Sequence

import numpy as np

from densitylab.samples.atoms import Atom
from densitylab.samples.prepare import Box
from densitylab.views import drawing as draw
from densitylab.views.words import number

_FURTHEST = 1.0
"""An atom further than this many sides from the box, such as a code of −999, is not drawn."""
_MOST_LABELS = 8


def room_for(atoms: Sequence[Atom], box: Box) -> Box:
    """The box, stretched so that atoms at or near its ends are in sight."""
    low, high, sides = box.low.copy(), box.high.copy(), box.high - box.low
    for axis, value, _ in atoms:
        side = sides[axis]
        if box.low[axis] - _FURTHEST * side <= value <= box.high[axis] + _FURTHEST * side:
            low[axis] = min(low[axis], value - 0.04 * side)
            high[axis] = max(high[axis], value + 0.04 * side)
    return Box(low, high, box.periodic)


def atom_stems(atoms: Sequence[Atom], top: float) -> list[draw.Trace]:
    """In a plot that reaches `top`, stems in proportion to the masses, with their shares."""
    if not atoms:
        return []
    _, values, masses = np.transpose(atoms)
    heights = 0.78 * top * masses / masses.max()
    labelled = masses >= np.sort(masses)[-_MOST_LABELS:][0]
    shares = [_share(mass) if named else "" for mass, named in zip(masses, labelled, strict=True)]
    stems = draw.joined((x, x) for x in values), draw.joined((0, y) for y in heights)
    words = {"mode": "markers+text", "text": shares, "textposition": "top center"}
    heads = draw.marks(values, heights, draw.BOUND, "point masses", hoverinfo="x+text")
    return [
        draw.line(*stems, draw.BOUND, None, line_dash="solid", hoverinfo="skip"),
        heads | words | {"cliponaxis": True} | draw.PLACES_ONLY,
    ]


def atom_lines(atoms: Sequence[Atom], box: Box) -> list[draw.Trace]:
    """On a map, a line where the rows of each atom of its two columns lie."""
    shown = [atom for atom in atoms if atom.axis < 2]
    if not shown:
        return []
    x, y = (
        draw.joined(
            (atom.value,) * 2 if atom.axis == axis else (box.low[axis], box.high[axis])
            for atom in shown
        )
        for axis in (0, 1)
    )
    name = f"atoms, with {_share(sum(atom.mass for atom in shown))} of the rows"
    return [draw.line(x, y, draw.ORACLE, name, line_dash="solid", line_width=3, hoverinfo="skip")]


def _share(mass: float) -> str:
    return f"{number(100 * mass, 2)}%"
