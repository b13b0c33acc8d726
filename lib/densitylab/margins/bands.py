"""A band in sup-norm: Clopper and Pearson's intervals for the cells of every dyadic partition.

α is shared equally among all partitions within the cell budget, and then among a partition's
cells. All the intervals hold at once, so the partition may be chosen after seeing the data.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from densitylab.arrays import Flags, Floats, Ints, Names, frozen
from densitylab.errors import InputError, brief, counted, per_axis, real_number, whole_number
from densitylab.margins.enclosure import Enclosure, enclose, even_step, is_at
from densitylab.samples.atoms import Atom, atom_rows
from densitylab.samples.columns import Rounding
from densitylab.samples.rows import Support
from densitylab.samples.turns import Period
from densitylab.supnorm.counts import Counter
from densitylab.supnorm.model import dyadic_model
from densitylab.supnorm.partitions import all_levels, depth_limit, tournament_among, useful_depth

type Levels = tuple[int, ...]

_LEAST_LEVEL = 2
"""On a line, fewer than four cells would show nothing of the shape."""
_ALWAYS_TRIED = 11
TOO_COARSE = (
    "The band's cells are as small as its budget allows. If a few far rows stretch its box, "
    "give a support that leaves them out."
)


@dataclass(frozen=True, eq=False, repr=False)
class Band:
    """Bounds on every cell of a partition, which all hold at once with probability 1 − `alpha`.

    They bound the density's mean on each cell or, under a promised `smoothness`, the density at
    every point of it.

    Attributes:
        edges: For each axis, the ends of the cells in the data's units. A cell holds its low end,
            and the last one its high end too.
        lower: One bound for each cell, in an array with one axis for each column.
        upper: Likewise.
        levels: The partition has 2^j cells along each axis. Rounded data may have fewer, since
            edges are moved to where no rounding step is cut.
        n: The size of the sample.
        mass_outside: With probability 1 − `alpha`, the ends that the data chose cut off at most
            this share of the population. The band is for the rest, scaled to mass 1.
        notes: What the band is about, and what limits it, in sentences.
    """

    edges: tuple[Floats, ...]
    lower: Floats
    upper: Floats
    levels: Levels
    alpha: float
    n: int
    mass_outside: float
    smoothness: float | None = None
    columns: Names | None = None
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Band(cells={self.lower.shape}, width={brief(self.width)}, n={self.n})"

    @property
    def width(self) -> float:
        """The largest gap between the two bounds, in units of density."""
        return float((self.upper - self.lower).max())

    @property
    def support(self) -> tuple[tuple[float, float], ...]:
        """The (low, high) of the box on each axis."""
        return tuple((float(along[0]), float(along[-1])) for along in self.edges)

    def cells(self, grid: Sequence[Floats]) -> tuple[Ints, ...]:
        """The index of the nearest cell, on the product of one array of coordinates per axis."""
        return np.ix_(*map(_cell_of, grid, self.edges, strict=True))

    def on_grid(self, grid: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Both bounds on the product of one array of coordinates per axis: 0 outside the box."""
        cells, axes = self.cells(grid), zip(self.edges, grid, strict=True)
        inside = reduce(np.multiply.outer, [(e[0] <= x) & (x <= e[-1]) for e, x in axes])
        return self.lower[cells] * inside, self.upper[cells] * inside


