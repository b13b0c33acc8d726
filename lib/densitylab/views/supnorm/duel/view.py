"""The settings of the `duel` view, and its words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from densitylab.errors import InputError
from densitylab.studies.outliers import OutlierTrial, outlier_trial
from densitylab.supnorm.counts import Counter
from densitylab.supnorm.duel import bent, evidence, misfits
from densitylab.supnorm.finite import FiniteModel, finite_model
from densitylab.supnorm.finite_evidence import laid_open
from densitylab.supnorm.model import dyadic_model
from densitylab.supnorm.partitions import dyadic_models, fit_sample, tournament_among
from densitylab.supnorm.penalty import penalties
from densitylab.supnorm.tournament import Tournament
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.own_density import FORMULA
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Choice, Flag, Number, Setting, Whole
from densitylab.views.supnorm import duel_outliers
from densitylab.views.supnorm.criterion import HOW_IT_IS_JUDGED
from densitylab.views.supnorm.duel import figures
from densitylab.views.supnorm.duel_results import TIE, DuelResult, Examined, FormulaDuel, Fought
from densitylab.views.supnorm.fitted import KEPT_POINTS
from densitylab.views.supnorm.sampled import DEGREE, Sampled
from densitylab.views.words import cells, number, position

STEPS = {
    "witness": "1. Find the witness",
    "count": "2. Count the points",
    "table": "3. Fight every duel",
    "single": "4. Within one model",
}
CANDIDATES = {"fits": "Fits to the sample", "formulas": "Two formulas", "normals": "Normal curves"}

Outcome = DuelResult | FormulaDuel | OutlierTrial

_PAIR_STEPS = ("witness", "count")
_ONLY_FOR = {
    "fits": {"degree", "constants", "penalty", "p", "q", "bend", "place"},
    "formulas": {"p_formula", "q_formula"},
    "normals": {"outliers", "scatter"},
}
_ZERO = "Here “zero” is the zero function, and level 0 is the fit on one cell."


def _level(name: str) -> Setting:
    return Setting(
        f"Candidate {name}: level",
        Whole(0, 7),
        "At level j, it is the fit on 2ʲ equal cells.",
        called=f"level of {name}",
    )


def _formula(name: str) -> Setting:
    return replace(FORMULA, label=f"Candidate {name}: formula", called=f"{name}'s formula")


def _steps(view: Duel) -> Choice:
    """Two formulas are no tournament, and no model."""
    offered = _PAIR_STEPS if view.candidates == "formulas" else STEPS
    return Choice({step: STEPS[step] for step in offered})


@lru_cache(maxsize=16)
def _two_formulas(p: str, q: str) -> FiniteModel:
    """Their witness does not depend on the sample, so it outlasts a slider."""
    return finite_model({"p": p, "q": q})


@dataclass(frozen=True, kw_only=True)
class Duel(Sampled[Outcome]):
    address = "duel"
    title = "One duel, step by step"
    source = (
        "Maillard (2022), Sections 3 and 4.1. A sample cannot tell the value of a density at a "
        "point, but it can tell the mass of a window. So two candidates are compared in the window "
        "$C$ where they differ most, the *witness*, which is chosen without counting anything. "
        "Adding $h$ to its length $\\mu(C)$ keeps tiny windows from winning.\n\n"
        "$T(p,q)$ is large when the count contradicts $p$ in the direction of $q$. The estimator "
        "is the candidate whose worst duel is least bad. Within one model the rivals are all its "
        "members, so every window is some rival's witness.\n\n"
        "Any list of densities is a model too, such as two formulas or many normal curves. Then "
        "$C$ may be any interval, and there is no penalty."
    )
    equation = (
        r"|p-q|_h = \max_C \frac{|P(C) - Q(C)|}{\mu(C)+h}, \qquad "
        r"T(p,q) = \operatorname{sign}\big(P(C) - Q(C)\big)\,\frac{P(C) - P_n(C)}{\mu(C)+h} \\ "
        r"\hat p = \arg\min_p\, \max_q\, [\,T(p,q) - \operatorname{pen}(q)\,] "
        r"+ \operatorname{pen}(p)"
    )

    d: int = DIMENSION.default(1, kind=Whole(1, 1), help="A duel is drawn in one dimension.")
    n: int = SAMPLE_SIZE.default(2000, kind=Whole(50, 10**5, log=True))
    degree: int = DEGREE.default(2)
    candidates: str = Setting(
        "Candidates",
        Choice(CANDIDATES),
        "Who duels: piecewise polynomials that are fitted to the sample, two formulas of your "
        "own, or many normal curves on a sample with outliers.",
    ).default("fits")
    p_formula: str = _formula("p").default("2 - x")
    q_formula: str = _formula("q").default("exp(-2*abs(x - 0.3))")
    outliers: float = Setting(
        "Share of outliers",
        Number(0, 0.5, 0.05),
        "This share of the points is drawn far to the right of the others.",
    ).default(0.05)
    scatter: float = Setting(
        "Spread of the outliers",
        Number(0.1, 2, 0.1),
        "Their standard deviation. Heaped together, even a few of them make a high peak.",
    ).default(1.5)
    p: int = _level("p").default(0)
    q: int = _level("q").default(2)
    bend: float = Setting(
        "Bend p",
        Number(-1, 1, 0.1),
        "Raises or lowers p on one of its cells. The bent copy joins the tournament.",
        called="bend",
    ).default(0.0)
    place: float = Setting(
        "Bend it at x", Number(0, 1, 0.05), "The cell that holds this point is the one that moves."
    ).default(0.3)
    step: str = Setting("Step", _steps, "Which step to show.", display_only=True).default("witness")

    on_witness: bool = Setting(
        "Stay on the witness",
        Flag(),
        "Turn this off to look at another window, which has no say in the duel.",
        display_only=True,
    ).default(True)
    window: float = Setting(
        "Window at x",
        Number(0, 1, 0.05),
        "Of the windows as wide as the witness, the one centred nearest to this point is shown.",
        display_only=True,
        called="window at x",
    ).default(0.5)

    @classmethod
    def implied(cls, texts: Mapping[str, str]) -> dict[str, str]:
        kinds = [kind for kind, own in _ONLY_FOR.items() if own & texts.keys()]
        return super().implied(texts) | ({"candidates": kinds[0]} if len(kinds) == 1 else {})

    def unused(self) -> set[str]:
        idle = super().unused() | (set() if self.bend else {"place"})
        idle = idle.union(*(own for kind, own in _ONLY_FOR.items() if kind != self.candidates))
        if self.candidates == "normals":
            return idle | {"density", "formula", "smoothness", "step", "on_witness", "window"}
        if self.step not in _PAIR_STEPS:
            return idle | {"on_witness", "window"}
        return idle | {"window"} if self.on_witness else idle

    def typeset(self) -> str:
        return "" if "density" in self.unused() else super().typeset()

    def run(self) -> Outcome:
        if self.candidates == "normals":
            return outlier_trial(self.n, share=self.outliers, scatter=self.scatter, rng=self.seed)
        return self._between_formulas() if self.candidates == "formulas" else self._between_fits()

    def _between_formulas(self) -> FormulaDuel:
        model = _two_formulas(self.p_formula, self.q_formula)
        try:
            truth = self.truth()
        except InputError as error:
            raise InputError(f"The true density cannot be used. {error}") from error
        sample = truth.sample(self.n, rng=self.seed)
        found, windows = laid_open(model.choose(sample), "p", "q")
        points = sample[:KEPT_POINTS, 0].copy()
        return FormulaDuel(truth, self.n, found, points, model.candidates, windows)

    def _between_fits(self) -> DuelResult:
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
        points = sample[:KEPT_POINTS, 0].copy()
        return DuelResult(truth, self.n, found, points, board, tuple(names), (p, q), single)

    def own_figures(self, result: Outcome) -> dict[str, Picture]:
        constants = (
            self.constants_label() if isinstance(result, DuelResult) else "given as formulas"
        )
        if isinstance(result, OutlierTrial):
            main, beside = duel_outliers.pictures(result)
        elif isinstance(result, DuelResult) and self.step == "table":
            main, beside = _table_pictures(result, constants)
        elif isinstance(result, DuelResult) and self.step == "single":
            main, beside = _single_pictures(result, constants)
        else:
            seen = self._examined(result)
            pictures = _witness_pictures if self.step == "witness" else _count_pictures
            main, beside = pictures(result, seen, constants)
            main = main._replace(handle=self._handle(main, seen))
            if self.step == "witness":  # a lesson may show this picture alone
                beside = beside._replace(handle=self._handle(beside, seen))
        return {"main": main, "beside": beside}

    def _examined(self, result: Fought) -> Examined:
        return result.examine(None if self.on_witness else self.window)

    def _handle(self, picture: Picture, seen: Examined) -> Handle:
        low, top = picture.figure.layout.yaxis.range
        at = sum(seen.ends) / 2 if self.on_witness else self.window, top - 0.06 * (top - low)
        return Handle("the shaded window", at, across="window", also={"on_witness": False})

    def table(self, result: Outcome) -> pd.DataFrame:
        if isinstance(result, OutlierTrial):
            return duel_outliers.table(result)
        if isinstance(result, FormulaDuel):
            return self._formulas_table(result)
        board = result.board
        duels = {f"T against {name}": board.table[:, k] for k, name in enumerate(result.names)}
        totals = {"penalty": board.penalties, "criterion": board.criteria()}
        return pd.DataFrame({"level": result.names} | duels | totals)

    def _formulas_table(self, result: FormulaDuel) -> pd.DataFrame:
        seen = result.examine(None)
        columns = {
            "candidate": ["p", "q"],
            "formula": [self.p_formula, self.q_formula],
            "points predicted in the witness": seen.predicted,
            "points counted": seen.count,
            "T against the other": result.evidence.statistics,
        }
        return pd.DataFrame(columns)

    def summary(self, result: Outcome) -> str:
        if isinstance(result, OutlierTrial):
            return duel_outliers.summary(result)
        if isinstance(result, DuelResult) and self.step == "table":
            return self._read_table(result)
        if isinstance(result, DuelResult) and self.step == "single":
            return self._read_single(result)
        found, are_fits = result.evidence, isinstance(result, DuelResult)
        if _rounded(found.distance) == "0":
            advice = "Change a level, or bend p." if are_fits else "Change a formula's shape."
            return f"Here p and q agree in every window, so T = 0. {advice}"
        seen = self._examined(result)
        if not seen.is_witness:
            return self._read_other(result, seen)
        if self.step == "count":
            return self._read_count(result, seen)
        whose = f"p on {cells((self.p,))} and q on {cells((self.q,))}"
        return (
            "Two candidates are judged in one window only, where they differ most. For "
            f"{whose if are_fits else 'these formulas'}, that is C = {_interval(seen.ends)}, "
            f"with |p − q|ₕ = {number(found.distance)} at h = {number(found.h)}. The count in "
            f"this witness, {seen.count:,}, judges between them, and it sides with {seen.nearer}."
        )

    def _read_other(self, result: Fought, seen: Examined) -> str:
        found, (by_p, by_q) = result.evidence, map(_points, seen.predicted)
        if found.distance - seen.gap < TIE:
            point = "p and q differ as much here as in the witness, but only one window is counted."
        else:
            point = "p and q differ less here than in the witness, so this window has no say."
        return (
            f"{point} In {_interval(seen.ends)} they differ by {_rounded(seen.gap)}, against "
            f"{number(found.distance)}. Here p predicts {by_p} points and q predicts {by_q}. The "
            f"sample has {seen.count:,}, which would side with {seen.nearer}."
        )

    def _read_count(self, result: Fought, seen: Examined) -> str:
        found, (by_p, by_q) = result.evidence, map(_points, seen.predicted)
        if seen.nearer == "neither":
            point, side = "Neither predicts the count better, so it is a draw.", "halfway between"
        else:
            point = f"The duel goes to {seen.nearer}, which predicts the witness's count better."
            side = f"nearer to {seen.nearer}"
        said = (
            f"{point} There p predicts {by_p} points and q predicts {by_q}. The sample has "
            f"{seen.count:,}, which is {side}. So T(p, q) = {_rounded(found.statistics[0])} and "
            f"T(q, p) = {_rounded(found.statistics[1])}, which add up to "
            f"|p − q|ₕ = {number(found.distance)}."
        )
        if isinstance(result, DuelResult) and self.degree < 2:
            said += " Below degree 2, an unbent fit matches its own windows exactly."
        return said

    def _read_table(self, result: DuelResult) -> str:
        board, winner = result.board, result.board.first_place()

        def called(k: int) -> str:
            name = result.names[k]
            return {"zero": "the zero function", "bent": "the bent p"}.get(name, f"level {name}")

        return (
            "The winner is the candidate whose worst duel is mildest, once penalties are counted. "
            f"Among these {len(result.names)}, the least criterion is "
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

    def standing(self, result: Outcome) -> list[Standing]:
        if isinstance(result, OutlierTrial):
            return duel_outliers.standing(result)
        if isinstance(result, FormulaDuel):
            detail = (
                "Over all intervals between the points of a fine grid, where the paper allows any "
                "interval. h is the largest with κ ≥ 1/2, as it suggests after Theorem 1. The "
                "winner need not be near the truth."
            )
            return [Standing("Witness, count and T", "numerical", detail)]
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


def _points(predicted: float) -> str:
    return number(round(predicted, 1) + 0.0, 7)


def _rounded(value: float) -> str:
    """A statistic that is 0 but for rounding reads as 0."""
    return number(round(value, 10) + 0.0)


def _witness_pictures(
    result: DuelResult | FormulaDuel, seen: Examined, constants: str
) -> tuple[Picture, Picture]:
    if seen.is_witness:
        shaded = "The shaded window is their witness, where they differ most."
    else:
        shaded = "They differ most in the dotted window, their witness. The shaded one is another."
    origin, whose = "Both come from the same sample.", "of p or of q"
    if isinstance(result, FormulaDuel):
        origin, whose = "Each formula is scaled to have area 1.", "as wide as the witness"
    return Picture(
        f"Two candidates ({constants})",
        figures.candidates(result, seen),
        f"{origin} {shaded}",
    ), Picture(
        "How much p and q differ in each window",
        figures.gaps(result, seen),
        f"Each stroke is one window C {whose}, at the height ∫(p − q) / (μ(C) + h). The one "
        "furthest from 0 is the witness.",
    )


def _count_pictures(
    result: DuelResult | FormulaDuel, seen: Examined, constants: str
) -> tuple[Picture, Picture]:
    if seen.is_witness:
        use = (
            "The count in the witness C decides: T(p, q) is p's miss towards q, divided by "
            "n (μ(C) + h)."
        )
    else:
        use = f"The window {_interval(seen.ends)} is not the witness, so its count decides nothing."
    return Picture(
        f"The points in {'the witness' if seen.is_witness else 'another window'} ({constants})",
        figures.counted(result, seen),
        "The area under a candidate in the shaded window, times n, is the number of points that "
        "it predicts there. Dots are the points in it, or some of them, spread upwards.",
    ), Picture("Points predicted and counted", figures.counts(result, seen), use)


def _table_pictures(result: DuelResult, constants: str) -> tuple[Picture, Picture]:
    board, names = result.board, result.names
    pairs = {"candidate": np.repeat(names, len(names)), "rival": np.tile(names, len(names))}
    totals = {"candidate": names, "criterion": board.criteria(), "penalty": board.penalties}
    zero = [_ZERO] if "zero" in names else []
    squares = (
        "Where it is positive, the count departs from the row towards the column. Rings mark each "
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
        "A window's misfit is (P − Pₙ)(C) / (μ(C) + h), and Tₘ is the largest in size. No "
        "function of degree 2 on these cells keeps all of its misfits strictly within ±(Tₘ − δ).",
        "Bend p, and watch its largest misfit.",
    )
