"""`compare`: run rivals, our two methods and their peers on the same samples from a known truth."""

import copy
import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pickle import PicklingError
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, frozen
from densitylab.densities.truth import Truth, require_truth
from densitylab.errors import InputError, one_of, real_number, whole_number
from densitylab.montecarlo import MOST_POINTS, Seed, Stage, generator, replicate
from densitylab.progress import announce
from densitylab.studies.comparison_result import Comparison, Failure, loss_named
from densitylab.studies.judge import GRID, Judge, Score, Section
from densitylab.studies.methods import METHODS, OURS, PEERS, SLOW_PEERS, Method, methods_in
from densitylab.studies.rivals import Rival, as_method, checked_rivals
from densitylab.supnorm.fit import DEFAULT_DEGREES
from densitylab.supnorm.theorem5 import Regularity

LEAST_POINTS = 10
PEER_GROUPS = ("all", "quick", "none")

Claims = Mapping[str, float | Mapping[str, float]]


def compare(
    rivals: Mapping[str, Rival],
    *,
    truth: Truth,
    n: int | Sequence[int] = 1000,
    samples: int = 20,
    peers: str | Collection[str] = "all",
    baseline: str = "averaged",
    claimed: Claims | None = None,
    rng: Seed = 0,
    workers: int | None = None,
) -> Comparison:
    """Score estimators of your own beside ours and their peers, all on the same samples.

    The `Comparison` returned has a `table` of mean errors in sup-norm, L₂ and W₁, paired `ratios`,
    fitted `slopes` and every sample's `errors`. These are errors of an estimate's positive part, on
    the truth's box and in its units. A rival that fails is listed in `failures`, and others go on.

    Args:
        rivals: Functions by name, or {} for none. Each takes a sample of shape (n, d), and returns
            a function of (m, d) points or anything with a `pdf`. One that is named after a peer
            takes that peer's place.
        truth: A density on a box, in d = 1, 2 or 3.
        n: One sample size, or several for slopes.
        samples: How many samples to draw at each size, from 2.
        peers: "all", "quick" (all but scipy's KDE), "none", or a list from "isj", "reflected",
            "doubled", "fd", "scott" and "sturges" in d = 1, and "scipy" in d ≤ 2.
        baseline: The method whose mean error divides the others: "averaged", "partition", a peer or
            a rival.
        claimed: Exponents to show beside the slopes. {"theirs": 0.4} claims a sup-norm error that
            falls as (log n / n)^0.4, and {"theirs": {"L2": 0.4}} an L₂ error that falls as n^−0.4.
        rng: A seed, a NumPy Generator or SeedSequence, or None for new samples at each call.
        workers: How many processes to use, or -1 for every core. None follows
            `joblib.parallel_config`, and is one by default. The errors do not depend on it.

    Examples:
        >>> import densitylab as dl
        >>> def flat(sample):
        ...     return lambda points: np.ones(len(points))
        >>> found = dl.compare({"flat": flat}, truth=dl.known_density("sine"), peers="none")
        >>> found
        Comparison(3 methods, n=1000, samples=20)
        >>> found.table.set_index("method").loc["flat", ["sup-norm", "L₂"]].round(3).tolist()
        [0.2, 0.141]
    """
    methods = line_up(rivals, truth=truth, peers=peers)
    design = ComparisonDesign(
        truth, methods, _sizes(n), one_of("baseline", baseline, methods), _claims(claimed, methods)
    )
    source = generator(rng)
    seed = int(rng if isinstance(rng, Integral) else source.integers(2**63))
    stages = design.stages(whole_number("samples", samples, 2), seed, workers)
    return deque(stages, maxlen=1)[0].result


def line_up(
    rivals: Mapping[str, Rival], *, truth: Truth, peers: str | Collection[str]
) -> dict[str, Method]:
    """The rivals, our methods and the peers, by name."""
    own = checked_rivals(rivals)
    require_truth(truth)
    if truth.domain == "space":
        raise InputError(
            "This density lives on all of space, and a comparison needs one on a box. "
            "densitylab.densities.boxed(truth, half_width=8) cuts it down to one."
        )
    if truth.d not in GRID:
        raise InputError(
            f"A comparison needs a truth in d = 1, 2 or 3, and this one has d = {truth.d}: beyond "
            "3, a grid is too coarse to measure errors on. Try truth.marginal([0, 1, 2])."
        )
    methods = {name: as_method(name, estimator, truth) for name, estimator in own.items()}
    return methods | OURS | {name: PEERS[name] for name in peers_among(peers, truth.d, own)}


def peers_among(peers: str | Collection[str], d: int, rivals: Iterable[str]) -> list[str]:
    """The peers that were asked for, less those whose names rivals have taken."""
    able = [name for name in methods_in(d) if name in PEERS]
    if isinstance(peers, str) or not isinstance(peers, Collection):
        quick = [name for name in able if name not in SLOW_PEERS]
        groups = dict(zip(PEER_GROUPS, (able, quick, []), strict=True))
        peers = groups.get(one_of("peers", peers, [*groups, *PEERS]), [str(peers)])
    for name in peers:
        if one_of("A peer", name, PEERS) not in able:
            raise InputError(f"The peer {name!r} does not exist in d = {d}: leave it out.")
    taken = {name.lower() for name in rivals}
    return [p for p in able if p in peers and taken.isdisjoint((p, METHODS[p].title.lower()))]


