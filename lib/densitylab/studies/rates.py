"""How fast the sup-norm error falls: error curves over many samples, and their slopes."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
from scipy import special

from densitylab.arrays import Floats
from densitylab.densities.catalogue import known_density, rippled
from densitylab.densities.own import density
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.montecarlo import replicate
from densitylab.supnorm.counts import Sampler, windows_of
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.model import MAX_DEGREE, Model, dyadic_model
from densitylab.supnorm.partitions import tournament_among
from densitylab.supnorm.theorem5 import Regularity, regularity

MAX_ATOMS = 2**18
"""The cell budget: one sample is at most this many multinomial counts."""

_SPARE_LEVELS = 1
_LEAST_CAP = 2

_LAST_WAVE = 14
"""Cells of this level are half a period of the lacunary sum's fastest wave."""

_STAGE_COST = 2**24
"""A stage ends after this much `RateTrial.cost`. A clock would tie the stages to the machine."""


@dataclass(frozen=True)
class WideBox:
    """A density of known smoothness on [0, width] × [0, 1]^(d−1).

    `depth` and `width` are those of `rippled`, and apply to the lacunary family only. A `formula`
    stands in place of the family, and its smoothness is as stated.
    """

    family: str
    smoothness: tuple[float, ...]
    depth: float = 1.0
    width: int = 1
    formula: str | None = None

    @cached_property
    def on_cube(self) -> Truth:
        if self.formula is not None:
            return density(self.formula, d=len(self.smoothness), smoothness=self.smoothness)
        if self.family == "lacunary" and (self.depth, self.width) != (1, 1):
            return rippled(self.smoothness, depth=self.depth, width=self.width)
        return known_density(self.family, d=len(self.smoothness), smoothness=self.smoothness)

    def regularity(self, degree: int = MAX_DEGREE) -> Regularity:
        """In the units of the wide box, with the smoothness that this degree can use."""
        return _regularity(self, degree)


@lru_cache(maxsize=32)
def _regularity(truth: WideBox, degree: int) -> Regularity:
    narrow = WideBox(truth.family, truth.smoothness, truth.depth) if truth.width > 1 else truth
    found = regularity(narrow.on_cube, (degree,) * len(truth.smoothness))
    if found is None and truth.formula is not None:
        raise InputError(
            "Along some axis this density is flat, or a polynomial with no roughness at the stated "
            "smoothness. Theorem 5's L is then 0, and it gives no rate to test. Let the formula "
            "vary along every axis, or state a lower smoothness."
        )
    if found is None:
        raise InputError(f"The density {truth.family!r} jumps, so it has no rate: choose another.")
    if narrow is truth:
        return found
    # Widening repeats the same waves, so only the normalising constant changes.
    origin = np.zeros((1, len(truth.smoothness)))
    scale = (truth.on_cube.pdf(origin) / narrow.on_cube.pdf(origin)).item() / truth.width
    seminorms = tuple(scale * seminorm for seminorm in found.seminorms)
    return Regularity(found.smoothness, seminorms, scale * found.height)


class Outcome(NamedTuple):
    error: float
    """‖p̂₊ − p*‖_∞, in the units of the wide box."""
    levels: tuple[int, ...] | None
    """The winner's j on the unit cube. None for the zero function."""


