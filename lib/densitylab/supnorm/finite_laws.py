"""Any list of candidates on one grid: where its lines go, and each candidate's mass in each cell.

Nothing here sees the sample.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from densitylab.arrays import Floats, density_at, mesh, require_dimension
from densitylab.densities.own import density
from densitylab.densities.truth import Truth
from densitylab.errors import InputError
from densitylab.supnorm.fit import SupNormFit

Candidates = Mapping[Any, Any] | Iterable[Any]
Edges = tuple[Floats, ...]

_RANKS = np.linspace(0, 1, 65)
_SHARES = (np.sin(np.pi / 2 * _RANKS) ** 2).clip(1e-6, 1 - 1e-6)
"""The quantiles that outline a law. They crowd towards the ends, so that tails get lines too."""

_TOO_NARROW = (
    "A candidate is too narrow, for its distance from 0, to compute with. Widen it, or shift the "
    "sample and the candidates towards 0."
)
_DRAWS = 4096
_NODES = {1: 8, 2: 4, 3: 3, 4: 3}
"""Gauss–Legendre nodes along each side of a cell, by dimension."""


def named(candidates: Candidates) -> dict[Hashable, Any]:
    """A dict as it is. In a list, a candidate's name is its place."""
    if isinstance(candidates, Mapping):
        return dict(candidates)
    if isinstance(candidates, str) or not isinstance(candidates, Iterable):
        raise InputError(
            f"candidates must be a list or a dict of densities, not {type(candidates).__name__}."
        )
    return dict(enumerate(candidates))


def as_law(name: Hashable, candidate: Any, ends: Floats) -> Any:
    """A formula becomes a density between `ends`, or on the unit cube if none is given."""
    if not isinstance(candidate, str):
        return candidate
    with blaming(name):
        support = None if np.isinf(ends).all() else ends.tolist()
        return density(candidate, support=support, d=len(ends))


def on_one_grid(laws: Mapping[Hashable, Any], ends: Floats, cells: int) -> tuple[Edges, Floats]:
    """The lines along each axis, and the masses, of shape (candidates, cells, …, cells).

    `ends` has a (low, high) for each axis, which the lines stay within. They may be infinite.
    """
    outlines, masses = [], []
    for name, law in laws.items():
        with blaming(name):
            outlines.append(_outline(law, ends))
    edges = tuple(
        _lines([outline[axis] for outline in outlines], side, cells)
        for axis, side in enumerate(ends)
    )
    for name, law in laws.items():
        with blaming(name):
            masses.append(_masses(law, edges))
    return edges, np.array(masses)


@contextmanager
def blaming(name: Hashable) -> Iterator[None]:
    """Say which candidate a refusal is about. An overflow in a far tail is no fault."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError as error:
        raise InputError(f"Candidate {name} cannot be used. {error}") from error
    except (TypeError, ValueError, IndexError, ArithmeticError) as error:
        raise InputError(
            f"Candidate {name} cannot be used. It raised {type(error).__name__}: {error}"
        ) from error


def _outline(law: Any, ends: Floats) -> Floats:
    """For each axis, rising points between which the law needs equally many lines."""
    d = len(ends)
    if not callable(getattr(law, "pdf", law)):
        raise InputError(
            "It must be a formula, a function of points or something with a pdf, and not "
            f"{type(law).__name__}."
        )
    require_dimension(law, d)
    if isinstance(law, Truth | SupNormFit) and np.isfinite(law.support).all():
        return _evenly(np.array(law.support))
    if quantile := getattr(law, "ppf", None) or getattr(law, "icdf", None):
        return _quantiles(law, quantile(_SHARES), d)
    if (draws := _draws(law)) is not None:
        return np.quantile(np.reshape(draws, (_DRAWS, d)), _SHARES, axis=0).T
    if not np.isfinite(ends).all():
        raise InputError(
            "It does not say where its mass lies. Give a support with finite ends, such as "
            f"support={[(0, 1)] * d}."
        )
    return _evenly(ends)


def _evenly(sides: Floats) -> Floats:
    return np.linspace(sides[:, 0], sides[:, 1], len(_RANKS), axis=1)


def _quantiles(law: Any, points: Floats, d: int) -> Floats:
    if d > 1:
        raise InputError(f"It is a law on the line, and the sample has {d} columns.")
    if np.shape(points) != _SHARES.shape or not np.isfinite(points).all():
        raise InputError("Its quantiles are not finite numbers: check its parameters.")
    points = np.array(points, dtype=float)
    if callable(getattr(law, "support", None)):
        limits = np.array(law.support(), dtype=float)
        points[[0, -1]] = np.where(np.isfinite(limits), limits, points[[0, -1]])
    _require_bounded(density_at(law, points[:, None]))
    return points[None]


def _draws(law: Any) -> Any:
    """Some of the law's own points, the same at each call, if it can give them."""
    if isinstance(law, Truth):
        return law.sample(_DRAWS, rng=0)
    if hasattr(law, "rvs"):
        return law.rvs(size=_DRAWS, random_state=0)
    return law.resample(_DRAWS, seed=0).T if hasattr(law, "resample") else None