def band(
    x: ArrayLike,
    *,
    alpha: float = 0.05,
    support: Support = None,
    period: Period = None,
    counts: ArrayLike | Hashable = None,
    levels: int | Sequence[int] | None = None,
    smoothness: float | None = None,
    constant: float | None = None,
    without: Sequence[Atom] = (),
) -> Band:
    """A confidence band for the density's mean on each cell. It is ours, and in neither paper.

    It holds at every n if the rows are independent. The `Band` that comes back has `edges`, and a
    `lower` and an `upper` bound for each cell. A sample says nothing of the density at a point,
    unless you promise a `smoothness`. The time grows as n log n at most.

    Args:
        x: The sample, of shape (n,) or (n, d): an array, a data frame or what `read_sample` gives.
        alpha: The probability with which any of the bounds may fail.
        support: (low, high) for each axis. An end that is None is put at the most extreme row, and
            the band is then for the law inside that box, as its `notes` say.
        period: For angles or times of day, the length of one turn, as for `fit_supnorm`.
        counts: For a frequency table, how often each row occurs, as for `fit_supnorm`.
        levels: Use 2^levels cells along each axis. You may choose them after seeing the data. By
            default Maillard's tournament among histograms chooses or, with a `smoothness`, the
            narrowest band does.
        smoothness: An r up to 1 for which you promise that |f(x) − f(y)| ≤ L·|x − y|^r in the box.
            The band is then for the density f itself, and wider by L × (a cell's diameter)^r.
        constant: That L, in the data's units.
        without: Atoms, such as a fit's, which are then taken as known. Their values, with any
            rounding step, are left out of every cell, and their rows still count in n. By default
            a cell's mean includes them.

    Examples:
        >>> x = np.random.default_rng(0).beta(2, 1, size=10_000)
        >>> found = band(x, support=[(0, 1)], levels=1)
        >>> found.edges[0], found.lower.round(2), found.upper.round(2)
        (array([0. , 0.5, 1. ]), array([0.47, 1.48]), array([0.52, 1.53]))
    """
    alpha = real_number("alpha", alpha, 0, 1, strict=True)
    if (smoothness is None) != (constant is None):
        raise InputError("A band for the density needs both a smoothness and its constant.")
    if smoothness is not None:
        smoothness = real_number("smoothness", smoothness, 0, strict=True)
        constant = real_number("constant", constant, 0)
        if smoothness > 1:
            raise InputError(f"The band can use a smoothness of at most 1, not {smoothness:g}.")
    sample = enclose(x, support, period=period, counts=counts, without=without)
    if levels is not None:
        partitions: Iterable[Levels] = [_checked(levels, len(sample.box.low))]
    else:
        partitions = [_selected(sample)] if smoothness is None else _halvings(sample)
    bands = (_of_means(sample, partition, alpha, without) for partition in partitions)
    found = next(bands) if smoothness is None else _narrowest(bands, smoothness, constant or 0)
    if levels is None and sum(found.levels) == _deepest_chosen(sample):
        return replace(found, notes=(*found.notes, TOO_COARSE))
    return found


def _of_means(sample: Enclosure, levels: Levels, alpha: float, atoms: Sequence[Atom]) -> Band:
    d = len(levels)
    edges, widths, at_atoms = zip(
        *(_cut(sample, a, j, atoms) for a, j in enumerate(levels)), strict=True
    )
    shape, kept = tuple(map(len, widths)), ~reduce(np.logical_or, at_atoms)
    # A value that was rounded down lies on an edge, so the middle of its step decides its cell.
    places = (
        ((rounding.starts + rounding.ends) / 2 if rounding else x)[kept]
        for x, rounding in zip(sample.points.T, sample.roundings, strict=True)
    )
    cells = np.ravel_multi_index(tuple(map(_cell_of, places, edges, strict=True)), shape)
    counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
    partitions = math.comb(_deepest(d) + d, d)
    lower, upper = clopper_pearson(counts, sample.n, alpha / partitions / counts.size)
    volumes = reduce(np.multiply.outer, widths)
    return Band(
        tuple(map(frozen, edges)),
        frozen(lower / volumes),
        frozen(upper / volumes),
        levels,
        alpha,
        sample.rows,
        sample.mass_beyond(alpha),
        columns=sample.columns,
        notes=(*sample.notes, *_subject(sample, alpha)),
    )


def _cut(
    sample: Enclosure, axis: int, level: int, atoms: Sequence[Atom]
) -> tuple[Floats, Floats, Flags]:
    """Along one axis: the edges, the widths that count, and which rows lie at an atom's value.

    In rounded data an atom hides what the rest puts on its step, so that step is no part of a cell.
    """
    low, high = sample.box.low[axis], sample.box.high[axis]
    rounding, period = sample.roundings[axis], high - low if sample.box.periodic[axis] else None
    edges = _between_steps(np.linspace(low, high, 2**level + 1), rounding)
    along, at_atoms = edges.copy(), np.zeros(len(sample.points), bool)
    for atom in (atom for atom in atoms if atom.axis == axis):
        at_atoms |= (tied := is_at(atom.value, sample.points[:, axis], period))
        if rounding and tied.any():
            start, end = rounding.starts[tied][0], rounding.ends[tied][0]
            along -= edges.clip(start, end) - start
    # A cell that is little but such a step joins the next one, and the last joins the one before.
    kept = np.flatnonzero(np.r_[True, np.diff(along) > 0.3 * np.diff(edges)])
    kept = np.r_[kept[: max(len(kept) - 1, 1)], len(edges) - 1]
    return edges[kept], np.diff(along[kept]), at_atoms


def _subject(sample: Enclosure, alpha: float) -> tuple[str, ...]:
    if not (others := sample.n - len(sample.points)):
        return sample.about(alpha)
    return (
        *sample.about(alpha, "the law without what lies beyond the most extreme rows"),
        f"No cell holds the {counted(others, 'row')} outside the support or in an atom. They count "
        "in n, so the cells' masses add up to less than 1.",
    )


