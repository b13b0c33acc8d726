"""`choose_among`: the ℓ-estimator of Maillard's Section 3, when the model m is a finite list.

The sets C are the boxes of a grid. Each pair of candidates has a witness C, which maximises
|P(C) − Q(C)| / (μ(C) + h) and does not depend on the sample. Then

    T(p, q) = sign(P(C) − Q(C)) · (P(C) − P_n(C)) / (μ(C) + h),    T_m(p) = max over q of T(p, q),

and the winner has the least T_m.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, Ints, as_points, frozen, in_order, in_unit_cube
from densitylab.errors import InputError, brief, counted, listed, real_number
from densitylab.samples.read import Sample
from densitylab.samples.rows import Support, spelled_out, support_ends
from densitylab.supnorm.finite_laws import Candidates, Edges, as_law, named, on_one_grid
from densitylab.supnorm.finite_witnesses import (
    WitnessSearch,
    pass_length,
    running_totals,
    total_in,
)
from densitylab.supnorm.fit import SupNormFit

MOST_CANDIDATES = {1: 500, 2: 200, 3: 100, 4: 30}
"""By dimension. The work grows as the square of their number."""

_CELLS = {1: (4096, 2048, 1024, 512, 256), 2: (64, 48, 32, 24, 16), 3: (16, 12, 8), 4: (8, 6)}
"""Along each axis: the first that keeps a pass over all pairs within `_PASS`, or else the last."""
_PASS = 4 * 10**6
_FEW_POINTS = 5


class FiniteDuel(NamedTuple):
    """The test between two candidates. Pairs are in the order p, q."""

    witness: tuple[tuple[float, float], ...]
    """Its (low, high) on each axis. They are equal if p and q are the same."""
    distance: float
    """|p − q|_h."""
    predicted: tuple[float, float]
    """P(C) and Q(C)."""
    observed: float
    """P_n(C)."""
    statistics: tuple[float, float]
    """T(p, q) and T(q, p), which add up to the distance."""

    def __repr__(self) -> str:
        return f"FiniteDuel(witness={brief(self.witness)}, statistics={brief(self.statistics)})"


@dataclass(frozen=True, eq=False, repr=False)
class FiniteModel:
    """A list of candidates with all its witnesses, ready to `choose` for any number of samples.

    Attributes:
        names: The keys of a dict of candidates, or the places in a list.
        candidates: In the same order. A formula has become a `Truth`.
        h: What is added to the volume of every set, in the data's units.
        edges: The grid's lines along each axis.
        totals: Each candidate's mass below each corner of the grid.
        boxes: For each p and q, the numbers of the lines that bound their witness.
        gaps: For each p and q, ‖p − q‖_∞, as the largest mean over a cell of the grid.
        height: The largest such mean of any candidate.
    """

    names: tuple[Hashable, ...]
    candidates: tuple[Any, ...]
    h: float
    edges: Edges
    totals: Floats
    boxes: Ints
    gaps: Floats
    height: float

    def __repr__(self) -> str:
        return f"FiniteModel({len(self.names)} candidates, d={len(self.edges)}, h={brief(self.h)})"

    @cached_property
    def witnesses(self) -> Floats:
        """The witness of each p and q, of shape (candidates, candidates, d, 2)."""
        sides = [lines[self.boxes[:, :, axis]] for axis, lines in enumerate(self.edges)]
        return frozen(np.stack(sides, axis=2))

    @cached_property
    def predicted(self) -> Floats:
        """P(C) in each witness, with p along the rows. Its transpose is Q(C)."""
        return frozen(total_in(self.totals, self.boxes, np.arange(len(self.names))[:, None]))

    @cached_property
    def weights(self) -> Floats:
        """sign(P(C) − Q(C)) / (μ(C) + h) in each witness."""
        volumes = np.diff(self.witnesses)[..., 0].prod(axis=-1)
        return frozen(np.sign(self.predicted - self.predicted.T) / (volumes + self.h))

    @cached_property
    def distances(self) -> Floats:
        """|p − q|_h for each p and q."""
        return frozen(self.weights * (self.predicted - self.predicted.T))

    @cached_property
    def kappa(self) -> float:
        """κ_m(h) of Definition 1, on the grid: the least |p − q|_h / ‖p − q‖_∞."""
        differ = self.gaps > 0
        return float((self.distances[differ] / self.gaps[differ]).min(initial=1))

    def choose(self, sample: ArrayLike) -> Selection:
        """Hold every duel on this sample. That takes only one pass over it."""
        points = as_points("The sample", _points(sample, self.candidates), self.d)
        if not (n := len(points)):
            raise InputError("The sample has no points, so it cannot choose.")
        shares = np.histogramdd(points, self.edges)[0] / n
        return Selection(self, n, frozen(running_totals(shares, self.d)))

    @property
    def d(self) -> int:
        return len(self.edges)

    def place(self, name: Hashable) -> int:
        """Where the candidate of this name is in the list."""
        if name not in self.names:
            raise InputError(f"No candidate is called {name!r}. They are {listed(self.names)}.")
        return self.names.index(name)


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """The outcome of `choose_among`.

    Attributes:
        model: All that does not depend on the sample. `model.choose` is quick on another one.
        n: The size of the sample, with any points outside the grid.
        totals: The sample's share below each corner of the grid.
    """

    model: FiniteModel
    n: int
    totals: Floats

    def __repr__(self) -> str:
        among = f"among={len(self.model.names)}"
        return f"Selection(name={brief(self.name)}, {among}, h={brief(self.h)}, n={self.n})"

    @property
    def name(self) -> Hashable:
        """The winner's key, or its place in a list. In a tie, the first wins."""
        return self.model.names[self._first_place]

    @property
    def winner(self) -> Any:
        """The candidate with the least T_m."""
        return self.model.candidates[self._first_place]

    @property
    def h(self) -> float:
        return self.model.h

    @property
    def criteria(self) -> pd.Series[float]:
        """Each candidate's worst duel, T_m, by name."""
        return pd.Series(self._statistics.max(axis=1), self._index, name="T_m")

    @property
    def table(self) -> pd.DataFrame:
        """T(p, q), with p along the rows."""
        return pd.DataFrame(self._statistics, self._index.rename("p"), self._index, copy=True)

    @property
    def witnesses(self) -> Floats:
        """`witnesses[i, k]` has a (low, high) on each axis, for the candidates at these places."""
        return self.model.witnesses

    @property
    def notes(self) -> tuple[str, ...]:
        """What limits the choice, in sentences."""
        notes = []
        if outside := round(self.n * (1 - float(self.totals.flat[-1]))):
            notes.append(
                f"The sample has {counted(outside, 'point')} beyond the support or the reach of "
                "every candidate. Such points count in n, and in no witness."
            )
        if self.n * self.h * self.model.height < _FEW_POINTS:
            notes.append(
                f"A set of volume h holds fewer than {_FEW_POINTS} points even at the highest "
                "peak, so chance may decide some duels. A larger h would steady them."
            )
        return tuple(notes)

    def duel(self, p: Hashable, q: Hashable) -> FiniteDuel:
        """The workings of the duel between the candidates of these names."""
        model = self.model
        i, k = model.place(p), model.place(q)
        return FiniteDuel(
            tuple(map(tuple, model.witnesses[i, k].tolist())),
            model.distances.item(i, k),
            (model.predicted.item(i, k), model.predicted.item(k, i)),
            float(total_in(self.totals, model.boxes[i, k])),
            (self._statistics.item(i, k), self._statistics.item(k, i)),
        )

    @cached_property
    def _statistics(self) -> Floats:
        model = self.model
        return frozen(model.weights * (model.predicted - total_in(self.totals, model.boxes)) + 0.0)

    @cached_property
    def _first_place(self) -> int:
        worst = self._statistics.max(axis=1)
        return int((worst <= worst.min() + 1e-12 * self.model.height).argmax())

    @property
    def _index(self) -> pd.Index[Any]:
        return pd.Index(self.model.names, tupleize_cols=False)


