"""What each study varies, and the slope that Theorem 5 gives it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from densitylab.supnorm.rates.study import Arm
from densitylab.supnorm.rates.trial import Trial


def sample_sizes(first: int, last: int, d: int) -> list[int]:
    """From 10^first to 10^last: two to a decade in d = 1, where samples are cheap, else one."""
    per_decade = 2 if d == 1 else 1
    return [round(10 ** (k / per_decade)) for k in range(first * per_decade, last * per_decade + 1)]


def against_n(name: str, trial: Trial, sizes: Sequence[int]) -> Arm:
    """Against n / log n. Cubic cells must suit the roughest axis, so its β sets their slope."""
    theory = trial.regularity
    if trial.isotropic:
        theory = replace(theory, smoothness=(min(theory.smoothness),) * len(theory.smoothness))
    return Arm(name, -theory.exponent, {n / math.log(n): replace(trial, n=n) for n in sizes})


def against_seminorm(trial: Trial) -> Arm:
    """Against L, by making the lacunary density's waves shallower.

    The height is 1 plus the waves, so they stay shallow enough to move it little.
    """
    depths = [2 ** (-k / 2) / len(trial.truth.smoothness) for k in range(16, 3, -1)]
    trials = [replace(trial, truth=replace(trial.truth, depth=depth)) for depth in depths]
    exponent = 1 - 2 * trial.regularity.exponent
    return Arm("estimator", exponent, {t.regularity.mean_seminorm: t for t in trials})


def against_height(trial: Trial) -> Arm:
    """In d = 1, against ‖p*‖_∞ at one L: the box widens as fast as the waves deepen."""
    truths = [replace(trial.truth, depth=2**k / 256, width=2**k) for k in range(8, 0, -1)]
    trials = [replace(trial, truth=truth) for truth in truths]
    return Arm("estimator", trial.regularity.exponent, {t.regularity.height: t for t in trials})