def _sizes(n: object) -> tuple[int, ...]:
    given = list(n) if np.iterable(n) and not isinstance(n, str) else [n]
    if not given:
        raise InputError("n is empty: give at least one sample size.")
    whole = (int(size) if isinstance(size, float) and size.is_integer() else size for size in given)
    return tuple(sorted({whole_number("n", size, LEAST_POINTS, MOST_POINTS) for size in whole}))


def _claims(claimed: Claims | None, methods: Collection[str]) -> dict[tuple[str, str], float]:
    if not isinstance(claimed, Mapping | None):
        raise InputError(
            f'claimed must give exponents by name, as in {{"theirs": 0.4}}, not {claimed!r}.'
        )
    exponents = {}
    for name, claim in (claimed or {}).items():
        one_of("A name in claimed", name, methods)
        for loss, value in (claim if isinstance(claim, Mapping) else {"sup": claim}).items():
            exponents[name, loss_named(loss)] = real_number("A claimed exponent", value, 0)
    return exponents


def theorem5_exponent(truth: Truth) -> float | None:
    """For the smoothness that the partition method's degree can use. None if there is none."""
    usable = tuple(min(beta, DEFAULT_DEGREES["partition"] + 1) for beta in truth.smoothness)
    return Regularity(usable, (), math.nan).exponent if all(usable) else None


class _Run(NamedTuple):
    """One method on one sample: its score, or why it has none."""

    method: str
    n: int
    outcome: Score | str
    section: Section | None = None


@dataclass(frozen=True, eq=False)
class ComparisonDesign:
    """Which methods run on which truth, at which sizes."""

    truth: Truth
    methods: Mapping[str, Method]
    sizes: tuple[int, ...]
    baseline: str = "averaged"
    claimed: Mapping[tuple[str, str], float] = field(default_factory=dict)

    def stages(
        self, samples: int, seed: int, workers: int | None = None
    ) -> Iterator[Stage[Comparison]]:
        """The comparison after each fit to the first sample, and then after each sample.

        The first is `truth.sample(n, rng=seed)`, which other views show for that seed. It runs in
        this process, from the largest size down, and the rest go to the workers.
        """
        # The copy has no judge, which is quicker to make again than to send to a worker.
        later = replicate(
            replace(self)._all, count=samples - 1, seed=seed, start=1, workers=workers
        )
        scores = np.full((len(self.methods), len(self.sizes), samples, len(Score._fields)), np.nan)
        names, failures, sections = list(self.methods), list[Failure](), dict[str, Section]()

        def record(sample: int, run: _Run) -> None:
            if isinstance(run.outcome, str):
                failures.append(Failure(run.method, run.n, sample, run.outcome))
            else:
                scores[names.index(run.method), self.sizes.index(run.n), sample] = run.outcome
            if run.section:
                sections[run.method] = run.section

        for count, run in enumerate(self._runs(generator(seed), traced=True), 1):
            record(0, run)
            done = count / (len(names) * len(self.sizes) * samples)
            yield Stage(self._result(scores[:, :, :1], failures, sections), done)
        try:
            for sample, runs in enumerate(later, 1):
                for run in runs:
                    record(sample, run)
                so_far = self._result(scores[:, :, : sample + 1], failures, sections)
                yield Stage(so_far, (sample + 1) / samples)
        except (PicklingError, BrokenExecutor) as error:
            raise InputError(
                "A rival or the truth could not be sent to another process, or ended that process. "
                "Use workers=1."
            ) from error

    def _result(
        self, scores: Floats, failures: list[Failure], sections: dict[str, Section]
    ) -> Comparison:
        return Comparison(
            MappingProxyType(dict(self.methods)),
            self.sizes,
            frozen(scores.copy()),
            tuple(failures),
            self.baseline,
            theorem5_exponent(self.truth),
            MappingProxyType(dict(self.claimed)),
            MappingProxyType(dict(sections)),
        )

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.truth)

    def _all(self, rng: np.random.Generator) -> list[_Run]:
        return list(self._runs(rng))

    def _runs(self, rng: np.random.Generator, *, traced: bool = False) -> Iterator[_Run]:
        """Each size starts the stream anew, so its errors do not depend on the other sizes."""
        ours_first = sorted(self.methods, key=lambda name: self.methods[name].kind != "ours")
        for n in reversed(self.sizes):
            sample = self.truth.on_cube.sample(n, rng=copy.deepcopy(rng))
            for name in ours_first:
                announce(f"Fitting to {n:,} points")
                yield self._run(name, sample, traced and n == self.sizes[-1])

    def _run(self, name: str, sample: Floats, traced: bool) -> _Run:
        method = self.methods[name]
        try:
            return _Run(name, len(sample), *self._judge.score(method, sample, traced=traced))
        except InputError as error:
            if method.kind == "ours":
                raise
            return _Run(name, len(sample), str(error))
