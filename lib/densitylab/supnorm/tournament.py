"""Model selection by pairwise tests (Maillard, Section 4.1), over a list of candidates.

The witness C of a pair is the window, of either model, with the largest |∫_C (p − q)|/(μ(C) + h),
where h = h_p ∧ h_q. Then

    T(p, q) = sign(∫_C (p − q)) · (P(C) − P_n(C)) / (μ(C) + h),

and the winner minimises the criterion max_q [T(p, q) − pen(q)] + pen(p).
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from densitylab.arrays import Floats, Ints
from densitylab.supnorm.integrator import Integrator, axis_integral, integral_block
from densitylab.supnorm.one_model import Candidate

_TIE = 1e-9
"""Relative differences below this are rounding. The first in the list then stands."""

_KEPT_INTEGRATORS = 16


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


class _Layout(NamedTuple):
    """A candidate's windows with their axes in some order: names, own masses and flat indices."""

    axes: tuple[int, ...]
    masses: Floats
    indices: Ints


class Tournament:
    """The duels among candidates. Each is fought on demand, in time linear in their windows."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = tuple(candidates)
        self._windows = list({axis: None for c in candidates for axis in c.model.windows})
        self._names = {axis: name for name, axis in enumerate(self._windows)}
        self._blocks = cache(integral_block)
        self._own = [self._own_masses(candidate) for candidate in candidates]
        self._integrators: dict[int, Integrator] = {}
        self._layouts: dict[tuple[int, tuple[int, ...]], _Layout] = {}

    def duel(self, p: int, q: int) -> Duel:
        first, second = min(p, q), max(p, q)
        return self._settle(p, q, self._widest_gap(second, first), self._widest_gap(first, second))

    def table(self) -> Floats:
        """T(p, q) for all pairs, with p along the rows."""
        count = len(self.candidates)
        gaps = [[self._widest_gap(p, q) for q in range(count)] for p in range(count)]
        table = np.zeros((count, count))
        for p in range(count):
            for q in range(p + 1, count):
                table[p, q], table[q, p], *_ = self._settle(p, q, gaps[q][p], gaps[p][q])
        return table

    def winner(self, penalties: Floats) -> int:
        """The same choice as `first_minimum(criteria(self.table(), penalties), penalties)`.

        It takes far fewer duels: candidates come by rising penalty, meet first the rivals that
        beat earlier ones, and are dropped once they cannot have the least criterion.
        """
        order = np.argsort(penalties, kind="stable").tolist()
        pen, rivals = penalties.tolist(), list(order)
        best, least = order[0], math.inf
        for p in order:
            criterion, hardest = 0.0, p  # T(p, p) = 0
            for q in rivals:
                if not _below(criterion, least):
                    break
                if q != p and (value := self.duel(p, q).statistic - pen[q] + pen[p]) > criterion:
                    criterion, hardest = value, q
            if _below(criterion, least):
                best, least = p, criterion
            rivals.remove(hardest)
            rivals.insert(0, hardest)
        return best

    def _settle(
        self, p: int, q: int, on_first: tuple[int, float], on_second: tuple[int, float]
    ) -> Duel:
        """Choose the witness between the best window of the earlier and of the later candidate."""
        first, second = min(p, q), max(p, q)
        models = self.candidates[first].model, self.candidates[second].model
        h = min(models[0].h, models[1].h)
        scales = models[0].window_volume + h, models[1].window_volume + h
        if _below(abs(on_first[1]) / scales[0], abs(on_second[1]) / scales[1]):
            owner, (window, gap), scale = second, on_second, scales[1]
        else:
            owner, (window, gap), scale = first, on_first, scales[0]
        # `gap` is the visitor's mass in the witness less the owner's.
        misfit = self._own[owner].item(window) - self.candidates[owner].empirical.item(window)
        sign = (gap > 0) - (gap < 0)
        owners, visitors = -sign * misfit / scale, sign * (misfit + gap) / scale
        pair = (owners, visitors) if owner == p else (visitors, owners)
        return Duel(*pair, abs(gap) / scale, owner, window)

    def _widest_gap(self, visitor: int, owner: int) -> tuple[int, float]:
        """The owner's window where the two differ most, and the signed difference in mass."""
        integrator = self._integrators.get(visitor) or self._new_integrator(visitor)
        key = owner, integrator.order
        axes, own, indices = self._layouts.get(key) or self._new_layout(*key)
        gaps = integrator.masses(axes) - own
        place = abs(gaps).argmax()
        return indices.item(place), gaps.item(place)

    def _own_masses(self, candidate: Candidate) -> Floats:
        masses, windows = candidate.function.coefficients, candidate.model.windows
        for basis, axis in zip(candidate.function.bases, windows, strict=True):
            masses = axis_integral(basis, axis, self._blocks)(masses)
        return masses.reshape([axis.count for axis in windows])

    def _new_integrator(self, p: int) -> Integrator:
        if len(self._integrators) > _KEPT_INTEGRATORS:
            del self._integrators[next(iter(self._integrators))]
        self._integrators[p] = Integrator(self.candidates[p].function, self._windows, self._blocks)
        return self._integrators[p]

    def _new_layout(self, p: int, order: tuple[int, ...]) -> _Layout:
        own, windows = self._own[p], self.candidates[p].model.windows
        self._layouts[p, order] = _Layout(
            tuple(self._names[windows[axis]] for axis in order),
            own.transpose(order).ravel(),
            np.arange(own.size).reshape(own.shape).transpose(order).ravel(),
        )
        return self._layouts[p, order]


def criteria(table: Floats, penalties: Floats) -> Floats:
    """Each candidate's T_M: max_q [T(p, q) − pen(q)] + pen(p)."""
    return (table - penalties + penalties[:, None]).max(axis=1)


def first_minimum(values: Floats, penalties: Floats) -> int:
    """The index of the least criterion. Among ties, the one with the least penalty."""
    tied = np.flatnonzero([not _below(values.min(), value) for value in values])
    return int(tied[penalties[tied].argmin()])


def _below(a: float, b: float) -> bool:
    return a < b * (1 - _TIE) - 1e-14
