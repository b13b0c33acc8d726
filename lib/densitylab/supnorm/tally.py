"""A sample of any size, known only through its counts.

The estimator sees nothing but the numbers of points in boxes. Cut the cube at every end of every
box: the counts in the resulting atoms are multinomial, and one draw of them is one sample as all
those boxes see it. The cost is that of the atoms, whatever n is.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.errors import whole_number
from densitylab.supnorm.candidates import zero_function
from densitylab.supnorm.model import Model
from densitylab.supnorm.one_model import Candidate, fit_models
from densitylab.supnorm.penalty import penalties
from densitylab.supnorm.tournament import Tournament

MAX_N = 10**14

Boxes = Sequence[tuple[Floats, Floats]]
"""The products of one interval from each axis, where an axis is given as (starts, ends)."""


def windows_of(model: Model) -> Boxes:
    return [axis.intervals for axis in model.windows]


@dataclass(frozen=True, eq=False)
class Tally:
    """One sample: `below` counts its points below each corner of the grid of `cuts`."""

    cuts: tuple[Floats, ...]
    below: NDArray[np.int64]
    n: int

    def masses(self, boxes: Boxes) -> Floats:
        """P_n(C) for boxes of the families that the sample was drawn for."""
        counts = self.below
        for axis, (cuts, sides) in enumerate(zip(self.cuts, boxes, strict=True)):
            starts, ends = np.searchsorted(cuts, sides)
            counts = counts.take(ends, axis) - counts.take(starts, axis)
        return counts / self.n

    def fit(self, models: Sequence[Model]) -> list[Candidate]:
        return fit_models(models, [self.masses(windows_of(model)) for model in models])

    def select(self, models: Sequence[Model], constants: str) -> Candidate:
        """The tournament's winner. With the paper's constants the zero function takes part."""
        zero = [zero_function(len(self.cuts), 1.0)] if constants == "paper" else []
        candidates = zero + self.fit(models)
        return candidates[Tournament(candidates).winner(penalties(candidates, self.n, constants))]


class Sampler:
    """Draws samples for some families of boxes. A sample has a fixed number of points from each
    of its `sources`, so with two sources they are independent but not identically distributed."""

    def __init__(self, families: Iterable[Boxes], sources: Sequence[tuple[Density, int]]) -> None:
        self._n = whole_number("n", sum(count for _, count in sources), 1, MAX_N)
        self._cuts = tuple(
            np.unique(np.concatenate([[0.0, 1.0], *(ends for sides in axis for ends in sides)]))
            for axis in zip(*families, strict=True)
        )
        atoms = [(cuts[:-1], cuts[1:]) for cuts in self._cuts]
        self._sources = [
            (np.maximum(density.box_masses(atoms), 0), count) for density, count in sources if count
        ]

    def draw(self, rng: np.random.Generator) -> Tally:
        below = np.zeros([len(cuts) for cuts in self._cuts], dtype=np.int64)
        inner = below[(slice(1, None),) * below.ndim]
        for masses, count in self._sources:
            inner += rng.multinomial(count, masses.ravel() / masses.sum()).reshape(masses.shape)
        for axis in range(below.ndim):
            np.cumsum(below, axis=axis, out=below)
        return Tally(self._cuts, below, self._n)
