"""How often `peaks` claims too much, how many peaks it proves, and how long it takes."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.catalogue import known_density
from densitylab.margins.proven_peaks import peaks
from densitylab.montecarlo import replicate
from timing import header, milliseconds, row, yardstick

ALPHA = 0.05
SIZES = (20, 100, 1000, 10_000, 100_000)


class Law(NamedTuple):
    """`tops` has a stretch for each true peak: a point, or the whole of a flat top."""

    draw: Callable[[np.random.Generator, int], Floats]
    tops: list[tuple[float, float]]
    period: float | None = None
    largest: int = SIZES[-1]


def heaped(rng: np.random.Generator, n: int) -> Floats:
    step = rng.choice([1, 5, 10], n, p=[0.7, 0.2, 0.1])
    return (rng.normal(50, 15, n) / step).round() * step


def two_figures(rng: np.random.Generator, n: int) -> Floats:
    x = rng.lognormal(4.5, 0.6, n)
    step = 10 ** (np.floor(np.log10(x)) - 1)
    return (x / step).round() * step


def spike_on_plateau(rng: np.random.Generator, n: int) -> Floats:
    """One side of a valley is there for the taking, so one false slope makes a false peak."""
    return rng.random(n) * np.where(rng.random(n) < 0.15, 0.01, 1)


LAWS = {
    "uniform": Law(lambda rng, n: rng.random(n), [(0, 1)]),
    "normal, rounded to halves": Law(lambda rng, n: (2 * rng.normal(size=n)).round() / 2, [(0, 0)]),
    "exponential": Law(lambda rng, n: rng.exponential(size=n), [(0, 0)]),
    "Cauchy": Law(lambda rng, n: rng.standard_cauchy(n), [(0, 0)]),
    "two narrow blocks, 9 to 1": Law(
        lambda rng, n: (rng.random(n) < 0.1) + 1e-6 * rng.random(n), [(0, 1e-6), (1, 1 + 1e-6)]
    ),
    "spike on a plateau": Law(spike_on_plateau, [(0, 0.01)], largest=10_000),
    "uniform, in sixtieths to three decimals": Law(
        lambda rng, n: (rng.integers(60, 300, n) / 60).round(3), [(0.99, 5)], largest=10_000
    ),
    "log-normal, to two figures": Law(two_figures, [(math.exp(4.14),) * 2], largest=10_000),
    "normal, heaped at fives and tens": Law(heaped, [(50, 50)], largest=10_000),
    "uniform on a circle": Law(lambda rng, n: rng.random(n), [], period=1, largest=10_000),
}


def claims_too_much(rng: np.random.Generator, law: Law, n: int) -> tuple[bool, bool]:
    """Whether there are too many peaks, and whether that is so or a stretch holds none."""
    x = law.draw(rng, n)
    found = peaks(x, alpha=ALPHA, period=law.period)
    # The peaks are those of the law between the extreme rows.
    tops = np.clip(law.tops, x.min(), x.max())
    empty = any(not any(a <= high and low <= b for a, b in tops) for low, high in found)
    return len(found) > len(tops), len(found) > len(tops) or empty


def level(runs: int, sizes: list[int]) -> bool:
    print(f"\nOf {runs:,} runs: too many peaks / too many, or a stretch without one.")
    header("law", *(f"n = {n:,}" for n in sizes))
    worst = 0
    for k, (name, law) in enumerate(LAWS.items()):
        cells = []
        for n in (n for n in sizes if n <= law.largest):
            task = partial(claims_too_much, law=law, n=n)
            many, wrong = np.sum(list(replicate(task, count=runs, key=[k, n])), axis=0)
            cells.append(f"{many} / {wrong}")
            worst = max(worst, wrong)
        row(name, *cells, *[""] * (len(sizes) - len(cells)))
    return worst <= ALPHA * runs


def power(runs: int) -> None:
    print(f"\nPeaks proven, with their share of {runs:,} runs.")
    header("law", *(f"n = {n:,}" for n in SIZES[1:4]), "runs with a stretch that holds no peak")
    grid = np.linspace(0, 1, 7001)
    for name in ("mw1", "mw7", "mw6", "mw10"):
        truth, cells, misplaced = known_density(name), [], 0
        slopes = np.diff(truth.pdf(grid))
        tops = grid[1:-1][(slopes[:-1] > 0) & (slopes[1:] <= 0)]
        for n in SIZES[1:4]:
            found = [peaks(truth.sample(n, rng=seed), alpha=ALPHA) for seed in range(runs)]
            shares = sorted(Counter(map(len, found)).items())
            cells.append(", ".join(f"{k} ({100 * times / runs:.3g}%)" for k, times in shares))
            misplaced += sum(
                not all(((low <= tops) & (tops <= high)).any() for low, high in each)
                for each in found
            )
        row(f"{name} ({len(tops)})", *cells, f"{misplaced} of {3 * runs:,}")


def speed() -> None:
    sizes = (1000, 10_000, 100_000, 1_000_000)
    print(f"\nMilliseconds. {yardstick()}")
    header("law", *(f"n = {n:,}" for n in sizes))
    for name, law in list(LAWS.items())[:5]:
        samples = (law.draw(np.random.default_rng(0), n) for n in sizes)
        row(name, *(milliseconds(partial(peaks, x), repeats=3) for x in samples))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["level", "power", "speed"])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="for the level")
    options = parser.parse_args()
    parts = options.parts or ["level", "power", "speed"]
    if "power" in parts:
        power(options.runs)
    if "speed" in parts:
        speed()
    if "level" in parts and not level(options.runs, options.sizes):
        sys.exit("A level was missed.")