def choose_among(
    sample: ArrayLike, *, candidates: Candidates, h: float | None = None, support: Support = None
) -> Selection:
    """Choose the candidate whose worst duel is mildest: Maillard's ℓ-estimator on a finite model.

    The `Selection` returned has the `winner` and its `name`, each candidate's T_m in `criteria`,
    the `table` of T(p, q) and the `witnesses`. Its `duel` lays one test open.

    The paper allows any VC class of sets. Ours is the boxes of a grid that follows the candidates:
    256 to 4,096 cells in d = 1, and far fewer to an axis beyond. Detail inside a cell is not seen.
    There is no penalty, so a candidate that was fitted to this very sample has an unfair advantage.

    Args:
        sample: Of shape (n,) or (n, d), with d up to 4.
        candidates: A list or a dict of up to 500 bounded densities (200, 100 and 30 in d = 2, 3
            and 4): scipy laws, known densities, fits, anything else with a `pdf`, functions of
            (m, d) points, or formulas. A formula is normalised, as by `density`. The others are
            taken as they are.
        h: The volume added to every set's, in the data's units. By default the largest with
            κ_m(h) ≥ 1/2, as the paper suggests after Theorem 1: every witness then sees at least
            half of the largest gap between its two candidates.
        support: (low, high) for each axis, outside which nothing is compared. A function needs
            finite ends. A formula lives on it, and by default on the unit cube.

    Examples:
        >>> from scipy import stats
        >>> x = np.r_[np.random.default_rng(0).normal(size=950), np.linspace(20, 60, 50)]
        >>> laws = {"narrow": stats.norm(0, 1), "wide": stats.norm(2, 9), "moved": stats.norm(1, 1)}
        >>> chosen = choose_among(x, candidates=laws)
        >>> chosen
        Selection(name='narrow', among=3, h=..., n=1000)
        >>> chosen.criteria.round(1).to_dict()
        {'narrow': 0.0, 'wide': 0.2, 'moved': 0.1}
    """
    laws = named(candidates)
    points = _points(sample, tuple(laws.values()))
    model = finite_model(laws, d=points.shape[1], h=h, support=support)
    has_formula = any(isinstance(law, str) for law in laws.values())
    if has_formula and support is None and not in_unit_cube(points).all():
        raise InputError(
            "A formula is normalised on the unit cube unless you give a support, and this sample "
            "has points outside that cube. Say where it lives, as in support=[(-5, 5)]."
        )
    return model.choose(sample)


