"""`fit_supnorm`: from a sample in its own units to a density estimate."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Floats, Names, as_floats, as_points, in_order
from densitylab.errors import InputError, brief, one_of, per_axis, real_number, whole_number
from densitylab.montecarlo import MOST_POINTS, Seed, generator
from densitylab.samples.atoms import Atom
from densitylab.samples.prepare import Box, Prepared, prepare
from densitylab.samples.rows import Support
from densitylab.samples.turns import Period
from densitylab.supnorm import distribution
from densitylab.supnorm.averaged import selection as averaged
from densitylab.supnorm.averaged.smoother import SHIFTS
from densitylab.supnorm.model import MAX_DEGREE, dyadic_model
from densitylab.supnorm.one_model import Candidate
from densitylab.supnorm.partitions import depth_limit, dyadic_tournament, fit_sample, is_finest
from densitylab.supnorm.penalty import CONSTANTS
from densitylab.supnorm.piecewise import Piecewise
from densitylab.supnorm.tournament import Tournament

DEFAULT_DEGREES = {"partition": 1, "averaged": averaged.DEGREE}
"""The methods, each with its default degree."""

_AT_THE_BUDGET = "The estimate is as fine as the cell budget allows: finer detail may be lost."
_ZERO_WINS = "The estimate is 0 everywhere: at this n, the paper's penalty outweighs every fit."
_RESCALED = "The averaged estimate has mass 1, so it is the density of the points inside the box."
_HEAVIEST_PENALTY = 1e100
"""Long before this the coarsest candidate wins, and a larger scale would overflow."""


@dataclass(frozen=True, eq=False, repr=False)
class SupNormFit:
    """A density estimate, from `fit_supnorm`.

    For the partition method, `pdf` is the positive part of the paper's estimate, whose mass need
    not be 1. `logpdf`, `cdf`, `ppf` and `sample` use it divided by that `mass`. An averaged
    `pdf` has mass 1 already.

    If the sample has `atoms`, `pdf` is the continuous part of the law, and their masses take the
    place of that much of the 1. `cdf`, `ppf` and `sample` include them.

    Attributes:
        candidate: The estimate as it lives on the unit cube.
        box: What the unit cube stands for, in the data's units.
        n: The size of the sample, with any points outside the box or in an atom.
        notes: What was done to the sample, and what limits the estimate, in sentences.
        method: "partition" or "averaged".
        constants: "calibrated", which are ours, or "paper".
        columns: The names of the sample's columns, if it had any.
        tournament: The partitions that competed, if any did, with their penalties. They are
            fitted to the rows outside the atoms, as if those were the whole sample.
        atoms: The single values that hold a share of the sample, each with its axis and mass.
        atom_rows: For each atom, rows of the sample that belong to it, for `sample` to draw from.
    """

    candidate: Candidate
    box: Box
    n: int
    notes: tuple[str, ...] = ()
    method: str = "partition"
    constants: str = "calibrated"
    columns: Names | None = None
    tournament: Tournament | None = None
    atoms: tuple[Atom, ...] = ()
    atom_rows: tuple[Floats, ...] = ()

    def __repr__(self) -> str:
        size = (
            f"widths={brief(self.widths)}" if self.method == "averaged" else f"levels={self.levels}"
        )
        atoms = f", atoms={len(self.atoms)}" if self.atoms else ""
        return f"SupNormFit({size}, support={brief(self.support)}{atoms}, n={self.n})"

    @property
    def d(self) -> int:
        return len(self.box.low)

    @property
    def levels(self) -> tuple[int, ...] | None:
        """The selected j: 2^j cells along each axis.

        None when the estimate has no dyadic partition: it is averaged, or the zero function won.
        """
        model = self.candidate.model
        return None if model.is_zero or self.method == "averaged" else model.levels

    @property
    def widths(self) -> tuple[float, ...] | None:
        """The sides of a selected cell, in the data's units. None when the zero function wins."""
        if self.candidate.model.is_zero:
            return None
        counts = np.array([basis.cells for basis in self.candidate.model.bases])
        steps = SHIFTS if self.method == "averaged" else 1
        return tuple((steps * (self.box.high - self.box.low) / counts).tolist())

    @property
    def support(self) -> tuple[tuple[float, float], ...]:
        """The (low, high) of the box on each axis."""
        return tuple(zip(self.box.low.tolist(), self.box.high.tolist(), strict=True))

    @property
    def delta(self) -> float | None:
        """The certified δ: how far T_m may lie above its least value, in units of density.

        None for an averaged fit, which does not minimise T_m.
        """
        return None if self.method == "averaged" else self.candidate.delta / self.box.volume

    @cached_property
    def mass(self) -> float:
        """The integral of `pdf` over the box, so without atoms: exact in d = 1, else numerical."""
        if self.method == "averaged":
            return self._continuous_share
        if self.d == 1 and self.levels is not None:
            return self._line.mass
        return distribution.positive_mass(self.candidate.function, points=2**21)

    def pdf(self, points: ArrayLike) -> Floats:
        """The estimate at each point. It is 0 outside the box, and repeats along a periodic axis.

        Args:
            points: Of shape (m,) or (m, d). If the fit has `columns`, a data frame's are matched
                to them by name, and others ignored.

        Examples:
            >>> fit = fit_supnorm([0.1, 0.3, 0.6, 0.9], support=[(0, 2)], degree=0, levels=1)
            >>> fit.pdf([0.5, 1.5, 3])
            array([1., 0., 0.])
        """
        x = self.box.wrap(as_points("points", in_order(points, self.columns), self.d))
        inside, values = self.box.contains(x), np.zeros(len(x))
        values[inside] = np.maximum(self.candidate.function(self.box.to_unit(x[inside])), 0)
        return values / self.box.volume

    def logpdf(self, points: ArrayLike) -> Floats:
        """The logarithm of `pdf` / `mass` at each point, and −inf where the estimate is 0.

        With atoms, the density is scaled to the mass that they leave, and they add nothing to it.

        Args:
            points: As for `pdf`.

        Examples:
            >>> fit = fit_supnorm([0.1, 0.3, 0.6, 0.9], support=[(0, 2)], degree=0, levels=1)
            >>> fit.logpdf([0.5, 1.5])
            array([  0., -inf])
        """
        self._require_mass()
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(points) / self.mass * self._continuous_share)

    def cdf(self, t: ArrayLike) -> Floats:
        """In d = 1, the probability of a value of at most t, under `pdf` / `mass` and any atoms.

        Args:
            t: A number, an array whose shape the result takes, or a data frame as for `pdf`. With a
                period, the probability is counted from the start of the turn.

        Examples:
            >>> fit = fit_supnorm([0.1, 0.3, 0.6, 0.9], support=[(0, 2)], degree=0, levels=1)
            >>> fit.cdf([0.25, 1.5])
            array([0.25, 1.  ])
        """
        law = self._law
        if hasattr(t, "columns"):
            t = as_points("t", in_order(t, self.columns), 1)[:, 0]
        return law.cdf(as_floats("t", t, infinite=True))[()]

    def ppf(self, q: ArrayLike) -> Floats:
        """In d = 1, the quantiles: the inverse of `cdf`.

        Args:
            q: A probability, or an array of them whose shape the result takes.

        Examples:
            >>> fit = fit_supnorm([0.1, 0.3, 0.6, 0.9], support=[(0, 2)], degree=0, levels=1)
            >>> fit.ppf([0.25, 0.5])
            array([0.25, 0.5 ])
        """
        law, shares = self._law, as_floats("q", q)
        for extreme in (shares.min(initial=0), shares.max(initial=0)):
            real_number("q", float(extreme), 0, 1)
        return law.ppf(shares)[()]

    def sample(self, n: int, *, rng: Seed = 0) -> Floats:
        """Draw independent points from `pdf` / `mass` and any atoms, as an array of shape (n, d).

        In d ≥ 2, a point in an atom takes its other coordinates from one of that atom's rows.

        Args:
            n: How many.
            rng: A seed, a NumPy Generator or SeedSequence, or None for new points at each call.

        Examples:
            >>> fit = fit_supnorm([0.1, 0.3, 0.6, 0.9], support=[(0, 2)], degree=0, levels=1)
            >>> bool(fit.sample(1000, rng=1).max() < 1)
            True
        """
        self._require_mass()
        n = whole_number("n", n, 0, MOST_POINTS)
        random = generator(rng)
        points = self.box.stretched(distribution.draw(self.candidate.function, n, random))
        if self.atoms:
            shares = [*(atom.mass for atom in self.atoms), self._continuous_share]
            parts = random.choice(len(shares), n, p=shares)
            for part, rows in enumerate(self.atom_rows):
                chosen = np.flatnonzero(parts == part)
                points[chosen] = self.box.wrap(random.choice(rows, len(chosen)))
        return points

    @property
    def _continuous_share(self) -> float:
        return 1.0 - sum(atom.mass for atom in self.atoms)

    @cached_property
    def _law(self) -> distribution.MixedLaw:
        return distribution.MixedLaw(self._line, self.box, self.atoms)

    @cached_property
    def _line(self) -> distribution.LineLaw:
        if self.d > 1:
            raise InputError(f"cdf and ppf need a fit to one column, and this one has {self.d}.")
        self._require_mass()
        return distribution.LineLaw(self.candidate.function)

    def _require_mass(self) -> None:
        if not self.candidate.function.coefficients.any():
            raise InputError(
                "This estimate is 0 everywhere, so it is no probability distribution. Fit again "
                'with constants="calibrated".'
            )


