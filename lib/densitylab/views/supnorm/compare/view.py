"""The settings of the `compare` view, and its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from densitylab.densities.catalogue import FAMILIES
from densitylab.errors import InputError
from densitylab.montecarlo import Stage
from densitylab.studies.comparison import GRID, METHODS, PEERS, Judge, Score, methods_in
from densitylab.views.base import Picture, Standing, Study
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Choice, Setting, Whole
from densitylab.views.supnorm.compare import figures
from densitylab.views.supnorm.sampled import DENSITY, ERROR_STANDING, KnownTruth
from densitylab.views.words import number, position

_MOST_POINTS = {1: 10**6, 2: 20_000}
_QUICK_POINTS = {1: 50_000, 2: 2000}
"""By dimension: the n up to which scipy's KDE takes seconds, and that up to which it is instant."""


class CompareResult(NamedTuple):
    scores: dict[str, Score]
    failed: tuple[str, ...]
    """The peers that found no estimate."""

    def error(self, name: str) -> float:
        return self.scores[name].sup.size

    def peers(self) -> list[str]:
        """Those scored so far, by rising sup-norm error."""
        return sorted((name for name in self.scores if name in PEERS), key=self.error)


def _place(result: CompareResult) -> str:
    """Where our averaged estimate stands among the peers that have been scored."""
    if not (peers := result.peers()):
        return "Each estimate is judged by its worst error"
    ahead = sum(result.error(peer) <= result.error("averaged") for peer in peers)
    if not ahead:
        return "Here our averaged estimate has a smaller worst error than each peer shown"
    who = "one peer does" if ahead == 1 else f"{ahead} peers do"
    return f"Here {who} at least as well as our averaged estimate in worst error"


def _rivals(view: Any) -> Choice:
    others = {name: METHODS[name].title for name in methods_in(view.d) if name != "averaged"}
    return Choice({"best": "the closest peer"} | others)


