"""The duel: Maillard's test T(p, q) between two candidates (Section 4.1), and its workings.

The witness C of a pair is the window, of either model, with the largest |∫_C (p − q)|/(μ(C) + h),
where h = h_p ∧ h_q. Then

    T(p, q) = sign(∫_C (p − q)) · (P(C) − P_n(C)) / (μ(C) + h).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.progress import tracked
from densitylab.supnorm.gaps import Gaps
from densitylab.supnorm.model import Model
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.piecewise import Piecewise

_TIE = 1e-9
"""Relative differences below this are rounding. The first in the list then stands."""


class Verdict(NamedTuple):
    """The test of candidate p against candidate q."""

    statistic: float
    """T(p, q)."""
    reverse: float
    """T(q, p), which has the same witness."""
    distance: float
    """|p − q|_h over the windows of both models."""
    owner: int
    """Which of the two candidates the witness is a window of."""
    window: int
    """The witness, as an argument for the owner's `Model.window`."""


class Duels:
    """The duels among candidates. Each is fought on demand, in time linear in their windows."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = tuple(candidates)
        self._gaps = Gaps(candidates)
        self._h = [c.model.h for c in candidates]
        self._volumes = [c.model.window_volume for c in candidates]
        self._misfits = [
            own - c.empirical for own, c in zip(self._gaps.own, candidates, strict=True)
        ]
        # For each p (row) and q, the most that |T(p, q)| can be if the witness is p's window.
        worst = np.array([[abs(misfit).max()] for misfit in self._misfits])
        self._slack = worst / (
            np.array(self._volumes)[:, None] + np.minimum.outer(self._h, self._h)
        )

    def fight(self, p: int, q: int) -> Verdict:
        return self._settle(p, q, self._gaps.widest(q, p), self._gaps.widest(p, q))

    def table(self) -> Floats:
        """T(p, q) for all pairs, with p along the rows."""
        everyone = range(len(self.candidates))
        gaps = [
            [self._gaps.widest(p, q) for q in everyone]
            for p in tracked(everyone, "Fighting every duel")
        ]
        table = np.zeros((len(everyone), len(everyone)))
        for p, q in combinations(everyone, 2):
            table[p, q], table[q, p], *_ = self._settle(p, q, gaps[q][p], gaps[p][q])
        return table

    def least_table(self) -> Floats:
        """A floor under each T(p, q) that needs no duel.

        T(q, p) is the distance less T(p, q), so whoever owns the witness bounds both from below.
        """
        return -np.maximum(self._slack, self._slack.T)

    def statistic_above(self, floor: float, p: int, q: int) -> float | None:
        """T(p, q), if it exceeds `floor`. Often a look at q's windows shows that it cannot."""
        on_q = self._gaps.widest(p, q)
        if max(self._slack.item(p, q), self._witnessed(p, q, *on_q).statistic) <= floor:
            return None
        statistic = self._settle(p, q, self._gaps.widest(q, p), on_q).statistic
        return statistic if statistic > floor else None

    def _settle(self, p: int, q: int, on_p: tuple[int, float], on_q: tuple[int, float]) -> Verdict:
        """Choose the witness between the best window of p and that of q."""
        h = min(self._h[p], self._h[q])
        own, other = abs(on_p[1]) / (self._volumes[p] + h), abs(on_q[1]) / (self._volumes[q] + h)
        is_tie = not (clearly_below(own, other) or clearly_below(other, own))
        owner_is_q = q < p if is_tie else own < other
        if owner_is_q:
            return self._witnessed(p, q, *on_q)
        reverse, statistic, distance, owner, window = self._witnessed(q, p, *on_p)
        return Verdict(statistic, reverse, distance, owner, window)

    def _witnessed(self, visitor: int, owner: int, window: int, gap: float) -> Verdict:
        """The visitor's duel, were the witness this window, where it has `gap` more mass."""
        scale = self._volumes[owner] + min(self._h[visitor], self._h[owner])
        misfit, sign = self._misfits[owner].item(window), int(gap > 0) - int(gap < 0)
        return Verdict(
            sign * (misfit + gap) / scale, -sign * misfit / scale, abs(gap) / scale, owner, window
        )


def clearly_below(a: float, b: float) -> bool:
    return a < b * (1 - _TIE) - 1e-14


# The rest lays one duel or one fit open, window by window, in d = 1.


class Profile(NamedTuple):
    """A value for each of one model's windows."""

    starts: Floats
    ends: Floats
    values: Floats

    @property
    def peak(self) -> int:
        """The window where the value is furthest from 0."""
        return int(abs(self.values).argmax())


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that goes into T(p, q). Pairs are in the order p, q."""

    h: float
    gaps: tuple[Profile, ...]
    """∫_C (p − q) / (μ(C) + h) over the windows of each, or over one set that they share."""
    distance: float
    """|p − q|_h: the largest of the gaps."""
    witness: tuple[float, float]
    predicted: tuple[float, float]
    """P(C) and Q(C) in the witness."""
    observed: float
    """P_n(C) in the witness."""
    statistics: tuple[float, float]
    """T(p, q) and T(q, p)."""


def _masses(function: Piecewise, model: Model) -> Floats:
    return function.bases[0].integrals(*model.windows[0].intervals) @ function.coefficients


def _profile(model: Model, masses: Floats, h: float) -> Profile:
    return Profile(*model.windows[0].intervals, masses / (model.window_volume + h))


def evidence(candidates: Sequence[Candidate], p: int, q: int) -> Evidence:
    """The duel between the candidates at two places in the list, with its workings."""
    duel, first, second = Duels(candidates).fight(p, q), candidates[p], candidates[q]
    h, owner = min(first.model.h, second.model.h), candidates[duel.owner]

    def gaps(model: Model) -> Profile:
        return _profile(model, _masses(first.function, model) - _masses(second.function, model), h)

    def predicted(candidate: Candidate) -> float:
        return float(_masses(candidate.function, owner.model)[duel.window])

    return Evidence(
        h,
        (gaps(first.model), gaps(second.model)),
        duel.distance,
        owner.model.window(duel.window)[0],
        (predicted(first), predicted(second)),
        float(owner.empirical[duel.window]),
        (duel.statistic, duel.reverse),
    )


def misfits(candidate: Candidate) -> Profile:
    """(P(C) − P_n(C)) / (μ(C) + h) over its own windows. T_m is the largest in size."""
    model = candidate.model
    return _profile(model, _masses(candidate.function, model) - candidate.empirical, model.h)


def bent(candidate: Candidate, *, lift: float, place: float) -> Candidate:
    """The candidate raised by `lift` on the cell that holds `place`: still in the same model."""
    (basis,) = candidate.function.bases
    coefficients = candidate.function.coefficients.copy()
    coefficients[basis.locate(np.array([place]))[0] * (basis.degree + 1)] += lift
    moved = replace(candidate, function=Piecewise((basis,), coefficients))
    statistic = float(abs(misfits(moved).values).max())
    least = candidate.statistic - candidate.delta
    return replace(moved, statistic=statistic, delta=max(statistic - least, 0.0))
