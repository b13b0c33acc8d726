"""The settings of the `distances` view, the pairs that it offers, and its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import Floats, block_means
from densitylab.studies import pairs
from densitylab.views.base import Handle, Picture, Standing
from densitylab.views.deferred import Deferrable, DeferredPictures
from densitylab.views.settings import DIMENSION, Choice, Number, Setting, Whole
from densitylab.views.variation import Comparable
from densitylab.views.wasserstein.distances import figures
from densitylab.views.wasserstein.distances.figures import Measure
from densitylab.views.wasserstein.stated import DELTA, WAVELET, between
from densitylab.views.words import number
from densitylab.wasserstein.distances import (
    BesovBounds,
    PairDistances,
    besov_comparison,
    smooth_distances,
)
from densitylab.wasserstein.transport import Bracket, Plan, transport_plan, wasserstein

_RESOLUTION = {1: 13, 2: 8}  # the narrowest bump spans at least 32 cells
_BUMP_WIDTH, _RIPPLE_HEIGHT = 0.2, 0.5
_BUMP_START = 0.25
_SWEEP_POINTS = 9
_PLAN_SIDES = {1: 256, 2: 32}


class PairFamily(NamedTuple):
    """`build` gives the pair on a grid, and `sup` its exact distance in L∞."""

    title: str
    knob: str
    build: Callable[..., pairs.Pair]
    sup: Callable[..., float]
    lesson: str


_FAMILIES = {
    "bump": PairFamily(
        "Move a bump",
        "shift",
        partial(pairs.moved_bump, width=_BUMP_WIDTH),
        partial(pairs.moved_bump_sup, width=_BUMP_WIDTH),
        "The bumps have parted, so the Lₚ distances have stopped growing, but Wasserstein still "
        "sees how far the mass travels.",
    ),
    "spike": PairFamily(
        "Narrow a spike",
        "width",
        pairs.spike,
        pairs.spike_sup,
        "As the spike narrows, L₂ and L∞ blow up, but the same mass travels about as far, so "
        "Wasserstein levels off.",
    ),
    "ripple": PairFamily(
        "Speed up a ripple",
        "frequency",
        partial(pairs.ripple, amplitude=_RIPPLE_HEIGHT),
        lambda frequency, d: _RIPPLE_HEIGHT,
        "A faster ripple is as large as ever in Lₚ, but each crest lies closer to a trough, so "
        "Wasserstein falls.",
    ),
    "dipole": PairFamily(
        "Squeeze two bumps",
        "width",
        pairs.dipole,
        pairs.dipole_sup,
        "Narrow bumps lie close together, so Wasserstein tends to 0 with the width, while L₂ and "
        "L∞ grow.",
    ),
}
_OVERLAPPING = (
    "The bumps still overlap, so the gap in height, L₂, has yet to level off, and a further shift "
    "also adds to the work of moving the mass, W₁."
)


def _knob_range(knob: str, d: int) -> Number:
    """The values that the transport plan's grid of dimension `d` can resolve."""
    if knob == "shift":
        return Number(0.02, 0.5, 0.02)
    if knob == "width":
        return Number(0.005, 0.5, log=True) if d == 1 else Number(0.125, 0.5, 0.025)
    return Whole(1, 32 if d == 1 else 7)  # at 8, the grid would flatten every crest


@dataclass(frozen=True)
class Measured:
    """One pair at one position of its knob. `w1` holds W₁, and `distances` has its middle."""

    study: PairStudy
    knob: float
    distances: PairDistances
    w1: Bracket
    comparison: BesovBounds

    @cached_property
    def w2(self) -> float | None:
        """In d = 1. It is slow, and the opening pictures do without it."""
        f, g = self.study.densities(self.knob)
        return wasserstein(f, second=g, p=2) if self.study.d == 1 else None

    def wasserstein(self, p: int) -> float | None:
        return self.distances.w1 if p == 1 else self.w2


class PairStudy(NamedTuple):
    """A family, and all that decides how its pairs are measured."""

    pair: str
    d: int
    wavelet: str
    delta: float
    p: int

    def densities(self, knob: float) -> pairs.Pair:
        return _FAMILIES[self.pair].build(knob, d=self.d, resolution=_RESOLUTION[self.d])

    def measure(self, knob: float) -> Measured:
        f, g = self.densities(knob)
        found, w1 = smooth_distances(f, second=g, delta=self.delta, wavelet=self.wavelet, w2=False)
        return Measured(
            self,
            knob,
            replace(found, sup=_FAMILIES[self.pair].sup(knob, d=self.d)),
            w1,
            besov_comparison(f, second=g, p=self.p, wavelet=self.wavelet),
        )


