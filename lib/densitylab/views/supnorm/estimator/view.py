"""The settings of the `estimator` view, and its words."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.densities.truth import Truth
from densitylab.margins import band
from densitylab.studies.error_split import ErrorSplit, split_averaged_error, split_error
from densitylab.studies.honest_band import CheckedBand, check_band
from densitylab.supnorm.fit import SupNormFit, fit_supnorm
from densitylab.supnorm.piecewise import Piecewise
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.codec import result_key
from densitylab.views.margins import BAND_STANDING, band_name
from densitylab.views.settings import Choice, Flag, Number, PerAxis, Setting
from densitylab.views.supnorm.estimator import figures
from densitylab.views.supnorm.sampled import AXIS_SMOOTHNESS, ERROR_STANDING, ZERO_FUNCTION, Sampled
from densitylab.views.variation import Resampled
from densitylab.views.words import COORDINATES, cells, number

_BY_HAND = "A point on a cell's edge belongs to the cell above it, so the last digits matter."
_BAND_READINGS = {
    "means": "The band is ours. It bounds the truth's mean on each cell, so the truth itself may "
    "leave it. Below, the error is the estimate less the truth.",
    "density": "The band is ours. If the promise is true, it bounds the truth at every point. "
    "Below, the error is the estimate less the truth.",
}
_CLEARLY = 2
"""One part of the error is called the main one if it is this many times the other."""
_GRIP = 0.9
"""Where along the cut its handle sits, clear of the middle of the map."""
_AVERAGED = Standing(
    "Averaged estimate",
    "calibrated",
    "Our extension: it is not in the paper, and no theorem covers it. Fits are averaged over "
    "shifts of a partition, and duels choose their width. Its constants come from simulations at "
    "degree 2. Its approximation is that of the same smoother, at this width, on the true masses.",
)


class EstimatorResult(NamedTuple):
    split: ErrorSplit
    levels: tuple[int, ...] | None
    """None if the zero function won, or the estimate is averaged."""
    delta: float | None
    widths: tuple[float, ...] | None = None
    """The sides of the cells of an averaged estimate."""
    notes: tuple[str, ...] = ()
    band: CheckedBand | None = None

    @property
    def is_zero(self) -> bool:
        return self.levels is None and self.widths is None


@dataclass(frozen=True, kw_only=True)
class Estimator(Resampled[EstimatorResult], Sampled[EstimatorResult]):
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
        "more than the error.\n\n"
        "The band is ours. A sample bounds the truth's mean over a cell, but a spike too thin to "
        "be sampled may hide anywhere. To bound the density itself you must promise a smoothness, "
        "and the promise then sets the width. The estimate adapts to a smoother truth, and no "
        "honest band can."
    )
    equation = (
        r"\hat p - p^* = \underbrace{(\bar p - p^*)}_{\text{approximation}} + "
        r"\underbrace{(\hat p - \bar p)}_{\text{noise}}, \qquad "
        r"\|\hat p - p^*\|_\infty = \sup_x |\hat p(x) - p^*(x)|"
    )

    smoothness: tuple[float, ...] = AXIS_SMOOTHNESS.default((0.75,))
    method: str = Setting(
        "Method",
        Choice({"partition": "Paper's", "averaged": "Averaged (ours)"}),
        "The paper's estimator fits a polynomial on each cell of one partition. The averaged one "
        "is our extension, with no theorem: it averages such fits over shifts of the cells, so it "
        "is smooth. It was tuned at degree 2.",
    ).default("partition")
    band: str = Setting(
        "95% band",
        Choice({"no": "None", "means": "Means", "density": "Density"}),
        "A band for the truth's mean on each cell needs no assumption. One for the density itself "
        "needs a promise of how smooth it is.",
        called="band",
    ).default("no")
    promised: float = Setting(
        "Promised smoothness r",
        Number(0.25, 1, 0.25),
        "You promise that the density differs by at most L × distance^r between any two points.",
        called="promised r",
    ).default(0.5)
    L: float = Setting(
        "Promised constant L",
        Number(0.1, 1000, log=True),
        "The L of that promise. A larger one allows steeper densities, and widens the band.",
    ).default(5.0)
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
        if self.method == "averaged":
            idle.add("constants")
        if self.band != "density":
            idle |= {"promised", "L"}
        if self.d == 1:
            return idle | {"style", "through_worst", "eye"}
        return idle if self.style == "surface" else idle | {"eye"}

    def run(self) -> EstimatorResult:
        truth = self.truth()
        sample = truth.sample(self.n, rng=self.seed)
        result = self._fitted(sample, truth)
        if self.band == "no":
            return result
        cube = [(0, 1)] * self.d
        if self.band == "means":
            found = band(sample, support=cube, levels=result.levels)
        else:
            found = band(sample, support=cube, smoothness=self.promised, constant=self.L)
        return result._replace(band=check_band(found, truth))

    def _fitted(self, sample: Floats, truth: Truth) -> EstimatorResult:
        if self.method == "averaged":
            fit = self._averaged(sample)
            split = split_averaged_error(fit.candidate.function, self.degrees(), truth)
            return EstimatorResult(split, None, None, fit.widths, fit.notes)
        winner = self.tournament(sample).winner()
        if winner.model.is_zero:
            return EstimatorResult(split_error(winner, truth), None, None)
        return EstimatorResult(split_error(winner, truth), winner.model.levels, winner.delta)

    def _averaged(self, sample: Floats) -> SupNormFit:
        cube, scale = [(0, 1)] * self.d, self.penalty
        return fit_supnorm(
            sample, method="averaged", degree=self.degree, support=cube, penalty_scale=scale
        )

    def _estimate(self) -> Piecewise:
        """The fit alone, with no search for its errors."""
        sample = self.truth().sample(self.n, rng=self.seed)
        if self.method == "averaged":
            return self._averaged(sample).candidate.function
        return self.tournament(sample).winner().function

    def constants_label(self) -> str:
        if self.method == "averaged":
            return f"our extension, with no theorem{self.penalty_label()}"
        return super().constants_label()

    def aligned(self, pinned: Self, result: EstimatorResult) -> Self:
        """Two cross-sections compare only along one line: that through the present worst point."""
        if self.d == 1 or pinned.d != self.d or not (self.through_worst and pinned.through_worst):
            return pinned
        if result_key(pinned) == result_key(self):
            return pinned
        section, *rest = self._cut(result.split)
        position = rest[0] if rest else pinned.position
        return replace(pinned, through_worst=False, section=section, position=position)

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
        about, called = self.description(), _called(result)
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
            handle=self._handle(split),
        )

    def _handle(self, split: ErrorSplit) -> Handle:
        also: dict[str, object] = {"through_worst": False}
        if self.d == 3:
            also["position"] = split.worst_point[2] if self.through_worst else self.position
        return Handle("the dotted line", (_GRIP, self._cut(split)[0]), upward="section", also=also)

    def _curves(self, result: EstimatorResult) -> Picture:
        split, places = result.split, self._places(result.split)
        earlier = self.earlier_fits(Estimator._estimate)
        along = f", along {', '.join(places)}" if places else ""
        if result.is_zero:
            reading = f"{ZERO_FUNCTION} So its error is minus the truth."
        elif result.band:
            reading = _BAND_READINGS[self.band]
        else:
            reading = (
                "The error is the estimate less the truth. Its dashed part, the approximation, "
                "would remain with an endless sample on these cells. The rest is noise."
            )
        return Picture(
            f"The truth, {_called(result)} and its error{along} ({self.constants_label()})",
            figures.curves(split, self._cut(split), earlier, result.band),
            f"{reading} {self.truth_label()}",
            _BY_HAND if places and result.levels else self.description(),
        )

    def _bars(self, result: EstimatorResult) -> Picture:
        if result.is_zero:
            reading = "The zero function ignores the sample, so none of its error is noise."
        else:
            reading = (
                "The whole error and its two parts, each at its own worst point. So the parts "
                "need not add up."
            )
        if result.band and self.band == "density":
            reading = "The largest error, and half of the band's largest width."
            return Picture(
                "Error and band", figures.bars_with_band(result.split, result.band), reading
            )
        return Picture("The largest errors", figures.bars(result.split), reading)

    def table(self, result: EstimatorResult) -> pd.DataFrame:
        cut = self._cut(result.split)
        x, fields = figures.cross_section(result.split, cut)
        place = {f"x{axis}": value for axis, value in enumerate([x, *cut], 1)}
        columns = {name: np.where(abs(y) < 1e-12, 0, y) for name, y in fields._asdict().items()}
        if result.band:
            bounds = result.band.band.on_grid([x, *np.reshape(cut, (-1, 1))])
            columns["band lower"], columns["band upper"] = (each.ravel() for each in bounds)
        return pd.DataFrame(place | columns)

    def own_notes(self, result: EstimatorResult) -> list[str]:
        return list(result.notes)

    def caveats(self, result: EstimatorResult) -> list[str]:
        needed = result.band.least_constant if result.band else 0
        if needed <= self.L:
            return []
        if math.isinf(needed):
            fault = f"This truth is rougher than the promised r = {number(self.promised)}"
        else:
            fault = f"This truth needs an L of at least {number(needed)}, more than was promised"
        return [f"{fault}, so the band has no guarantee."]

    def _about_the_band(self, checked: CheckedBand, error: str) -> str:
        if self.band == "means":
            point = "With no assumption, a sample bounds only the truth's mean over each cell."
            subject = "every one of those means" if checked.holds else "one of those means"
        else:
            point = (
                "The estimate adapts to the truth's smoothness, but the band follows the promise."
            )
            subject = "the truth"
        return (
            f"{point} From {self.n:,} points, the {band_name(checked.band)} has "
            f"{cells(checked.band.levels)}, reaches up to {number(checked.margin)} from its "
            f"middle, and {'holds' if checked.holds else 'misses'} {subject}. The estimate is "
            f"at worst about {error} from the truth."
        )

    def summary(self, result: EstimatorResult) -> str:
        split, error = result.split, number(result.split.error.size)
        if result.band and not result.is_zero:
            return self._about_the_band(result.band, error)
        if result.is_zero:
            return (
                "The estimate is 0 everywhere: the zero function wins, because every partition's "
                f"penalty is too high. With the {self.constants_label()} and n = {self.n:,}, its "
                f"error is the truth's height, {error}."
            )
        where = ", ".join(map(_in_full, split.worst_point))
        where = where if self.d == 1 else f"({where})"
        if result.levels is None:
            sides = " × ".join(number(side, 2) for side in result.widths or ())
            fitted, side = f"on shifted cells of width {sides}", ""
        else:
            fitted = f"on {cells(result.levels)}"
            side = ", just below a cell's edge" if split.is_below_an_edge else ""
        return (
            f"{self._point(result)} From {self.n:,} points, {fitted}, it is at worst about {error} "
            f"from the truth, at x = {where}{side}. Taken separately, approximation reaches "
            f"{number(split.approximation.size)} and noise {number(split.noise.size)}."
        )

    def _point(self, result: EstimatorResult) -> str:
        """Why this estimate misses the truth."""
        approximation, noise = result.split.approximation.size, result.split.noise.size
        called = _called(result).capitalize()
        if self.density == "jump":
            smooth = f"{called} is smooth, so its error at the jump cannot vanish as n grows."
            return smooth if self.method == "averaged" else self.jump_warning()
        if approximation > _CLEARLY * noise:
            return f"{called} errs mainly because its cells are too wide to follow the truth."
        if noise > _CLEARLY * approximation:
            return f"{called} errs mainly because it follows the noise in the sample."
        return f"{called} errs both because its cells are wide and because the sample is noisy."

    def standing(self, result: EstimatorResult) -> list[Standing]:
        fit = [_AVERAGED] if self.method == "averaged" else self.estimator_standing(result.delta)
        return [*fit, ERROR_STANDING, *([BAND_STANDING] if result.band else [])]


def _called(result: EstimatorResult) -> str:
    if result.is_zero:
        return "the zero function"
    return "the estimate" if result.widths is None else "our averaged estimate"


def _in_full(x: float) -> str:
    """A coordinate to be typed in again. One digit less could put it in the next cell."""
    return np.format_float_positional(x, trim="-")
