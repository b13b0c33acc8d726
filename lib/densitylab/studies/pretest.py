"""Remark 6 on real samples: test for the smoother class, then build the set of the class accepted.

The truths are ripples of growing height. Low ones are in the smoother class, tall ones are noticed,
and between them lies the shell that the remark removes from the model.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from densitylab.densities.wavelet import alternative
from densitylab.montecarlo import Job, Proportion, Stage, in_rounds, proportion
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.confidence import confidence_sets, pretested_set

ROUGH, SMOOTH = 0, 1
"""The two smoothnesses. Haar's wavelets carry no more than 1."""
LEVEL = 2
HEIGHTS = tuple(k / 10 for k in range(10))
BOUND = 1 + HEIGHTS[-1]
"""The least B and M with which the rough class holds every ripple."""
SMOOTH_UP_TO = (BOUND - 1) * 2.0 ** (-LEVEL * SMOOTH)
"""The tallest ripple of the smoother class."""
RELIABLY = 0.95


class Pretested(NamedTuple):
    """One sample. Radii and the distance are in H^{−1,δ}."""

    noticed: bool
    """Whether the test rejected the smoother class."""
    radius: float
    untested_radius: float
    """That of the rough class's set, which has the same centre."""
    distance: float
    """From the centre to the truth."""

    @property
    def missed(self) -> bool:
        return self.distance > self.radius


class Ripple(NamedTuple):
    """The samples from ripples of one height."""

    height: float
    samples: tuple[Pretested, ...]

    @property
    def noticed(self) -> Proportion:
        return proportion(sum(one.noticed for one in self.samples), trials=len(self.samples))

    @property
    def covered(self) -> Proportion:
        return proportion(sum(not one.missed for one in self.samples), trials=len(self.samples))

    @property
    def is_smooth(self) -> bool:
        return self.height <= SMOOTH_UP_TO


@dataclass(frozen=True, kw_only=True)
class PretestStudy:
    """`radius` and `alpha` are those of `confidence_set`. The dimension is at most 6."""

    d: int
    n: int
    radius: str = "honest"
    alpha: float = 0.05

    @property
    def recipe(self) -> Recipe:
        return Recipe(r=ROUGH, B=BOUND, M=BOUND, alpha=self.alpha, wavelet="haar")

    def one_sample(self, rng: np.random.Generator, *, height: float) -> Pretested:
        """From a ripple with new signs."""
        truth = alternative(LEVEL, d=self.d, r=0, amplitude=height, rng=rng)
        x, recipe, split = truth.sample(self.n, rng=rng), self.recipe, int(rng.integers(2**32))
        ball = plain = pretested_set(
            x, recipe=recipe, smoother=[SMOOTH], radius=self.radius, rng=split
        )
        if not (noticed := ball.recipe.r == ROUGH):
            (plain,) = confidence_sets(x, recipe=recipe, methods=[self.radius], rng=split).values()
        return Pretested(noticed, ball.radius, plain.radius, ball.distance(truth))

    def jobs(self) -> list[Job]:
        seconds = 3e-3 + 1e-7 * 2 ** ((LEVEL + 1) * self.d) + 2e-7 * self.n * self.d
        return [Job(partial(self.one_sample, height=height), seconds) for height in HEIGHTS]

    def stages(self, *, samples: int, seed: int) -> Iterator[Stage[tuple[Ripple, ...]]]:
        for runs, done in in_rounds(self.jobs(), samples=samples, seed=seed, needed=len(HEIGHTS)):
            yield Stage(tuple(map(Ripple, HEIGHTS, runs, strict=True)), done)


def shell(ripples: tuple[Ripple, ...]) -> tuple[Ripple, ...]:
    """Those too rough for the smoother class, up to the last that is not reliably noticed."""
    last = max((ripple.height for ripple in ripples if ripple.noticed.value < RELIABLY), default=0)
    return tuple(ripple for ripple in ripples if not ripple.is_smooth and ripple.height <= last)