@dataclass(frozen=True)
class RateTrial:
    truth: WideBox
    n: int
    degree: int = 1
    constants: str = "calibrated"
    isotropic: bool = False
    """Only partitions with the same level on every axis compete."""

    @property
    def regularity(self) -> Regularity:
        return self.truth.regularity(self.degree)

    @cached_property
    def caps(self) -> tuple[int, ...]:
        """The finest level offered on each axis: past that of Theorem 5's proof, within budget."""
        theory, width = self.regularity, self.truth.width
        first = theory.seminorms[0] * width ** theory.smoothness[0]
        seminorms = tuple(width * value for value in (first, *theory.seminorms[1:]))
        betas = theory.smoothness
        if self.isotropic:
            roughest = betas.index(min(betas))
            betas, seminorms = ((values[roughest],) * len(betas) for values in (betas, seminorms))
        proof = Regularity(betas, seminorms, width * theory.height).proof_levels(self.n)
        caps = [max(level + _SPARE_LEVELS, _LEAST_CAP) for level in proof]
        while self._atoms(caps) > MAX_ATOMS and any(caps):
            # Give up a level where that costs the least accuracy.
            axis = min(
                (a for a, cap in enumerate(caps) if cap),
                key=lambda a: seminorms[a] * 2 ** (-betas[a] * (caps[a] - 1)),
            )
            caps[axis] -= 1
        return (min(caps),) * len(caps) if self.isotropic else tuple(caps)

    @property
    def atoms(self) -> int:
        """How many counts one sample has."""
        return self._atoms(list(self.caps))

    @property
    def cost(self) -> int:
        """Roughly in proportion to the time for one sample."""
        return (self.atoms + 2**13) * len(self.models)

    def _atoms(self, caps: list[int]) -> int:
        axis = self._model((0,) * len(caps)).windows[0]
        cuts = len(np.union1d([0, 1], axis.intervals)) - 1
        # The paper's windows do not nest from one level to the next, so every level adds cuts.
        nested = self.constants != "paper" or self.degree == 0
        return math.prod(cuts * 2**cap * (1 if nested else 2) for cap in caps)

    def _model(self, levels: tuple[int, ...]) -> Model:
        return dyadic_model(levels, (self.degree,) * len(levels), self.constants)

    @cached_property
    def models(self) -> list[Model]:
        every = itertools.product(*(range(cap + 1) for cap in self.caps))
        offered = [j for j in every if not self.isotropic or len(set(j)) == 1]
        return [self._model(j) for j in sorted(offered, key=sum)]

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(map(windows_of, self.models), [(self.truth.on_cube, self.n)])

    def __call__(self, rng: np.random.Generator) -> Outcome:
        winner = tournament_among(self.models, self._sampler.draw(rng), self.constants).winner()
        error = Ruler(self.truth.on_cube).error(winner.function).size / self.truth.width
        return Outcome(error, None if winner.model.is_zero else winner.model.levels)


class Limit(StrEnum):
    """Why a point says nothing about the rate."""

    ZERO = "the zero function wins"
    UNRESOLVED = "wide cells win, and they show no fine detail"
    BUDGET = "the cells are the finest on offer along an axis"
    LAST_WAVE = "the density is smooth below its last wave"


@dataclass(frozen=True)
class Point:
    """The errors of one trial over its samples. `x` is what the slope is taken against."""

    x: float
    n: int
    errors: tuple[float, ...]
    levels: tuple[int, ...] | None
    """The commonest winner's j, in the units of the wide box, so perhaps negative."""
    limit: Limit | None
    """What limits at least half of the samples, if anything does."""
    usable: Regularity
    true: Regularity

    @property
    def mean(self) -> float:
        return float(np.mean(self.errors))

    @property
    def standard_error(self) -> float:
        """Of the mean. NaN from one sample."""
        count = len(self.errors)
        return float(np.std(self.errors, ddof=1)) / math.sqrt(count) if count > 1 else math.nan

    @property
    def spread(self) -> Floats:
        """The 10% and 90% quantiles of the errors."""
        return np.quantile(self.errors, [0.1, 0.9])

    @property
    def upper_rate(self) -> float:
        """Theorem 5 without its constant, for the smoothness that the degree can use."""
        return self.usable.rate(self.n)

    @property
    def lower_rate(self) -> float:
        """Theorem 6 without its constant, for the true smoothness."""
        return _first_regime(self.true, self.n)

    @property
    def theorem_applies(self) -> bool:
        """Theorem 5's condition, L^(d/β) ≤ n / log n."""
        power = len(self.usable.smoothness) / self.usable.mean_smoothness
        return bool(self.usable.mean_seminorm**power <= self.n / math.log(self.n))

    @property
    def second_regime(self) -> bool:
        """Theorem 5's second case, which holds exactly when its rate exceeds ‖p*‖_∞."""
        return self.upper_rate > self.usable.height


