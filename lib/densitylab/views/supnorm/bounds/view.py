"""The settings of the `bounds` view, and its words."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from densitylab.montecarlo import Stage
from densitylab.supnorm.bounds.audit import Audit, Contamination, audit
from densitylab.supnorm.bounds.setup import DEGREES, GRID, LEVELS, Setup
from densitylab.supnorm.counts import MAX_N
from densitylab.views.base import Picture, Standing, Study
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Number, Setting, Whole
from densitylab.views.supnorm.bounds import figures
from densitylab.views.supnorm.sampled import DEGREE, KnownTruth
from densitylab.views.words import cells, number, position


@dataclass(frozen=True, kw_only=True)
class Bounds(KnownTruth[Audit], Study[Audit]):
    address = "bounds"
    needs_smoothness = True
    title = "Both sides of each inequality"
    source = (
        "Maillard (2022), Sections 3 to 5, each statement with the constants and the $h$ that the "
        "paper gives it. The formula is Theorem 1. A bound on the error is shown divided by "
        "$(1-\\varepsilon)\\kappa$, so that the error stands alone on the left.\n\n"
        "A true bound is **vacuous** when it says no more than is known without it: that the zero "
        "function's error is $\\|p^*\\|_\\infty$, that a probability is at most 1, or that "
        "$|p|_h \\le 1/h$. Large constants are the price of holding for every density and every "
        "$n$. A check never proves a statement, and where it errs against the paper it "
        "cannot refute one either.\n\n"
        "The points need only be independent. The target $p^*$ is then the *average* of their "
        "densities, outliers included. So the estimator is robust only to contamination that is "
        "small in sup-norm, and a few outliers in one spot are not."
    )
    equation = (
        r"(1-\varepsilon)\kappa\,\|\hat p - p^*\|_\infty \le [2 + (1-\varepsilon)\kappa] "
        r"\inf_{p \in m}\|p - p^*\|_\infty + \delta + \max\Big(58\sqrt{\tfrac{|p^*|_h(\Gamma+x)}"
        r"{hn}},\, 40\tfrac{\Gamma+x}{hn}\Big)"
    )

    d: int = DIMENSION.default(1, kind=Whole(1, max(GRID)))
    n: int = SAMPLE_SIZE.default(
        10_000,
        kind=Whole(50, MAX_N, log=True),
        help="The size of the whole sample. Only counts are drawn, so even 10¹⁴ points are quick.",
    )
    contamination: float = Setting(
        "Share of outliers",
        Number(0, 0.3, 0.01),
        "This share of the points, to the nearest point, comes from a narrow bump at 0.8. The "
        "points are then independent, but not identically distributed.",
    ).default(0.05)
    level: int = Setting(
        "Level of the single model",
        lambda view: Whole(*LEVELS[view.d]),
        "The statements about one model use 2ʲ cells along each axis.",
    ).default(4)
    degree: int = DEGREE.default(
        1,
        kind=lambda view: Whole(*DEGREES[view.d]),
        help="Along each axis of a cell. The paper's h is undefined at degree 0.",
    )
    x: float = Setting(
        "Confidence x",
        Number(3, 12),
        "The bounds on one sample may fail with probability 2e⁻ˣ. Theorem 3 needs x ≥ 3.",
    ).default(3.0)
    samples: int = Setting(
        "Samples for risks",
        Whole(10, 1000, log=True),
        "The statements about means and probabilities are checked on this many samples.",
    ).default(100)

    def stages(self) -> Iterator[Stage[Audit]]:
        setup = Setup(self.truth(), self.n, self.contamination, self.degree, self.level, self.x)
        for result in audit(setup, samples=self.samples, seed=self.seed):
            yield Stage(result, result.samples / self.samples)

    def figures(self, result: Audit) -> dict[str, Picture]:
        found = result.contamination
        if found.outliers:
            origin = (
                f"A narrow bump gives {self._share(found)} of the points, and the clean density "
                "gives the rest. The mixture is the average of all the points' densities."
            )
        else:
            origin = "The sample has no outliers, so the mixture is the clean density."
        section = f", along x₂ = {position(figures.SECTION, 1)}" if self.d > 1 else ""
        budget = " Its cells are the finest on offer along an axis." if found.at_budget else ""
        return {
            "ratios": Picture(
                "Maillard's inequalities, with the paper's constants and a single model of "
                + cells((self.level,) * self.d),
                figures.ratios(result.checks),
                "Each mark is an inequality's left side over its right, so it holds up to the line "
                "at 1. A hollow diamond is vacuous: true, but known without the theorem. Whiskers "
                f"are 95% intervals from {result.samples:,} samples.",
                "Change n to see at which sizes a bound is vacuous.",
                figures.ratio_points(result.checks),
            ),
            "contamination": Picture(
                f"The estimator's target is the mixture{section} (calibrated constants)",
                figures.contamination(found),
                f"{origin} The estimator cannot tell outliers from a real peak.{budget}",
            ),
            "errors": Picture(
                "The calibrated estimate's errors",
                figures.errors(found),
                origin,
                points=figures.error_points(found),
            ),
        }

    def _share(self, found: Contamination) -> str:
        return f"{number(100 * found.outliers / self.n)}%"

    def table(self, result: Audit) -> pd.DataFrame:
        names = ("name", "claim", "left", "right", "ratio", "holds", "vacuous", "basis", "method")
        return pd.DataFrame({name: [getattr(c, name) for c in result.checks] for name in names})

    def summary(self, result: Audit) -> str:
        checks, found = result.checks, result.contamination
        broken = dict.fromkeys(check.name for check in checks if not check.holds)
        verdict = f"these fail: {', '.join(broken)}" if broken else f"all {len(checks)} checks hold"
        vacuous = sum(check.verdict == "vacuous" for check in checks)
        named = {check.name: check for check in checks}
        theorem = named["Theorem 1"]
        if broken:
            point = "Not every inequality of the paper holds on these samples."
        elif vacuous:
            point = "The paper's inequalities hold here, but some are too loose to say anything."
        else:
            point = "The paper's inequalities hold here, and each of them says something."
        sentences = [
            point,
            f"At n = {number(self.n, 7)}, {verdict}, with {vacuous or 'none'} vacuous.",
            f"Theorem 1 bounds an error of {number(theorem.left, 2)} by "
            f"{number(theorem.right, 2)}, for a {'mixture' if found.outliers else 'density'} of "
            f"height {number(theorem.trivial, 2)}.",
        ]
        if "Proposition 6" not in named:
            sentences.append(
                "Proposition 6 is left out, since along some axis the density has no roughness."
                if self.is_own
                else "Proposition 6 does not apply to a density that jumps."
            )
        if found.outliers:
            sentences.append(
                f"With {self._share(found)} outliers, the calibrated estimate is "
                f"{number(found.to_mixture, 2)} from the mixture and {number(found.to_clean, 2)} "
                "from the clean density."
            )
        return " ".join(sentences)

    def notes(self, result: Audit) -> list[str]:
        return self.smoothness_notes()

    def standing(self, result: Audit) -> list[Standing]:
        suprema = Standing(
            "Suprema",
            "numerical",
            f"Boxes are those with corners on a grid of {GRID[self.d]} steps, and the model's "
            "windows. Errors are searched for on a grid, so they fall a little short, in the "
            "paper's favour. They count the estimate's negative parts.",
        )
        each = [
            Standing(c.name, "Monte Carlo" if c.basis == "many samples" else "numerical", c.method)
            for c in result.checks
        ]
        ours = Standing(
            "Errors under contamination", "calibrated", "They use our constants, with no theorem."
        )
        return [suprema, *each, ours]
