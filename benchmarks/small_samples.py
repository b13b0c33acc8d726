"""The averaged estimator's sup-norm error over scipy's, on small samples with no support given.

Run: python benchmarks/small_samples.py [held-out | tuning | guards] [samples for each law and n]

Each entry is a ratio of mean errors over the same samples. In brackets is the same for a fit in the
sample's own box, with no room added. Choose constants on the tuning laws only.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from densitylab.arrays import mesh
from densitylab.samples.prepare import prepare
from densitylab.supnorm.fit import fit_prepared

SIZES = (30, 60, 120, 250)

TUNING = {
    "bell-shaped": {
        "normal": stats.norm(),
        "logistic": stats.logistic(),
        "Student(5)": stats.t(5),
        "gamma(5)": stats.gamma(5),
        "beta(4, 4)": stats.beta(4, 4),
        "lognormal(0.3)": stats.lognorm(0.3),
        "Weibull(2.5)": stats.weibull_min(2.5),
        "skew normal(3)": stats.skewnorm(3),
    },
    "highest at an edge": {
        "exponential": stats.expon(),
        "half-normal": stats.halfnorm(),
        "Lomax(4)": stats.lomax(4),
        "beta(1, 2)": stats.beta(1, 2),
        "normal tail": stats.truncnorm(0.5, np.inf),
    },
}

HELD_OUT = {
    "bell-shaped": {
        "Student(8)": stats.t(8),
        "hyperbolic secant": stats.hypsecant(),
        "Gumbel": stats.gumbel_r(),
        "Maxwell": stats.maxwell(),
        "beta(3, 6)": stats.beta(3, 6),
        "generalised normal(3)": stats.gennorm(3),
        "Johnson SU(1, 2)": stats.johnsonsu(1, 2),
        "inverse Gaussian(0.1)": stats.invgauss(0.1),
    },
    "highest at an edge": {
        "half-logistic": stats.halflogistic(),
        "generalised Pareto(−0.2)": stats.genpareto(-0.2),
        "exponential cut at 3": stats.truncexpon(3),
        "Gompertz(2)": stats.gompertz(2),
        "beta(4, 1)": stats.beta(4, 1),
        "log-uniform(1, 10)": stats.loguniform(1, 10),
        "Pareto(6)": stats.pareto(6),
        "half generalised normal(1.5)": stats.halfgennorm(1.5),
    },
}

GUARDS = {
    "uniform": stats.uniform(),
    "normal cut at −1": stats.truncnorm(-1, np.inf),
    "normal cut at ±1.5": stats.truncnorm(-1.5, 1.5),
    "Laplace": stats.laplace(),
    "Student(2)": stats.t(2),
    "lognormal(1)": stats.lognorm(1),
    "two peaks": stats.dgamma(4),
}
"""Shapes of neither kind, on which the added room might do harm."""


def places(law: Any, x: np.ndarray, count: int) -> np.ndarray:
    """Where errors are measured along one axis. Towards a jump, that is up to the last point.

    No estimate can know where in the gap beyond that point the jump lies.
    """
    jumps = [np.isfinite(end) and law.pdf(end) > 0 for end in law.support()]
    reach = np.where(jumps, 0, np.ptp(x) / 2)
    even = np.linspace(x.min() - reach[0], x.max() + reach[1], count)
    return np.r_[even, np.quantile(x, np.linspace(0, 1, count // 2))]


def errors(law: Any, x: np.ndarray, support: Any) -> list[float]:
    """Ours, ours in the sample's own box, and scipy's. Each column of x follows the law."""
    points = mesh([places(law, column, {1: 400, 2: 40, 3: 12}[x.shape[1]]) for column in x.T])
    truth, sample = law.pdf(points).prod(axis=1), prepare(x, support)
    fits = (fit_prepared(s, method="averaged") for s in (sample, replace(sample, limits=None)))
    values = [*(fit.pdf(points) for fit in fits), stats.gaussian_kde(x.T)(points.T)]
    return [abs(each - truth).max() for each in values]


def table(
    title: str,
    laws: dict[str, Any],
    samples: int,
    sizes: tuple[int, ...] = SIZES,
    d: int = 1,
    support: Callable[[Any], Any] = lambda _: None,
) -> None:
    def show(name: str, row: np.ndarray) -> None:
        print(f"| {name} |", *(f"{new:.2f} ({old:.2f}) |" for new, old in row), flush=True)

    print(f"\n| {title} |", *(f"n = {n} |" for n in sizes), "all |")
    print("|---" * (len(sizes) + 2) + "|")
    rows = []
    for name, law in laws.items():
        row = []
        for n in sizes:
            drawn = law.rvs(
                (samples, n, d), random_state=np.random.default_rng([n, *name.encode()])
            )
            means = np.mean([errors(law, x, support(law)) for x in drawn], axis=0)
            row.append(means[:2] / means[2])
        rows.append(np.vstack([row, np.mean(row, axis=0)]))
        show(name, rows[-1])
    show("mean", np.mean(rows, axis=0))


def guards(samples: int) -> None:
    table("other shapes", GUARDS, samples, (30, 120, 500))
    laws = TUNING["bell-shaped"] | TUNING["highest at an edge"]
    positive = {name: laws[name] for name in ("gamma(5)", "exponential", "half-normal")}
    table("given (0, None)", positive, samples, (30, 120, 500), support=lambda _: (0, None))
    some = {"normal": laws["normal"], "uniform": GUARDS["uniform"]} | positive
    for d in (2, 3):
        table(f"d = {d}", some, samples // 4, (30, 120, 500), d)


if __name__ == "__main__":
    part = sys.argv[1] if len(sys.argv) > 1 else "held-out"
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 40 if part == "guards" else 100
    if part == "guards":
        guards(count)
    else:
        for kind, group in {"held-out": HELD_OUT, "tuning": TUNING}[part].items():
            table(kind, group, count)
