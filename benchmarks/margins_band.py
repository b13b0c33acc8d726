"""How often `band` holds every cell mean, and how long the three margins take together.

python benchmarks/margins_band.py [RUNS]
"""

import sys
from functools import partial, reduce

import numpy as np
from scipy import stats

import densitylab as dl
from timing import milliseconds, yardstick

LAWS = {
    "uniform": (stats.uniform(), None),
    "normal, rounded to 0.1": (stats.norm(), 1),
    "skewed (log-normal)": (stats.lognorm(1), None),
    "heavy-tailed (Student, 2)": (stats.t(2), None),
    "two-point-like (Beta 0.1, 0.1)": (stats.beta(0.1, 0.1), None),
}
SIZES = [(1, 20), (1, 1000), (1, 100_000), (2, 20), (2, 300), (3, 100)]


def holds(law, digits, d, n, rng):
    """With no support given, so for the unrounded law inside the band's box."""
    x = law.rvs((n, d), random_state=rng)
    band = dl.band(x if digits is None else x.round(digits))
    masses = [np.diff(law.cdf(edges)) for edges in band.edges]
    sides = [m / m.sum() / np.diff(edges) for m, edges in zip(masses, band.edges, strict=True)]
    means = reduce(np.multiply.outer, sides)
    return ((band.lower <= means * (1 + 1e-9)) & (means <= band.upper * (1 + 1e-9))).all()


def coverage(runs):
    print("| law | " + " | ".join(f"d = {d}, n = {n:,}" for d, n in SIZES) + " |")
    for name, (law, digits) in LAWS.items():
        rng = np.random.default_rng(0)
        shares = [np.mean([holds(law, digits, *size, rng) for _ in range(runs)]) for size in SIZES]
        print(f"| {name} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)


def speed():
    print(yardstick())
    margins = dl.band, dl.peaks, dl.empirical_set
    for n in (10**3, 10**4, 10**5, 10**6):
        x, margins = (
            np.random.default_rng(1).gamma(3, size=n),
            (dl.band, dl.peaks, dl.empirical_set),
        )
        times = (f"{each.__name__} {milliseconds(partial(each, x), 7):.1f} ms" for each in margins)
        print(f"n = {n:,}:", ", ".join(times), flush=True)


if __name__ == "__main__":
    speed()
    if runs := int(sys.argv[1]) if sys.argv[1:] else 1000:
        coverage(runs)
