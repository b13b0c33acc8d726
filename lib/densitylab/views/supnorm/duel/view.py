"""The settings of the `duel` view, and its words."""

from dataclasses import dataclass

import pandas as pd

from densitylab.supnorm.candidates import fit_partitions, fit_sample
from densitylab.supnorm.contest import Contest
from densitylab.supnorm.duel import bent, evidence, misfits
from densitylab.supnorm.model import dyadic_model
from densitylab.supnorm.penalty import penalties
from densitylab.supnorm.tournament import Tournament
from densitylab.views.base import Picture, Standing
from densitylab.views.kinds import Choice, Number, Whole
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Setting
from densitylab.views.supnorm.duel import figures
from densitylab.views.supnorm.duel.result import DuelResult, surroundings
from densitylab.views.supnorm.sampled import DEGREE, Sampled
from densitylab.views.words import cells, number

STEPS = {
    "witness": "1. Find the witness",
    "count": "2. Count the points",
    "table": "3. Fight every duel",
    "single": "4. Within one model",
}
_MOST_NEARBY = 1500


def _level(name: str) -> Setting:
    return Setting(
        f"Candidate {name}: level", Whole(0, 7), "At level j, it is the fit on 2ʲ equal cells."
    )


@dataclass(frozen=True, kw_only=True)
class Duel(Sampled[DuelResult]):
    address = "duel"
    title = "One duel, step by step"
    source = (
        "Maillard (2022), Sections 3 and 4.1. A sample cannot tell the value of a density at a "
        "point, but it can tell the mass of a window. So two candidates are compared in the window "
        "$C$ where they differ most, the *witness*, which is chosen without counting anything. "
        "Adding $h$ to its length $\\mu(C)$ keeps tiny windows from winning.\n\n"
        "$T(p,q)$ is large when the count contradicts $p$ in the direction of $q$. The estimator "
        "is the candidate whose worst duel is least bad. Within one model the rivals are all its "
        "members, so every window is some rival's witness."
    )
    formula = (
        r"|p-q|_h = \max_C \frac{|P(C) - Q(C)|}{\mu(C)+h}, \qquad "
        r"T(p,q) = \operatorname{sign}\big(P(C) - Q(C)\big)\,\frac{P(C) - P_n(C)}{\mu(C)+h} \\ "
        r"\hat p = \arg\min_p\, \max_q\, [\,T(p,q) - \operatorname{pen}(q)\,] "
        r"+ \operatorname{pen}(p)"
    )

    d: int = DIMENSION.default(1, kind=Whole(1, 1), help="A duel is drawn in one dimension.")
    n: int = SAMPLE_SIZE.default(2000, kind=Whole(50, 10**5, log=True))
    degree: int = DEGREE.default(2)
    p: int = _level("p").default(0)
    q: int = _level("q").default(2)
    bend: float = Setting(
        "Bend p",
        Number(-1, 1, 0.1),
        "Raises or lowers p on one of its cells. The bent copy joins the tournament.",
    ).default(0.0)
    place: float = Setting(
        "Bend it at x", Number(0, 1, 0.05), "The cell that holds this point is the one that moves."
    ).default(0.3)
    step: str = Setting("Step", Choice(STEPS), "Which step to show.", display_only=True).default(
        "witness"
    )

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.bend else {"place"})

    def run(self) -> DuelResult:
        truth = self.truth()
        sample = truth.sample(self.n, rng=self.seed)
        candidates = fit_partitions(sample, self.n, self.degrees(), self.constants)
        # A candidate finer than any that the estimator would try joins the list when it is picked.
        for level in sorted({self.p, self.q}):
            if level > candidates[-1].model.levels[0]:
                model = dyadic_model((level,), self.degrees(), self.constants)
                candidates += fit_sample([model], sample, self.n)
        names = ["zero" if c.model.is_zero else str(c.model.levels[0]) for c in candidates]
        p, q = names.index(str(self.p)), names.index(str(self.q))
        (single,) = fit_sample([dyadic_model((self.p,), (2,), self.constants)], sample, self.n)
        if self.bend:
            copy, single = (
                bent(each, lift=self.bend, place=self.place) for each in (candidates[p], single)
            )
            candidates, names, p = [*candidates, copy], [*names, "bent"], len(candidates)
        tournament = Tournament(candidates)
        prices = self.penalty * penalties(candidates, self.n, self.constants)
        contest = Contest(tuple(candidates), tournament.table(), prices, None)
        found = evidence(tournament, p, q)
        (low, high), x = surroundings(found.witness), sample[:, 0]
        nearby = x[(low <= x) & (x <= high)][:_MOST_NEARBY].copy()
        return DuelResult(truth, self.n, contest, tuple(names), (p, q), found, nearby, single)

    def figures(self, result: DuelResult) -> dict[str, Picture]:
        label = f" ({self.constants_label()})"
        if self.step == "witness":
            main = Picture(
                "Two candidates" + label,
                figures.candidates(result),
                "Both are fitted to the same sample. The shaded window is their witness.",
            )
            beside = Picture(
                "How much they differ in each window",
                figures.gaps(result),
                "Each stroke is one window C of p or of q. The one furthest from 0 is the witness.",
            )
        elif self.step == "count":
            main = Picture(
                "The points in the witness" + label,
                figures.close_up(result),
                "The area under a candidate in the shaded window, times n, is the number of points "
                "that it predicts there. Dots are the sample, or part of it, spread upwards.",
            )
            beside = Picture(
                "Predicted and counted",
                figures.counts(result),
                "The count decides: T(p, q) is p's miss towards q, divided by n (μ(C) + h).",
            )
        elif self.step == "table":
            main = Picture(
                "T(row, column) for every pair" + label,
                figures.table(result),
                "Positive, orange: the count speaks against the row. A ring marks each row's worst "
                "duel, allowing for penalties, and the square is the duel of steps 1 and 2.",
            )
            beside = Picture(
                "Worst duel, with penalties",
                figures.criteria(result),
                "Fine cells fit the noise and so win duels: the penalty charges them for it.",
            )
        else:
            main = Picture(
                f"Degree 2 on {cells((self.p,))}" + label,
                figures.single(result),
                "Each stroke is the sample's own density in one window. The shaded one fits worst.",
            )
            beside = Picture(
                "The misfit in each window",
                figures.misfit(result),
                "The best fit balances its largest misfits above and below. Bend p to upset that.",
            )
        return {"main": main, "beside": beside}

    def table(self, result: DuelResult) -> pd.DataFrame:
        contest = result.contest
        duels = {f"T against {name}": contest.table[:, k] for k, name in enumerate(result.names)}
        totals = {"penalty": contest.penalties, "criterion": contest.criteria()}
        return pd.DataFrame({"level": result.names} | duels | totals)

    def summary(self, result: DuelResult) -> str:
        if self.step == "table":
            return self._read_table(result)
        if self.step == "single":
            return self._read_single(result)
        found = result.evidence
        if result.pair[0] == result.pair[1]:
            return "Here p and q are the same function, so T = 0. Change a level, or bend p."
        by_p, by_q = (result.n * mass for mass in found.predicted)
        nearer = "p" if abs(by_p - result.count) <= abs(by_q - result.count) else "q"
        if self.step == "witness":
            return (
                f"p has {cells((self.p,))} and q has {cells((self.q,))}. They differ most in the "
                f"window C = {_interval(found.witness)}, where their distance is |p − q|ₕ = "
                f"{number(found.distance)} with h = {number(found.h)}. Only the {result.count:,} "
                f"points in this witness will judge between them, and they side with {nearer}."
            )
        return (
            f"In the witness, p predicts {number(round(by_p, 1), 7)} points and q predicts "
            f"{number(round(by_q, 1), 7)}. The sample has {result.count:,}, which is nearer to "
            f"{nearer}. So T(p, q) = {_rounded(found.statistics[0])} and T(q, p) = "
            f"{_rounded(found.statistics[1])}: the larger marks the loser, and they add up to "
            f"|p − q|ₕ = {number(found.distance)}."
            + " Below degree 2, a fit matches the counts in its own windows exactly."
            * (self.degree < 2)
        )

    def _read_table(self, result: DuelResult) -> str:
        contest, winner = result.contest, result.contest.winner()

        def called(k: int) -> str:
            name = result.names[k]
            return {"zero": "the zero function", "bent": "the bent p"}.get(name, f"level {name}")

        return (
            f"Each of the {len(result.names)} candidates is judged by its worst duel, less that "
            f"rival's penalty, plus its own. The least such criterion is "
            f"{_rounded(contest.criteria()[winner])}, so {called(winner)} wins. With no penalties "
            f"it would be {called(contest.winner(0))}."
        )

    def _read_single(self, result: DuelResult) -> str:
        fit, profile = result.single, misfits(result.single)
        (worst,) = fit.model.window(profile.peak)
        return (
            f"Within one model every window is a test, so the estimator makes its worst misfit "
            f"small. That is Tₘ = {number(fit.statistic)}, in the window {_interval(worst)}. No "
            f"function of degree 2 on these cells gets below {number(fit.statistic - fit.delta)}, "
            f"so this {'bent ' * bool(self.bend)}one is an ℓ-estimator with tolerance "
            f"δ = {number(fit.delta, 2)}."
        )

    def standing(self, result: DuelResult) -> list[Standing]:
        exact = Standing(
            "Witness, count and T",
            "exact",
            "Over the windows of the two candidates. The paper allows all intervals, over which "
            "|p − q|ₕ can only be larger: its ε makes room for that.",
        )
        fit = result.single if self.step == "single" else result.rivals[0]
        choice, _ = self.estimator_standing(fit.delta)
        certified = f"p is within δ = {number(fit.delta, 2)} of its model's least Tₘ."
        return [exact, choice, Standing("Fit", "numerical", certified)]


def _interval(ends: tuple[float, float]) -> str:
    return f"[{number(ends[0], 4)}, {number(ends[1], 4)}]"


def _rounded(value: float) -> str:
    """A statistic that is 0 but for rounding reads as 0."""
    return number(round(value, 10) + 0.0)
