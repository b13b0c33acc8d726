"""The sample, the models and the boxes that all the statements are checked on."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from densitylab.densities.density import Density
from densitylab.densities.factors import Normals
from densitylab.errors import real_number, whole_number
from densitylab.supnorm.model import Model, dyadic_model
from densitylab.supnorm.penalty import complexity
from densitylab.supnorm.proposition4 import single_model_u, window_side
from densitylab.supnorm.tally import MAX_N, Boxes, Sampler, windows_of

OUTLIERS = Normals(((1.0, 0.8, 0.05),))
"""Along every axis, the density of the contaminating points."""

GRID = {1: 256, 2: 16}
"""By dimension: suprema run over the boxes with corners on a grid of this many steps."""

LEVELS = {1: (2, 7), 2: (1, 3)}
DEGREES = {1: (1, 3), 2: (1, 2)}
"""By dimension, the ranges for the single model. Proposition 4 needs degree 1, and the class of
Theorem 2 needs a few cells to be more than one density."""


@dataclass(frozen=True)
class Setup:
    """n independent points, of which a fixed `share` are outliers and the rest come from `clean`.

    The single model has 2^`level` cells along each axis. `x` is that of the event Ω_x.
    """

    clean: Density
    n: int
    share: float = 0.0
    degree: int = 1
    level: int = 2
    x: float = 3.0

    def __post_init__(self) -> None:
        whole_number("d", self.d, 1, max(GRID))
        whole_number("n", self.n, 4, MAX_N)
        real_number("share", self.share, 0, 0.5)
        whole_number("degree", self.degree, *DEGREES[self.d])
        whole_number("level", self.level, *LEVELS[self.d])
        real_number("x, since Theorem 3 needs y = exp(x/3) ≥ e,", self.x, 3, 100)

    @property
    def d(self) -> int:
        return self.clean.d

    @property
    def degrees(self) -> tuple[int, ...]:
        return (self.degree,) * self.d

    @property
    def total_degree(self) -> int:
        """The paper's r."""
        return self.degree * self.d

    @property
    def cell_volume(self) -> float:
        """h₀."""
        return 0.5 ** (self.level * self.d)

    @property
    def finest(self) -> int:
        """The finest level on each axis among the partitions that compete: the cell budget."""
        return 12 // self.d - self.d * (self.degree - 1)

    @property
    def load(self) -> float:
        """(Γ + x)/n."""
        return (complexity(self.n, self.d) + self.x) / self.n

    @property
    def outliers(self) -> int:
        return round(self.share * self.n)

    @cached_property
    def contaminant(self) -> Density:
        return Density((1.0,), ((OUTLIERS,) * self.d,), (math.inf,) * self.d)

    @cached_property
    def mixture(self) -> Density:
        """p*, the average of the points' densities."""
        if not self.outliers:
            return self.clean
        share = self.outliers / self.n
        weights = (*((1 - share) * weight for weight in self.clean.weights), share)
        products = self.clean.products + self.contaminant.products
        return Density(weights, products, self.clean.smoothness)

    @cached_property
    def model(self) -> Model:
        """The model of Corollary 1: h from (12), and windows of the side θ that (11) gives it."""
        u = single_model_u(self.total_degree, d=self.d)
        side = float(window_side(u, total_degree=self.total_degree, d=self.d))
        plain = dyadic_model((self.level,) * self.d, self.degrees, "paper")
        windows = tuple(replace(axis, side=side) for axis in plain.windows)
        return Model(plain.bases, windows, u * self.cell_volume)

    def partitions(self, constants: str) -> list[Model]:
        every = itertools.product(range(self.finest + 1), repeat=self.d)
        return [dyadic_model(j, self.degrees, constants) for j in sorted(every, key=sum)]

    @cached_property
    def families(self) -> tuple[Boxes, ...]:
        """What stands for all boxes: those on the grid, and the single model's windows."""
        steps = GRID[self.d]
        starts, ends = np.triu_indices(steps + 1, 1)
        return [(starts / steps, ends / steps)] * self.d, windows_of(self.model)

    def sampler(self, *models: Model) -> Sampler:
        """Draws samples as the `families` see them, and the windows of any further models."""
        sources = [(self.clean, self.n - self.outliers), (self.contaminant, self.outliers)]
        return Sampler([*self.families, *map(windows_of, models)], sources)
