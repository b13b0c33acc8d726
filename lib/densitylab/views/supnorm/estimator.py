"""The `estimator` view: the estimate against the truth, and where its error comes from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.densities.catalogue import FAMILIES
from densitylab.supnorm.fit import select
from densitylab.supnorm.split import ErrorSplit, split_error
from densitylab.views.base import Picture, Standing
from densitylab.views.kinds import Choice, Flag, Number
from densitylab.views.settings import Setting
from densitylab.views.supnorm import estimator_figures as figures
from densitylab.views.supnorm.sampled import AXIS_SMOOTHNESS, ERROR_STANDING, Sampled
from densitylab.views.words import COORDINATES, cells, number, vector


class EstimatorResult(NamedTuple):
    split: ErrorSplit
    levels: tuple[int, ...] | None
    delta: float


@dataclass(frozen=True, kw_only=True)
class Estimator(Sampled[EstimatorResult]):
    address = "estimator"
    title = "The estimate against the truth"
    source = (
        "Maillard (2022), Theorems 1 and 3. The sup-norm error is the largest vertical gap between "
        "estimate $\\hat p$ and truth $p^*$: one bad spot is enough. The theorems bound it by a "
        "multiple of the best approximation on a partition, plus a noise term that grows as cells "
        "shrink.\n\n"
        "Here $\\bar p$ is the same fit to the *true* masses of the windows, as if the sample were "
        "endless. Its error is the approximation, and the rest is noise. The two add up at every "
        "point, but their peaks lie in different places, so their sup-norms add up to more than "
        "the error."
    )
    formula = (
        r"\hat p - p^* = \underbrace{(\bar p - p^*)}_{\text{approximation}} + "
        r"\underbrace{(\hat p - \bar p)}_{\text{noise}}, \qquad "
        r"\|\hat p - p^*\|_\infty = \sup_x |\hat p(x) - p^*(x)|"
    )

    smoothness: tuple[float, ...] = AXIS_SMOOTHNESS.default((0.75,))
    style: str = Setting(
        "Draw as",
        Choice({"heatmaps": "Heatmaps", "surface": "Surface"}),
        "Flat maps of truth, estimate and error, or one surface that you can turn.",
        display_only=True,
    ).default("heatmaps")
    through_worst: bool = Setting(
        "Cut through the worst point",
        Flag(),
        "Turn this off to place the cross-section, and in d = 3 the slice, yourself.",
        display_only=True,
    ).default(True)
    section: float = Setting(
        "Cross-section at x₂",
        Number(0, 1, 0.05),
        "The line that the curves follow.",
        display_only=True,
    ).default(0.5)
    position: float = Setting(
        "Slice at x₃", Number(0, 1, 0.05), "Where the cube is cut.", display_only=True
    ).default(0.5)

    def unused(self) -> set[str]:
        placed = ["section", "position"]
        idle = placed if self.through_worst else placed[self.d - 1 :]
        return super().unused() | {*idle, *(["style", "through_worst"] if self.d == 1 else [])}

    def run(self) -> EstimatorResult:
        truth = self.truth()
        sample = truth.sample(self.n, rng=self.seed)
        winner = select(sample, self.n, self.degrees(), self.constants, self.penalty)
        levels = None if winner.model.is_zero else winner.model.levels
        return EstimatorResult(split_error(winner, truth), levels, winner.delta)

    def _cut(self, split: ErrorSplit) -> tuple[float, ...]:
        """The coordinates after the first that the curves are drawn at."""
        return (
            split.error.point[1:]
            if self.through_worst
            else (self.section, self.position)[: self.d - 1]
        )

    def figures(self, result: EstimatorResult) -> dict[str, Picture]:
        split, cut, pictures = result.split, self._cut(result.split), {}
        places = [f"{name} = {number(x, 2)}" for name, x in zip(COORDINATES[1:], cut, strict=False)]
        about = FAMILIES[self.density].description
        if self.d > 1:
            flat = self.style == "heatmaps"
            pictures["overview"] = Picture(
                ("Truth, estimate and error" if flat else "The estimate, under the truth's mesh")
                + "".join(f", at {place}" for place in places[1:])
                + f" ({self.constants_label()})",
                figures.heatmaps(split, cut) if flat else figures.surface(split, cut),
                (
                    "The dotted line is the cross-section drawn below. "
                    if flat
                    else "Drag to turn it. "
                )
                + about,
            )
        pictures["curves"] = Picture(
            f"Cross-section at {', '.join(places)}"
            if cut
            else f"Estimate and truth, with the error beneath ({self.constants_label()})",
            figures.curves(split, cut),
            "The error is the estimate less the truth. Its dashed part would remain with an "
            "endless sample on these cells, and the gap between the two is noise. "
            + about
            * (self.d == 1),
        )
        pictures["split"] = Picture(
            "The error's two parts",
            figures.bars(split),
            "Finer cells would shrink the approximation and swell the noise.",
        )
        return pictures

    def table(self, result: EstimatorResult) -> pd.DataFrame:
        cut = self._cut(result.split)
        x, fields = figures.cross_section(result.split, cut)
        place = {f"x{axis}": value for axis, value in enumerate([x, *cut], 1)}
        return pd.DataFrame(place | fields._asdict())

    def summary(self, result: EstimatorResult) -> str:
        split = result.split
        error, where = number(split.error.size), vector(np.round(split.error.point, 3).tolist())
        if result.levels is None:
            return (
                f"With the paper's constants and n = {self.n:,}, the zero function wins, because "
                f"every partition's penalty is too high. Its error is the truth's height, {error}."
            )
        there = split.on_grid([np.array([x]) for x in split.error.point])
        return (
            f"From {self.n:,} points, on {cells(result.levels)}, the estimate is at worst about "
            f"{error} from the truth, whose height is {number(split.truth.height)}. The worst "
            f"point is x = {where}. There the error is {number(there.error.item())}: approximation "
            f"gives {number(there.approximation.item())} and noise {number(there.noise.item())}."
            f"{self.jump_warning()}"
        )

    def standing(self, result: EstimatorResult) -> list[Standing]:
        return [*self.estimator_standing(result.delta), ERROR_STANDING]
