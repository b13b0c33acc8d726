"""Views that repeat samples: what they cost, and how their work is cut into stages."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from densitylab.montecarlo import Proportion, replicate
from densitylab.views.base import Result, Study
from densitylab.views.kinds import Whole
from densitylab.views.settings import Setting

_FIRST_STAGE, _LATER_STAGES = 0.08, 0.4  # seconds

SAMPLES = Setting(
    "Number of samples",
    Whole(10, 10_000, log=True),
    "More give narrower intervals, and take longer.",
)


class Job(NamedTuple):
    """One arm of a study, and roughly how many seconds one replicate of it takes."""

    task: Callable[[np.random.Generator], Any]
    seconds: float


class Simulation(Study[Result]):
    """A study of repeated samples. It runs at any size: only a page refuses a long one."""

    @abstractmethod
    def seconds(self) -> float:
        """Roughly how long `run` takes on one core."""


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


def error_bars(shares: Sequence[Proportion], scale: float = 1) -> dict[str, Any]:
    """Plotly's `error_y` for the intervals of these proportions."""
    return {
        "array": [scale * (share.high - share.value) for share in shares],
        "arrayminus": [scale * (share.value - share.low) for share in shares],
    }
