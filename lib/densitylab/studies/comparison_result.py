"""`Comparison`: the errors of several methods on the same samples, and tables of them."""

import itertools
import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from densitylab.arrays import Floats
from densitylab.errors import counted, one_of
from densitylab.studies.judge import LOSSES, Section
from densitylab.studies.methods import Method
from densitylab.studies.paired import Simulated, mean_of, ratio_of, slope_of


class Failure(NamedTuple):
    """A sample on which a method gave no estimate, and why not, in a sentence."""

    method: str
    n: int
    sample: int
    error: str


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` gives. Begin with `table`; `ratios`, `slopes` and `errors` have the rest.

    Attributes:
        methods: By name: the rivals, ours and then the peers.
        sizes: The sample sizes, rising.
        scores: The three errors and the seconds, by method, size and sample. NaN at a failure.
        failures: One for each sample on which a method failed.
        baseline: The method whose mean error divides the others.
        exponent: Theorem 5's β/(2β + d) at degree 1, or None if the truth has no smoothness.
        claimed: Exponents by method and loss.
        sections: Each method's curve on the first sample of the largest size.
    """

    methods: Mapping[str, Method]
    sizes: tuple[int, ...]
    scores: Floats
    failures: tuple[Failure, ...]
    baseline: str
    exponent: float | None
    claimed: Mapping[tuple[str, str], float]
    sections: Mapping[str, Section]

    def __repr__(self) -> str:
        ends = " to ".join(map(str, dict.fromkeys((self.sizes[0], self.sizes[-1]))))
        failed = list(dict.fromkeys(failure.method for failure in self.failures))
        said = f"{counted(len(self.methods), 'method')}, n={ends}, samples={self.samples}"
        if failed:
            said += f", failed: {failed[0]!r}" + (
                f" and {len(failed) - 1} more" if failed[1:] else ""
            )
        return f"Comparison({said})"

    @property
    def samples(self) -> int:
        return int(self.scores.shape[2])

    # One number at a time. `n` is the largest size unless it is given.

    def mean(self, method: str, *, loss: str = "sup-norm", n: int | None = None) -> Simulated:
        """A method's mean error, over the samples on which it did not fail."""
        return mean_of(self._errors(method, loss)[self._row(n)])

    def ratio(self, method: str, *, loss: str = "sup-norm", n: int | None = None) -> Simulated:
        """Its mean error over the baseline's, on the samples on which neither failed."""
        return ratio_of(*(self._errors(m, loss)[self._row(n)] for m in (method, self.baseline)))

    def slope(self, method: str, *, loss: str = "sup-norm") -> Simulated:
        """Of its log mean error against the logarithm of `across`."""
        return slope_of(self._errors(method, loss), self.across(loss))

    def across(self, loss: str = "sup-norm") -> Floats:
        """What a rate is a power of: n / log n in sup-norm, as in Theorem 5, and otherwise n."""
        n = np.array(self.sizes, dtype=float)
        return n / np.log(n) if loss_named(loss) == "sup-norm" else n

    def seconds(self, method: str, *, n: int | None = None) -> float:
        """The median processor time of one fit. The first may have had to import a library."""
        times = self._of(method)[self._row(n), :, -1]
        return float(statistics.median_low(times[~np.isnan(times)].tolist() or [math.nan]))

    def failures_of(self, method: str) -> list[Failure]:
        return [failure for failure in self.failures if failure.method == method]

    def successes_of(self, method: str) -> int:
        """On how many samples, of all sizes, the method has been scored."""
        return int(np.isfinite(self._errors(method, "sup-norm")).sum())

    def _of(self, method: str) -> Floats:
        place = list(self.methods).index(one_of("method", method, self.methods))
        return np.asarray(self.scores[place])

    def _errors(self, method: str, loss: str) -> Floats:
        return self._of(method)[..., LOSSES.index(loss_named(loss))]

    def _row(self, n: int | None) -> int:
        sizes = list(map(str, self.sizes))
        return -1 if n is None else sizes.index(one_of("n", str(n), sizes))

    # Tables. Each is made anew, so changing one changes nothing here.

    @property
    def table(self) -> pd.DataFrame:
        """For each n and method: mean errors, and the sup-norm's ratio to the baseline's.

        If any method failed, `samples` counts those that are left, and `failure` says why.
        """
        rows = []
        for n in self.sizes:
            for name in self.methods:
                row: dict[str, object] = {"method": name, "n": n}
                for loss in LOSSES:
                    mean = self.mean(name, loss=loss, n=n)
                    row |= {loss: mean.value, f"{loss} s.e.": mean.standard_error}
                row |= _with_interval("ratio", self.ratio(name, n=n))
                if self.failures:
                    errors = (each.error for each in self.failures_of(name) if each.n == n)
                    row |= {"samples": mean.samples, "failure": next(errors, "")}
                rows.append(row)
        return pd.DataFrame(rows)

    @property
    def ratios(self) -> pd.DataFrame:
        """Each mean error over the baseline's, in every loss. Above 1, the baseline is better."""
        return pd.DataFrame(
            {"method": name, "n": n, "loss": loss}
            | _with_interval("ratio", ratio := self.ratio(name, loss=loss, n=n))
            | {"pairs": ratio.samples}
            for loss in LOSSES
            for n in self.sizes
            for name in self.methods
            if name != self.baseline
        )

    @property
    def slopes(self) -> pd.DataFrame:
        """The fitted slopes, beside Theorem 5's and any claimed. With one n they are NaN."""
        rows = []
        for loss in LOSSES:
            is_sup = loss == "sup-norm"
            for name in self.methods:
                row: dict[str, object] = {"method": name, "loss": loss}
                row["against"] = "n / log n" if is_sup else "n"
                row |= _with_interval("slope", self.slope(name, loss=loss))
                row["Theorem 5"] = -self.exponent if is_sup and self.exponent else math.nan
                if self.claimed:
                    row["claimed"] = -self.claimed.get((name, loss), math.nan)
                rows.append(row)
        return pd.DataFrame(rows)

    @property
    def errors(self) -> pd.DataFrame:
        """One row for each method, n and sample, with the processor time of that fit."""
        runs = list(itertools.product(self.methods, self.sizes, range(self.samples)))
        scores = pd.DataFrame(self.scores.reshape(len(runs), -1), columns=[*LOSSES, "seconds"])
        return pd.DataFrame(runs, columns=["method", "n", "sample"]).join(scores)


def loss_named(name: object) -> str:
    """One of `LOSSES`, which may be typed without its subscript."""
    typed = {"sup": "sup-norm", "L2": "L₂", "W1": "W₁"}
    return one_of("A loss", typed.get(str(name), name), LOSSES)


def _with_interval(name: str, number: Simulated) -> dict[str, object]:
    return {name: number.value, f"{name} low": number.low, f"{name} high": number.high}
