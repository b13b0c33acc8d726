"""`density`: a `Truth` from a formula, a function, a scipy law or a fit."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from densitylab.arrays import Estimated, Floats, as_floats, density_at, dimension_of, mesh
from densitylab.densities.formula import COORDINATES, Expression, parse
from densitylab.densities.shape import Coordinates, Shape
from densitylab.densities.tabulated import Tabulated, tabulate
from densitylab.densities.truth import Truth
from densitylab.errors import InputError, brief, one_of, per_axis, real_number, whole_number
from densitylab.samples.prepare import Box
from densitylab.wavelets.basis import MAX_DIMENSION, WAVELETS

Sides = tuple[tuple[float, float], ...]

_SURVEY = 2**13
"""At so many scattered points a function is tested for being a product."""
_MOST_TURNS = 12


def density(
    source: str | Estimated,
    *,
    support: Sequence[Sequence[float]] | None = None,
    d: int | None = None,
    smoothness: float | Sequence[float] = 0,
    wavelet: str = "db4",
) -> Truth:
    """A density of your own, to draw samples from and to measure errors against.

    It is cut to its support and normalised. In d = 1 and 2 it may have any shape. Each further
    coordinate must enter through a factor of its own. One that is negative, unbounded or too
    spiky to resolve is refused.

    Args:
        source: A formula in x, y and z, such as "1 + x*y". Or a function of (m, d) points, or of
            one array for each axis. Or anything with a `pdf`, such as a scipy law or a fit. Of a
            fit with atoms, only the continuous part is taken.
        support: A finite (low, high) pair for each axis. By default that of the law or the fit,
            and otherwise the unit cube.
        d: The dimension, if neither the support nor the source tells it, or to add axes along
            which a formula is flat.
        smoothness: What you state it to be, for all axes or for each. It is not checked, and
            serves only for the rates that theory predicts. With 0, nothing is claimed.
        wavelet: The basis of `class_bound`: "haar", "db2", "db4" or "db6".

    Examples:
        >>> density("1 + x").pdf([0, 1]).round(3)
        array([0.667, 1.333])
        >>> from scipy import stats
        >>> density(stats.gamma(3), support=[(0, 15)], smoothness=2)
        Truth(d=1, smoothness=(2.0,), support=((0, 15),))
    """
    stated = None if d is None else whole_number("d", d, 1, MAX_DIMENSION)
    if isinstance(source, str):
        sides = _sides(support, stated, max(parse(source).axes, default=0) + 1)
        factors = of_formula(source, sides).factors
    else:
        function = _Given(source)
        sides = _sides(function.support if support is None else support, stated, function.d)
        factors = _factored(function, sides, range(len(sides))).factors
    betas = per_axis("smoothness", smoothness, len(sides))
    return Truth(
        (1.0,),
        (factors,),
        tuple(real_number("smoothness", beta, 0, 16) for beta in betas),
        wavelet=one_of("wavelet", wavelet, WAVELETS),
        sides=() if set(sides) == {(0, 1)} else sides,
    )


class Factored(NamedTuple):
    factors: tuple[Tabulated, ...]
    mean: float
    """The function's mean over its box. On the unit cube, that is what it was divided by."""


@lru_cache(maxsize=8)
def of_formula(text: str, sides: Sides) -> Factored:
    """Cached, because the factors keep the tables that they have computed."""
    formula, d = parse(text), len(sides)
    if (last := max(formula.axes, default=0)) >= d:
        typed = next(term.text for term in formula.walk() if term.name == COORDINATES[last])
        raise InputError(
            f"The formula holds {typed}, which is coordinate number {last + 1}, but the dimension "
            f"is {d}. Take {typed} out or, where you can, raise the dimension."
        )
    return _factored(formula, sides, sorted(formula.axes) or [0])


def _factored(function: Expression | _Given, sides: Sides, axes: Sequence[int]) -> Factored:
    """`axes` are those that the function may depend on."""
    shape = Shape(function, Box(*np.transpose(sides)), tuple(axes), (0.5,) * len(sides))
    parts = [shape] if len(axes) == 1 else _split(shape)
    own = {part.axes[0]: tabulate(part) for part in parts}
    starts = [axis for axis in range(len(sides)) if axis in own or axis not in axes]
    # Each part runs through the same point, whose height must count only once.
    height = float(parts[0](list(np.take(parts[0].anchor, parts[0].axes))))
    first, *others = (factor.mass for factor in own.values())
    mean = first * float(np.prod([mass / height for mass in others]))
    return Factored(tuple(own.get(axis) or _flat() for axis in starts), mean)


@cache
def _flat() -> Tabulated:
    return of_formula("1", ((0.0, 1.0),)).factors[0]