def fit_supnorm(
    x: ArrayLike,
    *,
    degree: int | Sequence[int] | None = None,
    support: Support = None,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
    constants: str = "calibrated",
    method: str = "partition",
    levels: int | Sequence[int] | None = None,
    penalty_scale: float = 1.0,
) -> SupNormFit:
    """Estimate a density in sup-norm by Maillard's tournament among piecewise polynomials.

    The `SupNormFit` returned has a `pdf`, can `sample`, and in d = 1 has a `cdf` and a `ppf`.
    Single values that hold a share of the sample are set apart, as its `atoms`.
    Cost: one pass over the sample for each finest partition, plus work bounded by the cell budget.

    Args:
        x: The sample, of shape (n,) or (n, d): an array, a data frame or what `read_sample` gives.
        degree: Of the polynomials, 0 to 3: one for all axes, or one for each. By default 1 for
            "partition" and 2 for "averaged".
        support: (low, high) for each axis. An end that is None or infinite is left to the data, so
            (0, None) is a half line. By default, the range of the bulk of the data. For a small
            sample, "averaged" adds room beyond each end where the data thin out.
        period: For angles or times of day, the length of one turn, such as 360 or 24: one for all
            axes, or one for each with None for a straight axis. The turn starts at 0, or at the
            low end of `support`. The averaged estimate joins its two ends. For a partition, the
            place where they meet is an edge between cells like any other.
        counts: For a frequency table, how often each row occurs: whole numbers, or the name of the
            column of `x` that holds them.
        constants: "calibrated" (ours, with no theorem) or "paper", under which the zero function
            wins until n is many millions, unless the degree is 0.
        method: "partition" is the paper's ℓ-estimator on a dyadic partition. "averaged" is our
            extension, with no theorem, for d ≤ 3: fits averaged over shifts of a partition. It is
            smooth, and in d ≤ 2 usually has less error. It takes neither `levels` nor the paper's
            constants.
        levels: Skip the selection, and fit the one model with 2^levels cells along each axis.
        penalty_scale: Multiplies the penalty. Larger values choose coarser partitions.

    Examples:
        >>> x = np.random.default_rng(0).exponential(size=5000)
        >>> fit = fit_supnorm(x, support=[(0, None)], method="averaged")
        >>> fit.pdf([0, 1]).round(1), round(float(fit.ppf(0.5)), 1)
        (array([1. , 0.4]), 0.7)
        >>> fit_supnorm([1, 2, 3, 4], counts=[10, 40, 30, 20])
        SupNormFit(levels=(1,), support=((0.5, 4.5),), n=100)
    """
    return fit_prepared(
        prepare(x, support, period=period, counts=counts),
        degree=degree,
        constants=constants,
        method=method,
        levels=levels,
        penalty_scale=penalty_scale,
    )


