"""The sup-norm error of our two methods beside their peers', per density and overall.

The densities are the whole catalogue, which calibration never sees: its fifteen normal mixtures,
which vanish at the edge, and fifteen that do not, namely its three families of chosen smoothness at
β = 0.5, 1, 1.5 and 2 and its three fixed shapes. Only the jump is left out, which no method here
can estimate in sup-norm, and the ring, which has no d = 1.

Run: python benchmarks/peers.py 1|2|3
"""

import sys

import numpy as np
import pandas as pd

from densitylab import known_density
from densitylab.densities.catalogue import FAMILIES
from densitylab.densities.density import Density
from densitylab.montecarlo import stream
from densitylab.supnorm.averaged.selection import DEGREE, fit_widths
from densitylab.supnorm.comparison import METHODS, PEERS, methods_in
from densitylab.supnorm.loss import Ruler

SIZES = (10**3, 10**4, 10**5)
SEEDS = {1: 10, 2: 1, 3: 1}


def held_out(d: int) -> dict[str, Density]:
    return {
        name + f" {beta}" * family.follows_smoothness: known_density(name, d=d, smoothness=beta)
        for name, family in FAMILIES.items()
        if name not in ("jump", "ring")
        for beta in ((0.5, 1, 1.5, 2) if family.follows_smoothness else (1,))
    }


def errors_on(sample: np.ndarray, ruler: Ruler) -> dict[str, float]:
    n, d = sample.shape
    errors = {name: ruler.error(METHODS[name].fit(sample)).size for name in methods_in(d)}
    if d == 1:
        widths = fit_widths(sample, n, (DEGREE,))
        errors["hindsight"] = min(ruler.error(fit.function).size for fit in widths)
    return errors


def log_errors(d: int) -> pd.DataFrame:
    """One row for each density, n and seed. All methods get the same samples."""
    rows = {}
    for k, (name, truth) in enumerate(held_out(d).items()):
        ruler = Ruler(truth)
        for n in SIZES:
            for seed in range(SEEDS[d]):
                sample = truth.sample(n, rng=stream(seed, key=(d, k, n)))
                rows[name, n, seed] = errors_on(sample, ruler)
    return np.log(pd.DataFrame(rows).T.rename_axis(["density", "n", "seed"]))


def show(table: pd.DataFrame) -> None:
    print("| |", " | ".join(table.columns), "|\n" + "|---" * (table.shape[1] + 1) + "|")
    for label, row in table.iterrows():
        print(f"| {label} |", " | ".join(f"{value:#.3g}" for value in row), "|")
    print()


def accuracy(d: int) -> None:
    logs = log_errors(d)
    vanishing = logs.index.get_level_values("density").str.startswith("mw")
    groups = {"all": logs, "vanishing at the edge": logs[vanishing], "not": logs[~vanishing]}
    groups |= {f"n = {n:,}": part for n, part in logs.groupby("n")}
    overall = pd.DataFrame({label: part.mean() for label, part in groups.items()})
    print("Geometric mean error")
    show(np.exp(overall))
    for ours in ("averaged", "partition"):
        print(f"Error of {ours} over each method's")
        show(np.exp(overall.loc[ours] - overall).drop(ours))
    by_density = logs.groupby("density", sort=False).mean()
    if peers := [name for name in PEERS if name in logs]:
        by_density["averaged / best peer"] = by_density["averaged"] - by_density[peers].min(axis=1)
    by_density.loc["geometric mean"] = by_density.mean()
    show(np.exp(by_density))


if __name__ == "__main__":
    accuracy(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
