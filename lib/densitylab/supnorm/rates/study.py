"""Error curves over many samples, what limits each point, and the slope through the others."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy import special

from densitylab.arrays import Floats
from densitylab.montecarlo import replicate
from densitylab.supnorm.rates.trial import Outcome, Trial
from densitylab.supnorm.theorem5 import Regularity

_LAST_WAVE = 14
"""Cells of this level are half a period of the lacunary sum's fastest wave."""

_STAGE_COST = 2**24
"""A stage ends after this much `Trial.cost`. A clock would make stages depend on the machine."""


class Limit(StrEnum):
    """Why a point says nothing about the rate."""

    ZERO = "the zero function wins"
    UNRESOLVED = "the cells are too wide to see detail"
    BUDGET = "the cell budget allows no finer partition"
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


@dataclass(frozen=True)
class Curve:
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


class Arm(NamedTuple):
    """The plan of a `Curve`: its trials, by their x."""

    name: str
    exponent: float
    trials: dict[float, Trial]


def run_study(
    arms: Sequence[Arm], *, samples: int, seed: int = 0
) -> Iterator[tuple[tuple[Curve, ...], float]]:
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

    def curve(a: int, arm: Arm) -> Curve:
        begun = [(x, trial) for x, trial in arm.trials.items() if outcomes[a, x]]
        return Curve(arm.name, arm.exponent, tuple(_point(x, t, outcomes[a, x]) for x, t in begun))

    total, spent, reported = samples * sum(costs.values()), 0, 0
    for _ in range(samples):
        for place in sorted(trials, key=costs.__getitem__):
            outcomes[place].append(next(runs[place]))
            spent += costs[place]
            # The first stage is a short one, so that there is soon something to see.
            if spent == total or spent - reported >= _STAGE_COST // (1 if reported else 8):
                reported = spent
                yield tuple(curve(a, arm) for a, arm in enumerate(arms)), spent / total


def _point(x: float, trial: Trial, outcomes: Sequence[Outcome]) -> Point:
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


def _limit(trial: Trial, levels: tuple[int, ...] | None) -> Limit | None:
    if levels is None:
        return Limit.ZERO
    unsqueezed = _unsqueezed(levels, trial.truth.width)
    if max(unsqueezed) <= 0:
        return Limit.UNRESOLVED
    if trial.truth.family == "lacunary" and max(unsqueezed) >= _LAST_WAVE:
        return Limit.LAST_WAVE
    at_cap = any(level == cap for level, cap in zip(levels, trial.caps, strict=True))
    return Limit.BUDGET if at_cap else None
