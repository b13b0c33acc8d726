"""The settings of the `coverage` view, and its words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from densitylab.densities.catalogue import ROUGHEST_CASCADE
from densitylab.densities.truth import Truth
from densitylab.montecarlo import Stage
from densitylab.studies import growth
from densitylab.studies.baselines import Baseline
from densitylab.studies.coverage import KEPT_TRIALS, Repeats, Summary, repeat_jobs, repeats
from densitylab.views.base import Picture, Simulation, Standing
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SAMPLES,
    SMOOTHNESS,
    Choice,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.wasserstein.baselines import baseline_bars, baseline_standing, free_sentence
from densitylab.views.wasserstein.coverage import figures
from densitylab.views.wasserstein.stated import NAMES, RADIUS, WAVELET, Stated, advice
from densitylab.views.words import number, percent
from densitylab.wasserstein.distances import embedding
from densitylab.wavelets.basis import MAX_DIMENSION

_CLEAR_RATIO, _CLOSE_EXPONENTS = 1.1, 0.05


class CoverageResult(NamedTuple):
    """Repeats for each truth, or else the growth with n for each loss."""

    arms: tuple[Repeats, ...] = ()
    losses: tuple[growth.Growth, ...] = ()


def _keeps_up(loss: growth.Growth) -> str:
    of_radius, of_loss = loss.surrogate[growth.SMOOTHEST].exponents()
    return "keeps up with" if of_radius >= of_loss - _CLOSE_EXPONENTS else "falls behind"


@dataclass(frozen=True, kw_only=True)
class Coverage(Stated[CoverageResult], Simulation[CoverageResult]):
    address = "coverage"
    title = "Does the set cover, and does it shrink?"
    source = (
        "Deo and Randrianarisoa, Definition 2, Theorems 1 and 4 and Remark 8. A set is *honest* if "
        "it holds the truth in at least $1-\\alpha$ of all samples, for every truth of smoothness "
        "$r$. It is *adaptive* if, without being told, it is smaller when the truth has a higher "
        "smoothness $s$.\n\n"
        "The radius cannot fall faster than the error in estimating the loss, which is the "
        "testing rate at $r$. In $H^{-1}$ with $d \\le 4$ that is $n^{-1/2}$ and never gets in the "
        "way. With $d > 4$ it ends the window, and in $L_2$ it does so at $s = 2r$ in every "
        "dimension. All rates hold up to logarithms."
    )
    equation = (
        r"\inf_{f \in \mathcal F(r)} P_f(f \in C_n) \ge 1-\alpha, \qquad "
        r"\text{radius in } H^{-t} \approx \max\Big\{ n^{-\frac{s+t}{2s+d}},\; "
        r"n^{-\frac{r+t}{2r+d/2}},\; n^{-1/2} \Big\}"
    )

    d: int = DIMENSION.default(3, kind=Whole(1, MAX_DIMENSION))
    smoothness: float = SMOOTHNESS.default(2.0, kind=Roughest(ROUGHEST_CASCADE, 8, 0.25))
    n: int = SAMPLE_SIZE.default(100_000)
    wavelet: str = WAVELET.default("haar")
    radius: str = RADIUS.default("sharp")
    study: str = Setting(
        "Study",
        Choice({"repeats": "Repeat", "growth": "Let n grow"}),
        "Draw many samples of size n, or follow the radius to n and on to 10¹² points.",
    ).default("repeats")
    samples: int = SAMPLES.default(100)

    @property
    def is_own(self) -> bool:
        """The study of growth needs a cascade at each smoothness."""
        return super().is_own and self.study == "repeats"

    def unused(self) -> set[str]:
        idle = {"samples", "delta", "density"} if self.study == "growth" else set()
        return super().unused() | idle

    def _truths(self) -> list[Truth]:
        """One as rough as the class allows, the chosen one, and for growth a very smooth one."""
        if self.is_own:
            return [self.truth(self.density, self.smoothness)]
        wanted = {max(self.r, ROUGHEST_CASCADE), self.smoothness}
        wanted |= {growth.SMOOTHEST} if self.study == "growth" else set()
        return [self.truth("cascade", s) for s in sorted(wanted)]

    def _design(self) -> growth.GrowthStudy:
        return growth.GrowthStudy(self._truths(), self.n, self.recipe(), self.radius)

    def seconds(self) -> float:
        if self.study == "growth":
            return self._design().seconds()
        jobs = repeat_jobs(self._truths(), self.n, self.recipe())
        return self.samples * sum(job.seconds for job in jobs)

    def stages(self) -> Iterator[Stage[CoverageResult]]:
        if self.study == "growth":
            return (
                Stage(CoverageResult(losses=s.result), s.done)
                for s in self._design().stages(self.seed)
            )
        found = repeats(self._truths(), self.n, self.recipe(), samples=self.samples, seed=self.seed)
        return (Stage(CoverageResult(arms=stage.result), stage.done) for stage in found)

    @property
    def slots(self) -> int:
        """How many samples are drawn one by one."""
        return min(self.samples, KEPT_TRIALS)

    def one_by_one(self, result: CoverageResult, shown: int) -> Picture:
        """The main picture, as it stands after `shown` samples."""
        return Picture(
            f"The first {self.slots} samples: does the {NAMES[self.radius]} ball reach the truth?",
            figures.one_by_one(result.arms, self.radius, shown=shown, slots=self.slots),
            "Each bar is one sample's radius, and its mark is the true loss. The ball covers if "
            "the mark is on the bar. The set is never told the truth's smoothness s.",
            points=figures.sample_points(result.arms, self.radius, shown=shown),
        )

    def figures(self, result: CoverageResult) -> dict[str, Picture]:
        if result.losses:
            return self._growth_figures(result.losses)
        table = self.table(result)
        shares = ["samples", "coverage", "coverage, from", "coverage, to"]
        medians = ["median radius", "median loss", "samples with a vacuous radius"]
        return {
            "samples": self.one_by_one(result, self.slots),
            "coverage": Picture(
                f"Coverage in {result.arms[0].summaries[self.radius].coverage.trials:,} samples",
                figures.coverages(result.arms, self.alpha),
                "The share of samples in which each ball held the truth, with 95% binomial "
                f"intervals. The dashed line is the {percent(1 - self.alpha)} that was asked for.",
                points=table[["smoothness", "method", *shares]],
            ),
            "radii": Picture(
                "The median radii beside the median loss",
                figures.medians(result.arms),
                "A radius adapts if it falls with the loss when the truth's smoothness s rises. "
                f"Each set is told only that s is at least r = {number(self.r)}. A radius is "
                "marked vacuous if it ruled nothing out in most samples.",
                points=table[["smoothness", "method", *medians]],
            ),
            "baselines": self._baselines(self._chosen(result)),
        }

    def _chosen(self, result: CoverageResult) -> Repeats:
        """The samples from the chosen truth, once there are any."""
        chosen = (arm for arm in result.arms if figures.smoothness_of(arm) == self.smoothness)
        return next(chosen, result.arms[0])

    def _w1(self, arm: Repeats) -> Baseline | None:
        """Our median radius in W₁, which is vacuous if most were."""
        recipe, found = self.recipe(), arm.summaries[self.radius]
        if (link := embedding(recipe.basis(self.d), loss=recipe.loss)) is None:
            return None
        return Baseline(link.w1(found.radius), arm.vacuous[self.radius] > found.coverage.trials / 2)

    def _baselines(self, arm: Repeats) -> Picture:
        w1 = self._w1(arm)
        picture = baseline_bars(arm.baselines, self.radius, alpha=self.alpha, w1=w1)
        ours = f"Ours is the median for {figures.name_of(arm)}."
        return picture._replace(caption=f"{ours} {picture.caption}") if w1 else picture

    def _growth_figures(self, losses: Sequence[growth.Growth]) -> dict[str, Picture]:
        pictures = {}
        for key, loss in zip(("weak", "strong"), losses, strict=True):
            if math.isinf(loss.edge):
                edge, hint = "has no edge", "Raise d above 4 to give it one."
            else:
                edge = (
                    f"ends at s = {number(loss.edge)}, where estimation overtakes testing and, in "
                    "theory, the radius stops following"
                )
                hint = ""
            pictures[key] = Picture(
                f"The {NAMES[self.radius]} radius against n, in {loss.name}",
                figures.against_n(loss),
                "Marks are median radii from real samples, hollow where most were vacuous. Thick "
                "lines are a Gaussian surrogate's radii, and thin ones its true losses. A radius "
                "adapts while it keeps up with its thin line.",
                points=self.table(CoverageResult(losses=(loss,))),
            )
            pictures[f"{key}-exponents"] = Picture(
                f"A Gaussian surrogate's slopes from n = 10⁶ to 10¹², in {loss.name}",
                figures.against_s(loss, r=self.r, d=self.d),
                f"Lines are the exponents of theory. The shaded window {edge}. Marks are fitted "
                "slopes, which stray from theory because the loss falls in steps, one per level.",
                hint,
            )
        return pictures

    def table(self, result: CoverageResult) -> pd.DataFrame:
        if result.losses:
            return pd.DataFrame(
                {"loss": loss.name, "source": source, "smoothness": s, "n": int(n)}
                | {"median radius": radius, "median loss": error}
                | {"mostly vacuous": vacuous if source == "sampled" else None}
                for loss in result.losses
                for source, curves in (("sampled", loss.sampled), ("surrogate", loss.surrogate))
                for s, curve in curves.items()
                for n, radius, error, vacuous in zip(*curve, strict=True)
            )
        return pd.DataFrame(
            {
                "smoothness": figures.smoothness_of(arm),
                "method": method,
                "samples": found.coverage.trials,
                "coverage": found.coverage.value,
                "coverage, from": found.coverage.low,
                "coverage, to": found.coverage.high,
                "median radius": found.radius,
                "median loss": found.loss,
                "radius in W₁, assuming nothing": arm.baselines.free.radius,
                "samples without a guarantee": arm.flagged[method],
                "samples with a vacuous radius": arm.vacuous[method],
            }
            for arm in result.arms
            for method, found in ((name, arm.summaries[name]) for name in NAMES)
        )

    def summary(self, result: CoverageResult) -> str:
        if result.losses:
            return self._read_growth(*result.losses)
        arm = self._chosen(result)
        if (ours := self._w1(arm)) is None:
            return f"{self._read(result)} {free_sentence(arm.baselines.free, None)}"
        return (
            f"{self._read(result)} For {figures.name_of(arm)} the median radius is "
            f"{number(ours.radius)} in W₁ on the unit torus. "
            f"{free_sentence(arm.baselines.free, ours.radius)}"
        )

    def notes(self, result: CoverageResult) -> list[str]:
        return self.class_notes()

    def caveats(self, result: CoverageResult) -> list[str]:
        if outside := self.outside_class(self._truths(), "a truth of this study"):
            return outside
        # With every truth in the class, only the paper's radius can lose its guarantee.
        if self.radius == "paper" and (flagged := sum(a.flagged["paper"] for a in result.arms)):
            return [
                f"In {flagged:,} of the samples the guarantee does not apply: n is too small for "
                f"the paper's radius. {advice(self, {'radius': 'honest'})}"
            ]
        return []

    def _point(self, found: Sequence[Summary]) -> str:
        """Coverage falls short if its whole interval does. The roughest truth comes first."""
        kept = all(one.coverage.high >= 1 - self.alpha for one in found)
        covers = (
            "These samples bear out the ball's promise to cover"
            if kept
            else "The ball covers less often than it promises"
        )
        if len(found) == 1:
            return f"{covers}."
        if found[0].radius > _CLEAR_RATIO * found[1].radius:
            return f"{covers}, and it shrinks by itself for the smoother truth."
        return f"{covers}, and it shrinks little or not at all for the smoother truth."

    def _read(self, result: CoverageResult) -> str:
        found = [arm.summaries[self.radius] for arm in result.arms]
        counts = " and ".join(
            f"{one.coverage.successes:,} of {one.coverage.trials:,} samples "
            f"{'from' if self.is_own else 'at'} {figures.name_of(arm)}"
            for arm, one in zip(result.arms, found, strict=True)
        )
        point = self._point(found)
        opening = (
            f"{point} The {NAMES[self.radius]} {percent(1 - self.alpha)} ball covered in {counts}"
        )
        if vacuous := sum(arm.vacuous[self.radius] for arm in result.arms):
            total = sum(one.coverage.trials for one in found)
            opening += f", but its radius was vacuous in {vacuous:,} of the {total:,}"
        if len(found) == 1:
            return f"{opening}."
        rough, smooth = (one.radius for one in found)
        ratio = f", a ratio of {number(rough / smooth, 2)}" if smooth else ""
        return (
            f"{opening}. Told only r = {number(self.r)}, its median radius in wavelet norm "
            f"goes from {number(rough)} to {number(smooth)}{ratio}."
        )

    def _read_growth(self, weak: growth.Growth, strong: growth.Growth) -> str:
        (radius, loss), (l2_radius, l2_loss) = (
            [f"{e:.2f}" for e in each.surrogate[growth.SMOOTHEST].exponents()]
            for each in (weak, strong)
        )
        window = "has no edge" if math.isinf(weak.edge) else f"ends at s = {number(weak.edge)}"
        return (
            f"For a very smooth truth, the radius {_keeps_up(weak)} the loss in H⁻¹, and "
            f"{_keeps_up(strong)} it in L₂. "
            f"In d = {self.d} the H⁻¹ window {window}. By the surrogate, at s = "
            f"{number(growth.SMOOTHEST)} the radius falls with exponent {radius} and the loss with "
            f"{loss}. In L₂, whose window ends at s = {number(strong.edge)}, they are {l2_radius} "
            f"and {l2_loss}."
        )

    def standing(self, result: CoverageResult) -> list[Standing]:
        if result.arms:
            exact = "Independent samples, with Clopper–Pearson intervals."
            medians = Standing("Coverage and medians", "Monte Carlo", exact)
            return [medians, *self.set_standing(), *baseline_standing(self.d)]
        return [
            Standing(
                "Marks",
                "Monte Carlo",
                f"Medians of {growth.ROUNDS} real samples from cascades. Here δ = 0, since "
                "logarithms would bend the slopes; so these balls give no Wasserstein radius.",
            ),
            Standing(
                "Surrogate",
                "Monte Carlo",
                "A model, not the procedure: each coefficient is the true one plus Gaussian noise, "
                "fed to the real thresholds and radii. Unlike a real run it has no cap on levels. "
                "The loss falls in steps, one for each level, so fitted slopes stray from theory.",
            ),
            *self.set_standing(),
        ]
