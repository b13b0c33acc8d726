"""The settings of the `rates` view, the studies that they ask for, and its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from densitylab.densities.catalogue import FAMILIES
from densitylab.errors import InputError
from densitylab.montecarlo import Stage
from densitylab.studies import rates
from densitylab.studies.rates import MAX_ATOMS, Arm, ErrorCurve, Limit, RateTrial, WideBox
from densitylab.views.base import Picture, Standing, Study
from densitylab.views.own_density import (
    FIRST_FORMULA,
    FORMULA,
    OWN_OPTION,
    MayBeOwn,
    stated_smoothness,
)
from densitylab.views.settings import DIMENSION, SEED, Choice, Setting, Whole, spell
from densitylab.views.supnorm.rates import figures
from densitylab.views.supnorm.sampled import AXIS_SMOOTHNESS, DEGREE, DENSITY, Sampled
from densitylab.views.supnorm.trends import opening
from densitylab.views.words import number

Curves = tuple[ErrorCurve, ...]

STUDIES = {
    "n": "The rate in n",
    "partitions": "Anisotropic or isotropic cells",
    "saturation": "Saturation past degree + 1",
    "constants": "Paper's constants and ours",
    "wide": "Wide and low: two regimes",
    "seminorm": "Dependence on roughness L",
    "height": "Dependence on height ‖p‖∞",
}
_SUBJECTS = {
    "partitions": ", with anisotropic or isotropic cells",
    "saturation": ", at four levels of smoothness",
    "constants": ", with the paper's constants and calibrated ones",
    "wide": ", on a box of width {width:,}",
}
_LOGARITHM_HINT = (
    "The theorem's log n stands for the logarithm of the number of cells, which can change along "
    "this axis. So the measured slope need not be the theorem's."
)
_HINTS = {
    "partitions": "Theory sees a gap when one axis is rougher than another, and below degree + 1.",
    "seminorm": _LOGARITHM_HINT,
    "height": _LOGARITHM_HINT,
}
_RIPPLED = ("wide", "seminorm", "height")
_SATURATION_SMOOTHNESS = (0.5, 1.5, 2.5, 3.5)
_DIMENSIONS = {"partitions": Whole(2, 3), "wide": Whole(1, 1), "height": Whole(1, 1)}
_VARIED = {"seminorm": "L", "height": "‖p‖∞"}


@dataclass(frozen=True, kw_only=True)
class Rates(MayBeOwn[Curves], Study[Curves]):
    address = "rates"
    title = "How fast the error falls"
    source = (
        "Maillard (2022), Theorems 5 and 6. With $\\beta$ the harmonic mean of the smoothness "
        "along the axes and $L$ a geometric mean of the Hölder seminorms, the estimator has this "
        "risk without being told either, provided that no $\\beta_i$ exceeds the degree plus 1. "
        "Theorem 6 says that, over all densities with that $\\beta$, $L$ and height, no estimator "
        "does better for large $n$. One density may be easier than the worst.\n\n"
        "The second term is the larger exactly when it exceeds $\\|p^*\\|_\\infty$. It describes "
        "samples so thin that the zero function does as well. The theorem also needs "
        "$L^{d/\\beta} \\le n/\\log n$, and its line is drawn only there. The last term "
        "is in its proof but not in its statement, and the line leaves it out."
    )
    equation = (
        r"\mathbb E\|\hat p - p^*\|_\infty \le C \max\bigg\{"
        r" \|p^*\|_\infty^{\frac{\beta}{2\beta+d}}"
        r" L^{\frac{d}{2\beta+d}} \Big(\frac{\log n}{n}\Big)^{\frac{\beta}{2\beta+d}},\;\allowbreak"
        r" L^{\frac{d}{\beta+d}} \Big(\frac{\log n}{n}\Big)^{\frac{\beta}{\beta+d}} \bigg\}"
        r" + \frac{c}{\sqrt n}"
    )

    study: str = Setting("Study", Choice(STUDIES), "Which of the claims to test.").default("n")
    d: int = DIMENSION.default(1, kind=lambda view: _DIMENSIONS.get(view.study, Whole(1, 3)))
    density: str = DENSITY.default(
        "lacunary",
        kind=Choice(OWN_OPTION | {k: f.title for k, f in FAMILIES.items() if f.follows_smoothness}),
        help="The density that the samples are drawn from. Each has exactly the chosen smoothness, "
        "but that of your own is what you state.",
    )
    formula: str = FORMULA.default(FIRST_FORMULA)
    smoothness: tuple[float, ...] = AXIS_SMOOTHNESS.default((0.5, 1.5))
    seed: int = SEED.default(0)
    degree: int = DEGREE.default(1, kind=lambda view: Whole(0, 4 - view.d))
    constants: str = Sampled.settings()["constants"].default("calibrated")
    first: int = Setting(
        "Smallest n, as a power of ten", Whole(2, 8), "Where the curves begin."
    ).default(3)
    last: int = Setting(
        "Largest n, as a power of ten",
        lambda view: Whole(4 if view.study in _RIPPLED else view.first + 2, 14),
        "Only the counts in small boxes are drawn, so even 10¹⁴ points are quick. The studies of "
        "roughness and height use this n alone.",
    ).default(10)
    doublings: int = Setting(
        "Width, as a power of two",
        Whole(0, 10),
        "The same waves, continued over a wider interval, and lowered to keep their area at 1.",
    ).default(10)
    samples: int = Setting(
        "Samples at each point",
        Whole(2, 50, log=True),
        "More give steadier means, and take longer.",
    ).default(10)

    @property
    def is_own(self) -> bool:
        return super().is_own and self.study not in _RIPPLED

    def unused(self) -> set[str]:
        idle = {
            "density": self.study in _RIPPLED,
            "smoothness": self.study == "saturation",
            "constants": self.study == "constants",
            "last": self.study == "constants",
            "first": self.study in _RIPPLED,
            "doublings": self.study != "wide",
        }
        return super().unused() | {name for name, is_idle in idle.items() if is_idle}

    def _decades(self) -> tuple[int, int]:
        """The second regime lies at the smallest n, and the paper's constants need the largest."""
        return (
            2 if self.study == "wide" else self.first,
            14 if self.study == "constants" else self.last,
        )

    def _arms(self) -> list[Arm]:
        if self.is_own and self.study == "saturation":
            raise InputError(
                "The study of saturation needs one density at four levels of smoothness, and a "
                "formula has only one. Choose another study, or another true density."
            )
        betas = self.smoothness * (self.d // len(self.smoothness))
        family = "lacunary" if self.study in _RIPPLED else self.density
        truth = WideBox(family, betas, width=2**self.doublings if self.study == "wide" else 1)
        if self.is_own:
            truth = replace(truth, formula=self.formula)
        first, last = self._decades()
        trial = RateTrial(truth, 10**last, self.degree, self.constants)
        if self.study == "seminorm":
            return [rates.against_seminorm(trial)]
        if self.study == "height":
            return [rates.against_height(trial)]
        trials = {
            "partitions": {"anisotropic": trial, "isotropic": replace(trial, isotropic=True)},
            "constants": {
                "calibrated": replace(trial, constants="calibrated"),
                "paper's": replace(trial, constants="paper"),
            },
            "saturation": {
                f"β = {number(beta)}": replace(trial, truth=WideBox(family, (beta,) * self.d))
                for beta in _SATURATION_SMOOTHNESS
            },
        }.get(self.study, {"estimator": trial})
        sizes = rates.sample_sizes(first, last, self.d)
        return [rates.against_n(name, each, sizes) for name, each in trials.items()]

    def stages(self) -> Iterator[Stage[Curves]]:
        for curves, done in rates.run_study(self._arms(), samples=self.samples, seed=self.seed):
            yield Stage(curves, done)

    def figures(self, result: Curves) -> dict[str, Picture]:
        first, last = self._decades()
        across = figures.Across(self.study, 10.0**first, 10.0**last)
        constants = "paper's" if self.constants == "paper" else "calibrated"
        label = "" if self.study == "constants" else f" ({constants} constants)"
        if len(result) == 1:
            lines = "The theorems give no constants, so their lines are scaled to touch the marks."
        else:
            lines = "Thin lines have the slopes that theory gives, and are scaled to the marks."
        if any(point.limit for curve in result for point in curve.points):
            lines = f"Hollow marks are left out of the measured slope. {lines}"
        subject = _SUBJECTS.get(self.study, "").format(width=2**self.doublings)
        errors = Picture(
            f"Sup-norm error against {across.title}{subject}{label}",
            figures.errors(result, across),
            "Marks are mean errors, and a band runs from the 10% to the 90% quantile. " + lines,
            _HINTS.get(self.study, ""),
            figures.error_points(result, across),
        )
        if self.study == "saturation":
            beside = Picture(
                "The error's slope against smoothness",
                figures.slopes(result, self.degree, self.d),
                "Marks are measured slopes against n / log n, with 95% intervals. The solid line "
                f"is Theorem 5 at degree {self.degree}, which gains nothing from smoothness past "
                f"{self.degree + 1}. The dotted line is Theorem 6.",
                "Change the degree to move the bend.",
            )
        else:
            zero_wins = any(point.levels is None for curve in result for point in curve.points)
            beside = Picture(
                "The cells that the estimator chose",
                figures.levels(result, across),
                "Each mark is the commonest choice over the samples. Cells of level j have side "
                "2⁻ʲ, so each level halves them."
                + (" The zero function has no mark." if zero_wins else ""),
            )
        return {"errors": errors, "beside": beside}

    def table(self, result: Curves) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "curve": curve.name,
                "n": point.n,
                "L": point.usable.mean_seminorm,
                "height": point.usable.height,
                "samples": len(point.errors),
                "mean error": point.mean,
                "mean error s.e.": point.standard_error,
                "Theorem 5 with C = 1": point.upper_rate,
                "regime": 2 if point.second_regime else 1,
                "Theorem 6 with C = 1": point.lower_rate,
                "levels": spell(point.levels or ()),
                "left out because": str(point.limit or ""),
            }
            for curve in result
            for point in curve.points
        )

    def summary(self, result: Curves) -> str:
        if not all(curve.points for curve in result):
            return "Not every curve has its first sample yet."
        if self.study in _VARIED:
            said = _at_one_size(self.study, result[0])
        elif len(result) == 1:
            said = _single(result[0], self.degree)
        else:
            said = _several(self.study, result, self.degree)
        limits = _limits(result, _VARIED.get(self.study, "n"))
        return " ".join([opening(self.study, result), said, *limits])

    def notes(self, result: Curves) -> list[str]:
        if not self.is_own:
            return []
        return [f"The true density is {self.own_label()}.", stated_smoothness(self.smoothness)]

    def standing(self, result: Curves) -> list[Standing]:
        paper = self.constants == "paper" and self.study != "constants"
        return [
            Standing(
                "Errors and slopes",
                "Monte Carlo",
                f"Means of up to {self.samples} samples, each one exact multinomial draw. Slopes "
                "in n are taken against n / log n. Their 95% intervals come from the scatter about "
                "the line, and do not cover the bias of a finite range.",
            ),
            Standing(
                "Theorems 5 and 6",
                "rate only",
                "Their constants are unknown. A whole β is read as a Lipschitz derivative of order "
                "β − 1, and seminorms are computed numerically on the box, not on all of space.",
            ),
            Standing(
                "Estimator",
                "numerical" if paper else "calibrated",
                ("With (11), (14), (17) and a = 3. " if paper else "No theorem covers ours. ")
                + "It runs on the box mapped to the unit cube, with one fit per partition. To keep "
                f"a sample within {MAX_ATOMS:,} counts, each axis offers levels up to one past "
                "that of Theorem 5's proof, or 2. A point is hollow if half its winners reach "
                "that cap.",
            ),
        ]


