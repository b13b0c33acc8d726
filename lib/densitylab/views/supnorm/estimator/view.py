"""The settings of the `estimator` view, and its words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.densities.catalogue import FAMILIES
from densitylab.studies.error_split import ErrorSplit, split_error
from densitylab.views.base import Picture, Standing
from densitylab.views.settings import Choice, Flag, Number, PerAxis, Setting
from densitylab.views.supnorm.estimator import figures
from densitylab.views.supnorm.sampled import AXIS_SMOOTHNESS, ERROR_STANDING, ZERO_FUNCTION, Sampled
from densitylab.views.words import COORDINATES, cells, number

_BY_HAND = "A point on a cell's edge belongs to the cell above it, so the last digits matter."


class EstimatorResult(NamedTuple):
    split: ErrorSplit
    levels: tuple[int, ...] | None
    """None if the zero function won."""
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
        "point, but their peaks may lie in different places, so their sup-norms can add up to "
        "more than the error."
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
    eye: tuple[float, ...] = Setting(
        "Camera",
        PerAxis(Number(-1000, 1000), 3, may_be_empty=True),
        "The point from which the surface is seen, as Plotly's scene.camera.eye gives it.",
        display_only=True,
        picked=True,
    ).default(())

    def unused(self) -> set[str]:
        placed = ["section", "position"]
        idle = super().unused() | set(placed if self.through_worst else placed[self.d - 1 :])
        if self.d == 1:
            return idle | {"style", "through_worst", "eye"}
        return idle if self.style == "surface" else idle | {"eye"}

    def run(self) -> EstimatorResult:
        truth = self.truth()
        sample = truth.sample(self.n, rng=self.seed)
        winner = self.winner(sample)
        levels = None if winner.model.is_zero else winner.model.levels
        return EstimatorResult(split_error(winner, truth), levels, winner.delta)

    def _cut(self, split: ErrorSplit) -> tuple[float, ...]:
        """The coordinates after the first that the curves are drawn at."""
        if self.through_worst:
            return split.error.point[1:]
        return (self.section, self.position)[: self.d - 1]

    def _places(self, split: ErrorSplit) -> list[str]:
        """The cut in words, with the digits that lead back to it."""
        cut = split.worst_point[1:] if self.through_worst else self._cut(split)
        return [f"{name} = {_in_full(x)}" for name, x in zip(COORDINATES[1:], cut, strict=False)]

    def own_figures(self, result: EstimatorResult) -> dict[str, Picture]:
        pictures = {"overview": self._overview(result)} if self.d > 1 else {}
        return pictures | {"curves": self._curves(result), "split": self._bars(result)}

    def _overview(self, result: EstimatorResult) -> Picture:
        split, cut = result.split, self._cut(result.split)
        line, *plane = self._places(split)
        ending = "".join(f", at {place}" for place in plane) + f" ({self.constants_label()})"
        about, called = FAMILIES[self.density].description, _called(result)
        if self.style == "surface":
            return Picture(
                f"{called.capitalize()} and the truth's mesh{ending}",
                figures.surface(split, cut, self.eye),
                "Surface and mesh take the highest value in each square of a fine grid, so no "
                f"peak is lost. {self.truth_label()}",
                f"{about} Drag to turn it.",
            )
        return Picture(
            f"The truth, {called} and its error{ending}",
            figures.heatmaps(split, cut),
            "The error is the estimate less the truth. Each pixel shows its value furthest from "
            f"0, so no peak is lost. The dotted line is {line}. {self.truth_label()}",
            f"{about} The cross-section follows the dotted line.",
        )

    def _curves(self, result: EstimatorResult) -> Picture:
        split, places = result.split, self._places(result.split)
        along = f", along {', '.join(places)}" if places else ""
        if result.levels is None:
            reading = f"{ZERO_FUNCTION} So its error is minus the truth."
        else:
            reading = (
                "The error is the estimate less the truth. Its dashed part, the approximation, "
                "would remain with an endless sample on these cells. The rest is noise."
            )
        return Picture(
            f"The truth, {_called(result)} and its error{along} ({self.constants_label()})",
            figures.curves(split, self._cut(split)),
            f"{reading} {self.truth_label()}",
            _BY_HAND if places else FAMILIES[self.density].description,
        )

    def _bars(self, result: EstimatorResult) -> Picture:
        if result.levels is None:
            reading = "The zero function ignores the sample, so none of its error is noise."
        else:
            reading = (
                "The whole error and its two parts, each at its own worst point. So the parts "
                "need not add up."
            )
        return Picture("The largest errors", figures.bars(result.split), reading)

    def table(self, result: EstimatorResult) -> pd.DataFrame:
        cut = self._cut(result.split)
        x, fields = figures.cross_section(result.split, cut)
        place = {f"x{axis}": value for axis, value in enumerate([x, *cut], 1)}
        return pd.DataFrame(place | fields._asdict())

    def summary(self, result: EstimatorResult) -> str:
        split, error = result.split, number(result.split.error.size)
        if result.levels is None:
            return (
                f"With the {self.constants_label()} and n = {self.n:,}, the zero function wins, "
                "because every partition's penalty is too high. Its error is the truth's height, "
                f"{error}."
            )
        where = ", ".join(map(_in_full, split.worst_point))
        where = where if self.d == 1 else f"({where})"
        side = ", just below a cell's edge" if split.is_below_an_edge else ""
        return (
            f"From {self.n:,} points, on {cells(result.levels)}, the estimate is at worst about "
            f"{error} from the truth, whose height is {number(split.truth.height)}. The worst "
            f"point is x = {where}{side}. Each at its own worst point, approximation reaches "
            f"{number(split.approximation.size)} and noise {number(split.noise.size)}."
            f"{self.jump_warning()}"
        )

    def standing(self, result: EstimatorResult) -> list[Standing]:
        delta = None if result.levels is None else result.delta
        return [*self.estimator_standing(delta), ERROR_STANDING]


def _called(result: EstimatorResult) -> str:
    return "the zero function" if result.levels is None else "the estimate"


def _in_full(x: float) -> str:
    """A coordinate to be typed in again. One digit less could put it in the next cell."""
    return np.format_float_positional(x, trim="-")
