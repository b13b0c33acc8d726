"""The sup-norm error of our two methods beside their peers', per density and overall.

In each dimension the densities are the catalogue's on the cube, which calibration never sees: its
fifteen normal mixtures, which vanish at the edge, and fifteen that do not, namely its three
families of chosen smoothness at β = 0.5, 1, 1.5 and 2 and its three fixed shapes. Only the jump is
left out, which no method here estimates reliably in sup-norm, and the ring, which has no d = 1.
`outside` takes textbook laws in d = 1 instead, at smaller n.

Run: python benchmarks/peers.py 1|2|3|outside
"""

import itertools
import math
import sys
from collections.abc import Sequence

import numpy as np
import pandas as pd

import logspline
from densitylab import known_density
from densitylab.densities.catalogue import FAMILIES
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.montecarlo import stream
from densitylab.studies.methods import METHODS, OURS, PEERS, Method, methods_in
from densitylab.supnorm.averaged.selection import DEGREE, Widths
from densitylab.supnorm.loss import Ruler
from densitylab.views.supnorm.compare import Compare
from outside_set import OUTSIDE

SIZES = (10**3, 10**4, 10**5)
SEEDS = {1: 10, 2: 1, 3: 1}
OUTSIDE_SIZES = (60, 200, 1000, 3000, 12_000)
OUTSIDE_SEEDS = 20


def held_out(d: int) -> dict[str, Truth]:
    return {
        name + f" {beta}" * family.follows_smoothness: known_density(name, d=d, smoothness=beta)
        for name, family in FAMILIES.items()
        if family.domain == "cube" and name not in ("jump", "ring")
        for beta in ((0.5, 1, 1.5, 2) if family.follows_smoothness else (1,))
    }


def methods_at_hand(d: int) -> dict[str, Method]:
    methods = {name: METHODS[name] for name in methods_in(d)}
    if d == 1 and logspline.is_installed():
        methods["logspline"] = logspline.LOGSPLINE
    elif d == 1:
        print("Rscript with the package logspline was not found, so that peer is left out.\n")
    return methods


def errors_on(sample: np.ndarray, ruler: Ruler, methods: dict[str, Method]) -> dict[str, float]:
    """A method that fails has the error NaN."""
    n, d = sample.shape
    errors = {}
    for name, method in methods.items():
        try:
            errors[name] = ruler.error(method.fit(sample)).size
        except InputError as error:
            print(f"{name} failed at n = {n:,}: {error}", file=sys.stderr)
            errors[name] = math.nan
    if d == 1:
        widths = Widths(sample, n, (DEGREE,)).tournament().candidates
        errors["hindsight"] = min(ruler.error(fit.function).size for fit in widths)
    return errors


def log_errors(
    truths: dict[str, Truth], sizes: Sequence[int], seeds: int, methods: dict[str, Method]
) -> pd.DataFrame:
    """One row for each density, n and seed. All methods get the same samples."""
    rows = {}
    for number, (name, truth) in enumerate(truths.items()):
        ruler = Ruler(truth)
        for n, seed in itertools.product(sizes, range(seeds)):
            sample = truth.sample(n, rng=stream(seed, key=(truth.d, number, n)))
            rows[name, n, seed] = errors_on(sample, ruler, methods)
    return np.log(pd.DataFrame(rows).T.rename_axis(["density", "n", "seed"]))


def show(title: str, table: pd.DataFrame, style: str = "#.3g") -> None:
    print(title)
    print("| |", " | ".join(table.columns), "|\n" + "|---" * (table.shape[1] + 1) + "|")
    for label, row in table.iterrows():
        print(f"| {label} |", " | ".join(f"{value:{style}}" for value in row), "|")
    print()


def by_group(table: pd.DataFrame, statistic: str = "mean") -> pd.DataFrame:
    """A statistic of each column, over all rows, over each kind of density and at each n."""
    groups = {"all": table}
    if (vanishing := table.index.get_level_values("density").str.startswith("mw")).any():
        groups |= {"vanishing at the edge": table[vanishing], "not": table[~vanishing]}
    groups |= {f"n = {n:,}": part for n, part in table.groupby("n")}
    return pd.DataFrame({label: part.agg(statistic) for label, part in groups.items()})


def log_ratios(logs: pd.DataFrame, ours: str) -> pd.DataFrame:
    """Sample by sample, so that a failure removes that sample from both sides of a ratio."""
    return logs.drop(columns=ours).rsub(logs[ours], axis=0)


def report(logs: pd.DataFrame) -> None:
    show("Geometric mean error", np.exp(by_group(logs)))
    show(f"Failures in {len(logs):,} samples", by_group(logs.isna(), "sum"), "d")
    for ours in OURS:
        show(f"Error of {ours} over each method's", np.exp(by_group(log_ratios(logs, ours))))
    ratios = log_ratios(logs, "averaged")
    show("Error of averaged over each method's: median", np.exp(by_group(ratios, "median")))
    by_density = logs.groupby("density", sort=False).mean()
    if peers := [name for name in logs if name not in (*OURS, "hindsight")]:
        against = ratios[peers].groupby("density", sort=False).mean()
        by_density["averaged / best peer"] = against.max(axis=1)
    by_density.loc["geometric mean"] = by_density.mean()
    show("By density", np.exp(by_density))


def report_typical_case(logs: pd.DataFrame) -> None:
    """Name the density that `compare` should open on, at the page's own n, seed and peers.

    A sample's ratio is averaged's error over the least of the peers'. The density's mean ratio, and
    that of the page's sample, must both lie near the median of the densities' means.
    """

    def log_ratio(table: pd.DataFrame) -> pd.Series:
        return table["averaged"] - table[list(PEERS)].min(axis=1)

    page = Compare()
    first_samples = {
        name: errors_on(truth.sample(page.n, rng=page.seed), Ruler(truth), METHODS)
        for name, truth in held_out(1).items()
    }
    means = log_ratio(logs.xs(page.n, level="n")).groupby("density").mean()
    shown = log_ratio(np.log(pd.DataFrame(first_samples).T))
    ratios = pd.DataFrame({"mean ratio": means, "on the page's sample": shown})
    typical = (ratios - means.median()).abs().max(axis=1).idxmin()
    title = f"The case nearest to the median ratio, {math.exp(means.median()):.2f}"
    show(title, np.exp(ratios.loc[[typical]]))


def main(suite: str = "1") -> None:
    if suite == "outside":
        logs = log_errors(OUTSIDE, OUTSIDE_SIZES, OUTSIDE_SEEDS, methods_at_hand(1))
    else:
        d = int(suite)
        logs = log_errors(held_out(d), SIZES, SEEDS[d], methods_at_hand(d))
    report(logs)
    if suite == "1":
        report_typical_case(logs)


if __name__ == "__main__":
    main(*sys.argv[1:])
