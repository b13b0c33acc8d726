"""The settings of the `unbounded` view, and its words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import Floats, thinned
from densitylab.densities.catalogue import known_density, titles
from densitylab.densities.truth import Truth
from densitylab.montecarlo import generator, stream
from densitylab.progress import tracked
from densitylab.studies.baselines import BoxedBaseline, on_space
from densitylab.studies.unbounded import true_distance, true_moment, true_recipe
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.deferred import Deferrable, DeferredPictures
from densitylab.views.settings import DIMENSION, SAMPLE_SIZE, SEED, Choice, Number, Setting
from densitylab.views.variation import Resampled
from densitylab.views.wasserstein.baselines import compared
from densitylab.views.wasserstein.stated import ALPHA, RADIUS, between
from densitylab.views.wasserstein.unbounded import figures
from densitylab.views.words import number, percent
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.transport import Bracket
from densitylab.wasserstein.unbounded import Moment, UnboundedSet, unbounded_sets
from densitylab.wasserstein.unbounded_printed import PrintedSet, printed_set

_METHODS = {"sharp": "Sharp", "honest": "Honest"}
_HALF_WIDTHS = (1.5, 2.0, 3.0, 4.0, 5.0, 6.0)
_MOST_STRAYS = 300


class Terms(NamedTuple):
    """The two parts of the W₁ radius, for one half-width of the box."""

    half_width: float
    box: float
    tail: float

    @classmethod
    def of(cls, one: UnboundedSet) -> Terms:
        return cls(one.half_width, one.box_term, one.tail_term)


class _Experiment(NamedTuple):
    """All that decides the sets, except for their box."""

    law: Truth
    n: int
    seed: int
    alpha: float

    def sample(self) -> Floats:
        return self.law.sample(self.n, rng=generator(self.seed))

    def sets(self, x: Floats, half_width: float) -> dict[str, UnboundedSet]:
        moment, recipe = _class_of(self.law, half_width)
        return unbounded_sets(
            x,
            half_width=half_width,
            moment=moment,
            recipe=replace(recipe, alpha=self.alpha),
            methods=list(_METHODS),
            rng=stream(0, seed=self.seed),
        )


class UnboundedResult(NamedTuple):
    """Our `sets` and the `printed` one. `distance` holds W₁ from our centre to the truth."""

    sets: Mapping[str, UnboundedSet]
    printed: PrintedSet
    distance: Bracket
    strays: Floats
    """Some of the points that are outside the box along the first two axes, yet in sight."""
    free: BoxedBaseline
    """The ball around the sample, which assumes the tails but no smoothness."""
    fixed: BoxedBaseline | None
    """Proposition 3's, in d ≤ 2."""


