"""Model selection (Maillard, Section 4.1): the candidate whose worst duel is mildest wins.

    criterion(p) = max_q [T(p, q) − pen(q)] + pen(p),        p̂ = argmin_p criterion(p).

`duel` has T, and `penalty` has pen.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.duel import Duels, clearly_below
from densitylab.supnorm.one_model import Candidate


@dataclass(frozen=True, eq=False, repr=False)
class Tournament:
    """Candidates, each with its penalty. Duels are fought only when something asks for them."""

    candidates: tuple[Candidate, ...]
    penalties: Floats

    def __repr__(self) -> str:
        return f"Tournament({len(self.candidates)} candidates)"

    def winner(self) -> Candidate:
        """The same as that of the `scoreboard`, from far fewer duels.

        Every criterion has a floor, which duels raise. Only the candidate with the lowest floor
        fights. Once no rival can raise its floor, that is its criterion.
        """
        floors = _Floors(self)
        queue = sorted((floor, p) for p, floor in enumerate(floors.values))
        least = math.inf
        while queue and not clearly_below(least, queue[0][0]):
            floor, p = heapq.heappop(queue)
            if floors.try_to_raise(p):
                heapq.heappush(queue, (floors.values[p], p))
            else:
                least = min(least, floor)
        return self.candidates[first_minimum(np.array(floors.values), self.penalties)]

    def criteria(self, places: Sequence[int]) -> Floats:
        """Those of the candidates at these places in the list."""
        if len(places) == len(self.candidates):
            return self.scoreboard().criteria()[list(places)]
        duels, rivals = Duels(self.candidates), range(len(self.candidates))
        rows = np.array([[duels.fight(p, q).statistic for q in rivals] for p in places])
        return (rows - self.penalties).max(axis=1) + self.penalties[list(places)]

    def scoreboard(self) -> Scoreboard:
        """Fight every duel. Cost: the number of candidates times all their windows."""
        return Scoreboard(self.candidates, self.penalties, Duels(self.candidates).table())


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """A tournament fought in full, for looking at. Another penalty then needs no new duel."""

    candidates: tuple[Candidate, ...]
    penalties: Floats
    table: Floats
    """T(p, q), with p along the rows."""

    def criteria(self, penalty_scale: float = 1.0) -> Floats:
        return criteria(self.table, penalty_scale * self.penalties)

    def first_place(self, penalty_scale: float = 1.0) -> int:
        """The winner's place in the list of candidates."""
        return first_minimum(self.criteria(penalty_scale), penalty_scale * self.penalties)


def criteria(table: Floats, penalties: Floats) -> Floats:
    """Each candidate's T_M: max_q [T(p, q) − pen(q)] + pen(p)."""
    return (table - penalties + penalties[:, None]).max(axis=1)


def first_minimum(values: Floats, penalties: Floats) -> int:
    """The index of the least criterion. Among ties, the one with the least penalty."""
    least = float(values.min())
    tied = np.flatnonzero([not clearly_below(least, value) for value in values.tolist()])
    return int(tied[penalties[tied].argmin()])


class _Floors:
    """For each candidate, the least that its criterion can be, given the duels so far."""

    def __init__(self, tournament: Tournament) -> None:
        pen = tournament.penalties
        self._duels, self._penalties = Duels(tournament.candidates), pen.tolist()
        self._met = [{p} for p in range(len(pen))]
        # Rivals that raised one floor tend to raise the next, so they move to the front.
        self._rivals: list[int] = np.argsort(pen, kind="stable").tolist()
        # T(p, p) = 0, so no criterion is negative.
        self.values: list[float] = criteria(self._duels.least_table(), pen).clip(min=0).tolist()

    def try_to_raise(self, p: int) -> bool:
        """Let p meet new rivals, until one raises its floor. False if none is left that can."""
        pen, met = self._penalties, self._met[p]
        for q in self._rivals:
            if q in met:
                continue
            met.add(q)
            to_beat = self.values[p] - pen[p] + pen[q]
            if (statistic := self._duels.statistic_above(to_beat, p, q)) is not None:
                self.values[p] = statistic - pen[q] + pen[p]
                self._rivals.remove(q)
                self._rivals.insert(0, q)
                return True
        return False