def _signed(value: float) -> str:
    return f"{value:.3f}".replace("-", "−")


def _slope(curve: ErrorCurve) -> str:
    slope = curve.slope
    return f"{_signed(slope.value)} ± {slope.margin:.3f}" if slope else "unknown (too few points)"


def _ends(values: Sequence[float]) -> list[str]:
    """The least and the largest, or one number if they are written alike."""
    return list(dict.fromkeys(number(end, 2) for end in (min(values), max(values))))


def _at_one_size(study: str, curve: ErrorCurve) -> str:
    if study == "seminorm":
        held = "a height of " + " to ".join(_ends([p.usable.height for p in curve.points]))
    else:
        held = "L = " + " to ".join(_ends([p.usable.mean_seminorm for p in curve.points]))
    return (
        f"At n = {number(curve.points[0].n)} and {held}, the slope of the error against "
        f"{_VARIED[study]} is {_slope(curve)}, {_theory(curve)}."
    )


def _theory(curve: ErrorCurve) -> str:
    regime = " in its first regime" if any(p.second_regime for p in curve.points) else ""
    return f"where Theorem 5 gives {_signed(curve.exponent)}{regime}"


def _single(curve: ErrorCurve, degree: int) -> str:
    first, last = curve.points[0], curve.points[-1]
    said = (
        f"From n = {number(first.n)} to {number(last.n)} the error goes from "
        f"{number(first.mean, 2)} to {number(last.mean, 2)}. Its slope against n / log n is "
        f"{_slope(curve)}, {_theory(curve)}."
    )
    if thin := [point for point in curve.points if point.second_regime]:
        said += (
            f" Up to n = {number(thin[-1].n, 2)} the theorem is in its second regime, where its "
            "rate exceeds the density's height."
        )
    if first.true.smoothness != first.usable.smoothness:
        said += (
            f" {_saturation(degree)} With all of it, Theorem 6 gives "
            f"{_signed(-first.true.exponent)}."
        )
    return said


