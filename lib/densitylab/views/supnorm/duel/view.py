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
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, Choice, Flag, Number, Setting, Whole
from densitylab.views.supnorm.criterion import HOW_IT_IS_JUDGED
from densitylab.views.supnorm.duel import figures
from densitylab.views.supnorm.fitted import KEPT_POINTS
from densitylab.views.supnorm.sampled import DEGREE, Sampled
from densitylab.views.words import cells, number, position

STEPS = {
    "witness": "1. Find the witness",
    "count": "2. Count the points",
    "table": "3. Fight every duel",
    "single": "4. Within one model",
}

_TIE = 1e-10
_ZERO = "Here “zero” is the zero function, and level 0 is the fit on one cell."


@dataclass(frozen=True)
class Examined:
    """The window that is looked at. Pairs are in the order p, q."""

    ends: tuple[float, float]
    is_witness: bool
    gap: float
    """|P(C) − Q(C)| / (μ(C) + h)."""
    predicted: tuple[float, float]
    """Numbers of points, as is `count`."""
    count: int
    nearer: str
    """Whose prediction the count is nearer to: "p", "q" or, in a tie, "neither"."""

    @property
    def name(self) -> str:
        return "witness" if self.is_witness else "window"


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
    points: Floats
    """The sample, or the first part of a large one."""
    single: Candidate
    """The fit of degree 2 on p's cells, bent as p is."""

    @property
    def rivals(self) -> list[Candidate]:
        return [self.board.candidates[k] for k in self.pair]

    @property
    def owner(self) -> Candidate:
        """The rival whose windows include the witness."""
        p, q = self.rivals
        ends = zip(*p.model.windows[0].intervals, strict=True)
        return p if self.evidence.witness in ends else q

    def tallies(self) -> tuple[Floats, Floats, Floats]:
        """In each of the owner's windows: the points that p and q predict, and the count."""
        ends = self.owner.model.windows[0].intervals
        by_p, by_q = (
            self.n * (fit.function.bases[0].integrals(*ends) @ fit.function.coefficients)
            for fit in self.rivals
        )
        return by_p, by_q, np.round(self.n * self.owner.empirical)

    def examine(self, place: float | None) -> Examined:
        """The witness or, of the windows as wide as it, the one centred nearest to `place`."""
        found, model = self.evidence, self.owner.model
        centres = np.mean(model.windows[0].intervals, axis=0)
        k = int(abs(centres - (np.mean(found.witness) if place is None else place)).argmin())
        (ends,), scale = model.window(k), self.n * (model.window_volume + found.h)
        by_p, by_q, count = (float(tally[k]) for tally in self.tallies())
        against_p, against_q = abs(by_p - count) / scale, abs(by_q - count) / scale
        if is_witness := ends == found.witness:
            against_p, against_q = found.statistics
        nearer = "p" if against_p < against_q else "q"
        if abs(against_p - against_q) < _TIE:
            nearer = "neither"
        gap = abs(by_p - by_q) / scale
        return Examined(ends, is_witness, gap, (by_p, by_q), round(count), nearer)


def _level(name: str) -> Setting:
    return Setting(
        f"Candidate {name}: level",
        Whole(0, 7),
        "At level j, it is the fit on 2ʲ equal cells.",
        called=f"level of {name}",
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
    equation = (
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
        called="bend",
    ).default(0.0)
    place: float = Setting(
        "Bend it at x", Number(0, 1, 0.05), "The cell that holds this point is the one that moves."
    ).default(0.3)
    step: str = Setting("Step", Choice(STEPS), "Which step to show.", display_only=True).default(
        "witness"
    )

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

    def unused(self) -> set[str]:
        idle = super().unused() | (set() if self.bend else {"place"})
        if self.step not in ("witness", "count"):
            return idle | {"on_witness", "window"}
        return idle | {"window"} if self.on_witness else idle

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
        points = sample[:KEPT_POINTS, 0].copy()
        return DuelResult(truth, self.n, board, tuple(names), (p, q), found, points, single)

    def own_figures(self, result: DuelResult) -> dict[str, Picture]:
        constants = self.constants_label()
        if self.step == "table":
            main, beside = _table_pictures(result, constants)
        elif self.step == "single":
            main, beside = _single_pictures(result, constants)
        else:
            seen = self._examined(result)
            pictures = _witness_pictures if self.step == "witness" else _count_pictures
            main, beside = pictures(result, seen, constants)
            main = main._replace(handle=self._handle(main, seen))
            if self.step == "witness":  # a lesson may show this picture alone
                beside = beside._replace(handle=self._handle(beside, seen))
        return {"main": main, "beside": beside}

    def _examined(self, result: DuelResult) -> Examined:
        return result.examine(None if self.on_witness else self.window)

    def _handle(self, picture: Picture, seen: Examined) -> Handle:
        low, top = picture.figure.layout.yaxis.range
        at = sum(seen.ends) / 2 if self.on_witness else self.window, top - 0.06 * (top - low)
        return Handle("the shaded window", at, across="window", also={"on_witness": False})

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
        seen = self._examined(result)
        if not seen.is_witness:
            return self._read_other(result, seen)
        if self.step == "count":
            return self._read_count(result, seen)
        return (
            "Two candidates are judged in one window only, where they differ most. For p on "
            f"{cells((self.p,))} and q on {cells((self.q,))}, that is C = {_interval(seen.ends)}, "
            f"with |p − q|ₕ = {number(found.distance)} at h = {number(found.h)}. The count in "
            f"this witness, {seen.count:,}, judges between them, and it sides with {seen.nearer}."
        )

    def _read_other(self, result: DuelResult, seen: Examined) -> str:
        found, (by_p, by_q) = result.evidence, map(_points, seen.predicted)
        if found.distance - seen.gap < _TIE:
            point = "p and q differ as much here as in the witness, but only one window is counted."
        else:
            point = "p and q differ less here than in the witness, so this window has no say."
        return (
            f"{point} In {_interval(seen.ends)} they differ by {_rounded(seen.gap)}, against "
            f"{number(found.distance)}. Here p predicts {by_p} points and q predicts {by_q}. The "
            f"sample has {seen.count:,}, which would side with {seen.nearer}."
        )

    def _read_count(self, result: DuelResult, seen: Examined) -> str:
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
        if self.degree < 2:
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


def _points(predicted: float) -> str:
    return number(round(predicted, 1) + 0.0, 7)


def _rounded(value: float) -> str:
    """A statistic that is 0 but for rounding reads as 0."""
    return number(round(value, 10) + 0.0)


def _witness_pictures(
    result: DuelResult, seen: Examined, constants: str
) -> tuple[Picture, Picture]:
    if seen.is_witness:
        shaded = "The shaded window is their witness, where they differ most."
    else:
        shaded = "They differ most in the dotted window, their witness. The shaded one is another."
    return Picture(
        f"Two candidates ({constants})",
        figures.candidates(result, seen),
        f"Both come from the same sample. {shaded}",
    ), Picture(
        "How much p and q differ in each window",
        figures.gaps(result, seen),
        "Each stroke is one window C of p or of q, at the height ∫(p − q) / (μ(C) + h). The one "
        "furthest from 0 is the witness.",
    )


def _count_pictures(result: DuelResult, seen: Examined, constants: str) -> tuple[Picture, Picture]:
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
        "A window's misfit is (P − Pₙ)(C) / (μ(C) + h), and Tₘ is the largest in size. No "
        "function of degree 2 on these cells keeps all of its misfits strictly within ±(Tₘ − δ).",
        "Bend p, and watch its largest misfit.",
    )