class DistancesResult(NamedTuple):
    f: Floats
    g: Floats
    plan: Plan
    here: Measured
    sweep: tuple[Measured, ...]

    @property
    def points(self) -> list[Measured]:
        """The sweep with the present pair in its place."""
        by_knob = {point.knob: point for point in (*self.sweep, self.here)}
        return [by_knob[knob] for knob in sorted(by_knob)]


@dataclass(frozen=True, kw_only=True)
class Distances(Comparable[DistancesResult]):
    address = "distances"
    title = "How far apart are two densities?"
    source = (
        "Deo and Randrianarisoa, Proposition 1 (due to Weed and Berthet) and (12). The $L_p$ "
        "distances compare heights, point by point. The Wasserstein distance $W_p$ is the least "
        "cost of *moving* one density's mass onto the other's, so it forgives fine detail.\n\n"
        "In wavelets, that means that level $l$ is discounted by $2^{-l}$: $W_p$ lies between two "
        "Besov norms of smoothness $-1$, if $m \\le \\max(f, g) \\le M$. The norm $H^{-1,\\delta}$ "
        "is a little larger still, but it is a sum of squares, which a sample can estimate. That "
        "is why the confidence sets are built in it."
    )
    equation = (
        r"M^{-1/p'}\|f-g\|_{B^{-1}_{p\infty}} \lesssim W_p(f,g) \lesssim "
        r"m^{-1/p'}\|f-g\|_{B^{-1}_{p1}}, \qquad "
        r"\|h\|_{H^{-1,\delta}}^2 = \sum_l 4^{-l} \max(l,1)^{2\delta} \|h_l\|_2^2"
    )

    d: int = DIMENSION.default(1, kind=Whole(1, 2))
    pair: str = Setting(
        "Experiment",
        Choice({name: family.title for name, family in _FAMILIES.items()}),
        "Each makes the distances disagree in its own way.",
    ).default("bump")
    shift: float = Setting(
        "Shift", _knob_range("shift", 1), "How far the bump is moved. Half a turn is the furthest."
    ).default(0.3)
    width: float = Setting(
        "Width", lambda view: _knob_range("width", view.d), "The mass stays the same at any width."
    ).default(0.1)
    frequency: int = Setting(
        "Frequency", lambda view: _knob_range("frequency", view.d), "How many waves there are."
    ).default(4)
    p: int = Setting(
        "Order p of the plan",
        lambda view: Whole(1, 3 - view.d),
        "Moving mass a distance u costs uᵖ. This also sets the p of Proposition 1.",
    ).default(1)
    wavelet: str = WAVELET.default("db4")
    delta: float = DELTA.default(0.75)

    @property
    def knob(self) -> str:
        return _FAMILIES[self.pair].knob

    def unused(self) -> set[str]:
        knobs = {"shift", "width", "frequency"} - {self.knob}
        return super().unused() | knobs | ({"p"} if self.d > 1 else set())

    def run(self) -> DistancesResult:
        study = PairStudy(self.pair, self.d, self.wavelet, self.delta, self.p)
        value = getattr(self, self.knob)
        f, g = study.densities(value)
        start, end = (block_means(h, _PLAN_SIDES[self.d]) for h in (f, g))
        plan = transport_plan(start, second=end, p=self.p)
        return DistancesResult(f, g, plan, study.measure(value), _sweep(study))

    def own_figures(self, result: DistancesResult) -> Mapping[str, Picture]:
        cost = figures.COSTS[self.p]

        def along(title: str, series: Sequence[Measure], caption: str, hint: str = "") -> Picture:
            figure = figures.along_knob(series, result.sweep, result.here, self.knob)
            points = figures.knob_points(series, result.points, self.knob)
            return Picture(title, figure, caption, hint, points)

        here = result.here
        pictures: Deferrable = {
            "plan": self._plan(result, cost.name),
            "contrast": Picture(
                f"Two distances against the {self.knob}",
                figures.contrast(result.sweep, here, self.knob),
                f"Marks are at {self.knob} {number(here.knob)}. Compare only the shapes: L₂ "
                "measures density, and W₁ length."
                + (" Any shading is an interval that holds W₁." if self.d > 1 else ""),
                points=figures.knob_points(figures.CONTRAST, result.points, self.knob),
                handle=Handle(f"the {self.knob}", (here.knob, here.distances.w1), self.knob),
            ),
            "distances": lambda: along(
                f"Every distance between the two densities as the {self.knob} changes",
                figures.DISTANCES,
                f"Marks are at {self.knob} {number(result.here.knob)}, and any shading is an "
                "interval that holds W₁. Only the curves' shapes can be compared: Lₚ measures "
                "density, and Wasserstein measures length.",
            ),
            "comparison": lambda: along(
                f"Proposition 1: {cost.name} beside two Besov norms, constants left out",
                (figures.RIGHT, cost, figures.LEFT),
                "The constants are unknown, so the order of the curves means nothing. In a smooth "
                f"basis, the claim is that {cost.name} cannot fall ever further below the left "
                "side, or climb ever further above the right.",
                "With Haar the first part fails: squeeze two bumps to see it. Haar's widest "
                "wavelet jumps just between them.",
            ),
            "bounds": lambda: along(
                "From the wavelet norm to Wasserstein, with a known constant",
                figures.BOUNDS,
                "Each bound is a multiple of the wavelet norm of f − g. The gap is what a "
                "confidence set loses when its radius is converted to Wasserstein."
                if result.here.distances.w1_bound is not None
                else "There is no bound to draw: it needs δ above 1/2.",
            ),
        }
        return DeferredPictures(pictures)

    def _plan(self, result: DistancesResult, cost: str) -> Picture:
        drawn, mark = (figures.on_circle, "stroke") if self.d == 1 else (figures.on_torus, "arrow")
        handle = self._handle(result)
        return Picture(
            f"A cheapest way to move f onto g, in {cost}",
            drawn(result.f, result.g, result.plan),
            f"Each {mark} stands for 1/{figures.STROKES} of "
            + ("the mass that must move. " if self.p == 1 else "the mass. ")
            + "Opposite edges are joined, so a route may leave by one and return by the other.",
            handle=handle,
        )

    def _handle(self, result: DistancesResult) -> Handle | None:
        """On the top of the moved bump, or at the far foot of the second of two bumps."""
        if self.pair == "bump":
            at = _BUMP_START + self.shift, float(result.g.max()) if self.d == 1 else 0.5
            return Handle("the second bump", at, "shift", origin=(_BUMP_START, 0))
        if self.pair == "dipole":
            at = 0.5 + self.width, float(result.g.min()) if self.d == 1 else 0.5
            return Handle("the foot of the second bump", at, "width", origin=(0.5, 0))
        return None

    def table(self, result: DistancesResult) -> pd.DataFrame:
        return figures.knob_points(figures.TABULATED, result.points, self.knob)

    def summary(self, result: DistancesResult) -> str:
        found = result.here.distances
        w2 = f" and W₂ is {number(result.here.w2 or 0)}" if self.p == 2 else ""
        overlapping = self.pair == "bump" and self.shift < _BUMP_WIDTH
        return (
            f"{_OVERLAPPING if overlapping else _FAMILIES[self.pair].lesson} At {self.knob} "
            f"{number(result.here.knob)}, L₁ = {number(found.l1)}, L₂ = {number(found.l2)} and "
            f"L∞ = {number(found.sup)}, while W₁ is {between(result.here.w1)}{w2}."
        )

    def standing(self, result: DistancesResult) -> list[Standing]:
        sides = len(result.f), _PLAN_SIDES[self.d]
        fine, coarse = (" × ".join([f"{side:,}"] * self.d) for side in sides)
        grids = (
            f"From {fine} cells, and the plan from {coarse}. W₁ is at least what the marginals "
            "prove, and at most the cost of one way to move the mass."
        )
        if self.d > 1:
            grids += " W₂ is left out: a grid inflates it."
        return [
            Standing("L∞", "exact", "A closed form."),
            Standing("Other distances", "numerical", grids),
            Standing(
                "Proposition 1",
                "rate only",
                "Its constants are unnamed, and its lower bound needs a smooth basis.",
            ),
            Standing(
                "Bounds on W₁ and W₂",
                "exact" if self.wavelet == "haar" else "numerical",
                "The constant in (12) is ours: proved for Haar, and for the other bases an "
                "operator norm raised by 1%.",
            ),
        ]


@lru_cache(maxsize=64)
def _sweep(study: PairStudy) -> tuple[Measured, ...]:
    """The knob from end to end. It is kept, since moving the knob does not change it."""
    kind = _knob_range(_FAMILIES[study.pair].knob, study.d)
    # One more near the top, where mass starts to go the other way round and W₁ bends.
    places = *np.geomspace(kind.low, kind.high, _SWEEP_POINTS), 0.8 * kind.high
    stops = {kind.nearest(x) or x for x in places}
    return tuple(map(study.measure, sorted(stops)))