def finite_model(
    candidates: Candidates, *, d: int = 1, h: float | None = None, support: Support = None
) -> FiniteModel:
    """The part of `choose_among` that needs no sample, which is nearly all of its work."""
    laws = named(candidates)
    _require_size(len(laws), d)
    h = None if h is None else real_number("h", h, 0, strict=True)
    ends = support_ends(support, d)
    laws = {name: as_law(name, candidate, ends) for name, candidate in laws.items()}
    pairs = len(laws) * (len(laws) - 1) // 2
    cells = next((c for c in _CELLS[d] if pairs * pass_length(c, d) <= _PASS), _CELLS[d][-1])
    edges, masses = on_one_grid(laws, ends, cells)
    search = WitnessSearch(edges, masses)
    if h is None:
        # If all candidates are the same, any h will do: the grid's volume is one in their units.
        whole = float(np.prod([np.ptp(lines) for lines in edges]))
        h = search.largest_h() if search.gaps.any() else whole
    boxes = search.witnesses(h)
    boxes.setflags(write=False)
    return FiniteModel(
        tuple(laws),
        tuple(laws.values()),
        h,
        tuple(map(frozen, edges)),
        frozen(running_totals(masses, d)),
        boxes,
        frozen(search.gaps),
        float(search.tallest.max()),
    )


def _require_size(count: int, d: int) -> None:
    if d not in MOST_CANDIDATES:
        raise InputError(
            f"The sample has {d:,} columns, and boxes can be searched in at most "
            f"{max(MOST_CANDIDATES)}. It needs one row per point."
        )
    if not count:
        raise InputError("The list of candidates is empty, so there is nothing to choose.")
    if count > MOST_CANDIDATES[d]:
        raise InputError(
            f"There are {count:,} candidates, and in d = {d} the limit is {MOST_CANDIDATES[d]}, "
            "since every pair needs a witness. Choose in a coarser list, then near its winner."
        )


def _points(sample: ArrayLike, candidates: tuple[Any, ...]) -> Floats:
    """Named columns are matched to those of the fits among the candidates."""
    if isinstance(sample, Sample) and sample.counts:
        rows, names, _ = spelled_out(sample.values, sample.columns, sample.counts)
        sample = pd.DataFrame(rows, columns=names)
    orders = {each.columns for each in candidates if isinstance(each, SupNormFit) and each.columns}
    if len(orders) > 1:
        first, second, *_ = sorted(map(listed, orders))
        raise InputError(
            f"One fit has the columns {first} and another has {second}. Fit all candidates to the "
            "same columns, in the same order."
        )
    return as_points("The sample", in_order(sample, next(iter(orders), None)))