def _lines(outlines: Sequence[Floats], side: Floats, cells: int) -> Floats:
    """Lines that are everywhere as close as the most demanding candidate there asks for."""
    if not np.ptp(outlines, axis=1).all():
        raise InputError(_TOO_NARROW)
    points = np.unique(np.clip(outlines, *side))
    demands = (np.diff(np.interp(points, outline, _RANKS)) for outline in outlines)
    demand = np.r_[0, reduce(np.maximum, demands).cumsum()]
    if not demand[-1]:
        raise InputError("No candidate has any mass inside the support: check its limits.")
    lines = np.interp(np.linspace(0, demand[-1], cells + 1), demand, points)
    # A density may jump where it ends, so the nearest line moves there, if few have to.
    ends = np.unique(np.clip([outline[[0, -1]] for outline in outlines], *side))
    for end in ends if len(ends) <= cells // 4 else ():
        if 0 < (nearest := abs(lines - end).argmin()) < cells:
            lines[nearest] = end
    if not (np.diff(lines) > 0).all():
        raise InputError(_TOO_NARROW)
    return lines


def _masses(law: Any, edges: Edges) -> Floats:
    """From a distribution function where there is one, and otherwise by quadrature."""
    if isinstance(law, Truth) and law.domain != "space":
        unit = [
            np.clip((lines - low) / (high - low), 0, 1)
            for lines, (low, high) in zip(edges, law.support, strict=True)
        ]
        return law.on_cube.box_masses([(lines[:-1], lines[1:]) for lines in unit])
    if len(edges) == 1 and isinstance(law, SupNormFit):
        cdf = replace(law, atoms=()).cdf  # only densities are compared
        return law.mass * np.diff(cdf(edges[0])) if law.mass else np.zeros(len(edges[0]) - 1)
    if len(edges) == 1 and hasattr(law, "cdf") and not hasattr(law, "dim"):
        return _require_bounded(np.diff(law.cdf(edges[0])))
    nodes, weights = np.polynomial.legendre.leggauss(_NODES[len(edges)])
    halves = [np.diff(lines)[:, None] / 2 for lines in edges]
    points = [lines[:-1, None] + (1 + nodes) * h for lines, h in zip(edges, halves, strict=True)]
    values = _require_bounded(density_at(law, mesh([x.ravel() for x in points])))
    weighted = reduce(np.multiply.outer, [weights * half for half in halves])
    weighted *= values.reshape(weighted.shape)
    return weighted.sum(axis=tuple(range(1, weighted.ndim, 2)))


def _require_bounded(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise InputError("It is unbounded, so its sup-norm distance from the others is infinite.")
    return values
