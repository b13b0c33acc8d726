"""Whether confidence sets cover, over repeated samples from a known truth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import as_floats
from densitylab.densities.truth import Truth, require_cube
from densitylab.errors import InputError, brief, one_of
from densitylab.montecarlo import Job, Proportion, Seed, Stage, generator, in_rounds, proportion
from densitylab.studies.baselines import Baselines, on_torus
from densitylab.wasserstein.assumptions import Recipe
from densitylab.wasserstein.ball import ConfidenceSet
from densitylab.wasserstein.confidence import confidence_sets
from densitylab.wasserstein.radii import METHODS, Radius

KEPT_TRIALS = 50
_SLOWER_THAN_HAAR = {"haar": 1, "db2": 6, "db4": 14, "db6": 18}


@dataclass(frozen=True)
class Trial:
    """The true loss of one estimate, and the radius that each method put around it.

    `flagged` names the methods whose set said that its guarantee does not apply, and `vacuous`
    those whose radius ruled nothing out.
    """

    loss: float
    radii: Mapping[str, Radius]
    flagged: tuple[str, ...] = ()
    vacuous: tuple[str, ...] = ()

    def __repr__(self) -> str:
        radii = (f"{method}={brief(radius.value)}" for method, radius in self.radii.items())
        return f"Trial(loss={brief(self.loss)}, {', '.join(radii)})"

    @classmethod
    def of(cls, sets: Mapping[str, ConfidenceSet], truth: Truth) -> Trial:
        """From confidence sets that share their centre."""
        loss = next(iter(sets.values())).distance(truth)
        flagged = tuple(method for method, ball in sets.items() if ball.conflicts)
        vacuous = tuple(method for method, ball in sets.items() if ball.vacuous)
        return cls(loss, {method: ball.parts for method, ball in sets.items()}, flagged, vacuous)

    def covers(self, method: str) -> bool:
        return self.loss <= self.radii[one_of("method", method, self.radii)].value


@dataclass(frozen=True)
class Summary:
    """Coverage with its 95% interval, and the medians of the radius, the loss and their ratio."""

    coverage: Proportion
    radius: float
    loss: float
    ratio: float

    def __repr__(self) -> str:
        covered = f"covered {self.coverage.successes} of {self.coverage.trials}"
        sizes = f"radius={brief(self.radius)}, loss={brief(self.loss)}"
        return f"Summary({covered}, {sizes}, ratio={brief(self.ratio)})"


def trial(
    rng: Seed,
    *,
    truth: Truth,
    n: int,
    recipe: Recipe,
    methods: Sequence[str] = METHODS,
) -> Trial:
    """Draw one sample from a known density, and build confidence sets on it.

    The `Trial` that comes back holds the true loss and each method's radius. To repeat it, pass it
    to `montecarlo.replicate` with its other arguments fixed.

    Args:
        rng: A seed or a NumPy Generator, which draws the sample and splits it.
        truth: A known density on the cube or the torus.
        n: The size of the sample, both halves together.
        recipe: The class of densities and the other settings of `confidence_set`.
        methods: The radii to compute: some of "paper", "honest" and "sharp".

    Examples:
        >>> import densitylab as dl
        >>> truth = dl.known_density("sine")
        >>> trial(np.random.default_rng(0), truth=truth, n=2000, recipe=Recipe()).covers("honest")
        True
    """
    rng = generator(rng)
    require_cube(truth)
    sets = confidence_sets(truth.sample(n, rng=rng), recipe=recipe, methods=methods, rng=rng)
    return Trial.of(sets, truth)


def summarise(trials: Sequence[Trial], *, method: str) -> Summary:
    """The `Summary` of many trials: how often a radius covered, and how large it was.

    Args:
        trials: Results of `trial` or `surrogate_trial`.
        method: The radius to sum up: "paper", "honest" or "sharp".

    Examples:
        >>> from densitylab import known_density, montecarlo
        >>> task = partial(trial, truth=known_density("sine"), n=2000, recipe=Recipe())
        >>> summarise(list(montecarlo.replicate(task, count=10)), method="honest")
        Summary(covered 10 of 10, radius=0.4832, loss=0.0521, ratio=9.221)
    """
    coverage = proportion(sum(one.covers(method) for one in trials), trials=len(trials))
    radii = np.array([one.radii[method].value for one in trials])
    losses = np.array([one.loss for one in trials])
    ratios = np.divide(radii, losses, out=np.full_like(radii, np.inf), where=losses > 0)
    return Summary(coverage, *(float(np.median(values)) for values in (radii, losses, ratios)))


def fitted_exponent(values: ArrayLike, *, sizes: ArrayLike) -> float:
    """The e for which c · n^{-e} best fits `values` at the sample sizes `sizes`, on log axes."""
    y, n = as_floats("values", values), as_floats("sizes", sizes)
    if y.ndim != 1 or y.shape != n.shape or len(set(n)) < 2 or min(y.min(), n.min()) <= 0:
        raise InputError("An exponent needs one positive value at each of two or more sizes.")
    return -float(np.polyfit(np.log(n), np.log(y), 1)[0])


class Repeats(NamedTuple):
    """One truth's first trials, and the summary of all of them for each radius.

    `flagged` counts the samples whose set said that its guarantee does not apply, and `vacuous`
    those whose radius ruled nothing out. `baselines` are from one further sample, on which they
    depend little in d = 1 and not at all beyond.
    """

    truth: Truth
    first: tuple[Trial, ...]
    summaries: Mapping[str, Summary]
    flagged: Mapping[str, int]
    vacuous: Mapping[str, int]
    baselines: Baselines


def sampling_job(truth: Truth, n: int, recipe: Recipe, methods: Sequence[str]) -> Job:
    seconds = 0.003 + n * (1 + truth.d / 6) * 1e-7 * _SLOWER_THAN_HAAR[recipe.wavelet]
    return Job(partial(trial, truth=truth, n=n, recipe=recipe, methods=methods), seconds)


def repeat_jobs(truths: Sequence[Truth], n: int, recipe: Recipe) -> list[Job]:
    return [sampling_job(truth, n, recipe, METHODS) for truth in truths]


def repeats(
    truths: Sequence[Truth], n: int, recipe: Recipe, *, samples: int, seed: int
) -> Iterator[Stage[tuple[Repeats, ...]]]:
    """Draw `samples` samples of size n from each truth, and yield the findings as they grow."""
    rounds = in_rounds(repeat_jobs(truths, n, recipe), samples=samples, seed=seed, needed=1)
    baselines = cache(lambda k: on_torus(truths[k].sample(n, rng=generator(seed)), recipe))
    for outcomes, done in rounds:
        begun = enumerate(filter(None, outcomes))
        yield Stage(tuple(_summed_up(truths[k], trials, baselines(k)) for k, trials in begun), done)


def _summed_up(truth: Truth, trials: Sequence[Trial], baselines: Baselines) -> Repeats:
    return Repeats(
        truth,
        tuple(trials[:KEPT_TRIALS]),
        {method: summarise(trials, method=method) for method in METHODS},
        {method: sum(method in one.flagged for one in trials) for method in METHODS},
        {method: sum(method in one.vacuous for one in trials) for method in METHODS},
        baselines,
    )
