"""One point of an error curve: a truth, a sample size and an estimator, run on counts."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from densitylab.densities.catalogue import known_density
from densitylab.densities.density import Density
from densitylab.densities.rippled import rippled
from densitylab.errors import InputError
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.model import MAX_DEGREE, Model, dyadic_model
from densitylab.supnorm.tally import Sampler, windows_of
from densitylab.supnorm.theorem5 import Regularity, regularity

MAX_ATOMS = 2**18
"""The cell budget: one sample is at most this many multinomial counts."""

_SPARE_LEVELS = 1
_LEAST_CAP = 2


@dataclass(frozen=True)
class Truth:
    """A density of known smoothness on [0, width] × [0, 1]^(d−1).

    `depth` and `width` are those of `rippled`, and apply to the lacunary family only.
    """

    family: str
    smoothness: tuple[float, ...]
    depth: float = 1.0
    width: int = 1

    @cached_property
    def on_cube(self) -> Density:
        if self.family == "lacunary" and (self.depth, self.width) != (1, 1):
            return rippled(self.smoothness, depth=self.depth, width=self.width)
        return known_density(self.family, d=len(self.smoothness), smoothness=self.smoothness)

    def regularity(self, degree: int = MAX_DEGREE) -> Regularity:
        """In the units of the wide box, with the smoothness that this degree can use."""
        return _regularity(self, degree)


@lru_cache(maxsize=32)
def _regularity(truth: Truth, degree: int) -> Regularity:
    narrow = Truth(truth.family, truth.smoothness, truth.depth) if truth.width > 1 else truth
    found = regularity(narrow.on_cube, (degree,) * len(truth.smoothness))
    if found is None:
        raise InputError(f"The density {truth.family!r} jumps, so it has no rate: choose another.")
    # Widening repeats the same waves, so only the normalising constant changes.
    origin = np.zeros((1, len(truth.smoothness)))
    scale = (truth.on_cube.pdf(origin) / narrow.on_cube.pdf(origin)).item() / truth.width
    seminorms = tuple(scale * seminorm for seminorm in found.seminorms)
    return Regularity(found.smoothness, seminorms, scale * found.height)


class Outcome(NamedTuple):
    error: float
    """‖p̂₊ − p*‖_∞, in the units of the wide box."""
    levels: tuple[int, ...] | None
    """The winner's j on the unit cube. None for the zero function."""


@dataclass(frozen=True)
class Trial:
    truth: Truth
    n: int
    degree: int = 1
    constants: str = "calibrated"
    isotropic: bool = False
    """Only partitions with the same level on every axis compete."""

    @property
    def regularity(self) -> Regularity:
        return self.truth.regularity(self.degree)

    @cached_property
    def caps(self) -> tuple[int, ...]:
        """The finest level offered on each axis: past that of Theorem 5's proof, within budget."""
        theory, width = self.regularity, self.truth.width
        first = theory.seminorms[0] * width ** theory.smoothness[0]
        seminorms = tuple(width * value for value in (first, *theory.seminorms[1:]))
        betas = theory.smoothness
        if self.isotropic:
            roughest = betas.index(min(betas))
            betas, seminorms = ((values[roughest],) * len(betas) for values in (betas, seminorms))
        proof = Regularity(betas, seminorms, width * theory.height).proof_levels(self.n)
        caps = [max(level + _SPARE_LEVELS, _LEAST_CAP) for level in proof]
        while self._atoms(caps) > MAX_ATOMS and any(caps):
            # Give up a level where that costs the least accuracy.
            axis = min(
                (a for a, cap in enumerate(caps) if cap),
                key=lambda a: seminorms[a] * 2 ** (-betas[a] * (caps[a] - 1)),
            )
            caps[axis] -= 1
        return (min(caps),) * len(caps) if self.isotropic else tuple(caps)

    @property
    def atoms(self) -> int:
        """How many counts one sample has."""
        return self._atoms(list(self.caps))

    @property
    def cost(self) -> int:
        """Roughly in proportion to the time for one sample."""
        return (self.atoms + 2**13) * len(self.models)

    def _atoms(self, caps: list[int]) -> int:
        axis = self._model((0,) * len(caps)).windows[0]
        cuts = len(np.union1d([0, 1], axis.intervals)) - 1
        # The paper's windows do not nest from one level to the next, so every level adds cuts.
        nested = self.constants != "paper" or self.degree == 0
        return math.prod(cuts * 2**cap * (1 if nested else 2) for cap in caps)

    def _model(self, levels: tuple[int, ...]) -> Model:
        return dyadic_model(levels, (self.degree,) * len(levels), self.constants)

    @cached_property
    def models(self) -> list[Model]:
        every = itertools.product(*(range(cap + 1) for cap in self.caps))
        offered = [j for j in every if not self.isotropic or len(set(j)) == 1]
        return [self._model(j) for j in sorted(offered, key=sum)]

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(map(windows_of, self.models), [(self.truth.on_cube, self.n)])

    def __call__(self, rng: np.random.Generator) -> Outcome:
        winner = self._sampler.draw(rng).select(self.models, self.constants)
        error = Ruler(self.truth.on_cube).error(winner.function).size / self.truth.width
        return Outcome(error, None if winner.model.is_zero else winner.model.levels)
