"""A fit as a probability law on the unit cube: its positive part, divided by that part's mass."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from densitylab.arrays import Floats
from densitylab.samples.atoms import Atom
from densitylab.samples.prepare import Box
from densitylab.supnorm.piecewise import AxisBasis, Matrix, Piecewise, along_axes

_BATCH = 2**16
_HIGHEST_ORDER = 128
_leggauss = cache(np.polynomial.legendre.leggauss)


def positive_mass(function: Piecewise, *, points: int) -> float:
    """∫f₊, by Gauss's rule in each cell, on about `points` points. Exact where f keeps its sign."""
    if all(basis.degree == 0 for basis in function.bases):
        return float(np.maximum(function.coefficients, 0).mean())
    cells = math.prod(basis.cells for basis in function.bases)
    order = min(max(2, int((points / cells) ** (1 / len(function.bases)))), _HIGHEST_ORDER)
    nodes, weights = zip(*(_gauss(basis, order) for basis in function.bases), strict=True)
    values = along_axes(nodes, function.coefficients)
    return along_axes(weights, np.maximum(values, 0, out=values)).item()


@lru_cache(maxsize=32)
def _gauss(basis: AxisBasis, order: int) -> tuple[Matrix, Floats]:
    """The matrix that gives values at the rule's nodes, and the row of its weights."""
    nodes, weights = _leggauss(order)
    x = np.add.outer(np.arange(basis.cells), (nodes + 1) / 2).ravel() / basis.cells
    return basis.values(x), np.tile(weights, (1, basis.cells)) / (2 * basis.cells)


def draw(function: Piecewise, n: int, rng: np.random.Generator) -> Floats:
    """n points from the positive part, by rejection under a ceiling that is flat on each cell."""
    ceilings = abs(function.coefficients)
    for basis in function.bases:  # each pass takes the first axis and moves it to the end
        ceilings = np.moveaxis(basis.cell_ceilings(ceilings), 0, -1)
    chances = ceilings.ravel() / ceilings.sum()
    batches, missing = [np.empty((0, ceilings.ndim))], n
    while missing > 0:
        count = min(_BATCH, 2 * missing + 64)
        cells = rng.choice(len(chances), count, p=chances)
        corners = np.transpose(np.unravel_index(cells, ceilings.shape))
        points = (corners + rng.random(corners.shape)) / ceilings.shape
        accepted = rng.random(count) * ceilings.flat[cells] < function(points)
        batches.append(points[accepted][:missing])
        missing -= len(batches[-1])
    return np.concatenate(batches)


class LineLaw:
    """In d = 1, exactly: the axis is cut at every cell edge and every zero of the function."""

    def __init__(self, function: Piecewise) -> None:
        from scipy.interpolate import PPoly

        (basis,) = function.bases
        edges = np.linspace(0, 1, basis.cells + 1)
        # Each cell's polynomial in powers of x − edge, from its values at a few inner points.
        inner = (np.arange(basis.degree + 1) + 0.5) / (basis.degree + 1) / basis.cells
        values = function(np.add.outer(inner, edges[:-1]).reshape(-1, 1)).reshape(len(inner), -1)
        polynomial = PPoly(np.linalg.solve(np.vander(inner), values), edges)
        zeros = polynomial.roots(discontinuity=False, extrapolate=False)
        self._cuts = np.union1d(edges, zeros[np.isfinite(zeros)])
        self._primitive = polynomial.antiderivative()
        self._at_cuts = self._primitive(self._cuts)
        self._masses = np.maximum(np.diff(self._at_cuts), 0)
        self._below = np.append(0, self._masses.cumsum())
        self.mass = float(self._below[-1])

    def cdf(self, x: Floats) -> Floats:
        x = x.clip(0, 1)
        piece = np.searchsorted(self._cuts[1:-1], x, side="right")
        within = (self._primitive(x) - self._at_cuts[piece]).clip(0, self._masses[piece])
        return (self._below[piece] + within) / self.mass

    def ppf(self, q: Floats) -> Floats:
        """The least x with cdf(x) ≥ q. At q = 0, the start of the first stretch with any mass."""
        from scipy.optimize.elementwise import find_root

        wanted = q * self.mass
        piece = np.maximum(np.searchsorted(self._below, wanted) - 1, np.argmax(self._masses > 0))
        level = self._at_cuts[piece] + (wanted - self._below[piece])
        level = level.clip(self._at_cuts[piece], self._at_cuts[piece + 1])
        ends = self._cuts[piece], self._cuts[piece + 1]
        return find_root(lambda x, height: self._primitive(x) - height, ends, args=(level,)).x


class MixedLaw:
    """In d = 1 and in the data's units: atoms, and a `LineLaw` on the box for the other mass."""

    def __init__(self, line: LineLaw, box: Box, atoms: Sequence[Atom]) -> None:
        self._line, self._box = line, box
        self._values, masses = np.reshape(sorted(atom[1:] for atom in atoms), (-1, 2)).T
        self._before = np.append(0, masses.cumsum())
        self._share = 1 - self._before[-1]

    def cdf(self, t: Floats) -> Floats:
        atoms = self._before[np.searchsorted(self._values, t, side="right")]
        return np.asarray(self._continuous(t) + atoms)

    def ppf(self, q: Floats) -> Floats:
        """The least t with cdf(t) ≥ q."""
        below = self._continuous(self._values)
        passed = np.searchsorted(below + self._before[1:], q)
        shares = np.clip((q - self._before[passed]) / self._share, 0, 1)
        t = self._box.from_unit(0, self._line.ppf(shares))
        # The first atom that q has not passed answers for every q within its jump.
        jump_starts = np.append(below + self._before[:-1], np.inf)[passed]
        in_jump = (q > jump_starts) | (jump_starts == 0)
        bounds = np.r_[-np.inf, self._values, np.inf]
        return np.where(in_jump, bounds[passed + 1], t.clip(bounds[passed], bounds[passed + 1]))

    def _continuous(self, t: Floats) -> Floats:
        low, high = self._box.low[0], self._box.high[0]
        return self._share * self._line.cdf((t.clip(low, high) - low) / (high - low))
