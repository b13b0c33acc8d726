"""Model selection by pairwise tests (Maillard, Section 4.1), over a list of candidates.

The witness C of a pair is the window, of either model, with the largest |∫_C (p − q)|/(μ(C) + h),
where h = h_p ∧ h_q. Then

    T(p, q) = sign(∫_C (p − q)) · (P(C) − P_n(C)) / (μ(C) + h),

and the winner minimises the criterion max_q [T(p, q) − pen(q)] + pen(p).
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.progress import tracked
from densitylab.supnorm.gaps import Gaps
from densitylab.supnorm.one_model import Candidate

_TIE = 1e-9
"""Relative differences below this are rounding. The first in the list then stands."""


class Duel(NamedTuple):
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


class Tournament:
    """The duels among candidates. Each is fought on demand, in time linear in their windows."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = tuple(candidates)
        self._gaps = Gaps(candidates)
        self._h = [c.model.h for c in candidates]
        self._volumes = [c.model.window_volume for c in candidates]
        self._misfits = [
            own - c.empirical for own, c in zip(self._gaps.own, candidates, strict=True)
        ]

    def duel(self, p: int, q: int) -> Duel:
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

    def winner(self, penalties: Floats) -> int:
        """The same choice as `first_minimum(criteria(self.table(), penalties), penalties)`.

        It takes far fewer duels. Every criterion has a floor, which duels raise. Only the candidate
        with the lowest floor fights, first against the rivals that last raised one. Once it has met
        them all, its floor is its criterion.
        """
        slack = self._slack()
        floors = criteria(-np.maximum(slack, slack.T), penalties).clip(min=0)  # T(p, p) = 0
        pen, rivals = penalties.tolist(), np.argsort(penalties, kind="stable").tolist()
        met, waiting, least = [{p} for p in range(len(pen))], floors.copy(), math.inf
        while not _below(least, waiting.item(p := int(waiting.argmin()))) and waiting[p] < math.inf:
            for q in rivals:
                if q not in met[p]:
                    met[p].add(q)
                    enough = floors.item(p) - pen[p] + pen[q]
                    if (statistic := self._at_least(enough, p, q, slack.item(p, q))) > enough:
                        waiting[p] = floors[p] = statistic - pen[q] + pen[p]
                        rivals.insert(0, rivals.pop(rivals.index(q)))
                        break
            else:
                least, waiting[p] = min(least, floors.item(p)), math.inf
        return first_minimum(floors, penalties)

    def _slack(self) -> Floats:
        """For each p (row) and q, the most that |T(p, q)| can be if the witness is p's window.

        T(q, p) is then at least minus that, since it is the distance less T(p, q).
        """
        worst = np.array([[abs(misfit).max()] for misfit in self._misfits])
        return worst / (np.array(self._volumes)[:, None] + np.minimum.outer(self._h, self._h))

    def _at_least(self, floor: float, p: int, q: int, slack: float) -> float:
        """max(T(p, q), floor). Often a look at q's windows shows that p's cannot matter."""
        on_q = self._gaps.widest(p, q)
        if max(slack, self._witnessed(p, q, *on_q).statistic) <= floor:
            return floor
        return max(self._settle(p, q, self._gaps.widest(q, p), on_q).statistic, floor)

    def _settle(self, p: int, q: int, on_p: tuple[int, float], on_q: tuple[int, float]) -> Duel:
        """Choose the witness between the best window of p and that of q."""
        h = min(self._h[p], self._h[q])
        own, other = abs(on_p[1]) / (self._volumes[p] + h), abs(on_q[1]) / (self._volumes[q] + h)
        if _below(own, other) if p < q else not _below(other, own):
            return self._witnessed(p, q, *on_q)
        reverse, statistic, distance, owner, window = self._witnessed(q, p, *on_p)
        return Duel(statistic, reverse, distance, owner, window)

    def _witnessed(self, visitor: int, owner: int, window: int, gap: float) -> Duel:
        """The visitor's duel, were the witness this window, where it has `gap` more mass."""
        scale = self._volumes[owner] + min(self._h[visitor], self._h[owner])
        misfit, sign = self._misfits[owner].item(window), (gap > 0) - (gap < 0)
        return Duel(
            sign * (misfit + gap) / scale, -sign * misfit / scale, abs(gap) / scale, owner, window
        )


def criteria(table: Floats, penalties: Floats) -> Floats:
    """Each candidate's T_M: max_q [T(p, q) − pen(q)] + pen(p)."""
    return (table - penalties + penalties[:, None]).max(axis=1)


def first_minimum(values: Floats, penalties: Floats) -> int:
    """The index of the least criterion. Among ties, the one with the least penalty."""
    least = float(values.min())
    tied = np.flatnonzero([not _below(least, value) for value in values.tolist()])
    return int(tied[penalties[tied].argmin()])


def _below(a: float, b: float) -> bool:
    return a < b * (1 - _TIE) - 1e-14
