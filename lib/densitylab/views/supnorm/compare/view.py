"""The settings of the `compare` view, and its words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from densitylab.montecarlo import Stage
from densitylab.studies.comparison import ComparisonDesign, line_up, peers_among
from densitylab.studies.comparison_result import Comparison
from densitylab.studies.judge import GRID
from densitylab.studies.methods import OURS, PEERS, SLOW_PEERS
from densitylab.studies.offered import offered_rivals
from densitylab.studies.roster import Roster
from densitylab.views.base import Picture, Simulation, Standing
from densitylab.views.deferred import DeferredPictures
from densitylab.views.settings import (
    DIMENSION,
    SAMPLE_SIZE,
    Choice,
    Number,
    Setting,
    Whole,
)
from densitylab.views.supnorm.compare import figures
from densitylab.views.supnorm.sampled import DENSITY, ERROR_STANDING, KnownTruth
from densitylab.views.words import number, position

_MOST_POINTS = {1: 10**6, 2: 20_000}
_QUICK_POINTS = {1: 50_000, 2: 2000}
"""By dimension: the n up to which scipy's KDE takes seconds, and that up to which it is instant."""

_SHARES = (1, 0.3, 0.1, 0.03, 0.01)
_LEAST_POINTS = 15
"""The sample sizes are these shares of n, as long as they reach this."""

_COSTS = {
    1: {"ours": (0.015, 2e-7), "quick": (0.01, 1e-7), "slow": (0.01, 6e-6), "rival": (0.1, 0)},
    2: {"ours": (0.1, 2.5e-5), "slow": (0.06, 4.5e-5), "rival": (0.5, 0)},
}
"""By dimension, the seconds to fit and score a method: outright, and for each point."""
_DEFAULT_SECONDS, _STAGE_SECONDS = 15, 1


class _OwnRivals(Choice):
    """A `Roster`. Text, which is all that a link has, can only choose among those on offer."""

    longest = 1000

    def check(self, name: str, value: Any) -> Any:
        return Roster.named(value) if isinstance(value, str) else Roster(value)

    def parse(self, text: str) -> Any:
        return text

    def nearest(self, value: Any) -> Roster:
        return Roster(offered_rivals())


class _Affordable(Setting):
    """A number of samples whose default falls where each takes long, so that every link opens."""

    def default_in(self, view: Any) -> int:
        return max(3, min(int(self.preset), int(_DEFAULT_SECONDS / _cost(view, rivals=0))))


def _sizes(view: Any) -> tuple[int, ...]:
    sizes = (round(view.n * share) for share in reversed(_SHARES[: view.sizes]))
    return tuple(n for n in sizes if n >= _LEAST_POINTS)


def _cost(view: Any, rivals: int) -> float:
    """Roughly the seconds for one sample of each size. A rival's share is a guess."""
    peers = ["slow" if p in SLOW_PEERS else "quick" for p in peers_among(view.peers, view.d, ())]
    costs = [_COSTS[view.d][kind] for kind in ["ours"] * 2 + peers + ["rival"] * rivals]
    return sum(outright + each * n for outright, each in costs for n in _sizes(view))


def _drawable(view: Any) -> Choice:
    others = {name.lower(): name for name in view.rivals}
    others["partition"] = OURS["partition"].title
    others |= {name: PEERS[name].title for name in peers_among(view.peers, view.d, view.rivals)}
    return Choice({"best": "the closest rival" if view.rivals else "the closest peer"} | others)


