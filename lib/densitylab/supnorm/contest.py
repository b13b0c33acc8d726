"""A tournament fought in full, for looking at: every candidate, every duel and every error."""

from dataclasses import dataclass

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.density import Density
from densitylab.progress import tracked
from densitylab.supnorm.candidates import fit_partitions
from densitylab.supnorm.loss import Ruler
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.penalty import penalties
from densitylab.supnorm.tournament import Tournament, criteria, first_minimum


@dataclass(frozen=True, eq=False)
class Contest:
    candidates: tuple[Candidate, ...]
    table: Floats
    """T(p, q), with p along the rows."""
    penalties: Floats
    errors: Floats | None
    """Each candidate's sup-norm error, where the truth is known."""

    def criteria(self, penalty_scale: float = 1.0) -> Floats:
        return criteria(self.table, penalty_scale * self.penalties)

    def winner(self, penalty_scale: float = 1.0) -> int:
        return first_minimum(self.criteria(penalty_scale), penalty_scale * self.penalties)


def full_contest(
    points: Floats, n: int, degrees: tuple[int, ...], constants: str, truth: Density | None = None
) -> Contest:
    """Fight all duels among the dyadic partitions. Cost: candidates × all their windows."""
    candidates = tuple(fit_partitions(points, n, degrees, constants))
    errors = None
    if truth is not None:
        ruler = Ruler(truth)
        measured = tracked(candidates, "Measuring every fit's error")
        errors = np.array([ruler.error(candidate.function).size for candidate in measured])
    table = Tournament(candidates).table()
    return Contest(candidates, table, penalties(candidates, n, constants), errors)
