"""What the `duel` view keeps of a duel between two fits, or between two formulas."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.truth import Truth
from densitylab.supnorm.duel import Evidence
from densitylab.supnorm.finite_evidence import WindowMasses
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.tournament import Scoreboard

TIE = 1e-10


@dataclass(frozen=True)
class Examined:
    """The window that is looked at. Pairs are in the order p, q."""

    ends: tuple[float, float]
    is_witness: bool
    gap: float
    """|P(C) − Q(C)| / (μ(C) + h)."""
    predicted: tuple[float, float]
    """Numbers of points, as is `count`."""
    count: int
    nearer: str
    """Whose prediction the count is nearer to: "p", "q" or, in a tie, "neither"."""

    @property
    def name(self) -> str:
        return "witness" if self.is_witness else "window"


@dataclass(frozen=True, eq=False)
class Fought(ABC):
    """A duel between any p and q on [0, 1]."""

    truth: Truth
    n: int
    evidence: Evidence
    points: Floats
    """The sample, or the first part of a large one."""

    @property
    @abstractmethod
    def windows(self) -> WindowMasses:
        """Those as wide as the witness."""

    def tallies(self) -> tuple[Floats, Floats, Floats]:
        """In each of the windows: the points that p and q predict, and the count."""
        *_, by_p, by_q, observed = self.windows
        return self.n * by_p, self.n * by_q, np.round(self.n * observed)

    def examine(self, place: float | None) -> Examined:
        """The witness or, of the windows as wide as it, the one centred nearest to `place`."""
        found, (starts, stops, *_) = self.evidence, self.windows
        centres = (starts + stops) / 2
        k = int(abs(centres - (np.mean(found.witness) if place is None else place)).argmin())
        ends = starts.item(k), stops.item(k)
        scale = self.n * (ends[1] - ends[0] + found.h)
        by_p, by_q, count = (float(tally[k]) for tally in self.tallies())
        against_p, against_q = abs(by_p - count) / scale, abs(by_q - count) / scale
        if is_witness := ends == found.witness:
            against_p, against_q = found.statistics
        nearer = "p" if against_p < against_q else "q"
        if abs(against_p - against_q) < TIE:
            nearer = "neither"
        gap = abs(by_p - by_q) / scale
        return Examined(ends, is_witness, gap, (by_p, by_q), round(count), nearer)


@dataclass(frozen=True, eq=False)
class DuelResult(Fought):
    """Between two fits, with the tournament that they are part of."""

    board: Scoreboard
    names: tuple[str, ...]
    """Of the scoreboard's candidates."""
    pair: tuple[int, int]
    """The places of p and q among them."""
    single: Candidate
    """The fit of degree 2 on p's cells, bent as p is."""

    @property
    def rivals(self) -> list[Candidate]:
        return [self.board.candidates[k] for k in self.pair]

    @property
    def owner(self) -> Candidate:
        """The rival whose windows include the witness."""
        p, q = self.rivals
        ends = zip(*p.model.windows[0].intervals, strict=True)
        return p if self.evidence.witness in ends else q

    @property
    def windows(self) -> WindowMasses:
        owner = self.owner
        ends = owner.model.windows[0].intervals
        by_p, by_q = (
            fit.function.bases[0].integrals(*ends) @ fit.function.coefficients
            for fit in self.rivals
        )
        return WindowMasses(*ends, by_p, by_q, owner.empirical)


@dataclass(frozen=True, eq=False)
class FormulaDuel(Fought):
    """Between two densities that were given before the sample was drawn."""

    rivals: tuple[Truth, ...]
    shifted: WindowMasses
    """The witness, and copies of it to either side."""

    @property
    def windows(self) -> WindowMasses:
        return self.shifted
