"""The selected partition's sup-norm error over that of the best partition in hindsight.

The densities are all those of the catalogue on the cube, which calibration never sees, except
the jump: no partition can estimate it, so its ratio would flatter the result.

A choice is wild if that ratio exceeds 3. `wild` draws enough samples to measure how often, with and
without the constants for a peak at an edge.

Run: python benchmarks/selection.py [DEGREE|wild]
"""

import sys

import numpy as np
from scipy.stats import binomtest

from densitylab.densities.catalogue import FAMILIES, known_density
from densitylab.densities.truth import Truth
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.partitions import dyadic_tournament
from densitylab.supnorm.penalty import CALIBRATED, calibrated_terms
from densitylab.supnorm.tournament import Tournament
from outside_set import OUTSIDE

SIZES = (10**3, 10**4, 10**5)
SEEDS = {1: 10, 2: 5, 3: 3}

WILD = 3
AT_AN_EDGE = ("decay", "half-normal", "valley", "ramp")
WILD_SIZES = (1000, 3000, 10**4, 10**5)
WILD_ROWS = [  # d, degree, densities, sizes, samples of each density at each size
    (1, 1, "edge", WILD_SIZES, 500),
    (1, 1, "edge", (300,), 400),
    (1, 1, "other", WILD_SIZES, 40),
    (1, 1, "outside", WILD_SIZES, 40),
    (1, 0, "edge", WILD_SIZES, 40),
    (1, 2, "edge", WILD_SIZES, 60),
    (1, 2, "other", WILD_SIZES, 8),
    (1, 3, "edge", WILD_SIZES, 60),
    (2, 1, "edge", WILD_SIZES, 50),
    (2, 1, "other", WILD_SIZES, 2),
]


def held_out(d: int) -> list[tuple[str, Truth]]:
    choices = [0.5, 1.0, 2.0] + [(0.5, 2.0, 1.0)[:d]] * (d > 1)
    return [
        (name, known_density(name, d=d, smoothness=smoothness))
        for name, family in FAMILIES.items()
        if name != "jump" and family.domain == "cube" and d >= family.least_d
        for smoothness in (choices if family.follows_smoothness else [1.0])
    ]


def ratios(truth: Truth, ruler: Ruler, n: int, degree: int, seed: list[int]) -> list[float]:
    """That of the estimator, and what it would be with the usual constants on every sample."""
    sample = truth.sample(n, rng=np.random.default_rng(seed))
    tournament = dyadic_tournament(sample, n, (degree,) * truth.d, "calibrated")
    candidates = tournament.candidates
    usual = Tournament(candidates, np.dot(CALIBRATED[truth.d], calibrated_terms(candidates, n)))
    errors = {each: ruler.error(each.function).size for each in candidates}
    return [errors[each.winner()] / min(errors.values()) for each in (tournament, usual)]


def header(*columns: str) -> None:
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")


def wild_share(found: np.ndarray) -> str:
    """In percent, with Clopper and Pearson's 95% interval."""
    test = binomtest(int((found > WILD).sum()), found.size)
    return "{:.2f} ({:.2f} to {:.2f})".format(*100 * np.r_[test.statistic, test.proportion_ci()])


def wild() -> None:
    figures = ("wild, %", "mean", "usual constants: wild, %", "mean")
    header("d", "degree", "densities", "samples", *figures)
    for number, (d, degree, group, sizes, seeds) in enumerate(WILD_ROWS):
        truths = [t for name, t in held_out(d) if (name in AT_AN_EDGE) == (group == "edge")]
        truths = list(OUTSIDE.values()) if group == "outside" else truths
        found = np.array(
            [
                ratios(truth, ruler, n, degree, [1, number, k, n, s])
                for k, (truth, ruler) in enumerate(zip(truths, map(Ruler, truths), strict=True))
                for n in sizes
                for s in range(seeds)
            ]
        )
        label = group if sizes == WILD_SIZES else f"{group}, n = {' and '.join(map(str, sizes))}"
        cells = [f"{wild_share(each)} | {np.exp(np.log(each).mean()):.3f}" for each in found.T]
        print(f"| {d} | {degree} | {label} | {len(found):,} |", " | ".join(cells), "|", flush=True)


def main(degree: int) -> None:
    means = ("geometric mean", "n = 10³", "10⁴", "10⁵")
    header("d", "samples", *means, "95th percentile", "worst density", "wild, %")
    for d, seeds in SEEDS.items():
        names, truths = zip(*held_out(d), strict=True)
        logs = np.log(
            [
                [[ratios(t, ruler, n, degree, [k, n, s])[0] for s in range(seeds)] for n in SIZES]
                for k, (t, ruler) in enumerate(zip(truths, map(Ruler, truths), strict=True))
            ]
        )
        by_density = logs.mean(axis=(1, 2))
        figures = np.exp([logs.mean(), *logs.mean(axis=(0, 2)), np.percentile(logs, 95)])
        worst = f"{names[by_density.argmax()]}, {np.exp(by_density.max()):.2f}"
        row = [d, logs.size, *(f"{each:.2f}" for each in figures), worst, wild_share(np.exp(logs))]
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    (choice,) = sys.argv[1:] or ["1"]
    if choice == "wild":
        wild()
    else:
        main(int(choice))
