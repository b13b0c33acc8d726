"""What a user gives as a density, seen from the unit cube, and the checks that its values pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from densitylab.arrays import Floats
from densitylab.densities.formula import COORDINATES, Expression
from densitylab.errors import InputError
from densitylab.samples.prepare import Box

Coordinates = Sequence[Floats]
"""One array per axis. They need only broadcast against each other."""

_ASIDE = 3e-14
"""Values are taken this far beside each point. What holds at one point alone is no part of a
density: (x < 0.5) + 2*(x > 0.5) is 0 at one half, and sin(x)/x has no value at 0."""
_HOLE = 1e-5
"""Within this distance of a hole, values are those at this distance."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Shape:
    """A function on `box` that is yet to be normalised, along some `axes` through `anchor`."""

    function: Expression | Callable[[Coordinates], Floats]
    box: Box
    axes: tuple[int, ...]
    anchor: tuple[float, ...]
    """A point of the unit cube."""
    holes: tuple[float, ...] = ()
    """Places on its one axis near which rounding ruins it, as it does (1 - cos(x))/x^2 near 0."""

    def through(self, point: Floats, axes: Sequence[int]) -> Shape:
        """Along some of its axes, through a point that has one coordinate for each of them all."""
        anchor = np.array(self.anchor)
        anchor[list(self.axes)] = point
        return replace(self, axes=tuple(axes), anchor=tuple(anchor.tolist()))

    def _in_box(self, coordinates: Coordinates, aside: float = 0) -> list[Floats]:
        given = dict(zip(self.axes, coordinates, strict=True))
        steps = aside * np.linspace(1, 1.7, len(self.anchor))  # unequal, to leave a diagonal too
        return [
            self.box.from_unit(axis, np.minimum(given.get(axis, fixed) + step, 1 - step))
            for axis, (fixed, step) in enumerate(zip(self.anchor, steps, strict=True))
        ]

    def _raw(self, coordinates: Coordinates, aside: float) -> Floats:
        for hole in self.holes:
            (x,) = coordinates
            step = np.where((x < hole) | (hole > 1 - _HOLE), -_HOLE, _HOLE)
            outside = hole + (_HOLE if hole < _HOLE else step)
            coordinates = [np.where(abs(x - hole) < _HOLE, outside, x)]
        with np.errstate(all="ignore"):
            values = self.function(self._in_box(coordinates, aside))
        return np.broadcast_to(values, np.broadcast_shapes(*map(np.shape, coordinates)))

    def _finite(self, coordinates: Coordinates) -> Floats:
        values = self._raw(coordinates, _ASIDE)
        if not (is_finite := np.isfinite(values)).all():
            self._refuse(coordinates, values, ~is_finite)
        return values

    def __call__(self, coordinates: Coordinates) -> Floats:
        """Its values, with rounding below 0 cut off. An infinite or missing one is refused."""
        return np.maximum(self._finite(coordinates), 0)

    def checked(self, coordinates: Coordinates, height: float = 0) -> Floats:
        """The same, but refusing a negative value, unless it is rounding beside the height."""
        values = self._finite(coordinates)
        if (low := values.min()) < -_ROUNDING * max(values.max(), height):
            raise InputError(
                f"{self.called} is negative at {self.where(coordinates, values.argmin())}, where "
                f"it is {low:.3g}, and a density cannot be. Add a constant, or cut it off with "
                "max(…, 0)."
            )
        return np.maximum(values, 0)

    def require_no_pole(self, coordinates: Coordinates) -> None:
        """At these very points, for just beside one a logarithm would not look large."""
        values = self._raw(coordinates, 0)
        if (is_pole := np.isposinf(values)).any():
            self._refuse(coordinates, values, is_pole, 0)

    def mended(self, turns: Floats) -> Shape:
        """With one axis: the same, with a hole wherever it is 0/0 and erratic close by."""
        origin = self.box.to_unit(np.zeros(len(self.anchor)))[self.axes[0]].clip(0, 1)
        x = np.unique(np.r_[0, origin, turns, 1])
        exact, near, far, *close = (
            self._raw([x], aside) for aside in (0, 1e-6, 1e-4, _ASIDE, 1e-12, 1e-9)
        )
        with np.errstate(all="ignore"):
            is_steady = abs(close - near) <= 10 * abs(near - far) + 1e-6 * abs(near)
            is_hole = ~np.isfinite(exact) & (abs(near - far) < 0.01 * far) & ~is_steady.all(axis=0)
        return replace(self, holes=tuple(x[is_hole].tolist()))

    def tips(self, coordinates: Coordinates) -> Floats:
        """Its values at these very points, where they are what it tends to.

        At the tip of a cusp as steep as x^0.1, a value from just beside would be well off.
        """
        exact, near, far = (self._raw(coordinates, aside) for aside in (0, 1e-12, 1e-9))
        with np.errstate(all="ignore"):
            return exact[np.isfinite(exact) & (abs(exact - near) <= 20 * abs(near - far))]

    def _refuse(
        self, coordinates: Coordinates, values: Floats, bad: np.ndarray, aside: float = _ASIDE
    ) -> None:
        index = bad.argmax()
        where, cause = self.where(coordinates, index), ""
        if isinstance(self.function, Expression):
            culprit = self.function.culprit(self._point(coordinates, index, aside))
            cause = f", because of “{culprit.text[:60]}”"
        if np.isnan(values.flat[index]):
            raise InputError(f"{self.called} has no value at {where}{cause}.")
        raise InputError(
            f"{self.called} is infinite or too large to compute at {where}{cause}. Both papers "
            "need a bounded density."
        )

    def _point(self, coordinates: Coordinates, index: np.intp, aside: float = 0) -> list[float]:
        unit = [np.array(x.flat[index]) for x in np.broadcast_arrays(*coordinates)]
        return list(map(float, self._in_box(unit, aside)))

    @property
    def called(self) -> str:
        return "The formula" if isinstance(self.function, Expression) else "The density"

    def where(self, coordinates: Coordinates, index: np.intp) -> str:
        """One of these points, counted as by `ravel`, in words and in the box's units."""
        point, sides = self._point(coordinates, index), self.box.high - self.box.low
        names = COORDINATES if len(point) <= 3 else [f"x{k + 1}" for k in range(len(point))]
        shown = self.function.axes if isinstance(self.function, Expression) else self.axes
        digits = 4 - np.floor(np.log10(sides)).astype(int)
        places = [f"{names[a]} = {round(point[a], digits[a]) + 0:.12g}" for a in sorted(shown)]
        return ", ".join(places) or "every point"

    def turns(self, k: int, points: Floats) -> Floats:
        """Where it may change abruptly along its k-th axis, on the lines through these points."""
        if not isinstance(self.function, Expression):
            return np.empty(0)
        found = []
        for point in points:
            line = self.through(point, self.axes[k : k + 1])
            found.append(self.function.turns(lambda t, line=line: line._in_box([t])))  # type: ignore[misc]
        return np.unique(np.concatenate(found))
