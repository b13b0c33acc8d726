"""The settings of the `testing` view, and its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from densitylab.montecarlo import Job, Stage, in_rounds, proportion
from densitylab.studies.testing import Barrier
from densitylab.views.base import Picture, Simulation, Standing
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    SAMPLES,
    SEED,
    SMOOTHNESS,
    Number,
    Roughest,
    Setting,
    Whole,
)
from densitylab.views.wasserstein.stated import ALPHA
from densitylab.views.wasserstein.testing import figures
from densitylab.views.wasserstein.testing.figures import SMOOTHEST, Power
from densitylab.views.words import number, percent
from densitylab.wasserstein.windows import estimation_exponent, testing_exponent, window_chain
from densitylab.wavelets.basis import MAX_DIMENSION, Basis

Powers = tuple[Power, ...]

_STRONGEST, _STEP, _FINEST = 4.0, 0.5, 6
_MOSTLY = 0.75
_SIGNALS = np.arange(0, _STRONGEST + _STEP, _STEP).tolist()


def _levels(view: Any) -> Whole:
    """The levels at which the strongest signal leaves the density positive."""
    levels = range(1, min(_FINEST + 1, Basis("haar", view.d).max_levels))
    tallest = (Barrier(d=view.d, level=level, n=view.n, height=0.99) for level in levels)
    return Whole(1, max(barrier.level for barrier in tallest if barrier.signal >= _STRONGEST))


@dataclass(frozen=True, kw_only=True)
class Testing(Simulation[Powers]):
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
    )
    equation = (
        r"f_\omega = 1 + c \sum_{k=1}^{N} \omega_k \psi_{lk}, \qquad "
        r"\chi^2 \le \cosh(nc^2)^N - 1, \qquad "
        r"\text{power} \le \alpha + \sqrt{\alpha(1-\alpha)\chi^2}"
    )

    d: int = DIMENSION.default(8, kind=Whole(1, MAX_DIMENSION))
    smoothness: float = SMOOTHNESS.default(
        8.0,
        label="Smoothness s",
        kind=Roughest(0.25, SMOOTHEST, 0.25),
        help="The smoothness of the truth, at whose rate the set is asked to shrink.",
        display_only=True,
    )
    n: int = SAMPLE_SIZE.default(2000, kind=Whole(100, 10**6, log=True))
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
    alpha: float = ALPHA.default(0.05, help="How often the test may reject the uniform density.")

    def unused(self) -> set[str]:
        return {"level"} if _levels(self).high == 1 else set()

    def _barrier(self, signal: float) -> Barrier:
        return Barrier.at_signal(signal, d=self.d, level=self.level, n=self.n, alpha=self.alpha)

    def _jobs(self) -> list[Job]:
        cells = 2 ** ((self.level + 1) * self.d)
        seconds = 4e-4 + 4e-8 * cells + 3e-8 * self.n * (1 + self.d)
        return [Job(self._barrier(signal).rejects, seconds) for signal in _SIGNALS]

    def seconds(self) -> float:
        return self.samples * sum(job.seconds for job in self._jobs())

    def stages(self) -> Iterator[Stage[Powers]]:
        jobs, barriers = self._jobs(), list(map(self._barrier, _SIGNALS))
        for runs, done in in_rounds(jobs, samples=self.samples, seed=self.seed, needed=2):
            shares = (proportion(sum(run), trials=len(run)) for run in runs if run)
            yield Stage(tuple(map(Power, barriers, shares, strict=False)), done)

    def _here(self, result: Powers) -> Power:
        return min(result, key=lambda point: abs(point.barrier.signal - self.signal))

    def figures(self, result: Powers) -> dict[str, Picture]:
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
                figures.power(result, dense, here),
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

    def table(self, result: Powers) -> pd.DataFrame:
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
            for barrier, share in result
        )

    def summary(self, result: Powers) -> str:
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

    def standing(self, result: Powers) -> list[Standing]:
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