@dataclass(frozen=True, kw_only=True)
class Compare(KnownTruth[Comparison], Simulation[Comparison]):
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
    needs_smoothness = True

    d: int = DIMENSION.default(1, kind=Whole(1, 2))
    density: str = DENSITY.default("mw8")  # the typical case, which benchmarks/peers.py names
    n: int = SAMPLE_SIZE.default(10_000, kind=lambda v: Whole(50, _MOST_POINTS[v.d], log=True))
    rivals: Roster = Setting(
        "Rivals",
        _OwnRivals({"": "none"}),
        "Estimators of your own, from Python or from the command that started the server.",
        picked=True,
    ).default("")
    peers: str = Setting(
        "Peers",
        Choice({"all": "All", "quick": "Quick", "none": "None"}),
        "The standard estimators that run beside ours. Quick leaves out scipy's KDE, which is slow "
        "on large samples.",
    ).default("all")
    sizes: int = Setting(
        "Number of sample sizes",
        Whole(1, len(_SHARES)),
        "For the picture of error against n. The largest is n, and each of the others is about a "
        "third of the next.",
    ).default(3)
    samples: int = _Affordable(
        "Number of samples",
        Whole(2, 1000, log=True),
        "More give narrower intervals, and take longer. Until you choose, there are 10, or fewer "
        "if each takes long.",
    ).default(10)
    rival: str = Setting(
        "Draw beside ours",
        _drawable,
        "The second estimate in the picture. The closest is the one with the least mean sup-norm "
        "error, which only someone who knows the truth could pick.",
        display_only=True,
    ).default("best")
    claimed: float = Setting(
        "Claimed exponent",
        Number(0, 1, 0.05),
        "If a rival's sup-norm error is said to fall as a power of log n / n, give that power to "
        "see its line. 0 draws none.",
        display_only=True,
    ).default(0.0)

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.rivals and self.sizes > 1 else {"claimed"})

    def seconds(self) -> float:
        return self.samples * _cost(self, len(self.rivals))

    def stages(self) -> Iterator[Stage[Comparison]]:
        truth = self.truth()
        methods = line_up(self.rivals, truth=truth, peers=self.peers)
        design = ComparisonDesign(truth, methods, _sizes(self))
        # Ours are fitted first and the slow peer last, and neither waits for what may take long.
        early = {len(methods)}
        if self.rivals:
            early.add(len(OURS))
        if self.n > _QUICK_POINTS[self.d]:
            early |= {len(OURS), max(len(methods) - 1, len(OURS))}
        shown = 0.0
        for fits, stage in enumerate(design.stages(self.samples, self.seed), 1):
            is_whole = fits >= len(methods) * len(design.sizes)
            is_due = (stage.done - shown) * self.seconds() >= _STAGE_SECONDS
            if fits in early or stage.done == 1 or (is_whole and is_due):
                shown = stage.done
                yield stage

    def figures(self, result: Comparison) -> DeferredPictures:
        return DeferredPictures(
            {
                "curves": lambda: self._curves(result),
                "sup": lambda: self._sup(result),
                "slopes": lambda: self._slopes(result),
                "ratios": lambda: self._ratios(result),
                "others": lambda: self._others(result),
            }
        )

    def _beside(self, result: Comparison, *kinds: str) -> str:
        """The method that was asked for if it has a curve, or else the closest of these kinds."""
        asked = [name for name in result.methods if name.lower() == self.rival]
        closest = [name for kind in kinds for name in _ranked(result, kind)]
        return next(name for name in [*asked, *closest, "partition"] if name in result.sections)

    def _curves(self, result: Comparison) -> Picture:
        truth, cut = self.truth(), result.sections["averaged"].cut
        about = self.truth_label() if self.is_own else self.description()
        low, high = truth.support[-1]
        where = "".join(f", along x₂ = {position(x, high - low)}" for x in cut)
        if cut:
            worst = "This line crosses the truth's peak, and the worst errors may lie off it."
        else:
            worst = "A cross marks the worst, whose size is the sup-norm error."
        return Picture(
            f"Two estimates from one sample, with their errors beneath{where}",
            figures.curves(result, self._beside(result, "rival", "peer"), truth.height),
            f"{about} The error is the estimate less the truth. {worst}",
        )

    def _sup(self, result: Comparison) -> Picture:
        isj = " ISJ is KDEpy's bandwidth rule, and × 2 doubles it."
        return Picture(
            f"Sup-norm error{_averaged(result)}",
            figures.bars(result, ["sup-norm"]),
            f"Bars are means, and shorter is better. {_key(result)}"
            + (isj if "doubled" in result.methods else ""),
            points=figures.bar_points(result, ["sup-norm"]),
        )

    def _others(self, result: Comparison) -> Picture:
        measures = ["L₂", "W₁", figures.TIME]
        return Picture(
            f"L₂ error, W₁ error and time{_averaged(result)}",
            figures.bars(result, measures, height=110 + 26 * len(result.methods)),
            "L₂ is the root of the integrated squared error. W₁ is how far mass must move, on "
            f"average, to turn the estimate into the truth. {_key(result)}",
            points=figures.bar_points(result, measures),
        )

    def _ratios(self, result: Comparison) -> Picture:
        ratios = result.ratios
        shown = ratios[(ratios["n"] == self.n) & (ratios["loss"] == "sup-norm")]
        return Picture(
            f"Ratios of sup-norm errors {_over(result)}",
            figures.ratios(result),
            "Each method's mean error is divided by that of our averaged estimate, on the same "
            "samples. To the right of 1, the averaged estimate does better. Whiskers are 95% "
            "intervals: one that crosses 1 leaves the order open.",
            points=_titled(result, shown.drop(columns="loss")),
        )

    def _slopes(self, result: Comparison) -> Picture:
        names = list(dict.fromkeys([*self.rivals, *OURS, self._beside(result, "peer")]))
        caption = "Whiskers reach one standard error. "
        if len(result.sizes) == 1:
            caption += "A slope needs more than one sample size."
        else:
            caption += "The legend gives each slope against n / log n, with its 95% margin. "
            if result.exponent:
                caption += "Theorem 5's line shows only a slope, and concerns the partition method."
            else:
                caption += "Theorem 5 needs a smoothness above 0, so it gives no slope here."
        table = result.table
        points = table.loc[
            table["method"].isin(names), ["method", "n", "sup-norm", "sup-norm s.e."]
        ]
        return Picture(
            f"Error against sample size{_averaged(result)}",
            figures.against_n(result, names, self.claimed),
            caption,
            "Theory is about large n, so a slope over a few small sizes may differ from it.",
            _titled(result, points),
        )

    def table(self, result: Comparison) -> pd.DataFrame:
        table = result.table.drop(columns="failure", errors="ignore")
        table = table[table["n"] == self.n]
        if len(result.sizes) > 1:
            slopes = result.slopes
            slopes = slopes[slopes["loss"] == "sup-norm"]
            table = table.merge(slopes[["method", "slope", "slope low", "slope high"]])
        return _titled(result, table)

    def summary(self, result: Comparison) -> str:
        ours = result.mean("averaged")
        error = number(ours.value)
        if result.samples > 1:
            error += f" (s.e. {number(ours.standard_error, 2)})"
        sentences = [
            _point(result),
            f"Its sup-norm error is {error} {_over(result)} of {self.n:,} points.",
            *(_ratio(result, name) for name in _ranked(result, "rival")),
            *(_ratio(result, name, ", the closest peer,") for name in _ranked(result, "peer")[:1]),
        ]
        if not (self.rivals and _ranked(result, "peer")):
            sentences.append(_ratio(result, "partition"))
        if any(n not in result.sections and not result.failures_of(n) for n in result.methods):
            sentences.append("Not every method has been run yet.")
        if self.density == "jump" and self.d == 1 and self.peers != "none":
            sentences.append(
                "A histogram can follow the jump only by luck: a bin ends there when the number "
                "of bins is a multiple of 3."
            )
        return " ".join(sentences)

    def caveats(self, result: Comparison) -> list[str]:
        return [_failure(result, name) for name in self.rivals if result.failures_of(name)]

    def notes(self, result: Comparison) -> list[str]:
        peers = (name for name in result.methods if name not in self.rivals)
        failures = [_failure(result, name) for name in peers if result.failures_of(name)]
        if not self.rivals:
            return [*self.smoothness_notes(), *failures]
        names = ", ".join(f"“{name}”" for name in self.rivals)
        supplied = f"Supplied by the user, and no part of densitylab: {names}."
        return [*self.smoothness_notes(), supplied, *failures]

    def standing(self, result: Comparison) -> list[Standing]:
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
                "Means, ratios and slopes",
                "Monte Carlo",
                "All methods get the same samples, and s.e. is the standard error of a mean. "
                "The 95% intervals are approximate, hold one at a time, and "
                "cover only the noise of the samples: a slope may still change at larger n.",
            ),
            Standing(
                "Our two methods",
                "calibrated",
                "The penalty has the shape of (14), with constants of ours, chosen on densities "
                "that are not in this menu. No theorem covers them, nor the averaging.",
            ),
            *([Standing("Peers", "numerical", peers)] if _has(result, "peer") else []),
            ERROR_STANDING._replace(
                detail=ERROR_STANDING.detail.removesuffix(" They belong to this one sample.")
                + (" A rival's spike may slip through the grid." if self.rivals else "")
            ),
            Standing(
                "L₂ and W₁",
                "numerical",
                f"Of each estimate's positive part, at {GRID[self.d]:,} or more points to an axis. "
                "For W₁ it is scaled to mass 1 on the box"
                + (", and pooled into a coarse grid of cells." if self.d > 1 else "."),
            ),
            Standing(
                "Time",
                "numerical",
                "The median processor time of one fit on this server, with its evaluation on that "
                "grid. It varies from run to run.",
            ),
        ]