@dataclass(frozen=True, kw_only=True)
class Compare(KnownTruth[CompareResult], Study[CompareResult]):
    address = "compare"
    title = "Against kernel estimates and histograms"
    source = (
        "**Partition** is the estimator of Maillard (2022), Section 4.1, at degree 1. "
        "**Averaged** is our extension, and is not in the paper. $A_r$ fits polynomials of degree "
        "$r$ on the cells of a partition and averages over eight shifts of it. A first average "
        "$g$ is corrected by a second, and the paper's tournament chooses the cells' width, "
        "which is then narrowed by about a tenth.\n\n"
        "A kernel estimate spills mass over the edge of the box, and so shows about half the true "
        "height there. Reflection folds that mass back. Polynomials follow the slope as well.\n\n"
        "**Where we lose, on average over samples.** A sharp tip or a narrow, light spike holds "
        "too few points for the tournament to believe in it, and a kernel estimate with a small "
        "bandwidth then does better: try the cusp at smoothness 0.5, or Marron–Wand 12. On smooth "
        "bells, the partition method loses to ISJ. The strongest peer that we have measured, R's "
        "`logspline`, is not on this page: the manual compares it with ours."
    )
    equation = (
        r"\hat p_{\text{averaged}} \propto g \cdot A_2\!\left(\frac{P_n}{g}\right), \quad "
        r"g = (A_1 P_n)_+ + \text{floor}, \qquad "
        r"\hat p_{\text{kernel}}(x) = \frac{1}{nb^d} \sum_{i=1}^n K\!\left(\frac{x - X_i}{b}\right)"
    )

    d: int = DIMENSION.default(1, kind=Whole(1, 2))
    density: str = DENSITY.default("mw8")  # the typical case, which benchmarks/peers.py names
    n: int = SAMPLE_SIZE.default(10_000, kind=lambda v: Whole(50, _MOST_POINTS[v.d], log=True))
    rival: str = Setting(
        "Draw beside ours",
        _rivals,
        "The second estimate in the picture. The closest peer is the one with the least "
        "sup-norm error on this sample, which only someone who knows the truth could pick.",
        display_only=True,
    ).default("best")

    def stages(self) -> Iterator[Stage[CompareResult]]:
        truth = self.truth()
        judge = Judge(truth, truth.sample(self.n, rng=self.seed))
        scores: dict[str, Score] = {}
        failed: tuple[str, ...] = ()
        for place, name in enumerate(names := methods_in(self.d)):
            if name in PEERS and self.n > _QUICK_POINTS[self.d]:
                yield Stage(CompareResult(dict(scores), failed), place / len(names))
            try:
                scores[name] = judge.score(METHODS[name])
            except InputError:
                if name not in PEERS:
                    raise
                failed += (name,)
        yield Stage(CompareResult(scores, failed), 1.0)

    def figures(self, result: CompareResult) -> dict[str, Picture]:
        names, others = methods_in(self.d), ["L₂", "W₁", "time (ms)"]
        return {
            "curves": self._curves(result),
            "sup": Picture(
                "Sup-norm error on one sample",
                figures.bars(names, result.scores, ["sup-norm"], height=410),
                "Shorter is better, but another sample can change the order. Our methods are "
                "solid and peers are hatched."
                + (" ISJ is KDEpy's bandwidth rule, and × 2 doubles it." if self.d == 1 else ""),
                points=figures.table(result.scores, ["sup-norm"]),
            ),
            "others": Picture(
                "L₂ error, W₁ error and time on one sample",
                figures.bars(names, result.scores, others, height=110 + 26 * len(names)),
                "L₂ is the root of the mean squared error. W₁ is how far mass must move, on "
                "average, to turn the estimate into the truth. Each panel has its own scale. Our "
                "methods are solid and peers are hatched.",
                points=figures.table(result.scores, others),
            ),
        }

    def _curves(self, result: CompareResult) -> Picture:
        rival = self.rival if self.rival in result.scores else [*result.peers(), "partition"][0]
        drawn = {name: result.scores[name] for name in ("averaged", rival)}
        cut = figures.through_peak(self.truth())
        where = "".join(f", along x₂ = {position(x, 1)}" for x in cut)
        if cut:
            worst = "This line crosses the truth's peak, and the worst errors may lie off it."
        else:
            worst = "A cross marks the worst, whose size is the sup-norm error."
        return Picture(
            f"Two estimates from one sample, with their errors beneath{where}",
            figures.curves(self.truth(), drawn, cut),
            f"{FAMILIES[self.density].description} The error is the estimate less the truth. "
            + worst,
        )

    def table(self, result: CompareResult) -> pd.DataFrame:
        return figures.table(result.scores, figures.MEASURES)

    def summary(self, result: CompareResult) -> str:
        sentences = [
            f"{_place(result)}, but one sample cannot rank the methods.",
            f"On these {self.n:,} points the sup-norm error is {number(result.error('averaged'))} "
            f"for our averaged estimate and {number(result.error('partition'))} for the partition.",
        ]
        errors = [f"{number(result.error(p))} for {PEERS[p].title}" for p in result.peers()]
        if len(errors) > 1:
            sentences.append(f"Among {len(errors)} peers it runs from {errors[0]} to {errors[-1]}.")
        elif errors:
            sentences.append(f"It is {errors[0]}.")
        if len(result.scores) + len(result.failed) < len(methods_in(self.d)):
            sentences.append("Not every peer has been run yet.")
        if self.density == "jump" and self.d == 1:
            sentences.append(
                "A histogram can follow the jump only by luck: a bin ends there when the number "
                "of bins is a multiple of 3."
            )
        return " ".join(sentences)

    def notes(self, result: CompareResult) -> list[str]:
        if not result.failed:
            return []
        return ["KDEpy's ISJ rule found no bandwidth for this sample, so its peers are left out."]

    def standing(self, result: CompareResult) -> list[Standing]:
        peers = "scipy's gaussian_kde has Scott's rule, its default, and cannot use the support. "
        if self.d == 1:
            peers += (
                "Reflection and NumPy's histograms (FD is Freedman–Diaconis) are given it, as our "
                "methods are. KDEpy gets the data times 1,000, since its rule depends on the "
                "units. On normal data its version 1.1.12 returns half the bandwidth that the rule "
                "aims at, so twice that bandwidth competes too."
            )
        else:
            peers += "Our methods are given it. ISJ and NumPy's rules exist only in d = 1."
        return [
            Standing(
                "Our two methods",
                "calibrated",
                "The penalty has the shape of (14), with constants of ours, chosen on densities "
                "that are not in this menu. No theorem covers them, nor the averaging.",
            ),
            Standing("Peers", "numerical", peers),
            ERROR_STANDING,
            Standing(
                "L₂ and W₁",
                "numerical",
                f"Of each estimate's positive part, at {GRID[self.d]:,} points along each axis. "
                "For W₁ it is scaled to mass 1 on the box"
                + (", and pooled into a coarse grid of cells." if self.d > 1 else "."),
            ),
            Standing(
                "Time",
                "numerical",
                "Processor time of one fit on this server, with a kernel estimate's evaluation on "
                "its grid. It varies from run to run.",
            ),
        ]
