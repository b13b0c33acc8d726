"""The settings of the front page, and its words, which explain every term that they use."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.densities.catalogue import SMOOTHNESS_RANGE, known_density
from densitylab.densities.truth import Truth
from densitylab.samples.prepare import Box
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.piecewise import Piecewise
from densitylab.views.base import Picture, Standing
from densitylab.views.front import figures
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SEED,
    SMOOTHNESS,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.supnorm.fitted import Backdrop
from densitylab.views.supnorm.sampled import ERROR_STANDING
from densitylab.views.variation import Resampled
from densitylab.views.words import COORDINATES, cells, number
from densitylab.wasserstein.windows import adaptation_limit

_GUARANTEED = 1
_DISTANCES: dict[str, dict[str, Any]] = {
    "cost of moving mass (Wasserstein)": {},
    "root-mean-square gap": {"loss": "lp", "p": 2},
    "worst gap": {"loss": "lp", "p": math.inf},
}
_DRAWN = np.unique(np.geomspace(1, 10**6, 240).astype(int)) - 1
"""The points that are drawn, by their place in the sample. Each larger n adds about as many."""


class FrontResult(NamedTuple):
    backdrop: Backdrop
    winner: Candidate
    error: float


@dataclass(frozen=True, kw_only=True)
class Front(Resampled[FrontResult]):
    address = ""
    title = "How well can a sample reveal its density?"
    moving = "n"

    d: int = DIMENSION.default(1, label="Dimension")
    smoothness: float = SMOOTHNESS.default(
        0.5, kind=Roughest(*SMOOTHNESS_RANGE, 0.25), label="Smoothness of the truth"
    )
    n: int = SAMPLE_SIZE.default(100_000, label="Sample size")
    seed: int = SEED.default(0)
    dimension: int = Setting(
        "Dimension of the data", Whole(1, 50, reach=20), DIMENSION.help, display_only=True
    ).default(6)

    def unused(self) -> set[str]:
        return super().unused() | ({"earlier"} if self.d > 1 else set())

    def _fit(self) -> tuple[Truth, Floats, Candidate]:
        truth = known_density("lacunary", d=self.d, smoothness=self.smoothness)
        points = truth.sample(self.n, rng=self.seed)
        return (
            truth,
            points,
            dyadic_tournament(points, self.n, (1,) * self.d, "calibrated").winner(),
        )

    def _estimate(self) -> Piecewise:
        return self._fit()[2].function

    def run(self) -> FrontResult:
        truth, points, winner = self._fit()
        box = Box(np.zeros(self.d), np.ones(self.d))
        names = COORDINATES[: self.d] if self.d > 1 else ("x",)
        backdrop = Backdrop(points[_DRAWN[self.n > _DRAWN]], self.n, box, names, truth)
        return FrontResult(backdrop, winner, Ruler(truth).error(winner.function).size)

    def _limits(self) -> dict[str, float]:
        return {
            name: adaptation_limit(_GUARANTEED, self.dimension, **loss)
            for name, loss in _DISTANCES.items()
        }

    def own_figures(self, result: FrontResult) -> dict[str, Picture]:
        limits, earlier = self._limits(), self.earlier_fits(Front._estimate)
        limit, usual, _ = limits.values()
        reach = "without limit" if math.isinf(limit) else f"up to smoothness {number(limit)}"
        shown = {1: "", 2: ", seen from above", 3: ", on a slice through the cube"}[self.d]
        return {
            "estimate": Picture(
                f"Maillard's estimator{shown} (calibrated constants)",
                figures.estimate(result.backdrop, result.winner.function, earlier),
                "The estimator cuts space into cells, and lets rival cuts duel over the data. It "
                "is never told how smooth the truth is. Its constants are ours, from simulations."
                + (" The points' heights only spread them out." if self.d == 1 else ""),
            ),
            "margins": Picture(
                f"In dimension {self.dimension}, a Wasserstein margin keeps shrinking {reach}, "
                f"and the usual one only up to {number(usual)}",
                figures.margins(_GUARANTEED, limits),
                f"A margin of error must hold for every density of smoothness {_GUARANTEED} or "
                "more. Each bar shows how far it can still shrink at the best rate by itself, if "
                "the truth turns out smoother.",
                points=self.table(result),
            ),
        }

    def table(self, result: FrontResult) -> pd.DataFrame:
        return pd.DataFrame(self._limits().items(), columns=["distance", "adapts up to smoothness"])

    def summary(self, result: FrontResult) -> str:
        gain = "closes on the truth" if self.d == 1 else "gains detail"
        return (
            f"More points pay for more cells, and the estimate {gain}. "
            f"From {self.n:,} points it takes {cells(result.winner.model.levels)}, and its worst "
            f"gap from the truth is {number(result.error, 2)}."
        )

    def standing(self, result: FrontResult) -> list[Standing]:
        return [ERROR_STANDING]
