"""The settings of the `duel` view, and its words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.densities.truth import Truth
from densitylab.supnorm.counts import Counter
from densitylab.supnorm.duel import Evidence, bent, evidence, misfits
from densitylab.supnorm.model import dyadic_model
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.partitions import dyadic_models, fit_sample, tournament_among
from densitylab.supnorm.penalty import penalties
from densitylab.supnorm.tournament import Scoreboard, Tournament
from densitylab.views.base import Picture, Standing
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Choice, Number, Setting, Whole
from densitylab.views.supnorm.criterion import HOW_IT_IS_JUDGED
from densitylab.views.supnorm.duel import figures
from densitylab.views.supnorm.sampled import DEGREE, Sampled
from densitylab.views.words import cells, number, position

STEPS = {
    "witness": "1. Find the witness",
    "count": "2. Count the points",
    "table": "3. Fight every duel",
    "single": "4. Within one model",
}

_TIE = 1e-10
_MOST_NEARBY = 1500
_ZERO = "Here “zero” is the zero function, and level 0 is the fit on one cell."


@dataclass(frozen=True, eq=False)
class DuelResult:
    truth: Truth
    n: int
    board: Scoreboard
    names: tuple[str, ...]
    """Of the scoreboard's candidates."""
    pair: tuple[int, int]
    """The places of p and q among them."""
    evidence: Evidence
    nearby: Floats
    """Some of the points in and around the witness."""
    single: Candidate
    """The fit of degree 2 on p's cells, bent as p is."""

    @property
    def rivals(self) -> list[Candidate]:
        return [self.board.candidates[k] for k in self.pair]

    @property
    def nearer(self) -> str:
        """Whose prediction the count is nearer to: "p", "q" or, in a tie, "neither"."""
        against_p, against_q = self.evidence.statistics
        if abs(against_p - against_q) < _TIE:
            return "neither"
        return "p" if against_p < against_q else "q"

    @property
    def count(self) -> int:
        """The number of points in the witness."""
        return round(self.n * self.evidence.observed)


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
        models = dyadic_models(sample, self.degrees(), self.constants)
        # A candidate finer than any that the estimator would try joins the list when it is picked.
        finer = sorted(level for level in {self.p, self.q} if level > models[-1].levels[0])
        models += [dyadic_model((level,), self.degrees(), self.constants) for level in finer]
        candidates = tournament_among(models, Counter(sample, self.n), self.constants).candidates
        names = ["zero" if c.model.is_zero else str(c.model.levels[0]) for c in candidates]
        p, q = names.index(str(self.p)), names.index(str(self.q))
        (single,) = fit_sample([dyadic_model((self.p,), (2,), self.constants)], sample, self.n)
        if self.bend:
            copy, single = (
                bent(each, lift=self.bend, place=self.place) for each in (candidates[p], single)
            )
            candidates, names, p = (*candidates, copy), [*names, "bent"], len(candidates)
        prices = self.penalty * penalties(candidates, self.n, self.constants)
        board = Tournament(candidates, prices).scoreboard()
        found = evidence(candidates, p, q)
        (low, high), x = figures.surroundings(found.witness), sample[:, 0]
        nearby = x[(low <= x) & (x <= high)][:_MOST_NEARBY].copy()
        return DuelResult(truth, self.n, board, tuple(names), (p, q), found, nearby, single)

    def own_figures(self, result: DuelResult) -> dict[str, Picture]:
        main, beside = _PICTURES[self.step](result, self.constants_label())
        return {"main": main, "beside": beside}

    def table(self, result: DuelResult) -> pd.DataFrame:
        board = result.board
        duels = {f"T against {name}": board.table[:, k] for k, name in enumerate(result.names)}
        totals = {"penalty": board.penalties, "criterion": board.criteria()}
        return pd.DataFrame({"level": result.names} | duels | totals)

    def summary(self, result: DuelResult) -> str:
        if self.step == "table":
            return self._read_table(result)
        if self.step == "single":
            return self._read_single(result)
        found = result.evidence
        if _rounded(found.distance) == "0":
            return "Here p and q agree in every window, so T = 0. Change a level, or bend p."
        if self.step == "witness":
            return (
                f"p has {cells((self.p,))} and q has {cells((self.q,))}. They differ most in the "
                f"window C = {_interval(found.witness)}, where their distance is |p − q|ₕ = "
                f"{number(found.distance)} with h = {number(found.h)}. Only the number of points "
                f"in this witness, {result.count:,}, judges between them, and it sides with "
                f"{result.nearer}."
            )
        return self._read_count(result)

    def _read_count(self, result: DuelResult) -> str:
        found, tie = result.evidence, result.nearer == "neither"
        by_p, by_q = (number(round(result.n * mass, 1) + 0.0, 7) for mass in found.predicted)
        side = "halfway between" if tie else f"nearer to {result.nearer}"
        verdict = "it is a draw" if tie else "the larger marks the loser"
        said = (
            f"In the witness, p predicts {by_p} points and q predicts {by_q}. The sample has "
            f"{result.count:,}, which is {side}. So T(p, q) = {_rounded(found.statistics[0])} and "
            f"T(q, p) = {_rounded(found.statistics[1])}: {verdict}, and they add up to "
            f"|p − q|ₕ = {number(found.distance)}."
        )
        if self.degree < 2:
            said += " Below degree 2, an unbent fit matches the counts in its own windows exactly."
        return said

    def _read_table(self, result: DuelResult) -> str:
        board, winner = result.board, result.board.first_place()

        def called(k: int) -> str:
            name = result.names[k]
            return {"zero": "the zero function", "bent": "the bent p"}.get(name, f"level {name}")

        return (
            f"Each of the {len(result.names)} candidates is judged by its worst duel, less that "
            f"rival's penalty, plus its own. The least such criterion is "
            f"{_rounded(board.criteria()[winner])}, so {called(winner)} wins. With no penalties "
            f"it would be {called(board.first_place(0))}."
        )

    def _read_single(self, result: DuelResult) -> str:
        fit, profile = result.single, misfits(result.single)
        (worst,) = fit.model.window(profile.peak)
        return (
            f"Within one model every window is a test, so the estimator makes its worst misfit "
            f"small. That is Tₘ = {number(fit.statistic)}, in the window {_interval(worst)}. No "
            f"function of degree 2 on these cells gets below {number(fit.statistic - fit.delta)}, "
            f"so this {'bent one' if self.bend else 'one'} is an ℓ-estimator with tolerance "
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
        (choice,) = self.estimator_standing(None)
        certified = f"p is within δ = {number(fit.delta, 2)} of its model's least Tₘ."
        return [exact, choice, Standing("Fit", "numerical", certified)]


def _interval(ends: tuple[float, float]) -> str:
    start, end = (position(x, ends[1] - ends[0]) for x in ends)
    return f"[{start}, {end}]"


def _rounded(value: float) -> str:
    """A statistic that is 0 but for rounding reads as 0."""
    return number(round(value, 10) + 0.0)


def _witness_pictures(result: DuelResult, constants: str) -> tuple[Picture, Picture]:
    return Picture(
        f"Two candidates ({constants})",
        figures.candidates(result),
        "Both come from the same sample. The shaded window is their witness, where they differ "
        "most.",
    ), Picture(
        "How much p and q differ in each window",
        figures.gaps(result),
        "Each stroke is one window C of p or of q. The one furthest from 0 is the witness.",
    )


def _count_pictures(result: DuelResult, constants: str) -> tuple[Picture, Picture]:
    return Picture(
        f"The points in the witness ({constants})",
        figures.close_up(result),
        "The area under a candidate in the shaded window, times n, is the number of points that "
        "it predicts there. Dots are the sample, or part of it, spread upwards.",
    ), Picture(
        "Points predicted and counted",
        figures.counts(result),
        "The count in the witness C decides: T(p, q) is p's miss towards q, divided by "
        "n (μ(C) + h).",
    )


def _table_pictures(result: DuelResult, constants: str) -> tuple[Picture, Picture]:
    board, names = result.board, result.names
    pairs = {"candidate": np.repeat(names, len(names)), "rival": np.tile(names, len(names))}
    totals = {"candidate": names, "criterion": board.criteria(), "penalty": board.penalties}
    zero = [_ZERO] if "zero" in names else []
    squares = (
        "Positive, in orange: the count departs from the row towards the column. Rings mark each "
        "row's worst duel, allowing for penalties. The frame is p against q."
    )
    return Picture(
        f"T(row, column) for every pair ({constants})",
        figures.table(result),
        " ".join([squares, *zero]),
        "That is the duel of steps 1 and 2.",
        pd.DataFrame(pairs | {"T(candidate, rival)": board.table.ravel()}),
    ), Picture(
        "Each candidate's criterion",
        figures.criteria(result),
        " ".join([HOW_IT_IS_JUDGED, "The lowest wins.", *zero]),
        "Fine cells can win duels by fitting the noise, and the penalty charges them for it.",
        pd.DataFrame(totals),
    )


def _single_pictures(result: DuelResult, constants: str) -> tuple[Picture, Picture]:
    return Picture(
        f"Degree 2 on {cells(result.single.model.levels)} ({constants})",
        figures.single(result),
        "Each stroke is the sample's own density in one window. The shaded one fits worst.",
    ), Picture(
        "The fit's misfit in each window",
        figures.misfit(result),
        "Tₘ is the largest misfit in size. No function of degree 2 on these cells keeps all of "
        "its misfits strictly within ±(Tₘ − δ).",
        "Bend p, and watch its largest misfit.",
    )


_PICTURES = {
    "witness": _witness_pictures,
    "count": _count_pictures,
    "table": _table_pictures,
    "single": _single_pictures,
}