def fit_prepared(
    sample: Prepared,
    *,
    degree: int | Sequence[int] | None = None,
    constants: str = "calibrated",
    method: str = "partition",
    levels: int | Sequence[int] | None = None,
    penalty_scale: float = 1.0,
) -> SupNormFit:
    """`fit_supnorm` for a sample that is in its box already, as when both methods share one.

    An averaged fit's own `box` may be wider than the sample's.
    """
    one_of("constants", constants, CONSTANTS)
    one_of("method", method, DEFAULT_DEGREES)
    scale = min(real_number("penalty_scale", penalty_scale, 0), _HEAVIEST_PENALTY)
    d, notes, tournament = sample.points.shape[1], list(sample.notes), None
    n, box = sample.n_continuous, sample.box
    asked = per_axis("degree", DEFAULT_DEGREES[method] if degree is None else degree, d)
    degrees = tuple(whole_number("degree", r, 0, MAX_DEGREE) for r in asked)
    if method == "averaged":
        if levels is not None or constants == "paper":
            raise InputError(
                'method="averaged" is not in the paper, and has neither its constants nor its '
                'levels: leave them out, or use method="partition".'
            )
        chosen, box = averaged.fit_averaged(sample, degrees, scale)
        if len(sample.points) < n:
            notes.append(_RESCALED)
        if averaged.is_finest(chosen):
            notes.append(_AT_THE_BUDGET)
    elif levels is not None:
        chosen = _fit_one(sample, degrees, constants, levels)
    else:
        sample.require_cells(2 ** depth_limit(degrees))
        tournament = dyadic_tournament(sample.points, n, degrees, constants, scale)
        chosen = tournament.winner()
        if chosen.model.is_zero:
            notes.append(_ZERO_WINS)
        elif is_finest(chosen.model):
            notes.append(_AT_THE_BUDGET)
    return SupNormFit(
        _scaled(chosen, n / sample.n) if sample.atoms else chosen,
        box,
        sample.n,
        tuple(notes),
        method,
        constants,
        sample.columns,
        tournament,
        sample.atoms,
        sample.atom_rows,
    )


def _scaled(fitted: Candidate, share: float) -> Candidate:
    """A fit to this share of the sample, as a part of the law of the whole."""
    function = Piecewise(fitted.function.bases, share * fitted.function.coefficients)
    sizes = share * fitted.statistic, share * fitted.delta
    return Candidate(fitted.model, function, share * fitted.empirical, *sizes)


def _fit_one(
    sample: Prepared, degrees: tuple[int, ...], constants: str, levels: int | Sequence[int]
) -> Candidate:
    j = tuple(
        whole_number("levels", level, 0) for level in per_axis("levels", levels, len(degrees))
    )
    if sum(j) > (limit := depth_limit(degrees)):
        raise InputError(f"levels add up to {sum(j)}, and the cell budget allows {limit} here.")
    (fitted,) = fit_sample(
        [dyadic_model(j, degrees, constants)], sample.points, sample.n_continuous
    )
    return fitted
