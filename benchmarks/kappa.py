"""Accuracy and time of κ. Run: OPENBLAS_NUM_THREADS=1 python benchmarks/kappa.py"""

import sys
import time
from pathlib import Path

import numpy as np

from densitylab.supnorm.kappa import MAX_DEGREE, U_RANGE, kappa_curve, worst_case
from densitylab.supnorm.proposition4 import kappa_bound

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from twins.kappa import kappa_at, models, seminorm

FINE_GRID = {1: 100, 2: 24, 3: 8}
VALUES_PER_MODEL = {1: 60, 2: 20, 3: 8}


def milliseconds(job, *args, **kwargs):
    """The median of seven runs. No result is cached."""
    times = []
    for _ in range(7):
        start = time.perf_counter()
        job(*args, **kwargs)
        times.append(time.perf_counter() - start)
    return 1e3 * np.median(times)


def all_curves(d, total):
    return [kappa_curve((r,) * d, total=total) for r in range(MAX_DEGREE[d] + 1)]


def report_time():
    print("d | all curves | all curves, total degree | slowest worst_case, u = 1e-9 to 100 (ms)")
    for d, r in MAX_DEGREE.items():
        one = max(milliseconds(worst_case, u, degree=(r,) * d) for u in np.logspace(-9, 2, 12))
        curves = [milliseconds(all_curves, d, total) for total in (False, True)]
        print(f"{d} | {curves[0]:.0f} | {curves[1]:.0f} | {one:.0f}")


def drawn(curve, u):
    """The height at u of the lines that join the curve's points on a log axis."""
    return np.interp(np.log(u), np.log(curve.u), curve.kappa)


def report_closed_forms():
    u = np.geomspace(*U_RANGE, 241)
    for degree, exact in enumerate([1 / (1 + u), (np.sqrt(1 + u) + np.sqrt(u)) ** -2]):
        single = np.array([worst_case(value, degree=degree).kappa for value in u])
        curve = drawn(kappa_curve(degree, low=U_RANGE[0], high=U_RANGE[1]), u)
        errors = [np.abs(values / exact - 1).max() for values in (single, curve)]
        print(
            f"degree {degree} against its closed form: {errors[0]:.3%} alone, {errors[1]:.3%} drawn"
        )


def report_accuracy(rng):
    print(
        "d | cases | drawn curve against single solves | upper/lower − 1 | "
        "twin's seminorm / upper | least lower/γ"
    )
    for d in MAX_DEGREE:
        errors, widths, searches, clearances = [], [], [], []
        for degree, total in models(d):
            curve = kappa_curve(degree, total=total, low=U_RANGE[0], high=U_RANGE[1])
            if any(degree):
                r = max(degree) if total else sum(degree)
                clearances.append(np.min(curve.lower / kappa_bound(curve.u, total_degree=r, d=d)))
            for u in 10 ** rng.uniform(-12, 4, VALUES_PER_MODEL[d]):
                worst = worst_case(u, degree=degree, total=total)
                errors.append(abs(drawn(curve, u) / worst.kappa - 1))
                widths.append(worst.upper / worst.lower - 1)
                if worst.upper < 1:
                    found = seminorm(worst.polynomial, u=u, degree=degree, count=FINE_GRID[d])
                    searches.append(found / worst.upper)
        print(
            f"{d} | {len(errors)} | {max(errors):.2%} | {max(widths):.2%} | "
            f"{max(searches):.5f} | {min(clearances):.7f}"
        )


def report_corner(rng):
    print("d | points on edges, on faces and inside | least κ there over κ at a corner")
    for d, count in {1: 60, 2: 16, 3: 6}.items():
        ratios = []
        for degree, total in models(d):
            for _ in range(VALUES_PER_MODEL[d] // 4 if all(degree) else 0):
                u = 10 ** rng.uniform(-6, 2)
                point = rng.uniform(0.05, 0.5, d) * (rng.permutation(d) <= rng.integers(d))
                there = kappa_at(point, u=u, degree=degree, total=total, count=count)
                ratios.append(there / worst_case(u, degree=degree, total=total).kappa)
        print(f"{d} | {len(ratios)} | {min(ratios):.4f}")


if __name__ == "__main__":
    report_time()
    report_closed_forms()
    report_accuracy(np.random.default_rng(0))
    report_corner(np.random.default_rng(1))
