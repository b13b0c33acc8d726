"""One test T(p, q) and one fit, laid open window by window. In d = 1."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats
from densitylab.supnorm.model import Model
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.piecewise import Piecewise
from densitylab.supnorm.tournament import Tournament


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
    gaps: tuple[Profile, Profile]
    """∫_C (p − q) / (μ(C) + h) over the windows of each."""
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


def evidence(tournament: Tournament, p: int, q: int) -> Evidence:
    """The tournament's own duel between two of its candidates, with its workings."""
    duel, first, second = tournament.duel(p, q), tournament.candidates[p], tournament.candidates[q]
    h, owner = min(first.model.h, second.model.h), tournament.candidates[duel.owner]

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