def _saturation(degree: int) -> str:
    return f"At degree {degree}, Theorem 5 counts smoothness only up to {degree + 1}."


def _several(study: str, curves: Sequence[ErrorCurve], degree: int) -> str:
    *others, final = (
        f"{_slope(curve)} ({curve.name}; theory {_signed(curve.exponent)})" for curve in curves
    )
    said = f"Against n / log n, the slopes are {', '.join(others)} and {final}."
    if study == "saturation":
        return f"{said} {_saturation(degree)}"
    first, second = curves
    if study == "partitions" and len(set(first.points[0].usable.smoothness)) == 1:
        said += f" Theory sees no gap, since degree {degree} uses the same smoothness on each axis."
    means = {point.n: point.mean for point in first.points}
    for point in [point for point in second.points if point.n in means][-1:]:
        said += (
            f" At n = {number(point.n)} the {second.name} error is "
            f"{number(point.mean / means[point.n], 2)} times the {first.name} one."
        )
    return said


def _limits(curves: Sequence[ErrorCurve], varied: str) -> list[str]:
    """One sentence for each thing that kept points out of a slope."""
    sentences = []
    for limit in Limit:
        hollow = [point for curve in curves for point in curve.points if point.limit is limit]
        if not hollow:
            continue
        ends = _ends([point.n if varied == "n" else point.x for point in hollow])
        marks = "One mark is" if len(hollow) == 1 else f"{len(hollow)} marks are"
        where = f"{'at' if len(ends) == 1 else 'between'} {varied} = {' and '.join(ends)}"
        sentences.append(f"{marks} hollow, {where}, because {limit}.")
    return sentences
