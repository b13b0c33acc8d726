"""The one replication runner, and the interval that goes with a simulated proportion."""

import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from densitylab.errors import InputError, real_number, whole_number
from densitylab.progress import announce

MOST_POINTS = 10**8
"""The largest sample that is drawn point by point."""
Seed = int | np.random.Generator | np.random.SeedSequence | None

_FIRST_STAGE, _LATER_STAGES = 0.08, 0.4  # seconds


def generator(rng: Seed) -> np.random.Generator:
    """A generator from a seed, or from the system's entropy for None. A generator is kept."""
    if rng is None or isinstance(rng, np.random.Generator | np.random.SeedSequence):
        return np.random.default_rng(rng)
    return np.random.default_rng(
        whole_number("rng, unless it is None or NumPy's Generator or SeedSequence,", rng, 0)
    )


def stream(index: int, *, seed: int = 0, key: Sequence[int] = ()) -> np.random.Generator:
    """The random stream of replicate `index`, to run that replicate again on its own."""
    path = [whole_number("key", part, 0) for part in key] + [whole_number("index", index, 0)]
    return np.random.default_rng(
        np.random.SeedSequence(whole_number("seed", seed, 0), spawn_key=path)
    )


def replicate[Result](
    task: Callable[[np.random.Generator], Result],
    *,
    count: int,
    seed: int = 0,
    key: Sequence[int] = (),
    start: int = 0,
    workers: int | None = None,
) -> Generator[Result]:
    """Yield `task(rng)` for replicates `start` to `start + count - 1`, in order, as they finish.

    Replicate i always gets `stream(i, seed=seed, key=key)`, so its result depends neither on
    `workers` nor on `count`. Nothing runs until the first result is asked for; closing or dropping
    the generator cancels the rest.

    Args:
        task: A function of one NumPy Generator, which runs one replicate.
        count: How many replicates to run.
        seed: The seed of the whole study.
        key: Whole numbers that name one arm of the study. Arms with different keys are independent.
        start: The number of the first replicate, to resume a study.
        workers: How many processes to use, or -1 for every core. None follows
            `joblib.parallel_config`, which is also how to choose Dask, and is one worker by
            default.

    Examples:
        >>> list(replicate(lambda rng: round(rng.random(), 2), count=3))
        [0.94, 0.68, 0.84]
        >>> list(replicate(lambda rng: round(rng.random(), 2), count=1, start=2))
        [0.84]
    """
    first = whole_number("start", start, 0)
    indices = range(first, first + whole_number("count", count, 0))
    stream(first, seed=seed, key=key)  # refuses a bad seed now, not at the first result
    if workers is not None and whole_number("workers", workers, -1) == 0:
        raise InputError("workers must be at least 1, or -1 for every core, not 0.")
    return _run(task, indices, seed, tuple(key), workers)


def _run[Result](
    task: Callable[[np.random.Generator], Result],
    indices: range,
    seed: int,
    key: tuple[int, ...],
    workers: int | None,
) -> Generator[Result]:
    from joblib import Parallel, delayed, effective_n_jobs

    if effective_n_jobs(workers) == 1:  # as in the server's threads, where the filter is unsafe
        for index in indices:
            announce("Drawing a sample")
            yield task(stream(index, seed=seed, key=key))
        return
    jobs = (delayed(task)(stream(index, seed=seed, key=key)) for index in indices)
    results = Parallel(n_jobs=workers, return_as="generator")(jobs)
    try:
        # `yield from` would close `results` itself, outside the filter below.
        for result in results:  # noqa: UP028
            yield result
    finally:
        with warnings.catch_warnings():
            # joblib warns of unused tasks, but stopping early is intended here.
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator", UserWarning)
            results.close()


@dataclass(frozen=True)
class Proportion:
    """A simulated frequency with its exact (Clopper–Pearson) interval."""

    successes: int
    trials: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.successes / self.trials


def proportion(successes: int, *, trials: int, level: float = 0.95) -> Proportion:
    """The frequency of `successes` in `trials`, with a two-sided interval of confidence `level`."""
    from scipy.special import betaincinv

    trials = whole_number("trials", trials, 1)
    successes = whole_number("successes", successes, 0, trials)
    tail = (1 - real_number("level", level, 0, 1, strict=True)) / 2
    failures = trials - successes
    low = betaincinv(successes, failures + 1, tail) if successes else 0.0
    high = betaincinv(successes + 1, failures, 1 - tail) if failures else 1.0
    return Proportion(successes, trials, float(low), float(high))


class Job(NamedTuple):
    """One arm of a study, and roughly how many seconds one replicate of it takes."""

    task: Callable[[np.random.Generator], Any]
    seconds: float


def in_rounds(
    jobs: Sequence[Job], *, samples: int, seed: int, needed: int
) -> Iterator[tuple[list[tuple[Any, ...]], float]]:
    """Yield each job's replicates so far, and the share of the work that is done.

    The jobs take turns, and nothing is yielded until the first `needed` have had one. Stages are
    cut by estimated cost and not by the clock, so they are the same on every machine.
    """
    runs = [replicate(job.task, count=samples, seed=seed, key=[k]) for k, job in enumerate(jobs)]
    outcomes: list[list[Any]] = [[] for _ in jobs]
    total, spent, due = samples * sum(job.seconds for job in jobs), 0.0, _FIRST_STAGE
    for turn in range(samples * len(jobs)):
        k = turn % len(jobs)
        if turn >= needed and spent + jobs[k].seconds > due:
            yield list(map(tuple, outcomes)), spent / total
            due = spent + _LATER_STAGES
        outcomes[k].append(next(runs[k]))
        spent += jobs[k].seconds
    yield list(map(tuple, outcomes)), 1.0


@dataclass(frozen=True)
class Stage[Result]:
    """A result so far, and the share of the work that is done."""

    result: Result
    done: float
