"""The settings of the `testing` view, and its words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from densitylab.errors import counted
from densitylab.montecarlo import Job, Stage, in_rounds, proportion
from densitylab.studies import pretest
from densitylab.studies.pretest import PretestStudy, Ripple
from densitylab.studies.testing import Barrier
from densitylab.views.base import Picture, Simulation, Standing
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SAMPLES,
    SEED,
    SMOOTHNESS,
    Choice,
    Number,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.wasserstein.stated import ALPHA, NAMES, RADIUS
from densitylab.views.wasserstein.testing import figures
from densitylab.views.wasserstein.testing.figures import SMOOTHEST, Power
from densitylab.views.words import number, percent
from densitylab.wasserstein.radii import STANDINGS
from densitylab.wasserstein.windows import estimation_exponent, testing_exponent, window_chain
from densitylab.wavelets.basis import MAX_DIMENSION, Basis

Tested = tuple[Power, ...] | tuple[Ripple, ...]
"""The points of whichever study was run."""

_STRONGEST, _STEP, _FINEST = 4.0, 0.5, 6
_MOSTLY = 0.75
_SIGNALS = np.arange(0, _STRONGEST + _STEP, _STEP).tolist()


def _only[Point](kind: type[Point], result: Tested) -> tuple[Point, ...]:
    return tuple(point for point in result if isinstance(point, kind))


def _dimensions(view: Any) -> Whole:
    """Remark 6 is about d > 4, and beyond d = 6 its ripple has too many cells."""
    return Whole(5, 6) if view.study == "adapt" else Whole(1, MAX_DIMENSION)


def _sizes(view: Any) -> Whole:
    """With fewer points, the test before the set notices none of its ripples."""
    return Whole(15_000 if view.study == "adapt" else 100, 10**6, log=True)


def _levels(view: Any) -> Whole:
    """The levels at which the strongest signal leaves the density positive."""
    levels = range(1, min(_FINEST + 1, Basis("haar", view.d).max_levels))
    tallest = (Barrier(d=view.d, level=level, n=view.n, height=0.99) for level in levels)
    return Whole(1, max(barrier.level for barrier in tallest if barrier.signal >= _STRONGEST))


@dataclass(frozen=True, kw_only=True)
class Testing(Simulation[Tested]):
    address = "testing"
    meanings: ClassVar = {"smoothness": "s", "r": "r"}
    title = "Why the window ends"
    source = (
        "Deo and Randrianarisoa, Lemma 2, Theorems 5 and 9 and Remark 6. A ripple $f_\\omega$ "
        "spreads its roughness over $N$ wavelets with unknown signs $\\omega_k$. Averaged over the "
        "signs, its samples look almost uniform, so no test finds it while the $\\chi^2$ "
        "divergence is small.\n\n"
        "An honest set must cover $f_\\omega$, so even on uniform data it has to reach that far. "
        "Its radius is then at least the testing rate $n^{-(r+1)/(2r+d/2)}$ (Lemma 2). For $d > 4$ "
        "and large $s$ that is slower than the estimation rate, and no adaptive set exists if its "
        "error levels have $2\\alpha + \\alpha' < 1$. Theorem 9 proves the same on $\\mathbb{R}^d$."
        "\n\nRemark 6 offers a way out, at a price. Remove from the model the rough densities that "
        "lie too near the smoother class to be told from it. Then test first, and build the set "
        "of the class that the test accepts."
    )
    equation = (
        r"f_\omega = 1 + c \sum_{k=1}^{N} \omega_k \psi_{lk}, \qquad "
        r"\chi^2 \le \cosh(nc^2)^N - 1, \qquad "
        r"\text{power} \le \alpha + \sqrt{\alpha(1-\alpha)\chi^2}"
    )

    study: str = Setting(
        "Study",
        Choice({"detect": "Detect", "adapt": "Test, then adapt"}),
        "See how often a test detects a ripple, or run Remark 6's confidence set, which lets a "
        "test choose its class. That needs d of 5 or 6, and at least 15,000 points.",
    ).default("detect")
    d: int = DIMENSION.default(8, kind=_dimensions)
    smoothness: float = SMOOTHNESS.default(
        8.0,
        label="Smoothness s",
        kind=Roughest(0.25, SMOOTHEST, 0.25),
        help="The smoothness of the truth, at whose rate the set is asked to shrink.",
        display_only=True,
    )
    n: int = SAMPLE_SIZE.default(2000, kind=_sizes)
    seed: int = SEED.default(0)
    signal: float = Setting(
        "Signal of the ripple",
        Number(_STEP, _STRONGEST, _STEP),
        "How many standard deviations the ripple adds to the test statistic, nc²√(N/2). It is "
        "rounded to the nearest half.",
        display_only=True,
    ).default(1.0)
    r: float = Setting(
        "Guaranteed smoothness r",
        Number(0, 4, 0.25),
        "The set must cover every density that is at least this smooth.",
        display_only=True,
    ).default(0.5)
    level: int = Setting(
        "Level of the ripple",
        _levels,
        "A finer level has more signs to hide behind, so the same signal needs a taller ripple.",
    ).default(3)
    samples: int = SAMPLES.default(200)
    radius: str = RADIUS.default("honest")
    per_height: int = Setting(
        "Samples per height",
        Whole(1, 200, log=True),
        "How many samples are drawn at each height of the ripple, each with new signs.",
    ).default(5)
    alpha: float = ALPHA.default(
        0.05,
        help="How often the test may reject the uniform density or, after a test, how often the "
        "set may miss a density of its class.",
    )

    def unused(self) -> set[str]:
        if self.study == "adapt":
            return {"smoothness", "signal", "r", "level", "samples"}
        return {"radius", "per_height"} | ({"level"} if _levels(self).high == 1 else set())

    def _design(self) -> PretestStudy:
        return PretestStudy(d=self.d, n=self.n, radius=self.radius, alpha=self.alpha)

    def _barrier(self, signal: float) -> Barrier:
        return Barrier.at_signal(signal, d=self.d, level=self.level, n=self.n, alpha=self.alpha)

    def _jobs(self) -> list[Job]:
        cells = 2 ** ((self.level + 1) * self.d)
        seconds = 4e-4 + 4e-8 * cells + 3e-8 * self.n * (1 + self.d)
        return [Job(self._barrier(signal).rejects, seconds) for signal in _SIGNALS]

    def seconds(self) -> float:
        if self.study == "adapt":
            return self.per_height * sum(job.seconds for job in self._design().jobs())
        return self.samples * sum(job.seconds for job in self._jobs())

    def stages(self) -> Iterator[Stage[Tested]]:
        if self.study == "adapt":
            for stage in self._design().stages(samples=self.per_height, seed=self.seed):
                yield Stage(stage.result, stage.done)
            return
        jobs, barriers = self._jobs(), list(map(self._barrier, _SIGNALS))
        for runs, done in in_rounds(jobs, samples=self.samples, seed=self.seed, needed=2):
            shares = (proportion(sum(run), trials=len(run)) for run in runs if run)
            yield Stage(tuple(map(Power, barriers, shares, strict=False)), done)

    def _here(self, result: Tested) -> Power:
        return min(_only(Power, result), key=lambda point: abs(point.barrier.signal - self.signal))

    def figures(self, result: Tested) -> dict[str, Picture]:
        if ripples := _only(Ripple, result):
            return self._pretest_pictures(ripples)
        here, r, s, d = self._here(result), self.r, self.smoothness, self.d
        dense = [self._barrier(signal) for signal in np.linspace(0, _STRONGEST, 81).tolist()]
        windows = window_chain(max(r, s), r=r, d=d)
        title = f"A ripple with {here.barrier.signs:,} random signs"
        return {
            "alternative": Picture(
                f"{title}, in a slice" if d > 2 else title,
                figures.alternative(here.barrier, reach=dense[-1].height, seed=self.seed),
                "Every sample comes from such a ripple, with new signs. The test of uniformity "
                "knows the ripple's level, but not where the density is high or low.",
            ),
            "power": Picture(
                "How often a ripple is told from the uniform density",
                figures.power(_only(Power, result), dense, here),
                "Marks are simulations, with 95% intervals, and the ring is at signal "
                f"{number(here.barrier.signal)}. No test that rejects the uniform density in at "
                f"most {percent(self.alpha)} of samples has a mean power in the shaded region.",
                points=self.table(result),
            ),
            "rates": Picture(
                f"Testing against estimation, in d = {d}",
                figures.rates(r=r, s=s, d=d),
                "An honest set cannot shrink faster than the testing rate at r. "
                + (
                    "The shaded gap to the estimation rate at s grows as a power of n."
                    if len(windows) > 1
                    else "Here that is no obstacle: estimation at s is no faster."
                ),
            ),
            "chain": Picture(
                "What it costs to adapt beyond one window (Remark 6)",
                figures.chain(windows, s=s, d=d),
                f"It takes {len(windows)} windows to reach s. A test chooses among them, so at "
                "each diamond the model must drop the densities that are too rough for the next "
                "window, yet within the marked distance of it. The set may miss those."
                if len(windows) > 1
                else "One window reaches s, so nothing is given up. A second is needed only past "
                "the first one's edge, with d > 4.",
            ),
        }

    def table(self, result: Tested) -> pd.DataFrame:
        if ripples := _only(Ripple, result):
            return _pretest_table(ripples)
        return pd.DataFrame(
            {
                "signal": barrier.signal,
                "height": barrier.height,
                "samples": share.trials,
                "power": share.value,
                "power, from": share.low,
                "power, to": share.high,
                "normal limit": barrier.normal_power,
                "χ² bound on the power": barrier.power_bound,
            }
            for barrier, share in _only(Power, result)
        )

    def summary(self, result: Tested) -> str:
        if ripples := _only(Ripple, result):
            return self._pretest_summary(ripples)
        barrier, share = self._here(result)
        ceiling = (
            f"in the long run no test at level {percent(self.alpha)} detects more than "
            + percent(barrier.power_bound)
            if barrier.power_bound < 1
            else "the χ² bound no longer limits any test"
        )
        testing = testing_exponent(self.r, self.d)
        estimation = estimation_exponent(self.smoothness, self.d)
        blocked = len(window_chain(max(self.r, self.smoothness), r=self.r, d=self.d)) > 1
        verdict = "so no honest set can keep up" if blocked else "so testing is no obstacle"
        point = (
            "A ripple this faint often goes unnoticed, so an honest set must be wide enough to "
            "hold it"
            if share.value < _MOSTLY
            else "A ripple this strong is mostly noticed, and only then can a set rule it out"
        )
        return (
            f"{point}. "
            f"With {self.n:,} points, a ripple of height ±{number(barrier.height, 2)} was detected "
            f"in {share.successes:,} of {share.trials:,} samples, and {ceiling}. In d = {self.d}, "
            f"testing at r = {number(self.r)} has exponent {number(testing)} and estimation at s = "
            f"{number(self.smoothness, 6)} has {number(estimation)}, {verdict}."
        )

    def standing(self, result: Tested) -> list[Standing]:
        if _only(Ripple, result):
            return self._pretest_standing()
        return [
            Standing(
                "Power",
                "Monte Carlo",
                "The U-statistic of the ripple's own wavelets, with the critical value of its χ² "
                "limit. The wavelets are Haar's, which are rougher than the paper's.",
            ),
            Standing("χ² bound", "exact", "It bounds the power averaged over the signs."),
            Standing(
                "Rates and shells",
                "rate only",
                "Constants and logarithms are left out, and exponents are capped at 1/2. Theorem 9 "
                "puts the same ripple on a plateau, which is not simulated separately.",
            ),
        ]

    def _pretest_pictures(self, ripples: tuple[Ripple, ...]) -> dict[str, Picture]:
        return {
            "pretest": Picture(
                f"The {NAMES[self.radius]} set after a test of smoothness (Remark 6)",
                figures.pretest(ripples),
                "Each mark is one sample's radius, and the lines are means. Where the test notices "
                "nothing, the set trusts the smoother class and shrinks. It misses a truth that is "
                "further away than its radius.",
                "Raise n to see the shell narrow.",
            ),
            "covered": Picture(
                "How often the set covers",
                figures.pretest_shares(ripples),
                "A ripple is noticed when the test rejects the smoother class. Coverage is "
                "promised only outside the shell.",
            ),
        }

    def _pretest_summary(self, ripples: tuple[Ripple, ...]) -> str:
        def covers(chosen: Iterable[Ripple]) -> str:
            missed = [one.missed for ripple in chosen for one in ripple.samples]
            return f"{missed.count(False):,} of {counted(len(missed), 'sample')}"

        shell = pretest.shell(ripples)
        smooth = [ripple for ripple in ripples if ripple.is_smooth]
        noticed = ripples[len(smooth) + len(shell) :]
        radius, untested = np.mean(
            [(one.radius, one.untested_radius) for each in smooth for one in each.samples], axis=0
        )
        sentences = [
            "A test lets the set shrink on smooth data, but it may then miss a ripple too faint to "
            "notice, so Remark 6 removes those from the model. On smooth truths the mean radius in "
            f"H⁻¹, with its logarithmic weight, goes from {number(untested, 2)} to "
            f"{number(radius, 2)}, and the set covers in {covers(smooth)}."
        ]
        if noticed:
            sentences.append(f"On reliably noticed ripples it covers in {covers(noticed)}.")
        sentences.append(
            f"In the shell of fainter ripples it covers in {covers(shell)}."
            if shell
            else "At this n the shell is thinner than the step between two heights."
        )
        return " ".join(sentences)

    def _pretest_standing(self) -> list[Standing]:
        recipe = self._design().recipe
        edge = window_chain(pretest.SMOOTH, r=recipe.r, d=self.d)[0].high
        return [
            Standing(
                "Radii and coverage",
                "Monte Carlo",
                f"Real sets, in the norm H⁻¹ with logarithmic weight δ = {number(recipe.delta)}, "
                f"for classes with B = M = {number(recipe.B)}. The {NAMES[self.radius]} radius: "
                f"{STANDINGS[self.radius]}.",
            ),
            Standing(
                "The shell",
                "Monte Carlo",
                f"Ripples up to height {number(pretest.SMOOTH_UP_TO)} are in the smoother class. "
                f"The shell runs from there until {percent(pretest.RELIABLY)} of samples are "
                "noticed. The paper leaves the test to others. Ours checks each level's energy, on "
                "the same sample, and is cautious, so its shell is wider than it need be.",
            ),
            Standing(
                "The two classes",
                "exact",
                f"The test chooses between smoothness {pretest.ROUGH} and {pretest.SMOOTH}, the "
                "most that Haar's wavelets carry. The remark would test at the window's edge, "
                f"{number(edge)}. So this shows its mechanism at one n, and not its gain in rate.",
            ),
        ]


def _pretest_table(ripples: tuple[Ripple, ...]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "height": height,
            "noticed": one.noticed,
            "radius after the test": one.radius,
            "radius with no test": one.untested_radius,
            "distance to the truth": one.distance,
            "covered": not one.missed,
        }
        for height, samples in ripples
        for one in samples
    )