def clopper_pearson(counts: Ints, n: int, alpha: float) -> tuple[Floats, Floats]:
    """For each count k of n, the chances at which k would lie in a tail of probability α/2."""
    from scipy.special import betainccinv, betaincinv

    k, place = np.unique(counts, return_inverse=True)
    lower = np.where(k > 0, betaincinv(k.clip(min=1), n - k + 1, alpha / 2), 0)
    upper = np.where(k < n, betainccinv(k + 1, (n - k).clip(min=1), alpha / 2), 1)
    return lower[place], upper[place]


def _selected(sample: Enclosure) -> Levels:
    """The winner among histograms. Any choice is valid, so it is made on a tidied sample."""
    points, d = sample.points.copy(order="F"), len(sample.box.low)
    if len(points) < 2:
        return (0,) * d
    spread_out = np.ones(len(points), bool)
    for axis, rounding in enumerate(sample.roundings):
        for rows in atom_rows(points[:, axis]).values():
            spread_out[rows] = False
        if rounding:
            points[:, axis] = np.random.default_rng(axis).uniform(rounding.starts, rounding.ends)
    unit = sample.box.to_unit(points[spread_out] if spread_out.any() else points).clip(0, 1)
    depth = min(useful_depth(unit, (0,) * d), _deepest_chosen(sample))
    models = [dyadic_model(j, (0,) * d, "calibrated") for j in all_levels(d, depth)]
    levels = tournament_among(models, Counter(unit, sample.n), "calibrated").winner().model.levels
    return levels if d > 1 else (max(levels[0], _LEAST_LEVEL),)


def _narrowest(bands: Iterator[Band], r: float, constant: float) -> Band:
    """Of these ever finer bands for the means, the one that gives the narrowest for the density."""
    best = _widened(next(bands), r, constant)
    for means in bands:
        if means.width > best.width:  # Noise alone is too much now, and it only grows.
            break
        best = min(best, _widened(means, r, constant), key=lambda each: each.width)
    return best


def _widened(means: Band, r: float, constant: float) -> Band:
    """A value of the density is within L × diameter^r of its cell's mean."""
    diameters = reduce(np.hypot.outer, map(np.diff, means.edges))
    with np.errstate(over="ignore"):
        slack = constant * diameters**r
    lower, upper = (means.lower - slack).clip(min=0), means.upper + slack
    return replace(means, lower=frozen(lower), upper=frozen(upper), smoothness=r)


def _halvings(sample: Enclosure) -> Iterator[Levels]:
    """From one cell on, always halving the longest side."""
    sides, levels = sample.box.high - sample.box.low, np.zeros(len(sample.box.low), int)
    for _ in range(_deepest_chosen(sample) + 1):
        yield tuple(levels.tolist())
        levels[(sides / 2.0**levels).argmax()] += 1


def _deepest(d: int) -> int:
    return depth_limit((0,) * d)


def _deepest_chosen(sample: Enclosure) -> int:
    """A few cells for each row at most, so that no spike or outlier can make the work outgrow n."""
    return min(_deepest(len(sample.box.low)), max(sample.rows.bit_length() + 1, _ALWAYS_TRIED))


def _checked(levels: int | Sequence[int], d: int) -> Levels:
    j = tuple(whole_number("levels", level, 0) for level in per_axis("levels", levels, d))
    if sum(j) > _deepest(d):
        raise InputError(f"levels add up to {sum(j)}, and the cell budget allows {_deepest(d)}.")
    return j


def _cell_of(x: Floats, edges: Floats) -> Ints:
    return np.searchsorted(edges[1:-1], x, side="right")


def _between_steps(edges: Floats, rounding: Rounding | None) -> Floats:
    """Move the inner edges so that a value and its rounded one always share a cell."""
    inner = edges[1:-1]
    if rounding and len(rounding.starts):
        inner = _nearest_boundaries(inner, rounding)
    close = 1e-9 * (edges[-1] - edges[0])
    inner = inner[(edges[0] + close < inner) & (inner < edges[-1] - close)]
    return np.unique(np.r_[edges[0], inner, edges[-1]])


def _nearest_boundaries(places: Floats, rounding: Rounding) -> Floats:
    starts, firsts, times = np.unique(rounding.starts, return_index=True, return_counts=True)
    ends = rounding.ends[firsts]
    if step := even_step(rounding):
        whole = ends - starts > 0.999 * step
        anchor = ends[whole][times[whole].argmax()]  # Rarer values may lie off the grid.
        on_grid = anchor + step * np.round((places - anchor) / step)
        # The step is measured, so far from the anchor the values themselves know better.
        seen = ends[np.searchsorted(ends, on_grid - step / 4).clip(max=len(ends) - 1)]
        return np.where(abs(seen - on_grid) < step / 4, seen, on_grid)
    k = (np.searchsorted(starts, places) - 1).clip(min=0)
    nearer = np.where(places - starts[k] < ends[k] - places, starts[k], ends[k])
    return np.where((starts[k] < places) & (places < ends[k]), nearer, places)
