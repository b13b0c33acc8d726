"""The settings of the `confidence` view, and its words."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import pandas as pd

from densitylab.arrays import Floats
from densitylab.densities.catalogue import titles
from densitylab.densities.truth import Truth
from densitylab.montecarlo import generator
from densitylab.studies.baselines import Baseline, Baselines, on_torus
from densitylab.views.base import Picture, Standing
from densitylab.views.deferred import Deferrable, DeferredPictures
from densitylab.views.own_density import OWN_OPTION
from densitylab.views.settings import Choice, Number, Setting
from densitylab.views.variation import Resampled
from densitylab.views.wasserstein.baselines import (
    PAYOFF_STANDING,
    baseline_bars,
    baseline_standing,
    free_sentence,
    payoff_lines,
)
from densitylab.views.wasserstein.confidence import figures
from densitylab.views.wasserstein.stated import (
    DENSITY,
    NAMES,
    NO_GUARANTEE,
    Stated,
    advice,
    stops,
    vacuity,
)
from densitylab.views.words import number, percent
from densitylab.wasserstein.ball import ConfidenceSet, EdgePoint
from densitylab.wasserstein.confidence import confidence_sets

_EDGE_LEVELS = {1: 6, 2: 4}


class ConfidenceResult(NamedTuple):
    """The three `balls` share a centre, whose distance from the truth is `loss`."""

    truth: Truth
    balls: Mapping[str, ConfidenceSet]
    loss: float
    w2_radius: float | None
    edge: tuple[EdgePoint, ...]
    baselines: Baselines


@dataclass(frozen=True, kw_only=True)
class Confidence(Resampled[ConfidenceResult], Stated[ConfidenceResult]):
    address = "confidence"
    title = "One confidence set, taken apart"
    source = (
        "Deo and Randrianarisoa, Theorem 4. Half of the sample gives an estimate $\\hat f$, which "
        "keeps or drops each wavelet level as a whole (32). The other half gives $U$, an unbiased "
        "estimate of the squared loss of $\\hat f$ on the levels below $j$ (13).\n\n"
        "The set is a ball around $\\hat f$. Its radius adds to $U$ a margin for the randomness of "
        "$U$, and an allowance $G$ for the finer levels, which only the assumed smoothness $r$ "
        "controls. A smoother truth has a smaller loss, hence a smaller $U$ and a smaller ball: "
        "that is how the set adapts. By (12), the ball lies inside a Wasserstein ball."
    )
    equation = (
        r"C_n = \Big\{ g : \|g - \hat f\|^2_{H^{-1,\delta}} \le "
        r"\underbrace{U_j}_{\text{risk estimate}} + "
        r"\underbrace{z_\alpha\,\kappa_{n,j}(g)}_{\text{fluctuation}} + "
        r"\underbrace{G(j)}_{\text{bias allowance}} \Big\}"
    )

    density: str = DENSITY.default(
        "cascade",
        kind=Choice(titles("torus") | OWN_OPTION),
        help=DENSITY.help + " The sine and the bump are smooth, and owe nothing to the basis. "
        "All but your own vary along the first two axes only.",
    )
    m: float = Setting(
        "Lower bound m",
        Number(0.01, 1, log=True),
        "The height that the truth is said to stay above. Only the radius in W₂ needs it.",
    ).default(0.05)
    show: str = Setting(
        "Show",
        Choice({"fit": "Estimate", "edge": "Ball's edge"}),
        "The estimate beside the truth, or densities that lie exactly one radius from it.",
    ).default("fit")

    def unused(self) -> set[str]:
        idle = {"smoothness": self.density != "cascade", "show": self.d > 2}
        idle |= {"earlier": self.d == 2, "m": self.is_own}
        return super().unused() | {name for name, is_idle in idle.items() if is_idle}

    def _sets(self) -> tuple[Truth, Mapping[str, ConfidenceSet], Floats]:
        truth, rng = self.truth(self.density, self.smoothness), generator(self.seed)
        sample = truth.sample(self.n, rng=rng)
        return truth, confidence_sets(sample, recipe=self.recipe(m=self.m), rng=rng), sample

    def _curve(self) -> tuple[Floats, Floats]:
        return figures.marginal_curve(self._sets()[1][self.radius].centre)

    def run(self) -> ConfidenceResult:
        truth, balls, sample = self._sets()
        ball = balls[self.radius]
        edge = _edge_points(ball, self.seed) if self.d <= 2 and self.show == "edge" else ()
        w2_radius = ball.w2_radius if self.is_own or self.m <= truth.lower_bound else None
        baselines = on_torus(sample, ball.recipe)
        return ConfidenceResult(truth, balls, ball.distance(truth), w2_radius, edge, baselines)

    def own_figures(self, result: ConfidenceResult) -> Mapping[str, Picture]:
        ball, name = result.balls[self.radius], NAMES[self.radius]
        pictures: Deferrable = {
            "fit": self._fit(result),
            "ball": Picture(
                f"The {name} {percent(1 - self.alpha)} ball, to scale",
                figures.disc(result.loss, ball),
                "Each point stands for a whole density. The set holds all those within one radius "
                "of the estimate in a wavelet norm, which bounds Wasserstein distance."
                if ball.w1_radius is not None
                else "Each point stands for a whole density. The set holds all those within one "
                "radius of the estimate in a wavelet norm.",
                points=pd.DataFrame({"radius": [ball.radius], "true loss": [result.loss]}),
            ),
            "baselines": lambda: self._baselines(result),
            "payoff": lambda: payoff_lines(
                result.truth,
                ball.recipe,
                self.radius,
                n=self.n,
                ratio=None
                if ball.w1_radius is None
                else ball.w1_radius / result.baselines.free.radius,
            ),
            "radii": lambda: Picture(
                "Three radii beside the true loss",
                figures.radii(result),
                "The balls share one centre. Each holds the truth if its radius is at least the "
                "loss, which is known only because this is a simulation. A vacuous radius says no "
                "more than was known without the data.",
                points=self.table(result)[["method", "radius", "true loss", "vacuous"]],
            ),
            "levels": lambda: Picture(
                "Which wavelet levels stand out from the noise?",
                figures.levels(result.truth, ball),
                "A level's energy is the sum of its squared coefficients. Marks are the energies "
                "in the first half of the sample. The estimate keeps those above their "
                f"threshold: here {sum(ball.estimate.kept)} of {len(ball.estimate.kept)}.",
                points=figures.level_points(result.truth, ball),
            ),
            "split": lambda: Picture(
                f"What the {name} radius is made of",
                figures.split(ball.parts),
                "From the second half of the sample, U estimates the squared loss below level "
                f"{ball.parts.levels}. It is unbiased, so it may be negative. The fluctuation "
                "allows for its error, and G for the levels beyond.",
            ),
        }
        return DeferredPictures(pictures)

    def _baselines(self, result: ConfidenceResult) -> Picture:
        ball = result.balls[self.radius]
        w1, w2 = (
            None if radius is None else Baseline(radius, ball.vacuous)
            for radius in (ball.w1_radius, result.w2_radius)
        )
        return baseline_bars(result.baselines, self.radius, alpha=self.alpha, w1=w1, w2=w2)

    def _fit(self, result: ConfidenceResult) -> Picture:
        earlier = self.earlier_fits(Confidence._curve)
        figure, points = figures.fit(result, result.balls[self.radius], earlier)
        if not result.edge:
            title = "The estimate and the truth"
            caption = (
                "The estimate is the centre of the confidence ball. It uses half of the sample, "
                "and only the wavelet levels that stand out from the noise."
            )
            if self.d > 2:
                title = "Estimate and truth: the marginal of x₁"
                caption += " The other axes are integrated out."
            return Picture(title, figure, caption, points=points)
        caption = (
            "Each ripple moves the estimate by exactly one radius, along the wavelets of one "
            "level. The less a level weighs in the norm, the larger its ripple."
        )
        if not result.edge[0].is_density:
            caption += " The function drawn may be negative in places."
        elif not all(point.in_class for point in result.edge):
            caption += " The paper's set also drops any that break B, M or m."
        title = f"The estimate, and the edge of the {NAMES[self.radius]} ball"
        if result.balls[self.radius].vacuous:
            title += ", which is vacuous"
        return Picture(title, figure, caption, points=points)

    def table(self, result: ConfidenceResult) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "method": method,
                "radius": ball.radius,
                "true loss": result.loss,
                "risk estimate": ball.parts.risk,
                "fluctuation": ball.parts.fluctuation,
                "bias allowance": ball.parts.bias,
                "j": ball.parts.levels,
                "radius in W₁": ball.w1_radius,
                "radius in W₁, assuming nothing": result.baselines.free.radius,
                "vacuous": ball.vacuous,
                "guarantee applies": not self._caveats(result, method),
            }
            for method, ball in result.balls.items()
        )

    def summary(self, result: ConfidenceResult) -> str:
        ball = result.balls[self.radius]
        outcome = "holds" if result.loss <= ball.radius else "misses"
        verdict = (
            f"The confidence set is a ball around the estimate, and this time it {outcome} the "
            f"truth. In wavelet norm, the truth lies {number(result.loss)} away and the "
            f"{NAMES[self.radius]} {percent(1 - self.alpha)} radius is {number(ball.radius)}"
            f"{vacuity(ball)}."
        )
        free = free_sentence(result.baselines.free, ball.w1_radius)
        if ball.w1_radius is None:
            return f"{verdict} With δ ≤ 1/2 it gives no Wasserstein radius. {free}"
        w2 = "" if result.w2_radius is None else f"{number(result.w2_radius)} in W₂ and "
        return f"{verdict} On the unit torus it gives {w2}{number(ball.w1_radius)} in W₁. {free}"

    def own_notes(self, result: ConfidenceResult) -> list[str]:
        return self.class_notes()

    def caveats(self, result: ConfidenceResult) -> list[str]:
        return self._caveats(result, self.radius)

    def _caveats(self, result: ConfidenceResult, method: str) -> list[str]:
        """B and M are judged by the truth, which is known here. The data may only confirm that."""
        conflicts, truth = result.balls[method].conflicts, result.truth
        seen = [conflict.finding for conflict in conflicts if conflict.setting in ("B", "M")]
        caveats = [" ".join([*seen, each]) for each in self.outside_class([truth], "this truth")]
        remedies: dict[str, object] = {}
        if not self.is_own:
            remedies["m"] = max(stop for stop in stops(self, "m") if stop <= truth.lower_bound)
        for name, value in (remedies | {"radius": "honest"}).items():
            if found := [conflict.finding for conflict in conflicts if conflict.setting == name]:
                caveats.append(" ".join([*found, NO_GUARANTEE, advice(self, {name: value})]))
        return caveats

    def standing(self, result: ConfidenceResult) -> list[Standing]:
        return [
            *self.set_standing(),
            Standing(
                "True loss",
                "numerical" if self.is_own else "exact",
                "From the truth's coefficients, for this one sample.",
            ),
            Standing(
                "Radii in W₁ and W₂",
                "exact" if self.wavelet == "haar" else "numerical",
                "Through our constant for (12). W₂ is given only if the truth is above m and the "
                "centre is certainly non-negative.",
            ),
            *baseline_standing(self.d),
            PAYOFF_STANDING,
        ]


def _edge_points(ball: ConfidenceSet, seed: int) -> tuple[EdgePoint, ...]:
    """Up to three densities on the edge, from coarse to fine; or one signed function, if none."""
    levels = range(_EDGE_LEVELS[ball.centre.basis.d])
    points = (ball.edge(level, rng=seed) for level in levels)
    found = list(takewhile(lambda point: point.is_density, points))
    if not found:
        return (ball.edge(0, rng=seed),)
    if len(found) >= 3:
        return found[0], found[len(found) // 2], found[-1]
    across = ball.edge(0, rng=seed, opposite=True)
    return (found[0], across, *found[1:]) if across.is_density else tuple(found)