@dataclass(frozen=True, kw_only=True)
class Unbounded(Resampled[UnboundedResult]):
    address = "unbounded"
    title = "Confidence sets on all of space"
    source = (
        "Deo and Randrianarisoa, Theorems 6 to 8. On $\\mathbb{R}^d$ there are endlessly many "
        "wavelets at each level, so the paper keeps those in a box, and assumes light tails, "
        "$\\mathbb E \\exp(\\beta\\|X\\|^a) \\le L$, to bound the $W_1$ cost of the rest.\n\n"
        "Theorem 8 gives the rate, with unnamed constants and powers of $\\log n$ that are huge at "
        "any real $n$. That is no error: it is what a literal reading costs. The formula above is "
        "our version, with every constant known: a Haar ball of radius $R$ on the box "
        "$[-\\kappa, \\kappa]^d$, plus a tail term. Choose $\\kappa$ before seeing the data."
    )
    equation = (
        r"W_1(f, \hat f) \le \underbrace{2\kappa\,C R}_{\text{box term}} + "
        r"\underbrace{L\kappa\big(1 + \sqrt{d/3}\big)\,e^{-\beta\kappa^a}}_{\text{tail term}}"
        r"\quad \text{with probability } 1-\alpha"
    )

    d: int = DIMENSION.default(1)
    n: int = SAMPLE_SIZE.default(20_000)
    seed: int = SEED.default(0)
    density: str = Setting(
        "True density",
        Choice(titles("space")),
        "Each coordinate has this law. Laplace has the heaviest tails, and bimodal the lightest.",
    ).default("normal")
    half_width: float = Setting(
        "Half-width κ of the box",
        Number(_HALF_WIDTHS[0], _HALF_WIDTHS[-1], 0.25),
        "A small box leaves much to the tail term. A large one has more room for noise.",
    ).default(3.5)
    radius: str = RADIUS.default(
        "sharp",
        kind=Choice(_METHODS),
        help="The honest radius holds at every n. The sharp one is tighter, but approximate.",
    )
    alpha: float = ALPHA.default(0.05)
    constant: float = Setting(
        "Theorem 8's unnamed constant",
        Number(0.01, 10, log=True),
        "It stands for C(d) and C_d in the printed set. No value is known to carry the guarantee.",
    ).default(1.0)

    @property
    def law(self) -> Truth:
        return known_density(self.density, d=self.d)

    def unused(self) -> set[str]:
        return super().unused() | ({"earlier"} if self.d > 1 else set())

    def _terms(self, ours: UnboundedSet) -> list[Terms]:
        """In boxes of every size, with this one among them."""
        sweep = _sweep(_Experiment(self.law, self.n, self.seed, self.alpha))[self.radius]
        by_width = {each.half_width: each for each in (*sweep, Terms.of(ours))}
        return sorted(by_width.values())

    def _curve(self) -> tuple[Floats, Floats]:
        experiment = _Experiment(self.law, self.n, self.seed, self.alpha)
        return figures.steps(experiment.sets(experiment.sample(), self.half_width)["honest"])

    def run(self) -> UnboundedResult:
        law, kappa = self.law, self.half_width
        experiment = _Experiment(law, self.n, self.seed, self.alpha)
        x = experiment.sample()
        sets = experiment.sets(x, kappa)
        printed = printed_set(
            x,
            M=law.upper_bound,
            moment=_class_of(law, kappa)[0],
            alpha=self.alpha,
            constant=self.constant,
            rng=stream(0, seed=self.seed),
        )
        furthest = np.abs(x[:, :2]).max(axis=1)
        strays = thinned(x[(kappa < furthest) & (furthest < figures.IN_SIGHT)], _MOST_STRAYS)
        distance = true_distance(sets["honest"], truth=law)
        return UnboundedResult(sets, printed, distance, strays, *on_space(x, sets["honest"]))

    def own_figures(self, result: UnboundedResult) -> Mapping[str, Picture]:
        ours, drawn = result.sets[self.radius], len(result.strays)
        title = "The estimate in its box"
        if self.d == 3:
            title += ", with x₃ integrated out"
        left_out = f"The box leaves out {ours.outside:,} of the {self.n:,} points"
        if drawn < ours.outside:
            left_out += f", and the figure shows {drawn} of those"
        height = self.law.upper_bound / 2 if self.d == 1 else 0
        pictures: Deferrable = {
            "box": Picture(
                title,
                figures.box(result, self.law, self.earlier_fits(Unbounded._curve)),
                f"{left_out}. The estimate is zero outside the box, and the radius has a tail "
                f"term of {number(ours.tail_term, 2)} in W₁ that pays for that.",
                handle=Handle("the wall of the box", (self.half_width, height), "half_width"),
            ),
            "radii": Picture(
                "Radii beside the true distance",
                figures.radii(result),
                "All assume the same tails. The dotted line bounds the distance from a set's "
                "centre to any law with those tails. A ball that holds the whole stated class is "
                "vacuous. The true distance from our centre has a whisker, if it is known only "
                "roughly.",
                points=self.table(result),
            ),
            "terms": lambda: Picture(
                f"How large should the box be? The {self.radius} radius and its two terms",
                figures.trade_off(self._terms(ours), ours),
                "The same sample in each box. Picking the lowest point after seeing this curve "
                "would void the guarantee.",
            ),
        }
        return DeferredPictures(pictures)

    def table(self, result: UnboundedResult) -> pd.DataFrame:
        printed, (low, high) = result.printed, result.distance
        sets: dict[str, UnboundedSet | BoxedBaseline | PrintedSet | None] = {
            **result.sets,
            "no smoothness": result.free,
            "Proposition 3": result.fixed,
            "as printed": printed,
        }
        table = pd.DataFrame(
            {
                "set": name,
                "radius in W₁": one.w1_radius,
                "box term": one.box_term,
                "tail term": one.tail_term,
                "known without data": one.reach,
                "vacuous": one.vacuous,
            }
            for name, one in sets.items()
            if one
        )
        table["true distance to our estimate, from"] = low
        table["true distance to our estimate, to"] = high
        return table

    def summary(self, result: UnboundedResult) -> str:
        ours, printed = result.sets[self.radius], result.printed
        point = (
            "The ball is vacuous here: it holds every density that the assumptions allow"
            if ours.vacuous
            else "The estimate stays in a box, and the radius pays for the tails beyond it"
        )
        return (
            f"{point}. In W₁, the truth lies {between(result.distance, 2)} away and our "
            f"{self.radius} {percent(1 - self.alpha)} radius is {number(ours.w1_radius)}. "
            f"Assuming no smoothness gives {number(result.free.w1_radius)}, which is "
            f"{compared(result.free.w1_radius, ours.w1_radius)}. Theorem 8 as printed gives "
            f"{number(printed.w1_radius)}, "
            + ("which is vacuous." if printed.vacuous else "with no guarantee.")
        )

    def caveats(self, result: UnboundedResult) -> list[str]:
        return [
            f"{conflict.finding} The set is told the truth's own bounds, so this is rare chance."
            for conflict in result.sets[self.radius].cube.conflicts
        ]

    def standing(self, result: UnboundedResult) -> list[Standing]:
        moment, recipe = _class_of(self.law, self.half_width)
        fixed = Standing(
            "Proposition 3",
            "rate only",
            "It is stated in W₂, on the cube. Here it is stretched to the box, with 1 for its "
            "unnamed constant, and read in W₁, which is never larger. The tail term is added.",
        )
        return [
            Standing(
                "Our radius",
                "exact" if self.radius == "honest" else "calibrated",
                "Not in the paper. It uses Haar and our threshold, and is told the truth's own "
                f"B = {number(recipe.B)} and M = {number(recipe.M)} on the box at r = "
                f"{number(recipe.r)}, and β = {number(moment.rate)}, a = {number(moment.power)}, "
                f"L = {number(moment.bound)}.",
            ),
            Standing(
                "No smoothness",
                "exact",
                "Not in the paper: our ball around the sample, with each point outside moved to "
                "the nearest place in the box. The tail term pays for that move, so the ball is "
                "about the whole law. It needs neither B nor M.",
            ),
            *([fixed] if result.fixed else []),
            Standing(
                "True distance",
                "numerical",
                "At least what the marginals prove, and at most the cost of one way to move the "
                "mass. In one dimension the two agree.",
            ),
            Standing(
                "As printed",
                "rate only",
                f"(42), (29) and (30) in Haar, with γ = 1 and {number(self.constant)} for the "
                "unnamed constants. It has its own centre and box, and is stated for d ≥ 3. Its "
                f"conversion to W₁ multiplies the radius by {number(result.printed.factor)}.",
            ),
        ]


@lru_cache(maxsize=64)
def _sweep(experiment: _Experiment) -> dict[str, tuple[Terms, ...]]:
    """By method, the terms in boxes of every size. They are kept while the box alone changes."""
    x, widths = experiment.sample(), tracked(_HALF_WIDTHS, "Building a set in each box")
    boxes = [experiment.sets(x, width) for width in widths]
    return {method: tuple(Terms.of(sets[method]) for sets in boxes) for method in _METHODS}


@lru_cache(maxsize=256)
def _class_of(law: Truth, half_width: float) -> tuple[Moment, Recipe]:
    return true_moment(law, half_width=half_width), true_recipe(law, half_width=half_width)