def _first_regime(theory: Regularity, n: int) -> float:
    power = theory.exponent
    noise = theory.height * math.log(n) / n
    return float(theory.mean_seminorm ** (1 - 2 * power) * noise**power)


class Slope(NamedTuple):
    value: float
    margin: float
    """Half the width of the 95% interval."""


def fit_slope(x: Sequence[float] | Floats, y: Sequence[float] | Floats) -> Slope | None:
    """Least squares of log y on log x, with Student's interval. None from fewer than 3 points.

    The interval comes from the scatter about the line, so it counts the staircase of dyadic
    levels as well as Monte-Carlo noise.
    """
    if len(x) < 3:
        return None
    (slope, _), covariance = np.polyfit(np.log(x), np.log(y), 1, cov=True)
    quantile = special.stdtrit(len(x) - 2, 0.975)
    return Slope(float(slope), float(quantile * math.sqrt(covariance[0, 0])))


class RateLine(NamedTuple):
    """A rate from theory, times a constant taken from the measured errors."""

    constant: float
    values: Floats
    """One for each point of the curve, and NaN where the line does not apply."""


@dataclass(frozen=True)
class ErrorCurve:
    name: str
    exponent: float
    """The slope that theory gives it."""
    points: tuple[Point, ...]

    @property
    def free(self) -> list[Point]:
        """The points that nothing limits."""
        return [point for point in self.points if point.limit is None]

    @property
    def slope(self) -> Slope | None:
        return fit_slope([p.x for p in self.free], [p.mean for p in self.free])

    @property
    def upper_line(self) -> RateLine | None:
        """Theorem 5 where it applies, with the least constant that keeps it above the means."""
        return self._line([p.upper_rate if p.theorem_applies else np.nan for p in self.points], max)

    @property
    def lower_line(self) -> RateLine | None:
        """Theorem 6, with the largest constant that keeps it below the means.

        It is a statement about large n, and does not hold in the second regime.
        """
        return self._line([np.nan if p.second_regime else p.lower_rate for p in self.points], min)

    @property
    def slope_line(self) -> RateLine | None:
        """Theory's slope, through the middle of the free points."""
        rates = [np.nan if p.limit else p.x**self.exponent for p in self.points]
        return self._line(rates, geometric_mean)

    def _line(self, rates: list[float], pick: Callable[[list[float]], float]) -> RateLine | None:
        """Pick a constant from the means over the rates: of the free points, if any has a rate."""
        rated = [(p, rate) for p, rate in zip(self.points, rates, strict=True) if np.isfinite(rate)]
        if not rated:
            return None
        anchors = [(p, rate) for p, rate in rated if p.limit is None] or rated
        constant = pick([p.mean / rate for p, rate in anchors])
        return RateLine(constant, constant * np.array(rates))


class Arm(NamedTuple):
    """The plan of a `ErrorCurve`: its trials, by their x."""

    name: str
    exponent: float
    trials: dict[float, RateTrial]


