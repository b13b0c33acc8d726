"""A parsed formula: what it may hold, its values, and where it may change abruptly."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from scipy import special

from densitylab.arrays import Floats

COORDINATES = ("x", "y", "z")
CONSTANTS = {"pi": math.pi, "e": math.e}
COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}

_SEARCH = np.linspace(0, 1, 1025)
_SECTIONS, _ROUNDS = 32, 9
"""So many rounds narrow a step of the search down to neighbouring floats."""
_MOST_TURNS = 32


class Function(NamedTuple):
    apply: Callable[..., Floats]
    example: str
    least: int = 1
    most: int = 1
    """Numbers of arguments."""


def _normal(x: Floats, mean: Floats, sd: Floats) -> Floats:
    return np.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * math.sqrt(2 * math.pi))


def _curve(x: Floats, *heights: float) -> Floats:
    return _through(heights)(np.clip(x, 0, 1))


@lru_cache(maxsize=16)
def _through(heights: tuple[float, ...]) -> Callable[[Floats], Floats]:
    """Cubic pieces with one derivative, which never leave the range of their two ends."""
    from scipy.interpolate import PchipInterpolator

    return PchipInterpolator(np.linspace(0, 1, len(heights)), heights)


_OF_ONE: dict[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in ("abs", "sqrt", "exp", "log", "sin", "cos", "tan")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "atan", "floor", "sign")},
    "erf": special.erf,
}
FUNCTIONS = {
    **{name: Function(apply, f"{name}(x)") for name, apply in _OF_ONE.items()},
    "min": Function(lambda *parts: reduce(np.minimum, parts), "min(x, 0.5)", 2, 8),
    "max": Function(lambda *parts: reduce(np.maximum, parts), "max(x, 0.5)", 2, 8),
    "normal": Function(_normal, "normal(x, 0.5, 0.1), with the mean and then the sd", 3, 3),
    "curve": Function(_curve, "curve(x, 1, 3, 2), with 2 to 65 plain numbers as heights", 3, 66),
}
_OPERATIONS: dict[str, Callable[..., Floats]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    "minus": np.negative,
    **{name: function.apply for name, function in FUNCTIONS.items()},
}
_CHANGE_SIGN = ("+", "-", "sin", "cos", "log", "compare")
"""A jump, a cusp, a pole or a narrow bump lies where one of these does."""


@dataclass(frozen=True, eq=False)
class Term:
    """A number, a constant, a coordinate, or an operation on other terms."""

    name: str
    text: str
    """As it was typed."""
    parts: tuple[Term, ...] = ()
    signs: tuple[str, ...] = ()
    """Those between the parts of a comparison, which is 1 where it holds and 0 elsewhere."""
    value: float = math.nan

    def walk(self) -> Iterator[Term]:
        """All its terms, the inner ones first."""
        for part in self.parts:
            yield from part.walk()
        yield self

    @cached_property
    def axes(self) -> frozenset[int]:
        """Those whose coordinates it holds."""
        if self.name in COORDINATES:
            return frozenset([COORDINATES.index(self.name)])
        return frozenset(axis for part in self.parts for axis in part.axes)

    @cached_property
    def _is_switch(self) -> bool:
        is_product = self.name in ("*", "/") and self.parts[0]._is_switch
        return self.name == "compare" or is_product or self._switches_second

    @property
    def _switches_second(self) -> bool:
        return self.name == "*" and self.parts[1]._is_switch

    def __call__(self, coordinates: Sequence[Floats]) -> Floats:
        """Its values, for one array per axis. These need only broadcast against each other."""
        return self._values(coordinates, None)

    def _values(self, coordinates: Sequence[Floats], seen: dict[Term, Floats] | None) -> Floats:
        if self.name in COORDINATES:
            return coordinates[COORDINATES.index(self.name)]
        if not self.parts:
            return np.float64(self.value)  # type: ignore[return-value]
        parts = [part._values(coordinates, seen) for part in self.parts]
        with np.errstate(all="ignore"):
            values = self._combined(parts)
        if seen is not None:
            seen[self] = values
        return values

    def _combined(self, parts: list[Floats]) -> Floats:
        if self.name == "compare":
            holds = (COMPARISONS[s](*parts[k : k + 2]) for k, s in enumerate(self.signs))
            return np.where(np.isnan(sum(parts)), math.nan, reduce(np.logical_and, holds))
        values = _OPERATIONS[self.name](*parts)
        if self._is_switch:  # (x < 0.5) * sqrt(0.5 - x) is 0 where the root has no value
            for term, part in zip(self.parts, parts[: 2 if self.name == "*" else 1], strict=False):
                values = np.where(part == 0, 0, values) if term._is_switch else values
        return values

    def culprit(self, point: Sequence[float]) -> Term:
        """The innermost term by which it has no finite value at this point."""
        at = list(np.array(point))
        broken = (part for part in self.parts if not np.isfinite(part(at)))
        return inner.culprit(point) if (inner := next(broken, None)) else self

    def turns(self, line: Callable[[Floats], Sequence[Floats]]) -> Floats:
        """The places t from 0 to 1 at which an inner term changes sign along `line(t)`.

        A grid would step over what happens there. Of very many, those of the calmest terms count.
        """
        watched = [term for term in self.walk() if term.name in _CHANGE_SIGN and term.axes]

        def is_positive(t: Floats, terms: Sequence[Term]) -> np.ndarray:
            seen: dict[Term, Floats] = {}
            self._values(line(t), seen)
            return np.array([np.broadcast_to(seen[term] > 0, t.shape) for term in terms])

        if not watched:
            return np.empty(0)
        changes = np.diff(is_positive(_SEARCH, watched))
        rows, steps = np.nonzero(changes)
        kept = np.argsort(changes.sum(axis=1)[rows], kind="stable")[: 4 * _MOST_TURNS]
        terms, each = [watched[row] for row in rows[kept]], np.arange(len(kept))
        low, high = _SEARCH[steps[kept]], _SEARCH[steps[kept] + 1]
        for _ in range(_ROUNDS if terms else 0):
            t = np.linspace(low, high, _SECTIONS + 1, axis=1)
            first = np.diff(is_positive(t, terms)[each, each]).argmax(axis=1)
            low, high = t[each, first], t[each, first + 1]
        pairs = dict.fromkeys(zip(low.tolist(), high.tolist(), strict=True))
        return np.unique(list(pairs)[:_MOST_TURNS])