def _has(result: Comparison, kind: str) -> bool:
    return any(method.kind == kind for method in result.methods.values())


def _ranked(result: Comparison, kind: str) -> list[str]:
    """The methods of this kind that have been scored, by rising mean sup-norm error."""
    means = {n: result.mean(n).value for n, method in result.methods.items() if method.kind == kind}
    return sorted((name for name in means if not math.isnan(means[name])), key=means.__getitem__)


def _titled(result: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    titles = [result.methods[name].title for name in table["method"]]
    return table.assign(method=titles).reset_index(drop=True)


def _name(result: Comparison, name: str) -> str:
    method = result.methods[name]
    return f"“{name}”" if method.kind == "rival" else method.title


def _over(result: Comparison) -> str:
    return f"over {result.samples:,} samples" if result.samples > 1 else "on one sample"


def _averaged(result: Comparison) -> str:
    return f", from {result.samples:,} samples" if result.samples > 1 else " on one sample"


def _key(result: Comparison) -> str:
    looks = {"peer": ", peers hatched", "rival": ", rivals dotted"}
    others = "".join(look for kind, look in looks.items() if _has(result, kind))
    return f"Whiskers reach one standard error of the mean. Our methods are solid{others}."


def _point(result: Comparison) -> str:
    """Where our averaged estimate stands, by the intervals of the paired ratios."""
    if result.samples == 1:
        return "Our averaged estimate is judged by its worst error, and one sample cannot rank it."
    rivals = _ranked(result, "rival")
    others = rivals or _ranked(result, "peer") or ["partition"]
    ratios = {name: result.ratio(name) for name in others}
    groups = {
        "smaller than that of": [name for name in others if ratios[name].low > 1],
        "larger than that of": [name for name in others if ratios[name].high < 1],
    }
    decided = [name for names in groups.values() for name in names]
    groups["not clearly different from that of"] = [n for n in others if n not in decided]

    def who(names: list[str]) -> str:
        if rivals or len(names) == 1:
            return " and ".join(_name(result, name) for name in names)
        return f"all {len(names)} peers" if names == others else f"{len(names)} peers"

    *first, last = (f"{verdict} {who(names)}" for verdict, names in groups.items() if names)
    verdicts = f"{', '.join(first)}, and {last}" if first else last
    return f"On average, the worst error of our averaged estimate is {verdicts}."


def _ratio(result: Comparison, name: str, aside: str = "") -> str:
    ratio = result.ratio(name)
    if len(_ranked(result, "peer")) == 1:
        aside = ""
    said = f"That of {_name(result, name)}{aside} is {number(ratio.value)} times as large"
    if ratio.samples < 2:
        return f"{said}."
    return f"{said} (95%: {number(ratio.low)} to {number(ratio.high)})."


def _failure(result: Comparison, name: str) -> str:
    failures = result.failures_of(name)
    tried = len(failures) + result.successes_of(name)
    if len(failures) == tried:
        return f"{_name(result, name)} failed on every sample. {failures[0].error}"
    return (
        f"{_name(result, name)} failed on {len(failures):,} of {tried:,} samples, first at "
        f"n = {failures[0].n:,}. {failures[0].error.removesuffix('.')}. Its numbers are from the "
        "others, which may flatter it."
    )