def run_study(
    arms: Sequence[Arm], *, samples: int, seed: int = 0
) -> Iterator[tuple[tuple[ErrorCurve, ...], float]]:
    """Yield the curves so far and the share of work done. Every point gets samples of its own.

    Each round gives every trial one more sample, and the cheapest trials go first.
    """
    trials = {(a, x): trial for a, arm in enumerate(arms) for x, trial in arm.trials.items()}
    runs = {
        place: replicate(trial, count=samples, seed=seed, key=[k])
        for k, (place, trial) in enumerate(trials.items())
    }
    costs = {place: trial.cost for place, trial in trials.items()}
    outcomes: dict[tuple[int, float], list[Outcome]] = {place: [] for place in trials}

    def curve(a: int, arm: Arm) -> ErrorCurve:
        begun = [(x, trial) for x, trial in arm.trials.items() if outcomes[a, x]]
        return ErrorCurve(
            arm.name, arm.exponent, tuple(_point(x, t, outcomes[a, x]) for x, t in begun)
        )

    total, spent, reported = samples * sum(costs.values()), 0, 0
    for _ in range(samples):
        for place in sorted(trials, key=costs.__getitem__):
            outcomes[place].append(next(runs[place]))
            spent += costs[place]
            # The first stage is a short one, so that there is soon something to see.
            if spent == total or spent - reported >= _STAGE_COST // (1 if reported else 8):
                reported = spent
                yield tuple(curve(a, arm) for a, arm in enumerate(arms)), spent / total


def _point(x: float, trial: RateTrial, outcomes: Sequence[Outcome]) -> Point:
    limits = [limit for outcome in outcomes if (limit := _limit(trial, outcome.levels))]
    ((levels, _),) = Counter(outcome.levels for outcome in outcomes).most_common(1)
    return Point(
        x,
        trial.n,
        tuple(outcome.error for outcome in outcomes),
        levels and _unsqueezed(levels, trial.truth.width),
        Counter(limits).most_common(1)[0][0] if 2 * len(limits) >= len(outcomes) else None,
        trial.regularity,
        trial.truth.regularity(),
    )


def _unsqueezed(levels: tuple[int, ...], width: int) -> tuple[int, ...]:
    return (levels[0] - round(math.log2(width)), *levels[1:])


def _limit(trial: RateTrial, levels: tuple[int, ...] | None) -> Limit | None:
    if levels is None:
        return Limit.ZERO
    unsqueezed = _unsqueezed(levels, trial.truth.width)
    if max(unsqueezed) <= 0:
        return Limit.UNRESOLVED
    if trial.truth.family == "lacunary" and max(unsqueezed) >= _LAST_WAVE:
        return Limit.LAST_WAVE
    at_cap = any(level == cap for level, cap in zip(levels, trial.caps, strict=True))
    return Limit.BUDGET if at_cap else None


def sample_sizes(first: int, last: int, d: int) -> list[int]:
    """From 10^first to 10^last: two to a decade in d = 1, where samples are cheap, else one."""
    per_decade = 2 if d == 1 else 1
    return [round(10 ** (k / per_decade)) for k in range(first * per_decade, last * per_decade + 1)]


def against_n(name: str, trial: RateTrial, sizes: Sequence[int]) -> Arm:
    """Against n / log n. Cubic cells must suit the roughest axis, so its β sets their slope."""
    theory = trial.regularity
    if trial.isotropic:
        theory = replace(theory, smoothness=(min(theory.smoothness),) * len(theory.smoothness))
    return Arm(name, -theory.exponent, {n / math.log(n): replace(trial, n=n) for n in sizes})


def against_seminorm(trial: RateTrial) -> Arm:
    """Against L, by making the lacunary density's waves shallower.

    The height is 1 plus the waves, so they stay shallow enough to move it little.
    """
    depths = [2 ** (-k / 2) / len(trial.truth.smoothness) for k in range(16, 3, -1)]
    trials = [replace(trial, truth=replace(trial.truth, depth=depth)) for depth in depths]
    exponent = 1 - 2 * trial.regularity.exponent
    return Arm("estimator", exponent, {t.regularity.mean_seminorm: t for t in trials})


def against_height(trial: RateTrial) -> Arm:
    """In d = 1, against ‖p*‖_∞ at one L: the box widens as fast as the waves deepen."""
    truths = [replace(trial.truth, depth=2**k / 256, width=2**k) for k in range(8, 0, -1)]
    trials = [replace(trial, truth=truth) for truth in truths]
    return Arm("estimator", trial.regularity.exponent, {t.regularity.height: t for t in trials})
