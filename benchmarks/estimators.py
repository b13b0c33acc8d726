"""Time `fit_supnorm` beside its peers, and its growth with n. Part of speed.py."""

import tracemalloc
from functools import partial

import numpy as np
from KDEpy import FFTKDE
from scipy.stats import gaussian_kde

from densitylab import fit_supnorm, known_density
from timing import header, milliseconds, row

METHODS = ("partition", "averaged")


def sample(d: int, n: int) -> np.ndarray:
    return np.ascontiguousarray(known_density("mw8", d=d).sample(n, rng=1789))


def fit_and_evaluate(x: np.ndarray, method: str, points: np.ndarray) -> None:
    fit_supnorm(x, method=method).pdf(points)


def main() -> None:
    line, axis = np.linspace(0, 1, 1024), np.linspace(0, 1, 128)
    square = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    one, two, three = sample(1, 10**6), sample(2, 10**4), sample(3, 10**5)
    tasks = [
        ("d = 1, n = 10⁶, 1,024 points", one, line, "KDEpy, ISJ and FFT"),
        ("d = 2, n = 10⁴, 128² points", two, square, "scipy, `gaussian_kde`"),
        ("d = 3, n = 10⁵, 1,000 points", three, three[:1000], "scipy, `gaussian_kde`"),
    ]
    header("fit and evaluate", "method", "first call, ms", "later, ms", "peer", "its ms", "ratio")
    for name, x, points, peer in tasks:
        if x is one:
            peers = milliseconds(lambda: FFTKDE(bw="ISJ").fit(one).evaluate(len(line)), 9)
        else:
            peers = milliseconds(lambda x=x, points=points: gaussian_kde(x.T)(points.T))
        for method in METHODS:
            task = partial(fit_and_evaluate, x, method, points)
            first, later = milliseconds(task), milliseconds(task, 7)
            row(name, method, first, later, peer, peers, f"{later / peers:.2g}")

    header("fit: ms, peak MB", *(f"n = 10{power}" for power in "⁴⁵⁶⁷"))
    for d in (1, 2, 3):
        largest = sample(d, 10**7)
        for method in METHODS:
            row(f"{method}, d = {d}", *(cost(largest[: 10**k], method) for k in range(4, 8)))


def cost(x: np.ndarray, method: str) -> str:
    task = partial(fit_supnorm, x, method=method)
    task()
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{milliseconds(task):,.0f}, {peak / 1e6:,.0f}"