def _split(shape: Shape) -> list[Shape]:
    """Shapes that it is the product of: one for each axis, or else one for the first two."""
    d = len(shape.axes)
    points = np.random.default_rng(0).random((_SURVEY, d))
    if isinstance(shape.function, Expression):
        turns = [shape.turns(k, points[:1])[: 2 * _MOST_TURNS] for k in range(d)]
        grid = [np.r_[turns[k], points[0, k]] for k in range(d)]
        points = np.vstack([points, mesh(grid)])
    values = shape.checked(list(points.T))
    anchor, height = points[values.argmax()], values.max()
    singles = [[k] for k in range(d)]
    for groups in (singles, [[0, 1], *singles[2:]]):
        parts = [shape.through(anchor, [shape.axes[k] for k in group]) for group in groups]
        if len(parts) == 1 and shape.axes == (0, 1):
            return parts
        if height > 0 and parts[0].axes in ((0, 1), shape.axes[:1]):
            along = [p(list(points.T[g])) / height for p, g in zip(parts, groups, strict=True)]
            with np.errstate(all="ignore"):
                if np.allclose(np.prod(along, axis=0), values / height, rtol=1e-7, atol=1e-9):
                    return parts
    if not height:
        raise InputError(f"{shape.called} is 0 at all {len(points):,} points that were tried.")
    raise InputError(
        f"{shape.called} is not a product over the axes. Only x and y may depend on each other: "
        "each further coordinate needs a factor of its own, as in (1 + x*y) * (2 - z)."
    )


@dataclass(frozen=True, eq=False)
class _Given:
    """A function or a law from Python, called as a formula is."""

    source: Any

    def __post_init__(self) -> None:
        if not callable(getattr(self.source, "pdf", self.source)):
            raise InputError(
                "A density needs a formula, a function, or something with a pdf such as a "
                f"continuous scipy law or a fit, not {type(self.source).__name__}."
            )

    @property
    def _arguments(self) -> int:
        """How many a plain function needs."""
        if not inspect.isfunction(self.source):
            return 1
        return self.source.__code__.co_argcount - len(self.source.__defaults__ or ())

    @property
    def d(self) -> int:
        return dimension_of(self.source) or max(self._arguments, 1)

    @property
    def support(self) -> Any:
        """A fit's or a law's own. A law that tells none, such as a normal in d = 2, has no ends."""
        if not hasattr(self.source, "pdf"):
            return None
        own = getattr(self.source, "support", [(-np.inf, np.inf)] * self.d)
        try:
            return own() if callable(own) else own
        except TypeError:
            raise InputError("Give the law its parameters, as in scipy.stats.beta(2, 5).") from None

    def __call__(self, coordinates: Coordinates) -> Floats:
        columns = np.broadcast_arrays(*coordinates)
        points = np.column_stack([column.ravel() for column in columns])
        try:
            return self._at(points).reshape(columns[0].shape)
        except InputError:
            raise
        except Exception as error:  # whatever the user's function raises
            raise InputError(
                f"The function must take a NumPy array of points in d = {points.shape[1]} and "
                f"give one value for each, but it fails with {type(error).__name__}: {error}."
            ) from error

    def _at(self, points: Floats) -> Floats:
        if hasattr(self.source, "pdf"):
            return density_at(self.source, points) if len(points) else np.empty(0)
        values = self.source(*points.T) if self._arguments > 1 else self.source(points)
        return np.broadcast_to(np.ravel(values).astype(float, casting="same_kind"), len(points))


def _sides(support: Any, stated: int | None, own: int) -> Sides:
    """`stated` is the dimension that was asked for, and `own` the one that the source suggests."""
    if support is None:
        return ((0.0, 1.0),) * (stated or own)
    ends = np.atleast_2d(as_floats("support", support, infinite=True))
    if ends.shape[1:] != (2,) or not 0 < len(ends) <= MAX_DIMENSION:
        raise InputError(f"support must be a (low, high) pair for each axis, not {support!r}.")
    if stated not in (None, len(ends)):
        raise InputError(f"support has {len(ends)} pairs, but d is {stated}.")
    sides = tuple(map(tuple, ends.tolist()))
    if not (abs(ends) < 1e30).all():
        raise InputError(
            f"A density of your own lives on a finite box, and {brief(sides)} is not one. Say "
            "where to cut it off, as in support=[(-4, 4)]."
        )
    if not (np.diff(ends)[:, 0] > np.maximum(1e-9 * abs(ends).max(axis=1), 1e-30)).all():
        raise InputError(f"Each side of the support needs low clearly below high: {brief(sides)}.")
    return sides
